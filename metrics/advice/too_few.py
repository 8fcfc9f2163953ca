"""Whether the rows are too few to judge by, and how many more would do."""

import math
from collections.abc import Iterator
from typing import Any

from metrics.advice.scored import Scored
from metrics.inference.intervals import Z, wilson
from metrics.measures.definitions import METRICS, is_a_share, is_percentage
from metrics.values import Estimate

WIDEST_LEAD_INTERVAL = 0.2
WIDEST_PARTNER_INTERVAL = 0.35
SETTLED_INTERVAL = 0.1
FEWEST_ROWS = 30


def too_few_rows(scored: Scored) -> Iterator[dict[str, Any]]:
    if scored.model.rates:
        return
    lead, partner = _judged_on(scored), scored.lead.partner
    limits = [(lead, WIDEST_LEAD_INTERVAL)]
    if partner and is_percentage(partner):
        limits.append((partner, WIDEST_PARTNER_INTERVAL))
    unit = "subjects" if scored.model.sampling and scored.model.sampling.subjects else "rows"
    for key, widest in limits:
        found = scored.metric(key)
        if (
            key in scored.goal.require or found.low is None
        ):  # against a bar, the verdict says whether the rows are enough
            continue
        of, rows = _rows_behind(scored, key)
        if found.width > widest or (key == lead and rows < FEWEST_ROWS):
            counted = {"of": of, "unit": unit, "rows": rows, "more": _more_rows(found, rows)}
            yield {"metric": key, "low": found.low, "high": found.high, "at_rate": scored.is_at_rate(key), **counted}
            return


def _judged_on(scored: Scored) -> str:
    """The lead if it runs from 0 to 1 and can have an interval, and otherwise accuracy."""
    is_a_share = is_percentage(scored.lead.key) or scored.lead.key == "roc_auc"
    is_as_printed = scored.model.as_printed and scored.metric(scored.lead.key).low is None
    return scored.lead.key if is_a_share and not is_as_printed else "accuracy"


def _rows_behind(scored: Scored, key: str) -> tuple[str, int]:
    """The kind of row that a metric's doubt depends on, and how many there are."""
    if (c := scored.cells) is None or key == "accuracy":
        return "total", scored.units("total")
    if scored.is_at_rate(key):  # the score then rests on a ratio of two rates, and most on the one with the fewer cases
        of = "positives" if (c.fn <= c.tn if key == "npv" else c.tp < c.fp) else "negatives"
    elif key in ("balanced_accuracy", "roc_auc"):
        of = "positives" if scored.units("positives") <= scored.units("negatives") else "negatives"
    else:
        of = str(METRICS[key].among) if is_a_share(key) else "positives"
    return (of, scored.units(of)) if scored.units(of) else ("total", scored.units("total"))


def _more_rows(found: Estimate, rows: int) -> int:
    """About how many more would narrow the interval to five points either way, to two significant digits."""
    # A perfect score on a few rows is unlikely to stay perfect, so plan for the middle of its interval.
    likely = ((found.low or 0.0) + (found.high or 0.0)) / 2 if found.value in (0, 1) else found.value or 0.0
    low, high = wilson((found.value or 0.0) * rows, rows)
    unlike_a_share = (found.width / (high - low)) ** 2
    needed = unlike_a_share * likely * (1 - likely) * (2 * Z / SETTLED_INTERVAL) ** 2
    more = max(needed - rows, FEWEST_ROWS)
    step = 10 ** max(1, int(math.log10(more)) - 1)
    return int(math.ceil(more / step) * step)
