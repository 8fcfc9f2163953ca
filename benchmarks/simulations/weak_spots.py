"""How often by=auto names a weak spot where there is none, and how often it names a planted pair first.

Run: python -m benchmarks.simulations.weak_spots [--runs 200] [--seed N] [--only WORD]
"""

import argparse
import secrets

import numpy as np

from metrics.analyses.slices.features import Feature, edges_for
from metrics.analyses.slices.search import weak_spots
from metrics.goal import Goal
from metrics.outcomes import Outcomes
from metrics.records import Struct, replace
from metrics.tally import REPEAT, Dimension, Tally

PLANTED = {"platform", "hour"}


class World(Struct, frozen=True):
    """Columns shift the mix of classes, and classes differ in difficulty. Neither is a weak spot."""

    rows: int = 8_000
    columns: int = 12
    classes: int = 2
    positives: float = 0.2
    missed: float = 0.15
    weights: str = ""
    unflagged: tuple[float, ...] = (1, 1, 1)  # how many such rows each sampled one stands for, on each platform
    subjects: int = 0
    alike: float = 0.3  # the correlation between two mistakes of one subject
    repeats: int = 1
    share: float = 0.07  # of the rows, in the planted pair
    planted: float = 0.65  # the rate of misses there


WORLDS = {
    "8,000 rows, 12 columns": World(),
    "10% positives": World(positives=0.1),
    "600 rows": World(rows=600, positives=0.4, share=0.25),
    "misses are rare": World(missed=0.01),
    "misses are usual": World(missed=0.6, planted=0.98),
    "two columns": World(columns=2),
    "500 columns": World(columns=500),
    "five classes": World(classes=5),
    "skewed weights": World(weights="skewed"),
    "weights by region": World(weights="region"),
    "flagged rows oversampled": World(weights="flags", unflagged=(3, 3, 3)),
    "flagged rows oversampled 20 times": World(weights="flags", unflagged=(20, 20, 20), missed=0.3, planted=0.9),
    "flagged rows oversampled unevenly": World(weights="flags", unflagged=(2, 20, 8)),
    "1,000 subjects": World(subjects=1000),
    "200 subjects": World(subjects=200),
    "200 subjects, a little alike": World(subjects=200, alike=0.05),
    "30 subjects": World(subjects=30),
    "subjects, skewed weights, five classes": World(subjects=1000, weights="skewed", classes=5),
    "five repeats": World(repeats=5),
}


def draw(world, random, *, planted):
    rows = world.rows
    sizes = random.lognormal(sigma=0.7, size=world.subjects)
    subject = random.choice(world.subjects, rows, p=sizes / sizes.sum()) if world.subjects else np.arange(rows)
    columns = {
        "platform": np.digitize(random.random(rows), [4 * world.share if world.share < 0.2 else 0.5, 0.8])[subject],
        "hour": random.integers(24, size=rows),
    }
    inside = (columns["platform"] == 0) & (columns["hour"] >= (18 if world.share < 0.2 else 12))
    for i in range(world.columns - 2):  # every other one is a fact about the subject
        values = random.lognormal(size=rows) if i % 3 else random.integers(3 + i % 20, size=rows)
        columns[f"x{i}"] = values[subject] if i % 2 else values

    actual, usual = _classes(world, random, columns["hour"])
    rate = np.where(inside & ((actual == 0) | (world.classes > 2)) & planted, world.planted, usual)
    if_cleared = np.array(world.unflagged)[columns["platform"]]
    odds = rate / (1 - rate) * np.where(actual == 0, 1 / if_cleared, if_cleared)  # among the rows that were sampled
    rate, luck = odds / (1 + odds), random.random(rows)
    if world.subjects:  # a row takes its subject's luck with this chance, which leaves each row's own rate as it is
        luck = np.where(random.random(rows) < world.alike**0.5, random.random(rows)[subject], luck)
    predicted = np.where(luck < rate, (actual + 1) % world.classes, actual)
    weights = {
        "skewed": random.lognormal(size=rows),
        "region": np.array([1.0, 20.0, 4.0])[columns["platform"]],
        "flags": np.where(predicted == 0, 1.0, if_cleared),
    }.get(world.weights)

    again = np.tile(np.arange(rows), world.repeats)
    tally = Tally.from_rows(
        actual[again],
        predicted={"model": predicted[again]},
        positive=0 if world.classes == 2 else None,
        weights=weights,
        subjects=subject if world.subjects else None,
    )
    if world.repeats > 1:
        tally = replace(tally, dimensions={REPEAT: Dimension(np.repeat(np.arange(world.repeats), rows))})
    return Outcomes(tally, None), [_feature(name, values[again]) for name, values in columns.items()]


def _classes(world, random, hour):
    """Each row's class, the positive one being 0, and the usual rate of mistakes in it."""
    if world.classes == 2:
        actual = (random.random(world.rows) >= world.positives * (0.5 + hour / 23)).astype(int)
        return actual, np.array([world.missed, 0.05])[actual]
    actual = np.where(random.random(world.rows) < hour / 40, 0, random.integers(world.classes, size=world.rows))
    return actual, np.linspace(0.35, 0.02, world.classes)[actual]


def _feature(name, values):
    if values.dtype.kind == "i" and name != "hour":
        return Feature(name, values.astype(np.uint8), [str(each) for each in range(values.max() + 1)])
    edges = edges_for(values.astype(float))
    return Feature(name, np.searchsorted(edges, values, side="right").astype(np.uint8), [None], edges)


def search(world, random, *, planted):
    return weak_spots(*draw(world, random, planted=planted), "f1", Goal())


def is_first(found):
    return bool(found.slices) and {each.column for each in found.slices[0].conditions} == PLANTED


def rates(world, runs, random):
    """Files with no weak spot that get one; the planted pair first; and another spot named beside it."""
    false = np.mean([bool(search(world, random, planted=False).slices) for _ in range(runs)])
    found = [search(world, random, planted=True) for _ in range(max(runs // 2, 1))]
    return false, np.mean(list(map(is_first, found))), np.mean([len(each.slices) > 1 for each in found])


def at_the_limit(runs, random):
    """How often a spot is found that is just as large as "could still hide" says."""
    blind = search(World(), random, planted=False).blind
    # The evening has more positives, so a tenth of them is fewer than a tenth of the rows.
    world = World(share=blind.share / 1.39, planted=blind.value)
    return blind.value, np.mean([bool(search(world, random, planted=True).slices) for _ in range(runs)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--only", default="")
    flags = parser.parse_args()
    print(f"Seed {flags.seed}\n\n| Files | False spot | Planted pair first | A second spot |\n|---|---|---|---|")
    for place, (name, world) in enumerate(WORLDS.items()):
        if flags.only in name:
            random = np.random.default_rng([flags.seed, place])
            runs = flags.runs // 5 if world.columns > 100 else flags.runs
            print(f"| {name} | {' | '.join(f'{each:.1%}' for each in rates(world, runs, random))} |", flush=True)
    if not flags.only:
        limit, found = at_the_limit(100, np.random.default_rng(flags.seed))
        print(f"\nA spot at the stated limit, {limit:.0%} missed, is found in {found:.0%}.")


if __name__ == "__main__":
    main()
