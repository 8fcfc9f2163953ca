"""Results by group."""

from bot.reply.parts import Grid, Part, Text
from bot.reply.report_words import ReportWords
from metrics.report import Finding
from metrics.results.parts import GroupReport

GROUPS_ON_A_SCREEN = 8


def gaps(wording: ReportWords) -> list[Finding]:
    return [
        each for each in wording.report.advice.findings if each.code == "group_gap" and each.model == wording.model.name
    ]


def largest(wording: ReportWords, most: int) -> list[GroupReport]:
    """The largest groups, and any that a gap names."""
    groups = wording.model.groups or []
    named = {gap.values[side] for gap in gaps(wording) for side in ("worse", "better")}
    kept = {group.name for group in sorted(groups, key=lambda group: (group.name not in named, -group.rows))[:most]}
    return [group for group in groups if group.name in kept]


def share(wording: ReportWords, group: GroupReport, key: str) -> str:
    value = group.metrics[key].value
    return f"≈{wording.say.numbers.rate(value)}" if group.rounded and value is not None else wording.number(key, value)


def section(wording: ReportWords, most: int = GROUPS_ON_A_SCREEN) -> list[Part]:
    groups, say, keys = wording.model.groups, wording.say, wording.report.advice.group_metrics
    if not groups:
        return []
    shown = groups if wording.everything or len(groups) == most + 1 else largest(wording, most)
    columns = [*keys, "roc_auc"] if "roc_auc" in groups[0].metrics else keys
    # Where room is short, AUC takes the place of the intervals.
    with_interval = columns if wording.everything else [] if columns != keys and most < GROUPS_ON_A_SCREEN else keys
    cells = ("tp", "fp", "fn", "tn") if wording.everything and wording.model.counts else ()
    header = [say("reply.column.group"), say("reply.column.rows"), *map(wording.name, columns), *map(str.upper, cells)]
    rows = [
        [
            wording.group(group),
            say.numbers.plain(group.rows),
            *(_figure(wording, group, key, has_interval=key in with_interval) for key in columns),
            *(wording.amount(wording.model, getattr(group.counts, cell)) if group.counts else "–" for cell in cells),
        ]
        for group in shown
    ]
    parts: list[Part] = [Grid(header, rows)]
    if small_print := _small_print(wording, groups, shown):
        parts.append(Text(small_print, "note"))
    any_gap = any(each.code == "group_gap" for each in wording.report.advice.findings)
    were_compared = any(sum(key in group.tested for group in groups if not group.pooled) > 1 for key in keys)
    return [*parts, Text(say("findings.groups.no_gap"))] if were_compared and not any_gap else parts


def _figure(wording: ReportWords, group: GroupReport, key: str, *, has_interval: bool) -> str:
    found = group.metrics[key]
    if found.reason == "withheld":
        return wording.say("findings.groups.withheld_cell")
    interval = wording.interval(key, found) if has_interval else ""
    return share(wording, group, key) + (f" ({interval})" if interval else "")


def _small_print(wording: ReportWords, groups: list[GroupReport], shown: list[GroupReport]) -> str:
    reasons = {group.metrics[key].reason for group in shown for key in wording.report.advice.group_metrics}
    joined = max(group.joined for group in shown)
    notes = {
        "cut_short": len(shown) < len(groups),
        "pooled": groups[-1].pooled,
        "joined": joined,
        "withheld": "withheld" in reasons or any(group.rounded for group in shown),
        "undefined": reasons - {None, "withheld"},
        "of_sample": wording.model.at_prevalence,
    }
    values = {"shown": len(shown), "groups": len(groups), "joined": joined}
    return " ".join(wording.say(f"findings.groups.{key}", **values) for key, due in notes.items() if due)
