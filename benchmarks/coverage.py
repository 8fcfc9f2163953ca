"""How often each 95% interval holds the true value, and how often a verdict is given on no real difference.

Run: python -m benchmarks.coverage
"""

from collections import defaultdict
from statistics import NormalDist

import numpy as np

from metrics import Counts, Goal, evaluate
from metrics.inference.sample import Sample
from metrics.measures.definitions import METRICS, NEED_BASE_RATE
from metrics.measures.many_classes import KEYS, Matrix
from metrics.measures.ranking import Ranking, Side
from metrics.tally import Tally
from metrics.values import Cells

REPEATS = 1000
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


if __name__ == "__main__":
    for study in (four_cells, many_classes, scores, equal_models, equal_groups):
        study()
    print("| Interval or verdict | Lowest | Median | Highest |\n|---|---|---|---|")
    for name, found in rates.items():
        print(f"| {name} | {min(found):.1%} | {np.median(found):.1%} | {max(found):.1%} |")
