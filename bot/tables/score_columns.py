"""Which columns hold scores, which class each one is about, and which predictions it belongs to."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from bot.errors import InputError
from bot.tables import labels, names, numbers, positives
from bot.tables.names import Role
from bot.tables.profiles import Column, which
from metrics.ranking import Ranking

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
            return column.is_numeric and (column.has_fractions or len(column.counts) > 2)
        bare_class = labels.key(column.name) in classes or (column.hint.role is Role.OUTPUT and not has_labels)
        return bare_class and column.is_chance and column.has_fractions

    classes = _classes(actual, None)
    found = [column for column in free if is_candidate(column)]
    if chances := [column for column in found if column.is_chance]:
        return chances
    if len(group(found, actual, None, named_by_user=False)) > 1 and not has_labels:
        raise which("which_score", "score", found)
    return found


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
        of_classes = [(column, key) for column, key in members if key]
        if not _are_one_model(of_classes, len(actual.counts), [column for column, key in members if not key]):
            of_classes = []
        if of_classes:
            kept = [pair for pair in of_classes if len(of_classes) <= 2 or pair[1] == labels.key(positive or "")]
            class_of = dict(kept or of_classes[:1])
            found.append(Scores(tuple(class_of), tuple(class_of.values()), stem, named_by_user))
        for column, _ in members:
            if not of_classes or (named_by_user and column not in dict(of_classes)):
                found.append(Scores((column,), (None,), column.hint.rest, named_by_user))
    return sorted(found, key=lambda scores: columns.index(scores.columns[0]))


def pair_up(predicted: list[Column], scores: list[Scores], actual: Column) -> list[tuple[Column | None, Scores | None]]:
    """Each model's labels with its scores. A guessed score must bear out the labels, or it is just a feature."""
    unpaired = list(scores)
    pairs: list[tuple[Column | None, Scores | None]] = []
    for column in predicted:
        if len(predicted) == len(scores) == 1 and scores[0].named_by_user:
            matches = scores
        else:
            same_name = [each for each in unpaired if each.stem == column.hint.rest]
            matches = same_name or [each for each in unpaired if len(predicted) == 1 or each.named_by_user]
            matches = [each for each in matches if (each.named_by_user and same_name) or _bears_out(each, column)]
        pairs.append((column, matches[0] if matches else None))
        unpaired = [each for each in unpaired if each not in matches[:1]]

    def stands_alone(each: Scores) -> bool:
        says_chance = each.columns[0].hint.says(names.CHANCE | names.PREDICTED) and each.columns[0].is_chance
        other_model = any(word in names.OUTPUT for word in each.stem) or (
            bool(each.stem) and any(c.hint.rest for c in predicted)
        )
        return each.named_by_user or not predicted or (says_chance and other_model and len(actual.counts) == 2)

    return pairs + [(None, each) for each in unpaired if stands_alone(each)]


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
            found |= {"true": "1", "false": "0"}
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


def _are_one_model(of_classes: list[tuple[Column, str]], class_count: int, siblings: list[Column]) -> bool:
    """prob_1 beside prob_2 may be two classes or two models. The chances of all the classes add up to 1."""
    if len({key for _, key in of_classes}) < len(of_classes):
        return False
    if all(key.isdecimal() for _, key in of_classes) and any(w.isdecimal() for c in siblings for w in c.hint.words):
        return class_count > 2
    if len(of_classes) == 2 == class_count and all(column.is_chance for column, _ in of_classes):
        off_one = np.abs(sum(column.numbers for column, _ in of_classes) - 1)
        return not (off_one > 0.02).mean() > 0.1 or not all(key.isdecimal() for _, key in of_classes)
    return True


def _bears_out(scores: Scores, predicted: Column) -> bool:
    column = scores.columns[0]
    if any(scores.classes) and column.is_chance:
        return True
    known = np.isfinite(column.numbers) & np.array([key is not None for key in predicted.keys])
    values = column.numbers[known]
    if not len(values):
        return False
    if column.is_chance and (
        values.min() >= 0.5 or column.hint.says(names.CONFIDENCE | names.CHANCE | names.PREDICTED)
    ):
        return True
    commonest = predicted.counts.most_common(1)[0][0]
    auc = Ranking.of(values, np.array([key == commonest for key in predicted.keys])[known]).metrics()["roc_auc"].value
    return column.is_chance if auc is None else max(auc, 1 - auc) >= LEAST_AUC_WITH_OWN_LABELS
