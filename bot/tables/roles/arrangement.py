"""The columns that organise a table's rows. Each role takes its column from those that the earlier ones left."""

import re
from collections.abc import Callable, Iterable, Sequence

from bot.errors import InputError
from bot.limits import MAX_GROUPS
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import Column, find, without
from bot.tables.columns.survey import Survey
from bot.tables.layout.table import Table
from bot.tables.plan import Doubt, Plan, Split
from bot.tables.roles import evidence, structure
from bot.tables.roles.counts import CountClues
from bot.tables.roles.decision import LIKELY, Candidate, ask, settle, sure, weigh
from bot.tables.roles.given import Given
from bot.tables.roles.structure import StructureClues
from metrics.records import replace

POOLED = "all"
FEWEST_ROWS_A_TASK = 4


def arrange(plan: Plan, table: Table, columns: Sequence[Column], given: Given, *, is_counted: bool) -> Plan:
    outputs = [column for model in plan.models for column in model.columns if column.values]
    used = {column for _, column in plan.roles()}
    free = sorted((column for column in columns if column not in used), key=lambda column: column.name)
    named = {option: next(iter(found), None) for option, found in given.roles.items()}
    if clash := next((column for column in given.columns if column in used), None):
        raise InputError("role_is_used", name=clash.name)
    table = replace(table, rows=plan.with_made_columns(table.rows))
    clues = StructureClues(free, plan.actual, outputs, Survey(table, given.filters), named.get("id"))
    plan = replace(
        plan,
        filters=given.filters,
        group=given.group,
        stack=tuple(given.roles.get("model", ())),
        id=named.get("id", clues.key),
        time=named.get("time", next((column for column in free if column.hint.says_only(structure.TIME)), None)),
        **{option: named.get(option) for option in ("count", "weight", "subject", "fold")},  # type: ignore[arg-type]
    )
    plan = _with_split(plan, clues, given.split, columns)
    steps = {
        "count": _with_count,
        "weight": _with_weight,
        "fold": _with_folds,
        "model": _with_results_apart if is_counted else _with_stack,
        "subject": _with_subject,
    }
    for option, step in steps.items():
        plan = plan if option in given.roles else step(plan, clues)
    group = None if plan.group in plan.stack else plan.group
    doubts = tuple(doubt for doubt in plan.doubts if _left(plan, [doubt.column]))
    return replace(plan, group=group, doubts=doubts, stacks_tasks=_are_tasks(plan, clues))


def _left(plan: Plan, columns: Iterable[Column]) -> list[Column]:
    taken = {column for role, column in plan.roles() if role not in ("filter", "group", "id", "time")}
    return [column for column in columns if column not in taken]


def _doubting(plan: Plan, option: str, candidates: Sequence[Candidate], least: int = LIKELY) -> Plan:
    doubts = (Doubt(option, each.column) for each in candidates if each.points >= least)
    return replace(plan, doubts=(*plan.doubts, *doubts))


def _with_split(plan: Plan, clues: StructureClues, typed: tuple[str, ...], columns: Sequence[Column]) -> Plan:
    candidates = [each for each in weigh(evidence.SPLIT, _left(plan, clues.free), clues) if each.points > 0]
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
    candidates = weigh(evidence.COUNT, of_counts.candidates(_left(plan, clues.free)), of_counts)
    plan = replace(plan, count=settle("which_count", "count", candidates, or_none=True))
    return plan if plan.count else _doubting(plan, "count", [each for each in candidates if each.is_named], least=-1)


def _with_weight(plan: Plan, clues: StructureClues) -> Plan:
    possible = [c for c in _left(plan, clues.free) if structure.is_weight(c) and c.is_numeric]
    varying = [column for column in possible if len(column.counts) > 1 or len(clues.survey.sizes(column)) > 1]
    candidates = weigh(evidence.WEIGHT, varying, clues)
    plan = replace(plan, weight=settle("which_weight", "weight", candidates, or_none=True))
    return plan if plan.weight else _doubting(plan, "weight", candidates, least=0)


def _with_folds(plan: Plan, clues: StructureClues) -> Plan:
    folds = sure(weigh(evidence.FOLD, _left(plan, clues.free), clues))
    plan = replace(plan, fold=next((column for column in folds if len(column.distinct) > 1), next(iter(folds), None)))
    names = structure.REPEAT | structure.MAYBE_REPEAT
    possible = [c for c in _left(plan, clues.descriptors) if c.hint.says_only(names) and structure.holds_numbering(c)]
    candidates = weigh(evidence.REPEAT, [column for column in possible if len(clues.survey.sizes(column)) > 1], clues)
    return _doubting(replace(plan, repeat=next(iter(sure(candidates)), None)), "by", candidates)


def _with_stack(plan: Plan, clues: StructureClues) -> Plan:
    def could_stack(column: Column) -> bool:
        sizes = clues.survey.sizes(column)
        return 1 < len(sizes) <= MAX_GROUPS and (
            bool(plan.count) or sum(sizes.values()) >= FEWEST_ROWS_A_TASK * len(sizes)
        )

    possible = [c for c in _left(plan, clues.descriptors) if c is not plan.group or structure.has_structure_name(c)]
    judged = [column for column in possible if clues.names_what_was_judged(column) and could_stack(column)]
    plan = replace(plan, doubts=(*plan.doubts, *(Doubt("model", c) for c in without(judged, [plan.group]))))
    possible = without(possible, judged)
    candidates = [
        each for each in weigh(evidence.STACK, possible, clues) if each.points > 0 and could_stack(each.column)
    ]
    plan = replace(plan, stack=tuple(sure(candidates)))
    known = [column for role, column in plan.roles() if role in ("model", "split", "fold", "repeat", "time")]
    separators = without(clues.separators(known), [plan.group, *judged])
    candidates += weigh(evidence.SEPARATOR, separators, clues)
    if plan.count:
        dividing = [c for c in _left(plan, possible) if not _is_settled(c, plan) and could_stack(c)]
        candidates += weigh(evidence.BLOCKS, dividing, CountClues(clues, plan.count))
    candidates = sorted(candidates, key=lambda each: -each.points)
    if not (stack := list(dict.fromkeys(sure(candidates)))):
        settle("which_stack", "model", candidates, or_none=True)
    plan = _doubting(replace(plan, stack=tuple(sorted(stack, key=lambda column: column.name))), "model", candidates, 0)
    return _with_pooling_doubted(plan, clues, could_stack)


def _with_pooling_doubted(plan: Plan, clues: StructureClues, could_stack: Callable[[Column], bool]) -> Plan:
    """Tasks under an unknown name look just like rows sorted by a feature, so they are pooled and the reply says so."""
    chosen = [plan.group, plan.time, *(each.column for each in plan.filters), *(each.column for each in plan.doubts)]
    others = (column for column in _left(plan, clues.descriptors) if column not in chosen)
    found = [Doubt("model", column) for column in others if clues.may_join_results(column) and could_stack(column)]
    return replace(plan, doubts=(*plan.doubts, *found))


def _is_settled(column: Column, plan: Plan) -> bool:
    """Whether it only follows from the outcome, as a column of TP and FP does, or from the stack."""
    known = zip(*(each.values for each in (plan.actual, *plan.predicted, *plan.stack)), strict=True)
    pairs = set(zip(known, column.values, strict=True))
    return len(pairs) == len({others for others, _ in pairs})


def _with_subject(plan: Plan, clues: StructureClues) -> Plan:
    names_repeat = plan.fold and all(re.search(structure.REPEAT_IN_FOLD, each) for each in plan.fold.distinct)
    within = [*plan.stack, *filter(None, [plan.fold if names_repeat else plan.repeat])]
    recurring = [
        c for c in _left(plan, clues.ids) if not plan.count and c is not plan.group and clues.recurs(c, within)
    ]
    # Of nested subjects the outermost is taken, since it allows for the others too.
    candidates = weigh(evidence.SUBJECT, recurring, clues)
    best = min(candidates, key=lambda each: (-each.points, len(each.column.distinct)), default=None)
    if best and sure([best]):
        return replace(plan, subject=best.column)
    return _doubting(plan, "subject", candidates)


def _with_results_apart(plan: Plan, clues: StructureClues) -> Plan:
    """Adds columns to the stack until no two counted results share a place in it."""

    def places(columns: Iterable[Column]) -> int:
        return len(set(zip(*(column.values for column in columns), strict=True)))

    apart = [column for role, column in plan.roles() if role in ("model", "split", "fold", "repeat", "group", "time")]
    added: list[Column] = []
    for column in sorted(
        _left(plan, clues.free), key=lambda c: (not structure.has_structure_name(c), -len(c.distinct))
    ):
        if places([*apart, *added, column]) > max(places([*apart, *added]), 1):
            added.append(column)
    return replace(plan, stack=(*plan.stack, *added))


def _are_tasks(plan: Plan, clues: StructureClues) -> bool:
    """Rival models judge the same cases. Tasks have truths of their own."""
    if any(column.hint.says(structure.TASK) or column.hint.role is Role.LABEL for column in plan.stack):
        return True
    if any(map(clues.has_classes_of_its_own, plan.stack)):
        return True
    if all(column.hint.says(structure.MODEL | structure.MAYBE_MODEL) for column in plan.stack):
        return False
    return bool(clues.key and any(map(clues.spans, plan.stack)) and not clues.keeps_truth(clues.key))
