"""How often the intervals of class scores, grades, label sets and deferral hold the truth, and how often one of two
equal models is called the winner. Every sample goes through `metrics.evaluate`.

Run: python -m benchmarks.simulations.many_classes [--samples 1000] [--only WORDS]
"""

import argparse
from collections import defaultdict
from functools import partial

import numpy as np

from metrics import Goal, evaluate
from metrics.outputs import ClassScores, LabelSets, Scale
from metrics.records import replace
from metrics.tally import SUBJECT, Dimension, Model, Tally, Weights

SEED = 2027
VERY_MANY = 400_000
ROWS_A_SUBJECT = 6
KEYS = {
    "scores": ("roc_auc", "log_loss", "top_k_accuracy"),
    "grades": ("quadratic_kappa", "linear_kappa", "within_one", "mean_absolute_error", "mean_signed_error"),
    "sets": ("exact_match", "micro_precision", "micro_recall", "micro_f1", "macro_f1"),
}


def scores(random, ease, models, *, shares, skill, sharpness=1.0):
    count = len(shares)
    actual, found = random.choice(count, len(ease[0]), p=shares), []
    shared = random.standard_normal((len(actual), count))
    for name in range(models):
        noise = 0.8 * shared + 0.6 * random.standard_normal(shared.shape)
        chances = np.exp(sharpness * skill * (noise + np.eye(count)[actual] * (skill + ease[name])[:, None])) * shares
        chances /= chances.sum(axis=1, keepdims=True)
        by_class = ClassScores(chances, np.arange(count), are_chances=True)
        found.append(Model(str(name), chances.argmax(axis=1), class_scores=by_class, confidence=chances.max(axis=1)))
    return _tally(count, actual, found)


def grades(random, ease, models, *, shares, noise, wild=0.02):
    count, found = len(shares), []
    actual = random.choice(count, len(ease[0]), p=shares)
    for name in range(models):
        near = (
            (actual + 0.1 + 0.4 * ease[name] + noise * random.standard_normal(len(actual))).round().clip(0, count - 1)
        )
        anywhere = random.integers(count, size=len(actual))
        found.append(Model(str(name), np.where(random.random(len(actual)) < wild, anywhere, near).astype(int)))
    return replace(
        _tally(count, actual, found), scale=Scale(np.arange(count, dtype=float), list(map(str, range(count))))
    )


def sets(random, ease, models, *, shares, missed, added):
    """Some rows are hard for every label at once, which is why the row is the unit."""
    count, rows = len(shares), len(ease[0])
    truth, bits = random.random((rows, count)) < shares, 1 << np.arange(count)
    hardness, found = random.exponential(size=(rows, 1)), []
    for name in range(models):
        chance = np.where(truth, missed, added) * hardness * np.exp(-ease[name])[:, None]
        found.append(Model(str(name), (truth ^ (random.random(truth.shape) < chance)) @ bits))
    owner, label = np.nonzero(np.arange(1 << count)[:, None] & bits)
    every_set = LabelSets(label, np.searchsorted(owner, np.arange((1 << count) + 1)))
    return replace(_tally(count, truth @ bits, found), sets=every_set)


def _tally(count, actual, models):
    return Tally(list(map(str, range(count))), False, actual, np.ones(len(actual), dtype=int), models)


def draw(make, design, random, rows, models=1):
    """A subject is easy or hard for each model in its own way, and heavy rows are harder."""
    subjects = np.arange(rows) // ROWS_A_SUBJECT
    weights = random.choice([1.0, 2.0, 6.0], rows, p=[0.6, 0.3, 0.1])
    ease = {
        "plain": np.zeros((models, rows)),
        "weights": np.tile(-0.1 * weights, (models, 1)),
        "subjects": 0.7 * random.standard_normal((models, subjects[-1] + 1))[:, subjects],
    }[design]
    tally = make(random, ease, models)
    if design == "weights":
        return replace(tally, weights=Weights(weights, weights**2, weights))
    return replace(tally, dimensions={SUBJECT: Dimension(subjects)}) if design == "subjects" else tally


UNEVEN = np.array([0.45, 0.3, 0.15, 0.1])
MODELS = {
    "scores, fair": partial(scores, shares=UNEVEN, skill=1.3),
    "scores, strong": partial(scores, shares=UNEVEN, skill=3.0),
    "scores, overconfident": partial(scores, shares=np.full(10, 0.1), skill=2.5, sharpness=2.0),
    "grades, fair": partial(grades, shares=[0.1, 0.15, 0.2, 0.25, 0.3], noise=0.9),
    "grades, strong": partial(grades, shares=[0.6, 0.2, 0.1, 0.06, 0.04], noise=0.35),
    "sets, fair": partial(sets, shares=np.array([0.5, 0.3, 0.3, 0.2, 0.1]), missed=0.3, added=0.08),
    "sets, strong": partial(sets, shares=np.array([0.5, 0.3, 0.3, 0.2, 0.1, 0.1, 0.05]), missed=0.06, added=0.01),
    "sets, rare labels": partial(sets, shares=0.5 / np.arange(1, 13) ** 1.3, missed=0.3, added=0.01),
}
SIZES = {"plain": (40, 150, 1000), "weights": (200,), "subjects": (180,)}


def coverage(name, design, rows, samples, very_many=VERY_MANY):
    """By metric, the share of samples whose interval holds its value in a very large one."""
    random, keys = np.random.default_rng([SEED, rows]), KEYS[name.partition(",")[0]]
    large = draw(MODELS[name], design, random, very_many)
    truth, held = evaluate(large).models[0].metrics, defaultdict(list)
    for _ in range(samples):
        model = evaluate(draw(MODELS[name], design, random, rows)).models[0]
        for key in (key for key in keys if model.metrics[key].value is not None):
            held[key].append(model.metrics[key].low <= truth[key].value <= model.metrics[key].high)
        if model.deferral and model.deferral.helps:
            chosen = model.deferral.chosen
            held["deferral"].append(
                chosen.accuracy.low <= _accuracy_from(large, chosen.confidence) <= chosen.accuracy.high
            )
    return {key: np.mean(each) for key, each in held.items() if len(each) >= samples / 5}


def _accuracy_from(tally, cut):
    model = tally.models[0]
    weights = (model.confidence >= cut) * (tally.weights.total if tally.weights else 1.0)
    return np.average(model.predicted == tally.actual, weights=weights)


def false_claims(name, design, rows, samples):
    """By metric, how often one of two equal models wins; and how often a confidence that means nothing is trusted."""
    random, found = np.random.default_rng([SEED, rows, 1]), defaultdict(list)
    keys = [
        key
        for key in KEYS[name.partition(",")[0]]
        if key not in ("mean_signed_error", "micro_precision", "micro_recall")
    ]
    for _ in range(samples):
        tally = draw(MODELS[name], design, random, rows, models=2)
        if tally.models[0].confidence is not None:
            tally = replace(tally, models=[replace(each, confidence=random.random(rows)) for each in tally.models])
        for key in keys:
            report = evaluate(tally, Goal(lead=key))
            found[key].append(report.comparisons[0].winner is not None)
        found["deferral"].append(bool(report.models[0].deferral and report.models[0].deferral.helps))
    return {key: np.mean(each) for key, each in found.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=1000)
    parser.add_argument("--only", default="", help="the lines that hold these words")
    asked = parser.parse_args()
    lines = [
        (study, name, design, rows)
        for study in (coverage, false_claims)
        for name in MODELS
        for design in SIZES
        for rows in SIZES[design]
    ]
    for study, name, design, rows in lines:
        title = f"{study.__name__} {name}, {design}, {rows} rows"
        if asked.only in title and (study is coverage or ("fair" in name and rows < 1000)):
            found = study(name, design, rows, asked.samples)
            print(f"{title}: {', '.join(f'{key} {value:.1%}' for key, value in found.items())}", flush=True)


if __name__ == "__main__":
    main()
