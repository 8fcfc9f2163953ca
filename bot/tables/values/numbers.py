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
    """Null where the text is no number. Each step works only on what the one before could not read."""

    def number(written: pl.Expr) -> pl.Expr:
        return written.cast(pl.Float64, strict=False)

    def respelt(written: pl.Expr) -> pl.Expr:
        # An exponent keeps 7.3% exactly equal to 0.073, which dividing by 100 would not.
        return number(written.str.replace_many([",", "%", " ", "\u00a0", "*", "−"], [".", "e-2", "", "", "", "-"]))

    if logit_pairs:
        pair = text.str.extract_groups(_PAIR).struct
        return number(pair[1]) - number(pair[0])
    plain = number(text)
    tidied = respelt(pl.when(plain.is_null()).then(text))
    unwrapped = respelt(
        pl.when(plain.is_null() & tidied.is_null()).then(text).str.normalize("NFKC").str.extract(_INSIDE)
    )
    return pl.coalesce(plain, tidied, unwrapped)


def read(cells: pl.Series) -> pl.Series:
    """As `parse`, whose later steps take time even with nothing left to read."""
    plain = cells.cast(pl.Float64, strict=False)
    if plain.null_count() == cells.null_count():
        return plain
    unread = plain.is_null().arg_true()
    return plain.scatter(unread, pl.select(parse(pl.lit(cells.gather(unread)).cast(pl.String))).to_series())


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
