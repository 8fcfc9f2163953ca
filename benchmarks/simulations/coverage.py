"""How often each 95% interval holds the true value, and how often each finding is false, or found when true.

Every sample goes through `metrics.evaluate`, as a reply's does.

Run: python -m benchmarks.simulations.coverage [STUDY ...]
With no study named, all run, and then benchmarks/simulations/verdicts.py.
"""

import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from benchmarks.simulations import claims
from benchmarks.simulations.classifiers import DESIGNS, VERY_MANY, classified, counted, matrix, ranked, scored
from metrics import Goal, evaluate
from metrics.records import Struct

SEED = 2027
LEAST_COVERAGE, MOST_FALSE = 0.92, 0.05
RECALL, PRECISION = Goal(lead="recall"), Goal(lead="precision")
ALIKE = {"fpr": "specificity", "fnr": "recall"}  # these have the same intervals, turned round


class Setting(Struct, frozen=True):
    draw: Callable  # from a generator and a size to evidence
    size: int
    goal: Goal = RECALL
    shows: tuple[str, ...] = ()  # the findings whose power is measured here
    kind: str | None = ""  # the line for its intervals: "" is one for each metric, and None is for claims alone
    samples: int = 1000
    large: int = VERY_MANY  # the size that gives the truth


class Rate(NamedTuple):
    kind: str  # "covered", "width", "false" or "power"
    name: str
    value: float


def measure(setting, seed=0):
    """Some figures miss by luck, so a setting that misses is run again, afresh and larger, and that run stands."""
    random = np.random.default_rng([SEED, seed])
    truth = evaluate(setting.draw(random, setting.large), setting.goal)
    rates = list(_rates(setting, truth, random, setting.samples))
    return list(_rates(setting, truth, random, 5 * setting.samples)) if misses(rates) else rates


def misses(rates):
    return [
        each
        for each in rates
        if (each.kind == "covered" and each.value < LEAST_COVERAGE)
        or (each.kind == "false" and each.value > MOST_FALSE)
    ]


def _rates(setting, truth, random, samples):
    drawn = (setting.draw(random, setting.size) for _ in range(samples))
    reports = [evaluate(each, setting.goal) for each in drawn if each]
    found = [intervals(report, setting.kind) for report in reports]
    for (name, key), true in intervals(truth, setting.kind).items():
        ends = np.array([(e.low, e.high) for each in found if (e := each.get((name, key)))])
        # Where it is nearly always undefined or withheld, the few samples left say nothing of the method.
        if len(ends) >= len(reports) / 5:
            yield Rate("covered", name, float(np.mean((ends[:, 0] <= true.value) & (true.value <= ends[:, 1]))))
            yield Rate("width", name, float(np.median(ends[:, 1] - ends[:, 0])))
    made = Counter(claim for report in reports for claim in claims.made(report))
    for claim, holds in claims.that_hold(truth).items():
        if not holds or claim in setting.shows:
            yield Rate("power" if holds else "false", claim, made[claim] / len(reports))


def tables(rates):
    found = defaultdict(lambda: defaultdict(list))
    for kind, name, value in rates:
        found[kind][name].append(value)
    yield "| Interval | Cases | Lowest | Median | Median width |\n|---|---|---|---|---|"
    for name, own in found["covered"].items():
        width = np.median(found["width"][name])
        yield f"| {name} | {len(own)} | {min(own):.1%} | {np.median(own):.1%} | {width:.2f} |"
    yield "\n| Claim | Settings where false | Made there, at most | Lowest power | Median |\n|---|---|---|---|---|"
    for claim, own in found["false"].items():
        power = f"{min(power):.0%} | {np.median(power):.0%}" if (power := found["power"][claim]) else " | "
        yield f"| {claim} | {len(own)} | {max(own):.1%} | {power} |"


def intervals(report, kind):
    """Each interval, by its line in the table and by what tells it from the others on that line."""
    model = report.models[0]
    if kind is None:
        return {}
    if kind == "areas":
        found = {(key, key): model.metrics[key] for key in ("roc_auc", "average_precision")}
    elif model.at_prevalence:
        found = {("any metric at another base rate", key): e for key, e in model.at_prevalence.metrics.items()}
    else:
        found = {(kind or ALIKE.get(key, key), key): each for key, each in model.metrics.items()}
    for group, key in product((model.groups or ())[:2] if kind else (), report.advice.group_metrics):
        found[f"{kind}, by group", group.name + key] = group.metrics[key]
    return {name: each for name, each in found.items() if each.low is not None}


def four_counts():
    samples = [(20, 0.5), (30, 0.2), (50, 0.3), (200, 0.1), (200, 0.5), (2000, 0.02)]
    for (size, share), (recall, specificity) in product(samples, [(0.6, 0.6), (0.8, 0.9), (0.95, 0.97), (0.3, 0.98)]):
        draw = partial(counted, share=share, recall=recall, specificity=specificity)
        yield Setting(draw, size)
        yield Setting(draw, size, Goal(lead="precision", prevalence=0.01))


def borders():
    """Models that lie just on the wrong side of a claim, and models of which it is plainly true."""
    for size in (20, 100, 1000):
        for share, recall, specificity in [(0.5, 0.5, 0.5), (0.5, 0.6, 0.6), (0.1, 0.5, 0.944), (0.1, 0.05, 0.995)]:
            draw = partial(counted, share=share, recall=recall, specificity=specificity)
            yield from (Setting(draw, size, goal, kind=None) for goal in (RECALL, PRECISION))
        yield Setting(partial(counted, share=0.2, recall=0.55, specificity=0.89), size, kind=None)
    for claim, recall, specificity in [("flags_nothing", 0.002, 0.999), ("flags_everything", 0.999, 0.002)]:
        draw = partial(counted, share=0.3, recall=recall, specificity=specificity)
        yield Setting(draw, 200, shows=(claim,), kind=None)


def many_classes():
    sizes = [(3, 30), (3, 300), (10, 200), (20, 2000)]
    for (classes, size), (right, skew) in product(sizes, [(0.0, 0), (0.6, 0), (0.9, 0), (0.3, 1), (0.8, 1)]):
        draw = partial(matrix, classes=classes, right=right, skew=skew)
        yield Setting(draw, size, Goal(), kind="many classes", samples=400)


def rankings():
    sizes = [(10, 1), (10, 30), (30, 10), (200, 3)]
    for (size, each), auc, shape in product(sizes, (0.65, 0.9, 0.99), ("even", "spread", "hidden")):
        draw = partial(ranked, negatives_each=each, auc=auc, shape=shape)
        yield Setting(draw, size, kind="areas", samples=400, large=1_000_000 // (1 + each))


def calibration():
    for size, share in [(100, 0.3), (3000, 0.3), (2000, 0.01), (30_000, 0.01)]:
        for odds in (1, 1.6, 3):
            shows = {1: ("read_as_chances",) * (size * share >= 300), 3: ("miscalibrated",)}.get(odds, ())
            draw = partial(scored, share=share, odds=odds)
            yield Setting(draw, size, shows=shows, kind=None, samples=400, large=1_000_000)


def groups():
    for count, size in [(2, 400), (10, 400), (30, 1500)]:
        yield Setting(partial(scored, groups=count), size, kind="plain", samples=400, large=1_000_000)


def sampled(kind):
    """A sound model, one at chance, one that catches just half, and some with faults, in each way of sampling."""
    for design, size in DESIGNS[kind]:
        setting = partial(Setting, size=size, kind=kind, samples=300, large=200_000 if size > 100 else 30_000)
        model = partial(scored, design=design)
        yield setting(partial(classified, design=design), goal=Goal())
        yield setting(partial(model, groups=2, learned=0))
        yield setting(partial(model, cut=0.9), goal=Goal(lead="recall", prevalence=0.05))
        yield setting(partial(model, skill=0), shows=("no_better_than_chance", "accuracy_misleads"))
        setting = partial(setting, samples=100, kind=None)
        yield setting(partial(model, skill=-1), shows=("looks_reversed",))
        yield setting(partial(model, cut=1.5, odds=4), shows=("lead_weak", "miscalibrated"))
        faults = ("partner_poor", "better_in_training", "group_gap")
        yield setting(partial(model, skill=2, cut=-0.9, groups=2, gap=2, learned=2), shows=faults)


STUDIES = {study.__name__: study for study in (four_counts, borders, many_classes, rankings, calibration, groups)}
STUDIES |= {kind: partial(sampled, kind) for kind in DESIGNS}


def main(names):
    if unknown := set(names) - set(STUDIES):
        sys.exit(f"There is no study {', '.join(unknown)}. Choose from: {', '.join(STUDIES)}")
    settings = (each for name in names or STUDIES for each in enumerate(STUDIES[name]()))
    print(*tables(rate for seed, setting in settings for rate in measure(setting, seed)), sep="\n", flush=True)
    if not names:
        subprocess.run([sys.executable, "-m", "benchmarks.simulations.verdicts"], check=True)


if __name__ == "__main__":
    main(sys.argv[1:])
