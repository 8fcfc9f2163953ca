"""A tally to a report for each of its models."""

from metrics.analyses import cuts, groups
from metrics.goal import Goal, UnfitGoalError
from metrics.measures import many_classes, probabilities, two_class
from metrics.measures.ranking import Ranking
from metrics.report import ModelReport
from metrics.tally import GROUP, POSITIVE, Model, Tally
from metrics.values import Cells, Counts


def report(tally: Tally, model: Model, goal: Goal) -> ModelReport:
    return _two_class(tally, model, goal) if tally.two_class else _many_classes(tally, model, goal)


def _many_classes(tally: Tally, model: Model, goal: Goal) -> ModelReport:
    if goal.cost or goal.cut.is_set or goal.prevalence is not None or model.predicted is None:
        raise UnfitGoalError("needs_two_classes")
    found = many_classes.report(model.name, tally, model.predicted)
    if GROUP not in tally.dimensions:
        return found
    keys = ("accuracy", "macro_precision", "macro_recall", "macro_f1")
    return found.model_copy(update={"groups": groups.many_classes(tally, model.predicted, keys)})


def _two_class(tally: Tally, model: Model, goal: Goal) -> ModelReport:
    if goal.cut.is_set and all(each.scores is None for each in tally.models):
        raise UnfitGoalError("cut_needs_scores")
    ranking = None if model.scores is None else Ranking.of(model.scores, tally.row_is_positive)
    threshold = None
    if ranking and (model.predicted is None or goal.cut.is_set or goal.cost):
        assert model.scores is not None
        threshold = cuts.choose(ranking, goal)
        flagged = tally.by_cell(model.scores >= threshold.value)
    else:
        flagged = tally.size * (model.predicted == POSITIVE)

    tp, positives = int((flagged * tally.is_positive).sum()), int((tally.size * tally.is_positive).sum())
    counts = Counts.of(Cells.from_margins(tp=tp, positives=positives, flagged=flagged.sum(), total=tally.size.sum()))
    found = two_class.from_counts(
        model.name, counts, goal, tally.classes, threshold.held_out_counts if threshold else None
    )

    added: dict[str, object] = {"threshold": threshold}
    if GROUP in tally.dimensions:
        added["groups"] = groups.two_class(tally, flagged)
    if ranking:
        added |= _from_scores(ranking, found, goal, offer_cuts=len(tally.models) == 1)
    return found.model_copy(update=added)


def _from_scores(ranking: Ranking, found: ModelReport, goal: Goal, *, offer_cuts: bool) -> dict[str, object]:
    metrics = found.metrics | ranking.metrics()
    added: dict[str, object] = {"metrics": metrics}
    if ranking.are_probabilities:
        metrics.update(probabilities.losses(ranking))
        added["calibration"] = probabilities.calibration(ranking)
    if ranking.has_both_classes:
        added["curve"] = ranking.curve()
        if offer_cuts and goal.use_case and not (goal.cut.is_set or goal.cost):
            added["operating_points"] = cuts.operating_points(ranking, goal)
    return added
