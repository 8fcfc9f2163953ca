"""A message that follows another request: what it keeps of that one, and what it changes."""

from bot.request import counts
from bot.request.language import spoken_in
from bot.request.option_table import UNUSED
from bot.request.parser import LONGEST_TALK, MOST_MESSAGES, of_messages, parse
from bot.request.request import Request, Said
from bot.request.sentences.cues import Cue
from bot.request.sentences.mentions import squashed
from bot.request.sentences.tokenising import tokenise
from bot.request.sentences.tokens import Span
from bot.request.understanding import stands_alone
from metrics import Rates
from metrics.records import Struct, replace

FEWEST_IN_A_NEW_STORY = 3
LONGEST_ANSWER = 6  # words
# Rows, formulas and charts are shown when they are asked for, and a notice is given once.
_FOR_ONE_REPLY = ("list", "show", UNUSED)


class Turn(Struct, frozen=True):
    request: Request
    keeps_files: bool  # the earlier files are scored, before any new ones


def follow_up(earlier: Request, text: str, language: str, *, brings_files: bool = False) -> Turn:
    """New counts or a new file start afresh, unless they are to be compared. Anything else changes the request."""
    new = parse(text, language)
    tokens = _tokens(new.words, language)
    compares = tokens.has(Cue.COMPARE, Cue.NO_WORSE) and (tokens.has(Cue.EARLIER) or _is_only_compare(tokens))
    if brings_files and tokens.has(Cue.CORRECTION) and not compares:  # "oops, wrong file"
        return Turn(_after(replace(earlier, typed=(), names=(), pasted=None), new), keeps_files=False)
    if brings_files or new.pasted:
        return (
            Turn(_after(earlier, new), keeps_files=True) if compares and brings_files else Turn(new, keeps_files=False)
        )
    if new.typed and compares and earlier.typed and not isinstance(earlier.typed[0], Rates):
        return Turn(_after(replace(earlier, typed=earlier.typed + new.typed, names=()), new), keeps_files=False)
    adds_to_a_story = len(tokens.numbers) < FEWEST_IN_A_NEW_STORY and _is_unfinished_story(earlier)
    if new.typed or new.action != "score" or (stands_alone(new) and not adds_to_a_story):
        return Turn(new, keeps_files=False)
    return Turn(_after(earlier, new), keeps_files=True)


def answered(request: Request, option: str, choices: list[str]) -> Request | None:
    """The request with one of its later messages taken as the answer to this question, if one names a choice."""
    said = list(request.messages)
    for at, message in list(enumerate(said))[1:]:
        if choice := _chosen(_tokens(message.words, request.language), choices):
            said[at] = Said("", {**message.options, option: choice})
            return of_messages(request, said, {})
    return None


def _after(earlier: Request, new: Request) -> Request:
    before = list(earlier.messages or [Said(earlier.words, earlier.options)])
    is_answered = not earlier.messages
    if is_answered:
        before = [Said(before[0].words, {k: v for k, v in earlier.options.items() if k not in _FOR_ONE_REPLY})]
    said = [before[0], *before[1:][-(MOST_MESSAGES - 2) :], Said(counts.tidy(new.words), new.options)]
    return of_messages(replace(earlier, language=new.language, action="score"), said, {})


def _tokens(words: str, language: str) -> Span:
    return tokenise(words[:LONGEST_TALK], spoken_in(words[:LONGEST_TALK], language))


def _is_unfinished_story(request: Request) -> bool:
    first = request.messages[0].words if request.messages else request.words
    return not request.typed and stands_alone(replace(request, words=first))


def _is_only_compare(tokens: Span) -> bool:
    """As in "compare with this", where nothing else is named to compare."""
    return all(token.is_known for token in tokens)


def _chosen(tokens: Span, choices: list[str]) -> str | None:
    """By its name, its place or a plain yes, in a message that says little else."""
    if len(choices) == 1 and tokens.has(Cue.YES) and not (tokens.has(Cue.NOT) or tokens.numbers):
        return choices[0]
    if named := _named(tokens, choices):
        choice, words = next(iter(named.items()))
        rest = tokens.without(*words)
        return choice if len(named) == 1 and not (rest.has(Cue.NOT) or rest.strange or rest.numbers) else None
    places = [token.entry.place for token in tokens if token.entry.place]
    is_clear = (
        len(places) == 1 and places[0] <= len(choices) and len(tokens) <= LONGEST_ANSWER and not tokens.has(Cue.NOT)
    )
    return choices[places[0] - 1] if is_clear else None


def _named(tokens: Span, choices: list[str]) -> dict[str, Span]:
    """The choices with the longest name that the message holds."""
    names = {squashed(choice): choice for choice in choices}
    for length in range(min(len(tokens), LONGEST_ANSWER), 0, -1):
        runs = [Span(tokens[at : at + length]) for at in range(len(tokens) - length + 1)]
        if named := {
            names[said]: run for run in runs if (said := squashed("".join(each.text for each in run))) in names
        }:
            return named
    return {}
