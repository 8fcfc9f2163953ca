"""Leads that should not count as wins. A model that has one is ranked last, with a finding that says why."""

from collections.abc import Iterator
from statistics import fmean

from metrics.advice.findings import finding
from metrics.inference.comparison import Contest
from metrics.inference.intervals import Spread, proportion
from metrics.measures.definitions import METRICS
from metrics.records import replace
from metrics.report import ModelReport
from metrics.results.advice import Finding
from metrics.results.comparison import Comparison
from metrics.values import Cells

BALANCE_GIVEN_UP = 0.125
PARTNER_GIVEN_UP = 0.3
NEAR_CHANCE = 0.525


def find(contest: Contest, partner: str | None, on_auc: list[Comparison]) -> Iterator[Finding]:
    better_scores = {(each.winner, each.b if each.winner == each.a else each.a) for each in on_auc}
    places = sorted(range(len(contest.models)), key=lambda i: -contest.merit(contest.models[i]))
    for own in range(len(places)):
        for other in (place for place in places if place != own):
            model, rival = contest.face_to_face(own, other)
            if contest.merit(rival) >= contest.merit(model):
                continue
            if contest.key in METRICS and _gives_up(model, rival, partner) and contest.trade(own, other):
                code = "gives_up_partner"
            elif (rival.name, model.name) in better_scores and all(map(_has_default_cut, (model, rival))):
                code = "lucky_cut"
            elif _owed_to_sample(contest, model, rival):
                code = "unlike_samples"
            else:
                continue
            yield finding(code, model, {"metric": contest.key, "rival": rival.name})
            break


def _gives_up(model: ModelReport, rival: ModelReport, partner: str | None) -> bool:
    def shortfall(key: str | None) -> float:
        own, other = model.in_use(key).value, rival.in_use(key).value
        return 0.0 if own is None or other is None else other - own

    balance = shortfall("balanced_accuracy")
    is_chance = (model.in_use("balanced_accuracy").value or 0.0) <= NEAR_CHANCE
    margin = NEAR_CHANCE - 0.5 if is_chance else BALANCE_GIVEN_UP
    return balance > margin or (balance > 0 and shortfall(partner) > PARTNER_GIVEN_UP)


def _has_default_cut(model: ModelReport) -> bool:
    return bool(model.counts and model.threshold and model.threshold.rule == "default")


def _owed_to_sample(contest: Contest, model: ModelReport, rival: ModelReport) -> bool:
    """Whether the samples differ in their share of positives, and most of the lead goes once that is evened out."""
    if contest.prevalence or not (model.counts and rival.counts and contest.metric and contest.metric.needs_base_rate):
        return False
    own, other = model.counts.cells, rival.counts.cells
    if not all(cells.positives and cells.negatives for cells in (own, other)):
        return False
    shares = [_share_positive(own, model), _share_positive(other, rival)]
    (_, _, lower_top), (_, higher_bottom, _) = sorted(shares)
    evened = replace(contest, prevalence=fmean([share[0] for share in shares], [model.rows, rival.rows]))
    left = evened.merit(model) - evened.merit(rival)
    return lower_top < higher_bottom and left < (contest.merit(model) - contest.merit(rival)) / 2


def _share_positive(cells: Cells, model: ModelReport) -> Spread:
    return proportion(cells.positives, cells.total, model.sizes.mix if model.sizes else None)
