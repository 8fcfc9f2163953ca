"""The menus and buttons that change a request with a click."""

from collections.abc import Iterable, Mapping, Sequence

from bot.reading import Reading
from bot.reply.parts import Ask, Choice, Control
from bot.reply.report_words import ReportWords
from bot.request.option_table import CUTS
from bot.request.use_cases import BY_MISTAKE, Recognition, UseCases
from bot.wording.catalogue import LANGUAGES, Words, section
from bot.wording.user_text import shorten
from metrics.goal import USUAL_TARGETS

MOST_CHOICES = 99
NO_CUT = dict.fromkeys(CUTS, "")
# A choice that changes what the labels are also drops the options that named the old ones.
_UNDOES = {
    "actual": ("positive", "rename", "ignore"),
    "predicted": ("score", "rename"),
    "sheet": ("actual", "predicted", "score", "positive", "rename", "ignore"),
}


def steps(wording: ReportWords) -> list[Choice]:
    """Under More the cut comes last, so that what had no room on the first screen has room there."""
    say, model, shows_working = wording.say, wording.model, wording.request.show == "working"
    working = Choice(
        say("reply.steps.hide_working" if shows_working else "reply.steps.working"),
        {"show": "" if shows_working else "working"},
    )
    pictures = (
        [Choice(say("reply.steps.charts"), {"show": "charts"})] if model.matrix or wording.report.comparisons else []
    )
    better_cut = wording.better_cut or (model.threshold and model.threshold.safe)
    cut = []
    if better_cut and not wording.report.advice.tasks:
        changes = NO_CUT | {"threshold": repr(better_cut.threshold)}
        cut = [Choice(say("reply.steps.cut", cut=better_cut.threshold), changes)]
    return [working, *pictures, *cut] if wording.everything or shows_working else [*cut, working, *pictures]


def ask_use(wording: ReportWords, recognition: Recognition, use_cases: UseCases) -> list[Ask]:
    """Words that name no known use may not have been meant as one, unless they came after `use=`."""
    if not (recognition.unknown or recognition.rivals):
        return []
    say, offered = wording.say, recognition.rivals or [use_cases.by_key[key] for key in BY_MISTAKE]
    question = "rivals" if recognition.rivals else "unknown" if wording.request.use else "mistake"
    choices = [Choice(each.said_in(say.language).name, {"use": each.key}) for each in offered]
    return [Ask(say(f"reply.ask.{question}"), choices)]


def offers(say: Words, readings: Mapping[str, Reading]) -> list[Ask]:
    """What the reader could not decide, each as one click."""
    offered = list(dict.fromkeys(offer for reading in readings.values() for offer in reading.offers))
    classes = [Choice(shorten(value), {option: value}) for option, value in offered if option == "positive"]
    others = [
        Choice(say(f"choices.offer.{option}", name=value), {option: value})
        for option, value in offered
        if option != "positive"
    ]
    return [Ask(say(f"choices.ask.{key}"), each) for key, each in (("positive", classes), ("unused", others)) if each]


def language(say: Words) -> Control:
    choices = [Choice(section(code, "language")["name"], {"lang": code}) for code in LANGUAGES]
    return Control("lang", say("reply.control.lang"), choices, LANGUAGES.index(say.language))


def for_report(wording: ReportWords, readings: Mapping[str, Reading], use_cases: UseCases) -> list[Control]:
    say, menu = wording.say, use_cases.menu(wording.request.language)
    chosen = next((i for i, (key, _) in enumerate(menu) if wording.use_case and key == wording.use_case.key), None)
    controls = [Control("use", say("reply.control.use"), [Choice(name, {"use": key}) for key, name in menu], chosen)]
    if reading := next(iter(readings.values()), None):
        current: dict[str, Iterable[str | None]] = {
            "positive": [reading.positive],
            "actual": [reading.actual],
            "predicted": reading.predicted or reading.scores,
        }
        for option, values in reading.alternatives.items():
            if len(values) > 1:
                controls.append(_alternatives(wording, option, values[:MOST_CHOICES], current.get(option, ())))
    if wording.model.curve:
        controls.append(_cuts(wording))
    return [*controls, language(say)]


def _alternatives(wording: ReportWords, option: str, values: Sequence[str], current: Iterable[str | None]) -> Control:
    say, undone = wording.say, dict.fromkeys(_UNDOES.get(option, ()), "")
    choices = [Choice(_label(say, option, value), undone | {option: value}) for value in values]
    if option in wording.request.options:
        choices.append(Choice(say("reply.control.automatic"), undone | {option: ""}))
    in_use = [values.index(value) for value in current if value in values]
    return Control(option, say(f"choices.control.{option}"), choices, in_use[0] if len(in_use) == 1 else None)


def _label(say: Words, option: str, value: str) -> str:
    if option == "rows":
        return say(f"choices.rows.{value}")
    return say("choices.no_column") if value == "none" and option != "positive" else shorten(value)


def _cuts(wording: ReportWords) -> Control:
    say = wording.say
    choices = [
        Choice(say("reply.control.automatic"), NO_CUT),
        Choice(say("reply.control.best"), NO_CUT | {"threshold": "best"}),
    ]
    for key in dict.fromkeys(
        key for key in (wording.report.advice.lead, "recall", "precision") if key in USUAL_TARGETS
    ):
        choices += [
            Choice(
                say("reply.control.target", metric=wording.name(key), target=target),
                NO_CUT | {f"min-{key}": str(target)},
            )
            for target in USUAL_TARGETS[key]
        ]
    now = NO_CUT | {name: value for name, value in wording.request.options.items() if name in NO_CUT}
    chosen = next((i for i, choice in enumerate(choices) if choice.changes == now), None)
    return Control("threshold", say("reply.control.threshold"), choices, chosen if now != NO_CUT else None)
