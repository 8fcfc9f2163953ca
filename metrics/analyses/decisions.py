"""The arithmetic that decides: break-even, costs, and results at the real base rate."""

import math

from metrics.inference.intervals import Ends, proportion, weighted_sum
from metrics.measures.definitions import NEED_BASE_RATE, Metric, estimates
from metrics.report import AtPrevalence, BreakEven, Costs
from metrics.values import Cells, Counts, Sizes

ROUND_POPULATION = 10_000


def break_even(cells: Cells) -> BreakEven:
    """With r the cost of a miss in false alarms, the model wins exactly when FP/TP < r < TN/FN."""
    return BreakEven(
        low=cells.fp / cells.tp if cells.tp else None,
        high=cells.tn / cells.fn if cells.fn else None,
        exists=cells.tp * cells.tn > cells.fp * cells.fn,
    )


def costs(cells: Cells, cost: tuple[float, float], prevalence: float | None, held_out: Cells | None = None) -> Costs:
    """Totals over the sample, or over a round number of cases at the real base rate."""
    cases = cells.total if prevalence is None else population(cells, prevalence)

    def total(policy: Cells) -> float:
        real = policy.at_prevalence(prevalence)
        return float((cost[0] * real.fn + cost[1] * real.fp) * (cases / real.total))

    everyone = total(Cells(tp=cells.positives, fp=cells.negatives, fn=0, tn=0))
    nobody = total(Cells(tp=0, fp=0, fn=cells.positives, tn=cells.negatives))
    # A tuned cut is judged on rows that did not choose it. On a tie the simpler policy wins, as it needs no model.
    beats_both = max(total(cells), total(held_out or cells)) < min(nobody, everyone) * (1 - 1e-12)
    return Costs(
        cases=cases,
        model=total(cells),
        held_out=total(held_out) if held_out else None,
        flag_everyone=everyone,
        flag_nobody=nobody,
        cheapest="model" if beats_both else "flag_nobody" if nobody <= everyone else "flag_everyone",
    )


def cost_per_case(cost: tuple[float, float]) -> Metric:
    """The average cost as a metric, so that cuts and models can be ranked on it like on any other."""
    miss, false_alarm = cost

    def interval(c: Cells, sizes: Sizes) -> Ends:
        terms = [(miss, c.fn, c.positives, sizes.positives), (false_alarm, c.fp, c.negatives, sizes.negatives)]
        return weighted_sum(
            (price * rows / c.total, proportion(errors, rows, size)) for price, errors, rows, size in terms if rows
        )

    return Metric(
        "cost",
        lambda cells: (miss * cells.fn + false_alarm * cells.fp, cells.total),
        (),
        interval,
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
