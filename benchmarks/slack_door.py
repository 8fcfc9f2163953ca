"""Time the real bot through Slack's door, against the stand-in on loopback."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Self

from tests.slack.samples import predictions
from tests.slack.stand_in import BotProcess, Person, StandIn


class SlackDoor:
    """A warm bot in a subprocess. Each call returns once the bot is idle again, but times only the text reply."""

    def __init__(self, mode: str = "socket", **settings: object) -> None:
        self._mode = mode
        self._settings = settings

    def __enter__(self) -> Self:
        with ExitStack() as starting:
            self.slack = starting.enter_context(StandIn())
            self.slack.asks_blockkit = False  # it would double the stand-in's time for each message
            self.bot = starting.enter_context(BotProcess(self.slack, self._mode, **self._settings))
            self._time(lambda person: person.mention("spam", self.slack.add_file("warm.csv", predictions())))
            self._running = starting.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    def command(self, text: str) -> float:
        """Seconds from sending `/confusion TEXT` to its reply."""
        return self._time(lambda person: person.command(text))

    def upload(self, text: str, *paths: Path) -> float:
        """Seconds from a mention with the files to the final text reply."""
        files = [self.slack.add_file(path.name, path) for path in paths]
        return self._time(lambda person: person.mention(text, *files))

    def follow_up(self, text: str, path: Path, *follow_ups: str) -> list[float]:
        """Seconds from each mention in the file's thread to its text reply."""
        person = Person(self.bot)
        person.mention(text, self.slack.add_file(path.name, path))
        thread = person.event["ts"]
        return [self._time(partial(Person.mention, text=each, thread_ts=thread), person) for each in follow_ups]

    def _time(self, ask: Callable[[Person], None], person: Person | None = None) -> float:
        person = person or Person(self.bot)
        started = time.perf_counter()
        ask(person)
        if not person.outcome.startswith("report"):
            raise RuntimeError(f"Not a report but {person.outcome}: {[reply.words for reply in person.replies]}")
        return person.last_reply.written_at - started
