"""What is known about a table when its models' columns are chosen: the truth, and how each column goes with it."""

from collections.abc import Sequence
from functools import cache, cached_property

from bot.limits import MAX_MODELS
from bot.tables.columns import names
from bot.tables.columns.levels import holds_levels
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import Column, without
from bot.tables.roles import scores
from bot.tables.roles.families import LOGITS
from bot.tables.roles.truth import CLOSE_AGREEMENT, SOME_AGREEMENT, answers_in_other_words
from metrics.records import replace

RANKS_WELL, RANKS_AS_A_MODEL = 0.7, 0.9
MOST_SOURCES = 20
FEWEST_FEATURES = 3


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
            is_named = is_named or self.answers_in_other_words(column)
            return is_named or column in self.fitting or is_other

        return list(filter(could_be, self.labels))

    def has_output_name(self, column: Column) -> bool:
        """A name that means a prediction only where there is no plainer one."""
        role, truth = column.hint.role, self.actual.hint
        is_second = role is Role.LABEL or ("actual" in column.hint.words and "actual" not in truth.words)
        is_hard_score = role is Role.SCORE and column.holds_labels and not self._is_flag_among_features(column)
        return not self.named and (role is Role.OUTPUT or (column in self.fitting and (is_second or is_hard_score)))

    def _is_flag_among_features(self, column: Column) -> bool:
        """As high_risk_area is. A model's decision has a plainer name, or else goes with the truth."""
        is_a_models = column.hint.is_plain or column.hint.says(names.MODEL)
        return self.has_named_score and not is_a_models and self.agreement(column) < SOME_AGREEMENT

    def answers_in_other_words(self, column: Column) -> bool:
        return not self.named and answers_in_other_words(column, self.actual)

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
        return self._ranking(column) >= RANKS_WELL

    def _ranking(self, column: Column) -> float:
        auc = column.auc_for(self.actual) if len(self.actual.counts) == 2 else None
        return 0.5 if auc is None else max(auc, 1 - auc)

    def could_be_a_test(self, column: Column) -> bool:
        """As a blood level can be, where the table has no model."""
        is_other = column.hint.role is Role.OTHER and not column.is_chance
        return is_other and not (self.predicted or self.named_chances) and self.ranks_truth(column)

    def is_named_score_of_truth(self, column: Column) -> bool:
        return is_named_score(column) and not self.names_something_else(column)

    def is_one_of_a_pair(self, column: Column) -> bool:
        """Whether another logit has the same name but for its class. Either one says little alone."""
        key, stem = scores.class_in_name(column, self.classes)
        if not (key and column.hint.says(LOGITS)):
            return False
        others = (scores.class_in_name(each, self.classes) for each in self.numbers if each.hint.says(LOGITS))
        return any(other not in (None, key) and own == stem for other, own in others)

    def names_something_else(self, column: Column) -> bool:
        """Beside a score named after the truth, one under another name must rank the truth to be a model of it."""
        target, hint = self.actual.hint.target, column.hint
        is_unlike = hint.target and target not in hint.target and not hint.says(names.MODEL)
        has_own = target and any(each.hint.target == target for each in self.named_chances)
        names_a_class = scores.class_in_name(column, self.classes)[0]
        return bool(
            is_named_score(column) and is_unlike and has_own and not (names_a_class or self.ranks_truth(column))
        )

    def is_among_features(self, column: Column) -> bool:
        """Where a table has measurements and a model besides, a fraction with no telling name is one more of them."""
        has_model = self.predicted or self.named_chances
        is_plain = column.hint.role is Role.OTHER and not self.made_the_predictions(column)
        if not (has_model and is_plain and self._measurements >= FEWEST_FEATURES):
            return False
        return self._ranking(column) < self._ranking_of_a_rival

    @cached_property
    def _ranking_of_a_rival(self) -> float:
        return min([RANKS_AS_A_MODEL, *map(self._ranking, self.named_chances[:MOST_SOURCES])])

    @cached_property
    def _measurements(self) -> int:
        return sum(c.hint.role is Role.OTHER and c.is_measurement and not c.is_chance for c in self.free)

    def made_the_predictions(self, column: Column) -> bool:
        is_cut = (len(each.counts) == 2 and column.auc_for(each) in (0, 1) for each in self.predicted)
        return column.is_chance and not self.named_chances and any(is_cut)

    def is_beside_models(self, column: Column) -> bool:
        """Beside one model that is known by name, other chances are models too, unless the table holds features."""
        return column.is_chance and column not in self.named_chances and self._holds_only_models

    def has_chance_instead(self, column: Column) -> bool:
        """A margin or a logit adds nothing to the same model's chance."""
        hint, names_a_class = column.hint, bool(scores.class_in_name(column, self.classes)[0])
        names_a_model = hint.says(names.MODEL - names.SCORE if names_a_class else names.MODEL)  # logit can be either
        if column.is_chance or (names_a_model and all(each.hint.rest != hint.rest for each in self.chances)):
            return False
        # A confidence is about whichever class was predicted, and so says less than a score for a named class.
        return any(not (names_a_class and each.hint.says(names.CONFIDENCE)) for each in self.named_chances)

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
