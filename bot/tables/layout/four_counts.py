"""A table of TP, FP, FN and TN, with a model or a fold on each line."""

import re
from collections.abc import Sequence

import polars as pl

from bot.errors import InputError
from bot.reading import Note
from bot.request import whole_numbers
from bot.tables.formats.sheets import Row
from bot.tables.layout import axes, headings
from bot.tables.layout.count_names import CELLS, key_of, keys_in, matrix_of, sets_in
from bot.tables.layout.matrices import MOST_HEADER_ROWS, TOTAL
from bot.tables.values import labels

_METRIC = re.compile(
    r"(?<![a-z])(?:acc|accuracy|akurasi|prec|precision|presisi|recall|sens\w*|spec|spe[cs]ifi\w*|f\d|f.?(?:score|measure)"
    r"|auc|auroc|auprc|roc|[tf][pn]r|[pn]pv|mcc|kappa|loss|error|rate|brier|iou|dice|support|total|count|n|samples"
    r"|positives?|negatives?|seconds)(?![a-z])",
    re.IGNORECASE,
)
_SETTING = re.compile(r"thr|cut|ambang|alpha|lambda|gamma|^c$|^lr$", re.IGNORECASE)
_OVER_ALL_LINES = re.compile(r"mean|average|avg|std|sd|overall|all|rata-rata", re.IGNORECASE)


def header_at(grid: Sequence[Row]) -> int | None:
    """The row that names all four counts, unless it also names a truth and a prediction."""
    for at, row in enumerate(grid[:MOST_HEADER_ROWS]):
        if set(map(key_of, row)) >= CELLS.keys():
            return None if has_predictions(row) else at
    return None


def lines_with_counts(header: Row, body: Sequence[Row]) -> list[Row]:
    columns = [i for i, name in enumerate(header) if key_of(name)]
    return [row for row in body if matrix_of({key_of(header[i]) or "": row[i] for i in columns})]


def one_set_a_line(header: Row, body: Sequence[Row]) -> list[Row]:
    """Columns such as `train_tp` and `test_tp` become lines, under a new header. Empty if there are none."""
    sets = sets_in(header)
    if not sets or has_predictions(header):
        return []
    counts = {shared: [header.index(fields[key]) for key in CELLS] for shared, fields in sets.items()}
    others = [i for i in range(len(header)) if not any(i in each for each in counts.values())]
    lines: list[Row] = [
        [*(row[i] for i in others), shared, *(row[i] for i in places)]
        for row in body
        for shared, places in counts.items()
    ]
    return [[*(header[i] for i in others), "set", *CELLS], *lines]


def refuse_without_negatives(header: Row, body: Sequence[Row]) -> None:
    """Detection and tagging count only three of the four."""
    has_three = set(map(key_of, header)) - {None} == CELLS.keys() - {"tn"} and not has_predictions(header)
    if has_three and lines_with_counts([*header, "tn"], [[*row, "0"] for row in body]):
        raise InputError("no_true_negatives")


def cells(header: Row, body: Sequence[Row]) -> tuple[pl.DataFrame, list[Note]]:
    """Four cells for each line, beside the columns that tell the lines apart."""
    places = _count_columns(header)
    lines, notes = _results([row for row in body if any(row[i] for i in places) and list(row) != list(header)])
    written = [row[i] for row in lines for i in places]
    count = whole_numbers.counts(written)
    frame = pl.DataFrame(list(CELLS.values()) * len(lines), schema=["actual", "predicted"], orient="row")
    others = _told_apart(_other_columns(header, lines), len(lines)) if len(lines) > 1 else {}
    repeated = (pl.Series(name, [value for value in values for _ in CELLS]) for name, values in others.items())
    return frame.with_columns(pl.Series("count", [count[each] for each in written]), *repeated), notes


def _count_columns(header: Row) -> list[int]:
    """In the order of CELLS."""
    keys = list(map(key_of, header))
    for key in CELLS:
        if keys.count(key) > 1:
            raise InputError("count_twice", name=key.upper())
    return list(map(keys.index, CELLS))


def _results(lines: list[Row]) -> tuple[list[Row], list[Note]]:
    """Without a total or a mean, if there are several lines that it can be of."""
    results = [row for row in lines if not summary_name(row)]
    if not 1 < len(results) < len(lines):
        return lines, []
    return results, [Note("summary_lines", {"names": list(filter(None, map(summary_name, lines)))})]


def has_predictions(header: Row) -> bool:
    others = (name for name in header if not keys_in(name) and not _METRIC.search(name))
    return set(map(axes.named_in, others)) >= {"actual", "predicted"}


def summary_name(row: Row) -> str:
    return next((cell for cell in row[:3] if TOTAL.fullmatch(cell) or _OVER_ALL_LINES.fullmatch(cell)), "")


def _other_columns(header: Row, lines: Sequence[Row]) -> dict[str, list[str]]:
    """All but the counts and the metrics, which are known by their names or by holding fractions."""
    found = {}
    for i, name in enumerate(header):
        values = [row[i] for row in lines]
        holds_fractions = any(re.fullmatch(r"-?\d*[.,]\d*[1-9]\d*%?", value[:30]) for value in values)
        if key_of(name) or _METRIC.search(name) or (holds_fractions and not _SETTING.search(name)) or not any(values):
            continue
        if "split" not in found and all(map(headings.is_only_a_split, set(values))):
            found["split"] = list(map(headings.split_named, values))
        elif name not in ("actual", "predicted"):
            found[name if name and name not in found else f"column {i + 1}"] = values
    return found


def _told_apart(columns: dict[str, list[str]], lines: int) -> dict[str, list[str]]:
    """Lines are never added up unasked. Unless a model, a split or a fold tells them apart, each becomes a model."""

    def are_distinct(names: Sequence[str]) -> bool:
        return len(set(zip(*(map(labels.key, columns[name]) for name in names), strict=True))) == lines

    parts = [name for name, values in columns.items() if _are_folds(name, values) or set(values) <= headings.SPLITS]
    naming = [name for name in columns if name.lower() == "model"]
    if are_distinct(parts + naming):
        return columns
    others = {name: values for name, values in columns.items() if name not in naming}
    for name in _best_names_first(others, parts):
        if not are_distinct(parts + naming):
            naming.append(name)
    models = [" ".join(_as_name(name, columns[name][line]) for name in naming) for line in range(lines)]
    if not are_distinct(parts + naming):
        models = [f"{model} #{i}".strip() for i, model in enumerate(models, 1)]
    return {"model": models} | others


def _best_names_first(columns: dict[str, list[str]], taken: list[str]) -> list[str]:
    """The columns that vary. Words make better names than numbers."""
    varying = [name for name, values in columns.items() if name not in taken and len(set(values)) > 1]
    return sorted(varying, key=lambda name: _is_number(columns[name][0]))


def _as_name(column: str, value: str) -> str:
    """A number names a line only together with its column, as in `threshold 0.3`."""
    return f"{column} {value}" if _is_number(value) else value


def _are_folds(name: str, values: Sequence[str]) -> bool:
    """Folds are numbered. A line called `holdout` among them is other data."""
    return name.lower() == "fold" and all(value[-1:].isdecimal() for value in values)


def _is_number(text: str) -> bool:
    return text.replace(".", "", 1).isdecimal()
