"""What was done with a table, for the reply: each column's role, and all that was assumed or left out."""

from collections.abc import Iterable, Iterator, Sequence

from bot.reading import REST, Note, Reading
from bot.request.request import TableOptions
from bot.tables.answers import counting
from bot.tables.columns.profiles import Column
from bot.tables.counting.cells import Cells, sizes
from bot.tables.plan import Plan
from bot.tables.roles.decision import NONE
from bot.tables.sources import Source
from bot.tables.tallying.classes import Classes
from bot.tables.tallying.tallies import Built
from bot.tables.values import labels
from metrics.tally import GROUP

ALTERNATIVES_WEIGHED = 50
COUNTED_COLUMNS = 3  # actual, predicted and count, which the reader made up


def reading(
    source: Source, plan: Plan, cells: Cells, classes: Classes, built: Sequence[Built], notes: Iterable[Note]
) -> Reading:
    roles = {column: role for role, column in reversed(list(plan.roles()))}
    shown = source.columns[COUNTED_COLUMNS:] if source.counted else source.columns
    own = {each.name for column in plan.score_columns for each in (column, *column.in_file)}
    scores = tuple(dict.fromkeys(name for each in built for name in each.scores if name in own))
    every = [*source.notes, *plan.notes, *_about_structure(source, plan, cells), *cells.notes, *notes]
    alternatives = {
        "positive": sorted(set(classes.known.values()) - {REST}, key=labels.natural_order),
        **source.alternatives,
    }
    offers = [("positive", name) for name in classes.names if classes.positive is None and classes.target]
    return Reading(
        notes=_each_once(counting.with_counts(every, plan, cells)),
        actual=None if source.counted else plan.actual.name,
        predicted=() if source.counted else tuple(column.name for column in plan.predicted if column.name not in own),
        scores=scores,
        positive=classes.positive,
        columns=tuple((column.name, roles.get(column, "feature")) for column in shown),
        is_pasted=source.is_pasted,
        used=cells.rows,
        left_out=source.left_out + cells.left_out,
        alternatives=alternatives | ({} if source.counted else _alternatives(source, plan, scores)),
        offers=(*offers, *_offers(plan)),
    )


def _each_once(notes: Iterable[Note]) -> tuple[Note, ...]:
    """A note's values may be lists, so it cannot be hashed itself."""
    return tuple({repr(note): note for note in notes}.values())


def unused_options(source: Source, plan: Plan, asked: TableOptions) -> Iterator[Note]:
    is_parted = plan.has_sets or any(model.guesses for model in plan.models)
    if asked.separator and asked.separator.lower() != NONE and not is_parted:
        yield Note("option_not_used", {"option": "separator"})
    if asked.order and asked.positive:
        yield Note("order_not_used")
    for option in ("sheet", "rows"):
        if getattr(asked, option) and option not in source.alternatives:
            yield Note("option_not_used", {"option": option})


def _about_structure(source: Source, plan: Plan, cells: Cells) -> Iterator[Note]:
    if plan.truth_is_guessed:
        yield Note("truth_guessed", {"name": plan.actual.name})
    for role, column in (("counts", plan.count), ("weights", plan.weight), ("subjects", plan.subject)):
        if column and not source.counted:
            yield Note(f"has_{role}", {"name": column.name})
    for role, column in (("folds", plan.fold), ("repeats", plan.repeat)):
        if column:
            yield Note(f"has_{role}", {"name": column.name})
    for option in dict.fromkeys(doubt.option for doubt in plan.doubts):
        names = [doubt.column.name for doubt in plan.doubts if doubt.option == option]
        yield Note(f"unused_{option}", {"names": names})
    if plan.group:
        # A count alone, since the name of a small group must not appear.
        spelt = list(labels.names_in(sizes(cells.frame, GROUP)).values())
        if merged := len({name for name in spelt if spelt.count(name) > 1}):
            yield Note("groups_merged", {"name": plan.group.name, "groups": merged})


def _offers(plan: Plan) -> list[tuple[str, str]]:
    others = [doubt.column.name for doubt in plan.doubts if doubt.option == "predicted"]
    used = dict.fromkeys(column.name for model in plan.models for each in model.columns for column in each.in_file)
    found = [(doubt.option, doubt.column.name) for doubt in plan.doubts if doubt.option != "predicted"]
    return [("predicted", ",".join([*used, *others])), *found] if others else found


def _alternatives(source: Source, plan: Plan, scores: Sequence[str]) -> dict[str, list[str]]:
    nearby, most = _nearby(source, plan), 2 * len(plan.actual.counts) + 2
    label_like = [column.name for column in nearby if 0 < len(column.distinct) <= most or column is plan.actual]
    score_like = [c.name for c in nearby if c.name in scores or (c.name not in label_like and c.is_chance)]
    found = {"actual": label_like, "predicted": [name for name in label_like + score_like if name != plan.actual.name]}
    optional = {"weight": plan.weight, "subject": plan.subject, "fold": plan.fold}
    found |= {option: [column.name, NONE] for option, column in optional.items() if column}
    return found | ({"model": [",".join(column.name for column in plan.stack), NONE]} if plan.stack else {})


def _nearby(source: Source, plan: Plan) -> list[Column]:
    """The columns worth offering in place of a guess. One class's score is no model of its own."""
    used = {column for _, column in plan.roles()}
    in_arrays = {each for column in plan.score_columns if column.sources for each in column.in_file}
    is_narrow = len(source.columns) <= ALTERNATIVES_WEIGHED
    return [column for column in source.columns if (column in used or is_narrow) and column not in in_arrays]
