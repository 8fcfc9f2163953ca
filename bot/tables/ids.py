"""Ids as 64-bit keys, which match across files and formats at the speed of whole numbers."""

import polars as pl


def key(*cells: pl.Expr) -> pl.Expr:
    """Null for a blank. 7, 007 and 7.0 are one id, since saving a file often turns one into another."""
    if len(cells) > 1:
        return pl.struct(key(cell).alias(str(i)) for i, cell in enumerate(cells)).hash().reinterpret(signed=True)
    text = cells[0].cast(pl.String)
    number = text.cast(pl.Int64, strict=False)
    tidy = pl.when(number.is_null()).then(text).str.strip_chars().str.strip_suffix(".0")
    hashed = pl.when(tidy != "").then(tidy.hash().reinterpret(signed=True))
    return pl.coalesce(number, tidy.cast(pl.Int64, strict=False), hashed)


def are_distinct(keys: pl.Series) -> bool:
    if keys.has_nulls():
        return False
    ordered = keys.to_numpy(writable=True)
    ordered.sort()
    return not (ordered[1:] == ordered[:-1]).any()
