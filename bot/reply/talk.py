"""The reply to a message with nothing to score: thanks, a question about metrics, or a claim without counts."""

from bot.errors import InputError, Question
from bot.reply import guides
from bot.reply.parts import Ask, Bullets, Choice, Grid, Part, Reply, Text
from bot.request.metric_names import metric_key
from bot.request.request import Request
from bot.request.use_cases import BY_MISTAKE, Recognition, UseCase, UseCases, words_for
from bot.wording.catalogue import Words
from metrics.analyses import claims
from metrics.measures.definitions import MEASURES, is_percentage
from metrics.records import asdict, replace

MOST_EXPLAINED = 4
USES_OFFERED = 5


def reply(request: Request, recognition: Recognition, use_cases: UseCases, *, everything: bool) -> Reply:
    """The first of these that applies."""
    language, asked, use_case = request.language, request.understood, recognition.use_case
    say = words_for(use_case, language)
    if request.action == "thanks":
        return guides.guide(say, say("talk.thanks.title"), [Text(say("talk.thanks.text"))])
    if any(key in MEASURES for key, _ in asked.claims):
        return _about_claims(say, request, use_case)
    if asked.asks_how_many:
        return _how_many(say)
    if explained := _explanation(say, request, use_case):
        return explained
    if use_case and request.action != "help":
        return guides.use_case_reply(language, use_case)
    if recognition.rivals:
        raise Question("which_use", option="use", choices=[each.key for each in recognition.rivals])
    if asked.asks_which_metric and request.action != "help":
        return _which_metric(say, use_cases)
    if request.action == "score" and not asked.asks_for_help and (request.words or request.options.keys() - {"lang"}):
        raise InputError("no_numbers")
    return guides.help_reply(language, use_cases, everything=everything)


def _explanation(say: Words, request: Request, use_case: UseCase | None) -> Reply | None:
    asked = request.understood
    about = [key for key in asked.about if key in MEASURES or key in say.entry("guide.terms")][:MOST_EXPLAINED]
    if len(about) > 1:
        found = guides.difference_reply(say.language, about)
        return replace(found, parts=[*_advice(say, use_case), *found.parts])
    if about and not (asked.asks_which_metric and use_case):
        return guides.explain_reply(say.language, about[0])
    _, _, name = request.words.partition(" ")
    if request.action == "explain" and name and not (use_case or asked.asks_for_help):
        return guides.explain_reply(say.language, metric_key(name.strip(" ?.")))  # which refuses a near miss
    return None


def _advice(say: Words, use_case: UseCase | None) -> list[Part]:
    return [Text(guides.go_by(say, use_case.lead))] if use_case and use_case.lead else []


def _which_metric(say: Words, use_cases: UseCases) -> Reply:
    menu = [(key, name) for key, name in use_cases.menu(say.language) if key not in BY_MISTAKE][:USES_OFFERED]
    ask = Ask(say("talk.which.ask"), [Choice(name, {"use": key}) for key, name in menu])
    return guides.guide(say, say("talk.which.title"), [Bullets(say.entry("talk.which.points")), ask])


def _how_many(say: Words) -> Reply:
    rows = [
        [say.numbers.plain(cases), say("reply.range", low=say.numbers.pct(low), high=say.numbers.pct(high))]
        for cases, (low, high) in claims.ranges_by_size().items()
    ]
    parts: list[Part] = [
        Text(say("talk.how_many.text", rate=claims.USUAL_RATE)),
        Grid([say("talk.how_many.cases"), say("talk.how_many.range")], rows),
        Text(say("talk.how_many.ask")),
    ]
    return guides.guide(say, say("talk.how_many.title"), parts)


def _about_claims(say: Words, request: Request, use_case: UseCase | None) -> Reply:
    """What the figures do and do not show, and what would settle it."""
    stated = [(key, value) for key, value in request.understood.claims if key in MEASURES or key == "prevalence"]
    found = claims.examine([*stated, *([("prevalence", request.prevalence)] if request.prevalence else [])])
    is_several, best = len(found.values) > 1, _value(say, found.key, max(found.values))
    name = say(f"metrics.{found.key}.name")
    if is_several:
        points = [say("talk.claims.several", name=say(f"metrics.{found.key}.called"), value=best)]
    else:
        points = [_meaning(say, key, value) for key, value in stated[:MOST_EXPLAINED] if key in MEASURES]
    if worked := found.illustration:
        figures = {**asdict(worked), "precision": worked.precision, "nothing": worked.accuracy_of_nothing}
        opening = say("talk.claims.supposed" if worked.is_supposed else "talk.claims.stated", **figures)
        points.append(f"{opening} {say('talk.claims.worked', **figures)}")
    else:
        points.append(say(f"explain.{found.key}.misleads"))
    if found.range_if_small:
        low, high = found.range_if_small
        points.append(say("talk.claims.small", cases=claims.SMALL_SAMPLE, value=best, low=low, high=high))
    title = say("talk.claims.title_of_several") if is_several else say("talk.claims.title", name=name, value=best)
    ask = Text(say("talk.claims.ask_of_several" if is_several else "talk.claims.ask"))
    parts = [Bullets(points), *_advice(say, use_case), ask, Text(say("guide.cells"), "note")]
    return replace(guides.guide(say, title, parts), kind="question")


def _meaning(say: Words, key: str, value: float) -> str:
    name, gloss = say(f"metrics.{key}.name"), say(f"metrics.{key}.gloss")
    return say("talk.claims.means", name=name, value=_value(say, key, value), gloss=gloss)


def _value(say: Words, key: str, value: float) -> str:
    return say.numbers.rate(value) if is_percentage(key) else say.numbers.exact(value)
