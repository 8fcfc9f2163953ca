"""A tally to a report for each of its models."""

import numpy as np

from metrics import from_outputs, subsets
from metrics.analyses import cuts, deferral, groups, training
from metrics.analyses.folds import Folds
from metrics.analyses.recommending import Recommender
from metrics.goal import Cut, Goal, UnfitGoalError
from metrics.inference.bounds import Trial
from metrics.inference.effective_sizes import Tables, kinds
from metrics.inference.sample import Sample
from metrics.measures import areas, figures, probabilities, two_class
from metrics.measures.definitions import estimates
from metrics.measures.ranking import Ranking
from metrics.records import replace
from metrics.report import ModelReport
from metrics.results.costs import AtPrevalence
from metrics.results.cuts import Threshold
from metrics.results.sampling import Sampling
from metrics.results.trend import PERIOD
from metrics.tally import GROUP, POSITIVE, REPEAT, SUBJECT, Ints, Model, Tally
from metrics.values import Cells, Estimate, counts_of


def reports(tally: Tally, goal: Goal) -> list[ModelReport]:
    """Each model on the rows that it judged."""
    if tally.sets and tally.sets.were_cut and isinstance(goal.cut.threshold, float):
        goal = goal.model_copy(update={"cut": Cut()})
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
    found = _with_outputs(found, tally, model, goal)
    metrics, real = found.metrics, found.at_prevalence
    if _has_scores(tally, model):
        _, averaged = _by_fold(tally, model)
        rankings = averaged or [_ranking(tally, model)]
        metrics = metrics | _areas(tally, rankings) | _judged_loss(tally, model, goal)
        real = _with_average_precision(real, rankings, goal)
    return found.model_copy(update={"metrics": metrics, "at_prevalence": real, "threshold": threshold})


def _report(tally: Tally, model: Model, goal: Goal, *, offer_cuts: bool) -> ModelReport:
    ranking = _ranking(tally, model) if _has_scores(tally, model) else None
    threshold = _threshold(tally, model, ranking, goal)
    cut = threshold.value if threshold else None
    cells, predicted = _labelled(tally, model, ranking, cut)
    found = _from_labels(model.name, cells, predicted, goal, threshold)
    found = _with_outputs(found, tally, model, goal)
    by_fold, averaged = _by_fold(tally, model) if ranking else ([], [])

    added: dict[str, object] = {"threshold": threshold}
    added["deferral"] = deferral.of_model(tally, model, ranking, cut, goal)
    if GROUP in tally.dimensions:
        added["groups"] = groups.reports(cells, predicted, tally if ranking else None, goal)
    if PERIOD in tally.dimensions:
        from metrics.analyses import trend

        added["trend"] = trend.report(cells, predicted)
    if folds := Folds.of(cells):
        listed = folds.reports(predicted, by_fold)
        added |= {"folds": listed, "cross_validation": folds.summary(listed, len(averaged))}
    if tally.training:
        added["training"] = training.result(tally.training, model.name, threshold)
    if ranking:
        losses = probabilities.losses(ranking) if ranking.are_probabilities else {}
        rankings = averaged or [ranking]
        added["metrics"] = found.metrics | _areas(tally, rankings) | losses | _judged_loss(tally, model, goal)
        added["at_prevalence"] = _with_average_precision(found.at_prevalence, rankings, goal)
    found = found.model_copy(update=added)
    if ranking and tally.two_class:
        return found.model_copy(update=_about_cuts(tally, ranking, found, goal, offer_cuts=offer_cuts))
    return found


def _with_outputs(found: ModelReport, tally: Tally, model: Model, goal: Goal) -> ModelReport:
    return found if tally.two_class else from_outputs.with_rankings(found, tally, model, goal.top_k)


def _judged_loss(tally: Tally, model: Model, goal: Goal) -> dict[str, Estimate]:
    """The interval of a two-class log loss takes another pass, so it is found only where something is judged on it."""
    is_judged = "log_loss" in (goal.lead, *goal.require)
    return {"log_loss": figures.two_class_log_loss(tally, model).estimate} if is_judged else {}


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


def _with_average_precision(real: AtPrevalence | None, rankings: list[Ranking], goal: Goal) -> AtPrevalence | None:
    """It moves with the base rate too. That takes another pass, so it is found only where something is judged on it."""
    key = "average_precision"
    if real is None or key not in (goal.lead, *goal.require):
        return real

    def reweighted(ranking: Ranking) -> Ranking:
        positives, negatives = ranking.sides
        factor = positives.total / negatives.total * (1 - real.prevalence) / real.prevalence
        weights = [np.ones(len(side)) if side.weights is None else side.weights for side in ranking.sides]
        sides = replace(positives, weights=weights[0]), replace(negatives, weights=weights[1] * factor)
        return Ranking(*sides, ranking.repeats)

    found = areas.estimates(list(map(reweighted, rankings)))[key]
    return real.model_copy(update={"metrics": real.metrics | {key: found}})


def _threshold(tally: Tally, model: Model, ranking: Ranking | None, goal: Goal) -> Threshold | None:
    """None where the model's own labels stand."""
    usual = cuts.usual(ranking, model.default_cut) if ranking else None
    if model.predicted is None and not tally.two_class and usual is None:
        raise UnfitGoalError("needs_two_classes")
    if not (ranking and (model.predicted is None or goal.cut.is_set or goal.cost)):
        return None
    found = cuts.choose(ranking, goal, model.default_cut, lambda: _each_case_once(tally, model, ranking))
    if not goal.cut.targets or (model.predicted is None and usual is None):
        return found
    as_it_stands = _as_it_stands(tally, model, ranking, usual)
    own = estimates(as_it_stands.cells, goal.cut.targets, sizes=as_it_stands.sizes, prevalence=goal.prevalence)
    misses = [key for key, target in goal.cut.targets.items() if (own[key].value or 0.0) < target - 1e-12]
    return found.model_copy(update={"own": own, "own_misses": misses})


def _each_case_once(tally: Tally, model: Model, ranking: Ranking) -> Ranking:
    """Repeats with no subjects do not say which rows are one case, so only the fullest repeat is used."""
    if tally.repeats == 1 or SUBJECT in tally.dimensions:
        return ranking
    assert model.scores is not None
    codes = tally.dimensions[REPEAT].codes
    rows = np.flatnonzero(tally.by_row(codes == np.bincount(codes, tally.size).argmax()))
    return Ranking.of(model.scores, tally.row_is_positive, replace(Sample.by_row(tally), repeats=1), rows)


def _as_it_stands(tally: Tally, model: Model, ranking: Ranking, usual: float | None) -> Trial:
    """The model's own predictions, or else its scores at their usual cut."""
    cells, predicted = _labelled(tally, model, ranking, usual if model.predicted is None else None)
    found, sampling = _counted(cells, predicted)
    return Trial.of(found, sampling.sizes if sampling else None)


def _counted(tally: Tally, predicted: Ints) -> tuple[Cells, Sampling | None]:
    sample = Sample.of(tally)
    tables = Tables.of(sample, kinds(tally.is_positive, predicted == POSITIVE))
    return Cells(*tables.cells[0].tolist()), tables.sampling(sample)


def _labelled(tally: Tally, model: Model, ranking: Ranking | None, cut: float | None) -> tuple[Tally, Ints]:
    if ranking and cut is not None and not tally.dimensions:
        return subsets.labelled_by_rank(tally, ranking, cut)
    return subsets.labelled(tally, model, cut)


def _from_labels(name: str, tally: Tally, predicted: Ints, goal: Goal, threshold: Threshold | None) -> ModelReport:
    if not tally.two_class:
        return from_outputs.of_labels(name, tally, predicted)
    cells, sampling = _counted(tally, predicted)
    found = two_class.from_counts(name, counts_of(cells), goal, tally.classes, threshold, sampling)
    return found.model_copy(update={"rows": tally.rows})


def _about_cuts(
    tally: Tally, ranking: Ranking, found: ModelReport, goal: Goal, *, offer_cuts: bool
) -> dict[str, object]:
    added: dict[str, object] = {}
    if ranking.are_probabilities:
        added["calibration"] = probabilities.calibration(ranking)
    if ranking.has_both_classes:
        added["curve"] = ranking.curve()
    if ranking.has_both_classes and not (goal.cut.is_set or goal.cost):
        if goal.use_case or goal.require:
            added["recommended"] = Recommender(tally, tally.models[0], ranking, found, goal).recommend()
        if goal.use_case and offer_cuts:
            added["operating_points"] = cuts.operating_points(ranking, goal, found.trials[0])
    return added
