"""A request's numbers or files, as evidence that `metrics` can score."""

from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase
from typing import TYPE_CHECKING

from bot.errors import InputError, Question
from bot.limits import MAX_MODELS
from bot.reading import Reading, Uploads
from bot.request import options
from bot.request.request import Request, Square
from bot.request.use_cases import UseCase
from bot.wording.catalogue import Words
from metrics import Counts, Rates
from metrics.values import Cells

if TYPE_CHECKING:
    from metrics.evaluation import Evidence


@dataclass(frozen=True)
class Gathered:
    evidence: "dict[str, Evidence]"
    readings: dict[str, Reading]


def typed(request: Request) -> Gathered:
    has_matrix = any(isinstance(each, tuple) for each in request.typed)
    for name in options.for_tables(has_matrix=has_matrix):
        if name in request.options:
            raise InputError("option_needs_file", name=name)
    found = Gathered({}, {})
    for letter, each in zip(ascii_uppercase, request.typed, strict=False):
        name = letter if len(request.typed) > 1 else "model"
        if isinstance(each, Counts | Rates):
            found.evidence[name] = each
        else:
            found.readings[name] = Reading()
            found.evidence[name] = _matrix(each, request, found.readings[name])
    return found


def tables(request: Request, uploads: Uploads, use_case: UseCase | None) -> Gathered:
    from bot.tables import (
        labels,
        reader,  # Polars, which typed numbers do without
    )

    sources: dict[str, Path | str] = {}
    for number, upload in enumerate(uploads.files, 1):
        sources[f"{upload.name} ({number})" if upload.name in sources else upload.name] = upload.path
    if request.pasted:
        sources[Words(request.language)("reading.pasted_name")] = request.pasted
    if len(sources) > MAX_MODELS:
        raise InputError("too_many_models", most=MAX_MODELS)

    found, models = Gathered({}, {}), 0
    likely = use_case.positive_labels if use_case and use_case.positive_labels else None
    for name, source in sources.items():
        try:
            tally, found.readings[name] = reader.read(source, uploads, request.table, likely)
        except InputError as error:
            error.values |= {"in_file": name} if len(sources) > 1 else {}
            raise
        found.evidence[name], found.readings[name].is_pasted = tally, isinstance(source, str)
        if (models := models + len(tally.models)) > MAX_MODELS:
            raise InputError("too_many_models", most=MAX_MODELS)
    if len({labels.key(each.positive or "") for each in found.readings.values()}) > 1:
        raise InputError("unlike_results")
    return found


def _matrix(square: Square, request: Request, reading: Reading) -> "Evidence":
    """As scikit-learn prints it: actual classes by row, numbered from 0, and of two the second is positive."""
    axis, asked = request.table.rows or "actual", request.table.positive
    rows = square if axis == "actual" else tuple(zip(*square, strict=True))
    classes = [str(i) for i in range(len(rows))]
    reading.note(f"matrix_{axis}_rows")
    reading.alternatives = {"rows": ["actual", "predicted"], "positive": classes}
    if asked is None and len(rows) > 2:
        from metrics.tally import Tally  # NumPy

        return Tally.from_matrix(rows, classes)
    reading.positive = asked or "1"
    if reading.positive not in classes:
        raise Question("no_such_positive", option="positive", choices=classes, value=asked)
    reading.note("positive_asked" if asked else "positive_convention", label=reading.positive)
    if len(rows) > 2:
        reading.note("one_against_rest", label=reading.positive, others=len(rows) - 1)
    at = int(reading.positive)
    flagged, total = sum(row[at] for row in rows), sum(map(sum, rows))
    return Counts.of(Cells.from_margins(tp=rows[at][at], positives=sum(rows[at]), flagged=flagged, total=total))
