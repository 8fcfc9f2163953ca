"""Lists, arrays and series as Polars columns, without pandas or pyarrow having to be installed."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from bot.local_files import readable

_SETS = (list, tuple, set, frozenset, np.ndarray)


def is_a(value: object, library: str, *kinds: str) -> bool:
    """Whoever holds one of a library's objects has already imported it."""
    module = sys.modules.get(library)
    return module is not None and any(isinstance(value, getattr(module, kind)) for kind in kinds)


def as_series(values: Any) -> pl.Series | None:
    """None for what is no column. Rows of equal length that hold numbers come as an Array."""
    if isinstance(values, pl.Series):
        return values
    if is_a(values, "pandas", "Series", "Index", "Categorical"):
        return from_pandas(sys.modules["pandas"].Series(values))
    if hasattr(values, "__arrow_c_stream__") or hasattr(values, "__arrow_c_array__"):
        return pl.Series(values)
    if isinstance(values, np.ma.MaskedArray):  # as a plain array, it would show what lies under the mask
        return _from_objects(values.tolist()) if values.ndim else None
    if hasattr(values, "__array__"):
        array = np.asarray(values)
        array = array[0] if array.ndim == 2 and len(array) == 1 else array  # a row vector, since one case is no test
        return _from_numpy(array) if array.ndim in (1, 2) else None
    return _from_objects(list(values)) if isinstance(values, list | tuple | range) else None


def from_pandas(column: Any) -> pl.Series:
    """The type depends on the column's dtype alone, so that a few rows give the same one as all of them."""
    dtype = column.dtype
    if isinstance(dtype, np.dtype) and dtype.kind in "biufM":
        return _from_numpy(column.to_numpy())
    if getattr(dtype, "storage", None) == "pyarrow":
        return pl.Series(column.array.__arrow_array__())
    if dtype.kind == "M":  # with a time zone, whose own clock says which day it was
        return _from_numpy(column.dt.tz_localize(None).to_numpy())
    if dtype.kind in "biuf" and hasattr(dtype, "numpy_dtype"):
        filled = _from_numpy(column.to_numpy(dtype=dtype.numpy_dtype, na_value=0))
        return filled.scatter(np.flatnonzero(column.isna()), None)
    if holds_objects(column) and len(column) and isinstance(column.iloc[0], str):
        with suppress(TypeError, UnicodeError):  # twice as quick, where every cell is text
            return pl.Series(np.asarray(column.array), dtype=pl.String)
    try:
        codes, distinct = column.factorize()
    except TypeError:  # cells that hold lists
        return _as_text(column)
    return _as_text(distinct.tolist()).append(pl.Series([None], dtype=pl.String)).rechunk().gather(codes)  # -1 is a gap


def holds_objects(column: Any) -> bool:
    """Whether each cell of a pandas column is a Python object."""
    return bool(column.dtype == np.object_ or getattr(column.dtype, "storage", None) == "python")


def _from_numpy(array: NDArray[Any]) -> pl.Series:
    if array.dtype.kind not in "biufM":
        return _from_objects(array.astype(str).tolist() if array.dtype.kind == "S" else array.tolist())
    if array.dtype.kind == "M":
        array = array.astype("datetime64[us]", copy=False)
    elif array.dtype.kind == "b" and array.ndim == 2:  # a row of True and False would be read as those two labels
        array = array.view(np.int8)
    elif array.dtype == np.float16:
        array = array.astype(np.float32)
    return pl.Series(array.astype(array.dtype.newbyteorder("="), copy=False), nan_to_null=True)


def _from_objects(values: list[Any]) -> pl.Series:
    first = next((value for value in values if value is not None), None)
    if hasattr(first, "__array__") and not isinstance(first, np.generic):  # tensors, perhaps of one value each
        values = [np.asarray(value)[()] if hasattr(value, "__array__") else value for value in values]
        first = next(value for value in values if value is not None)
    if isinstance(first, _SETS):
        with suppress(ValueError):  # rows of different lengths
            if (array := np.asarray(values)).dtype.kind in "bf" and array.ndim == 2 and array.size:
                return _from_numpy(array)
    elif isinstance(first, str | int | float | np.number | np.bool_):
        with suppress(TypeError, OverflowError, UnicodeError):  # values of several types
            if (series := pl.Series(values)).dtype != pl.Object:
                return series.fill_nan(None) if series.dtype.is_float() else series
    return _as_text(values)


def _as_text(values: Iterable[object]) -> pl.Series:
    """As a CSV file would hold them."""
    return pl.Series(list(map(_text, values)), dtype=pl.String)


def _text(value: object) -> str | None:
    if isinstance(value, str):
        return str(value) if value.isascii() else readable(value)
    if isinstance(value, _SETS):
        items = map(str, value)
        return f"[{','.join(sorted(items) if isinstance(value, set | frozenset) else items)}]"
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    text = str(value.item() if hasattr(value, "__array__") and hasattr(value, "item") else value)
    return None if value is None or text in ("nan", "<NA>", "NaT") else text
