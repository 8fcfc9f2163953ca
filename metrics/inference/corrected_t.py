"""Comparing two models of which only the results by fold are known."""

import math
from collections.abc import Sequence
from statistics import fmean, variance

from metrics.inference.intervals import ALPHA
from metrics.inference.meetings import Test


def corrected_t(differences: Sequence[float], folds_a_repeat: float) -> Test | None:
    """Nadeau and Bengio's test, which allows for the training rows that folds share. None if there is no spread."""
    from scipy.special import stdtr, stdtrit  # SciPy, which four counts do without

    if folds_a_repeat < 2 or max(differences) - min(differences) < 1e-12:
        return None
    mean, freedom = fmean(differences), len(differences) - 1
    error = math.sqrt(variance(differences) * (1 / len(differences) + 1 / (folds_a_repeat - 1)))
    reach = float(stdtrit(freedom, 1 - ALPHA / 2)) * error
    return (mean - reach, mean + reach), 2 * float(stdtr(freedom, -abs(mean) / error))
