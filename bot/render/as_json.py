"""A report or an error as JSON, for programs."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from bot.answer import Answer
from bot.errors import InputError, Question
from bot.reply import working
from bot.reply.failures import failure_example, failure_message
from bot.reply.report_words import ReportWords
from bot.reply.sections import findings, sources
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


def answer_json(answer: Answer, request: Request) -> str:
    if answer.wording is None:
        return _guide_json(answer, request)
    wording, report = answer.wording, answer.wording.report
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
    worded = WordedReport(
        request=_summary(request, answer.unused),
        **{**dict(report), "advice": _worded_advice(wording), "reading": reading, "working": lines},
    )
    # Every character beyond ASCII is escaped, so that a label cannot drive the terminal that shows this.
    return worded.model_dump_json(indent=2, ensure_ascii=True)


def error_json(error: InputError, request: Request) -> str:
    message, asked = failure_message(error, request.language), _summary(request).model_dump()
    if isinstance(error, Question):
        question = {"option": error.option, "choices": error.choices, "message": message}
        return json.dumps({"question": question, "request": asked}, indent=2)
    refusal = {"code": error.code, "message": message, "example": failure_example(error, request.language)}
    return json.dumps({"error": refusal, "request": asked}, indent=2)


def _summary(request: Request, unused: Sequence[str] = ()) -> RequestSummary:
    return RequestSummary(language=request.language, options=dict(request.options), unused=list(unused))


def _worded_advice(wording: ReportWords) -> object:
    advice = wording.report.advice
    worded = [each.model_copy(update={"text": findings.text(wording, each)}) for each in advice.findings]
    return advice.model_copy(update={"findings": worded})


def _guide_json(answer: Answer, request: Request) -> str:
    guide: dict[str, object] = {
        "guide": {"title": answer.reply.title, "parts": [asdict(part) for part in answer.reply.parts]},
        "request": _summary(request).model_dump(),
    }
    if use_case := answer.use_case:
        guide["advice"] = {"use_case": use_case.key, "lead": use_case.lead, "partner": use_case.partner, "findings": []}
    return json.dumps(guide, indent=2)
