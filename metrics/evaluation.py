"""The one entry point: evidence and a goal in, a report out."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from metrics.advice import findings, hollow_wins, lead
from metrics.goal import Goal, UnfitGoalError
from metrics.inference.comparison import Contest, PairedTest
from metrics.inference.intervals import Ends
from metrics.measures import two_class
from metrics.measures.definitions import Metric
from metrics.report import Advice, Comparison, ModelReport, Report, Rows
from metrics.values import Counts, Rates

if TYPE_CHECKING:
    from metrics.tally import Tally

    Evidence = Counts | Rates | Tally


def evaluate(evidence: "Evidence | Mapping[str, Evidence]", goal: Goal | None = None) -> Report:
    """Score counts, rates or a tally, or compare several of them by name.

    Models of one tally are compared row by row. Anything else is compared as separate samples.
    """
    goal = goal or Goal()
    sources = evidence if isinstance(evidence, Mapping) else {"model": evidence}
    by_source = [_reports(name, source, goal, alone=len(sources) == 1) for name, source in sources.items()]
    models = [model for reports in by_source for model in reports]
    if len({model.per_class is None for model in models}) != 1 or (len(models) > 1 and any(m.rates for m in models)):
        raise UnfitGoalError("unlike_results")

    chosen = lead.choose(models, goal)
    found = [each for model in models for each in findings.find(findings.Subject(model, goal, chosen))]
    contest = Contest(models, lead.contested(models, goal, chosen), goal.cost, goal.prevalence)
    comparisons: list[Comparison] = []
    set_aside: set[str] = set()
    if len(models) > 1:
        paired = _paired_tests(list(sources.values()), by_source)
        also_auc = contest.key != "roc_auc" and all("roc_auc" in model.metrics for model in models)
        on_auc = Contest(models, "roc_auc").comparisons(paired) if also_auc else []
        hollow = list(hollow_wins.find(contest, chosen.partner, on_auc))
        found += hollow
        set_aside = {each.model for each in hollow} | {
            m.name for m in models if m.threshold and not m.threshold.reached
        }
        comparisons = contest.comparisons(paired, set_aside) + on_auc

    advice = Advice(
        use_case=goal.use_case,
        lead=chosen.key,
        partner=chosen.partner,
        basis=chosen.basis,
        compared_on=contest.key if comparisons else None,
        ranking=contest.ranking(set_aside),
        set_aside=sorted(set_aside),
        findings=sorted(found, key=lambda each: -each.severity),
    )
    rows = Rows(used=sum(reports[0].rows for reports in by_source))
    return Report(rows=rows, models=models, comparisons=comparisons, advice=advice)


def _reports(name: str, source: "Evidence", goal: Goal, *, alone: bool) -> list[ModelReport]:
    if isinstance(source, Counts | Rates):
        if goal.cut.is_set:
            raise UnfitGoalError("cut_needs_scores")
        if isinstance(source, Rates):
            return [two_class.from_rates(name, source, goal)]
        return [two_class.from_counts(name, source, goal)]

    from metrics import from_tally  # NumPy, which four counts do without

    reports = [from_tally.report(source, model, goal) for model in source.models]
    if alone:
        return reports
    return [r.model_copy(update={"name": name if len(reports) == 1 else f"{name}: {r.name}"}) for r in reports]


def _paired_tests(sources: "list[Evidence]", by_source: list[list[ModelReport]]) -> PairedTest:
    """A test for any two models, by their places in the report. It gives None unless they share their rows."""
    places = [(source, i) for source, reports in enumerate(by_source) for i in range(len(reports))]
    tests = {}
    for index, (source, reports) in enumerate(zip(sources, by_source, strict=True)):
        if len(reports) > 1 and not isinstance(source, Counts | Rates):
            from metrics.inference.paired import SameRows  # SciPy, which one model does without

            tests[index] = SameRows(source, reports)

    def test(a: int, b: int, key: str, metric: Metric | None) -> tuple[Ends, float] | None:
        (source, first), (other, second) = places[a], places[b]
        return tests[source].test(first, second, key, metric) if source == other else None

    return test
