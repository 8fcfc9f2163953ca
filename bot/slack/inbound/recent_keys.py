"""What was seen lately, so that a redelivered event or a double click is acted on once."""

import threading
import time
from collections import OrderedDict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

MOST_REMEMBERED = 50_000


class RecentKeys:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._seen: OrderedDict[Hashable, float] = OrderedDict()
        self._lock = threading.Lock()

    @contextmanager
    def first_time(self, key: Hashable) -> Iterator[bool]:
        """Yields whether the key is new. If the block raises, the key is forgotten, so that a retry counts as new."""
        now = time.monotonic()
        with self._lock:
            while self._seen and (len(self._seen) > MOST_REMEMBERED or now - self._oldest() > self._seconds):
                self._seen.popitem(last=False)
            is_new = key not in self._seen
            self._seen.setdefault(key, now)
        try:
            yield is_new
        except BaseException:
            self.forget(key)
            raise

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._seen.pop(key, None)

    def _oldest(self) -> float:
        return next(iter(self._seen.values()))
