"""The rows behind one model's matrix, each traced back to its place in its table."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import polars as pl

from bot.tables.counting import cells
from bot.tables.counting.parts import Part
from bot.tables.full_pass import Passed
from bot.tables.plan import ModelColumns
from bot.tables.reader import Result
from bot.tables.tallying.classes import Classes
from metrics import subsets
from metrics.evaluation import model_names
from metrics.records import Struct
from metrics.tally import Ints, Tally

if TYPE_CHECKING:
    from metrics.evaluation import Evidence


class Judged(Struct, frozen=True):
    table: Passed
    position: int  # among the models of its own table
    columns: ModelColumns
    classes: Classes
    tally: Tally  # of this model alone
    places: Ints  # for each row of the tally. A line that stands for several cases recurs.

    @property
    def part(self) -> Part:
        """Its own part of a table that stacks several."""
        holds = pl.col(cells.place(0)).list.contains(int(self.places[0])).any()
        return next(part for part in self.table.parts if part.frame.select(holds).item())


def judged_by(name: str, evidence: "Mapping[str, Evidence]", results: Mapping[str, Result]) -> Judged | None:
    """`name` is the model's in the report. None for results that came already counted."""
    names = iter(model_names(evidence))
    for key, source in evidence.items():
        own = [next(names) for _ in model_names({key: source})]
        if name in own and isinstance(source, Tally) and key in results:
            return _judged(results[key], source, own.index(name))
    return None


def _judged(result: Result, tally: Tally, in_tally: int) -> Judged | None:
    frame, models = result.part.frame, result.part.models
    model = [i for i in range(len(models)) if frame[cells.covered(i)].any()][in_tally]
    # Paired tables number their models on, and each one's places go with its first model.
    firsts = [i for i in range(len(models)) if cells.place(i) in frame.columns]
    if len(firsts) != len(result.tables):
        return None
    first, table = [each for each in zip(firsts, result.tables, strict=True) if each[0] <= model][-1]
    places = frame.select(cells.place(first), cells.covered(model)).filter(cells.covered(model)).to_series().explode()
    own = subsets.covered(tally, [tally.models[in_tally]])
    assert own is not None
    return Judged(table, model - first, models[model], result.classes, own, places.to_numpy())
