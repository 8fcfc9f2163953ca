"""What is known about a table when the columns that organise its rows are chosen: splits, folds, stacks and ids."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import combinations, pairwise

import numpy as np
import polars as pl

from bot.limits import MAX_GROUPS
from bot.tables.columns import names, splits
from bot.tables.columns.names import Role, vocabulary
from bot.tables.columns.profiles import MOSTLY, Column, without
from bot.tables.columns.survey import Survey
from bot.tables.layout.repeated_header import TABLE

SPLIT, MAYBE_SPLIT, FOLD, REPEAT, MAYBE_REPEAT, MODEL, MAYBE_MODEL, TASK = (
    vocabulary("structure", entry)
    for entry in ("split", "maybe_split", "fold", "repeat", "maybe_repeat", "model", "maybe_model", "task")
)
WEIGHT, WEIGHT_OF, SAMPLE_WEIGHT, BODY, COUNT, ID, CASE, SUBJECT, OCCASION, TIME = (
    vocabulary("structure", entry)
    for entry in "weight weight_of sample_weight body count id case subject occasion time".split()
)

NOT_A_SAMPLE = vocabulary("structure", "not_a_sample")
PLAIN_COUNT, CLUSTER = vocabulary("structure", "plain_count"), vocabulary("structure", "cluster")
FEATURE, JUDGE = vocabulary("roles", "feature"), vocabulary("roles", "judge")
MANY_SUBJECTS = 20
REPEAT_IN_FOLD = r"(?i)(rep(?:eat)?[ _-]?\d+)"  # as caret writes it, in Fold03.Rep2
MOST_DESCRIPTORS = 30
LONGEST_MODEL_NAME = 60
MOST_IDS = 4
LEAST_FILL = 0.1  # of the grid of ids and values
SOME_RECUR, MOST_RECUR = 1.02, 1.5  # rows for each id
IRREGULAR_CHANGES = 6
LONGEST_CYCLE = 12
FEWEST_MISTAKES = 5
FEWEST_ROWS_A_RESULT = 20
MOST_OTHER_COLUMNS = 3


class StructureClues:
    def __init__(
        self, free: Sequence[Column], actual: Column, outputs: Sequence[Column], survey: Survey, key: Column | None
    ) -> None:
        """`outputs` are the models' columns, and `key` the id that the user named."""
        self.free, self.actual, self.outputs, self.survey = free, actual, outputs, survey
        self.ids = sorted(filter(is_id, free), key=lambda c: (not is_case_id(c), -len(c.distinct), c.name))[:MOST_IDS]
        self.key = key or next(iter(self.ids), None)
        descriptors = [c for c in free if c is not self.key and not is_subject(c) and _describes(c)]
        self.descriptors = sorted(descriptors, key=lambda c: (not has_structure_name(c), c.name))[:MOST_DESCRIPTORS]
        self._rows_sharing = cache(self._scored_rows_sharing)

    def has_equal_sizes(self, column: Column) -> bool:
        return len(sizes := self.survey.sizes(column)) > 1 and len(set(sizes.values())) == 1

    def is_dealt_evenly(self, column: Column) -> bool:
        sizes = self.survey.sizes(column)
        is_numbered = len(sizes) > 2 and all(re.search(r"\d", value) for value in sizes)
        return is_numbered and min(sizes.values()) >= MOSTLY * max(sizes.values())

    def lists_same_cases(self, column: Column) -> bool:
        """Whether each value's rows repeat one sequence of truths, too irregular to recur by design or by luck."""
        if not ((comes_in_blocks(column) or _has_cycle(column.values[:100])) and self.has_equal_sizes(column)):
            return False
        first, *others = self.survey.truths_by(column, self.actual)
        is_irregular = sum(a != b for a, b in pairwise(first)) >= IRREGULAR_CHANGES and not _has_cycle(first)
        return is_irregular and all(each == first for each in others)

    def recurs(self, key: Column, within: Sequence[Column] = ()) -> bool:
        """Whether ids come back among rows that agree on `within`."""
        rows = self._rows_sharing(key)
        return rows.height > SOME_RECUR * self._distinct(rows, [key, *within])

    def keeps_truth(self, key: Column) -> bool:
        rows = self._rows_sharing(key)
        return self._distinct(rows, [key, self.actual]) == self._distinct(rows, [key])

    def spans(self, column: Column) -> bool:
        """Whether most ids stand under several of this column's values."""
        if self.key is None or column not in self.descriptors:
            return False
        rows = self._rows_sharing(self.key)
        return self._distinct(rows, [self.key, column]) >= MOST_RECUR * self._distinct(rows, [self.key]) > 0

    def separators(self, known: Sequence[Column]) -> tuple[Column, ...]:
        """The one or two further columns within whose values each recurring id stands just once."""
        if self.key is None or not self.descriptors or not self.recurs(self.key, known):
            return ()
        rows, key = self._rows_sharing(self.key), self.key
        crossing = [
            column for column in self.descriptors if column not in known and self._fills_grid(rows, key, column)
        ]
        crossing.sort(key=lambda column: (not has_structure_name(column), not column.has_words))
        tried = (columns for size in (1, 2) for columns in combinations(crossing, size))
        return next((each for each in tried if self._distinct(rows, [key, *known, *each]) == rows.height), ())

    @cached_property
    def has_features(self) -> bool:
        return sum(not column.could_be_labels and not is_count(column) for column in self.free) > 2

    def goes_by_class(self, column: Column) -> bool:
        return len(column.counts) > 1 and column.copies(self.actual)

    def has_classes_of_its_own(self, column: Column) -> bool:
        """Whether some values share no class with others, and the model, though often wrong, never mixes them up."""
        predicted = next((each for each in self.outputs if each.fits(self.actual)), None)
        if predicted is None or len(self.actual.counts) < 4:
            return False
        rows = [row for row in zip(column.values, self.actual.keys, predicted.keys, strict=True) if all(row)]
        classes: dict[str, set[str | None]] = defaultdict(set)
        for value, truth, _ in rows:
            classes[value].add(truth)
        mistakes = [(value, guess) for value, truth, guess in rows if guess != truth and guess in self.actual.counts]
        if len(mistakes) < FEWEST_MISTAKES or any(guess not in classes[value] for value, guess in mistakes):
            return False
        return any(first.isdisjoint(second) for first, second in combinations(classes.values(), 2))

    def names_what_was_judged(self, column: Column) -> bool:
        """Whether the predictions' names already say whose they are, and this column's models had other cases."""
        own_models = {tuple(word for word in each.hint.words if word in names.MODEL - MODEL) for each in self.outputs}
        by_a_judge = any(each.hint.says(JUDGE) for each in self.outputs) and not column.hint.says(JUDGE)
        is_about_models = names_models(column) or holds_model_names(column)
        if not (is_about_models and (by_a_judge or len(own_models - {()}) > 1)):
            return False
        has_same_ids = self.key and self.spans(column) and self.keeps_truth(self.key)
        return not (has_same_ids or self.lists_same_cases(column))

    def may_join_results(self, column: Column) -> bool:
        """As a column does that was added to each of several tables before they were put one under another."""
        if column.name == TABLE:
            return not any(map(column.copies, without(self.descriptors, [column])))
        is_plain = column.hint.role is Role.OTHER and not column.hint.says(FEATURE | TIME | OCCASION)
        is_alone = len(without(self.free, self.ids)) <= MOST_OTHER_COLUMNS
        takes_turns = comes_in_blocks(column) or _has_cycle(column.values[:100])
        is_long = len(column.values) >= FEWEST_ROWS_A_RESULT * len(column.distinct)
        follows_result = any(column.copies(each) for each in (self.actual, *self.outputs))
        return is_plain and is_alone and takes_turns and is_long and column.has_words and not follows_result

    def _scored_rows_sharing(self, key: Column) -> pl.DataFrame:
        """An id that comes back only in rows with no outcome, such as next year's, tells nothing apart."""
        rows = self.survey.rows_sharing(key, [self.actual, *self.descriptors])
        return rows if self.actual.separator else rows.filter(pl.col(self.actual.id) != "")

    def _fills_grid(self, rows: pl.DataFrame, key: Column, column: Column) -> bool:
        ids, values = self._distinct(rows, [key]), self._distinct(rows, [column])
        return self.spans(column) and ids > values and rows.height >= LEAST_FILL * ids * values

    @staticmethod
    def _distinct(rows: pl.DataFrame, columns: Sequence[Column]) -> int:
        return rows.n_unique(list({column.id for column in columns} & set(rows.columns)))


def is_bookkeeping(column: Column) -> bool:
    """Whether its name alone rules it out as a truth or a model's output."""
    hint = column.hint
    is_flag = splits.flag_kind(hint) and splits.holds_flags(column)
    is_kept = hint.says_only(FOLD | SPLIT | REPEAT | SAMPLE_WEIGHT) or is_weight(column) or is_flag
    return hint.role is Role.OTHER and bool(is_kept or splits.holds_splits(column) or is_count(column))


def is_id(column: Column) -> bool:
    hint = column.hint
    if column.name.startswith("#"):  # an index that pandas kept is an id once it is more than a row's position
        return column.index == 0 and not column.is_numbering and len(column.distinct) == len(column.values) > 2
    is_named = (
        is_case_id(column) or is_subject(column) or hint.own[-1:] in (("id",), ("uid",)) or hint.own[:1] == ("id",)
    )
    is_named = is_named or (hint.says_only(CLUSTER) and len(column.distinct) >= MANY_SUBJECTS)
    is_other = hint.says(FOLD | REPEAT | MODEL | SPLIT | MAYBE_MODEL) or hint.role in (Role.ACTUAL, Role.LABEL)
    return is_named and not is_other and len(column.distinct) > 1 and not (column.is_chance and column.has_fractions)


def is_case_id(column: Column) -> bool:
    return column.hint.says(CASE) and set(column.hint.own) <= CASE | ID


def is_subject(column: Column) -> bool:
    return column.hint.says(SUBJECT) and set(column.hint.own) <= SUBJECT | ID and len(column.distinct) > 2


def is_weight(column: Column) -> bool:
    hint = column.hint
    return hint.says(SAMPLE_WEIGHT) or hint.own == ("w",) or (hint.says(WEIGHT) and not hint.says(NOT_A_SAMPLE))


def is_count(column: Column) -> bool:
    said = set(column.hint.own)
    return bool(said - {"of", "1", "data", "number"}) and said <= COUNT


def holds_folds(column: Column) -> bool:
    return bool(column.distinct) and all(re.match(r"(?i)(fold|resample|cv)[ _-]?\d", each) for each in column.distinct)


def holds_numbering(column: Column) -> bool:
    return all(re.search(r"\d$", value) for value in column.distinct)


def names_models(column: Column) -> bool:
    return column.hint.says(MODEL) and column.hint.says_only(MODEL | MAYBE_MODEL)


def comes_in_blocks(column: Column) -> bool:
    return sum(a != b for a, b in pairwise(column.values)) < len(column.distinct) or len(column.distinct) == 1


def holds_model_names(column: Column) -> bool:
    named = Counter(
        len(value) <= LONGEST_MODEL_NAME and names.hint(value).says(names.MODEL) for value in column.distinct
    )
    return named[True] > named[False]


def averages_one(column: Column) -> bool:
    return bool(abs(np.nanmean(column.numbers.clip(-1e6, 1e6)) - 1) < 0.02)


def _describes(column: Column) -> bool:
    few = len(column.distinct) <= MAX_GROUPS and 2 * len(column.distinct) <= len(column.values)
    is_derived = column.hint.role in (Role.PREDICTED, Role.SCORE, Role.ACTUAL) or is_count(column) or is_weight(column)
    return has_structure_name(column) or (few and len(column.distinct) > 1 and not is_derived)


def has_structure_name(column: Column) -> bool:
    return column.hint.says_only(SPLIT | FOLD | REPEAT | MAYBE_REPEAT | MODEL | MAYBE_MODEL | TASK)


def _has_cycle(values: Sequence[str]) -> bool:
    return any(values[step:] == values[:-step] for step in range(1, min(LONGEST_CYCLE, len(values) // 2) + 1))
