"""Whether and when a model changed, and its results by period."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from bot.reading import Reading
from bot.reply.parts import Choice, Grid, Part, Text, note
from bot.reply.report_words import ReportWords
from bot.reply.screen import Need, Piece, Spare
from bot.reply.sections.headline import Headline
from metrics import Estimate
from metrics.results.trend import BASE_RATE, PERIOD, Change, Period, Stretch, Trend

LINES_ON_A_SCREEN = 16
COURSES_ON_A_SCREEN = 2
STEPS_ON_A_SCREEN = 3
TOO_MUCH_COULD_HIDE = 0.3
UNFINISHED = "*"


def headline(wording: ReportWords) -> Headline | None:
    """A model that is no use at all is told so first, unless it once was."""
    trend = wording.model.trend
    if trend is None or (wording.is_broken and not trend.change):
        return None
    step = wording.say("headlines.step.worse") if trend.outcome in ("worse", "mixed") else ""
    title = wording.about_model(wording.model.name, _title(wording, trend))
    return Headline(title, " ".join(_facts(wording, trend)), step=step)


def section(wording: ReportWords, top: Headline) -> list[Piece]:
    """With the conclusion, unless `top` has already given it, and then those of any rivals that changed."""
    if (trend := wording.model.trend) is None:
        return []
    conclusion = [] if top == headline(wording) else [Text(_conclusion(wording, trend, wording.model.name))]
    rivals = [
        Text(_conclusion(wording, each.trend, each.name))
        for each in wording.report.ranked[1:]
        if each.trend and (each.trend.change or wording.everything)
    ]
    if wording.everything:
        return [*conclusion, *_table(wording, trend, trend.lines), *rivals]
    if len(trend.lines) == 1:  # its table would repeat the scores
        return [*conclusion, *rivals]
    in_brief = _table(wording, trend, trend.stretches)
    in_full = _table(wording, trend, trend.lines) if len(trend.lines) <= LINES_ON_A_SCREEN else in_brief
    can_wait = conclusion and not trend.change  # another answer has the title, and nothing has changed
    return [*conclusion, Spare(Need.ASKED, in_full, [] if can_wait else in_brief), *rivals]


def steps(wording: ReportWords, readings: Mapping[str, Reading]) -> list[Choice]:
    """Where every file has dates. A column called period would win, unless the time column is named too."""
    times = [next(iter(each.alternatives.get("time", ())), None) for each in readings.values()]
    if not (times and times[0] and all(times)) or wording.model.trend:
        return []
    is_taken = any(name.lower() == PERIOD for each in readings.values() for name, _ in each.columns)
    return [Choice(wording.say("trend.step_label"), {"by": PERIOD} | ({"time": times[0]} if is_taken else {}))]


def watched(wording: ReportWords) -> list[str]:
    if wording.model.label_sets:
        return ["exact_match", "micro_f1"]
    return ["recall", "fpr", BASE_RATE] if wording.model.counts else ["accuracy", "macro_recall"]


def estimate(period: Period, key: str) -> Estimate:
    return (period.base_rate or Estimate()) if key == BASE_RATE else period.metrics[key]


def name_of(wording: ReportWords, key: str) -> str:
    return wording.say("trend.base_rate") if key == BASE_RATE else wording.name(key)


def _conclusion(wording: ReportWords, trend: Trend, model: str) -> str:
    return wording.about_model(model, " ".join([f"{_title(wording, trend)}.", *_facts(wording, trend)]))


def _title(wording: ReportWords, trend: Trend) -> str:
    key = _kind_of_change(trend, trend.change) if trend.change else _kind_of_calm(trend)
    return wording.say(f"trend.title.{key}", at=wording.label(trend.change.at) if trend.change else "")


def _kind_of_change(trend: Trend, change: Change) -> str:
    if trend.outcome in ("recovered", "relapsed") and _moved_together(trend, change):
        return "flagged_more" if change.after > change.before else "flagged_fewer"
    if trend.outcome not in ("worse", "better"):
        return trend.outcome
    if all(course.changes[0] != change for course in trend.courses):
        return f"{trend.outcome}_in_steps"
    if not trend.length and len(trend.periods) == 2:  # such as two files, before and after
        return f"{trend.outcome}_in"
    return trend.outcome if change.earliest == change.latest else f"{trend.outcome}_about"


def _moved_together(trend: Trend, change: Change) -> bool:
    """Whether catches and false alarms rose or fell at once, which is neither better nor worse."""
    at_once = [each for course in trend.courses for each in course.changes if each.at == change.at]
    return {each.metric for each in at_once if (each.after > each.before) == (change.after > change.before)} >= {
        "recall",
        "fpr",
    }


def _kind_of_calm(trend: Trend) -> str:
    if trend.outcome == "one_period":
        return "one_period"
    if trend.shift:
        return "base_rate" if trend.shift.change.label is None else "mix"
    return "too_few" if min(trend.could_hide.values(), default=1) > TOO_MUCH_COULD_HIDE else "steady"


def _facts(wording: ReportWords, trend: Trend) -> list[str]:
    if trend.outcome == "one_period":
        return [wording.say("trend.one_period", name=wording.label(trend.periods[0].name))]
    return [*_of_the_model(wording, trend), *_of_the_mix(wording, trend), *_could_hide(wording, trend)]


def _of_the_model(wording: ReportWords, trend: Trend) -> list[str]:
    """The change in the title comes first, with when it may have begun."""
    if (change := trend.change) is None:
        return []
    first, *others = sorted(trend.courses, key=lambda each: change not in each.changes)
    facts = [_course(wording, trend, first.changes)]
    if change.earliest != change.latest and len(first.changes) == 1:
        facts.append(wording.say("trend.when", earliest=change.earliest, latest=change.latest))
    shown = others if wording.everything else others[: COURSES_ON_A_SCREEN - 1]
    return facts + [_course(wording, trend, each.changes) for each in shown]


def _of_the_mix(wording: ReportWords, trend: Trend) -> list[str]:
    say, shift = wording.say, trend.shift
    if shift is None:
        is_worth_saying = trend.change and not wording.model.label_sets
        return [say("trend.same_base_rate" if wording.model.counts else "trend.same_mix")] if is_worth_saying else []
    facts = [_course(wording, trend, [shift.change])]
    if not trend.change and shift.before is not None and shift.after is not None:
        before, after = _apart(wording, [shift.before, shift.after])
        facts.append(say("trend.moved", metric=wording.called(shift.moved), before=before, after=after))
    return facts


def _could_hide(wording: ReportWords, trend: Trend) -> list[str]:
    if not trend.could_hide or wording.is_broken or (trend.shift and not wording.everything):
        return []
    minds_false_alarms = wording.report.advice.lead in ("precision", "specificity", "fpr")
    key = "fpr" if minds_false_alarms and "fpr" in trend.could_hide else next(iter(trend.could_hide))
    gap, last = wording.gap(key, trend.could_hide[key]), span(wording, trend.lines[-1])
    return [wording.say("trend.could_hide", metric=wording.called(key), gap=gap, last=last)]


def _course(wording: ReportWords, trend: Trend, changes: Sequence[Change]) -> str:
    """As "X went from 90% to 50% in May, then to 88% in July"."""
    say, first = wording.say, changes[0]
    levels = _apart(wording, [first.before, *(each.after for each in changes)])
    what = say(f"trend.what.{first.metric}{'' if first.label is None else '_of_class'}", label=first.label)
    if len(changes) > STEPS_ON_A_SCREEN and not wording.everything:
        at = {"first": _place(wording, trend, first.at), "last": _place(wording, trend, changes[-1].at)}
        return say("trend.many_steps", what=what, before=levels[0], after=levels[-1], count=len(changes), **at)
    steps = [
        say("trend.step", after=level, at=_place(wording, trend, each.at))
        for each, level in zip(changes, levels[1:], strict=True)
    ]
    return say("trend.course", what=what, before=levels[0], steps=say("trend.then").join(steps))


def _place(wording: ReportWords, trend: Trend, name: str) -> str:
    """Few people know a week by its number."""
    start = next(each.start for each in trend.periods if each.name == name)
    return wording.say(f"trend.at.{trend.length or 'other'}", name=wording.label(name), start=str(start))


def _apart(wording: ReportWords, shares: Sequence[float]) -> list[str]:
    """Whole percents, unless the shares are small or close."""
    is_fine = min(abs(a - b) for a, b in pairwise(shares)) < 0.05
    return [wording.say.numbers.pct(each, int(is_fine)) for each in shares]


def _table(wording: ReportWords, trend: Trend, lines: Sequence[Stretch]) -> list[Part]:
    say, keys = wording.say, watched(wording)
    if wording.everything:
        keys += ["precision", "accuracy"] if wording.model.counts else ["macro_f1"]
    elif not trend.shift:
        keys.pop()
    header = [say(f"trend.length.{trend.length or 'other'}"), say("reply.column.rows")]
    header += [say("trend.fpr") if key == "fpr" else name_of(wording, key) for key in keys]
    rows = [
        [
            span(wording, each) + UNFINISHED * each.unfinished,
            say.numbers.plain(each.rows),
            *(_figure(wording, each, key) for key in keys),
        ]
        for each in lines
    ]
    due = {
        "unfinished": trend.unfinished_on,
        "short_day": lines[-1].unfinished and not trend.unfinished_on,
        "skipped": trend.skipped,
        "small": len(lines) == len(trend.lines) < len(trend.periods),
        "joined": len(lines) < len(trend.lines),
    }
    values = {"day": str(trend.unfinished_on), "skipped": trend.skipped, "count": len(trend.periods)}
    return [Grid(header, rows), *note(wording.those_due("trend.note", due, **values))]


def span(wording: ReportWords, line: Stretch) -> str:
    """As "2026-03…05", with the year said once."""
    if line.last == line.name:
        return wording.label(line.name)
    year, dash, rest = line.last.partition("-")
    is_same_year = len(year) == 4 and dash and line.name.startswith(year + dash)
    return f"{wording.label(line.name)}…{rest if is_same_year else wording.label(line.last)}"


def _figure(wording: ReportWords, period: Period, key: str) -> str:
    found = estimate(period, key)
    if found.value is None:
        return "–"
    is_watched = wording.everything and key in ("recall", "fpr", "accuracy", "exact_match")
    return wording.with_interval(key, found) if is_watched else wording.say.numbers.pct1(found.value)
