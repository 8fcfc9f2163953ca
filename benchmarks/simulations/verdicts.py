"""How often each verdict is false, and how often it is given where it is true.

Run: python -m benchmarks.simulations.verdicts [STUDY ...]

Every sample goes through `evaluate`, as a reply's does. Scores are normal with unit spread in each class, so the true
result of any cut is known exactly. False claims are counted where they are likeliest: with the truth just the wrong
side of the claim.
"""

import sys
import zlib
from collections.abc import Callable
from functools import partial
from statistics import NormalDist

import numpy as np

from metrics import Counts, Cut, Goal, evaluate
from metrics.advice import verdict
from metrics.analyses.decisions import cost_per_case
from metrics.measures.definitions import METRICS, direction
from metrics.records import Struct, replace
from metrics.tally import REPEAT, Dimension, Tally
from metrics.values import Cells

RUNS, POWER_RUNS, SECOND_RUNS = 200, 30, 1000
LOOK_AGAIN_ABOVE = 0.055
APART = 1.8  # between the classes' mean scores, which is a ROC AUC of 0.90
HAIR = 1e-9
below = NormalDist().cdf


class Rows(Struct, frozen=True):
    """A way of sampling. Its models share half of their noise, and each has its classes `apart`."""

    cases: int
    share: float = 0.3
    weighted: bool = False
    each: int = 1  # rows a subject, on average
    uneven: bool = False
    folds: int = 0
    repeats: int = 1

    def __str__(self):
        parts = [f"{self.cases:,} {'uneven ' * self.uneven}{'subjects' if self.each > 1 else 'rows'}"]
        parts += [f"{self.share:.0%} positive"] * (self.share != 0.3) + ["weights"] * self.weighted
        return ", ".join(parts + ["folds"] * bool(self.folds) + ["repeats"] * (self.repeats > 1))

    def draw(self, random, *apart, as_chances=False):
        sizes = random.geometric(1 / self.each, self.cases) if self.uneven else self.each
        subjects = np.repeat(np.arange(self.cases), sizes)
        case = np.tile(np.arange(len(subjects)), self.repeats)

        def noise():
            own = random.normal(size=len(subjects))
            return ((own + random.normal(size=self.cases)[subjects]) / 2**0.5 if self.each > 1 else own)[case]

        actual = np.zeros(1)
        while min(actual.sum(), (1 - actual).sum()) < 2 * self.repeats:
            actual = (noise() < NormalDist().inv_cdf(self.share)).astype(int)
        common, scores = noise(), {}
        for name, gap in zip("abcdefgh", apart, strict=False):
            own = noise() if self.repeats == 1 else 0.96 * noise() + 0.28 * random.normal(size=len(case))
            margin = (actual - 0.5) * gap + (common + own) / 2**0.5
            scores[name] = 1 / (1 + np.exp(-margin)) if as_chances else margin
        tally = Tally.from_rows(
            actual,
            scores=scores,
            positive=1,
            weights=random.lognormal(0, 0.7, len(subjects))[case] if self.weighted else None,
            subjects=subjects[case] if self.each > 1 else None,
            folds=random.permutation(len(case)) % self.folds if self.folds else None,
        )
        repeat = Dimension(np.arange(len(case)) // len(subjects), list(map(str, range(self.repeats))))
        return replace(tally, dimensions={**tally.dimensions, REPEAT: repeat}) if self.repeats > 1 else tally

    def truth(self, cut, apart=APART):
        recall, specificity = below(apart / 2 - cut), below(apart / 2 + cut)
        return Cells(recall, 1 - specificity, 1 - recall, specificity).at_prevalence(self.share)


SMALL, PLAIN, LARGE, RARE = Rows(40), Rows(170), Rows(2000), Rows(1000, 0.05)
WEIGHTS, REPEATS = Rows(600, weighted=True), Rows(300, folds=5, repeats=3)
FEW_SUBJECTS, SUBJECTS = Rows(15, each=10), Rows(60, each=8, uneven=True)
TUNINGS = {
    "`min-recall=95%`": Goal(cut=Cut(min_recall=0.95)),
    "`min-specificity=99%`": Goal(cut=Cut(min_specificity=0.99)),
    "`min-precision=90%`": Goal(cut=Cut(min_precision=0.9)),
    "margins, `metric=recall`": Goal(lead="recall"),
    "`min-recall=100%`": Goal(cut=Cut(min_recall=1)),
    "`cost=5`": Goal(cost=(5, 1)),
    "`threshold=best`": Goal(lead="f1", cut=Cut(threshold="best")),
    "`prevalence=1% min-recall=80%`": Goal(prevalence=0.01, cut=Cut(min_recall=0.8)),
}


class Setting(Struct, frozen=True):
    """Each trial takes a random generator. One says whether a false claim was made, and the other a true one."""

    claim: str
    sample: str
    false: Callable
    true: Callable

    def rate(self, trial, runs):
        random = np.random.default_rng(zlib.crc32(f"{self.claim} {self.sample} {runs}".encode()))
        return float(np.mean([bool(trial(random)) for _ in range(runs)]))

    def false_rate(self):
        """Some settings come out high by luck, so a high one is run again, afresh and larger, and that run stands."""
        rate = self.rate(self.false, RUNS)
        return self.rate(self.false, SECOND_RUNS) if rate > LOOK_AGAIN_ABOVE else rate


def _outcome_is(outcome, draw, goal, random, *, rivals=True):
    return evaluate(draw(random), goal, rivals=rivals).verdict.outcome == outcome


def _both_ways(name, sample, draw, goal, key, truth, room):
    """The bar is a hair the wrong side of the truth, and then `room` the right side."""
    for outcome, way in (("passes", direction(key)), ("fails", -direction(key))):
        bars = truth + way * HAIR, min(max(truth - way * room, 0.001), 0.999 if truth < 1 else np.inf)
        trials = (partial(_outcome_is, outcome, draw, goal.model_copy(update={"require": {key: b}})) for b in bars)
        yield Setting(f"{outcome}: {name}", f"{key}, {sample}", *trials)


def _counts(cases, truth, random):
    while True:
        cells = Cells(*random.multinomial(cases, np.divide(truth, truth.total)).tolist())
        if cells.positives and cells.negatives:
            return Counts.of(cells)


def bars_on_counts():
    for rows, apart in ((SMALL, APART), (PLAIN, 3.5), (RARE, APART)):
        truth = rows.truth(0, apart)
        draw = partial(_counts, rows.cases, truth)
        for key, metric in ((key, METRICS[key]) for key in METRICS if key not in ("specificity", "fnr")):
            room = metric.of(truth) / 2 if key.startswith("lr_") else 0.1
            yield from _both_ways("four counts", rows, draw, Goal(), key, metric.of(truth), room)
        for key in ("precision", "f1", "mcc"):
            value = METRICS[key].at(0.01).of(truth)
            yield from _both_ways("at `prevalence=1%`", rows, draw, Goal(prevalence=0.01), key, value, value / 2)


def bars_on_rows():
    for rows in (SMALL, RARE, WEIGHTS, FEW_SUBJECTS, SUBJECTS, REPEATS):
        name = "rows" if rows in (SMALL, RARE) else "weights, subjects or repeats"
        truths = {key: METRICS[key].of(rows.truth(0)) for key in ("recall", "precision")}
        draw = partial(lambda rows, random: rows.draw(random, APART, as_chances=True), rows)
        for key, truth in {**truths, "roc_auc": below(APART / 2**0.5)}.items():
            yield from _both_ways(name, rows, draw, Goal(), key, truth, 0.1)


def bars_on_classes():
    for count, cases in ((3, 45), (5, 500)):
        chances = (np.eye(count) * 0.7 + 0.3 / count) / count

        def draw(random, cases=cases, chances=chances):
            matrix = random.multinomial(cases, chances.ravel()).reshape(chances.shape)
            return Tally.from_matrix(matrix, list(map(str, range(len(matrix)))))

        for key, truth in (("accuracy", chances.trace()), ("macro_f1", chances.trace()), ("kappa", 0.7)):
            yield from _both_ways("many classes", f"{cases} rows", draw, Goal(), key, truth, 0.1)


def several_bars():
    truth = PLAIN.truth(0)
    recall = METRICS["recall"].of(truth)

    def five(random):
        return {name: _counts(500, truth, random) for name in "abcde"}

    def trials(outcome, bars, **rivals):
        return (partial(_outcome_is, outcome, five, Goal(require={"recall": bar}), **rivals) for bar in bars)

    yield Setting("passes: any of five models", "500 rows", *trials("passes", (recall + HAIR, recall - 0.1)))
    yield Setting("fails: any of five tasks", "500 rows", *trials("fails", (recall - HAIR, recall + 0.1), rivals=False))
    keys = ("recall", "specificity", "precision", "npv")
    goals = (Goal(require={key: METRICS[key].of(truth) + room for key in keys}) for room in (-HAIR, 0.05))
    one = partial(_counts, 500, truth)
    yield Setting("fails: any of four bars", "500 rows", *(partial(_outcome_is, "fails", one, goal) for goal in goals))


def bars_on_tuned_cuts():
    def trial(rows, goal, key, bar, outcome, is_true, random):
        report = evaluate(rows.draw(random, APART), goal.model_copy(update={"require": {key: bar}}))
        meets = METRICS[key].of(rows.truth(report.models[0].threshold.value)) >= bar
        return report.verdict.outcome == outcome and (meets == (outcome == "passes")) == is_true

    asks = ((TUNINGS["`threshold=best`"], "f1", 0.72), (Goal(cut=Cut(min_recall=0.9)), "specificity", 0.68))
    for rows in (PLAIN, LARGE, SUBJECTS):
        for goal, key, bar in asks:
            for outcome, room in (("passes", -0.1), ("fails", 0.1)):
                false = partial(trial, rows, goal, key, bar, outcome, False)
                true = partial(trial, rows, goal, key, bar + room, outcome, True)
                yield Setting(f"{outcome}: a tuned cut", f"{key}, {rows}", false, true)


def baselines():
    """The new model's recall, or its AUC, is worse by just the margin, better by 5 points, or worse by 15."""

    def trial(rows, key, outcome, lead, random):
        scale = 2 if key == "recall" else 2**0.5
        apart = scale * NormalDist().inv_cdf(below(APART / scale) + lead)
        return _outcome_is(outcome, lambda _: rows.draw(random, APART, apart, as_chances=True), goals[key], random)

    goals = {key: Goal(lead=key, baseline="a") for key in ("recall", "roc_auc")}
    for rows in (SMALL, LARGE, SUBJECTS):
        for key in goals:
            for outcome, lead in (("passes", 0.05), ("fails", -0.15)):
                trials = (partial(trial, rows, key, outcome, each) for each in (-0.02, lead))
                yield Setting(f"{outcome}: against a baseline", f"{key}, {rows}", *trials)


def _winner(rows, goal, gain, random, *, as_chances=False, apart=False):
    """Any winner where `gain` is 0, and otherwise the right one."""
    draw = partial(rows.draw, random, as_chances=as_chances)
    evidence = {"a": draw(APART + gain), "b": draw(APART)} if apart else draw(APART + gain, APART)
    winner = evaluate(evidence, goal).comparisons[0].winner
    return winner == "a" if gain else winner is not None


def _winners(claim, sample, rows, goal, **how):
    return Setting(claim, sample, *(partial(_winner, rows, goal, gain, **how) for gain in (0, 0.8)))


def tuned_winners():
    for place, (name, goal) in enumerate(TUNINGS.items()):
        for rows in (SMALL, PLAIN, LARGE, WEIGHTS, SUBJECTS, REPEATS) if place < 4 else (PLAIN, FEW_SUBJECTS):
            yield _winners(f"winner: {name}", str(rows), rows, goal)
    for name in ("`min-recall=95%`", "`cost=5`"):
        yield _winners("winner: tuned on separate samples", name, Rows(600), TUNINGS[name], apart=True)

    def against_labels(rows, gain, random):
        """The rival has only labels, from the cut that is truly best on balanced accuracy."""
        tally = rows.draw(random, APART + gain, APART)
        tuned, rival = tally.models
        rival = replace(rival, predicted=(rival.scores < 0).astype(int), scores=None)
        return (
            evaluate(replace(tally, models=[tuned, rival]), Goal(lead="balanced_accuracy")).comparisons[0].winner == "a"
        )

    for rows in (PLAIN, LARGE):
        yield Setting("winner: tuned, against labels", str(rows), *(partial(against_labels, rows, g) for g in (0, 0.8)))


def untuned_winners():
    for rows in (PLAIN, WEIGHTS, FEW_SUBJECTS, SUBJECTS, Rows(50, each=40), REPEATS):
        for key in ("recall", "f1", "roc_auc") if rows in (PLAIN, SUBJECTS) else ("recall", "roc_auc"):
            claim = "winner: with subjects" if rows.each > 1 else "winner: at the usual cut"
            yield _winners(claim, f"{key}, {rows}", rows, Goal(lead=key), as_chances=True)
    for rows in (PLAIN, LARGE):
        yield _winners("winner: `top=`", str(rows), rows, Goal(lead="recall", cut=Cut(top=rows.cases // 5)))


def trades():
    """The first model catches more. Its false alarms are as common as the second's, or twice as common."""

    def trial(cases, fpr, random):
        truths = {"a": Cells(0.9, fpr, 0.1, 1 - fpr), "b": Cells(0.7, 0.1, 0.3, 0.9)}
        pair = evaluate({n: _counts(cases, each, random) for n, each in truths.items()}, Goal(lead="recall"))
        return pair.comparisons[0].trade

    for cases in (20, 200, 2000):
        yield Setting("a trade", f"{cases:,} rows", partial(trial, cases, 0.1), partial(trial, cases, 0.2))


def promises():
    def trial(rows, goal, is_true, random):
        cut = evaluate(rows.draw(random, 2.5), goal).models[0].threshold
        promised = cut.value if cut.assured else cut.safe and cut.safe.threshold
        return promised is not None and _keeps(rows.truth(promised, 2.5), goal.cut.targets, goal) == is_true

    asks = {
        "`min-recall=90%`": Goal(cut=Cut(min_recall=0.9)),
        "`min-specificity=95%`": Goal(cut=Cut(min_specificity=0.95)),
        "`min-precision=80%`": Goal(cut=Cut(min_precision=0.8)),
        "`prevalence=1% min-precision=90%`": Goal(prevalence=0.01, cut=Cut(min_precision=0.9)),
        "`prevalence=5% min-precision=40%`": Goal(prevalence=0.05, cut=Cut(min_precision=0.4)),
        "two targets": Goal(cut=Cut(min_recall=0.7, min_specificity=0.8)),
    }
    for name, goal in asks.items():
        for rows in (PLAIN, LARGE, WEIGHTS, SUBJECTS, REPEATS):
            yield Setting(f"a safe cut: {name}", str(rows), *(partial(trial, rows, goal, t) for t in (False, True)))


def _keeps(truth, targets, goal):
    return all(METRICS[key].at(goal.prevalence).of(truth) >= target for key, target in targets.items())


def offered_cuts():
    goal = Goal(use_case="dropout", lead="recall")

    def point(rows, is_true, random):
        points = evaluate(rows.draw(random, APART, as_chances=True), goal).models[0].operating_points
        if not (points and (last := points[-1]).assured):
            return False
        return (
            _keeps(rows.truth(np.log(last.threshold / (1 - last.threshold))), {"recall": last.target}, goal) == is_true
        )

    def moved(rows, default_cut, random):
        """The best cut on balanced accuracy is 0."""
        tally = rows.draw(random, APART)
        tally = replace(tally, models=[replace(tally.models[0], default_cut=default_cut)])
        found = evaluate(tally, goal).models[0].recommended
        return found and found.action == "move" and (not default_cut or abs(found.threshold) < default_cut)

    for rows in (PLAIN, LARGE, WEIGHTS, SUBJECTS, REPEATS):
        yield Setting("an operating point", str(rows), partial(point, rows, False), partial(point, rows, True))
        yield Setting("move the cut", str(rows), partial(moved, rows, 0.0), partial(moved, rows, 1.0))


def costs():
    def cheapest(rows, ratio, prevalence, is_tuned, is_true, random):
        goal = Goal(cost=(ratio, 1), prevalence=prevalence, cut=Cut(threshold=None if is_tuned else 0.0))
        model = evaluate(rows.draw(random, APART), goal).models[0]
        c, cost = rows.truth(model.threshold.value), cost_per_case(goal.cost).at(prevalence)
        everyone, nobody = Cells(c.positives, c.negatives, 0, 0), Cells(0, 0, c.positives, c.negatives)
        totals = {"model": cost.of(c), "flag_everyone": cost.of(everyone), "flag_nobody": cost.of(nobody)}
        named = model.costs.cheapest
        return named in totals and (totals[named] <= min(totals.values())) == is_true

    def pays_off(cases, apart, random):
        found = evaluate(_counts(cases, Rows(cases, 0.5).truth(0, apart), random)).models[0].break_even
        return found.sure and found.exists

    for rows in (SMALL, PLAIN, WEIGHTS, SUBJECTS):
        for prevalence in (None, 0.01):
            real = rows.truth(0).at_prevalence(prevalence)
            even, clear = real.fp / real.tp * (1 - HAIR), real.negatives / real.positives
            for is_tuned in (False, True):
                claim = "cheapest" + ", at a tuned cut" * is_tuned + ", at `prevalence=1%`" * bool(prevalence)
                false = partial(cheapest, rows, even / (1 + is_tuned), prevalence, is_tuned, False)
                yield Setting(claim, str(rows), false, partial(cheapest, rows, clear, prevalence, is_tuned, True))
    for cases in (20, 200, 2000):
        yield Setting("a range that pays off", f"{cases:,} rows", *(partial(pays_off, cases, a) for a in (0, APART)))


STUDIES = (
    bars_on_counts,
    bars_on_rows,
    bars_on_classes,
    several_bars,
    bars_on_tuned_cuts,
    baselines,
    tuned_winners,
    untuned_winners,
    trades,
    promises,
    offered_cuts,
    costs,
)


def main(names=()):
    """Prints a line for each claim, over its settings. Power needs less precision, and gets fewer runs."""
    verdict.MOST_TIMES_THE_CASES = 0  # the search for how many more cases is slow, and changes no outcome
    chosen = [study for study in STUDIES if study.__name__ in names or not names]
    if chosen:
        print("| Claim | Settings | False, median | False, highest | Power, lowest | Median | Highest |")
        print("|---|---|---|---|---|---|---|")
    for study in chosen:
        claims = {}
        for each in study():
            rates = each.false_rate(), each.rate(each.true, POWER_RUNS)
            print(f"{each.claim}; {each.sample}: false {rates[0]:.1%}, power {rates[1]:.0%}", file=sys.stderr)
            claims.setdefault(each.claim, []).append(rates)
        for claim, rates in claims.items():
            false, power = np.array(rates).T
            figures = [f"{each:.1%}" for each in (np.median(false), false.max())]
            figures += [f"{each:.0%}" for each in (power.min(), np.median(power), power.max())]
            print(f"| {claim} | {len(rates)} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
