"""What a column's name suggests. A name is only a hint: `roles` weighs it against the values."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from enum import Enum, auto
from pathlib import Path

import tomli

from bot.tables.values import labels
from metrics.records import Struct, replace


class Role(Enum):
    ACTUAL = auto()
    PREDICTED = auto()
    SCORE = auto()
    LABEL = auto()  # usually the truth, but some tools call their prediction this
    OUTPUT = auto()  # a result or a model's name, which may be either
    DERIVED = auto()  # worked out from the others, like "correct" or "error"
    OTHER = auto()


_VOCABULARY = tomli.loads(Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8"))


def vocabulary(section: str, *entries: str) -> frozenset[str]:
    return frozenset(word for entry in entries for word in _VOCABULARY[section][entry].split())


ACTUAL = vocabulary("roles", "actual")
PREDICTED = vocabulary("roles", "predicted")
CHANCE = vocabulary("roles", "chance")
CONFIDENCE = vocabulary("roles", "confidence")
SCORE = CHANCE | CONFIDENCE | vocabulary("roles", "score")
LABEL = vocabulary("roles", "only_a_target", "label")
MODEL = vocabulary("roles", "model")
OUTPUT = MODEL | vocabulary("roles", "output")
TOTAL = vocabulary("cells", "total")
_SUMMARY = vocabulary("cells", "summary")
_PREDICTED_IF_ALONE = vocabulary("roles", "predicted_if_alone")
_UNTRUE = vocabulary("roles", "untrue")
_DERIVED = vocabulary("roles", "derived")
_FILLER = LABEL | vocabulary("roles", "filler")
_ROLE_WORDS = ACTUAL | PREDICTED | SCORE | _FILLER
_AROUND_TARGET = {"is", "has", "flag", "indicator"}
_RISK = {"risk", "risiko"}
_CORRECT = {"correct", "benar"}
_PLAIN_WORDS = _ROLE_WORDS | OUTPUT | _CORRECT
_STRUCTURE_FILLER = vocabulary("structure", "filler")
# Scripts without spaces hold their words inside longer runs.
_UNSPACED = "|".join(sorted((word for word in _ROLE_WORDS if word >= "\u3000"), key=len, reverse=True))

Words = tuple[str, ...]


class Hint(Struct, frozen=True):
    role: Role
    words: tuple[str, ...]
    prefix: int = 0  # how many of the words only name a JSON object around the field

    @property
    def own(self) -> tuple[str, ...]:
        return self.words[self.prefix :]

    @property
    def rest(self) -> tuple[str, ...]:
        """What the name says besides its role: a model, a target or a class."""
        return tuple(word for word in self.words if word not in _ROLE_WORDS)

    @property
    def target(self) -> str:
        """What is being predicted, if the name says: fraud, in is_fraud and in predicted_fraud."""
        return "".join(word for word in self.own if word not in _ROLE_WORDS and word not in _AROUND_TARGET)

    @property
    def marks_a_target(self) -> bool:
        """As y_late and target_late do. But y_rf is a model's, and y_prob_late a score."""
        is_marked = self.own[:1] in (("y",), ("target",)) and bool(self.target)
        return is_marked and not self.says(MODEL | PREDICTED | CHANCE)

    @property
    def is_plain(self) -> bool:
        """Whether the name says nothing but its role, as expected_output does and gold_member does not."""
        is_merged = len(self.own) > 1 and self.own[-1] == "y"  # pandas' label_y, beside label_x
        return not is_merged and all(word in _PLAIN_WORDS or word.isdecimal() for word in self.own)

    def says(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(self.words)

    def says_only(self, words: frozenset[str]) -> bool:
        """Whether the name is these words and fillers: model_name is a model, and model_year is not."""
        return not words.isdisjoint(self.own) and all(word in words or word in _STRUCTURE_FILLER for word in self.own)


def hint(name: str) -> Hint:
    words = words_of(name)
    around = words_of(name.rpartition(".")[0]) if re.search(r"\.[^\W\d]", name[-100:]) else ()
    is_container = len(around) < len(words) and not set(around) & (_ROLE_WORDS - _FILLER | LABEL | OUTPUT)
    prefix = len(around) if is_container else 0
    return Hint(_role(words[prefix:]), words, prefix)


def hints(header: Sequence[str]) -> list[Hint]:
    """Each name's hint, read as the tool that wrote the header means it."""
    while (outer := header[0].partition(".")[0] + ".") != "." and all(name.startswith(outer) for name in header):
        header = [name.removeprefix(outer) for name in header]  # the object around them all says nothing about any
    squashed = list(map(squash, header))
    tools = [{squash(name): meaning for name, meaning in tool.items()} for tool in _VOCABULARY["tools"].values()]
    meant = {name: meaning for tool in tools if tool.keys() <= set(squashed) for name, meaning in tool.items()}
    found = [hint(meant.get(key, name)) for key, name in zip(squashed, header, strict=True)]
    return _with_chances_of_targets(_with_classes_called_true(found))


def _with_chances_of_targets(found: list[Hint]) -> list[Hint]:
    """Beside y_error or actual_error, prob_error is a model's chance and not something worked out from it."""
    targets = {each.target for each in found if each.marks_a_target or each.role is Role.ACTUAL}
    chances = {each for each in found if each.role is Role.DERIVED and each.says(CHANCE) and each.target in targets}
    return [replace(each, role=Role.SCORE) if each in chances else each for each in found]


def _with_classes_called_true(found: list[Hint]) -> list[Hint]:
    """Beside false_logit or fake_prob, the word in true_logit or real_prob names a class and not the truth."""

    def around(each: Hint, class_words: frozenset[str]) -> Words:
        return tuple("" if word in class_words else word for word in each.words)

    opposed = {around(each, _UNTRUE) for each in found if each.role is Role.SCORE and each.says(_UNTRUE)}
    return [
        replace(each, role=Role.SCORE) if each.role is Role.ACTUAL and around(each, ACTUAL) in opposed else each
        for each in found
    ]


def words_of(name: str) -> tuple[str, ...]:
    name = name[: labels.LONGEST_WRAPPED]
    if not name.isascii():
        plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name))
        name = re.sub(_UNSPACED, r" \g<0> ", unicodedata.normalize("NFC", plain))
    return tuple(labels.words(name))


def squash(name: str) -> str:
    """For matching a typed name to a header, whatever its case, spacing and punctuation."""
    return "".join(words_of(name)) or name.strip()


def is_summary(cell: str) -> bool:
    return not _SUMMARY.isdisjoint(labels.words(cell)[:1])


def _is_right_answer(words: Words, said: set[str]) -> bool:
    return len(words) == 2 and bool(said & _CORRECT and said & (LABEL | {"answer", "jawaban"}))


def _is_derived(words: Words, said: set[str]) -> bool:
    """pred_time is about the prediction, but "predicted on time" and actual_error are themselves labels."""
    is_output = "predicted" in said or (said & PREDICTED and said - _DERIVED - _ROLE_WORDS - OUTPUT - {"is"})
    is_truth = said & ACTUAL and not said & PREDICTED
    return bool(said & _DERIVED and not (is_output or is_truth))


def _is_truth(words: Words, said: set[str]) -> bool:
    """In prob_true or p_real the last word is a class, not the truth."""
    names_a_class = words[0] in CHANCE | CONFIDENCE or words == ("score", "true")
    return bool(said & ACTUAL and not names_a_class) or words in (("y", "test"), ("test", "y"))


def _is_score(words: Words, said: set[str]) -> bool:
    starts_with_p = words[0] == "p" and words[1:2] not in (("val",), ("value",))
    return bool(said & (SCORE - {"p"})) or starts_with_p or words == ("decision", "function")


# The first rule that holds gives the role.
_RULES: tuple[tuple[Role, Callable[[Words, set[str]], object]], ...] = (
    (Role.ACTUAL, _is_right_answer),
    (Role.DERIVED, lambda words, said: words[0] == "true" and said & {"positive", "negative"}),
    (Role.DERIVED, _is_derived),
    (Role.OTHER, lambda words, said: words[-1] in ("weight", "weights", "wts") and not said & (ACTUAL | PREDICTED)),
    (Role.PREDICTED, lambda words, said: said & _PREDICTED_IF_ALONE and said <= _PREDICTED_IF_ALONE | _FILLER),
    (Role.SCORE, lambda words, said: said & PREDICTED and said & (SCORE - _RISK)),
    (Role.DERIVED, lambda words, said: re.match(r"(pred|top|rank)+([2-9])", "".join(words)) and said & {"top", "rank"}),
    (Role.PREDICTED, lambda words, said: said & PREDICTED),
    (Role.PREDICTED, lambda words, said: words[:2] in (("top", "1"), ("rank", "1")) and not said & SCORE),
    (Role.ACTUAL, _is_truth),
    (Role.LABEL, lambda words, said: words[-1] in LABEL and said & _RISK and not said & CHANCE),
    (Role.SCORE, _is_score),
    (Role.OUTPUT, lambda words, said: said & LABEL and said & (OUTPUT - {"hasil"})),
    (Role.LABEL, lambda words, said: said & LABEL),
    (Role.OUTPUT, lambda words, said: said & OUTPUT),
)


def _role(words: Words) -> Role:
    said = set(words)
    return next((role for role, holds in _RULES if words and holds(words, said)), Role.OTHER)
