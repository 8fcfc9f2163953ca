"""The one entry point: evidence and a goal in, a report out."""

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING

from metrics.advice import findings, hollow_wins, lead, verdict
from metrics.goal import Goal, UnfitGoalError
from metrics.inference.comparison import Contest, is_tuned
from metrics.inference.meetings import Meet, Meeting, Retuned
from metrics.measures import two_class
from metrics.measures.definitions import direction
from metrics.records import replace
from metrics.report import ModelReport, Report, Rows
from metrics.results.advice import Advice, Finding, Lead
from metrics.results.comparison import Comparison
from metrics.values import Counts, Rates, Summary

Totals = Counts | Rates | Summary  # evidence with no rows behind it, which needs no NumPy to recognise

if TYPE_CHECKING:
    from metrics.tally import Tally

    Evidence = Totals | Tally


def evaluate(
    evidence: "Evidence | Mapping[str, Evidence]",
    goal: Goal | None = None,
    *,
    rivals: bool = True,
    unanswered: Mapping[str, float] | None = None,
) -> Report:
    """Score counts, rates, a printed summary or a tally, or compare several of them by name.

    Models of one tally are compared row by row. Anything else is compared as separate samples, or fold by fold.
    Without `rivals`, the results are of different tasks, and are not compared at all.
    `unanswered` gives, by name, the share of cases that were left out for want of an answer. A bar allows for them.
    """
    goal = Goal() if goal is None else goal
    sources = evidence if isinstance(evidence, Mapping) else {"model": evidence}
    _check_arguments(sources, goal)
    _check_baseline(model_names(sources), goal, rivals=rivals)
    asked, goal = goal, _with_top_k(sources, goal)
    by_source = [_reports(name, source, goal, alone=len(sources) == 1) for name, source in sources.items()]
    models = [model for reports in by_source for model in reports]
    rows = Rows(used=sum(map(_rows, sources.values())))
    gaps = _gaps(sources, by_source, unanswered or {})
    if len(models) > 1 and not rivals:
        return _tasks(models, asked, rows, gaps)
    _check_alike(models)

    chosen = lead.choose(models, asked)
    found = [each for model in models for each in findings.find(findings.Scored(model, goal, chosen, len(models)))]
    advice = _advice(models, goal, chosen, found)
    comparisons: list[Comparison] = []
    against_baseline = None
    if len(models) > 1:
        meet = _meetings(list(sources.values()), by_source, goal)
        contest = Contest(models, meet, lead.contested(models, goal, chosen), goal.cost, goal.prevalence)
        comparisons, advice = _compared(contest, advice)
        if goal.baseline is not None:
            against_baseline = replace(contest, key=lead.against_baseline(models, goal, chosen))
    judged = verdict.of_rivals(models, goal, against_baseline, advice.ranking, gaps) if goal.has_bar else None
    return Report(goal=asked, rows=rows, models=models, comparisons=comparisons, advice=advice, verdict=judged)


def _with_top_k(sources: "Mapping[str, Evidence]", goal: Goal) -> Goal:
    """Models are comparable only at one k, so it is settled for all of them first."""
    tallies = [each for each in sources.values() if not isinstance(each, Totals)]
    if not (tallies or goal.top_k):
        return goal
    from metrics.from_outputs import top_k_of  # NumPy, which four counts do without

    return goal.model_copy(update={"top_k": top_k_of(tallies, goal)})


def _kind(model: ModelReport) -> str:
    if model.label_sets is not None:
        return "label sets"
    return "two classes" if model.per_class is None else "many classes"


def model_names(sources: "Mapping[str, Evidence]") -> list[str]:
    """As the report will give them."""
    return [each for name, source in sources.items() for each in _names(name, source, alone=len(sources) == 1)]


def _names(name: str, source: "Evidence", *, alone: bool) -> list[str]:
    if isinstance(source, Totals) or (len(source.models) == 1 and not alone):
        return [name]
    return [model.name if alone else f"{name}: {model.name}" for model in source.models]


def _check_arguments(sources: Mapping[str, object], goal: object) -> None:
    """The obvious first try is scikit-learn's: the labels, and then the predictions."""
    uncounted = [each for each in sources.values() if not isinstance(each, Totals)]
    if isinstance(goal, Goal) and sources and not uncounted:
        return
    from metrics.tally import Tally  # NumPy, which four counts do without

    if not (isinstance(goal, Goal) and sources and all(isinstance(each, Tally) for each in uncounted)):
        raise ValueError(
            "evaluate takes Counts, Rates, a Summary or a Tally, and then a Goal. For labels and predictions, call "
            'bot.ask(actual=y, predicted=p), or evaluate(Tally.from_rows(y, predicted={"model": p}, positive=1))'
        )


def _check_baseline(names: list[str], goal: Goal, *, rivals: bool) -> None:
    if goal.baseline is None:
        return
    if len(names) == 1 or not rivals:
        raise UnfitGoalError("baseline_needs_rival")
    if goal.baseline not in names:
        raise UnfitGoalError("unknown_baseline", value=goal.baseline, names=names)


def _check_alike(models: list[ModelReport]) -> None:
    """Rivals must be of one kind, and rates with no counts behind them cannot be tested."""
    if len(set(map(_kind, models))) != 1 or (len(models) > 1 and any(model.rates for model in models)):
        raise UnfitGoalError("unlike_results")


def _advice(models: list[ModelReport], goal: Goal, chosen: Lead, found: list[Finding]) -> Advice:
    return Advice(
        use_case=goal.use_case,
        lead=chosen.key,
        partner=chosen.partner,
        basis=chosen.basis,
        group_metrics=chosen.group_metrics,
        ranking=[model.name for model in models],
        set_aside=[],
        findings=sorted(found, key=lambda each: -each.severity),
    )


def _compared(contest: Contest, advice: Advice) -> tuple[list[Comparison], Advice]:
    models = contest.models
    also_auc = contest.key != "roc_auc" and all("roc_auc" in m.metrics and len(m.classes) == 2 for m in models)
    on_auc = Contest(models, contest.meet, "roc_auc").comparisons() if also_auc else []
    hollow = list(hollow_wins.find(contest, advice.partner, on_auc))
    set_aside = {each.model for each in hollow} | {m.name for m in models if m.threshold and not m.threshold.reached}
    if not all(model.has_one_class for model in models):  # on one class, a model that always names it is perfect
        set_aside |= {model.name for model in models if model.has_one_class}
    comparisons = contest.comparisons(set_aside)
    ranking = contest.ranking(comparisons, set_aside)
    if contest.metric:
        comparisons = [_with_trade(contest, pair) if ranking[0] in (pair.a, pair.b) else pair for pair in comparisons]
    added = {
        "compared_on": contest.key,
        "standings": {model.name: contest.estimate(model) for model in models},
        "ranking": ranking,
        "set_aside": sorted(set_aside),
        "findings": sorted(advice.findings + hollow, key=lambda each: -each.severity),
    }
    return comparisons + on_auc, advice.model_copy(update=added)


def _with_trade(contest: Contest, pair: Comparison) -> Comparison:
    if pair.ahead is None:
        return pair
    names = [model.name for model in contest.models]
    behind = pair.b if pair.ahead == pair.a else pair.a
    return pair.model_copy(update={"trade": contest.trade(names.index(pair.ahead), names.index(behind))})


def _tasks(models: list[ModelReport], goal: Goal, rows: Rows, gaps: verdict.Unanswered) -> Report:
    """Tasks of one kind share a lead metric, so that they can be read down one column."""
    by_name: dict[str, Lead] = {}
    for kind in set(map(_kind, models)):
        alike = [model for model in models if _kind(model) == kind]
        by_name |= dict.fromkeys((model.name for model in alike), lead.choose(alike, goal, rivals=False))
    standings = {model.name: model.in_use(by_name[model.name].key) for model in models}

    def strength(model: ModelReport) -> float:
        value = standings[model.name].value
        return float("inf") if value is None else value * direction(by_name[model.name].key)

    weakest_first = sorted(models, key=strength)
    tasks = {model.name: by_name[model.name] for model in weakest_first}
    found = [
        each for m in weakest_first for each in findings.find(findings.Scored(m, goal, tasks[m.name], len(models)))
    ]
    advice = _advice(models, goal, by_name[models[0].name], found)
    advice = advice.model_copy(update={"tasks": tasks, "standings": standings})
    judged = verdict.of_tasks(weakest_first, goal, gaps) if goal.has_bar else None
    return Report(goal=goal, rows=rows, models=models, comparisons=[], advice=advice, verdict=judged)


def _reports(name: str, source: "Evidence", goal: Goal, *, alone: bool) -> list[ModelReport]:
    if isinstance(source, Counts | Rates):
        if goal.cut.is_set:
            raise UnfitGoalError("cut_needs_scores")
        if isinstance(source, Rates):
            return [two_class.from_rates(name, source, goal)]
        return [two_class.from_counts(name, source, goal)]

    from metrics import from_summary, from_tally  # NumPy, which four counts do without

    if isinstance(source, Summary):
        return [from_summary.report(name, source, goal)]
    named = zip(from_tally.reports(source, goal), _names(name, source, alone=alone), strict=True)
    return [report.model_copy(update={"name": own}) for report, own in named]


def _rows(source: "Evidence") -> int:
    if isinstance(source, Counts | Rates):
        return int(source.cells.total) if isinstance(source, Counts) else 0
    return sum(each.rows for each in source.classes) if isinstance(source, Summary) else source.rows


def _gaps(
    sources: "Mapping[str, Evidence]", by_source: list[list[ModelReport]], left_out: Mapping[str, float]
) -> verdict.Unanswered:
    """A model has not answered the cases that no model did, nor those of its tally that only its rivals did."""
    gaps = {}
    for (name, source), reports in zip(sources.items(), by_source, strict=True):
        for model in reports:
            answered = 1.0 if isinstance(source, Totals) else model.rows / source.rows
            gaps[model.name] = 1 - answered * (1 - left_out.get(name, 0.0))
    return gaps


def _meetings(sources: "list[Evidence]", by_source: list[list[ModelReport]], goal: Goal) -> Meet:
    places = [(source, i) for source, reports in enumerate(by_source) for i in range(len(reports))]
    tallies = {}
    for index, (source, reports) in enumerate(zip(sources, by_source, strict=True)):
        if len(reports) > 1 and not isinstance(source, Totals):
            from metrics.inference.same_rows import SameRows  # which one model does without

            tallies[index] = SameRows(source, reports, goal)

    @cache
    def retuned(index: int, place: int) -> Retuned | None:
        source, report = sources[index], by_source[index][place]
        if isinstance(source, Totals) or not is_tuned(report):
            return None
        from metrics.inference.retuning import alone  # NumPy, which four counts do without

        return alone(source, place, report, goal)

    @cache
    def meet(a: int, b: int) -> Meeting:
        (source, first), (other, second) = places[a], places[b]
        if source == other:
            return tallies[source].meet(first, second)
        apart = retuned(source, first), retuned(other, second)
        return Meeting(by_source[source][first], by_source[other][second], retuned=apart)

    return meet
