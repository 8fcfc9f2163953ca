"""Once the truth and the predicted labels are known, what a table shows about each column that could be a score."""

from collections.abc import Sequence
from functools import cache, cached_property

from bot.tables.columns import names
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import Column, without
from bot.tables.roles import agreement
from bot.tables.roles.class_names import class_in_name, class_words
from bot.tables.roles.clues.outputs import is_named_output
from bot.tables.roles.clues.targets import about_other_targets
from bot.tables.roles.families import LOGITS
from bot.tables.roles.structure import is_id

MOST_RIVALS_RANKED = 20
FEWEST_FEATURES = 3


class ScoreClues:
    def __init__(self, free: Sequence[Column], actual: Column, predicted: Sequence[Column]) -> None:
        self.free, self.actual, self.predicted = list(free), actual, predicted
        self.about_others = about_other_targets(free, actual)
        self._numbers = list(filter(_could_be_scores, free))
        self.chances = [column for column in self._numbers if column.is_chance]
        self._named_chances = [c for c in self.chances if is_named_output(c) or c.hint.role is Role.OUTPUT]
        self.has_model = bool(predicted or self._named_chances)
        self._classes = class_words(actual, None)
        self._class_in = cache(lambda column: class_in_name(column, self._classes))
        self._ranking = cache(lambda column: agreement.ranking(column, actual))

    def candidates(self) -> list[Column]:
        return [column for column in self._numbers if not is_id(column)]

    def is_named_as_a_class(self, column: Column) -> bool:
        return column.is_chance and names.squash(column.name.rpartition(".")[2]) in self._classes

    def is_named_for_this_truth(self, column: Column) -> bool:
        return is_named_output(column) and not self.names_something_else(column)

    def is_plainly_named(self, column: Column) -> bool:
        return self.is_named_for_this_truth(column) and (column.hint.is_plain or column.hint.says(names.PREDICTED))

    def names_something_else(self, column: Column) -> bool:
        """Beside a score named after the truth, one under another name must rank the truth to be a model of it."""
        target, hint = self.actual.hint.target, column.hint
        if not (target and is_named_output(column) and any(c.hint.target == target for c in self._named_chances)):
            return False
        is_explained = not hint.target or target in hint.target or hint.says(names.MODEL) or self._class_in(column).key
        return not (is_explained or self.ranks_truth(column))

    def is_one_of_a_pair(self, column: Column) -> bool:
        """Whether another logit has the same name but for its class. Either one says little alone."""
        if not (column.hint.says(LOGITS) and (own := self._class_in(column)).key):
            return False
        others = (self._class_in(each) for each in self._numbers if each.hint.says(LOGITS))
        return any(each.key not in (None, own.key) and each.stem == own.stem for each in others)

    def ranks_truth(self, column: Column) -> bool:
        return self._ranking(column) >= agreement.RANKS_WELL

    def could_be_a_test(self, column: Column) -> bool:
        """As a blood level can be, where the table has no model."""
        is_measured = column.hint.role is Role.OTHER and not column.is_chance
        return is_measured and not self.has_model and self.ranks_truth(column)

    def is_among_features(self, column: Column) -> bool:
        """Beside a model and measurements, a number with no telling name is a feature, unless it could be a rival."""
        if column.hint.role is not Role.OTHER or not self.has_model or self._measurements < FEWEST_FEATURES:
            return False
        bar = min([agreement.RANKS_AS_A_MODEL, *map(self._ranking, self._named_chances[:MOST_RIVALS_RANKED])])
        return self._ranking(column) < bar and not self.made_the_predictions(column)

    def made_the_predictions(self, column: Column) -> bool:
        if self._named_chances or not column.is_chance:
            return False
        return any(agreement.ranking(column, each) == 1 for each in self.predicted)

    def is_beside_models(self, column: Column) -> bool:
        return column.is_chance and column not in self._named_chances and self._holds_only_models

    def has_chance_instead(self, column: Column) -> bool:
        """A margin or a logit adds nothing to the same model's chance."""
        if column.is_chance or not self._named_chances:
            return False
        hint, names_a_class = column.hint, bool(self._class_in(column).key)
        names_a_model = hint.says(names.MODEL - names.SCORE if names_a_class else names.MODEL)  # logit can be either
        if names_a_model and all(each.hint.rest != hint.rest for each in self.chances):
            return False
        # A confidence is about whichever class was predicted, and so says less than a score for a named class.
        return not (names_a_class and all(each.hint.says(names.CONFIDENCE) for each in self._named_chances))

    @cached_property
    def _measurements(self) -> int:
        return sum(c.hint.role is Role.OTHER and c.is_measurement and not c.is_chance for c in self.free)

    @cached_property
    def _holds_only_models(self) -> bool:
        """There are no features, and either one model is known by name or all rank the truth well."""
        if any(each.is_numeric and not each.is_numbering for each in without(self.free, self.chances)):
            return False
        has_model = any(each.hint.says(names.MODEL) for each in self._named_chances)
        return has_model or (len(self.chances) > 1 and all(map(self.ranks_truth, self.chances)))


def _could_be_scores(column: Column) -> bool:
    return column.has_fractions or (column.is_numeric and is_named_output(column) and len(column.counts) > 2)
