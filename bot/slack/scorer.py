"""A job's ticket becomes an answer: a short text on the spot, and tables or a long text in a worker process."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TypeVar

from slack_sdk import WebClient

from bot.answer import answer, warm_up
from bot.errors import InputError
from bot.limits import MEGABYTE
from bot.reading import Upload, Uploads
from bot.render.blocks import Ticket
from bot.reply.chart import Chart
from bot.request.language import language_of
from bot.request.parser import parse
from bot.request.request import Request
from bot.slack.failures import PassingFailure, SlackFailure
from bot.slack.inbound.access import are_in_thread, permitted_files
from bot.slack.inbound.download import Downloader
from bot.slack.inbound.files import SlackFile
from bot.slack.job import Job, is_short
from bot.slack.runtime.scratch import job_folder
from bot.slack.runtime.worker_tasks import score_with_progress, warm_up_charts
from bot.slack.runtime.workers import Worker, WorkerPool
from bot.slack.scored import Attachment, Scored, Wanted, draw_charts, score
from bot.slack.settings import Settings
from bot.wording.catalogue import Words
from metrics.records import replace

T = TypeVar("T")

CHARTS_WAITING = 200


class Scorer:
    def __init__(self, settings: Settings, client: WebClient) -> None:
        self.use_cases = settings.use_cases()
        self.default_language = settings.confusion_lang
        self._max_bytes = settings.max_bytes
        self._seconds = settings.confusion_job_seconds
        self._client = client
        self._downloader = Downloader(settings, client)
        self._readers = WorkerPool(settings.confusion_workers, settings.confusion_queue, warm_up)
        self._chart_workers = WorkerPool(1, CHARTS_WAITING, warm_up_charts)
        answer(parse("4 2 1 3", settings.confusion_lang), self.use_cases)  # so that the first to ask does not wait

    @property
    def waiting(self) -> int:
        return self._readers.waiting

    def parse(self, job: Job) -> Request:
        """The request, with the ticket's changes made. One of them may be the language."""
        ticket = job.ticket
        if is_short(ticket):
            request = parse(ticket.text, job.language, ticket.changes)
        else:
            with self._borrow_reader(job) as worker:
                job.language = worker.run(self._seconds, language_of, ticket.text, self.default_language)
                request = worker.run(self._seconds, parse, ticket.text, job.language, ticket.changes)
        job.request, job.language = request, request.language
        return request

    def run_parser(self, job: Job, tickets: Sequence[Ticket], parser: Callable[..., T], *arguments: object) -> T:
        """Call a function that parses these tickets: on the spot, or in a worker if their texts are long."""
        if is_short(*tickets):
            return parser(*arguments)
        with self._borrow_reader(job) as worker:
            return worker.run(self._seconds, parser, *arguments)

    def score(self, job: Job, request: Request, *, rows: bool = False, page: bool = False) -> Scored:
        wanted = Wanted(job.ticket.more, rows, page)
        if is_short(job.ticket) and not (job.ticket.files or request.pasted or page):
            return score(request, self.use_cases, None, wanted)
        files = permitted_files(job.origin, job.ticket, job.attached, self._client)
        for file in files:
            self._downloader.check(file)
        # Downloading only once a worker is free bounds the disk in use.
        with self._borrow_reader(job) as worker, job_folder() as folder:
            seconds_left = _countdown(self._seconds)
            uploads = Uploads(self._download(job, files, folder, seconds_left), folder, self._max_bytes)
            job.set_progress(partial(_rows_read, worker))
            found = worker.run(seconds_left(), score_with_progress, request, self.use_cases, uploads, wanted)
        return replace(found, files_are_in_thread=are_in_thread(files, job.origin, job.attached))

    def draw(self, user: str, charts: Sequence[Chart]) -> list[Attachment]:
        with self._chart_workers.borrow(user) as worker, self._as_slack_failures():
            return worker.run(self._seconds, draw_charts, charts)

    def stop(self) -> None:
        self._readers.stop()
        self._chart_workers.stop()

    @contextmanager
    def _borrow_reader(self, job: Job) -> Iterator[Worker]:
        job.set_progress(lambda words: words("slack.progress.waiting"))
        with self._readers.borrow(job.origin.user) as worker, self._as_slack_failures():
            yield worker

    @contextmanager
    def _as_slack_failures(self) -> Iterator[None]:
        try:
            yield
        except TimeoutError:
            raise SlackFailure("too_slow", seconds=self._seconds) from None
        except InputError as error:
            if error.code == "scratch_unwritable":  # the terminal's advice is for whoever owns the disk
                raise PassingFailure(error.code) from None
            raise

    def _download(
        self, job: Job, files: Sequence[SlackFile], folder: Path, seconds_left: Callable[[], float]
    ) -> list[Upload]:
        def on_bytes(name: str, size: int) -> None:
            seconds_left()
            job.set_progress(lambda words: words("slack.progress.downloading", name=name, done=size // MEGABYTE))

        # A file's own name is never part of a path.
        uploads = [Upload(name=file.title, path=folder / f"upload-{number}") for number, file in enumerate(files)]
        for file, upload in zip(files, uploads, strict=True):
            on_bytes(file.title, 0)
            self._downloader.fetch(file, upload.path, partial(on_bytes, file.title))
        return uploads


def _countdown(seconds: float) -> Callable[[], float]:
    """A function that gives the seconds left, and raises once there are none."""
    deadline = time.monotonic() + seconds

    def seconds_left() -> float:
        if (left := deadline - time.monotonic()) <= 0:
            raise SlackFailure("too_slow", seconds=seconds)
        return left

    return seconds_left


def _rows_read(worker: Worker, words: Words) -> str:
    rows = worker.rows_read
    return words("slack.progress.rows_read", rows=rows) if rows else words("slack.progress.reading")
