"""The one error type for bad input. Its words live in each language's errors folder."""

from collections.abc import Sequence
from functools import partial
from typing import Any


class InputError(Exception):
    """A request that cannot be answered as it stands."""

    def __init__(self, code: str, /, **values: object) -> None:
        super().__init__(code)
        self.code = code
        self.values = values

    def __reduce__(self) -> tuple[Any, ...]:
        # Errors cross from worker processes, and keyword arguments do not pickle by default.
        return partial(type(self), **self.values), (self.code,)


class Question(InputError):
    """Several readings are plausible, and setting `option` to one of `choices` settles it."""

    def __init__(self, code: str, /, *, option: str, choices: Sequence[str], **values: object) -> None:
        super().__init__(code, option=option, choices=list(choices), **values)
        self.option = option
        self.choices = list(choices)
