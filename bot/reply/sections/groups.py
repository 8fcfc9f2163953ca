"""Results by group."""

from bot.reply.parts import Grid, Part, Text, note
from bot.reply.report_words import ReportWords
from metrics.results.parts import GroupReport
from metrics.values import Cells

GROUPS_ON_A_SCREEN = 8


def largest(wording: ReportWords, most: int) -> list[GroupReport]:
    """The largest groups, and any that a gap names."""
    groups = wording.model.groups or []
    named = {gap.values[side] for gap in wording.findings("group_gap") for side in ("worse", "better")}
    kept = {group.name for group in sorted(groups, key=lambda group: (group.name not in named, -group.rows))[:most]}
    return [group for group in groups if group.name in kept]


def share(wording: ReportWords, group: GroupReport, key: str) -> str:
    value = group.metrics[key].value
    return f"≈{wording.say.numbers.rate(value)}" if group.rounded and value is not None else wording.number(key, value)


def section(wording: ReportWords, most: int = GROUPS_ON_A_SCREEN) -> list[Part]:
    if not (groups := wording.model.groups):
        return []
    is_one_over = len(groups) == most + 1  # its line takes no more room than saying that it was left off
    shown = groups if wording.everything or is_one_over else largest(wording, most)
    parts = [_table(wording, shown, is_brief=most < GROUPS_ON_A_SCREEN), *note(_small_print(wording, groups, shown))]
    return [*parts, Text(wording.say("findings.groups.no_gap"))] if _are_alike(wording, groups) else parts


def _table(wording: ReportWords, groups: list[GroupReport], *, is_brief: bool) -> Grid:
    say, keys = wording.say, wording.report.advice.group_metrics
    has_auc = "roc_auc" in groups[0].metrics
    columns = {
        say("reply.column.group"): list(map(wording.group, groups)),
        say("reply.column.rows"): [say.numbers.plain(group.rows) for group in groups],
    }
    has_interval = wording.everything or not (is_brief and has_auc)  # where room is short, AUC takes their place
    for key in keys:
        columns[wording.name(key)] = [_figure(wording, group, key, has_interval=has_interval) for group in groups]
    if has_auc:
        areas = [_figure(wording, group, "roc_auc", has_interval=wording.everything) for group in groups]
        columns[wording.name("roc_auc")] = areas
    if wording.everything and wording.model.counts:
        columns |= {cell.upper(): [_count(wording, group, cell) for group in groups] for cell in Cells._fields}
    return Grid.of_columns(columns)


def _count(wording: ReportWords, group: GroupReport, cell: str) -> str:
    return wording.amount(wording.model, getattr(group.counts, cell)) if group.counts else "–"


def _are_alike(wording: ReportWords, groups: list[GroupReport]) -> bool:
    """Whether any two groups were compared, and no model has a gap."""
    advice, named = wording.report.advice, [group for group in groups if not group.pooled]
    were_compared = any(sum(key in group.tested for group in named) > 1 for key in advice.group_metrics)
    return were_compared and not any(each.code == "group_gap" for each in advice.findings)


def _figure(wording: ReportWords, group: GroupReport, key: str, *, has_interval: bool) -> str:
    found = group.metrics[key]
    if found.reason == "withheld":
        return wording.say("findings.groups.withheld_cell")
    interval = wording.interval(key, found) if has_interval else ""
    return share(wording, group, key) + (f" ({interval})" if interval else "")


def _small_print(wording: ReportWords, groups: list[GroupReport], shown: list[GroupReport]) -> str:
    reasons = {group.metrics[key].reason for group in shown for key in wording.report.advice.group_metrics}
    joined = max(group.joined for group in shown)
    due = {
        "cut_short": len(shown) < len(groups),
        "pooled": groups[-1].pooled,
        "joined": joined,
        "withheld": "withheld" in reasons or any(group.rounded for group in shown),
        "undefined": reasons - {None, "withheld"},
        "of_sample": wording.model.at_prevalence,
    }
    return wording.those_due("findings.groups", due, shown=len(shown), groups=len(groups), joined=joined)
