"""Which columns are a model's, as far as their names tell before the truth is known."""

from collections.abc import Sequence
from typing import Self

from bot.limits import MAX_MODELS
from bot.tables.columns import levels, names
from bot.tables.columns.names import Role, vocabulary
from bot.tables.columns.profiles import Column, without
from bot.tables.roles import agreement
from metrics.records import Struct

MOST_COLUMNS_PAIRED = 100

OUTCOME, LABELLER = vocabulary("roles", "outcome"), vocabulary("roles", "labeller")
_SAID_BY_MODEL = vocabulary("roles", "said_by_model")


class Outputs(Struct, frozen=True):
    predictions: list[Column]
    scores: list[Column]
    others: list[Column]  # the truth is among these
    sources: list[Column]  # the scores that a column of labels may have been made from
    own_label: Column | None = None  # called `label`, and taken for the predictions

    @classmethod
    def among(cls, free: Sequence[Column], given: Sequence[Column]) -> Self:
        """`given` holds those that the user named, and then no others count."""
        outputs = list(given) or _by_name(free)
        others = without(free, outputs)
        predictions = [column for column in outputs if _holds_predictions(column, others, is_given=bool(given))]
        scores = [levels.as_score(c) if levels.holds_levels(c) else c for c in without(outputs, predictions)]
        scores = [column for column in scores if column.is_numeric]
        # Beside a model's chances, a score on another scale may well be what defines the truth, as a pass mark does.
        sources = ([each for each in scores if each.is_chance] or scores)[:MOST_COLUMNS_PAIRED]
        if not predictions and (label := _models_own_label(others, sources)):
            return cls([label], [], without(others, [label]), sources, label)
        return cls(predictions[:MOST_COLUMNS_PAIRED], scores[:MOST_COLUMNS_PAIRED], others, sources)


def is_named_output(column: Column) -> bool:
    return column.hint.role in (Role.PREDICTED, Role.SCORE)


def is_named_like_truth(column: Column) -> bool:
    return column.hint.role in (Role.ACTUAL, Role.LABEL)


def is_a_mark(column: Column) -> bool:
    """A human_score in whole numbers is a person's grade. In fractions, it may be the chance of the class "human"."""
    is_named = column.hint.role is Role.SCORE and column.hint.says(LABELLER) and not column.hint.says(names.PREDICTED)
    return is_named and column.could_be_labels and not column.has_fractions


def answers_in_other_words(column: Column, truth: Column) -> bool:
    """Named as what a model said, and with classes that go closely with those of a truth in codes."""
    is_named = column.hint.role is Role.OUTPUT and column.hint.says(_SAID_BY_MODEL) and column.could_be_labels
    if not (is_named and truth.is_numeric and not column.is_numeric and agreement.rules_out_luck(truth)):
        return False
    return agreement.association(truth, column) >= agreement.CLOSE


def _by_name(free: Sequence[Column]) -> list[Column]:
    """Those named as predictions or scores and, if none of them holds labels, those named after a model."""
    named = [column for column in free if is_named_output(column) and not is_a_mark(column)]
    if any(each.holds_labels if each.hint.role is Role.SCORE else not each.has_fractions for each in named):
        return named
    named += _named_after_models(free)
    return named or [column for column in free if _is_risk_beside_outcome(column, free)]


def _named_after_models(free: Sequence[Column]) -> list[Column]:
    """A column called model may also hold the names of models, which go with no other column."""
    named = [c for c in free if c.hint.role is Role.OUTPUT and c.hint.says(names.MODEL | names.LABEL | _SAID_BY_MODEL)]
    in_codes = [column for column in free if column.is_numeric and column.could_be_labels][:MOST_COLUMNS_PAIRED]

    def is_output(column: Column) -> bool:
        if column.has_fractions or any(map(column.fits, without(free, [column]))):
            return True
        return len(named) <= MAX_MODELS and any(answers_in_other_words(column, truth) for truth in in_codes)

    return list(filter(is_output, named))


def _is_risk_beside_outcome(column: Column, free: Sequence[Column]) -> bool:
    """A risk_class of High and Low may be what is predicted, but not in a table that says who dropped out."""
    if not (column.hint.says(names.SCORE) and levels.holds_levels(column)):
        return False
    return any(each.hint.says(OUTCOME) and len(each.counts) == 2 for each in without(free, [column]))


def _holds_predictions(column: Column, others: Sequence[Column], *, is_given: bool) -> bool:
    if column.has_fractions:
        return False
    if levels.holds_levels(column) and not any(agreement.goes_with(c, column) or c.fits(column) for c in others):
        return False  # no truth has as many classes, so the levels stand in for a score
    if column.hint.role is not Role.SCORE:
        return True
    if is_given or not column.holds_labels:
        return column.holds_labels
    if column.is_numeric:  # 0 and 1, unless it is a feature's flag that is never raised
        return column.hint.is_plain or len(column.counts) > 1
    # Words under a name such as score_text are bands of a score, unless a named truth has the same words.
    return any(column.fits(each) for each in others if is_named_like_truth(each))


def _models_own_label(others: Sequence[Column], scores: Sequence[Column]) -> Column | None:
    """PyCaret and Hugging Face call their prediction `label`, and put its score beside it."""
    label = next((c for c in others if c.hint.own in (("label",), ("labels",)) and c.could_be_labels), None)
    if label is None:
        return None
    if len(label.counts) <= 2:
        return label if any(agreement.comes_from(label, score) for score in scores) else None
    rivals = (each for each in others if each.fits(label) and not each.equals(label))
    has_rival = any(each.kappa(label) >= agreement.SOME for each in rivals)
    return label if has_rival and any(score.hint.is_plain and score.is_chance for score in scores) else None
