"""What a caller in Python gets back."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING

from bot.answer import Answer
from bot.errors import InputError, Question
from bot.local_files import write_whole
from bot.reply.failures import failure_example, failure_message
from bot.request import options
from bot.wording.catalogue import Words
from metrics import Report
from metrics.results.verdict import Outcome

if TYPE_CHECKING:
    import polars as pl

    from bot.render.report.provenance import Checksums


class AskError(ValueError):
    """A refusal, or a question that setting `option` to one of `choices` settles."""

    def __init__(self, message: str, code: str = "", option: str | None = None, choices: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.code, self.option, self.choices = code, option, choices

    @classmethod
    def of(cls, error: InputError, language: str) -> "AskError":
        say, message = Words(language), failure_message(error, language)
        if not isinstance(error, Question):
            example = indent(failure_example(error, language), "  ")
            return cls(f"{message} {say('reply.for_example')}\n{example}", error.code)
        if not error.choices:
            return cls(message, error.code, error.option)
        to_add = say("report.add_to_words", options=[options.write(error.option, value) for value in error.choices])
        return cls(f"{message} {to_add}", error.code, error.option, tuple(error.choices))


class Answered:
    """Printing it gives the reply, and a notebook shows it with its charts."""

    def __init__(self, answer: Answer, checksums: Callable[[], "Checksums"], arrays: Sequence[str]) -> None:
        self._answer, self._checksums, self._arrays = answer, checksums, arrays

    @cached_property
    def report(self) -> Report | None:
        """Every number, in the shape of the JSON. None if nothing was scored, as for `ask("help")`."""
        from bot.render.as_json import worded_report

        return worded_report(self._answer, self._answer.wording) if self._answer.wording else None

    @property
    def outcome(self) -> Outcome | None:
        """The verdict, if there is a bar."""
        return self._answer.outcome

    @property
    def rows(self) -> "pl.DataFrame | None":
        """The rows that `list=` asked for."""
        return self._answer.rows.frame if self._answer.rows else None

    def markdown(self) -> str:
        from bot.render.markdown import markdown

        return markdown(self._answer.reply, self.outcome)

    def save_report(self, path: str | os.PathLike[str]) -> None:
        """Write the page that `--report` writes."""
        from bot.render.report import page

        try:
            html = page(self._answer, self._checksums(), self._arrays)
        except InputError as error:
            raise AskError.of(error, self._answer.reply.language) from None
        with ExitStack() as stack:
            write_whole(Path(path).expanduser(), html.encode(), stack)

    def __repr__(self) -> str:
        from bot.render.terminal import as_text

        return as_text(self._answer.reply)

    def _repr_html_(self) -> str:
        from bot.render.report.notebook import cell

        return cell(self._answer)
