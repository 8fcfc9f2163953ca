"""What explains a poor score across the whole file: a rare class, a bad cut, or scores that hardly rank."""

from metrics.analyses import cuts
from metrics.goal import Cut, Goal
from metrics.inference.sample import Sample
from metrics.measures.ranking import Ranking
from metrics.outcomes import Outcomes
from metrics.report import ModelReport
from metrics.results.slices import Cause
from metrics.values import Estimate, Metrics

EXPLAINED = ("precision", "recall", "specificity")
POOR, POOR_IF_ASKED = 0.6, 0.8
RARE = 0.2
GOOD_AMONG_EQUALS = 0.8  # precision, if the classes were equally common
WEAK_AUC = 0.7
GAIN_THAT_MATTERS = 0.1


def of_poor_score(outcomes: Outcomes, model: ModelReport, lead: str, goal: Goal) -> list[Cause]:
    """For the lead metric if it is poor, and otherwise for the poorest of those that it rests on."""
    values = {key: value for key in EXPLAINED if (value := model.in_use(key).value) is not None}
    if model.counts is None or model.has_one_class or not values:
        return []
    is_asked = lead in values and bool(goal.lead) and not goal.lead_is_usual
    key = lead if is_asked or values.get(lead, 1) < POOR else min(values, key=values.__getitem__)
    if values[key] >= (POOR_IF_ASKED if is_asked else POOR):
        return []
    auc = model.in_use("roc_auc")
    if auc.value is not None and auc.value >= 0.5 and (auc.high or 1) < WEAK_AUC:
        return [Cause(code="weak_scores", metric=key, values={"roc_auc": auc.value})]
    return list(filter(None, [_rare_class(model, key, goal), _bad_cut(outcomes, model, key, goal)]))


def _rare_class(model: ModelReport, key: str, goal: Goal) -> Cause | None:
    share, recall, fpr = (
        goal.prevalence or model.share_positive,
        model.in_use("recall").value,
        model.in_use("fpr").value,
    )
    if key != "precision" or not (share and recall and fpr) or share > RARE:
        return None
    among_equals = recall / (recall + fpr)
    values = {"prevalence": share, "fpr": fpr, "among_equals": among_equals}
    return Cause(code="rare_class", metric=key, values=values) if among_equals >= GOOD_AMONG_EQUALS else None


def _bad_cut(outcomes: Outcomes, model: ModelReport, key: str, goal: Goal) -> Cause | None:
    """A cut that was chosen for a target, a cost or a budget is a trade that the user made, and no fault."""
    is_chosen = model.threshold and model.threshold.rule not in ("default", "given")
    if is_chosen or (better := _better_cut(outcomes, model, goal)) is None:
        return None
    cut, metrics = better
    if (metrics.get("f1", Estimate()).value or 0) < (model.in_use("f1").value or 0) + GAIN_THAT_MATTERS:
        return None  # it would only trade one kind of mistake for the other
    other, now = "precision" if key == "recall" else "recall", model.in_use(key).value or 0.0
    value, price = metrics[key], metrics[other].value
    if value.value is None or price is None or value.value < now + GAIN_THAT_MATTERS or (value.low or 0) <= now:
        return None
    return Cause(code="bad_cut", metric=key, values={"threshold": cut, key: value.value, other: price})


def _better_cut(outcomes: Outcomes, model: ModelReport, goal: Goal) -> tuple[float, Metrics] | None:
    """The one that the report recommends, or else the best on F1, as it does on rows that did not choose it."""
    if advised := model.recommended:
        is_other = advised.action != "keep" and advised.threshold is not None
        return (advised.threshold or 0.0, advised.metrics) if is_other else None
    if outcomes.scores is None:
        return None
    ranking = Ranking.of(outcomes.scores, outcomes.tally.row_is_positive, Sample.by_row(outcomes.tally))
    best = cuts.choose(ranking, Goal(cut=Cut(threshold="best"), prevalence=goal.prevalence), None, lambda: ranking)
    return (best.rounded, best.held_out) if best.held_out else None
