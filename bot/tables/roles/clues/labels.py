"""Once the truth is known, what a table shows about each column that could hold predicted labels."""

from collections.abc import Collection, Sequence
from functools import cache, cached_property

from bot.limits import MAX_MODELS
from bot.tables.columns import names
from bot.tables.columns.levels import holds_levels
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import Column, without
from bot.tables.roles import agreement
from bot.tables.roles.clues.outputs import answers_in_other_words, is_named_like_truth, is_named_output
from bot.tables.roles.clues.targets import about_other_targets
from metrics.records import replace

MOST_SOURCES = 20
MOST_ANSWERS_TO_YES_OR_NO = 4


class LabelClues:
    def __init__(self, free: Sequence[Column], actual: Column, renamed: Collection[str] = ()) -> None:
        """`renamed` has the keys of the labels that the user gave new names."""
        self.free, self.actual, self._renamed = list(free), actual, renamed
        self.about_others = about_other_targets(free, actual)
        self._labels = [column for column in free if column.counts and not holds_scores(column, actual)]
        self.fitting = dict.fromkeys(column for column in self._labels if _draws_on(column, actual))
        self.named = [c for c in self._labels if c.hint.role is Role.PREDICTED and c not in self.about_others]
        self.agreement = cache(lambda column: column.kappa(actual))
        self._chances = [column for column in free if column.is_chance and column.has_fractions]
        self._has_named_score = any(is_named_output(column) and column.has_fractions for column in free)

    def candidates(self) -> list[Column]:
        return [column for column in self._labels if column in self.fitting or self._may_use_other_labels(column)]

    def has_output_name(self, column: Column) -> bool:
        """A name that means a prediction only where there is no plainer one."""
        if self.named:
            return False
        if column.hint.role is Role.OUTPUT:
            return True
        is_suites_actual = "actual" in column.hint.words and "actual" not in self.actual.hint.words
        is_second_label = column.hint.role is Role.LABEL or is_suites_actual
        return column in self.fitting and (is_second_label or self._is_decision_called_score(column))

    def is_only_output(self, column: Column) -> bool:
        return self.has_output_name(column) and not (self.fitting or self._has_named_score)

    def is_named_as_truth(self, column: Column) -> bool:
        return is_named_like_truth(column) and not (
            self.has_output_name(column) or self.is_only_model_in_levels(column)
        )

    def is_outnamed(self, column: Column) -> bool:
        """Whether others are named as predictions, and its own name says neither that nor a model."""
        return bool(self.named) and column.hint.role is not Role.PREDICTED and not column.hint.says(names.MODEL)

    def answers_in_other_words(self, column: Column) -> bool:
        return not self.named and answers_in_other_words(column, self.actual)

    def is_only_model_in_levels(self, column: Column) -> bool:
        """Beside a score or a prediction, levels of risk are only its bands."""
        if not (column.hint.says(names.SCORE) and len(self.actual.counts) == 2 and holds_levels(column)):
            return False
        has_score = any(each.is_numeric and is_named_output(each) for each in self.free)
        return not (has_score or self.named or any(map(self.has_output_name, without(self.fitting, [column]))))

    def says_something_else(self, column: Column) -> bool:
        """Predictions with more classes than the truth and none of its own, beside a score that does rank it."""
        if column.hint.role is not Role.PREDICTED or len(column.counts) <= len(self.actual.counts):
            return False
        return column.counts.keys().isdisjoint([*self.actual.counts, *self._renamed]) and self._has_telling_score

    def is_beside_models(self, column: Column) -> bool:
        is_alike = column.hint.role is Role.OTHER and self.agreement(column) >= agreement.SOME
        return is_alike and self._holds_only_models

    def alone_fits(self, column: Column) -> bool:
        return len(self.fitting) == 1 and column in self.fitting and not self._has_named_score

    def is_cut_from_a_score(self, column: Column) -> bool:
        if self.named or column not in self.fitting or self.agreement(column) < agreement.SOME:
            return False
        scores = (each for each in self._chances[:MOST_SOURCES] if each.hint.role is Role.SCORE)
        return any(agreement.ranking(each, column) == 1 for each in scores)

    def copies_truth(self, column: Column) -> bool:
        """Only a column that is plainly a model's may be perfect, as "actual" is beside a test suite's "expected"."""
        is_suite = {"actual", "expected"} <= {*column.hint.words, *self.actual.hint.words} and not self.named
        if is_named_output(column) or column.hint.role is Role.OUTPUT or (is_suite and column in self.fitting):
            return False
        return column.equals(self.actual) or (column not in self.fitting and column.copies(self.actual))

    def is_tick(self, column: Column) -> bool:
        """Whether it only says if other labels, or scores cut at 0.5, were right."""
        is_plain = column.hint.role is Role.PREDICTED and column in self.fitting
        if is_plain or len(column.counts) != 2:
            return False
        ticks = (each for source, each in self._ticks.items() if source is not column)
        return any(column.keys == each.keys or (column not in self.fitting and column.copies(each)) for each in ticks)

    def has_better_namesake(self, column: Column) -> bool:
        """Another model in other words must lead to a question. A twin in other words, or a score's bands, must not."""
        if column in self.fitting:
            return False
        named = self.named[: MAX_MODELS + 1]
        better = [c for c in named if c in self.fitting or (c.could_be_labels and not column.could_be_labels)]
        if better and len(column.counts) != len(self.actual.counts):
            return True
        # Of twins that are as good as each other, the first by name stays.
        return any(column.copies(each) for each in named if each in better or each.name < column.name)

    def _may_use_other_labels(self, column: Column) -> bool:
        hint = column.hint
        if hint.role is Role.PREDICTED or self.is_only_model_in_levels(column) or self.answers_in_other_words(column):
            return True
        is_alike = hint.role is Role.OUTPUT or len(column.counts) == len(self.actual.counts) > 1
        return column.could_be_labels and is_alike and (hint.says(names.MODEL) or not self.fitting)

    def _is_decision_called_score(self, column: Column) -> bool:
        """Beside real scores, a flag such as high_risk_area is a feature unless it goes with the truth."""
        if column.hint.role is not Role.SCORE or not column.holds_labels:
            return False
        is_a_models = column.hint.is_plain or column.hint.says(names.MODEL)
        return is_a_models or not self._has_named_score or self.agreement(column) >= agreement.SOME

    @cached_property
    def _has_telling_score(self) -> bool:
        scores = (each for each in self._chances if is_named_output(each) and not agreement.could_be_confidence(each))
        return any(agreement.ranking(each, self.actual) >= agreement.RANKS_WELL for each in scores)

    @cached_property
    def _holds_only_models(self) -> bool:
        """There are no features, and either one model is known by name or all agree with the truth."""
        others = without(self.free, [*self.fitting, *self._chances])
        if len(self.fitting) > MAX_MODELS or any(each.could_be_labels or each.is_measurement for each in others):
            return False
        has_model = bool(self.named) or any(each.hint.role is Role.OUTPUT for each in self.fitting)
        return has_model or (len(self.fitting) > 1 and min(map(self.agreement, self.fitting)) >= agreement.CLOSE)

    @cached_property
    def _ticks(self) -> dict[Column, Column]:
        """For each named output, a column of 1 where it was right and 0 where it was wrong."""
        # Labels and their ticks each follow from the other, so a score of 0 and 1 is taken for the ticks.
        labels = [column for column in self.fitting if column.hint.role is not Role.SCORE]
        sources = [c for c in (*labels, *self._chances) if c.hint.role is not Role.OTHER][:MOST_SOURCES]
        found = {}
        for source in sources:
            guesses = [str(int(x >= 0.5)) for x in source.numbers] if source in self._chances else source.keys
            right = [str(int(truth == guess)) for truth, guess in zip(self.actual.keys, guesses, strict=True)]
            found[source] = replace(source, values=right, seen_later=frozenset())
        return found


def holds_scores(column: Column, actual: Column) -> bool:
    """Fractions, or many whole numbers beside two classes. But a truth in half grades is predicted in half grades."""
    if not column.is_numeric or (actual.has_fractions and column.fits(actual)):
        return False
    has_many_values = len(actual.counts) == 2 and len(column.counts) > MOST_ANSWERS_TO_YES_OR_NO
    return column.has_fractions or (has_many_values and column.share_within(actual) < 0.5)


def _draws_on(column: Column, actual: Column) -> bool:
    """Whether it has the truth's labels. A column named as predictions may also hold many that the truth lacks."""
    is_mostly = column.hint.role is Role.PREDICTED and column.could_be_labels and column.share_within(actual) >= 0.5
    return column.fits(actual) or is_mostly
