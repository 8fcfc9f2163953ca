"""The arithmetic that decides: break-even, costs, and results at the real base rate."""

import math

from metrics.inference import bounds
from metrics.inference.bounds import Trial
from metrics.inference.intervals import ALPHA, Ends, proportion, weighted_sum
from metrics.measures.definitions import METRICS, NEED_BASE_RATE, Metric, estimates
from metrics.results.costs import AtPrevalence, BreakEven, Costs
from metrics.values import Cells, Counts, Sizes

ROUND_POPULATION = 10_000


def break_even(cells: Cells, prevalence: float | None, trials: list[Trial]) -> BreakEven:
    """With r the cost of a miss in false alarms, the model wins exactly when FP/TP < r < TN/FN.

    With no trials, the cells are rates that are taken as given.
    """
    real = cells.at_prevalence(prevalence)
    low, high = real.fp / real.tp if real.tp else None, real.tn / real.fn if real.fn else None
    exists = real.tp * real.tn > real.fp * real.fn
    if not trials:
        ends = {"sure_low": low, "sure_high": high} if exists else {}
        return BreakEven(low=low, high=high, exists=exists, sure=True, **ends)
    if not exists:
        is_sure = bounds.of_metric(METRICS["balanced_accuracy"], trials, ALPHA / 2)[1] < 0.5
        return BreakEven(low=low, high=high, exists=False, sure=is_sure)
    (_, sure_low), (sure_high, _) = _turning_points(trials, prevalence)
    ends = {"sure_low": sure_low, "sure_high": sure_high} if sure_low < sure_high < math.inf else {}
    return BreakEven(low=low, high=high, exists=True, sure=bool(ends), **ends)


def costs(cells: Cells, cost: tuple[float, float], prevalence: float | None, trials: list[Trial]) -> Costs:
    """Totals over the sample, or over a round number of cases at the real base rate."""
    cases = cells.total if prevalence is None else population(cells, prevalence)

    def total(policy: Cells) -> float:
        real = policy.at_prevalence(prevalence)
        return float((cost[0] * real.fn + cost[1] * real.fp) * (cases / real.total))

    everyone = total(Cells(tp=cells.positives, fp=cells.negatives, fn=0, tn=0))
    nobody = total(Cells(tp=0, fp=0, fn=cells.positives, tn=cells.negatives))
    totals = {"cases": cases, "model": total(cells), "flag_everyone": everyone, "flag_nobody": nobody}
    if not trials:  # on a tie the simpler policy wins, as it needs no model
        simpler = "flag_nobody" if nobody <= everyone else "flag_everyone"
        beats_both = total(cells) < min(nobody, everyone) * (1 - 1e-12)
        return Costs.model_validate(totals | {"cheapest": "model" if beats_both else simpler})
    each = cost_per_case(cost).at(prevalence).estimate(*trials[-1])
    return Costs.model_validate(
        totals
        | {
            "held_out": total(trials[-1].cells) if len(trials) > 1 else None,
            "cheapest": _cheapest(trials, cost[0] / cost[1], prevalence),
            "low": (each.low or 0.0) * cases,
            "high": (each.high or 0.0) * cases,
        }
    )


def _cheapest(trials: list[Trial], ratio: float, prevalence: float | None) -> str:
    """A policy is named only if it beats each of the other two beyond chance."""
    beats_nobody_from, beats_everyone_to = _turning_points(trials, prevalence)
    if beats_nobody_from[1] < ratio < beats_everyone_to[0]:
        return "model"
    cells, sizes = trials[0]
    share = (prevalence,) * 2 if prevalence else bounds.of_share(cells.positives, cells.total, sizes.mix, ALPHA / 2)
    if ratio < _odds_against(share[1]) and (ratio < beats_nobody_from[0] or not cells.flagged):
        return "flag_nobody"
    if ratio > _odds_against(share[0]) and (ratio > beats_everyone_to[1] or not cells.cleared):
        return "flag_everyone"
    return "cannot_tell"


def _turning_points(trials: list[Trial], prevalence: float | None) -> tuple[Ends, Ends]:
    """Bounds on FP/TP and on TN/FN, which are the odds in precision and in NPV."""
    precision, npv = (bounds.of_metric(METRICS[key].at(prevalence), trials, ALPHA / 2) for key in ("precision", "npv"))
    return (
        (_odds_against(precision[1]), _odds_against(precision[0])),
        (_odds_against(1 - npv[0]), _odds_against(1 - npv[1])),
    )


def _odds_against(share: float) -> float:
    return (1 - share) / share if share else math.inf


def cost_per_case(cost: tuple[float, float]) -> Metric:
    """The average cost as a metric, so that cuts and models can be ranked on it like on any other."""
    miss, false_alarm = cost

    def interval(c: Cells, sizes: Sizes) -> Ends:
        terms = [(miss, c.fn, c.positives, sizes.positives), (false_alarm, c.fp, c.negatives, sizes.negatives)]
        return weighted_sum(
            (price * rows / c.total, proportion(errors, rows, size)) for price, errors, rows, size in terms if rows
        )

    return Metric(
        key="cost",
        fraction=lambda cells: (miss * cells.fn + false_alarm * cells.fp, cells.total),
        undefined_when=(),
        interval=interval,
        higher_is_better=False,
        is_percentage=False,
        span=(0.0, math.inf),
    )


def population(cells: Cells, prevalence: float) -> int:
    """A round number of cases, large enough that nothing which happens rounds to nobody."""
    real = cells.at_prevalence(prevalence)
    rarest = min(cell for cell in real if cell) / real.total
    return max(ROUND_POPULATION, int(10 ** math.ceil(-math.log10(rarest) - 1e-6)))


def expected(cells: Cells, prevalence: float, cases: int) -> Counts:
    positives = round(cases * prevalence)
    negatives = cases - positives
    tp = min(round(cases * prevalence * cells.tp / cells.positives), positives)
    fp = min(round(negatives * cells.fp / cells.negatives), negatives)
    return Counts(tp=tp, fp=fp, fn=positives - tp, tn=negatives - fp)


def at_prevalence(cells: Cells, prevalence: float, sizes: Sizes | None, *, counted: bool) -> AtPrevalence:
    return AtPrevalence(
        prevalence=prevalence,
        metrics=estimates(cells, NEED_BASE_RATE, sizes=sizes, prevalence=prevalence, counted=counted),
        counts=expected(cells, prevalence, population(cells, prevalence)),
    )
