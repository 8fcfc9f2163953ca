"""Scores as people and tools write them: 0,9 and 90%, Weka's *0.9, tensor(0.9), Spark's [0.1,0.9]."""

import re
from collections.abc import Iterable, Sequence

import polars as pl

PAIRS_LOOKED_AT = 50
# A bracketed pair holds the chances of class 0 and class 1. A longer list has no single score.
_INSIDE = r"""(?x) ^[\s*'"]* (?:tensor\(|np\.\w+\()? (?:\[\s*(?:[^\s,\]]+[\s,]+)?)?
    ([-+]?[\d.,]*\d(?:[eE][-+]?\d+)?\.?\s?%?) [\s\])'"]*$"""
_PAIR = r"\[\s*([-+\d.eE]+)[\s,]+([-+\d.eE]+)\s*\]"


def parse(text: pl.Expr, *, logit_pairs: bool = False) -> pl.Expr:
    """Null where the text is no number."""
    if logit_pairs:
        pair = text.str.extract_groups(_PAIR).struct
        return pair[1].cast(pl.Float64, strict=False) - pair[0].cast(pl.Float64, strict=False)
    return text.map_batches(read, pl.Float64, is_elementwise=True)


def read(cells: pl.Series) -> pl.Series:
    """As `parse`. Each step is slower than the one before, and works only on what that could not read."""
    found = cells.cast(pl.Float64, strict=False)
    for respelt in (_with_point, _without_marks, _unwrapped):
        if found.null_count() == cells.null_count():
            break
        unread = found.is_null().arg_true()
        found = found.scatter(unread, respelt(cells.gather(unread).cast(pl.String)).cast(pl.Float64, strict=False))
    return found


def _with_point(text: pl.Series) -> pl.Series:
    return text.str.replace(",", ".", literal=True)


def _without_marks(text: pl.Series) -> pl.Series:
    # An exponent keeps 7.3% exactly equal to 0.073, which dividing by 100 would not.
    return text.str.replace_many([",", "%", " ", "\u00a0", "*", "−"], [".", "e-2", "", "", "", "-"])


def _unwrapped(text: pl.Series) -> pl.Series:
    return _without_marks(text.str.normalize("NFKC").str.extract(_INSIDE))


def are_logit_pairs(values: Sequence[str]) -> bool:
    """Pairs that do not add up to 1 are not chances, and only their difference means anything."""
    pairs = [found.groups() for value in values[:PAIRS_LOOKED_AT] if (found := re.search(_PAIR, value))]
    try:
        return any(abs(float(first) + float(second) - 1) > 0.02 for first, second in pairs)
    except ValueError:
        return False


def grouped_value(values: Iterable[str]) -> str | None:
    """A value whose comma may group thousands, such as 1,234 beside 950."""
    values = [value for value in values if value]
    with_comma = [value for value in values if "," in value]
    all_groups = all(re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", value) for value in with_comma)
    return with_comma[0] if with_comma and all_groups else None
