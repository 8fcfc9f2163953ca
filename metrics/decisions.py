"""The arithmetic that decides: break-even, costs, and results at the real base rate."""

import math

from metrics.definitions import BOTH_CLASSES, METRICS, Metric
from metrics.intervals import Ends, Spread, proportion, ratio_low, weighted_sum
from metrics.report import AtPrevalence, BreakEven, Costs
from metrics.values import Cells, Counts, Estimate

ROUND_POPULATION = 10_000


def break_even(cells: Cells) -> BreakEven:
    """With r the cost of a miss in false alarms, the model wins exactly when FP/TP < r < TN/FN."""
    return BreakEven(
        low=cells.fp / cells.tp if cells.tp else None,
        high=cells.tn / cells.fn if cells.fn else None,
        exists=cells.tp * cells.tn > cells.fp * cells.fn,
    )


def costs(cells: Cells, cost: tuple[float, float], cases: int) -> Costs:
    miss, false_alarm = (price * (cases / cells.total) for price in cost)
    nobody, everyone = miss * cells.positives, false_alarm * cells.negatives
    model = miss * cells.fn + false_alarm * cells.fp
    # On a tie the simpler policy wins, since it needs no model.
    beats_both = model < min(nobody, everyone) * (1 - 1e-12)
    cheapest = "model" if beats_both else "flag_nobody" if nobody <= everyone else "flag_everyone"
    return Costs(cases=cases, model=model, flag_everyone=everyone, flag_nobody=nobody, cheapest=cheapest)


def cost_per_case(cost: tuple[float, float], prevalence: float | None) -> Metric:
    """The average cost as a metric, so that cuts and models can be ranked on it like on any other."""
    miss, false_alarm = cost

    def fraction(cells: Cells) -> tuple[float, float]:
        if prevalence is None:
            return miss * cells.fn + false_alarm * cells.fp, cells.total
        misses = prevalence * miss * cells.fn * cells.negatives
        return misses + (1 - prevalence) * false_alarm * cells.fp * cells.positives, cells.positives * cells.negatives

    def interval(cells: Cells) -> Ends:
        share = cells.positives / cells.total if prevalence is None else prevalence
        terms = [(miss * share, cells.fn, cells.positives), (false_alarm * (1 - share), cells.fp, cells.negatives)]
        return weighted_sum((weight, proportion(errors, rows)) for weight, errors, rows in terms if rows)

    return Metric("cost", fraction, BOTH_CLASSES, interval, higher_is_better=False, is_percentage=False)


def population(prevalence: float) -> int:
    """A round number of cases that holds at least ten of each class."""
    return max(ROUND_POPULATION, int(10 ** math.ceil(math.log10(10 / min(prevalence, 1 - prevalence)) - 1e-9)))


def at_prevalence(cells: Cells, prevalence: float, *, counted: bool) -> AtPrevalence:
    """Precision and NPV by Bayes' rule, carrying the doubt in both error rates. Both classes must occur."""
    real = cells.at_prevalence(prevalence)
    sides = {
        "precision": (prevalence, proportion(cells.tp, cells.positives), proportion(cells.fp, cells.negatives)),
        "npv": (1 - prevalence, proportion(cells.tn, cells.negatives), proportion(cells.fn, cells.positives)),
    }
    found = {}
    for key, side in sides.items():
        found[key] = point = METRICS[key].estimate(real, counted=False)
        if counted and point.value is not None:
            found[key] = Estimate.within(point.value, _posterior(*side))

    cases = population(prevalence)
    positives = round(cases * prevalence)
    tp = round(positives * cells.tp / cells.positives)
    fp = round((cases - positives) * cells.fp / cells.negatives)
    expected = Counts(tp=tp, fp=fp, fn=positives - tp, tn=cases - positives - fp)
    return AtPrevalence(prevalence=prevalence, metrics=found, counts=expected)


def _posterior(prior: float, right: Spread, wrong: Spread) -> Ends:
    worst = prior * ratio_low(right, wrong)
    return worst / (worst + 1 - prior), prior / (prior + (1 - prior) * ratio_low(wrong, right))
