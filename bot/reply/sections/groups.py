"""Results by group."""

from bot.reply.parts import Grid, Part, Text
from bot.reply.report_words import ReportWords
from metrics.report import Finding, GroupReport

GROUPS_ON_A_SCREEN = 8


def gaps(wording: ReportWords) -> list[Finding]:
    return [
        each for each in wording.report.advice.findings if each.code == "group_gap" and each.model == wording.model.name
    ]


def largest(wording: ReportWords, most: int) -> list[GroupReport]:
    """The largest groups, and any that a gap names."""
    groups = wording.model.groups or []
    named = {gap.values[side] for gap in gaps(wording) for side in ("worse", "better")}
    kept = {group.name for group in sorted(groups, key=lambda group: group.name not in named)[:most]}
    return [group for group in groups if group.name in kept]


def section(wording: ReportWords) -> list[Part]:
    groups, say = wording.model.groups, wording.say
    if not groups:
        return []
    shown, keys = (
        groups if wording.everything else largest(wording, GROUPS_ON_A_SCREEN),
        wording.report.advice.group_metrics,
    )
    cells = ("tp", "fp", "fn", "tn") if wording.everything and wording.model.counts else ()
    header = [say("reply.column.group"), say("reply.column.rows"), *map(wording.name, keys), *map(str.upper, cells)]
    rows = [
        [
            wording.group(group),
            say.numbers.plain(group.rows),
            *(wording.with_interval(key, group.metrics[key]) for key in keys),
            *(wording.amount(wording.model, getattr(group.counts, cell)) for cell in cells),
        ]
        for group in shown
    ]
    notes = {
        "cut_short": len(shown) < len(groups),
        "pooled": groups[-1].pooled,
        "undefined": any(group.metrics[key].value is None for group in shown for key in keys),
    }
    small_print = " ".join(
        say(f"findings.groups.{key}", shown=len(shown), groups=len(groups)) for key, due in notes.items() if due
    )
    parts: list[Part] = [Grid(header, rows)]
    if small_print:
        parts.append(Text(small_print, "note"))
    any_gap = any(each.code == "group_gap" for each in wording.report.advice.findings)
    return parts if any_gap or len(groups) < 2 else [*parts, Text(say("findings.groups.no_gap"))]
