"""A text to a request, and back. Its sentences are left for `understanding`, which needs the file."""

import re
from collections.abc import Mapping

from bot.errors import InputError
from bot.limits import MAX_TEXT_CHARACTERS
from bot.request import assembly, counts, options, pasting
from bot.request.language import GUESSED, asked_for, language_code, spoken_in
from bot.request.request import Request, Said
from bot.request.sentences import talk
from bot.request.sentences.tokenising import tokenise
from metrics import Counts, Rates
from metrics.records import replace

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
    said[0] = _with_a_lone_rate_as_words(said[0])
    found = counts.find(said[0].words)
    said[0] = replace(said[0], words=found.words)
    said[1:] = [replace(each, words=counts.tidy(each.words)) for each in said[1:]]
    if found.is_from_sklearn and "positive" not in said[0].options:
        said[0] = replace(said[0], options={**said[0].options, "positive": "1"})
    return of_messages(Request(language, typed=found.results, names=found.names, pasted=pasted), said, changes or {})


def of_messages(data: Request, said: list[Said], changes: Mapping[str, str]) -> Request:
    """`data` has the counts or the pasted table, and the language to fall back on."""
    said = [
        Said(each.words, {name: value for name, value in each.options.items() if name not in changes}) for each in said
    ]
    words, set_now = said[-1].words, {name: value for name, value in changes.items() if value}
    language = data.language
    if not (said[-1].options.get("lang") or "lang" in set_now) and (asked := asked_for(words[:LONGEST_TALK])):
        set_now["lang"] = asked
    said[-1] = Said(words, {**said[-1].options, **set_now})
    given: dict[str, str] = {}
    for each in said:
        given = assembly.changed(given, each.options)
    if "lang" in given:
        language = language_code(given["lang"])
    if given.get("lang", "").endswith(GUESSED):
        del given["lang"]
        said = [
            Said(each.words, {name: value for name, value in each.options.items() if name != "lang"}) for each in said
        ]
    request = replace(data, language=language, words=words, messages=tuple(said) if said[1:] else ())
    request = assembly.with_options(request, given)
    is_talk = words and not (request.typed or request.pasted or said[1:])
    return replace(request, action=_action(words, language)) if is_talk else request


def spell(request: Request) -> str:
    """A short text that parses back to the same request."""
    typed = [
        " ".join(f"{key}={getattr(each, key)}" for key in counts.ORDER)
        if isinstance(each, Counts)
        else str([list(row) for row in each])
        for each in request.typed
        if not isinstance(each, Rates) and "counts" not in request.options
    ]
    if request.names:
        typed = [f"{name}: {each}" for name, each in zip(request.names, typed, strict=True)]
    said = list(request.messages or [Said(request.words, request.options)])
    if "lang" not in request.options:
        said[-1] = Said(said[-1].words, {**said[-1].options, "lang": request.language + GUESSED})
    texts = [[each.words, *(options.write(name, value) for name, value in each.options.items())] for each in said]
    if typed:
        texts[0][0] += "," if said[0].words else ""
        texts[0].insert(1, " vs ".join(typed))
    table = f" ```\n{request.pasted}\n```" if request.pasted else ""
    return THEN.join(" ".join(filter(None, parts)) for parts in texts) + table


def _with_a_lone_rate_as_words(said: Said) -> Said:
    """In `recall = 0.7, specificity = 0.9` only one of the two is an option's name, and they belong together."""
    rates = [name for name in ("sensitivity", "specificity") if name in said.options]
    if len(rates) != 1 or not re.search(r"\d ?%|0[.,]\d", said.words):
        return said
    others = dict(said.options)
    return Said(f"{said.words}, {rates[0]} {others.pop(rates[0])}", others)


def _action(words: str, language: str) -> talk.Action:
    if re.fullmatch(r"[^\w?]*+\?\W*+", words):
        return "help"
    has_a_figure = re.search(r"(?<![\w.-])\d{2}", words) is not None
    return (
        "score"
        if has_a_figure or len(words) > LONGEST_TALK
        else talk.action(tokenise(words, spoken_in(words, language)))
    )
