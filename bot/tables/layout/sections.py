"""The matrices and reports found in one file, put together as results that are told apart and never added up."""

import re
from collections.abc import Collection, Mapping, Sequence

import numpy as np
import polars as pl

from bot.errors import InputError, Question
from bot.reading import Note
from bot.request.tools import Tool
from bot.tables.layout import headings, per_class, recovery
from bot.tables.layout.headings import Place
from bot.tables.layout.matrices import Matrix
from bot.tables.layout.reports import ClassReport
from bot.tables.values import labels
from metrics.records import Struct, field, replace
from metrics.values import Summary

MAX_SECTIONS = 200
_ASIDE = re.compile(r"(?P<costs>(?:cost|loss)[ _]matrix)|(?<![a-z-])normali[sz]ed|percent|pct|\(%\)", re.IGNORECASE)
_HELD_OUT_FIRST = ("test", "validation", "train", "")


class Counted(Struct, frozen=True):
    # actual, predicted and count, then any text columns that tell results apart. None where there are only summaries.
    cells: pl.DataFrame | None
    summaries: Mapping[str, Summary] = field(default_factory=dict)
    positive: str | None = None  # a class that the tool itself states
    notes: tuple[Note, ...] = ()
    has_axes: bool = False  # whether `rows=` applies


class Section(Struct, frozen=True):
    content: Matrix | ClassReport
    headings: tuple[str, ...] = ()  # the lines above it, or the keys that lead to it
    positive: str | None = None
    has_axes: bool = True  # False where the matrix cannot run the other way
    convention: str | None = None  # the tool whose habit says what the rows are
    below: tuple[str, ...] = ()  # the lines that close it, which may name it instead


class _Read(Struct, frozen=True):
    result: Matrix | Summary  # a matrix whose rows are known, or what a report leaves certain
    notes: list[Note]


def by_habit(matrix: Matrix, tool: Tool | None, headings: tuple[str, ...] = ()) -> Section:
    """Where a matrix does not say what its rows are, its tool does."""
    if matrix.rows_are or not tool:
        return Section(matrix, headings)
    return Section(replace(matrix, rows_are=tool.rows_are), headings, convention=tool.name)


def of_four_counts(cells: pl.DataFrame, notes: Sequence[Note]) -> Counted:
    """Sets of TP, FP, FN and TN are results of their own, unless they are the classes of one."""
    if summary := per_class.against_the_rest(cells):
        return Counted(None, {"model": summary}, notes=(Note("class_counts"), *notes))
    return Counted(cells, notes=(Note("four_counts"), *notes))


def check_number(sections: Sequence[object]) -> None:
    if len(sections) > MAX_SECTIONS:
        raise InputError("too_many_results", most=MAX_SECTIONS)


def combine(sections: Sequence[Section], rows_are: str | None, *, are_keys: bool = False) -> Counted:
    sections = _sharing_names(_paired([each for each in sections if not _is_aside(each)] or sections))
    places = _places(sections, are_keys=are_keys)
    placed = _by_place(sections, places)
    read, notes = _held_out({place: _read(section, rows_are) for place, section in placed.items()})
    if len(placed) > len(set(places)):
        notes.append(Note("results_numbered"))
    for each in read.values():
        notes += [note for note in each.notes if note not in notes]
    return _counted({place: each.result for place, each in read.items()}, placed.values(), notes)


def _held_out(read: dict[Place, _Read]) -> tuple[dict[Place, _Read], list[Note]]:
    """Matrices keep every split, to be filtered like any cells. Summaries cannot be, so only their fairest stays."""
    splits = {place.split for place in read}
    best = min(splits, key=_HELD_OUT_FIRST.index)
    if best == "train":
        return read, [Note("printed_training")]
    if len(splits) == 1 or all(isinstance(each.result, Matrix) for each in read.values()):
        return read, []
    note = Note("printed_test") if best == "test" else Note("printed_validation")
    return {place: each for place, each in read.items() if place.split == best}, [note]


def _counted(results: Mapping[Place, Matrix | Summary], sections: Collection[Section], notes: list[Note]) -> Counted:
    """As cells if every result is a matrix, and otherwise as summaries."""
    stated = {section.positive for section in sections} - {None}
    positive = stated.pop() if len(stated) == 1 else None
    has_axes = any(each.has_axes and isinstance(each.content, Matrix) for each in sections)
    matrices = {place: result for place, result in results.items() if isinstance(result, Matrix)}
    if len(matrices) < len(results):
        summaries = {_name(place): _summary(result) for place, result in results.items()}
        return Counted(None, summaries, positive, tuple(notes), has_axes)
    if notes == [Note("four_counts")]:
        return of_four_counts(_cells(matrices), [])
    return Counted(_cells(matrices), {}, positive, tuple(notes), has_axes)


def _is_aside(section: Section) -> bool:
    """A matrix of costs, or of whole percentages that says so and adds up to them."""
    heading = next(filter(None, reversed(section.headings)), "")
    if not isinstance(section.content, Matrix) or not (said := _ASIDE.search(heading)):
        return False
    counts = np.array(section.content.counts)
    return bool(said["costs"]) or any((abs(counts.sum(axis) - 100) <= len(counts)).all() for axis in (0, 1, None))


def _paired(sections: Sequence[Section]) -> list[Section]:
    """A report and a matrix that stand together and agree are one result."""
    found: list[Section] = []
    is_free = False  # whether the last one may still pair up
    for section in sections:
        if is_free and (matrix := _confirmed(found[-1].content, section.content)):
            # The lines between the two count for less than those above both.
            found[-1] = Section(matrix, section.headings + found[-1].headings, has_axes=False, below=section.below)
            is_free = False
        else:
            found.append(section)
            is_free = True
    return found


def _confirmed(first: Matrix | ClassReport, second: Matrix | ClassReport) -> Matrix | None:
    """The matrix with the report's class names, turned so that it gives the report's figures, if it can be."""
    report, matrix = (first, second) if isinstance(first, ClassReport) else (second, first)
    if not (isinstance(report, ClassReport) and isinstance(matrix, Matrix)):
        return None
    names = [line.name for line in report.classes]
    if not len(names) == len(matrix.down) == len(matrix.across):
        return None
    counts = np.array(matrix.counts)[np.ix_(_order(matrix.down, names), _order(matrix.across, names))]
    for turned in (counts.T, counts) if matrix.rows_are == "predicted" else (counts, counts.T):
        if recovery.agrees(report, turned.tolist()):
            return Matrix(names, names, turned.tolist(), "actual")
    return None


def _order(classes: Sequence[str], names: Sequence[str]) -> list[int]:
    """Where each name stands among the classes: by name if they are all there, and otherwise by place."""
    place = {labels.key(name): i for i, name in enumerate(classes)}
    keys = list(map(labels.key, names))
    return [place[key] for key in keys] if sorted(keys) == sorted(place) else list(range(len(names)))


def _sharing_names(sections: list[Section]) -> list[Section]:
    """A bare matrix has the classes that the file's other results all have, in the same order."""
    named = {
        tuple(each.down) if isinstance(each, Matrix) else tuple(line.name for line in each.classes)
        for each in (section.content for section in sections)
        if not isinstance(each, Matrix) or each.is_named
    }
    # Numbered classes already have their names, and the positive one of four counts is 1 wherever it stands.
    if len(named) != 1 or all(map(str.isdecimal, names := named.pop())):
        return sections

    def with_names(section: Section) -> Section:
        matrix = section.content
        if not isinstance(matrix, Matrix) or matrix.is_named or not section.has_axes or len(matrix.down) != len(names):
            return section
        return replace(section, content=matrix.named(names))

    return list(map(with_names, sections))


def _places(sections: Sequence[Section], *, are_keys: bool) -> list[Place]:
    """The lines above results name them, unless those leave one unnamed and the lines below name them all."""
    above = headings.places([each.headings for each in sections], are_keys=are_keys)
    below = headings.places([each.below for each in sections], are_keys=False)
    return below if _name_all(below) and not _name_all(above) else above


def _name_all(places: Sequence[Place]) -> bool:
    return len(set(places)) == len(places) and len({bool(place.model) for place in places}) == 1


def _by_place(sections: Sequence[Section], places: Sequence[Place]) -> dict[Place, Section]:
    """The same figures in the same place are one result, printed again. Different figures there are numbered."""
    together: dict[Place, list[Section]] = {}
    for place, section in zip(places, sections, strict=True):
        results = together.setdefault(place, [])
        at = next((at for at, each in enumerate(results) if each.content == section.content), None)
        if at is None:
            results.append(section)
        else:
            results[at] = replace(results[at], positive=results[at].positive or section.positive)
    # A matrix beside a report should give its figures, so one of the two is not what it seems.
    if any(len({type(each.content) for each in results}) > 1 for results in together.values()):
        raise InputError("several_matrices")
    return {
        replace(place, model=f"{place.model} #{number}".strip()) if len(results) > 1 else place: section
        for place, results in together.items()
        for number, section in enumerate(results, 1)
    }


def _read(section: Section, rows_are: str | None) -> _Read:
    content = section.content
    if isinstance(content, ClassReport):
        return _recovered(content)
    if not section.has_axes:
        return _Read(content, [Note("matrix_with_report") if content.is_named else Note("four_counts")])
    axis = rows_are or content.rows_are or ("actual" if content.is_symmetric else None)
    if axis is None:
        raise Question("which_axis", option="rows", choices=["actual", "predicted"])
    notes = [Note(f"matrix_{axis}_rows")]
    if section.convention and not rows_are:
        notes.append(Note("matrix_convention", {"tool": section.convention}))
    if one_sided := _on_one_side_only(content):
        notes.append(Note("matrix_one_sided", {"names": one_sided}))
    return _Read(replace(content, rows_are=axis), notes)


def _recovered(report: ClassReport) -> _Read:
    found, names = recovery.recover(report), [line.name for line in report.classes]
    if found.matrix:
        return _Read(Matrix(names, names, found.matrix, "actual"), [Note("report_recovered")])
    return _Read(found.summary, [Note("report_rounded") if found.fits else Note("report_unfit")])


def _on_one_side_only(matrix: Matrix) -> list[str]:
    down, across = ({labels.key(name): name for name in side} for side in (matrix.down, matrix.across))
    return [name for key, name in (down | across).items() if key not in down or key not in across]


def _cells(matrices: Mapping[Place, Matrix]) -> pl.DataFrame:
    varying = [part for part in ("model", "split", "fold") if len({getattr(place, part) for place in matrices}) > 1]
    cells = pl.concat(
        _long(matrix).with_columns(pl.lit(getattr(place, part) or part).alias(part) for part in varying)
        for place, matrix in matrices.items()
    )
    return cells.rename({"model": "task"}) if "model" in varying and _are_unlike(matrices.values()) else cells


def _are_unlike(matrices: Collection[Matrix]) -> bool:
    """Results about different classes are tasks, not rivals. A class that is only numbered is known by the size."""
    classes = [{*each.down, *each.across} if each.is_named else {str(len(each.down))} for each in matrices]
    kinds = {each.is_named for each in matrices}
    return len(kinds) == 1 and not set.intersection(*classes)


def _long(matrix: Matrix) -> pl.DataFrame:
    counts = np.array(matrix.counts, dtype=np.int64)
    rows, columns = np.nonzero(counts)
    down, across = pl.Series(matrix.down).gather(rows), pl.Series(matrix.across).gather(columns)
    actual, predicted = (down, across) if matrix.rows_are == "actual" else (across, down)
    return pl.DataFrame({"actual": actual, "predicted": predicted, "count": counts[rows, columns]})


def _name(place: Place) -> str:
    return " ".join(filter(None, [place.model, place.fold and f"fold {place.fold}"])) or "model"


def _summary(result: Matrix | Summary) -> Summary:
    """A matrix is reduced to a report's figures, so that it can stand beside one."""
    if isinstance(result, Summary):
        return result
    totals = {name: [0, 0, 0] for name in (*result.down, *result.across)}  # hits, rows and flagged
    for actual, predicted, count in _long(result).iter_rows():
        totals[actual][0] += count if actual == predicted else 0
        totals[actual][1] += count
        totals[predicted][2] += count
    return per_class.summary({name: (hits, rows, flagged) for name, (hits, rows, flagged) in totals.items()})
