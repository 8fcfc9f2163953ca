"""What is known about a table when its truth is chosen: which columns are the model's, by their names."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import pairwise

import numpy as np

from bot.tables.columns import levels, names
from bot.tables.columns.classrooms import holds_classrooms
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import FEW_VALUES, Column, without
from bot.tables.values import labels

SOME_AGREEMENT, CLOSE_AGREEMENT = 0.2, 0.35  # Cohen's kappa, or twice the AUC above chance
ROWS_TO_RULE_OUT_LUCK = 30
NO_REAL_MARGIN = 0.05
MOST_BANDS = 5
MOST_COLUMNS_PAIRED = 100
MOST_OUTPUTS_FOLLOWED = 5

_OUTCOME = names.vocabulary("roles", "outcome")
_SAID_BY_MODEL = names.vocabulary("roles", "said_by_model")
_LABELLER = names.vocabulary("roles", "labeller")
_ONLY_THE_TRUTH = names.vocabulary("roles", "only_the_truth")


class TruthClues:
    def __init__(self, free: Sequence[Column], given: Sequence[Column], positive: str | None, scored: int) -> None:
        """`given` holds the model columns that the user named, and `positive` the key of the class.

        `scored` is how many classes the table could have scores for. Of very many, a sample shows few twice.
        """
        self._scored = scored
        outputs = list(given) or _outputs_by_name(free)
        self.others = without(free, outputs)
        self.positive = positive
        self.predictions = [column for column in outputs if self._holds_predictions(column, is_given=bool(given))]
        scores = (levels.as_score(c) if levels.holds_levels(c) else c for c in without(outputs, self.predictions))
        self.scores = [column for column in scores if column.is_numeric]
        # Beside a model's chances, a score on another scale may well be what defines the truth, as a pass mark does.
        self._cut_scores = ([each for each in self.scores if each.is_chance] or self.scores)[:MOST_COLUMNS_PAIRED]
        self.own_label = None if self.predictions else self._models_own_label()
        if self.own_label:
            self.others.remove(self.own_label)
            self.predictions, self.scores = [self.own_label], []
        self.predictions, self.scores = self.predictions[:MOST_COLUMNS_PAIRED], self.scores[:MOST_COLUMNS_PAIRED]
        self.usable = [column for column in self.others if column.could_be_labels]
        self.fitting = {column for column in self.others if any(map(column.fits, self.predictions))}
        self._served = cache(lambda column: sum(map(column.fits, self.predictions)))
        self.agreement = cache(self._agreement)

    def candidates(self) -> list[Column]:
        found = [column for column in self.others if self._is_named(column) or self._could_be_truth(column)]
        return [column for column in found if not self._is_classroom_beside_outcome(column)]

    def is_plainly_a_feature(self, column: Column) -> bool:
        """Whether there are rows enough to say that no output of the model goes with any of its classes."""
        outputs = [*self.predictions, *self.scores][:MOST_OUTPUTS_FOLLOWED]
        if not outputs or len(column.values) < ROWS_TO_RULE_OUT_LUCK:
            return False
        if self.predictions:
            return column in self.fitting and self.agreement(column) < SOME_AGREEMENT
        aucs = (each.auc_for(column, key) for each in outputs for key in column.counts)
        return all(auc is not None and abs(2 * auc - 1) < SOME_AGREEMENT for auc in aucs)

    def _is_classroom_beside_outcome(self, column: Column) -> bool:
        """Classes may be coded as classrooms are, but then the model's output goes with them."""
        if not holds_classrooms(column) or column in self.fitting or self._scored >= len(column.counts) > 2:
            return False
        has_outcome = any(each.hint.says(_OUTCOME) for each in without(self.usable, [column]))
        return has_outcome and self.agreement(column) < CLOSE_AGREEMENT

    def is_target_of_output(self, column: Column) -> bool:
        """A model's column is often named after its target, as in Prediction (churn) or toxic_pred."""
        if not column.hint.target or column.hint.role is Role.OUTPUT:  # rf beside rf_prob is a model
            return False
        by_labels = (each.hint.target == column.hint.target for each in self.predictions)
        return any(by_labels) or any(_names_a_class_of(score, column) for score in self.scores)

    def has_a_column_a_class(self, column: Column) -> bool:
        """Where no name marks a model's column, bare class names may head its chances."""
        if self.predictions or self.scores or not column.has_words:
            return False
        return len(self._headings & column.counts.keys()) > max(2, len(column.counts) // 2)

    @cached_property
    def _headings(self) -> set[str]:
        return {labels.key(column.name) for column in self._fractions}

    def is_only_yes_or_no(self, column: Column) -> bool:
        """Beside scores, the one column of a few codes, or failing that the one column of a few words."""
        return not self.predictions and bool(self.scores or self._fractions) and self._few_classes == [column]

    def fits_few(self, column: Column) -> bool:
        """Whether a twin of it, in other words, serves more of the models."""
        twins = (each for each in self.fitting if is_plainly_truth(each)) if is_plainly_truth(column) else ()
        return any(self._served(each) > self._served(column) and is_same_truth(each, column) for each in twins)

    def has_fitting_twin(self, column: Column) -> bool:
        """Of a truth that is there both as names and as codes, the predictions' form needs no pairing up."""
        twins = (each for each in self.fitting if each.hint.role is not Role.OTHER and not self.made_from(each))
        is_named = column.hint.role is not Role.OTHER and column not in self.fitting
        return is_named and self.positive not in column.counts and any(map(column.copies, twins))

    def made_from(self, column: Column) -> Column | None:
        """The model's output that gives this column in every row, as a copy, in other words or by cuts."""
        if column is self.own_label or not self.predictions:
            return next((each for each in self._cut_scores if is_cut_from(column, each)), None)
        if self.is_target_of_output(column):
            return None
        return next(
            (each for each in self.predictions if column.equals(each) or _is_in_other_words(column, each)), None
        )

    def is_label_of_a_score(self, column: Column) -> bool:
        """As glmnet_label is of glmnet_prob, if the values bear it out."""
        namesakes = (each for each in self.scores if each.hint.rest == column.hint.rest != ())
        return not self.predictions and any(is_cut_from(column, each) for each in namesakes)

    def is_quantity_beside_classes(self, column: Column) -> bool:
        classifies = any(each.could_be_labels for each in self.predictions) or any(s.is_chance for s in self.scores)
        return classifies and not self._could_be_classes(column) and column not in self.fitting

    @cached_property
    def _few_classes(self) -> list[Column]:
        few = [each for each in self.usable if 1 < len(each.counts) <= min(3, each.counts.total() // 2)]
        few = [each for each in few if not self._is_classroom_beside_outcome(each)]
        return [each for each in few if not each.has_words] or few

    @cached_property
    def _fractions(self) -> list[Column]:
        return [column for column in self.others if column.has_fractions]

    def _agreement(self, column: Column) -> float:
        """How closely the model's output follows this column, either way. Named truths do not compete on it."""
        if is_plainly_truth(column) or self.is_target_of_output(column):
            return 1.0
        scores = self.scores or ([] if self.predictions else self._fractions[:1])
        by_labels = [abs(column.kappa(each)) for each in self.predictions[:MOST_OUTPUTS_FOLLOWED] if column.fits(each)]
        if self.predictions and not self.fitting:
            by_labels.append(association(column, self.predictions[0]))
        aucs = [each.auc_for(column) for each in scores[:MOST_OUTPUTS_FOLLOWED] if len(column.counts) == 2]
        return max(by_labels + [abs(2 * auc - 1) for auc in aucs if auc is not None], default=0.0)

    def _could_be_classes(self, column: Column) -> bool:
        return column.could_be_labels or (not column.is_measurement and 0 < len(column.counts) <= self._scored)

    def _is_named(self, column: Column) -> bool:
        if column.hint.role is Role.LABEL and not column.hint.is_plain:
            return column.could_be_labels
        is_plain = column.hint.role is Role.LABEL and (
            self._could_be_classes(column) or not column.has_words or self.predictions
        )
        return bool(is_plain or _is_a_mark(column) or is_plainly_truth(column) or self.is_target_of_output(column))

    def _could_be_truth(self, column: Column) -> bool:
        if column.hint.role is Role.DERIVED or not column.could_be_labels:
            return False
        if column.hint.role is Role.ACTUAL or column in self.fitting or self.has_a_column_a_class(column):
            return True
        if self.predictions:
            return not self.fitting and _goes_with(column, self.predictions[0])
        if self.scores:
            return 1 < len(column.counts) <= 3
        rivals = (other for other in self.usable[:MOST_COLUMNS_PAIRED] if other is not column)
        return any(map(column.fits, rivals)) or len(self.others) == 2 or len(column.counts) == 2

    def _holds_predictions(self, column: Column, *, is_given: bool) -> bool:
        if levels.holds_levels(column) and not any(_goes_with(c, column) or c.fits(column) for c in self.others):
            return False  # no truth has as many classes, so the levels stand in for a score
        if column.has_fractions or column.hint.role is not Role.SCORE:
            return not column.has_fractions
        if not is_given and column.is_numeric and not (column.hint.is_plain or len(column.counts) > 1):
            return False
        # Words under a name such as score_text are bands of a score, unless a named truth has the same words.
        truths = (each for each in self.others if each.hint.role in (Role.ACTUAL, Role.LABEL))
        return column.holds_labels and (is_given or column.is_numeric or any(map(column.fits, truths)))

    def _models_own_label(self) -> Column | None:
        """PyCaret and Hugging Face call their prediction `label`, and put its score beside it."""
        label = next((c for c in self.others if c.hint.own in (("label",), ("labels",)) and c.could_be_labels), None)
        if label is None:
            return None
        if len(label.counts) <= 2:
            return label if any(is_cut_from(label, score) for score in self._cut_scores) else None
        rivals = (each for each in self.others if each.fits(label) and not each.equals(label))
        has_rival = any(each.kappa(label) >= SOME_AGREEMENT for each in rivals)
        return label if has_rival and any(score.hint.is_plain and score.is_chance for score in self.scores) else None


def is_plainly_truth(column: Column) -> bool:
    hint = column.hint
    return hint.role is Role.ACTUAL and (
        hint.is_plain or hint.says(_ONLY_THE_TRUTH) or "true" in (hint.own[0], hint.own[-1]) or hint.says(names.LABEL)
    )


def is_same_truth(first: Column, second: Column) -> bool:
    """Copies give the same numbers, and so do a class's names and its codes."""
    return first.equals(second) or (first.copies(second) and not first.fits(second) and len(first.counts) > 1)


def could_be_confidence(score: Column) -> bool:
    return score.is_chance and score.has_fractions and bool(np.nanmin(score.numbers) >= 0.5)


def is_cut_from(column: Column, score: Column) -> bool:
    """Whether a column is the class that a confidence is about, or a score's bands, cut cleanly between close rows."""
    is_fine = score.has_fractions if score.is_chance else len(score.counts) > FEW_VALUES
    if len(column.values) < ROWS_TO_RULE_OUT_LUCK or not is_fine:
        return False
    if could_be_confidence(score):
        return True
    if not 1 < len(column.counts) <= MOST_BANDS:
        return False
    known, keys = np.isfinite(score.numbers), np.array(column.keys)
    bands = (score.numbers[known & (keys == key)] for key in column.counts)
    ends = sorted((band.min(), band.max()) for band in bands if len(band))
    gaps = [low - high for (_, high), (low, _) in pairwise(ends)]
    span = 1 if score.is_chance else np.ptp(score.numbers[known])
    # A score that was rounded after the cut has the same value on both sides of it.
    return bool(gaps) and all(0 <= gap < NO_REAL_MARGIN * span for gap in gaps)


def _outputs_by_name(free: Sequence[Column]) -> list[Column]:
    """Those named as predictions or scores and, if none of them holds labels, those named after a model."""
    named = [column for column in free if column.hint.role in (Role.PREDICTED, Role.SCORE) and not _is_a_mark(column)]
    if any(c.holds_labels if c.hint.role is Role.SCORE else not c.has_fractions for c in named):
        return named
    named += [column for column in free if _is_named_after_model(column, free)]
    return named or [column for column in free if _is_risk_beside_outcome(column, free)]


def _is_risk_beside_outcome(column: Column, free: Sequence[Column]) -> bool:
    """A risk_class of High and Low may be what is predicted, but not in a table that says who dropped out."""
    if not (column.hint.says(names.SCORE) and levels.holds_levels(column)):
        return False
    return any(each.hint.says(_OUTCOME) and len(each.counts) == 2 for each in without(free, [column]))


def _is_a_mark(column: Column) -> bool:
    """A human_score in whole numbers is a person's grade. In fractions, it may be the chance of the class "human"."""
    is_named = column.hint.role is Role.SCORE and column.hint.says(_LABELLER) and not column.hint.says(names.PREDICTED)
    return is_named and column.could_be_labels and not column.has_fractions


def _is_named_after_model(column: Column, free: Sequence[Column]) -> bool:
    """A column called model may also hold the names of models, which no other column does."""
    is_named = column.hint.role is Role.OUTPUT and column.hint.says(names.MODEL | names.LABEL | _SAID_BY_MODEL)
    others = without(free, [column])
    if is_named and (column.has_fractions or any(map(column.fits, others))):
        return True
    return any(answers_in_other_words(column, other) for other in others[:MOST_COLUMNS_PAIRED])


def answers_in_other_words(column: Column, truth: Column) -> bool:
    """Named as what a model said, and with classes that go closely with those of a truth in codes."""
    is_named = column.hint.role is Role.OUTPUT and column.hint.says(_SAID_BY_MODEL) and column.could_be_labels
    is_in_codes = is_named and truth.is_numeric and not column.is_numeric and len(truth.values) >= ROWS_TO_RULE_OUT_LUCK
    return is_in_codes and association(truth, column) >= CLOSE_AGREEMENT


def _is_in_other_words(column: Column, other: Column) -> bool:
    is_long = len(column.values) >= ROWS_TO_RULE_OUT_LUCK and len(column.counts) > 1
    return is_long and column.copies(other) and not column.fits(other)


def _goes_with(column: Column, predictions: Column) -> bool:
    return association(column, predictions) >= SOME_AGREEMENT


def association(column: Column, predictions: Column) -> float:
    """How far the predictions help to guess as many classes under other names (Goodman and Kruskal's lambda).

    Lambda stays near 0 where one class is rare, so two classes may also show it by their correlation.
    """
    if len(column.counts) != len(predictions.counts) or len(column.counts) < 2:
        return 0.0
    commonest: dict[str | None, int] = {}
    for (guess, _), rows in Counter(zip(predictions.keys, column.keys, strict=True)).most_common():
        commonest.setdefault(guess, rows)
    blind = max(column.counts.values())
    gain = (sum(commonest.values()) - blind) / max(len(column.keys) - blind, 1)
    if len(column.counts) > 2 or len(column.keys) < ROWS_TO_RULE_OUT_LUCK:
        return gain
    first, second = (np.array(each.keys) == next(iter(each.counts)) for each in (column, predictions))
    return max(gain, abs(np.corrcoef(first, second)[0, 1])) if first.std() and second.std() else gain


def _may_be_named_target(column: Column) -> bool:
    """As late and y_late may be. But beside rf_prob, rf_label is that model's own."""
    hint = column.hint
    is_marked = hint.own[0] in ("y", "target") and not hint.says(names.MODEL)
    return hint.role is Role.OTHER or is_marked


def _names_a_class_of(score: Column, column: Column) -> bool:
    """A bare label beside label_prob may well be the model's own, but not beside a column for each of its classes."""
    mentioned = "".join(word for word in score.hint.rest if word not in column.hint.words)
    names_column = set(column.hint.words) < set(score.hint.words)
    names_class = mentioned in column.counts and not mentioned.isdecimal() and (column.has_words or names_column)
    is_about_it = len(column.counts) == 2 or score.hint.role is Role.PREDICTED
    names_target = _may_be_named_target(column) and score.hint.target == column.hint.target
    return (names_class or (names_target and is_about_it)) and not is_cut_from(column, score)
