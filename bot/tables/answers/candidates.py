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
_ANSWER = frozenset("responses answers completion generation generated reply content verdict respons tanggapan".split())
_INSIDE_A_LOG = frozenset("choices candidates content message messages".split())
_NOT_AN_ANSWER = frozenset(
    """prompt question input instruction request system role refusal reason reasoning explanation rationale
    justification alasan pertanyaan penjelasan id name""".split()
)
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

    def claim(column: Column) -> int:
        role = column.hint.role
        return (
            3 + ("expected" in column.hint.words)
            if role is Role.ACTUAL
            else 2 * (role is Role.LABEL or column.hint.says(LABELLER)) - _rank(column)
        )

    possible = (each for each in sorted(columns, key=claim, reverse=True) if _has_plain_labels(each))
    found = list(islice((each for each in possible if claim(each) > 1 or each.could_be_labels), TRUTHS_TRIED))
    return [each for each in found if asked.actual or claim(each) > (1 if claim(found[0]) > 1 else -2)]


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
