"""What a table shows about the columns that could organise its rows: splits, folds, stacks, weights and subjects."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import combinations, pairwise

import polars as pl

from bot.limits import MAX_GROUPS
from bot.tables.columns import names
from bot.tables.columns.names import Role, vocabulary
from bot.tables.columns.profiles import MOSTLY, Column, without
from bot.tables.columns.survey import Survey
from bot.tables.layout.repeated_header import TABLE
from bot.tables.roles import structure

FEATURE, JUDGE = vocabulary("roles", "feature"), vocabulary("roles", "judge")
MOST_DESCRIPTORS = 30
MOST_IDS = 4
LEAST_FILL = 0.1  # of the grid of ids and values
SOME_RECUR, MOST_RECUR = 1.02, 1.5  # rows for each id
IRREGULAR_CHANGES = 6
LONGEST_CYCLE = 12
ROWS_TO_SHOW_A_CYCLE = 100
FEWEST_MISTAKES = 5
FEWEST_ROWS_A_RESULT = 20
MOST_OTHER_COLUMNS = 3


class StructureClues:
    def __init__(
        self, free: Sequence[Column], actual: Column, outputs: Sequence[Column], survey: Survey, key: Column | None
    ) -> None:
        """`outputs` are the models' columns, and `key` the id that the user named.

        The descriptors are the columns with few enough values to divide the rows.
        """
        self.free, self.actual, self.outputs, self.survey = free, actual, outputs, survey
        ids = sorted(
            filter(structure.is_id, free), key=lambda c: (not structure.is_case_id(c), -len(c.distinct), c.name)
        )
        self.ids = ids[:MOST_IDS]
        self.key = key or next(iter(self.ids), None)
        descriptors = [c for c in free if c is not self.key and not structure.is_subject(c) and _describes(c)]
        descriptors.sort(key=lambda column: (not structure.has_structure_name(column), column.name))
        self.descriptors = descriptors[:MOST_DESCRIPTORS]
        self.has_case_ids = bool(self.key and structure.is_case_id(self.key))
        self._rows_sharing = cache(self._scored_rows_sharing)

    def has_equal_sizes(self, column: Column) -> bool:
        return len(sizes := self.survey.sizes(column)) > 1 and len(set(sizes.values())) == 1

    def varies(self, column: Column) -> bool:
        return len(self.survey.sizes(column)) > 1

    def has_models_of_equal_size(self, column: Column) -> bool:
        could_be_models = structure.may_name_models(column) or structure.holds_model_names(column)
        return could_be_models and self.has_equal_sizes(column)

    def has_models_in_blocks(self, column: Column) -> bool:
        """Among features, a column called model may be one more that the rows are sorted by."""
        return structure.names_models(column) and structure.comes_in_blocks(column) and not self.has_features

    def is_split_into_folds(self, column: Column) -> bool:
        """Named as a split, but with numbered values of about equal size."""
        if not column.hint.says_only(structure.SPLIT):
            return False
        sizes = self.survey.sizes(column)
        is_numbered = len(sizes) > 2 and all(re.search(r"\d", value) for value in sizes)
        return is_numbered and min(sizes.values()) >= MOSTLY * max(sizes.values())

    def lists_same_cases(self, column: Column) -> bool:
        """Whether each value's rows repeat one sequence of truths, too irregular to recur by design or by luck."""
        if not (_takes_turns(column) and self.has_equal_sizes(column)):
            return False
        first, *others = self.survey.truths_by(column, self.actual)
        is_irregular = sum(a != b for a, b in pairwise(first)) >= IRREGULAR_CHANGES and not _has_cycle(first)
        return is_irregular and all(each == first for each in others)

    def recurs(self, key: Column, within: Sequence[Column] = ()) -> bool:
        """Whether ids come back among rows that agree on `within`."""
        rows = self._rows_sharing(key)
        return rows.height > SOME_RECUR * _distinct(rows, [key, *within])

    def ids_keep_their_truth(self) -> bool:
        if self.key is None:
            return False
        rows = self._rows_sharing(self.key)
        return _distinct(rows, [self.key, self.actual]) == _distinct(rows, [self.key])

    def spans(self, column: Column) -> bool:
        """Whether most ids stand under several of this column's values."""
        if self.key is None or column not in self.descriptors:
            return False
        rows = self._rows_sharing(self.key)
        return _distinct(rows, [self.key, column]) >= MOST_RECUR * _distinct(rows, [self.key]) > 0

    def separators(self, known: Sequence[Column]) -> tuple[Column, ...]:
        """The one or two further columns within whose values each recurring id stands just once."""
        if self.key is None or not self.descriptors or not self.recurs(self.key, known):
            return ()
        rows, key = self._rows_sharing(self.key), self.key
        crossing = [
            column for column in self.descriptors if column not in known and self._fills_grid(rows, key, column)
        ]
        crossing.sort(key=lambda column: (not structure.has_structure_name(column), not column.has_words))
        tried = (columns for size in (1, 2) for columns in combinations(crossing, size))
        return next((each for each in tried if _distinct(rows, [key, *known, *each]) == rows.height), ())

    @cached_property
    def has_features(self) -> bool:
        return sum(not column.could_be_labels and not structure.is_count(column) for column in self.free) > 2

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
        own_models = {
            tuple(word for word in each.hint.words if word in names.MODEL - structure.MODEL) for each in self.outputs
        }
        by_a_judge = any(each.hint.says(JUDGE) for each in self.outputs) and not column.hint.says(JUDGE)
        is_about_models = structure.names_models(column) or structure.holds_model_names(column)
        if not (is_about_models and (by_a_judge or len(own_models - {()}) > 1)):
            return False
        has_same_ids = self.spans(column) and self.ids_keep_their_truth()
        return not (has_same_ids or self.lists_same_cases(column))

    def may_join_results(self, column: Column) -> bool:
        """As a column does that was added to each of several tables before they were put one under another."""
        if column.name == TABLE:
            return not any(map(column.copies, without(self.descriptors, [column])))
        is_plain = column.hint.role is Role.OTHER and not column.hint.says(
            FEATURE | structure.TIME | structure.OCCASION
        )
        is_alone = len(without(self.free, self.ids)) <= MOST_OTHER_COLUMNS
        is_long = len(column.values) >= FEWEST_ROWS_A_RESULT * len(column.distinct)
        follows_result = any(column.copies(each) for each in (self.actual, *self.outputs))
        return is_plain and is_alone and _takes_turns(column) and is_long and column.has_words and not follows_result

    def _scored_rows_sharing(self, key: Column) -> pl.DataFrame:
        """An id that comes back only in rows with no outcome, such as next year's, tells nothing apart."""
        rows = self.survey.rows_sharing(key, [self.actual, *self.descriptors])
        return rows if self.actual.separator else rows.filter(pl.col(self.actual.id) != "")

    def _fills_grid(self, rows: pl.DataFrame, key: Column, column: Column) -> bool:
        ids, values = _distinct(rows, [key]), _distinct(rows, [column])
        return self.spans(column) and ids > values and rows.height >= LEAST_FILL * ids * values


def _distinct(rows: pl.DataFrame, columns: Sequence[Column]) -> int:
    return rows.n_unique(list({column.id for column in columns} & set(rows.columns)))


def _describes(column: Column) -> bool:
    few = len(column.distinct) <= MAX_GROUPS and 2 * len(column.distinct) <= len(column.values)
    is_derived = (
        column.hint.role in (Role.PREDICTED, Role.SCORE, Role.ACTUAL)
        or structure.is_count(column)
        or structure.is_weight(column)
    )
    return structure.has_structure_name(column) or (few and len(column.distinct) > 1 and not is_derived)


def _has_cycle(values: Sequence[str]) -> bool:
    return any(values[step:] == values[:-step] for step in range(1, min(LONGEST_CYCLE, len(values) // 2) + 1))


def _takes_turns(column: Column) -> bool:
    """Whether its values come in blocks, or in a fixed rotation."""
    return structure.comes_in_blocks(column) or _has_cycle(column.values[:ROWS_TO_SHOW_A_CYCLE])
