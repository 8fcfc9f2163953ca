"""Labels that differ from the truth's only by words that start or end all of them, as cat_v2 and dog_v2 do."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import product

from bot.limits import MAX_CLASSES
from bot.tables.tallying.positives import NEGATIONS
from bot.tables.values import labels

MOST_WORDS = 5

Words = tuple[str, ...]


def paired(guesses: Collection[str], truth: Collection[str]) -> dict[str, str]:
    """Each predicted label's actual one, both as written. Empty unless such words are all that parts the two."""
    if max(len(guesses), len(truth)) > MAX_CLASSES or set(map(labels.key, guesses)) & set(map(labels.key, truth)):
        return {}
    of_guesses, of_truth = ({label: _words(label) for label in side} for side in (guesses, truth))
    ways = [(each, of_truth) for each in _trimmed(of_guesses)] + [(of_guesses, each) for each in _trimmed(of_truth)]
    return next(filter(None, (_matched(*way) for way in ways)), {})


def _words(label: str) -> Words:
    return tuple(re.findall(r"[^\W_]+[+]?", label.casefold()))


def _trimmed(words: Mapping[str, Words]) -> list[dict[str, Words]]:
    """The labels without more and more of the words that they share. A "not" is part of the meaning, and stays."""
    at_start, at_end = _shared(list(words.values())), _shared([each[::-1] for each in words.values()])
    cuts = sorted(product(range(at_start + 1), range(at_end + 1)), key=sum)[1:]
    return [{label: own[start : len(own) - end] for label, own in words.items()} for start, end in cuts]


def _shared(every: Sequence[Words]) -> int:
    """How many words they all start with."""
    for place, words in enumerate(zip(*every, strict=False)):
        if len(set(words)) > 1 or words[0] in NEGATIONS or place == MOST_WORDS:
            return place
    return min(map(len, every), default=0)


def _matched(guesses: Mapping[str, Words], truth: Mapping[str, Words]) -> dict[str, str]:
    """One side's classes must all be found in the other. Numbers do not count, since cluster_1 need not be class 1."""
    label_of = {words: label for label, words in truth.items()}
    guessed = set(guesses.values())
    shared = guessed & label_of.keys()
    is_whole = len(shared) == min(len(guessed), len(label_of)) > 1
    keeps_classes_apart = all(len(set(side.values())) == len(set(map(labels.key, side))) for side in (guesses, truth))
    are_named = any(not labels.is_number(word) for words in shared for word in words)
    if not (is_whole and keeps_classes_apart and are_named):
        return {}
    return {label: label_of[words] for label, words in guesses.items() if words in shared}
