"""A bounded queue that lends out a few items, and serves the users who wait for them in rotation."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

from bot.slack.failures import PassingFailure
from metrics.records import Struct

T = TypeVar("T")

SHARE_OF_QUEUE = 4  # one user may fill a quarter of it


class _Waiter(Struct, eq=False):
    user: str


class FairQueue(Generic[T]):
    def __init__(self, items: Iterable[T], most_waiting: int) -> None:
        self._idle = list(items)
        self._most_waiting = most_waiting
        self._waiting: list[_Waiter] = []
        self._holding: list[str] = []
        self._last_turn: dict[str, int] = {}  # only of users who are still here
        self._turns_given = 0
        self._changed = threading.Condition()

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    @contextmanager
    def borrow(self, user: str) -> Iterator[T]:
        """Wait for a turn, or fail at once if the queue has no room for this user."""
        item = self._take(user)
        try:
            yield item
        finally:
            self._give_back(user, item)

    def _take(self, user: str) -> T:
        with self._changed:
            if len(self._waiting) >= len(self._idle):
                self._check_room(user)
            waiter = _Waiter(user)
            self._waiting.append(waiter)
            self._changed.wait_for(lambda: self._idle and self._next() is waiter)
            self._waiting.remove(waiter)
            self._holding.append(user)
            self._turns_given += 1
            self._last_turn[user] = self._turns_given
            self._changed.notify_all()
            return self._idle.pop()

    def _give_back(self, user: str, item: T) -> None:
        with self._changed:
            self._idle.append(item)
            self._holding.remove(user)
            if user not in self._holding and all(waiter.user != user for waiter in self._waiting):
                del self._last_turn[user]
            self._changed.notify_all()

    def _check_room(self, user: str) -> None:
        if len(self._waiting) >= self._most_waiting:
            raise PassingFailure("queue_full")
        if sum(waiter.user == user for waiter in self._waiting) >= max(1, self._most_waiting // SHARE_OF_QUEUE):
            raise PassingFailure("share_of_queue_full")

    def _next(self) -> _Waiter:
        """The oldest request of the user whose last turn is longest ago."""
        return min(self._waiting, key=lambda waiter: self._last_turn.get(waiter.user, 0))
