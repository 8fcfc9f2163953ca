"""Columns that together hold one model's score for each of many classes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations

import numpy as np

from bot.tables.columns import names, number_lists
from bot.tables.columns.names import vocabulary
from bot.tables.columns.number_lists import FEWEST
from bot.tables.columns.profiles import Column, in_order, without
from bot.tables.roles.class_names import class_words
from bot.tables.values import labels
from metrics.records import Struct
from metrics.tally import Floats

OFF_ONE = 0.035  # as chances rounded to two decimals can be
ROUNDED = 0.015
MOST_ODD_ROWS = 0.1
MOST_NAMES_SEARCHED = 200
LONGEST_NAME = 12  # words
ROWS_TO_SHOW_A_RANKING = 8
BETTER_THAN_GUESSING = 1.5

LOGITS = vocabulary("roles", "logits")
_NO_CLASS = vocabulary("roles", "of_all_classes") | names.SCORE | names.PREDICTED | names.LABEL | {"true"}
_WORD = re.compile(r"(?<![^\W_])-\d+|[<>=]*(?:\d+(?:\.\d+)?|[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+)[+]?")

Template = tuple[str, str]  # what stands before and after the class in each name


class Family(Struct, frozen=True, dict=True):
    array: Column
    labels: tuple[str, ...]  # what each column's name says of its class; for a list, its position

    @cached_property
    def likeliest(self) -> list[int | None]:
        """For each sampled row, its highest column."""
        figures = self.array.figures
        places = np.nan_to_num(figures, nan=0).argmax(axis=1).tolist()
        return [place if known else None for place, known in zip(places, number_lists.complete(figures), strict=True)]

    def agreement(self, column: Column, keys: Sequence[str]) -> float:
        """How often the column holds the likeliest class, if `keys` are those of the classes."""
        pairs = [(keys[at], key) for at, key in zip(self.likeliest, column.keys, strict=True) if at is not None and key]
        return sum(a == b for a, b in pairs) / max(len(pairs), 1)


def among(
    columns: Sequence[Column], lists: Mapping[Column, Column], actual: Column, *, named_by_user: bool
) -> list[Family]:
    """`lists` has the array of each column that holds lists of numbers."""
    in_lists = _of_lists([lists[column] for column in columns if column in lists], named_by_user=named_by_user)
    found = in_lists + _of_columns(columns, actual, named_by_user=named_by_user)
    return found if named_by_user else [each for each in found if not any(_led_to(each, other) for other in found)]


def _led_to(raw: Family, chances: Family) -> bool:
    """Whether these are one model's logits or votes, and its chances. Chances that were calibrated are a rival's."""
    before, after = raw.array.figures, chances.array.figures
    if raw is chances or before.shape != after.shape or adds_up(before) or not adds_up(after):
        return False
    if sorted(raw.labels) == sorted(chances.labels):
        before = before[:, list(map(raw.labels.index, chances.labels))]
    known = number_lists.complete(before) & number_lists.complete(after)
    before, after = before[known], _as_shares(after[known])
    ways = np.exp(before - before.max(axis=1, keepdims=True)), before
    return bool(known.any()) and any(np.allclose(_as_shares(each), after, rtol=0, atol=ROUNDED) for each in ways)


def _as_shares(figures: Floats) -> Floats:
    totals = figures.sum(axis=1, keepdims=True)
    return figures / np.where(totals > 0, totals, np.inf)


def _of_lists(lists: Sequence[Column], *, named_by_user: bool) -> list[Family]:
    """Any list could be an embedding, so it must be named as scores or add up to one."""
    return [
        Family(each, each.headings)
        for each in lists
        if (named_by_user or _says_output(each.name) or adds_up(each.figures)) and not _is_sorted(each.figures)
    ]


def _of_columns(columns: Sequence[Column], actual: Column, *, named_by_user: bool) -> list[Family]:
    left = in_order(column for column in columns if column.is_numeric)
    found: list[Family] = []
    if len(left) < FEWEST or not any(column.has_fractions for column in left):
        return found
    classes = class_words(actual, None) if len(actual.counts) > 1 else {}
    for template in _templates(left, classes):
        members = _members(template, left, classes)
        if family := _family(template, members, actual, classes):
            found.append(family)
            left = without(left, members)
    if named_by_user and not found and len(actual.counts) > 2 and _add_up(left):
        array = number_lists.of_columns(left, ", ".join(column.name for column in left))
        return [Family(array, tuple(column.name for column in left))]
    return sorted(found, key=lambda each: each.array.index)


def adds_up(figures: Floats) -> bool:
    """Whether the rows are chances or percentages of which just one comes true."""
    figures = figures[number_lists.complete(figures)]
    if not len(figures) or figures.min() < 0:
        return False
    return any((np.abs(figures.sum(axis=1) / whole - 1) > OFF_ONE).mean() <= MOST_ODD_ROWS for whole in (1, 100))


def _templates(columns: Sequence[Column], classes: dict[str, str]) -> list[Template]:
    """Those that name several classes first, and then any that scores share before their last word."""
    named: dict[Template, set[str]] = defaultdict(set)
    shared: Counter[Template] = Counter()
    step = len(columns) // MOST_NAMES_SEARCHED + 1
    for name in (column.name for column in columns[::step]):
        for start, end in _spans(name):
            if key := _class_of(name[start:end], classes):
                named[name[:start], name[end:]].add(key)
            elif _says_output(name[:start] + " " + name[end:]) and (start == 0 or end == len(name)):
                shared[name[:start], name[end:]] += 1
    by_classes = sorted((each for each in named if len(named[each]) > 1), key=lambda each: -len(named[each]))
    by_length = sorted((each for each in shared if shared[each] > 1), key=lambda each: -len("".join(each)))
    return list(dict.fromkeys([*by_classes, *by_length]))


def _spans(name: str) -> Iterator[tuple[int, int]]:
    words = list(_WORD.finditer(name[: labels.LONGEST_WRAPPED]))[:LONGEST_NAME]
    yield from (word.span() for word in words)
    yield from ((first.start(), last.end()) for first, last in combinations(words, 2))


def _class_of(text: str, classes: dict[str, str]) -> str | None:
    return classes.get(labels.key(text)) or classes.get(names.squash(text))


def _members(template: Template, columns: Sequence[Column], classes: dict[str, str]) -> dict[Column, str]:
    """Each column of this pattern, with what stands for its class. Some may be of classes that the sample lacks."""
    before, after = template
    alike = {
        column: column.name[len(before) : len(column.name) - len(after)]
        for column in columns
        if column.name.startswith(before) and column.name.endswith(after) and len(column.name) > len(before + after)
    }
    known = [column for column, text in alike.items() if _class_of(text, classes)]
    possible = [c for c, text in alike.items() if _class_of(text, classes) or set(names.words_of(text)) - _NO_CLASS]
    widest = possible
    if known and not (before or after):  # bare names do not set a class apart from a feature, but its place does
        between = [column for column in possible if known[0].index <= column.index <= known[-1].index]
        widest, possible = _run_around(between, possible), between
    chosen = next(filter(_add_up, (widest, possible, known)), possible)
    return {column: alike[column] for column in chosen}


def _add_up(columns: Sequence[Column]) -> bool:
    return bool(columns) and adds_up(np.column_stack([column.figures for column in columns]))


def _run_around(inner: list[Column], columns: list[Column]) -> list[Column]:
    """With the chances that stand right beside them."""
    chances = {column.index: column for column in columns if column.is_chance and column.has_fractions}
    first, last = inner[0].index, inner[-1].index
    while first - 1 in chances:
        first -= 1
    while last + 1 in chances:
        last += 1
    return [column for column in columns if first <= column.index <= last]


def _family(template: Template, members: dict[Column, str], actual: Column, classes: dict[str, str]) -> Family | None:
    if len(members) < FEWEST or not any(column.has_fractions for column in members):
        return None
    keys = [_class_of(text, classes) or labels.key(text) for text in members.values()]
    name = "*".join(template) if any(template) else ", ".join(list(members.values())[:2]) + ", …"
    array = number_lists.of_columns(list(members), name)
    family = Family(array, tuple(map(actual.spelling.get, keys, members.values())))
    is_possible = len(set(keys)) == len(keys) and not _is_sorted(array.figures)
    return family if is_possible and _holds_scores(family, template, actual, keys) else None


def _holds_scores(family: Family, template: Template, actual: Column, keys: list[str]) -> bool:
    """The less that the names say, the more the values have to."""
    matched = [key for key in keys if key in actual.counts]
    names_classes, is_output = 2 * len(matched) > len(actual.counts), _says_output(family.array.name)
    says = names.hint(" ".join(template))
    if adds_up(family.array.figures):
        return is_output or (names_classes and _are_telling(matched, family, actual, keys))
    if len(actual.counts) < FEWEST:
        return False
    if says.says(LOGITS) or (names_classes and says.says(names.CHANCE | names.CONFIDENCE)):
        return True
    are_words = not any(map(labels.is_number, matched))
    could_be = says.says(names.SCORE) or (are_words and (not any(template) or is_output))
    return names_classes and could_be and _beats_guessing(family, actual, keys)


def _are_telling(matched: list[str], family: Family, actual: Column, keys: list[str]) -> bool:
    """Class names in a header are no coincidence, but numbers may be, as in topic_1 and topic_2."""
    return not all(map(labels.is_number, matched)) or _beats_guessing(family, actual, keys)


def _beats_guessing(family: Family, actual: Column, keys: list[str]) -> bool:
    return family.agreement(actual, keys) * len(keys) >= BETTER_THAN_GUESSING


def _says_output(text: str) -> bool:
    return names.hint(text).says(names.SCORE | names.PREDICTED | names.OUTPUT | LOGITS)


def _is_sorted(figures: Floats) -> bool:
    """As the confidences of ranked guesses are, which belong to no fixed class."""
    figures = figures[number_lists.complete(figures)]
    varies = len(figures) >= ROWS_TO_SHOW_A_RANKING and (figures != figures[0]).any()  # unlike a baseline's
    return bool(varies and (figures[:, :-1] >= figures[:, 1:]).all())
