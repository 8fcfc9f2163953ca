"""Ids as 64-bit keys, which match across files and formats at the speed of whole numbers."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from metrics.tally import Ints

KEY = "key"
_ADDS_NOTHING = r"(?:[ T]00:00:00(?:\.0+)?|\.0)$"  # midnight after a date, or a decimal zero
MOST_SPREAD = 4  # ids that span up to this many times their number are looked up in an array


def key(*cells: pl.Expr) -> pl.Expr:
    """Null for a blank. 7, 007 and 7.0 are one id, since saving a file often turns one into another."""
    if len(cells) > 1:
        return pl.struct(key(cell).alias(str(i)) for i, cell in enumerate(cells)).hash().reinterpret(signed=True)
    return cells[0].cast(pl.String).map_batches(_keys, pl.Int64, is_elementwise=True)


def _keys(text: pl.Series) -> pl.Series:
    number = text.cast(pl.Int64, strict=False)
    if number.null_count() == text.null_count():
        return number
    tidy = pl.lit(text).str.strip_chars().str.replace(_ADDS_NOTHING, "")
    hashed = pl.when(tidy != "").then(tidy.hash().reinterpret(signed=True))
    return pl.select(pl.coalesce(number, tidy.cast(pl.Int64, strict=False), hashed)).to_series()


def are_distinct(keys: pl.Series) -> bool:
    if keys.has_nulls():
        return False
    ordered = keys.to_numpy(writable=True)
    ordered.sort()
    return not (ordered[1:] == ordered[:-1]).any()


def numbered(keys: pl.Series) -> Ints:
    """A number from 0 for each different id, and one more for each blank."""
    known = keys.drop_nulls().rename(KEY)
    distinct = known.unique().sort()
    codes = np.empty(len(keys), dtype=np.int32)
    is_blank = keys.is_null().to_numpy()
    codes[~is_blank] = _places(known, distinct).to_numpy()
    codes[is_blank] = len(distinct) + np.arange(keys.null_count())
    return codes


def side_by_side(frames: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """A full outer join on KEY, which may recur only in the first frame."""
    rows = frames[0]
    for other in frames[1:]:
        places = _places(rows[KEY], other[KEY])
        is_unmatched = np.ones(other.height, dtype=bool)
        is_unmatched[places.drop_nulls().to_numpy()] = False
        rows = rows.with_columns(column.rechunk().gather(places) for column in other.drop(KEY))
        if is_unmatched.any():
            rows = pl.concat([rows, other.filter(is_unmatched)], how="diagonal")
    return rows


def _places(keys: pl.Series, among: pl.Series) -> pl.Series:
    """Where each key stands among the others, or null. For numbered ids an array is three times as fast as a join."""
    wanted, known = keys.to_numpy(), among.to_numpy()
    lowest = min(int(each.min(initial=2**63 - 1)) for each in (wanted, known))
    span = max(int(each.max(initial=lowest)) for each in (wanted, known)) - lowest + 1
    if span > MOST_SPREAD * (len(wanted) + len(known)):
        numbered = among.to_frame().lazy().with_row_index("place")
        return keys.to_frame().lazy().join(numbered, on=KEY, how="left", maintain_order="left").collect()["place"]
    table = np.full(span, -1, dtype=np.int32)
    table[known - lowest] = np.arange(len(known), dtype=np.int32)
    return pl.Series(table[wanted - lowest]).cast(pl.UInt32, strict=False)
