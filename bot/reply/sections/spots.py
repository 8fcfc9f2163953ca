"""Weak spots in words, with what was searched and what could still hide."""

from collections.abc import Mapping

from bot.reading import Reading
from bot.reply.parts import Bullets, Choice, Part, Text, note, paragraph
from bot.reply.report_words import LONGEST_LABEL, ReportWords
from bot.reply.screen import Need, Piece, Spare
from bot.reply.sections.controls import NO_CUT
from bot.reply.sections.narrowing import as_typed, digits, on_the_clock, with_conditions
from bot.wording.catalogue import Words
from bot.wording.user_text import shorten
from metrics.report import ModelReport
from metrics.results.slices import MOST_PAIRED, Cause, Condition, HoursCondition, Search, Slice, ValueCondition

# Why a column was skipped.
_ALWAYS_SAID = ("derived", "too_many", "date", "commas")  # these could change the answer
_REASONS = (*_ALWAYS_SAID, "id", "text")


def searched(wording: ReportWords) -> ModelReport | None:
    return next((model for model in wording.report.models if model.search), None)


def title(wording: ReportWords, model: ModelReport) -> str | None:
    """None where nothing could be searched, which is no answer to open with."""
    assert model.search
    if model.search.causes and not model.slices:
        cause = model.search.causes[0]
        return wording.say(f"spots.cause_title.{cause.code}", metric=wording.name(cause.metric))
    return _count(wording.say, model) if model.search.metrics else None


def section(wording: ReportWords, model: ModelReport, *, has_title: bool) -> list[Piece]:
    assert model.search
    say, search, slices = wording.about(model.name).say, model.search, model.slices or []
    causes = [_cause(wording, say, each) for each in search.causes]
    opening = []
    if len(wording.report.models) > 1:
        opening.append(say("spots.of_task" if wording.report.advice.tasks else "spots.of_model", name=model.name))
    count = [f"{_count(say, model)}."] if search.metrics else []
    covered = Spare(Need.DETAIL, _covered(say, search, _REASONS), _covered(say, search, _ALWAYS_SAID))
    if not slices:
        title_is_the_count = has_title and not causes
        opening += [*causes, *([] if title_is_the_count else count), _could_hide(say, search)]
        return [Text(" ".join(opening)), covered]
    opening += [] if has_title else count
    first, *later = slices
    in_brief = Bullets([_spot(say, model, first), *(_in_brief(say, each) for each in later)])
    return [
        *paragraph(opening),
        Spare(Need.WARNING, [Bullets([_spot(say, model, each) for each in slices])], [in_brief]),
        Spare(Need.STEP, [Text(say("headlines.step.weak_spot"))]),
        Spare(Need.FACT, paragraph(causes)),
        covered,
    ]


def steps(wording: ReportWords, readings: Mapping[str, Reading]) -> list[Choice]:
    """To search, where a table has other columns; and after a search, to narrow the reply to each spot."""
    if (model := searched(wording)) is None:
        tables = (each for each in readings.values() if each.actual)
        has_features = any(role == "feature" for each in tables for _, role in each.columns)
        return [Choice(wording.say("spots.steps.search"), {"by": "auto"})] if has_features else []
    # A cut that these rows chose would be chosen anew on fewer, and the spot's figures would not come back.
    cut = model.threshold if model.threshold and model.threshold.rule not in ("default", "given") else None
    kept = NO_CUT | {"threshold": repr(cut.rounded)} if cut else {}
    return [
        Choice(
            wording.say("spots.steps.narrow", where=[_briefly(wording.say, each) for each in spot.conditions]),
            {"by": "", **kept, **with_conditions(wording.request, list(as_typed(spot.conditions)))},
        )
        for spot in model.slices or ()
    ]


def _count(say: Words, model: ModelReport) -> str:
    count = len(model.slices or ())
    return say(f"spots.title.{('none', 'one', 'several')[min(count, 2)]}", count=count)


def _spot(say: Words, model: ModelReport, spot: Slice) -> str:
    conditions = [_condition(say, each, "where") for each in spot.conditions]
    where = say("spots.both", first=conditions[0], second=conditions[1]) if conditions[1:] else conditions[0]
    value, rest = _rates(say, spot.value, spot.rest)
    sentence = say(f"spots.rate.{spot.metric}", where=where, value=value, rest=rest)
    if spot.mistakes is None:
        return say("spots.rounded", spot=sentence)
    is_counted = not (model.sampling and (model.sampling.weighted or model.sampling.repeats > 1))
    figures = {"mistakes": spot.mistakes, "every": spot.all_mistakes, "share": spot.share}
    return say(f"spots.{'counted' if is_counted else 'share'}.{spot.metric}", spot=sentence, **figures)


def _in_brief(say: Words, spot: Slice) -> str:
    value, rest = _rates(say, spot.value, spot.rest)
    where = [_briefly(say, each) for each in spot.conditions]
    return say(f"spots.in_brief.{spot.metric}", where=where, value=value, rest=rest)


def _rates(say: Words, *rates: float) -> list[str]:
    return [say.numbers.pct(each, 1 if each < 0.095 else 0) for each in rates]


def _condition(say: Words, condition: Condition, form: str) -> str:
    column = shorten(condition.column, LONGEST_LABEL)
    if isinstance(condition, ValueCondition):
        value = shorten(condition.value or "", LONGEST_LABEL)
        return say(f"spots.{form}.{'blank' if condition.value is None else 'value'}", column=column, value=value)
    ends = {"low": condition.low, "high": condition.high}
    is_time = isinstance(condition, HoursCondition)
    given = {name: on_the_clock(end) if is_time else _number(say, end) for name, end in ends.items() if end is not None}
    form = "when" if is_time and form == "where" else form
    return say(f"spots.{form}.{'_'.join(given)}", column=column, **given)


def _briefly(say: Words, condition: Condition) -> str:
    return _condition(say, condition, "button")


def _number(say: Words, number: float) -> str:
    """Without thousands marks where it may be a year."""
    return say.numbers.exact(number) if 1 <= abs(number) < 10_000 else say.numbers.decimal(digits(number))


def _could_hide(say: Words, search: Search) -> str:
    if not search.columns:
        return say("spots.no_columns")
    if not search.metrics:
        return say("spots.too_few")
    if (blind := search.blind) is None:
        return say("spots.could_hide.anything")
    value, overall = _rates(say, blind.value, blind.overall)
    return say(f"spots.could_hide.{blind.metric}", share=blind.share, value=value, overall=overall)


def _cause(wording: ReportWords, say: Words, cause: Cause) -> str:
    figures = wording.figures({key: value for key, value in cause.values.items() if key in say.entry("metrics")})
    return say(f"spots.cause.{cause.code}", figures=figures, **cause.values)


def _covered(say: Words, search: Search, reasons: tuple[str, ...]) -> list[Part]:
    sentences = []
    if search.metrics:
        is_all = len(search.columns) <= MOST_PAIRED
        shape = "one" if len(search.columns) == 1 else "all" if is_all else "some"
        counts = {"columns": len(search.columns), "paired": min(len(search.paired), MOST_PAIRED)}
        sentences.append(say(f"spots.searched.{shape}", names=search.columns, **counts))
    if search.metrics in (["fnr"], ["fpr"]):
        sentences.append(say(f"spots.only.{search.metrics[0]}"))
    for reason in reasons:
        if names := [name for name, why in search.skipped.items() if why == reason]:
            sentences.append(say(f"spots.skipped.{reason}", names=names, count=len(names)))
    return note(" ".join(sentences))
