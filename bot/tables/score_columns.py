"""Which columns hold scores, which class each one is about, and which predictions it belongs to."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bot.errors import InputError
from bot.tables import labels, names, numbers, positives
from bot.tables.names import Role
from bot.tables.profiles import Column, which

LEAST_AUC_WITH_OWN_LABELS = 0.9


@dataclass(frozen=True)
class Scores:
    """One model's scores: a single column, or a column for each class."""

    columns: tuple[Column, ...]
    classes: tuple[str | None, ...]  # the key of the class that each column's name mentions
    stem: tuple[str, ...]  # the words that name the model
    named_by_user: bool


def candidates(free: list[Column], actual: Column, *, has_labels: bool) -> list[Column]:
    def is_candidate(column: Column) -> bool:
        if column.hint.role in (Role.SCORE, Role.PREDICTED):
            # On its own, credit_score is as likely a feature as a model's output.
            is_output = has_labels or column.is_chance or column.hint.is_plain or column.hint.says(names.PREDICTED)
            return column.is_numeric and is_output and (column.has_fractions or len(column.counts) > 2)
        return column in chances and (names.squash(column.name) in classes or beside_a_model)

    classes = _classes(actual, None)
    chances = [column for column in free if column.is_chance and column.has_fractions]
    only_models = all(column in chances or column.is_numbering or not column.is_numeric for column in free)
    models = [column for column in chances if column.hint.role is Role.OUTPUT and not has_labels]
    beside_a_model = bool(models) and only_models
    found = [column for column in free if column in models or is_candidate(column)]
    if found_chances := [column for column in found if column.is_chance]:
        return found_chances
    if len(group(found, actual, None, named_by_user=False)) > 1 and not has_labels:
        raise which("which_score", "score", found)
    return found


def check_without_labels(scored: list[Column], free: list[Column], actual: Column) -> None:
    """Some scores mean nothing without the predictions beside them."""
    fitting = [column for column in free if column.hint.role is Role.PREDICTED and column.fits(actual)]
    for column in scored:
        is_confidence = column.hint.says(names.CONFIDENCE | names.PREDICTED) and not column.hint.rest
        if (
            fitting
            and is_confidence
            and np.nanmin(column.numbers, initial=np.inf) >= 0.5
            and not column.hint.says(names.CHANCE)
        ):
            raise which("which_predicted", "predicted", fitting)
    are_two_sides = len(scored) == 2 == len(actual.counts) and _add_up_to_one(scored)
    if are_two_sides and len(group(scored, actual, None, named_by_user=False)) == 2:
        raise which("which_chance", "score", scored)


def group(columns: list[Column], actual: Column, positive: str | None, *, named_by_user: bool) -> list[Scores]:
    classes = _classes(actual, positive)
    by_stem: dict[tuple[str, ...], list[tuple[Column, str | None]]] = defaultdict(list)
    for column in columns:
        if value := numbers.grouped_value(column.values):
            raise InputError("thousands_in_scores", name=column.name, value=value)
        class_key, stem = _class_in_name(column, classes)
        by_stem[stem].append((column, class_key))

    found = []
    for stem, members in by_stem.items():
        class_of = {column: key for column, key in members if key}
        if not _are_one_model(class_of, stem, actual, [column for column, key in members if not key]):
            class_of = {}
        others = [column for column, _ in members if not class_of or (named_by_user and column not in class_of)]
        found += [Scores((column,), (None,), column.hint.rest, named_by_user) for column in others]
        if len(class_of) > 2:  # of many classes, only the positive one's column is worth reading
            wanted = [pair for pair in class_of.items() if pair[1] == labels.key(positive or "")]
            class_of = dict(wanted or list(class_of.items())[:1])
        if class_of:
            found.append(Scores(tuple(class_of), tuple(class_of.values()), stem, named_by_user))
    return sorted(found, key=lambda scores: columns.index(scores.columns[0]))


def pair_up(predicted: list[Column], scores: list[Scores], actual: Column) -> list[tuple[Column | None, Scores | None]]:
    """Each model's labels with its scores. A score must bear out the labels, or it is a feature or another model."""
    unpaired = list(scores)
    pairs: list[tuple[Column | None, Scores | None]] = []
    for column in predicted:
        same_name = [each for each in unpaired if each.stem == column.hint.rest]
        matches = same_name or [each for each in unpaired if len(predicted) == 1 or each.named_by_user]
        matches = [each for each in matches if _belongs_to(each, column, actual)]
        matches = [each for each in matches if bears_out(each, column)] or matches
        if len(column.counts) == 2 == len(matches) and _add_up_to_one(both := [each.columns[0] for each in matches]):
            # Chances for two classes under other names: the predictions show which is which.
            first, second = sorted(column.counts, key=lambda key: -(both[0].auc_for(column, key) or 0))
            unpaired = [each for each in unpaired if each not in matches]
            matches = [replace(matches[0], columns=tuple(both), classes=(first, second))]
        pairs.append((column, matches[0] if matches else None))
        unpaired = [each for each in unpaired if each not in matches[:1]]

    def stands_alone(each: Scores) -> bool:
        says_chance = each.columns[0].hint.says(names.CHANCE | names.PREDICTED) and each.columns[0].is_chance
        names_a_model = not names.OUTPUT.isdisjoint(each.stem) or bool(
            each.stem and any(c.hint.rest for c in predicted)
        )
        return each.named_by_user or not predicted or (says_chance and names_a_model and len(actual.counts) == 2)

    return pairs + [(None, each) for each in unpaired if stands_alone(each)]


def bears_out(scores: Scores, predicted: Column) -> bool:
    """Whether the predictions could have been cut from these scores."""
    auc = scores.columns[0].auc_for(predicted, scores.classes[0])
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


def _add_up_to_one(columns: Sequence[Column]) -> bool:
    off_one = np.abs(sum(column.numbers for column in columns) - 1)
    return all(column.is_chance for column in columns) and not (off_one > 0.02).mean() > 0.1


def _classes(actual: Column, positive: str | None) -> dict[str, str]:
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


def _class_in_name(column: Column, classes: dict[str, str]) -> tuple[str | None, tuple[str, ...]]:
    """The longest class name in the column's name, so that prob_not_spam is not about spam; and the rest."""
    words = [word.partition(".")[0] for word in column.hint.words]
    spans = [(start, end) for end in range(len(words), 0, -1) for start in range(end)]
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
        return _add_up_to_one(list(class_of))
    is_lone_negative = keys in (["0"], *([word] for word in positives.NEGATIVE_WORDS))
    return not is_lone_negative or stem in ((), actual.hint.rest)
