"""What is known about a table when its truth is chosen: which columns are the model's, by their names."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from bot.tables.columns import levels, names
from bot.tables.columns.classrooms import holds_classrooms
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import Column, without
from bot.tables.values import labels

SOME_AGREEMENT, CLOSE_AGREEMENT = 0.2, 0.35  # Cohen's kappa, or twice the AUC above chance
ROWS_TO_RULE_OUT_LUCK = 30
NO_REAL_MARGIN = 0.05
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
        twins = (
            each for each in self.fitting if each.hint.role is not Role.OTHER and not self.is_made_from_output(each)
        )
        is_named = column.hint.role is not Role.OTHER and column not in self.fitting
        return is_named and self.positive not in column.counts and any(map(column.copies, twins))

    def is_made_from_output(self, column: Column) -> bool:
        if self.predictions:
            return any(map(column.equals, self.predictions)) and not self.is_target_of_output(column)
        return any(is_cut_from(column, each) for each in self.scores)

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
        # Words under a name such as score_text are bands of a score, unless a named truth has the same words.
        truths = (each for each in self.others if each.hint.role in (Role.ACTUAL, Role.LABEL))
        return column.holds_labels and (is_given or column.is_numeric or any(map(column.fits, truths)))

    def _models_own_label(self) -> Column | None:
        """PyCaret and Hugging Face call their prediction `label`, and put its score beside it."""
        label = next((c for c in self.others if c.hint.own in (("label",), ("labels",)) and c.could_be_labels), None)
        if label is None:
            return None
        if len(label.counts) <= 2:
            return label if any(is_cut_from(label, score) for score in self.scores) else None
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


def is_cut_from(column: Column, score: Column) -> bool:
    """Whether a column is the class that a confidence is about, or a score cut cleanly between close rows."""
    if len(column.values) < ROWS_TO_RULE_OUT_LUCK or not (score.is_chance and score.has_fractions):
        return False
    if np.nanmin(score.numbers) >= 0.5:
        return True
    if len(column.counts) != 2 or score.auc_for(column) not in (0, 1):
        return False
    sides = [score.numbers[[each == key for each in column.keys]] for key in column.counts]
    return bool(max(map(np.nanmin, sides)) - min(map(np.nanmax, sides)) < NO_REAL_MARGIN)


def _outputs_by_name(free: Sequence[Column]) -> list[Column]:
    """Those named as predictions or scores and, if none of them holds labels, those named after a model."""
    named = [column for column in free if column.hint.role in (Role.PREDICTED, Role.SCORE) and not _is_a_mark(column)]
    if not all(column.has_fractions for column in named):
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
    return is_named and (column.has_fractions or any(column.fits(other) for other in free if other is not column))


def _goes_with(column: Column, predictions: Column) -> bool:
    """As many classes under other names, which the predictions help to guess (Goodman and Kruskal's lambda)."""
    if len(column.counts) != len(predictions.counts) or len(column.counts) < 2:
        return False
    commonest: dict[str | None, int] = {}
    for (guess, _), rows in Counter(zip(predictions.keys, column.keys, strict=True)).most_common():
        commonest.setdefault(guess, rows)
    blind = max(column.counts.values())
    return sum(commonest.values()) - blind >= SOME_AGREEMENT * (len(column.keys) - blind)


def _names_a_class_of(score: Column, column: Column) -> bool:
    """A bare label beside label_prob may well be the model's own, but not beside a column for each of its classes."""
    mentioned = "".join(word for word in score.hint.rest if word not in column.hint.words)
    names_column = set(column.hint.words) < set(score.hint.words)
    names_class = mentioned in column.counts and not mentioned.isdecimal() and (column.has_words or names_column)
    is_about_it = len(column.counts) == 2 or score.hint.role is Role.PREDICTED
    names_target = column.hint.role is Role.OTHER and score.hint.target == column.hint.target
    return (names_class or (names_target and is_about_it)) and not is_cut_from(column, score)
