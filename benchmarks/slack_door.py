"""The real bot, warm, against the stand-in on loopback."""

from contextlib import ExitStack
from pathlib import Path
from typing import Self

from tests.slack.samples import predictions
from tests.slack.stand_in import BotProcess, Person, StandIn


class SlackDoor:
    def __init__(self, mode: str = "socket", **settings: object) -> None:
        self._mode = mode
        self._settings = settings

    def __enter__(self) -> Self:
        with ExitStack() as starting:
            self.slack = starting.enter_context(StandIn())
            self.slack.asks_blockkit = False  # it would double the stand-in's time for each message
            self.bot = starting.enter_context(BotProcess(self.slack, self._mode, **self._settings))
            self.score("warm.csv", predictions())
            self._running = starting.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    def score(self, name: str, content: bytes | Path) -> None:
        """Mention the bot with a file's bytes or path, and wait until its charts are posted."""
        person = Person(self.bot)
        person.mention("spam", self.slack.add_file(name, content))
        if person.outcome != "report charts=sent":
            raise RuntimeError(f"Not a report but {person.outcome}: {[reply.words for reply in person.replies]}")
