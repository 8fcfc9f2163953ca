"""How often each 95% interval holds the true value, and how often a verdict is given on no real difference.

Run: python -m benchmarks.coverage [STUDY ...]
"""

import sys
from collections import defaultdict
from dataclasses import replace
from functools import partial
from statistics import NormalDist

import numpy as np

from metrics import Counts, Goal, evaluate
from metrics.inference.sample import Sample
from metrics.measures.definitions import METRICS, NEED_BASE_RATE
from metrics.measures.many_classes import KEYS, Matrix
from metrics.measures.ranking import Ranking, Side
from metrics.tally import REPEAT, Dimension, Tally
from metrics.values import Cells

REPEATS = 1000
WHOLE_REPORTS = 400
SAMPLED_KEYS = ("accuracy", "precision", "recall", "f1", "balanced_accuracy", "mcc", "roc_auc", "average_precision")
random = np.random.default_rng(2027)
rates = defaultdict(list)


def record(name, truth, estimates):
    defined = [each for each in estimates if each.value is not None]
    rates[name].append(np.mean([each.low <= truth <= each.high for each in defined]))


def four_cells():
    for rows, share in [(20, 0.5), (50, 0.3), (200, 0.1), (200, 0.5), (2000, 0.02), (2000, 0.3)]:
        for recall, specificity in [(0.6, 0.6), (0.8, 0.9), (0.95, 0.97)]:
            truth = Cells(recall, 1 - specificity, 1 - recall, specificity).at_prevalence(share)
            samples = [Cells(*draw) for draw in random.multinomial(rows, np.divide(truth, 2), REPEATS).tolist()]
            for key, metric in METRICS.items():
                record(key, metric.of(truth), map(metric.estimate, samples))
            for moved in (METRICS[key].at(0.01) for key in NEED_BASE_RATE):
                found = (moved.estimate(each) for each in samples if each.positives and each.negatives)
                record(f"{moved.key} at 1% prevalence", moved.of(truth), found)


def many_classes():
    for count, rows in [(3, 30), (3, 300), (10, 200), (10, 2000), (50, 5000)]:
        for right, skew in [(0.6, 0), (0.9, 0), (0.8, 1)]:
            shares = 1 / np.arange(1, count + 1) ** skew
            chances = (np.eye(count) * right + (1 - right) / count) * (shares / shares.sum())[:, None]
            actual, predicted = np.indices((count, count)).reshape(2, -1)
            truth = Matrix(actual, predicted, Sample((chances.ravel() * 1e12).astype(int)), count)
            draws = random.multinomial(rows, chances.ravel(), REPEATS)
            samples = [Matrix(actual, predicted, Sample(each), count) for each in draws]
            for key in KEYS[1:]:
                record(f"{key}, many classes", truth.estimate(key).value, (each.estimate(key) for each in samples))


def ranking(positives, negatives, apart):
    return Ranking(Side(np.sort(random.normal(apart, size=positives))), Side(np.sort(random.normal(size=negatives))))


def scores():
    for positives, negatives in [(10, 10), (20, 180), (100, 100), (200, 2000)]:
        for auc in (0.65, 0.85, 0.97):
            apart = NormalDist().inv_cdf(auc) * 2**0.5
            scale = 2_000_000 // (positives + negatives)
            precision = ranking(positives * scale, negatives * scale, apart).metrics()["average_precision"].value
            samples = [ranking(positives, negatives, apart).metrics() for _ in range(REPEATS)]
            record("roc_auc", auc, (each["roc_auc"] for each in samples))
            record("average_precision", precision, (each["average_precision"] for each in samples))


def equal_models():
    """Two equally good models: the interval should hold 0, and a winner is a false verdict."""
    for rows in (30, 300):
        found = defaultdict(list)
        for _ in range(REPEATS // 2):
            actual = np.arange(rows) % 3 == 0
            shared = actual * 1.5 + random.normal(size=rows) * 0.7
            models = {name: 1 / (1 + np.exp(0.75 - shared - random.normal(size=rows) * 0.7)) for name in "ab"}
            tally = Tally.from_rows(actual, scores=models, positive=True)
            for lead in ("recall", "precision", "f1"):
                on_lead, on_auc = evaluate(tally, Goal(lead=lead)).comparisons
                found[f"paired {lead}"].append(on_lead)
            found["paired roc_auc"].append(on_auc)
            classes = np.arange(rows) % 4
            guesses = {n: np.where(random.random(rows) < 0.7, classes, random.integers(4, size=rows)) for n in "ab"}
            tally = Tally.from_rows(classes, predicted=guesses)
            found["paired macro_f1"] += evaluate(tally, Goal(lead="macro_f1")).comparisons
            separate = {name: Counts.of(Cells(*random.multinomial(rows, [0.25, 0.15, 0.1, 0.5]))) for name in "ab"}
            for lead in ("recall", "f1"):
                found[f"unpaired {lead}"] += evaluate(separate, Goal(lead=lead)).comparisons
        for name, comparisons in found.items():
            tested = [each for each in comparisons if each.p is not None]
            rates[f"difference, {name}"].append(np.mean([each.low <= 0 <= each.high for each in tested]))
            rates[f"false winner, {name}"].append(np.mean([each.winner is not None for each in tested]))


def equal_groups():
    for count, size in [(2, 200), (10, 40), (50, 20)]:
        gaps = []
        for _ in range(REPEATS // 2):
            actual = random.random(count * size) < 0.5
            predicted = {"model": actual ^ (random.random(count * size) < 0.2)}
            tally = Tally.from_rows(actual, predicted=predicted, positive=True, groups=np.arange(count * size) % count)
            gaps.append(any(each.code == "group_gap" for each in evaluate(tally).advice.findings))
        rates["false group gap"].append(np.mean(gaps))


def noise(subjects, shared):
    """Standard normal noise, with this share of its variance common to a subject's rows."""
    common = random.normal(size=subjects.max() + 1)[subjects]
    return shared**0.5 * common + (1 - shared) ** 0.5 * random.normal(size=len(subjects))


def two_equal_models(actual, subjects, shared, skill=1.0, /, **sampling):
    """Tallies of scores and of three classes, with two groups in which the models do equally well."""
    common, groups = noise(subjects, shared), subjects % 2
    errors = {name: (common + noise(subjects, shared)) / 2**0.5 for name in "ab"}
    chances = {name: 1 / (1 + np.exp((0.5 - actual) * 1.8 * skill - error)) for name, error in errors.items()}
    classes = np.where(actual, 0, random.integers(1, 3, len(actual)))
    guesses = {name: np.where(error < 0.7 * skill, classes, (classes + 1) % 3) for name, error in errors.items()}
    return (
        Tally.from_rows(actual, scores=chances, positive=True, groups=groups, **sampling),
        Tally.from_rows(classes, predicted=guesses, **sampling),
    )


def survey(rows, spread, harder=0.0):
    """Log-normal weights. The heavier rows may be the harder ones."""
    heaviness = random.normal(size=rows)
    weights, skill = np.exp(spread * heaviness), 1 - harder * heaviness
    return two_equal_models(random.random(rows) < 0.3, np.arange(rows), 0, skill, weights=weights)


def thinned(rows, kept):
    """One negative in every `kept` was sampled, and stands for them all."""
    actual = random.random(rows) < 0.5
    return two_equal_models(actual, np.arange(rows), 0, 1.5, weights=np.where(actual, 1, kept))


def clustered(count, each, shared, is_uneven=False, spread=0.0):
    """Subjects differ in their share of positives, in how they are scored, and in how hard they are."""
    subjects = np.repeat(np.arange(count), random.geometric(1 / each, count) if is_uneven else each)
    skill = 1 + shared * random.normal(size=count)[subjects]
    weights = random.lognormal(0, spread, count)[subjects]
    return two_equal_models(noise(subjects, shared) > 0.5, subjects, shared, skill, subjects=subjects, weights=weights)


def cross_validated(cases, folds, repeats):
    """Each repeat deals the same cases into new folds, and predicts them nearly as before."""
    case = np.tile(np.arange(cases), repeats)
    dealt = np.concatenate([random.permutation(cases) % folds for _ in range(repeats)])
    repeat = {REPEAT: Dimension(np.repeat(np.arange(repeats), cases), list(map(str, range(repeats))))}
    tallies = two_equal_models((random.random(cases) < 0.3)[case], case, 0.9, folds=dealt)
    return [replace(tally, dimensions={**tally.dimensions, **repeat}) for tally in tallies]


def sampled(design, draw, size):
    """Whole reports on samples of this size, against the truth from a sample a thousand times as large."""
    truths = [evaluate(replace(each, models=each.models[:1])).models[0].metrics for each in draw(size * 1000)]
    found, verdicts = defaultdict(list), defaultdict(list)
    for _ in range(WHOLE_REPORTS):
        scored, classified = draw(size)
        reports = {lead: evaluate(scored, Goal(lead=lead)) for lead in ("recall", "f1")}
        reports["macro_f1"] = evaluate(classified, Goal(lead="macro_f1"))
        for key in (*SAMPLED_KEYS, "macro_f1"):
            found[key] += [model.metrics[key] for model in reports["macro_f1" if key == "macro_f1" else "f1"].models]
        for key, pair in {pair.metric: pair for each in reports.values() for pair in each.comparisons}.items():
            verdicts[f"false winner, {key}"].append(pair.winner is not None)
        findings = reports["f1"].advice.findings
        verdicts["false group gap"].append(any(each.code == "group_gap" and each.model == "a" for each in findings))
    for key, estimates in found.items():
        record(f"{design}: {key}", truths[key == "macro_f1"][key].value, estimates)
    for name, given in verdicts.items():
        rates[f"{design}: {name}"].append(np.mean(given))


def weights():
    sampled("weights", partial(survey, spread=0.5), 100)
    sampled("weights", partial(survey, spread=1.0), 500)
    sampled("weights", partial(survey, spread=1.0, harder=0.3), 500)
    sampled("weights", partial(thinned, kept=20), 200)


def subjects():
    sampled("subjects", partial(clustered, each=10, shared=0.3), 15)
    sampled("subjects", partial(clustered, each=40, shared=0.6), 50)
    sampled("subjects", partial(clustered, each=8, shared=0.5, is_uneven=True), 60)
    sampled("subjects", partial(clustered, each=5, shared=0.5, spread=0.7), 100)


def folds():
    sampled("folds", partial(cross_validated, folds=5, repeats=1), 300)
    sampled("folds", partial(cross_validated, folds=10, repeats=1), 60)
    sampled("folds", partial(cross_validated, folds=5, repeats=3), 150)
    for count, repeats in [(5, 1), (10, 3)]:
        winners = []
        for _ in range(WHOLE_REPORTS):
            both, _ = cross_validated(300, count, repeats)
            apart = {model.name: replace(both, models=[model]) for model in both.models}
            winners.append(evaluate(apart, Goal(lead="accuracy")).comparisons[0].winner is not None)
        rates["folds: false winner, by fold alone"].append(np.mean(winners))


STUDIES = (four_cells, many_classes, scores, equal_models, equal_groups, weights, subjects, folds)

if __name__ == "__main__":
    for study in STUDIES:
        if study.__name__ in sys.argv[1:] or not sys.argv[1:]:
            study()
    print("| Interval or verdict | Lowest | Median | Highest |\n|---|---|---|---|")
    for name, found in rates.items():
        print(f"| {name} | {min(found):.1%} | {np.median(found):.1%} | {max(found):.1%} |")
