"""The rows that `list=` asked for, as they leave the bot."""

from dataclasses import dataclass
from typing import IO, TYPE_CHECKING

from metrics.results.listing import Listing

if TYPE_CHECKING:
    import polars as pl

# How a cell starts if a spreadsheet would run it, in the plain and the full-width signs.
_FORMULA = r"^(?:[\t\r\n]|\s*[-=+@＝＋－＠])"
_NUMBER_OR_DASH = r"^ *(?:[-+](?:\d[\d.,]*|[.,]\d+)(?:[eE][-+]?\d+)?%?|-+) *$"
ROWS_AT_ONCE = 500_000


@dataclass(frozen=True)
class ListedRows:
    listing: Listing
    frame: "pl.DataFrame"  # the user's own columns as written, the most confident row first

    @property
    def file_name(self) -> str:
        return f"{self.listing.kind}.csv"

    def write_csv(self, stream: IO[bytes]) -> None:
        """With the byte-order mark by which Excel knows UTF-8, and an apostrophe before whatever it would run."""
        import polars as pl

        _as_text(pl.DataFrame([self.frame.columns], orient="row")).write_csv(
            stream, include_bom=True, include_header=False, line_terminator="\r\n"
        )
        for rows in self.frame.iter_slices(ROWS_AT_ONCE):
            _as_text(rows).write_csv(stream, include_header=False, line_terminator="\r\n")


def _as_text(rows: "pl.DataFrame") -> "pl.DataFrame":
    import polars as pl

    def defused(cell: pl.Expr) -> pl.Expr:
        would_run = cell.str.contains(_FORMULA) & ~cell.str.contains(_NUMBER_OR_DASH)
        return pl.when(would_run).then("'" + cell).otherwise(cell)

    words = [i for i, dtype in enumerate(rows.dtypes) if dtype in (pl.String, pl.Categorical, pl.Enum)]
    return rows.with_columns(defused(pl.nth(i).cast(pl.String)).alias(rows.columns[i]) for i in words)
