"""What a table shows about each column that could be its truth."""

from functools import cache, cached_property

from bot.tables.columns import names
from bot.tables.columns.classrooms import holds_classrooms
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import Column, without
from bot.tables.roles import agreement
from bot.tables.roles.clues.outputs import MOST_COLUMNS_PAIRED, OUTCOME, Outputs, is_a_mark
from bot.tables.values import labels

MOST_OUTPUTS_FOLLOWED = 5
FEW_CLASSES = 3

_ONLY_THE_TRUTH = names.vocabulary("roles", "only_the_truth")


class TruthClues:
    def __init__(self, outputs: Outputs, positive: str | None, scored: int) -> None:
        """`positive` is the key of the class that the user asked for.

        `scored` is how many classes the table could have scores for. Of very many, a sample shows few twice.
        """
        self.outputs, self.positive, self._scored = outputs, positive, scored
        self.predictions, self.scores, self.others = outputs.predictions, outputs.scores, outputs.others
        self.has_model = bool(self.predictions or self.scores)
        self.fitting = {column for column in self.others if any(map(column.fits, self.predictions))}
        self.agreement = cache(self._agreement)
        self._usable = [column for column in self.others if column.could_be_labels]
        self._fractions = [column for column in self.others if column.has_fractions]
        self._models_served = cache(lambda column: sum(map(column.fits, self.predictions)))

    def candidates(self) -> list[Column]:
        found = [column for column in self.others if self._stands_by_name(column) or self._stands_by_values(column)]
        return [column for column in found if not self._is_classroom_beside_outcome(column)]

    def is_target_of_output(self, column: Column) -> bool:
        """A model's column is often named after its target, as in Prediction (churn) or toxic_pred."""
        if not column.hint.target or column.hint.role is Role.OUTPUT:  # rf beside rf_prob is a model
            return False
        if any(each.hint.target == column.hint.target for each in self.predictions):
            return True
        naming = (score for score in self.scores if _names_a_class_of(score, column) or _names_target(score, column))
        return any(not agreement.comes_from(column, score) for score in naming)

    def shares_a_word_with_a_score(self, column: Column) -> bool:
        return any(set(column.hint.rest) & set(each.hint.rest) for each in self.scores)

    def has_a_column_a_class(self, column: Column) -> bool:
        """Where no name marks a model's column, bare class names may head its chances."""
        if self.has_model or not column.has_words:
            return False
        return len(self._headings & column.counts.keys()) > max(2, len(column.counts) // 2)

    def is_only_yes_or_no(self, column: Column) -> bool:
        """Beside scores, the one column of a few codes, or failing that the one column of a few words."""
        return not self.predictions and bool(self.scores or self._fractions) and self._with_few_classes == [column]

    def fits_few(self, column: Column) -> bool:
        """Whether a twin of it, in other words, serves more of the models."""
        if not (column in self.fitting and is_plainly_truth(column)):
            return False
        better = (c for c in self.fitting if self._models_served(c) > self._models_served(column))
        return any(is_plainly_truth(each) and agreement.gives_same_numbers(each, column) for each in better)

    def has_fitting_twin(self, column: Column) -> bool:
        """Of a truth that is there both as names and as codes, the predictions' form needs no pairing up."""
        if column.hint.role is Role.OTHER or column in self.fitting or self.positive in column.counts:
            return False
        twins = (each for each in self.fitting if each.hint.role is not Role.OTHER and column.copies(each))
        return any(not self.is_made_from_output(each) for each in twins)

    def source_of(self, column: Column) -> Column | None:
        """The model's output that gives this column in every row: as a copy, in other words or by cuts."""
        if column is self.outputs.own_label or not self.predictions:
            return next((each for each in self.outputs.sources if agreement.is_cut_from(column, each)), None)
        if self.is_target_of_output(column):
            return None
        is_same = agreement.gives_same_numbers if agreement.rules_out_luck(column) else Column.equals
        return next((each for each in self.predictions if is_same(column, each)), None)

    def is_made_from_output(self, column: Column) -> bool:
        if self.predictions:
            return self.source_of(column) is not None
        return any(agreement.comes_from(column, each) for each in self.outputs.sources)

    def is_label_of_a_score(self, column: Column) -> bool:
        """As glmnet_label is of glmnet_prob, if the values bear it out."""
        if self.predictions or column.hint.role is not Role.LABEL or not column.hint.rest:
            return False
        return any(agreement.comes_from(column, each) for each in self.scores if each.hint.rest == column.hint.rest)

    def is_quantity_beside_classes(self, column: Column) -> bool:
        classifies = any(each.could_be_labels for each in self.predictions) or any(s.is_chance for s in self.scores)
        return classifies and not self._could_be_classes(column) and column not in self.fitting

    def is_plainly_a_feature(self, column: Column) -> bool:
        """Whether there are rows enough to say that no output of the model goes with any of its classes."""
        if not (self.has_model and agreement.rules_out_luck(column)):
            return False
        if self.predictions:
            return column in self.fitting and self.agreement(column) < agreement.SOME
        aucs = (each.auc_for(column, key) for each in self.scores[:MOST_OUTPUTS_FOLLOWED] for key in column.counts)
        return all(auc is not None and abs(2 * auc - 1) < agreement.SOME for auc in aucs)

    def _stands_by_name(self, column: Column) -> bool:
        if column.hint.role is Role.LABEL and not column.hint.is_plain:
            return column.could_be_labels
        # A label of free text stands only beside predictions. One of quantities stands, to be refused as such.
        if column.hint.role is Role.LABEL and (
            self.predictions or self._could_be_classes(column) or not column.has_words
        ):
            return True
        return is_a_mark(column) or is_plainly_truth(column) or self.is_target_of_output(column)

    def _stands_by_values(self, column: Column) -> bool:
        if column.hint.role is Role.DERIVED or not column.could_be_labels:
            return False
        if column.hint.role is Role.ACTUAL or column in self.fitting or self.has_a_column_a_class(column):
            return True
        if self.predictions:
            return not self.fitting and agreement.goes_with(column, self.predictions[0])
        if self.scores:
            return 1 < len(column.counts) <= FEW_CLASSES
        rivals = without(self._usable[:MOST_COLUMNS_PAIRED], [column])
        return any(map(column.fits, rivals)) or len(self.others) == 2 or len(column.counts) == 2

    def _could_be_classes(self, column: Column) -> bool:
        return column.could_be_labels or (not column.is_measurement and 0 < len(column.counts) <= self._scored)

    def _is_classroom_beside_outcome(self, column: Column) -> bool:
        """Classes may be coded as classrooms are, but then the model's output goes with them."""
        if not holds_classrooms(column) or column in self.fitting or self._scored >= len(column.counts) > 2:
            return False
        has_outcome = any(each.hint.says(OUTCOME) for each in without(self._usable, [column]))
        return has_outcome and self.agreement(column) < agreement.CLOSE

    def _agreement(self, column: Column) -> float:
        """How closely the model's output follows this column, either way. Named truths do not compete on it."""
        if is_plainly_truth(column) or self.is_target_of_output(column):
            return 1.0
        found = [abs(column.kappa(each)) for each in self.predictions[:MOST_OUTPUTS_FOLLOWED] if column.fits(each)]
        if self.predictions and not self.fitting:
            found.append(agreement.association(column, self.predictions[0]))
        scores = self.scores[:MOST_OUTPUTS_FOLLOWED] if self.has_model else self._fractions[:1]
        found += [2 * agreement.ranking(each, column) - 1 for each in scores]
        return max(found, default=0.0)

    @cached_property
    def _headings(self) -> set[str]:
        return {labels.key(column.name) for column in self._fractions}

    @cached_property
    def _with_few_classes(self) -> list[Column]:
        few = [each for each in self._usable if 1 < len(each.counts) <= min(FEW_CLASSES, each.counts.total() // 2)]
        few = [each for each in few if not self._is_classroom_beside_outcome(each)]
        return [each for each in few if not each.has_words] or few


def is_plainly_truth(column: Column) -> bool:
    """Unlike gold_member or real_estate, whose names only hold a word for the truth."""
    hint = column.hint
    if hint.role is not Role.ACTUAL:
        return False
    return hint.is_plain or hint.says(_ONLY_THE_TRUTH | names.LABEL) or "true" in (hint.own[0], hint.own[-1])


def is_plain_label(column: Column) -> bool:
    return column.hint.role is Role.LABEL and column.hint.is_plain


def _names_a_class_of(score: Column, column: Column) -> bool:
    """As prob_spam does of a column that holds spam. A yes or a no says too little, unless the column is named too."""
    mentioned = "".join(word for word in score.hint.rest if word not in column.hint.words)
    names_column = set(column.hint.words) < set(score.hint.words)
    return mentioned in column.counts and not mentioned.isdecimal() and (column.has_words or names_column)


def _names_target(score: Column, column: Column) -> bool:
    """As prob_late does of late or y_late. But beside rf_prob, rf_label is that model's own."""
    hint = column.hint
    could_be_about_it = len(column.counts) == 2 or score.hint.role is Role.PREDICTED
    return (hint.role is Role.OTHER or hint.marks_a_target) and score.hint.target == hint.target and could_be_about_it
