"""Several labels a row. The row is the unit of chance, since its labels are right or wrong together.

A macro average runs over the labels that occur in the truth or the predictions, and an undefined score counts as 0.
"""

from functools import cached_property

import numpy as np

from metrics.inference import means
from metrics.inference.effective_sizes import FN, FP, TP, Tables
from metrics.inference.means import Figure, Slope
from metrics.inference.sample import Sample, sum_by
from metrics.measures import many_classes
from metrics.outputs import LabelSets
from metrics.records import Struct
from metrics.report import ModelReport
from metrics.results.outputs import SetSummary
from metrics.tally import Floats, Ints, Tally
from metrics.values import Cells, Estimate, counts_of

KEYS = (
    "exact_match",
    *(f"{average}_{score}" for average in ("micro", "macro", "weighted") for score in ("precision", "recall", "f1")),
)
HALF_A_CASE = 0.5
_NOTHING_UNDER_THE_LINE = {"precision": "nothing_flagged", "recall": "no_labels", "f1": "no_labels"}


class Matches(Struct, frozen=True, dict=True):
    """Each cell's true set beside its predicted one."""

    actual: Ints
    predicted: Ints
    sample: Sample
    sets: LabelSets
    label_count: int

    @cached_property
    def _entries(self) -> tuple[Ints, Ints, Ints]:
        """The cell, the label, and TP, FP or FN, for each label that either set holds."""
        truths, guesses = (
            cell * self.label_count + label for cell, label in map(self.sets.members, (self.actual, self.predicted))
        )
        is_found, is_true = _are_among(truths, guesses), _are_among(guesses, truths)
        cell, label = np.divmod(np.concatenate((truths, guesses[~is_true])), self.label_count)
        kind = np.concatenate((np.where(is_found, TP, FN), np.full(len(cell) - len(truths), FP)))
        return cell, label, kind

    @cached_property
    def by_label(self) -> Tables:
        return Tables.against_the_rest(self.sample, *self._entries, self.label_count)

    @cached_property
    def _exact(self) -> Figure:
        return means.share(self.actual == self.predicted, self.sample)

    @cached_property
    def margins(self) -> Floats:
        """By label: hits, true rows and predicted rows."""
        cells = self.by_label.cells.astype(float)
        found: Floats = cells[:, TP] + np.stack((np.zeros(len(cells)), cells[:, FN], cells[:, FP]))
        return found

    def figure(self, key: str) -> Figure:
        if key == "exact_match":
            return self._exact
        (average, score), (cell, label, kind) = key.split("_"), self._entries
        _, actual, predicted = totals = self.margins.sum(axis=1)
        if not (predicted if key == "micro_precision" else actual + predicted * (key == "micro_f1")):
            return Figure(Estimate(reason=_NOTHING_UNDER_THE_LINE[score] if actual else "no_labels"), self.sample)
        margins = totals[:, None] if average == "micro" else self.margins
        occurs = margins[1] + margins[2] > 0
        value, by_hit, by_actual, by_predicted = many_classes.average(key, *margins, counted=occurs)
        by_kind = np.zeros((len(occurs), 4))
        by_kind[:, TP], by_kind[:, FP], by_kind[:, FN] = by_hit + by_actual + by_predicted, by_predicted, by_actual
        slope = Slope(value, sum_by(cell, by_kind[0 if average == "micro" else label, kind], len(self.actual)))
        variance, rows = self.sample.variance(slope.by_cell), self._exact.size or 0.0
        if average == "micro" and 0 < value < 1:  # it is worth no more than the labels under its line
            under = {"precision": predicted, "recall": actual, "f1": actual + predicted}[score]
            rows = under * means.kish_size(self.sample) * self.sample.repeats / float(self.sample.amounts.sum())
        elif average == "micro":  # with no spread to go by, than the rows that have any
            rows = max(self.sample.worth(np.bincount(cell, minlength=len(self.actual)) > 0), 1.0)
        return Figure(many_classes.with_interval(key, value, variance, self._label_sizes, rows), self.sample, slope)

    @cached_property
    def _label_sizes(self) -> Floats:
        """A label that is only ever predicted scores 0 with no spread, which is the least sure of all."""
        sizes = self.margins[1] if self.sample.is_plain else [each.positives for each in self.by_label.sizes()]
        return np.where(self.margins[1] > 0, sizes, HALF_A_CASE * (self.margins[2] > 0))


def report(name: str, tally: Tally, matches: Matches) -> ModelReport:
    """All but its metrics."""
    sample, is_right = matches.sample, matches.actual == matches.predicted
    wrong, hits = sample.totals(is_right.view(np.int8), 2).tolist()
    _, actual, predicted = matches.margins.sum(axis=1) / (wrong + hits)
    is_empty = np.diff(matches.sets.starts) == 0
    summary = SetSummary(
        total=wrong + hits,
        counts=counts_of(Cells(*matches.by_label.cells.sum(axis=0).tolist())),
        true_labels=actual,
        predicted_labels=predicted,
        without_true_labels=int(sample.rows[is_empty[matches.actual]].sum()),
        without_predicted_labels=int(sample.rows[is_empty[matches.predicted]].sum()),
    )
    sizes = None if sample.is_plain else matches.by_label.sizes()
    return ModelReport(
        name=name,
        classes=list(tally.classes),
        rows=tally.rows,
        sampling=Tables.of(sample, np.where(is_right, TP, FN)).sampling(sample),
        hits=hits,
        metrics={},
        per_class=many_classes.per_class(tally.classes, matches.by_label, sizes, or_predicted=True),
        label_sets=summary,
    )


def _are_among(keys: Ints, others: Ints) -> np.typing.NDArray[np.bool_]:
    """Both are in rising order."""
    found: np.typing.NDArray[np.bool_] = np.append(others, -1)[np.searchsorted(others, keys)] == keys
    return found
