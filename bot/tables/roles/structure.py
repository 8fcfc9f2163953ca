"""The kinds of column that organise a table's rows, as far as one column's name and sample tell them."""

import re
from itertools import pairwise

import numpy as np

from bot.tables.columns import names, splits
from bot.tables.columns.names import Role, vocabulary
from bot.tables.columns.profiles import Column

SPLIT = vocabulary("structure", "split")
FOLD = vocabulary("structure", "fold")
REPEAT = vocabulary("structure", "repeat")
MAYBE_REPEAT = vocabulary("structure", "maybe_repeat")
MODEL = vocabulary("structure", "model")
MAYBE_MODEL = vocabulary("structure", "maybe_model")
TASK = vocabulary("structure", "task")
WEIGHT = vocabulary("structure", "weight")
WEIGHT_OF = vocabulary("structure", "weight_of")
SAMPLE_WEIGHT = vocabulary("structure", "sample_weight")
NOT_A_SAMPLE = vocabulary("structure", "not_a_sample")
BODY = vocabulary("structure", "body")
COUNT = vocabulary("structure", "count")
PLAIN_COUNT = vocabulary("structure", "plain_count")
ID = vocabulary("structure", "id")
CASE = vocabulary("structure", "case")
SUBJECT = vocabulary("structure", "subject")
CLUSTER = vocabulary("structure", "cluster")
OCCASION = vocabulary("structure", "occasion")
TIME = vocabulary("structure", "time")

MANY_SUBJECTS = 20
LONGEST_MODEL_NAME = 60
REPEAT_IN_FOLD = r"(?i)(rep(?:eat)?[ _-]?\d+)"  # as caret writes it, in Fold03.Rep2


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
    says_id = hint.own[:1] == ("id",) or hint.own[-1:] in (("id",), ("uid",))
    is_cluster = hint.says_only(CLUSTER) and len(column.distinct) >= MANY_SUBJECTS
    is_named = says_id or is_cluster or is_case_id(column) or is_subject(column)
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
    return column.hint.says(MODEL) and may_name_models(column)


def may_name_models(column: Column) -> bool:
    return column.hint.says_only(MODEL | MAYBE_MODEL)


def names_folds(column: Column) -> bool:
    return column.hint.says(FOLD) and column.hint.says_only(FOLD | {"k", "outer", "test"})


def comes_in_blocks(column: Column) -> bool:
    return sum(a != b for a, b in pairwise(column.values)) < len(column.distinct) or len(column.distinct) == 1


def holds_model_names(column: Column) -> bool:
    named = sum(len(value) <= LONGEST_MODEL_NAME and names.hint(value).says(names.MODEL) for value in column.distinct)
    return 2 * named > len(column.distinct)


def averages_one(column: Column) -> bool:
    return bool(abs(np.nanmean(column.numbers.clip(-1e6, 1e6)) - 1) < 0.02)


def has_structure_name(column: Column) -> bool:
    return column.hint.says_only(SPLIT | FOLD | REPEAT | MAYBE_REPEAT | MODEL | MAYBE_MODEL | TASK)
