"""The one orchestrator: a request in, an answer out. Slack and the terminal both call it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from bot import evidence
from bot.errors import InputError, Question
from bot.listed import ListedRows, may_do_without_outcomes
from bot.reading import Reading, Uploads
from bot.reply import talk
from bot.reply.parts import Reply
from bot.reply.report_reply import report_reply
from bot.reply.report_words import ReportWords
from bot.reply.sections import listing, words
from bot.request import bars, options
from bot.request.request import Request
from bot.request.use_cases import Recognition, UseCase, UseCases, words_for
from bot.wording.catalogue import Words
from metrics import Goal, evaluate
from metrics.goal import USUAL_MARGIN, UnfitGoalError
from metrics.records import Struct, field, replace
from metrics.report import Rows
from metrics.results.verdict import Outcome

if TYPE_CHECKING:
    from bot.reply.chart import Chart
    from bot.tables.planning import Opened


class Answer(Struct, frozen=True):
    reply: Reply
    request: Request  # with its words matched to the file's columns
    use_case: UseCase | None = None
    wording: ReportWords | None = None
    readings: Mapping[str, Reading] = field(default_factory=dict)
    unused: Sequence[str] = ()  # clauses that came to nothing, and words that named no use
    reworded: Callable[[ReportWords], Reply] | None = None  # the reply in more or less detail, with no second pass
    rows: ListedRows | None = None

    @property
    def outcome(self) -> Outcome | None:
        """None with no bar."""
        verdict = self.wording.report.verdict if self.wording else None
        return verdict.outcome if verdict else None

    @property
    def charts(self) -> list["Chart"]:
        from bot.reply.pictures import charts_for  # which a terminal seldom needs

        return charts_for(self.wording) if self.wording else []


def answer(
    request: Request, use_cases: UseCases, uploads: Uploads | None = None, *, everything: bool = False
) -> Answer:
    """Raises InputError for a request that has to be refused, or that needs a question answered first."""
    has_table = uploads is not None and bool(uploads.files or request.pasted)
    if has_table and request.typed:
        raise InputError("counts_and_file")
    files = evidence.opened(request, uploads) if uploads and has_table else {}

    def answer_to(request: Request) -> Answer:
        if uploads and files:
            return _with_tables(request, files, uploads, use_cases, everything)
        return _without_a_table(bars.claimed(request), use_cases, everything)

    if use_cases.is_all_that_is_said(request):
        return answer_to(request)
    from bot.request.conversation import answered  # the grammar, which options alone do without
    from bot.request.understanding import understand

    columns = evidence.column_names(files) if files else None
    while True:  # until no question is left that a later message has answered
        try:
            return answer_to(understand(request, use_cases, columns))
        except Question as question:
            if (settled := answered(request, question.option, question.choices)) is None:
                raise
            request = settled


def warm_up() -> None:
    """Load now what a file will need, so that the first one does not wait for it."""
    for module in (
        "bot.tables.reader",
        "bot.tables.column_names",
        "bot.request.conversation",
        "metrics.from_tally",
        "metrics.inference.same_rows",
        "fastexcel",
    ):
        import_module(module)


def _without_a_table(request: Request, use_cases: UseCases, everything: bool) -> Answer:
    if bare := next((each for each in request.table.where if each.bare), None):
        raise options.unknown(bare.column)
    recognition = use_cases.recognise(request)
    if not request.typed:
        return Answer(talk.reply(request, recognition, use_cases, everything=everything), request, recognition.use_case)
    return _scored(request, evidence.typed(request, recognition.use_case), recognition, use_cases, everything)


def _with_tables(request: Request, files: "Opened", uploads: Uploads, use_cases: UseCases, everything: bool) -> Answer:
    recognition = use_cases.recognise(request)
    asked, tables = evidence.for_listing(request, files)
    try:
        found = evidence.tables(asked, tables, uploads, recognition.use_case, use_cases)
    except bars.NoSuchColumnError as missing:
        return _with_tables(bars.claimed(request, str(missing)), files, uploads, use_cases, everything)
    except InputError as error:
        return _contacts(error, request, tables, recognition.use_case, use_cases, everything)
    return _scored(asked, found, recognition, use_cases, everything)


def _scored(
    request: Request, found: evidence.Gathered, recognition: Recognition, use_cases: UseCases, everything: bool
) -> Answer:
    try:
        goal = _goal(request, recognition.use_case, found)
        report = evaluate(found.evidence, goal, rivals=found.are_rivals, unanswered=found.unanswered)
        listed = None
        if request.table.keeps_rows:
            from bot.second_look.scored import at_rows

            report, listed = at_rows(request, found.evidence, found.results, report)
    except UnfitGoalError as unfit:
        raise _refusal(unfit, found.readings) from None
    used = sum(each.used for each in found.readings.values())  # paired models share cases, but each had its own lines
    rows = Rows(used=used or report.rows.used, left_out=sum(each.left_out for each in found.readings.values()))
    wording = ReportWords(report.model_copy(update={"rows": rows}), request, recognition.use_case, everything)
    worded = partial(report_reply, readings=found.readings, recognition=recognition, use_cases=use_cases, rows=listed)
    unused = [*request.unused, *recognition.unknown]
    return Answer(worded(wording), request, recognition.use_case, wording, found.readings, unused, worded, listed)


def _contacts(
    error: InputError, request: Request, files: "Opened", use_case: UseCase | None, known: UseCases, everything: bool
) -> Answer:
    """A table with no outcomes cannot be scored, but it can say who is flagged. Any other error stands."""
    if not may_do_without_outcomes(request, error):
        raise error
    from bot.second_look.unscored import without_outcomes

    try:
        found = without_outcomes(request, error, files, evidence.wanted(request, use_case, known))
    except UnfitGoalError as unfit:
        raise _refusal(unfit, {}) from None
    if found is None:
        raise error
    reply = listing.without_outcomes(words_for(use_case, request.language), found, everything=everything)
    reply = replace(reply, parts=[*words.not_used(Words(request.language), request), *reply.parts])
    return Answer(reply, request, use_case, unused=request.unused, rows=found.rows)


def _refusal(unfit: UnfitGoalError, readings: Mapping[str, Reading]) -> InputError:
    code = unfit.code
    if isinstance(names := unfit.values.get("names"), list):
        return InputError(code, **unfit.values, example=options.write("baseline", names[0]))
    classes = [label for each in readings.values() for label in each.alternatives.get("positive", ())]
    if code in ("needs_two_classes", "unlike_results") and classes:
        return InputError(code, example=options.write("positive", classes[-1]))
    return InputError(code, **unfit.values)


def _goal(request: Request, use_case: UseCase | None, found: evidence.Gathered) -> Goal:
    usual = use_case if not request.metric else None
    return Goal(
        use_case=use_case.key if use_case else None,
        lead=usual.lead if usual else request.metric,
        partner=usual.partner if usual else None,
        lead_is_usual=usual is not None,
        confirm_positives=bool(use_case and use_case.confirm_positives),
        cost=request.cost,
        prevalence=request.prevalence,
        cut=request.cut,
        top_k=request.top_k,
        require={**(use_case.require if use_case else {}), **request.require},
        baseline=request.baseline and found.model_called(request.baseline),
        margin=USUAL_MARGIN if request.margin is None else request.margin,
    )
