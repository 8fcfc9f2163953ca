"""Single columns of scores: which are one model's, and which predictions they belong to."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from bot.errors import InputError
from bot.tables.columns import names
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import Column
from bot.tables.plan import ModelColumns, Scores
from bot.tables.roles.class_names import class_in_name, class_words
from bot.tables.tallying import positives
from bot.tables.values import labels, numbers
from metrics.records import replace

LEAST_AUC_WITH_OWN_LABELS = 0.9
OFF_ONE = 0.02
MOST_ODD_ROWS = 0.1


def group(columns: list[Column], actual: Column, positive: str | None, *, named_by_user: bool) -> list[Scores]:
    """Columns whose names differ only in a class are one model's."""
    classes = class_words(actual, positive)
    by_stem: dict[tuple[str, ...], dict[Column, str | None]] = defaultdict(dict)
    for column in columns:
        if value := numbers.grouped_value(column.values):
            raise InputError("thousands_in_scores", name=column.name, value=value)
        mention = class_in_name(column, classes)
        by_stem[mention.stem][column] = mention.key

    found = []
    for stem, members in by_stem.items():
        class_of = {column: key for column, key in members.items() if key}
        unplaced = [column for column in members if column not in class_of]
        if class_of and _are_one_model(class_of, stem, actual, unplaced):
            found.append(_by_class(class_of, stem, labels.key(positive or ""), named_by_user=named_by_user))
            alone = unplaced if named_by_user else []
        else:
            alone = list(members)
        found += [Scores((column,), (None,), column.hint.rest, named_by_user) for column in alone]
    return sorted(found, key=lambda scores: columns.index(scores.columns[0]))


def pair_up(predicted: list[Column], scores: list[Scores], actual: Column) -> list[ModelColumns]:
    """Each model's labels with its scores. A score must bear out the labels, or it is a feature or another model."""
    unpaired, models = list(scores), []
    for column in predicted:
        matches = _matches(column, unpaired, actual, is_only_model=len(predicted) == 1)
        both = [each.columns[0] for each in matches]
        if len(column.counts) == 2 == len(matches) and add_up_to_one(both):
            # Chances for two classes under other names: the predictions show which is which.
            first, second = sorted(column.counts, key=lambda key: -(both[0].auc_for(column, key) or 0))
            models.append(ModelColumns(column, replace(matches[0], columns=tuple(both), classes=(first, second))))
        else:
            matches = matches[:1]
            models.append(ModelColumns(column, next(iter(matches), None)))
        unpaired = [each for each in unpaired if each not in matches]
    return models + [ModelColumns(None, each) for each in unpaired if _stands_alone(each, predicted, actual)]


def _by_class(class_of: dict[Column, str], stem: tuple[str, ...], positive: str, *, named_by_user: bool) -> Scores:
    """Of more than two classes, only the positive one's column is worth reading."""
    read = list(class_of)
    if len(read) > 2:
        read = [column for column in read if class_of[column] == positive] or read[:1]
    siblings = tuple(column for column in class_of if column not in read)
    return Scores(tuple(read), tuple(class_of[column] for column in read), stem, named_by_user, siblings)


def _matches(predicted: Column, scores: list[Scores], actual: Column, *, is_only_model: bool) -> list[Scores]:
    """Those that may be the scores behind these predictions, the likeliest first."""
    own = set(predicted.hint.rest) - set(actual.hint.rest)
    claims: list[Callable[[Scores], object]] = [  # the first that any score meets counts
        lambda each: each.stem == predicted.hint.rest,
        lambda each: own and own <= set(each.stem),
        lambda each: is_only_model or each.named_by_user,
        lambda each: not each.stem and bears_out(each, predicted),
    ]
    claimed = next((met for claim in claims if (met := list(filter(claim, scores)))), [])
    found = [each for each in claimed if _belongs_to(each, predicted, actual)]
    found = [each for each in found if bears_out(each, predicted)] or found
    return sorted(found, key=lambda each: (each.classes[0] is None, not each.columns[0].hint.says(names.CHANCE)))


def _stands_alone(scores: Scores, predicted: list[Column], actual: Column) -> bool:
    """Beside other models' labels, a score is a model of its own only as a chance under a model's name."""
    column = scores.columns[0]
    says_chance = column.is_chance and (column.hint.says(names.CHANCE | names.PREDICTED | names.MODEL))
    names_a_model = column.hint.says(names.MODEL) or bool(scores.stem and any(each.hint.rest for each in predicted))
    return scores.named_by_user or not predicted or (says_chance and names_a_model and len(actual.counts) == 2)


def bears_out(scores: Scores, predicted: Column) -> bool:
    """Whether the predictions could have been cut from these scores."""
    column = scores.columns[0]
    if len(scores.columns) == 2 and not column.is_chance:  # of two logits, only the difference means anything
        with np.errstate(all="ignore"):  # a row that overflows is left out of the AUC
            column = replace(column, figures=column.numbers - scores.columns[1].numbers)
    auc = column.auc_for(predicted, scores.classes[0])
    return auc is None or max(auc, 1 - auc) >= LEAST_AUC_WITH_OWN_LABELS


def _belongs_to(scores: Scores, predicted: Column, actual: Column) -> bool:
    """The user's word is enough, and so is a chance whose name fits. Any other score must bear out the labels."""
    column = scores.columns[0]
    names_another = set(scores.stem) - {*predicted.hint.words, *actual.hint.words}
    if scores.named_by_user and not (names_another and predicted.hint.rest):
        return True
    is_share = column.is_chance or column.hint.says(names.CONFIDENCE | names.CHANCE)
    if is_share and not names_another and column.hint.role is not Role.OTHER:
        return True
    return bears_out(scores, predicted) and (column.is_chance or len(predicted.counts) > 1)


def add_up_to_one(columns: Sequence[Column]) -> bool:
    off_one = np.abs(sum(column.numbers for column in columns) - 1)
    return all(column.is_chance for column in columns) and not (off_one > OFF_ONE).mean() > MOST_ODD_ROWS


def _are_one_model(class_of: dict[Column, str], stem: tuple[str, ...], actual: Column, siblings: list[Column]) -> bool:
    """Whether these names really mention classes: prob_1 and prob_2 may be two models, and seed0 is no class."""
    keys = list(class_of.values())
    are_digits = all(map(str.isdecimal, keys))
    if len(set(keys)) < len(keys):
        return False
    if are_digits and any(word.isdecimal() for column in siblings for word in column.hint.words):
        # Other numbers stand among them, so these are classes only if the truth could have more than the sample shows.
        counts_from_zero = any("0" in column.hint.words for column in siblings)
        return len(actual.counts) > 2 and not counts_from_zero
    if len(keys) == 2 == len(actual.counts) and are_digits and all(column.is_chance for column in class_of):
        return add_up_to_one(list(class_of))
    is_lone_negative = keys in (["0"], *([word] for word in positives.NEGATIVE_WORDS))
    return not is_lone_negative or stem in ((), actual.hint.rest)
