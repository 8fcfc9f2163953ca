"""What a report gains from its rows: weak spots, and a list."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from bot.errors import InputError
from bot.listed import ListedRows
from bot.request.request import Request
from bot.second_look import lists
from bot.tables.formats import files
from bot.tables.reader import Result
from bot.tables.rows.features import features_of
from bot.tables.rows.judged import Judged, judged_by
from metrics.analyses import causes
from metrics.analyses.slices.derived import Echoes
from metrics.analyses.slices.search import weak_spots
from metrics.outcomes import Outcomes
from metrics.report import ModelReport, Report
from metrics.results.slices import Search

if TYPE_CHECKING:
    from metrics.evaluation import Evidence


def at_rows(
    request: Request, evidence: "Mapping[str, Evidence]", results: Mapping[str, Result], report: Report
) -> tuple[Report, ListedRows | None]:
    """Both are about the model that the reply puts first, or the weakest task."""
    name = report.verdict.model if report.verdict and report.verdict.model else report.ranked[0].name
    name = next(iter(report.advice.tasks or [name]))
    model = next(each for each in report.models if each.name == name)
    if (judged := judged_by(name, evidence, results)) is None:
        if request.listed:
            raise InputError("list_needs_rows")
        return _with(report, model, slices=[], search=Search()), None
    outcomes, rows = Outcomes.of(judged.tally, model.threshold), None
    with files.named_failures():
        if request.searches:
            report = _searched(judged, outcomes, model, report)
        if request.listed:
            rows = lists.of_judged(request.listed, request, judged, outcomes, report.goal, name)
    return report.model_copy(update={"listing": rows and rows.listing}), rows


def _with(report: Report, model: ModelReport, **added: object) -> Report:
    models = [each.model_copy(update=added) if each is model else each for each in report.models]
    return report.model_copy(update={"models": models})


def _searched(judged: Judged, outcomes: Outcomes, model: ModelReport, report: Report) -> Report:
    lead = report.advice.tasks[model.name].key if report.advice.tasks else report.advice.lead
    features, skipped = features_of(judged)
    skipped |= {each.name: "derived" for each in filter(Echoes(outcomes).is_derived, features)}
    features = [each for each in features if each.name not in skipped]
    found = weak_spots(outcomes, features, lead, report.goal)
    search = Search(
        columns=[each.name for each in features],
        paired=found.paired,
        skipped=skipped,
        metrics=found.metrics,
        blind=found.blind,
        causes=causes.of_poor_score(outcomes, model, lead, report.goal),
    )
    return _with(report, model, slices=found.slices, search=search)
