"""Made-up classifiers whose true quality is known, and the ways in which their rows may have been sampled."""

from functools import partial
from statistics import NormalDist

import numpy as np

from metrics import Counts
from metrics.records import Struct, field, replace
from metrics.tally import REPEAT, Dimension, Tally
from metrics.values import Cells

VERY_MANY = 10**12


class Rows(Struct):
    """Rows before any model has scored them."""

    actual: np.ndarray
    noise: np.ndarray  # standard normal
    owner: np.ndarray  # the case or the subject, which a group never splits
    ease: object = 1.0  # what the model's skill is multiplied by
    columns: dict = field(default_factory=dict)
    repeat: np.ndarray | None = None


def noise(random, owner, shared):
    """Standard normal noise, with this share of its variance common to an owner's rows."""
    common = random.normal(size=owner.max() + 1)[owner]
    return shared**0.5 * common + (1 - shared) ** 0.5 * random.normal(size=len(owner))


def independent(random, size, share):
    return Rows(random.random(size) < share, random.normal(size=size), np.arange(size))


def survey(random, size, share, spread, harder=0.0):
    """Log-normal weights. The heavier rows may be the harder ones."""
    heaviness = random.normal(size=size)
    weights = {"weights": np.exp(spread * heaviness)}
    return replace(independent(random, size, share), ease=1 - harder * heaviness, columns=weights)


def thinned(random, size, share):
    """Negatives were thinned until they were as few as positives, and each stands for the rest."""
    rows = independent(random, size, 0.5)
    return replace(rows, columns={"weights": np.where(rows.actual, 1, (1 - share) / share)})


def clustered(random, size, share, each, shared, is_uneven=False, spread=0.0):
    """Subjects differ in their share of positives, in how they are scored, and in how hard they are."""
    owner = np.repeat(np.arange(size), random.geometric(1 / each, size) if is_uneven else each)
    actual = noise(random, owner, shared) < NormalDist().inv_cdf(share)
    columns = {"subjects": owner, "weights": random.lognormal(0, spread, size)[owner]}
    return Rows(actual, noise(random, owner, shared), owner, 1 + shared * random.normal(size=size)[owner], columns)


def cross_validated(random, size, share, folds, repeats=1):
    """Each repeat deals the same cases into new folds, and predicts them nearly as before."""
    owner = np.tile(np.arange(size), repeats)
    dealt = np.concatenate([random.permutation(size) % folds for _ in range(repeats)])
    actual, repeat = (random.random(size) < share)[owner], np.repeat(np.arange(repeats), size)
    return Rows(actual, noise(random, owner, 0.9), owner, 1.0, {"folds": dealt}, repeat)


# By kind, each way of sampling with its number of cases or subjects.
DESIGNS = {
    "plain": [(independent, 40), (independent, 400)],
    "weights": [
        (partial(survey, spread=0.5), 100),
        (partial(survey, spread=1.0), 500),
        (partial(survey, spread=1.0, harder=0.3), 500),
        (thinned, 200),
    ],
    "subjects": [
        (partial(clustered, each=10, shared=0.3), 15),
        (partial(clustered, each=40, shared=0.6), 50),
        (partial(clustered, each=8, shared=0.5, is_uneven=True), 60),
        (partial(clustered, each=5, shared=0.5, spread=0.7), 100),
    ],
    "folds": [
        (partial(cross_validated, folds=5), 300),
        (partial(cross_validated, folds=10), 60),
        (partial(cross_validated, folds=5, repeats=3), 150),
    ],
}


def scored(random, size, design=independent, share=0.3, skill=1.8, cut=0.0, odds=1.0, groups=0, gap=0.0, learned=None):
    """Labels and chances, for classes `skill` standard deviations apart.

    The chances are true ones with their odds multiplied by `odds`. The first group has `gap` less skill, and the
    training rows, if any, have `learned` more.
    """
    rows = design(random, size, share)
    group = rows.owner % groups if groups else None
    evidence = (rows.actual - 0.5) * (skill - (gap * (group == 0) if groups else 0)) * rows.ease + rows.noise
    chances = 1 / (1 + np.exp(-(abs(skill) or 1) * evidence) * (1 - share) / share / odds)
    if rows.actual.all() or not rows.actual.any():
        return None
    outputs = {"predicted": {"model": evidence > cut}, "scores": {"model": chances}}
    tally = _with_repeats(Tally.from_rows(rows.actual, positive=True, groups=group, **outputs, **rows.columns), rows)
    if learned is None:
        return tally
    return replace(tally, training=scored(random, size, design, share, skill + learned, cut))


def classified(random, size, design=independent):
    """Three classes, of which about three quarters are named rightly."""
    rows = design(random, size, 0.3)
    classes = np.where(rows.actual, 0, random.integers(1, 3, len(rows.actual)))
    guesses = np.where(rows.noise < 0.7 * rows.ease, classes, (classes + 1) % 3)
    return _with_repeats(Tally.from_rows(classes, predicted={"model": guesses}, **rows.columns), rows)


def _with_repeats(tally, rows):
    if rows.repeat is None:
        return tally
    repeat = Dimension(rows.repeat, [str(each) for each in range(rows.repeat.max() + 1)])
    return replace(tally, dimensions={**tally.dimensions, REPEAT: repeat})


def counted(random, size, share, recall, specificity):
    """Four counts. None if a class is missing, which no interval or claim is about."""
    chances = np.divide(Cells(recall, 1 - specificity, 1 - recall, specificity).at_prevalence(share), 2)
    cells = Cells(*random.multinomial(size, chances).tolist())
    return Counts.of(cells) if cells.positives and cells.negatives else None


def matrix(random, size, classes, right, skew):
    """A matrix whose classes shrink by Zipf's law. A share `right` is known, and the rest is guessed."""
    shares = 1 / np.arange(1, classes + 1) ** skew
    chances = (np.eye(classes) * right + (1 - right) / classes) * (shares / shares.sum())[:, None]
    cells = random.multinomial(size, chances.ravel()).reshape(classes, classes)
    return Tally.from_matrix(cells, [str(each) for each in range(classes)])


def ranked(random, size, negatives_each, auc, shape):
    """`size` positives, whose scores are as spread as the negatives', twice as spread, or partly just like theirs."""
    own, apart = random.normal(size=size), NormalDist().inv_cdf(auc)
    shapes = {
        "even": own + apart * 2**0.5,
        "spread": 2 * own + apart * 5**0.5,
        "hidden": own + 20 * (random.random(size) < 2 * auc - 1),
    }
    scores = np.append(shapes[shape], random.normal(size=size * negatives_each))
    actual = np.arange(len(scores)) < size
    return Tally.from_rows(actual, predicted={"model": scores > 1}, scores={"model": scores}, positive=True)
