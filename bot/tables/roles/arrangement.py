"""The columns that organise a table's rows. Each role takes its column from those that the earlier ones left."""

import re
from collections.abc import Sequence

from bot.errors import InputError
from bot.tables.columns.profiles import Column, find, without
from bot.tables.columns.survey import Survey
from bot.tables.layout.table import Table
from bot.tables.plan import Plan, Split
from bot.tables.roles import evidence, stacks, structure
from bot.tables.roles.clues.counts import CountClues
from bot.tables.roles.clues.structure import StructureClues
from bot.tables.roles.decision import LIKELY, SURE, ask, settle, sure, weigh, with_at_least
from bot.tables.roles.given import Given
from metrics.records import replace

POOLED = "all"


def arrange(plan: Plan, table: Table, columns: Sequence[Column], given: Given, *, is_counted: bool) -> Plan:
    used = {column for _, column in plan.roles()}
    if clash := next((column for column in given.columns if column in used), None):
        raise InputError("role_is_used", name=clash.name)
    free = sorted(without(columns, used), key=lambda column: column.name)
    outputs = [column for model in plan.models for column in model.columns if column.values]
    survey = Survey(replace(table, rows=plan.with_made_columns(table.rows)), given.filters)
    clues = StructureClues(free, plan.actual, outputs, survey, given.first("id"))
    plan = _with_split(_with_given(plan, given, clues), clues, given.split, columns)
    guesses = {  # by the option that makes each needless
        "count": _with_count,
        "weight": _with_weight,
        "fold": _with_folds,
        "model": stacks.with_results_apart if is_counted else stacks.with_stack,
        "subject": _with_subject,
    }
    for option, guess in guesses.items():
        if option not in given.roles:
            plan = guess(plan, clues)
    group = None if plan.group in plan.stack else plan.group
    doubts = tuple(doubt for doubt in plan.doubts if plan.unused([doubt.column]))
    return replace(plan, group=group, doubts=doubts, stacks_tasks=stacks.are_tasks(plan, clues))


def _with_given(plan: Plan, given: Given, clues: StructureClues) -> Plan:
    """The id and the time change no count, and so are taken by name without being weighed."""
    time = next((column for column in clues.free if column.hint.says_only(structure.TIME)), None)
    return replace(
        plan,
        filters=given.filters,
        group=given.group,
        stack=tuple(given.roles.get("model", ())),
        count=given.first("count"),
        weight=given.first("weight"),
        subject=given.first("subject"),
        fold=given.first("fold"),
        id=given.first("id", guess=clues.key),
        time=given.first("time", guess=time),
    )


def _with_split(plan: Plan, clues: StructureClues, typed: tuple[str, ...], columns: Sequence[Column]) -> Plan:
    candidates = [each for each in weigh(evidence.SPLIT, plan.unused(clues.free), clues) if each.points > 0]
    column = (find(columns, "split") if typed else None) or (candidates[0].column if candidates else None)
    if column is None:
        if typed and typed != (POOLED,):
            raise InputError("no_split", known=[each.name for each in columns])
        return plan
    plan = _split_by(plan, column, typed)
    if plan.split == Split(column) and not sure(candidates):
        ask("which_split", "split", [*clues.survey.sizes(column), POOLED], name=column.name)
    return plan


def _split_by(plan: Plan, column: Column, typed: tuple[str, ...]) -> Plan:
    """Values that the user asked for are the side to score. Grouping by the column, or any other filter, pools it."""
    own = [each for each in plan.filters if each.column is column]
    choosing = [each for each in own if each.condition.operator == ":"]
    wanted = typed + tuple(value for each in choosing for value in each.condition.values)
    is_pooled = [value.lower() for value in wanted] == [POOLED] if wanted else bool(own or plan.group is column)
    others = tuple(each for each in plan.filters if each not in choosing)
    return replace(plan, filters=others, split=Split(column, () if is_pooled else wanted, is_pooled))


def _with_count(plan: Plan, clues: StructureClues) -> Plan:
    of_counts = CountClues(clues)
    candidates = weigh(evidence.COUNT, of_counts.candidates(plan.unused(clues.free)), of_counts)
    plan = replace(plan, count=settle("which_count", "count", candidates, or_none=True))
    return plan if plan.count else plan.doubting("count", with_at_least(-1, (c for c in candidates if c.is_named)))


def _with_weight(plan: Plan, clues: StructureClues) -> Plan:
    possible = [c for c in plan.unused(clues.free) if structure.is_weight(c) and c.is_numeric]
    varying = [column for column in possible if len(column.counts) > 1 or clues.varies(column)]
    candidates = weigh(evidence.WEIGHT, varying, clues)
    plan = replace(plan, weight=settle("which_weight", "weight", candidates, or_none=True))
    return plan if plan.weight else plan.doubting("weight", with_at_least(0, candidates))


def _with_folds(plan: Plan, clues: StructureClues) -> Plan:
    folds = sure(weigh(evidence.FOLD, plan.unused(clues.free), clues))
    varying = [column for column in folds if len(column.distinct) > 1]
    return _with_repeat(replace(plan, fold=next(iter(varying or folds), None)), clues)


def _with_repeat(plan: Plan, clues: StructureClues) -> Plan:
    names = structure.REPEAT | structure.MAYBE_REPEAT
    possible = [c for c in plan.unused(clues.descriptors) if c.hint.says_only(names) and structure.holds_numbering(c)]
    candidates = weigh(evidence.REPEAT, filter(clues.varies, possible), clues)
    return replace(plan, repeat=next(iter(sure(candidates)), None)).doubting("by", with_at_least(LIKELY, candidates))


def _with_subject(plan: Plan, clues: StructureClues) -> Plan:
    """Ids that come back only for another model or another repeat are the same case again, and not a subject."""
    if plan.count:
        return plan
    names_repeat = plan.fold and all(re.search(structure.REPEAT_IN_FOLD, each) for each in plan.fold.distinct)
    within = [*plan.stack, *filter(None, [plan.fold if names_repeat else plan.repeat])]
    recurring = [column for column in without(plan.unused(clues.ids), [plan.group]) if clues.recurs(column, within)]
    # Of nested subjects the outermost is taken, since it allows for the others too.
    candidates = weigh(evidence.SUBJECT, recurring, clues)
    best = min(candidates, key=lambda each: (-each.points, len(each.column.distinct)), default=None)
    if best and best.points >= SURE:
        return replace(plan, subject=best.column)
    return plan.doubting("subject", with_at_least(LIKELY, candidates))
