"""All that Slack needs of an answer. The report and the rows behind it can be large, and stay in the worker.

Workers import this module, so it loads none of Slack's libraries.
"""

import io
from collections.abc import Sequence

from bot.answer import Answer, answer
from bot.limits import MEGABYTE
from bot.listed import ListedRows
from bot.reading import Uploads
from bot.reply.chart import Chart
from bot.reply.parts import Reply
from bot.request.request import Request
from bot.request.use_cases import UseCases
from bot.slack.failures import SlackFailure
from metrics.records import Struct

LONGEST_ALT_TEXT = 1_000
MAX_LIST_MB = 100  # an upload is held in the memory of the process that answers everyone


class Attachment(Struct, frozen=True):
    filename: str
    title: str
    content: bytes
    alt: str = ""  # only a picture has one


class Wanted(Struct, frozen=True):
    everything: bool = False
    rows: bool = False  # as a CSV file, if the answer lists any
    page: bool = False


class Scored(Struct, frozen=True):
    reply: Reply
    request: Request  # with its words matched to the file's columns
    charts: Sequence[Chart]
    documents: Sequence[Attachment]
    lists_rows: bool
    has_one_model: bool
    files_are_in_thread: bool = True


def score(request: Request, use_cases: UseCases, uploads: Uploads | None, wanted: Wanted) -> Scored:
    answered = answer(request, use_cases, uploads, everything=wanted.everything)
    rows = answered.rows if answered.rows and answered.rows.listing.total else None
    documents = [_csv(rows)] if rows and wanted.rows else []
    if wanted.page:
        documents.append(_page(answered, uploads))
    is_alone = answered.wording is not None and len(answered.wording.report.models) == 1
    return Scored(
        answered.reply,
        answered.request,
        answered.charts,
        documents,
        lists_rows=rows is not None,
        has_one_model=is_alone,
    )


def draw_charts(charts: Sequence[Chart]) -> list[Attachment]:
    from bot.render.charts import draw

    return [Attachment(each.filename, each.title, each.png, each.alt[:LONGEST_ALT_TEXT]) for each in map(draw, charts)]


def _csv(rows: ListedRows) -> Attachment:
    written = io.BytesIO()
    rows.write_csv(written)
    if written.tell() > MAX_LIST_MB * MEGABYTE:
        raise SlackFailure("list_too_large", rows=rows.listing.total, limit=MAX_LIST_MB)
    return Attachment(rows.file_name, rows.file_name, written.getvalue())


def _page(answered: Answer, uploads: Uploads | None) -> Attachment:
    from bot.render.report import checksums, page

    html = page(answered, checksums(uploads.files if uploads else []))
    return Attachment("report.html", "report.html", html.encode())
