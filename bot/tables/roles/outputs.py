"""What is known about a table when its models' columns are chosen: the truth, and how each column goes with it."""

from collections.abc import Sequence
from functools import cache, cached_property

from bot.limits import MAX_MODELS
from bot.tables.columns import names
from bot.tables.columns.levels import holds_levels
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import Column, without
from bot.tables.roles import scores
from bot.tables.roles.truth import CLOSE_AGREEMENT, SOME_AGREEMENT
from metrics.records import replace

RANKS_WELL = 0.7
MOST_SOURCES = 20


def holds_scores(column: Column, actual: Column) -> bool:
    if not column.is_numeric or (actual.has_fractions and column.fits(actual)):
        return False
    has_more_grades = len(actual.counts) == 2 and len(column.counts) > 4 and column.share_within(actual) < 0.5
    return column.has_fractions or has_more_grades


class _Clues:
    def __init__(self, free: Sequence[Column], actual: Column) -> None:
        self.free, self.actual = list(free), actual

    def is_about_another_target(self, column: Column) -> bool:
        """Whether its name holds that of another truth in the table, and not that of this one."""
        said, own = set(column.hint.rest), set(self.actual.hint.rest)
        if column.hint.role not in (Role.PREDICTED, Role.SCORE) or not said or (own and own <= said):
            return False
        return any(words <= said for words in self._other_truths) or any(
            other.hint.target == column.hint.target for other in self._other_labels
        )

    @cached_property
    def _other_truths(self) -> list[set[str]]:
        truths = (Role.ACTUAL, Role.LABEL)
        others = [
            c
            for c in self.free
            if c.hint.role in truths and c.hint.rest and not (c.has_fractions or c.copies(self.actual))
        ]
        return [set(column.hint.rest) for column in others]

    @cached_property
    def _other_labels(self) -> list[Column]:
        """Unmarked columns are rival targets only where the truth is named after its own, as joy is beside joy_pred."""
        targets = {c.hint.target for c in self.free if c.hint.role in (Role.PREDICTED, Role.SCORE)} - {""}
        rivals = [c for c in self.free if c.hint.role is Role.OTHER and c.hint.target in targets]
        return rivals if self.actual.hint.target in targets else []


class LabelClues(_Clues):
    def __init__(self, free: Sequence[Column], actual: Column) -> None:
        super().__init__(free, actual)
        self.labels = [c for c in free if not holds_scores(c, actual) and c.counts]
        self.fitting = dict.fromkeys(column for column in self.labels if _draws_on(column, actual))
        self.named = [c for c in self.labels if c.hint.role is Role.PREDICTED and not self.is_about_another_target(c)]
        self.chances = [column for column in free if column.is_chance and column.has_fractions]
        self.has_named_score = any(is_named_score(column) and column.has_fractions for column in free)
        self.agreement = cache(lambda column: column.kappa(actual))

    def candidates(self) -> list[Column]:
        def could_be(column: Column) -> bool:
            is_alike = column.hint.role is Role.OUTPUT or len(column.counts) == len(self.actual.counts) > 1
            is_other = column.could_be_labels and is_alike and (not self.fitting or column.hint.says(names.MODEL))
            is_named = column.hint.role is Role.PREDICTED or self.is_only_model_in_levels(column)
            return is_named or column in self.fitting or is_other

        return list(filter(could_be, self.labels))

    def has_output_name(self, column: Column) -> bool:
        """A name that means a prediction only where there is no plainer one."""
        role, truth = column.hint.role, self.actual.hint
        is_second = role is Role.LABEL or ("actual" in column.hint.words and "actual" not in truth.words)
        is_hard_score = role is Role.SCORE and column.holds_labels
        return not self.named and (role is Role.OUTPUT or (column in self.fitting and (is_second or is_hard_score)))

    def is_named_as_truth(self, column: Column) -> bool:
        is_output = self.has_output_name(column) or self.is_only_model_in_levels(column)
        return column.hint.role in (Role.ACTUAL, Role.LABEL) and not is_output

    def is_only_model_in_levels(self, column: Column) -> bool:
        """Beside a score or a prediction, levels of risk are only its bands."""
        if not (column.hint.says(names.SCORE) and len(self.actual.counts) == 2 and holds_levels(column)):
            return False
        has_score = any(each.is_numeric and is_named_score(each) for each in self.free)
        return not (has_score or self.named or any(map(self.has_output_name, without(self.fitting, [column]))))

    def is_beside_models(self, column: Column) -> bool:
        """In a table with no features, it is a model if another is known by name, or if all agree with the truth."""
        is_alike = column.hint.role is Role.OTHER and self.agreement(column) >= SOME_AGREEMENT
        return is_alike and self._holds_only_models

    def alone_fits(self, column: Column) -> bool:
        return len(self.fitting) == 1 and column in self.fitting and not self.has_named_score

    def is_cut_from_a_score(self, column: Column) -> bool:
        named = (each for each in self.chances[:MOST_SOURCES] if each.hint.role is Role.SCORE)
        is_cut = (each.auc_for(column) in (0, 1) for each in named)
        return not self.named and len(column.counts) == 2 and column in self.fitting and any(is_cut)

    def copies_truth(self, column: Column) -> bool:
        """Only a column that is plainly a model's may be perfect, as "actual" is beside a test suite's "expected"."""
        is_suite = {"actual", "expected"} <= {*column.hint.words, *self.actual.hint.words} and not self.named
        if column.hint.role in (Role.PREDICTED, Role.OUTPUT, Role.SCORE) or (is_suite and column in self.fitting):
            return False
        return column.equals(self.actual) or (column not in self.fitting and column.copies(self.actual))

    def is_tick(self, column: Column) -> bool:
        """Whether it only says if other labels, or scores cut at 0.5, were right."""
        is_plain = column.hint.role is Role.PREDICTED and column in self.fitting
        if is_plain or len(column.counts) != 2:
            return False
        ticks = [each for source, each in self._ticks if source is not column]
        return any(column.keys == each.keys or (column not in self.fitting and column.copies(each)) for each in ticks)

    def has_better_namesake(self, column: Column) -> bool:
        """Another model in other words must lead to a question. A twin in other words, or a score's bands, must not."""
        if column in self.fitting:
            return False
        named = self.named[: MAX_MODELS + 1]
        better = [c for c in named if c in self.fitting or (c.could_be_labels and not column.could_be_labels)]
        is_unlike = len(column.counts) != len(self.actual.counts)
        twins = [c for c in named if c in better or c.name < column.name]
        return bool(better and is_unlike) or any(map(column.copies, twins))

    @cached_property
    def _holds_only_models(self) -> bool:
        others = without(self.free, [*self.fitting, *self.chances])
        if len(self.fitting) > MAX_MODELS or any(each.could_be_labels or each.is_measurement for each in others):
            return False
        has_model = bool(self.named) or any(each.hint.role is Role.OUTPUT for each in self.fitting)
        return has_model or (len(self.fitting) > 1 and min(map(self.agreement, self.fitting)) >= CLOSE_AGREEMENT)

    @cached_property
    def _ticks(self) -> list[tuple[Column, Column]]:
        # Labels and their ticks each follow from the other, so a score of 0 and 1 is taken for the ticks.
        labels = [column for column in self.fitting if column.hint.role is not Role.SCORE]
        sources = [c for c in (*labels, *self.chances) if c.hint.role is not Role.OTHER][:MOST_SOURCES]
        found = []
        for source in sources:
            guesses = [str(int(x >= 0.5)) for x in source.numbers] if source in self.chances else source.keys
            right = [str(int(a == b)) for a, b in zip(self.actual.keys, guesses, strict=True)]
            found.append((source, replace(source, values=right, seen_later=frozenset())))
        return found


class ScoreClues(_Clues):
    def __init__(self, free: Sequence[Column], actual: Column, predicted: Sequence[Column]) -> None:
        super().__init__(free, actual)
        self.predicted = predicted
        self.numbers = [c for c in free if c.is_numeric and (c.has_fractions or is_named_score(c))]
        self.numbers = [column for column in self.numbers if column.has_fractions or len(column.counts) > 2]
        self.chances = [column for column in self.numbers if column.is_chance]
        self.named_chances = [c for c in self.chances if is_named_score(c) or c.hint.role is Role.OUTPUT]
        self.classes = scores.class_words(actual, None)

    def ranks_truth(self, column: Column) -> bool:
        auc = column.auc_for(self.actual) if len(self.actual.counts) == 2 else None
        return auc is not None and max(auc, 1 - auc) >= RANKS_WELL

    def could_be_a_test(self, column: Column) -> bool:
        """As a blood level can be, where the table has no model."""
        is_other = column.hint.role is Role.OTHER and not column.is_chance
        return is_other and not (self.predicted or self.named_chances) and self.ranks_truth(column)

    def made_the_predictions(self, column: Column) -> bool:
        is_cut = (len(each.counts) == 2 and column.auc_for(each) in (0, 1) for each in self.predicted)
        return column.is_chance and not self.named_chances and any(is_cut)

    def is_beside_models(self, column: Column) -> bool:
        """Beside one model that is known by name, other chances are models too, unless the table holds features."""
        return column.is_chance and column not in self.named_chances and self._holds_only_models

    def has_chance_instead(self, column: Column) -> bool:
        """A margin or a logit adds nothing to the same model's chance."""
        is_own_model = column.hint.says(names.MODEL) and all(c.hint.rest != column.hint.rest for c in self.chances)
        return bool(self.named_chances) and not column.is_chance and not is_own_model

    @cached_property
    def _holds_only_models(self) -> bool:
        has_model = any(each.hint.says(names.MODEL) for each in self.named_chances)
        has_no_features = all(c.is_numbering or not c.is_numeric for c in without(self.free, self.chances))
        return has_no_features and (has_model or (len(self.chances) > 1 and all(map(self.ranks_truth, self.chances))))


def is_named_score(column: Column) -> bool:
    return column.hint.role in (Role.SCORE, Role.PREDICTED)


def _draws_on(column: Column, actual: Column) -> bool:
    """Whether it has the truth's labels. A column named as predictions may also hold many that the truth lacks."""
    is_mostly = column.hint.role is Role.PREDICTED and column.could_be_labels and column.share_within(actual) >= 0.5
    return column.fits(actual) or is_mostly
