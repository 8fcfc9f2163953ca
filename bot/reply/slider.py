"""The matrix and the scores at each cut, all in words beforehand, so that a page has nothing to work out."""

from collections.abc import Sequence

from bot.reply.parts import Grid
from bot.reply.report_words import ReportWords
from bot.reply.sections import scores
from metrics.analyses.sweep import Stop, sweep
from metrics.measures.definitions import METRICS
from metrics.records import Struct

CUTS_ON_PAPER = 9


class Position(Struct, frozen=True):
    cut: str
    matrix: Grid
    values: Sequence[str]

    @property
    def cells(self) -> list[str]:
        return [cell for _, *cells in self.matrix.rows for cell in cells]


class Slider(Struct, frozen=True):
    about: str
    names: Sequence[str]  # of each position's values
    positions: Sequence[Position]
    start: int
    back: str  # the label of the button that returns to the start
    table: Grid  # a few of the positions, for paper and for a browser without scripts
    note: str


def slider(wording: ReportWords) -> Slider | None:
    """For the model that the reply is about. Separate tasks have no such model."""
    model, say = wording.model, wording.say
    keys = [key for key in scores.keys(wording, model) if key in METRICS]
    if wording.report.advice.tasks or (found := sweep(model, keys)) is None:
        return None

    def position(stop: Stop) -> Position:
        (matrix,) = scores.matrix(wording, model.model_copy(update={"counts": stop.counts, "threshold": None}))
        assert isinstance(matrix, Grid)
        values = [wording.number(key, value) for key, value in zip(keys, stop.values, strict=True)]
        return Position(say.numbers.exact(stop.threshold), matrix, values)

    positions, names = list(map(position, found.stops)), list(map(wording.name, keys))
    spread = {round(i * (len(positions) - 1) / (CUTS_ON_PAPER - 1)) for i in range(CUTS_ON_PAPER)}
    rows = [
        [
            positions[i].cut,
            *(wording.amount(model, cell) for cell in found.stops[i].counts.cells),
            *positions[i].values,
        ]
        for i in sorted({*spread, found.start})
    ]
    about = [
        say("report.slider.of_model", name=model.name) if wording.report.comparisons else "",
        say("report.slider.about"),
        "" if model.threshold else say("report.slider.own_predictions"),
        say("reply.compare.at_rate", prevalence=wording.goal.prevalence) if model.at_prevalence else "",
    ]
    return Slider(
        about=" ".join(filter(None, about)),
        names=names,
        positions=positions,
        start=found.start,
        back=say("report.slider.back", cut=positions[found.start].cut),
        table=Grid([say("reply.control.threshold"), "TP", "FP", "FN", "TN", *names], rows),
        note=say("report.slider.note"),
    )
