"""What each cut along a model's curve gives, for a reader who wants to try them."""

from typing import NamedTuple

from metrics.measures.definitions import METRICS
from metrics.report import ModelReport
from metrics.values import Amounts, Cells, Counts


class Stop(NamedTuple):
    threshold: float
    counts: Counts | Amounts  # in the sample
    values: list[float | None]  # of the metrics asked for, at the real base rate, if one was given


class Sweep(NamedTuple):
    stops: list[Stop]  # from the lowest cut
    start: int  # the cut in use, or else the one that comes closest to the model's own predictions


def sweep(model: ModelReport, keys: list[str]) -> Sweep | None:
    """None without scores, or without a positive class."""
    curve, in_use = model.curve, model.counts
    if curve is None or in_use is None:
        return None
    repeats = model.sampling.repeats if model.sampling else 1  # the curve adds them up, and a matrix averages them
    tps, fps = ([each / repeats for each in side] for side in (curve.tp, curve.fp))
    by_cut = {
        cut: Cells(tp=tp, fp=fp, fn=tps[0] - tp, tn=fps[0] - fp)
        for cut, tp, fp in zip(curve.thresholds, tps, fps, strict=True)
    }
    if not model.at_prevalence:  # where these would hold expected counts, and not the sample's
        named = [*(model.operating_points or ()), model.recommended, model.threshold and model.threshold.safe]
        by_cut |= {each.threshold: each.counts.cells for each in named if each and each.threshold is not None}
    if model.threshold:
        start = model.threshold.rounded
        by_cut[start] = in_use.cells
    else:
        start = min(by_cut, key=lambda cut: abs(by_cut[cut].tp - in_use.tp) + abs(by_cut[cut].fp - in_use.fp))
    prevalence = model.at_prevalence.prevalence if model.at_prevalence else None
    metrics = [METRICS[key].at(prevalence) for key in keys]
    stops = [
        Stop(cut, type(in_use)(**cells._asdict()), [each.estimate(cells, counted=False).value for each in metrics])
        for cut, cells in sorted(by_cut.items())
    ]
    return Sweep(stops, sorted(by_cut).index(start))
