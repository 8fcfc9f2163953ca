"""The columns that say which model or task a row belongs to, where a table holds several results."""

from collections.abc import Iterable

from bot.limits import MAX_GROUPS
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import Column, without
from bot.tables.plan import Plan
from bot.tables.roles import evidence, structure
from bot.tables.roles.clues.counts import CountClues
from bot.tables.roles.clues.structure import StructureClues
from bot.tables.roles.decision import Candidate, best_first, settle, sure, weigh, with_at_least
from metrics.records import replace

FEWEST_ROWS_A_TASK = 4
_DIVIDING_ROLES = ("model", "split", "fold", "repeat", "time")


def with_stack(plan: Plan, clues: StructureClues) -> Plan:
    """Every sure candidate is part of the stack. Short of one it asks, and it names those that it pools over."""
    possible = [c for c in plan.unused(clues.descriptors) if c is not plan.group or structure.has_structure_name(c)]
    judged = [c for c in possible if clues.names_what_was_judged(c) and _could_stack(c, plan, clues)]
    candidates = _candidates(plan, clues, without(possible, judged), judged)
    stack = sorted(dict.fromkeys(sure(candidates)), key=lambda column: column.name)
    if not stack:
        settle("which_stack", "model", candidates, or_none=True)
    plan = replace(plan, stack=tuple(stack))
    plan = plan.doubting("model", [*without(judged, [plan.group]), *with_at_least(0, candidates)])
    return plan.doubting("model", _may_join_results(plan, clues))


def with_results_apart(plan: Plan, clues: StructureClues) -> Plan:
    """Adds columns to the stack until no two counted results share a place in it."""
    apart, added = plan.columns_as(*_DIVIDING_ROLES, "group"), list[Column]()
    likeliest_first = sorted(
        plan.unused(clues.free), key=lambda c: (not structure.has_structure_name(c), -len(c.distinct))
    )
    for column in likeliest_first:
        if _combinations([*apart, *added, column]) > max(_combinations([*apart, *added]), 1):
            added.append(column)
    return replace(plan, stack=(*plan.stack, *added))


def are_tasks(plan: Plan, clues: StructureClues) -> bool:
    """Rival models judge the same cases. Tasks have truths of their own."""
    if any(column.hint.says(structure.TASK) or column.hint.role is Role.LABEL for column in plan.stack):
        return True
    if any(map(clues.has_classes_of_its_own, plan.stack)):
        return True
    if all(column.hint.says(structure.MODEL | structure.MAYBE_MODEL) for column in plan.stack):
        return False
    return any(map(clues.spans, plan.stack)) and not clues.ids_keep_their_truth()


def _candidates(plan: Plan, clues: StructureClues, possible: list[Column], judged: list[Column]) -> list[Candidate]:
    """First by each column's own signs. Then those that explain the ids or the counts that still recur."""
    weighed = weigh(evidence.STACK, possible, clues)
    found = [each for each in weighed if each.points > 0 and _could_stack(each.column, plan, clues)]
    so_far = replace(plan, stack=tuple(sure(found)))
    separators = clues.separators(so_far.columns_as(*_DIVIDING_ROLES))
    found += weigh(evidence.SEPARATOR, without(separators, [plan.group, *judged]), clues)
    if plan.count:
        dividing = [c for c in so_far.unused(possible) if not _is_settled(c, so_far) and _could_stack(c, plan, clues)]
        found += weigh(evidence.BLOCKS, dividing, CountClues(clues, plan.count))
    return best_first(found)


def _could_stack(column: Column, plan: Plan, clues: StructureClues) -> bool:
    sizes = clues.survey.sizes(column)
    has_enough_rows = bool(plan.count) or sum(sizes.values()) >= FEWEST_ROWS_A_TASK * len(sizes)
    return 1 < len(sizes) <= MAX_GROUPS and has_enough_rows


def _may_join_results(plan: Plan, clues: StructureClues) -> list[Column]:
    """Tasks under an unknown name look just like rows sorted by a feature, so they are pooled and the reply says so."""
    spoken_of = [plan.group, plan.time, *(each.column for each in plan.filters), *(each.column for each in plan.doubts)]
    others = without(plan.unused(clues.descriptors), spoken_of)
    return [column for column in others if clues.may_join_results(column) and _could_stack(column, plan, clues)]


def _is_settled(column: Column, plan: Plan) -> bool:
    """Whether it only follows from the outcome, as a column of TP and FP does, or from the stack."""
    known = [plan.actual, *plan.predicted, *plan.stack]
    return _combinations([*known, column]) == _combinations(known)


def _combinations(columns: Iterable[Column]) -> int:
    return len(set(zip(*(column.values for column in columns), strict=True)))
