"""A request's numbers or files, as evidence that `metrics` can score."""

from collections.abc import Mapping
from pathlib import Path
from string import ascii_uppercase
from typing import TYPE_CHECKING

from bot.errors import InputError, Question
from bot.limits import MAX_MODELS
from bot.reading import Content, Note, Reading, Upload, Uploads
from bot.request import options
from bot.request.request import Request, Square
from bot.request.use_cases import UseCase, UseCases
from bot.wording.catalogue import Words
from metrics import Counts, Rates
from metrics.evaluation import model_names
from metrics.measures.definitions import METRICS
from metrics.records import Struct, field, replace
from metrics.values import Cells

if TYPE_CHECKING:
    from bot.request.sentences.message import ColumnNames
    from bot.tables.planning import Opened
    from bot.tables.reader import Result
    from bot.tables.tallying.positives import Wanted
    from metrics.evaluation import Evidence

FAR_LARGER = 2
_ABOUT_ONE_CLASS = {*(key for key, metric in METRICS.items() if metric.one_sided), "average_precision"}


class Gathered(Struct, frozen=True):
    evidence: "Mapping[str, Evidence]"
    readings: Mapping[str, Reading]
    are_rivals: bool = True
    results: "Mapping[str, Result]" = field(default_factory=dict)
    unanswered: Mapping[str, float] = field(default_factory=dict)

    def model_called(self, typed: str) -> str:
        """The one model that has this name, or comes from this file; in any case, and with or without the ending."""
        names = model_names(self.evidence)
        for wanted in (typed.casefold(), Path(typed).name.casefold()):
            found = [name for name in names if wanted in _also_called(name)]
            if typed not in names and len(found) == 1:
                return found[0]
        return typed


def _also_called(name: str) -> set[str]:
    """A model of one file among several is named "file: column"."""
    whole = name.casefold()
    return {whole} | {each for part in whole.split(": ") for each in (part, Path(part).stem, part.partition(".")[0])}


def typed(request: Request, use_case: UseCase | None) -> Gathered:
    has_matrix = any(isinstance(each, tuple) for each in request.typed)
    for name in options.for_tables(has_matrix=has_matrix):
        if name in request.options:
            raise InputError("option_needs_file", name=name)
    evidence: dict[str, Evidence] = {}
    readings: dict[str, Reading] = {}
    for own, each in zip(request.names or ascii_uppercase, request.typed, strict=False):
        name = own if len(request.typed) > 1 else "model"
        if isinstance(each, Counts | Rates):
            evidence[name] = each
        else:
            evidence[name], readings[name] = _matrix(each, request, use_case)
    return Gathered(evidence, readings)


def tables(
    request: Request, files: "Opened", uploads: Uploads, use_case: UseCase | None, use_cases: UseCases
) -> Gathered:
    from bot.tables.reader import read  # Polars, which typed numbers do without

    cut = request.cut.threshold
    asked = replace(request.table, label_cut=cut if isinstance(cut, float) else None)
    found = read(files, uploads, asked, wanted(request, use_case, use_cases))
    if asked.seeks_new_rows:
        from bot.tables.rows.new_rows import refuse_guessed_truth

        refuse_guessed_truth(found.tables)
    return Gathered(found.evidence, found.readings, found.are_rivals, found.results, found.unanswered)


def opened(request: Request, uploads: Uploads) -> "Opened":
    from bot.tables.planning import open_all

    contents: dict[str, Content] = {}
    for number, upload in enumerate(uploads.files, 1):
        name = f"{upload.name} ({number})" if upload.name in contents else upload.name
        contents[name] = upload.path if isinstance(upload, Upload) else upload
    if request.pasted:
        contents[Words(request.language)("reading.pasted_name")] = request.pasted
    if len(contents) > MAX_MODELS:
        raise InputError("too_many_models", most=MAX_MODELS)
    return open_all(contents, uploads, request.table)


def for_listing(request: Request, files: "Opened") -> "tuple[Request, Opened]":
    """Last year's file and this year's are one table to whoever asks who is flagged."""
    if request.listed != "flagged":
        return request, files
    from bot.tables.rows.new_rows import prepared

    files, asked = prepared(files, request.table)
    return replace(request, table=asked), files


def column_names(files: "Opened") -> "list[ColumnNames]":
    from bot.tables.column_names import in_uploads

    return in_uploads(files)


def wanted(request: Request, use_case: UseCase | None, use_cases: UseCases) -> "Wanted":
    from bot.tables.tallying.positives import Wanted

    judged_on = {
        request.metric or (use_case and use_case.lead),
        *request.require,
        *(use_case.require if use_case else ()),
    }
    return Wanted(
        asked=request.table.positive,
        likely=use_case.positive_labels if use_case and use_case.positive_labels else None,
        known=[label for each in use_cases.by_key.values() for label in each.positive_labels],
        is_needed=bool(request.cost or request.prevalence or request.cut.is_set or judged_on & _ABOUT_ONE_CLASS),
    )


def _matrix(square: Square, request: Request, use_case: UseCase | None) -> "tuple[Evidence, Reading]":
    """As scikit-learn prints it: actual classes by row, numbered from 0, and of two the second is positive."""
    axis, asked = request.table.rows or "actual", request.table.positive
    rows = square if axis == "actual" else tuple(zip(*square, strict=True))
    classes = [str(i) for i in range(len(rows))]
    notes, alternatives = [Note(f"matrix_{axis}_rows")], {"rows": ["actual", "predicted"], "positive": classes}
    if asked is None and (len(rows) > 2 or request.table.order):
        from bot.tables.tallying.ordering import of_matrix  # NumPy

        return of_matrix(rows, request.table.order), Reading(tuple(notes), alternatives=alternatives)
    notes += [Note("order_not_used")] if request.table.order else []
    totals = list(map(sum, rows))
    if asked is None and use_case and use_case.is_rare and totals[1] >= FAR_LARGER * totals[0]:
        raise Question("which_row_is_positive", option="positive", choices=classes, first=totals[0], second=totals[1])
    positive = asked or "1"
    if positive not in classes:
        raise Question("no_such_positive", option="positive", choices=classes, value=asked)
    notes.append(Note("positive_asked" if asked else "positive_convention", {"label": positive}))
    if len(rows) > 2:
        notes.append(Note("one_against_rest", {"label": positive, "others": len(rows) - 1}))
    at = int(positive)
    flagged, total = sum(row[at] for row in rows), sum(map(sum, rows))
    counts = Counts.of(Cells.from_margins(tp=rows[at][at], positives=sum(rows[at]), flagged=flagged, total=total))
    return counts, Reading(tuple(notes), positive=positive, alternatives=alternatives)
