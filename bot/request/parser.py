"""A text to a request, and back. Its sentences are left for `understanding`, which needs the file."""

import re
from collections.abc import Mapping, Sequence

from bot.errors import InputError
from bot.limits import MAX_TEXT_CHARACTERS
from bot.request import assembly, counts, options, pasting
from bot.request.language import GUESSED, asked_for, language_code
from bot.request.request import Action, Request, Said, Square
from bot.request.sentences import talk
from bot.request.sentences.tokenising import tokenise
from metrics import Counts, Rates
from metrics.records import replace

# An option that is plainly meant, with a colon or a space where its `=` belongs.
_WITHOUT_EQUALS = re.compile(r"\b(actual|predicted|lang|sheet|ignore):[^\s\d]|\b(where) [\w-]{1,60}:\S", re.IGNORECASE)
# Stands before each later message of a conversation that has not had its answer yet.
THEN = " ↳ "
MOST_MESSAGES = 12
LONGEST_TALK = 500


def parse(text: str, language: str, changes: Mapping[str, str] | None = None) -> Request:
    """`changes` overrides the options in the text, and an empty value removes one."""
    if len(text) > MAX_TEXT_CHARACTERS:
        raise InputError("text_too_long", most=MAX_TEXT_CHARACTERS)
    text, pasted = pasting.take_table(text)
    said = [Said(*options.take(each)) for each in pasting.plain(text).split(THEN, MOST_MESSAGES)]
    if (spaced := _WITHOUT_EQUALS.search(said[-1].words)) and not counts.is_named(said[-1].words):
        raise InputError("option_without_equals", name=options.proper_name(spaced[spaced.lastindex or 0]))
    first = _with_a_lone_rate_as_words(said[0])
    found = counts.find(first.words)  # only the first message holds counts, since new ones start afresh
    first = replace(first, words=found.words)
    if found.is_from_sklearn and "positive" not in first.options:
        first = first.adding({"positive": "1"})
    later = [replace(each, words=counts.tidy(each.words)) for each in said[1:]]
    data = Request(language, typed=found.results, names=found.names, pasted=pasted)
    return of_messages(data, _changed([first, *later], changes or {}))


def of_messages(data: Request, said: Sequence[Said]) -> Request:
    """`data` has the counts or the pasted table, and the language to fall back on."""
    *earlier, last = said
    if "lang" not in last.options and (asked := asked_for(last.words, data.language)):
        last = last.adding({"lang": asked})
    said = (*earlier, last)
    given: dict[str, str] = {}
    for each in said:
        given = assembly.followed_by(given, each.options)
    language = language_code(given["lang"]) if "lang" in given else data.language
    if given.get("lang", "").endswith(GUESSED):
        del given["lang"]
        said = tuple(each.without("lang") for each in said)
    request = replace(data, language=language, words=last.words, messages=said if earlier else ())
    request = assembly.with_options(request, given)
    may_be_talk = last.words and not (request.typed or request.pasted or earlier)
    return replace(request, action=_action(last.words, language)) if may_be_talk else request


def spell(request: Request) -> str:
    """A short text that parses back to the same request."""
    said = list(request.said)
    if results := _spelt_results(request):
        said[0] = replace(said[0], words=f"{said[0].words}, {results}" if said[0].words else results)
    if "lang" not in request.options:
        said[-1] = said[-1].adding({"lang": request.language + GUESSED})
    table = f" ```\n{request.pasted}\n```" if request.pasted else ""
    return THEN.join(map(_spelt_message, said)) + table


def _spelt_message(said: Said) -> str:
    written = [options.write(name, value) for name, value in said.options.items()]
    return " ".join(filter(None, (said.words, *written)))


def _spelt_results(request: Request) -> str:
    """But for those that are among its options: a test's rates, and `counts=`."""
    if "counts" in request.options:
        return ""
    results = [_spelt_result(each) for each in request.typed if not isinstance(each, Rates)]
    if request.names:
        results = [f"{name}: {each}" for name, each in zip(request.names, results, strict=True)]
    return " vs ".join(results)


def _spelt_result(result: Counts | Square) -> str:
    if isinstance(result, Counts):
        return " ".join(f"{key}={getattr(result, key)}" for key in counts.ORDER)
    return str([list(row) for row in result])


def _changed(said: Sequence[Said], changes: Mapping[str, str]) -> list[Said]:
    *earlier, last = (each.without(*changes) for each in said)
    return [*earlier, last.adding({name: value for name, value in changes.items() if value})]


def _with_a_lone_rate_as_words(said: Said) -> Said:
    """A test's two rates are read together, though in `recall = 0.7, specificity = 0.9` only one is an option."""
    rates = [name for name in ("sensitivity", "specificity") if name in said.options]
    if len(rates) != 1 or not re.search(r"\d ?%|0[.,]\d", said.words):
        return said
    (name,) = rates
    return Said(f"{said.words}, {name} {said.options[name]}", said.without(name).options)


def _action(words: str, language: str) -> Action:
    is_only_a_question_mark = re.fullmatch(r"[^\w?]*+\?\W*+", words) is not None
    if is_only_a_question_mark:
        return "help"
    has_a_figure = re.search(r"(?<![\w.-])\d{2}", words) is not None
    return "score" if has_a_figure or len(words) > LONGEST_TALK else talk.action(tokenise(words, language))
