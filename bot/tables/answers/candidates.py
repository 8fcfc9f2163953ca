"""Which columns may hold an LLM's answers, going by names and a glance. Most tables have none, and load no more."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Self

from bot.limits import MAX_GROUPS
from bot.request.request import TableOptions
from bot.tables.columns import names
from bot.tables.columns.names import Role, vocabulary
from bot.tables.columns.profiles import Column, find, without
from bot.tables.layout.table import Table
from bot.tables.values import labels
from metrics.records import Struct

TRUTHS_TRIED = 6
LONGEST_LABEL = 60
_NAMED = 2  # the claim of a column that is called a label
_ANSWER, _INSIDE_A_LOG = vocabulary("answers", "answer"), vocabulary("answers", "inside_a_log")
_NOT_AN_ANSWER = vocabulary("answers", "not_an_answer")
LABELLER = vocabulary("roles", "labeller")
_SENTENCE = re.compile(r"[^\W\d_]{2}.*[^\w\s'-]|[^\w\s'-].*[^\W\d_]{2}|\S+\s+\S+\s+[^\W\d_]", re.DOTALL)


class Candidates(Struct, frozen=True):
    wordy: Sequence[Column]
    plain: Sequence[Column]  # named as well as those, and already in the truth's labels
    truths: Sequence[Column]  # the likeliest first

    @classmethod
    def among(cls, table: Table, columns: Sequence[Column], asked: TableOptions) -> Self | None:
        """Only the best named count: beside a column called predicted, a response is what was judged."""
        typed = [column for name in asked.predicted if (column := find(columns, name))]
        ranks = dict.fromkeys(typed, 2) if asked.predicted or asked.score else _ranks(columns)
        wordy = [each for each in ranks if _may_need_reading(each, table)]
        if not wordy or not (truths := _truths(without(columns, typed), asked)):
            return None
        plain = [each for each in without(ranks, truths[:1]) if _is_in_labels_of_any(each, truths)]
        wordy = without(wordy, [*plain, truths[0]])
        best = max(map(ranks.__getitem__, [*wordy, *plain]), default=0)
        lesser = [each for each, rank in ranks.items() if rank < best]
        wordy = without(wordy, lesser)
        return cls(wordy, without(plain, lesser), without(truths, wordy)) if wordy else None

    @staticmethod
    def is_wordy(cell: str) -> bool:
        """More than a class's name: letters with some punctuation, or three words."""
        return _SENTENCE.search(cell[:200]) is not None


def _ranks(columns: Sequence[Column]) -> dict[Column, int]:
    """Of those that are named as an output. A test suite calls its own "actual", beside "expected"."""
    is_suite = any("expected" in each.hint.words for each in columns)
    found = {each: 1 if is_suite and "actual" in each.hint.words else _rank(each) for each in columns}
    return {each: rank for each, rank in found.items() if rank}


def _rank(column: Column) -> int:
    """2 if it is named as a model's, 1 if as an answer, and otherwise 0."""
    hint = column.hint
    last = names.words_of(column.name.rpartition(".")[2])
    if (
        hint.role in (Role.ACTUAL, Role.DERIVED)
        or hint.says(LABELLER)
        or _NOT_AN_ANSWER & {*last[-1:], *hint.words[:1]}
    ):
        return 0
    if hint.role is Role.PREDICTED or (hint.says(names.MODEL) and last != ("model",)):
        return 2
    is_in_a_log = last == ("text",) and hint.says(_INSIDE_A_LOG)
    return int((hint.role is Role.OUTPUT or hint.says(_ANSWER) or is_in_a_log) and "messages[0]" not in column.name)


def _may_need_reading(column: Column, table: Table) -> bool:
    return column.name in table.unsampled or (not column.is_numeric and any(map(Candidates.is_wordy, column.distinct)))


def _truths(columns: Sequence[Column], asked: TableOptions) -> list[Column]:
    if asked.actual:
        columns = list(filter(None, [find(columns, asked.actual)]))

    possible = (each for each in sorted(columns, key=_claim, reverse=True) if _has_plain_labels(each))
    found = list(islice((each for each in possible if _claim(each) >= _NAMED or each.could_be_labels), TRUTHS_TRIED))
    if asked.actual or not found:
        return found
    least = _NAMED if _claim(found[0]) >= _NAMED else -1  # of unnamed ones, all but those that are named as a model's
    return [each for each in found if _claim(each) >= least]


def _claim(column: Column) -> int:
    """How strongly its name says that it is the truth. The name of an output counts against it."""
    hint = column.hint
    if hint.role is Role.ACTUAL:
        return _NAMED + (2 if "expected" in hint.words else 1)
    is_a_label = hint.role is Role.LABEL or hint.says(LABELLER)
    return (_NAMED if is_a_label else 0) - _rank(column)


def _has_plain_labels(column: Column) -> bool:
    """Few and short, as a pattern for them must be, and not sets of labels."""
    if not 0 < len(column.distinct) <= MAX_GROUPS or column.is_measurement:
        return False
    return all(
        len(label) <= LONGEST_LABEL and not re.search(r"\w['\"]?[,|;] ?['\"]?\w", label) for label in column.distinct
    )


def _is_in_labels_of_any(column: Column, truths: Sequence[Column]) -> bool:
    """A column that a script parsed may also hold a word such as "unknown"."""

    def fits(truth: Column) -> bool:
        strays = (cell for cell in column.distinct if labels.key(cell) not in truth.counts)
        return column.share_within(truth) >= 0.5 and not any(map(Candidates.is_wordy, strays))

    return 1 < len(column.distinct) <= MAX_GROUPS and any(map(fits, without(truths, [column])))
