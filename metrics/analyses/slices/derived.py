"""Columns that were worked out from the truth, the prediction or the score, whatever they are called."""

from functools import cached_property

import numpy as np

from metrics.analyses.slices.counting import FEWEST_CASES
from metrics.analyses.slices.features import Feature
from metrics.outcomes import Outcomes
from metrics.tally import Ints

ROWS_ORDERED = 20_000
FEWEST_SCORES = 50
COARSE_BINS = 4
# The most disagreement that is left, as a share of what there would be by chance.
OF_A_COPY, OF_A_TICK, OF_A_SCORE_BAND = 0.01, 0.05, 0.15


class Echoes:
    def __init__(self, outcomes: Outcomes) -> None:
        self._outcomes = outcomes

    def is_derived(self, feature: Feature) -> bool:
        return self._follows_a_label(feature) or self._gives_mistakes_away(feature) or self._follows_the_score(feature)

    def _follows_a_label(self, feature: Feature) -> bool:
        if self._outcomes.classes is None or len(feature.codes) < 2 * FEWEST_CASES:
            return False
        for labels in (self._outcomes.actual, self._outcomes.predicted):
            table = _table(labels, feature)
            if _disagreement(table) < OF_A_COPY * _disagreement(table.sum(axis=0)):
                return True
        return False

    def _gives_mistakes_away(self, feature: Feature) -> bool:
        """Within a class, as a column of ticks does, or one that is filled only for flagged rows."""
        if np.count_nonzero(self._outcomes.is_wrong) < FEWEST_CASES:  # so few may be set apart by luck
            return False
        table = _table(self._class_and_result, feature, 2 * len(self._outcomes.tally.classes))
        by_class = table.reshape(-1, 2, feature.width)
        return _disagreement(by_class.swapaxes(1, 2)) < OF_A_TICK * _disagreement(by_class.sum(axis=2))

    def _follows_the_score(self, feature: Feature) -> bool:
        """A rank, a band or a loss hardly changes from one score to the next."""
        if len(rows := self._by_score) < FEWEST_SCORES:
            return False
        codes, classes = feature.codes[rows].astype(np.intp), self._sides[rows]
        if feature.bins > COARSE_BINS:
            codes = np.where(codes < feature.bins, codes * COARSE_BINS // feature.bins, codes)
        changes = np.count_nonzero((codes[1:] != codes[:-1]) & (classes[1:] == classes[:-1]))
        by_class = np.bincount(classes.astype(np.intp) * feature.width + codes, minlength=2 * feature.width)
        return bool(changes + 1 < OF_A_SCORE_BAND * _disagreement(by_class.reshape(2, -1)) * len(rows))

    @cached_property
    def _class_and_result(self) -> Ints:
        classes, is_wrong = self._outcomes.classes, self._outcomes.is_wrong
        return is_wrong.astype(np.intp) + (0 if classes is None else 2 * classes.astype(np.intp))

    @property
    def _sides(self) -> Ints:
        """Two kinds of row, within each of which a loss follows from the score alone."""
        return self._outcomes.is_wrong.view(np.int8) if self._outcomes.scores is None else self._outcomes.actual

    @cached_property
    def _by_score(self) -> Ints:
        """Some rows of each side, one for each score and in their order."""
        scores = self._outcomes.confidence if self._outcomes.scores is None else self._outcomes.scores
        if scores is None:
            return np.empty(0, dtype=np.intp)
        found = []
        for rows in (np.flatnonzero(self._sides == each) for each in (0, 1)):
            some = rows[:: len(rows) // ROWS_ORDERED + 1]
            found.append(some[np.unique(scores[some], return_index=True)[1]])
        return np.concatenate(found)


def _table(labels: Ints, feature: Feature, height: int = 0) -> Ints:
    height = height or int(labels.max()) + 1
    cells = labels.astype(np.intp) * feature.width + feature.codes
    return np.bincount(cells, minlength=height * feature.width).reshape(height, -1)


def _disagreement(table: Ints) -> float:
    """How often two rows of one line of the table fall in different columns."""
    lines = table.reshape(-1, table.shape[-1]).astype(float)
    lines = lines[lines.sum(axis=1) > 1]
    rows = lines.sum(axis=1)
    return float((rows - (lines * (lines - 1)).sum(axis=1) / (rows - 1)).sum() / max(rows.sum(), 1))
