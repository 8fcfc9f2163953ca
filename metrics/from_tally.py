"""A tally to a report for each of its models."""

from metrics import subsets
from metrics.analyses import cuts, groups, training
from metrics.analyses.folds import Folds
from metrics.goal import Goal, UnfitGoalError
from metrics.inference.effective_sizes import Tables, kinds
from metrics.inference.sample import Sample
from metrics.measures import areas, many_classes, probabilities, two_class
from metrics.measures.ranking import Ranking
from metrics.report import ModelReport, Threshold
from metrics.tally import GROUP, POSITIVE, Ints, Model, Tally
from metrics.values import Cells, Estimate, counts_of


def reports(tally: Tally, goal: Goal) -> list[ModelReport]:
    """Each model on the rows that it judged."""
    if not tally.two_class and (goal.cost or goal.cut.is_set or goal.prevalence is not None):
        raise UnfitGoalError("needs_two_classes")
    if goal.cut.is_set and all(each.scores is None for each in tally.models):
        raise UnfitGoalError("cut_needs_scores")
    found = []
    for model in tally.models:
        own = subsets.covered(tally, [model])
        if own is None:
            raise UnfitGoalError("model_without_rows")
        found.append(_report(own, own.models[0], goal, offer_cuts=len(tally.models) == 1))
    return found


def rescored(tally: Tally, model: Model, goal: Goal, threshold: Threshold | None) -> ModelReport:
    """The metrics of a model on some of its rows, at the cut that it already has."""
    cells, predicted = subsets.labelled(tally, model, threshold.value if threshold else None)
    has_both_classes = tally.is_positive.any() and not tally.is_positive.all()
    found = _from_labels(model.name, cells, predicted, goal if has_both_classes else Goal(), None)
    metrics = found.metrics
    if _has_scores(tally, model):
        _, averaged = _by_fold(tally, model)
        metrics = metrics | _areas(tally, averaged or [_ranking(tally, model)])
    return found.model_copy(update={"metrics": metrics, "threshold": threshold})


def _report(tally: Tally, model: Model, goal: Goal, *, offer_cuts: bool) -> ModelReport:
    ranking = _ranking(tally, model) if _has_scores(tally, model) else None
    threshold = _threshold(tally, model, ranking, goal)
    if ranking and threshold and not tally.dimensions:
        cells, predicted = subsets.labelled_by_rank(tally, ranking, threshold.value)
    else:
        cells, predicted = subsets.labelled(tally, model, threshold.value if threshold else None)
    found = _from_labels(model.name, cells, predicted, goal, threshold)
    by_fold, averaged = _by_fold(tally, model) if ranking else ([], [])

    added: dict[str, object] = {"threshold": threshold}
    if GROUP in tally.dimensions:
        added["groups"] = groups.reports(cells, predicted)
    if folds := Folds.of(cells):
        listed = folds.reports(predicted, by_fold)
        added |= {"folds": listed, "cross_validation": folds.summary(listed, len(averaged))}
    if tally.training:
        added["training"] = training.result(tally.training, model.name, threshold)
    if ranking:
        losses = probabilities.losses(ranking) if ranking.are_probabilities else {}
        added["metrics"] = found.metrics | _areas(tally, averaged or [ranking]) | losses
    if ranking and tally.two_class:
        added |= _about_cuts(ranking, goal, offer_cuts=offer_cuts)
    return found.model_copy(update=added)


def _has_scores(tally: Tally, model: Model) -> bool:
    return model.scores is not None and len(tally.classes) == 2


def _ranking(tally: Tally, model: Model) -> Ranking:
    assert model.scores is not None
    return Ranking.of(model.scores, tally.row_is_positive, Sample.by_row(tally))


def _by_fold(tally: Tally, model: Model) -> tuple[list[Ranking], list[Ranking]]:
    """The ranking of every fold, and those of them whose areas are averaged."""
    if (folds := Folds.of(tally)) is None or model.scores is None:
        return [], []
    sample = Sample.by_row(tally)
    rankings = [Ranking.of(model.scores, tally.row_is_positive, sample, rows) for rows in folds.rows()]
    return rankings, [rankings[fold] for fold in folds.to_average()]


def _areas(tally: Tally, rankings: list[Ranking]) -> dict[str, Estimate]:
    found = areas.estimates(rankings)
    if tally.two_class:
        return found
    # With no positive class, only AUC is the same whichever class the scores rise with.
    return {"roc_auc": found["roc_auc"] if rankings[0].has_both_classes else Estimate(reason="one_class")}


def _threshold(tally: Tally, model: Model, ranking: Ranking | None, goal: Goal) -> Threshold | None:
    """None where the model's own labels stand."""
    if model.predicted is None and not (tally.two_class or (ranking and ranking.are_probabilities)):
        raise UnfitGoalError("needs_two_classes")
    if ranking and (model.predicted is None or goal.cut.is_set or goal.cost):
        return cuts.choose(ranking, goal)
    return None


def _from_labels(name: str, tally: Tally, predicted: Ints, goal: Goal, threshold: Threshold | None) -> ModelReport:
    if not tally.two_class:
        return many_classes.report(name, tally, predicted)
    sample = Sample.of(tally)
    tables = Tables.of(sample, kinds(tally.is_positive, predicted == POSITIVE))
    counts, held_out = counts_of(Cells(*tables.cells[0].tolist())), threshold.held_out_counts if threshold else None
    sampling = tables.sampling(sample)
    found = two_class.from_counts(name, counts, goal, tally.classes, held_out, sampling)
    return found.model_copy(update={"rows": tally.rows})


def _about_cuts(ranking: Ranking, goal: Goal, *, offer_cuts: bool) -> dict[str, object]:
    added: dict[str, object] = {}
    if ranking.are_probabilities:
        added["calibration"] = probabilities.calibration(ranking)
    if ranking.has_both_classes:
        added["curve"] = ranking.curve()
        if offer_cuts and goal.use_case and not (goal.cut.is_set or goal.cost):
            added["operating_points"] = cuts.operating_points(ranking, goal)
    return added
