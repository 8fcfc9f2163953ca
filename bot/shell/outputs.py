"""What is saved or posted besides the reply. One that fails stops neither the others nor the reply."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bot.answer import Answer
from bot.errors import InputError
from bot.local_files import Writable, readable, write_whole
from bot.shell.arguments import Flags
from bot.shell.printing import remark
from bot.wording.catalogue import Words
from metrics.records import Struct

if TYPE_CHECKING:
    from bot.render.report.provenance import Checksums


class Outputs(Struct, frozen=True):
    answer: Answer
    checksums: Callable[[], "Checksums"]
    stack: ExitStack

    def send(self, flags: Flags) -> list[InputError]:
        """The failures."""
        jobs: list[tuple[Callable[[Any], None], object]] = [
            (self._charts, flags.charts),
            (self._report, flags.report),
            (self._rows, flags.out),
            (self._post, flags.post),
        ]
        failures = []
        for job, target in jobs:
            try:
                if target is not None:
                    job(target)
            except InputError as failure:
                failures.append(failure)
        return failures

    def _charts(self, folder: Path) -> None:
        from bot.render.charts import draw
        from bot.reply.pictures import charts_for

        try:
            folder.mkdir(parents=True, exist_ok=True)
            for picture in map(draw, charts_for(self.answer.wording, every=True) if self.answer.wording else ()):
                self._write(folder / picture.filename, picture.png)
        except OSError:
            raise InputError("cannot_write", name=readable(str(folder))) from None

    def _report(self, path: Path) -> None:
        from bot.render.report import page

        self._save(path, page(self.answer, self.checksums()).encode())

    def _rows(self, path: Path) -> None:
        if self.answer.rows is None:
            raise InputError("no_rows_listed")
        self._save(path, self.answer.rows.write_csv)

    def _post(self, channel: str) -> None:
        from bot.slack.post import post

        post(readable(channel), self.answer.reply, self.answer.charts)
        remark(Words(self.answer.reply.language)("report.posted", channel=readable(channel)))

    def _save(self, path: Path, content: Writable) -> None:
        try:
            self._write(path, content)
        except OSError as problem:
            cause = problem.strerror or str(problem)
            raise InputError("cannot_save", name=readable(str(path)), cause=cause, ending=path.suffix) from None

    def _write(self, path: Path, content: Writable) -> None:
        write_whole(path, content, self.stack)
        remark(Words(self.answer.reply.language)("reply.wrote", path=readable(str(path))))
