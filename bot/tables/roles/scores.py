"""Which class each column of scores is about, and which predictions it belongs to."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from bot.errors import InputError
from bot.tables.columns import names
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import Column
from bot.tables.plan import ModelColumns, Scores
from bot.tables.tallying import positives
from bot.tables.values import labels, numbers
from metrics.records import replace

LEAST_AUC_WITH_OWN_LABELS = 0.9
LONGEST_CLASS_NAME = 8  # words


def group(columns: list[Column], actual: Column, positive: str | None, *, named_by_user: bool) -> list[Scores]:
    """Columns whose names differ only in a class are one model's."""
    classes = class_words(actual, positive)
    by_stem: dict[tuple[str, ...], dict[Column, str | None]] = defaultdict(dict)
    for column in columns:
        if value := numbers.grouped_value(column.values):
            raise InputError("thousands_in_scores", name=column.name, value=value)
        class_key, stem = class_in_name(column, classes)
        by_stem[stem][column] = class_key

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
    same_name = [each for each in scores if each.stem == predicted.hint.rest]
    same_model = [each for each in scores if own and own <= set(each.stem)]
    plain = [each for each in scores if not each.stem and bears_out(each, predicted)]
    found = same_name or same_model or [each for each in scores if is_only_model or each.named_by_user] or plain
    found = [each for each in found if _belongs_to(each, predicted, actual)]
    found = [each for each in found if bears_out(each, predicted)] or found
    return sorted(found, key=lambda each: (each.classes[0] is None, not each.columns[0].hint.says(names.CHANCE)))


def _stands_alone(scores: Scores, predicted: list[Column], actual: Column) -> bool:
    column = scores.columns[0]
    says_chance = column.is_chance and (column.hint.says(names.CHANCE | names.PREDICTED | names.MODEL))
    names_a_model = column.hint.says(names.MODEL) or bool(scores.stem and any(each.hint.rest for each in predicted))
    return scores.named_by_user or not predicted or (says_chance and names_a_model and len(actual.counts) == 2)


def bears_out(scores: Scores, predicted: Column) -> bool:
    """Whether the predictions could have been cut from these scores."""
    column = scores.columns[0]
    if len(scores.columns) == 2 and not column.is_chance:  # of two logits, only the difference means anything
        column = replace(column, figures=column.numbers - scores.columns[1].numbers)
    auc = column.auc_for(predicted, scores.classes[0])
    return auc is None or max(auc, 1 - auc) >= LEAST_AUC_WITH_OWN_LABELS


def _belongs_to(scores: Scores, predicted: Column, actual: Column) -> bool:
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
    return all(column.is_chance for column in columns) and not (off_one > 0.02).mean() > 0.1


def class_words(actual: Column, positive: str | None) -> dict[str, str]:
    """The words that can stand for each class in a column's name, run together, to that class's key."""
    spelt = {labels.key(value): value for value in {*actual.values, *actual.seen_later, positive or ""}}
    spelt = {key: value for key, value in spelt.items() if key in actual.counts or (key and value == positive)}
    if set(spelt) <= {"0", "1"}:
        spelt = {"0": "0", "1": "1"}
    found = {}
    if len(spelt) == 2 and (usual := positives.by_convention(spelt)):
        other = next(key for key in spelt if key != usual)
        found = dict.fromkeys(positives.POSITIVE_WORDS, usual) | dict.fromkeys(positives.NEGATIVE_WORDS, other)
        if "0" in spelt:
            target = actual.hint.target
            found |= {"true": "1", "false": "0"}
            found |= {target: "1"} | {negation + target: "0" for negation in positives.NEGATIONS} if target else {}
    for key, value in spelt.items():
        found |= {
            names.squash(positives.without_index(labels.bare(value))): key,
            names.squash(labels.bare(value)): key,
            key: key,
        }
    return found


def class_in_name(column: Column, classes: dict[str, str]) -> tuple[str | None, tuple[str, ...]]:
    """The longest class name in the column's name, so that prob_not_spam is not about spam; and the rest."""
    words = [word.partition(".")[0] for word in column.hint.words]
    spans = [(start, end) for end in range(len(words), 0, -1) for start in range(max(end - LONGEST_CLASS_NAME, 0), end)]
    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        mention = "".join(words[start:end])
        is_role_word = end - start == 1 and start == 0 < len(words) - 1 and mention in names.LABEL | {"p"}
        if mention in classes and not is_role_word:
            return classes[mention], names.Hint(Role.SCORE, (*words[:start], *words[end:])).rest
    words = [word for word in column.hint.rest if not word.isdecimal()]
    return None, tuple(words)


def _are_one_model(class_of: dict[Column, str], stem: tuple[str, ...], actual: Column, siblings: list[Column]) -> bool:
    """Whether these names really mention classes: prob_1 and prob_2 may be two models, and seed0 is no class."""
    keys = list(class_of.values())
    are_digits = all(map(str.isdecimal, keys))
    if len(set(keys)) < len(keys):
        return False
    if are_digits and any(word.isdecimal() for column in siblings for word in column.hint.words):
        counts_from_zero = any("0" in column.hint.words for column in siblings)
        return len(actual.counts) > 2 and not counts_from_zero
    if len(keys) == 2 == len(actual.counts) and are_digits and all(column.is_chance for column in class_of):
        return add_up_to_one(list(class_of))
    is_lone_negative = keys in (["0"], *([word] for word in positives.NEGATIVE_WORDS))
    return not is_lone_negative or stem in ((), actual.hint.rest)
