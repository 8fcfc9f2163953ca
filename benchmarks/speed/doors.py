"""One feature on one set of rows, asked through each door. A run counts only if it gives the expected figures."""

import re
import shlex
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl

from benchmarks import process
from benchmarks.process import Run
from benchmarks.speed.data import Data
from benchmarks.speed.features import Feature
from bot import ask
from bot.python import Answered
from metrics import Counts, Report, evaluate
from metrics.tally import Tally
from tests.slack.stand_in import BotProcess, Person

READERS = {".csv": pl.read_csv, ".jsonl": pl.read_ndjson}
OUTPUTS = {"rows": ("--out", "rows.csv"), "report": ("--report", "report.html"), "charts": ("--charts", "charts")}
PERCENTAGE = re.compile(r"\d+\.\d%")

Job = Callable[[], Run]


class NotDoneError(Exception):
    """A run that did other work than was asked of it, so its time means nothing."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise NotDoneError(problem)


@dataclass(frozen=True)
class Case:
    feature: Feature
    data: Data
    paths: list[Path]
    expected: Report
    percentages: set[str]  # those in the reply

    @classmethod
    def checked(cls, feature: Feature, data: Data) -> "Case":
        """From an untimed run on the files, whose report shows that the feature was used."""
        paths = [data.path(file) for file in feature.files]
        answer = ask(feature.whole_text, *paths)
        percentages = set(PERCENTAGE.findall(str(answer)))
        require(percentages and feature.was_done(answer.report), f"Not done:\n{answer}")
        return cls(feature, data, paths, answer.report, percentages)

    def check(self, reply: str) -> None:
        missing = self.percentages - set(PERCENTAGE.findall(reply))
        require(not missing, f"{sorted(missing)} should be in:\n{reply}")

    def check_rows(self, rows: int) -> None:
        require(rows == self.expected.listing.total, f"{rows} rows were listed, of {self.expected.listing.total}")

    def frames(self) -> list[pl.DataFrame]:
        return [READERS[path.suffix](path) for path in self.paths]


def terminal(case: Case) -> Job:
    """A whole process."""
    output, folder = case.feature.output, case.data.folder / "output"
    flags = ["--markdown"] if output == "markdown" else []
    if output in OUTPUTS:
        flag, name = OUTPUTS[output]
        flags = [flag, folder / name]

    def job() -> Run:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        run = process.once(process.CONFUSION, *case.paths, *shlex.split(case.feature.text), *flags)
        case.check(run.printed)
        written = sum(path.stat().st_size for path in folder.rglob("*.*"))
        require(written or output not in OUTPUTS, "No file was written")
        if output == "rows":
            case.check_rows(pl.scan_csv(flags[1]).select(pl.len()).collect().item())
        return Run(run.seconds, run.megabytes, bytes_written=written)

    return job


def slack(case: Case, bot: BotProcess) -> Job:
    """From the request to the text reply, download included. A report is timed from its button to its upload."""
    feature = case.feature

    def job() -> Run:
        person, files = Person(bot), [bot.slack.add_file(path.name, path) for path in case.paths]
        send = partial(person.mention, feature.text, *files) if files else partial(person.command, feature.text)
        if feature.follow_up:
            send()
            send = partial(person.mention, feature.follow_up, thread_ts=person.event["ts"])
        started = time.perf_counter()
        send()
        seconds = person.last_reply.written_at - started
        case.check(person.last_reply.words)
        if feature.output == "report":
            if "Report" not in person.last_reply.controls:
                person.click(person.last_reply, "More")
            seconds, _ = process.timed(partial(person.click, person.last_reply, "Report"))
        require("file=sent" in person.outcome or not feature.output, f"No file was sent: {person.outcome}")
        return Run(seconds)

    return job


def in_python(case: Case, inputs: list[object] | None = None) -> Job:
    """A warm call of `ask`, by default on Polars frames, with its printed reply."""
    output, page = case.feature.output, case.data.folder / "report.html"
    inputs = case.frames() if inputs is None else inputs

    def call() -> tuple[Answered, str]:
        answer = ask(case.feature.text, *inputs)
        if output == "report":
            answer.save_report(page)
        return answer, answer.markdown() if output == "markdown" else str(answer)

    def job() -> Run:
        seconds, (answer, reply) = process.timed(call)
        case.check(reply)
        if output == "rows":
            case.check_rows(answer.rows.height)
        return Run(seconds)

    return job


def in_metrics(case: Case) -> Job:
    """From NumPy arrays to the report."""
    expected = case.expected.models[0]
    evidence = _tally_maker(case) if case.paths else partial(Counts, **expected.counts.model_dump())

    def job() -> Run:
        seconds, report = process.timed(lambda: evaluate(evidence(), case.expected.goal))
        accuracy, wanted = (model.metrics["accuracy"].value for model in (report.models[0], expected))
        require(case.feature.was_done(report) and abs(accuracy - wanted) < 1e-9, f"{accuracy} is not {wanted}")
        return Run(seconds)

    return job


def _tally_maker(case: Case) -> Callable[[], Tally]:
    (frame,) = case.frames()
    # The library takes clean columns, so names of groups are numbered first.
    arrays = {each.name: each.to_numpy() for each in frame.with_columns(pl.col(pl.String).rank("dense"))}
    roles = {role: arrays.pop(name) for role, name in case.feature.roles.items()}
    scores = {name: arrays.pop(name) for name in frame.columns if name.endswith("_prob")}
    actual, *predicted = arrays.values()
    return partial(
        Tally.from_rows,
        actual,
        predicted={next(iter(scores), "model"): each for each in predicted},
        scores=scores,
        positive=1 if case.expected.models[0].counts else None,
        **roles,
    )
