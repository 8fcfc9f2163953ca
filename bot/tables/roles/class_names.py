"""Which class a column's name mentions, as prob_spam does."""

from collections.abc import Mapping

from bot.tables.columns import names
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import Column
from bot.tables.tallying import positives
from bot.tables.values import labels
from metrics.records import Struct

LONGEST_CLASS_NAME = 8  # words


class Mention(Struct, frozen=True):
    key: str | None  # of the class
    stem: tuple[str, ...]  # the rest of the name, which may say whose score it is


def class_words(actual: Column, positive: str | None) -> dict[str, str]:
    """The words that can stand for each class in a column's name, run together, to that class's key."""
    spelling = actual.spelling | ({labels.key(positive): positive} if positive and labels.key(positive) else {})
    if spelling.keys() <= {"0", "1"}:
        spelling = {"0": "0", "1": "1"}
    found = _by_convention(spelling, actual.hint.target) if len(spelling) == 2 else {}
    for key, label in spelling.items():
        bare = labels.bare(label)
        found |= dict.fromkeys([names.squash(positives.without_index(bare)), names.squash(bare), key], key)
    return found


def _by_convention(spelling: Mapping[str, str], target: str) -> dict[str, str]:
    """Words such as pos and neg. Where the classes are 0 and 1, the target's own name stands for 1."""
    usual = positives.by_convention(spelling)
    if not usual:
        return {}
    other = next(key for key in spelling if key != usual)
    found = dict.fromkeys(positives.POSITIVE_WORDS, usual) | dict.fromkeys(positives.NEGATIVE_WORDS, other)
    if "0" in spelling:
        found |= {"true": "1", "false": "0"}
    if "0" in spelling and target:
        found |= {target: "1"} | {negation + target: "0" for negation in positives.NEGATIONS}
    return found


def class_in_name(column: Column, classes: Mapping[str, str]) -> Mention:
    """The longest class name counts, so that prob_not_spam is not about spam. Of equally long ones, the last."""
    words = [word.partition(".")[0] for word in column.hint.words]  # 1.0 is class 1
    for length in range(min(len(words), LONGEST_CLASS_NAME), 0, -1):
        for start in reversed(range(len(words) - length + 1)):
            mention, others = "".join(words[start : start + length]), (*words[:start], *words[start + length :])
            # The y of y_prob and the p of p_1 mark a role, even where a class has that name.
            marks_role = start == 0 and length == 1 and others and mention in names.LABEL | {"p"}
            if mention in classes and not marks_role:
                return Mention(classes[mention], names.Hint(Role.SCORE, others).rest)
    return Mention(None, tuple(word for word in column.hint.rest if not word.isdecimal()))
