"""Replies that need no numbers: help, one metric explained, and a use case's advice."""

from collections.abc import Sequence

from bot.reply.parts import Bullets, Grid, Part, Reply, Text
from bot.reply.sections import controls
from bot.request.option_table import OPTIONS
from bot.request.use_cases import BY_MISTAKE, UseCase, UseCases, words_for
from bot.wording.catalogue import Words
from metrics.records import replace


def help_reply(language: str, use_cases: UseCases, *, everything: bool = False) -> Reply:
    say = Words(language)
    rows = _help_rows(say) if everything else say.entry("guide.help.first")
    parts: list[Part] = [
        Text(f"{say('guide.help.intro')} {say('guide.help.files')}"),
        Grid([say("guide.help.type"), say("guide.help.for")], rows, numeric=False),
    ]
    if everything:
        menu = use_cases.menu(language)
        names = ", ".join(name for key, name in menu if key not in BY_MISTAKE)
        parts.append(Text(say("guide.help.uses", names=names)))
    parts.append(Text(say("guide.cells"), "note"))
    return replace(guide(say, say("guide.help.title"), parts), has_more=not everything)


def _help_rows(say: Words) -> list[list[str]]:
    """Ways to type counts, a line for each topic of the option table, and the other things to ask."""
    usages: dict[str, list[str]] = {}
    for option in OPTIONS.values():
        if option.topic:
            usages.setdefault(option.topic, []).append(option.usage)
    topics = [[" ".join(each), say(f"guide.help.topics.{topic}")] for topic, each in usages.items()]
    return [*say.entry("guide.help.counts"), *topics, *say.entry("guide.help.others")]


def explain_reply(language: str, key: str) -> Reply:
    """`key` is a metric's or a term's."""
    say = Words(language)
    if key in say.entry("guide.terms"):
        return guide(say, say(f"guide.terms.{key}.name"), [Text(say(f"guide.terms.{key}.text"))])
    points = [say(f"guide.{part}", text=say(f"explain.{key}.{part}")) for part in ("example", "trust", "misleads")]
    formula = say(f"explain.{key}.formula")
    parts: list[Part] = [Text(say(f"explain.{key}.question")), Text(formula, "code"), Bullets(points)]
    if "FP" in formula or "TP" in formula:
        parts.append(Text(say("guide.cells"), "note"))
    return guide(say, say(f"metrics.{key}.name"), parts)


def difference_reply(language: str, keys: Sequence[str]) -> Reply:
    """Several metrics or terms, side by side."""
    say, terms = Words(language), Words(language).entry("guide.terms")
    names = [terms[key]["name"] if key in terms else say(f"metrics.{key}.name") for key in keys]
    parts: list[Part] = []
    for key, name in zip(keys, names, strict=True):
        parts.append(Text(name, "heading"))
        if key in terms:
            parts.append(Text(terms[key]["text"]))
        else:
            parts.append(Text(" ".join(say(f"explain.{key}.{part}") for part in ("question", "example", "trust"))))
            parts.append(Text(say(f"explain.{key}.formula"), "code"))
    cells = [] if all(key in terms for key in keys) else [Text(say("guide.cells"), "note")]
    return guide(say, say("talk.difference", first=", ".join(names[:-1]), last=names[-1]), [*parts, *cells])


def use_case_reply(language: str, use_case: UseCase) -> Reply:
    say = words_for(use_case, language)
    if use_case.lead is None:
        return guide(say, say.phrase("name"), [Text(say("guide.either")), Text(say("guide.send"))])
    lead = say(f"metrics.{use_case.lead}.called")
    advice = [go_by(say, use_case.lead)]
    if use_case.partner:
        partner = f"metrics.{use_case.partner}"
        advice.append(say("guide.partner", lead=lead, partner=say(f"{partner}.called"), gloss=say(f"{partner}.gloss")))
    if use_case.confirm_positives:
        advice.append(say("advice.prevalence.confirm"))
    return guide(say, say("guide.use_title", metric=lead), [Text(" ".join(advice)), Text(say("guide.send"))])


def go_by(say: Words, lead: str) -> str:
    return say("guide.use_case", lead=say(f"metrics.{lead}.called"), gloss=say(f"metrics.{lead}.gloss"))


def guide(say: Words, title: str, parts: list[Part]) -> Reply:
    return Reply("guide", say.language, title, parts, [controls.language(say)])
