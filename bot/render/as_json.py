"""A report or an error as JSON, for programs."""

import json
from collections.abc import Sequence

from msgspec import to_builtins
from pydantic import Field

from bot.answer import Answer
from bot.errors import InputError, Question
from bot.reply import working
from bot.reply.failures import failure_example, failure_message
from bot.reply.report_words import ReportWords
from bot.reply.sections import findings, sources
from bot.request.option_table import UNUSED
from bot.request.request import Request
from metrics import Report
from metrics.values import Frozen


class ColumnRole(Frozen):
    name: str
    role: str
    file: str


class ReadingSummary(Frozen):
    actual: str | None
    predicted: list[str]
    scores: list[str]
    positive: str | None
    columns: list[ColumnRole]
    notes: list[str]


class RequestSummary(Frozen):
    language: str
    options: dict[str, str]
    unused: list[str]


class WordedReport(Report):
    request: RequestSummary
    reading: ReadingSummary
    working: list[str] | None
    error: dict[str, str] | None = Field(default=None, exclude_if=lambda error: error is None)


def answer_json(answer: Answer, failure: InputError | None = None) -> str:
    """`failure` is that of saving or posting the answer."""
    failed = {"error": _refusal(failure, answer.request)} if failure else {}
    if answer.wording is None:
        return json.dumps(_without_report(answer) | failed, indent=2)
    # Every character beyond ASCII is escaped, so that a label cannot drive the terminal that shows this.
    return worded_report(answer, answer.wording).model_copy(update=failed).model_dump_json(indent=2, ensure_ascii=True)


def worded_report(answer: Answer, wording: ReportWords) -> WordedReport:
    readings = list(answer.readings.values())
    reading = ReadingSummary(
        actual=readings[0].actual if readings else None,
        predicted=[name for each in readings for name in each.predicted],
        scores=[name for each in readings for name in each.scores],
        positive=readings[0].positive if readings else None,
        columns=[
            ColumnRole(name=name, role=role, file=file)
            for file, each in answer.readings.items()
            for name, role in each.columns
        ],
        notes=sources.in_full(wording, answer.readings),
    )
    lines = working.lines(wording) if wording.request.show == "working" else None
    return WordedReport(
        request=_summary(answer.request, answer.unused),
        **{**dict(wording.report), "advice": _worded_advice(wording), "reading": reading, "working": lines},
    )


def error_json(error: InputError, request: Request) -> str:
    asked = _summary(request).model_dump()
    if isinstance(error, Question):
        message = failure_message(error, request.language)
        question = {"option": error.option, "choices": error.choices, "message": message}
        return json.dumps({"question": question, "request": asked}, indent=2)
    return json.dumps({"error": _refusal(error, request), "request": asked}, indent=2)


def _refusal(error: InputError, request: Request) -> dict[str, str]:
    language = request.language
    return {
        "code": error.code,
        "message": failure_message(error, language),
        "example": failure_example(error, language),
    }


def _summary(request: Request, unused: Sequence[str] = ()) -> RequestSummary:
    options = {name: value for name, value in request.options.items() if name != UNUSED}
    return RequestSummary(language=request.language, options=options, unused=list(unused or request.unused))


def _worded_advice(wording: ReportWords) -> object:
    advice = wording.report.advice
    worded = [each.model_copy(update={"text": findings.text(wording, each)}) for each in advice.findings]
    return advice.model_copy(update={"findings": worded})


def _without_report(answer: Answer) -> dict[str, object]:
    asked = _summary(answer.request, answer.unused).model_dump()
    if answer.rows:  # of a file with no outcomes. The rows themselves go only to --out
        return {"listing": answer.rows.listing.model_dump(mode="json"), "request": asked}
    guide: dict[str, object] = {
        "guide": {"title": answer.reply.title, "parts": to_builtins(answer.reply.parts)},
        "request": asked,
    }
    if use_case := answer.use_case:
        guide["advice"] = {"use_case": use_case.key, "lead": use_case.lead, "partner": use_case.partner, "findings": []}
    return guide
