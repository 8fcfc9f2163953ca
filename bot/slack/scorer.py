"""A ticket becomes an answer: typed counts on the spot, and tables in a worker."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from slack_sdk import WebClient

from bot.answer import answer, warm_up
from bot.limits import MAX_JOB_SECONDS, MEGABYTE
from bot.reading import Upload, Uploads
from bot.render.blocks import Ticket
from bot.reply.chart import Chart
from bot.request.language import language_of
from bot.request.parser import parse, spell
from bot.request.request import Request
from bot.slack import worker_tasks
from bot.slack.access import Asker, permitted_files
from bot.slack.download import Downloader
from bot.slack.failures import SlackFailure
from bot.slack.files import SlackFile
from bot.slack.scratch import job_folder
from bot.slack.settings import Settings
from bot.slack.worker_tasks import Scored
from bot.slack.workers import Worker, Workers
from bot.wording.catalogue import Words

if TYPE_CHECKING:
    from bot.render.charts import Picture

CHARTS_WAITING = 200
SHORT_TEXT = 2_000  # characters that take a few milliseconds to parse


@dataclass
class Order:
    """One person's request on its way to an answer."""

    asker: Asker
    ticket: Ticket
    language: str
    attached: Sequence[SlackFile] = ()  # the files of the message that asks
    decode: Callable[[], Ticket] | None = None  # gives the ticket, once the request has been acknowledged
    status: Callable[[Words], str] = field(default=lambda words: words("slack.progress.waiting"))

    @property
    def user(self) -> str:
        return self.asker.user

    @property
    def is_short(self) -> bool:
        return len(self.ticket.text) + sum(map(len, self.ticket.changes.values())) <= SHORT_TEXT

    def settled(self, request: Request) -> Ticket:
        return self.ticket.model_copy(update={"text": spell(request), "changes": {}})

    def progress(self) -> str:
        return self.status(Words(self.language))


class Scorer:
    def __init__(self, settings: Settings, client: WebClient) -> None:
        self.use_cases = settings.use_cases()
        self._settings = settings
        self._client = client
        self._downloader = Downloader(settings)
        self._readers = Workers(settings.confusion_workers, settings.confusion_queue, warm_up)
        self._painters = Workers(1, CHARTS_WAITING, worker_tasks.warm_up_charts)

    @property
    def waiting(self) -> int:
        return self._readers.waiting

    def order(self, asker: Asker, ticket: Ticket) -> Order:
        return Order(asker, ticket, language_of(ticket.text[:SHORT_TEXT], self._settings.confusion_lang))

    def read(self, order: Order) -> Request:
        """The request, with the ticket's changes made. One of them may be the language."""
        if order.decode:
            order.ticket, order.decode = order.decode(), None
            order.language = self.order(order.asker, order.ticket).language
        text, changes = order.ticket.text, order.ticket.changes
        if order.is_short:
            request = parse(text, order.language, changes)
        else:  # a thread that parses holds the interpreter's lock, which every acknowledgement needs
            with self._readers.borrow(order.user) as worker:
                order.language = worker.run(MAX_JOB_SECONDS, language_of, text, self._settings.confusion_lang)
                request = worker.run(MAX_JOB_SECONDS, parse, text, order.language, changes)
        order.language = request.language
        return request

    @staticmethod
    def reads_tables(order: Order, request: Request) -> bool:
        return bool(order.ticket.files or request.pasted or not order.is_short)

    def answer(self, order: Order, request: Request) -> Scored:
        """Only tables get charts: four counts say as much in the text."""
        if not self.reads_tables(order, request):
            return Scored(answer(request, self.use_cases, everything=order.ticket.more).reply)
        files = permitted_files(order.asker, order.ticket, order.attached, self._client)
        for file in files:
            self._downloader.check(file)
        # Downloading only once a worker is free bounds the disk in use.
        with self._readers.borrow(order.user) as worker, job_folder() as folder:
            try:
                return self._read_tables(order, request, files, worker, Path(folder))
            except TimeoutError:
                raise SlackFailure("too_slow", seconds=self._settings.confusion_job_seconds) from None

    def draw(self, user: str, charts: Sequence[Chart]) -> list["Picture"]:
        with self._painters.borrow(user) as worker:
            return worker.run(self._settings.confusion_job_seconds, worker_tasks.draw_all, charts)

    def stop(self) -> None:
        self._readers.stop()
        self._painters.stop()

    def _read_tables(
        self, order: Order, request: Request, files: Sequence[SlackFile], worker: Worker, folder: Path
    ) -> Scored:
        deadline = time.monotonic() + self._settings.confusion_job_seconds

        def seconds_left() -> float:
            if (left := deadline - time.monotonic()) <= 0:
                raise TimeoutError
            return left

        def downloaded(file: SlackFile, size: int) -> None:
            seconds_left()
            order.status = lambda words: words("slack.progress.downloading", name=file.title, done=size // MEGABYTE)

        def reading(words: Words) -> str:
            rows = worker.rows_read
            return words("slack.progress.rows_read", rows=rows) if rows else words("slack.progress.reading")

        # A file's own name is never part of a path.
        uploads = [Upload(name=file.title, path=folder / f"upload-{number}") for number, file in enumerate(files)]
        for file, upload in zip(files, uploads, strict=True):
            downloaded(file, 0)
            self._downloader.fetch(file, upload.path, partial(downloaded, file))
        order.status = reading
        tables = Uploads(files=uploads, scratch=folder, max_bytes=self._settings.max_bytes)
        return worker.run(seconds_left(), worker_tasks.score, request, self.use_cases, tables, order.ticket.more)
