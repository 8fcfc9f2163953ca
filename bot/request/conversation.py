"""A message that follows another request: what it keeps of that one, and what it changes."""

from bot.request import counts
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
    tokens = tokenise(new.words[:LONGEST_TALK], language)
    compares = _compares_with_the_earlier(tokens)
    if brings_files and compares:
        return Turn(_after(earlier, new), keeps_files=True)
    if brings_files and tokens.has(Cue.CORRECTION):  # "oops, wrong file"
        return Turn(_after(replace(earlier, typed=(), names=(), pasted=None), new), keeps_files=False)
    if brings_files or new.pasted:
        return Turn(new, keeps_files=False)
    if new.typed and compares and earlier.typed and not isinstance(earlier.typed[0], Rates):
        return Turn(_after(replace(earlier, typed=earlier.typed + new.typed, names=()), new), keeps_files=False)
    adds_to_a_story = len(tokens.numbers) < FEWEST_IN_A_NEW_STORY and _is_unfinished_story(earlier)
    if new.typed or new.action != "score" or (stands_alone(new) and not adds_to_a_story):
        return Turn(new, keeps_files=False)
    return Turn(_after(earlier, new), keeps_files=True)


def answered(request: Request, option: str, choices: list[str]) -> Request | None:
    """The request with one of its later messages taken as the answer to this question, if one names a choice."""
    said = list(request.messages)
    for at, message in enumerate(said[1:], 1):
        if choice := _chosen(tokenise(message.words[:LONGEST_TALK], request.language), choices):
            said[at] = Said("", {**message.options, option: choice})
            return of_messages(request, said)
    return None


def _after(earlier: Request, new: Request) -> Request:
    """The first message holds the counts, so it stays however many follow."""
    first, *between = earlier.said
    if not between:  # it has had its reply
        first = first.without(*_FOR_ONE_REPLY)
    said = [first, *between[-(MOST_MESSAGES - 2) :], Said(counts.tidy(new.words), new.options)]
    return of_messages(replace(earlier, language=new.language, action="score"), said)


def _is_unfinished_story(request: Request) -> bool:
    return not request.typed and stands_alone(replace(request, words=request.said[0].words))


def _compares_with_the_earlier(tokens: Span) -> bool:
    """It asks to compare, and either points back or names nothing else to compare."""
    names_nothing = all(token.is_known for token in tokens)
    return tokens.has(Cue.COMPARE, Cue.NO_WORSE) and (tokens.has(Cue.EARLIER) or names_nothing)


def _chosen(tokens: Span, choices: list[str]) -> str | None:
    """By its name, its place or a plain yes, in a message that says little else."""
    if len(choices) == 1 and tokens.has(Cue.YES) and not (tokens.has(Cue.NOT) or tokens.numbers):
        return choices[0]
    if named := _named(tokens, choices):
        choice, words = next(iter(named.items()))
        rest = tokens.without(*words)
        return choice if len(named) == 1 and not (rest.has(Cue.NOT) or rest.strange or rest.numbers) else None
    places = [token.entry.place for token in tokens if token.entry.place]
    if len(places) != 1 or len(tokens) > LONGEST_ANSWER or tokens.has(Cue.NOT):
        return None
    return choices[places[0] - 1] if places[0] <= len(choices) else None


def _named(tokens: Span, choices: list[str]) -> dict[str, Span]:
    """The choices with the longest name that the message holds."""
    names = {squashed(choice): choice for choice in choices}
    for length in range(min(len(tokens), LONGEST_ANSWER), 0, -1):
        runs = [Span(tokens[at : at + length]) for at in range(len(tokens) - length + 1)]
        said = {squashed("".join(each.text for each in run)): run for run in runs}
        if named := {names[name]: run for name, run in said.items() if name in names}:
            return named
    return {}
