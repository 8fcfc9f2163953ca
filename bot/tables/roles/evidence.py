"""Every sign of a column's role, and what it is worth. Eight points take a column; a lead of four settles a choice.

In each line, `c` is the column and `t` the clues from its table. The signs add up, so their order plays no part.
"""

from bot.limits import MAX_MODELS
from bot.tables.columns import names, splits
from bot.tables.columns.names import Role, vocabulary
from bot.tables.columns.profiles import Column
from bot.tables.roles import agreement
from bot.tables.roles import structure as rows
from bot.tables.roles.clues.counts import CountClues
from bot.tables.roles.clues.labels import LabelClues
from bot.tables.roles.clues.outputs import LABELLER, OUTCOME, is_named_like_truth, is_named_output
from bot.tables.roles.clues.scores import ScoreClues
from bot.tables.roles.clues.structure import FEATURE, StructureClues
from bot.tables.roles.clues.truth import TruthClues, is_plain_label, is_plainly_truth
from bot.tables.roles.decision import NameSign, Sign

_TARGET, _EARLIER = vocabulary("roles", "only_a_target"), vocabulary("roles", "earlier")


def _has_no_role(column: Column) -> bool:
    return column.hint.role is Role.OTHER


ACTUAL: tuple[Sign[TruthClues], ...] = (
    Sign("could be classes", 1, lambda c, t: True),
    NameSign("named as the truth", 17, lambda c, t: is_plainly_truth(c)),
    NameSign("named like a truth or a label", 3, lambda c, t: is_named_like_truth(c)),
    NameSign("named as a label and no more", 4, lambda c, t: is_plain_label(c)),
    NameSign("named label or target", 5, lambda c, t: is_plain_label(c) and c.hint.says(_TARGET)),
    NameSign("named in a model's column", 10, lambda c, t: t.is_target_of_output(c) and not is_plainly_truth(c)),
    Sign("its classes name other columns", 10, lambda c, t: t.has_a_column_a_class(c)),
    NameSign("named after a labeller", 7, lambda c, t: c.hint.says(LABELLER) and not is_plainly_truth(c)),
    NameSign("named like a usual outcome", 4, lambda c, t: t.has_model and c.hint.target in OUTCOME),
    NameSign("named like a usual feature", -3, lambda c, t: _has_no_role(c) and c.hint.says(FEATURE)),
    Sign("has the predictions' labels", 4, lambda c, t: c in t.fitting),
    Sign("has their class names", 4, lambda c, t: c in t.fitting and c.has_words),
    Sign("only a few predictions use them", -6, lambda c, t: t.fits_few(c)),
    Sign("shares a word with a score", 2, lambda c, t: t.shares_a_word_with_a_score(c)),
    Sign("alone has their labels", 2, lambda c, t: t.fitting == {c}),
    Sign("its twin has their labels", -12, lambda c, t: t.has_fitting_twin(c)),
    Sign("the only other column", 2, lambda c, t: t.others == [c] and t.predictions),
    Sign("the only yes or no beside a score", 4, lambda c, t: t.is_only_yes_or_no(c)),
    Sign("the model follows it", 2, lambda c, t: t.agreement(c) >= agreement.SOME),
    Sign("the model follows it closely", 2, lambda c, t: t.agreement(c) >= agreement.CLOSE),
    Sign("has the class asked for", 8, lambda c, t: is_named_like_truth(c) and t.positive in c.counts),
    Sign("made from an output", -6, lambda c, t: not is_named_like_truth(c) and t.is_made_from_output(c)),
    Sign("a score's own label", -12, lambda c, t: t.is_label_of_a_score(c)),
    Sign("a quantity beside classes", -13, lambda c, t: t.is_quantity_beside_classes(c)),
)

PREDICTED: tuple[Sign[LabelClues], ...] = (
    Sign("could be classes", 1, lambda c, t: True),
    NameSign("named as predictions", 8, lambda c, t: c.hint.role is Role.PREDICTED),
    NameSign("named as an output", 4, lambda c, t: t.has_output_name(c)),
    NameSign("named after a second model", 4, lambda c, t: t.named and c.hint.says(names.MODEL)),
    Sign("the only output", 3, lambda c, t: t.is_only_output(c)),
    Sign("has the truth's labels", 3, lambda c, t: c in t.fitting),
    Sign("has its class names", 4, lambda c, t: c in t.fitting and t.actual.has_words),
    Sign("alone has its labels", 2, lambda c, t: t.alone_fits(c)),
    Sign("nearly the only column", 2, lambda c, t: t.alone_fits(c) and len(t.free) <= 2),
    Sign("the only other column", 7, lambda c, t: t.free == [c]),
    Sign("agrees with the truth", 1, lambda c, t: t.agreement(c) >= agreement.SOME),
    Sign("agrees closely", 1, lambda c, t: t.agreement(c) >= agreement.CLOSE),
    Sign("agrees as a model would", 1, lambda c, t: t.agreement(c) >= agreement.MODEL_LIKE),
    Sign("an answer that agrees in other words", 3, lambda c, t: t.answers_in_other_words(c)),
    Sign("levels of risk, and no other output", 8, lambda c, t: t.is_only_model_in_levels(c)),
    Sign("in a table of models", 3, lambda c, t: t.is_beside_models(c)),
    Sign("cut from a score", 4, lambda c, t: t.is_cut_from_a_score(c)),
    Sign("beside named predictions", -2, lambda c, t: t.is_outnamed(c)),
    NameSign("named like a usual feature", -3, lambda c, t: _has_no_role(c) and c.hint.says(FEATURE)),
    NameSign("named as an id", -8, lambda c, t: _has_no_role(c) and rows.is_id(c) and not t.actual.hint.says(rows.ID)),
    NameSign("named as an earlier outcome", -4, lambda c, t: _has_no_role(c) and c.hint.says(_EARLIER)),
    NameSign("named as a column of models", -8, lambda c, t: rows.names_models(c) and c not in t.fitting),
    NameSign("named as another truth", -6, lambda c, t: t.is_named_as_truth(c)),
    Sign("other classes, beside a telling score", -4, lambda c, t: t.says_something_else(c)),
    Sign("a worse namesake", -20, lambda c, t: t.has_better_namesake(c)),
    Sign("about another target", -20, lambda c, t: c in t.about_others),
    Sign("a copy of the truth", -30, lambda c, t: t.copies_truth(c)),
    Sign("says whether others were right", -30, lambda c, t: t.is_tick(c)),
)

SCORE: tuple[Sign[ScoreClues], ...] = (
    Sign("a number that varies", 1, lambda c, t: True),
    Sign("between 0 and 1", 3, lambda c, t: c.is_chance),
    NameSign("named as a score", 4, lambda c, t: is_named_output(c)),
    NameSign("named as nothing else", 3, lambda c, t: t.is_plainly_named(c)),
    NameSign("named as a score, beside labels", 3, lambda c, t: t.is_named_for_this_truth(c) and t.predicted),
    NameSign("named after a class", 6, lambda c, t: t.is_named_as_a_class(c)),
    Sign("one of a logit for each class", 3, lambda c, t: t.is_one_of_a_pair(c)),
    NameSign("named as an output", 5, lambda c, t: c.hint.role is Role.OUTPUT),
    NameSign("named after the truth, as y_raw is", 4, lambda c, t: c.is_chance and c.hint.role is Role.LABEL),
    Sign("in a table of models", 5, lambda c, t: t.is_beside_models(c)),
    Sign("the predictions are cut from it", 5, lambda c, t: t.made_the_predictions(c)),
    Sign("ranks the truth well", 2, lambda c, t: c.is_chance and t.ranks_truth(c)),
    Sign("a measurement that could be a test", 4, lambda c, t: t.could_be_a_test(c)),
    Sign("the only chance", 2, lambda c, t: t.chances == [c] and not t.predicted),
    Sign("the only other column", 7, lambda c, t: t.free == [c] and not t.predicted),
    Sign("beside named outputs", -1, lambda c, t: _has_no_role(c) and t.has_model),
    Sign("one more of the features", -2, lambda c, t: t.is_among_features(c)),
    NameSign("named after another target", -3, lambda c, t: t.names_something_else(c)),
    Sign("a margin beside its chance", -12, lambda c, t: t.has_chance_instead(c)),
    Sign("about another target", -20, lambda c, t: c in t.about_others),
)

SPLIT: tuple[Sign[StructureClues], ...] = (
    NameSign("named as a split", 4, lambda c, t: c.hint.says_only(rows.SPLIT) and t.varies(c)),
    NameSign("named as a flag for one side", 8, lambda c, t: splits.flag_kind(c.hint) and splits.holds_flags(c)),
    Sign("a flag that may be a feature", -4, lambda c, t: splits.flag_kind(c.hint) and splits.is_doubtful_flag(c)),
    Sign("holds train, test and the like", 8, lambda c, t: splits.holds_splits(c)),
    Sign("numbered and even, like folds", -4, lambda c, t: t.is_split_into_folds(c)),
)

FOLD: tuple[Sign[StructureClues], ...] = (
    NameSign("named as folds", 8, lambda c, t: rows.names_folds(c)),
    NameSign("named as a split, and even", 8, lambda c, t: t.is_split_into_folds(c)),
    Sign("holds Fold01 and the like", 8, lambda c, t: rows.holds_folds(c)),
    Sign("holds fractions", -8, lambda c, t: c.hint.says(rows.FOLD) and c.has_fractions),
)

REPEAT: tuple[Sign[StructureClues], ...] = (
    NameSign("named as repeats", 5, lambda c, t: c.hint.says_only(rows.REPEAT)),
    Sign("each is as long as the next", 3, lambda c, t: t.has_equal_sizes(c)),
    Sign("each lists the same cases", 8, lambda c, t: t.spans(c) or t.lists_same_cases(c)),
    Sign("no id comes back", -8, lambda c, t: t.has_case_ids and not t.spans(c)),
)

STACK: tuple[Sign[StructureClues], ...] = (
    NameSign("named as models", 4, lambda c, t: rows.names_models(c)),
    Sign("one after another", 4, lambda c, t: t.has_models_in_blocks(c)),
    NameSign("named as tasks", 8, lambda c, t: c.hint.says_only(rows.TASK)),
    Sign("holds models' names", 4, lambda c, t: rows.holds_model_names(c)),
    Sign("each is as long as the next", 4, lambda c, t: t.has_models_of_equal_size(c)),
    Sign("each lists the same cases", 8, lambda c, t: t.lists_same_cases(c)),
    Sign("each has classes of its own", 12, lambda c, t: t.has_classes_of_its_own(c)),
    NameSign("named as models, of the same ids", 8, lambda c, t: rows.may_name_models(c) and t.spans(c)),
    Sign("too many, as makes of car are", -4, lambda c, t: len(c.distinct) > MAX_MODELS and not c.hint.says(rows.TASK)),
    Sign("numbered runs", -4, lambda c, t: c.hint.says(rows.MAYBE_REPEAT) and rows.holds_numbering(c)),
    NameSign("named as an occasion", -8, lambda c, t: c.hint.says(rows.OCCASION | rows.TIME)),
)

# For a column within whose values each recurring id stands once.
SEPARATOR: tuple[Sign[StructureClues], ...] = (
    Sign("holds words, or tells cases apart", 4, lambda c, t: c.has_words or t.has_case_ids),
    Sign("each case keeps its truth", 4, lambda c, t: t.has_case_ids and t.ids_keep_their_truth()),
    NameSign("named as an occasion", -8, lambda c, t: c.hint.says(rows.OCCASION | rows.TIME)),
)

SUBJECT: tuple[Sign[StructureClues], ...] = (
    NameSign("named as an id", 5, lambda c, t: True),
    NameSign("named as a person", 7, lambda c, t: rows.is_subject(c)),
    NameSign("named as a case", 3, lambda c, t: rows.is_case_id(c)),
    Sign("too many values for a category", 3, lambda c, t: len(c.distinct) >= rows.MANY_SUBJECTS),
    Sign("a code for the class", -20, lambda c, t: t.goes_by_class(c)),
)

WEIGHT: tuple[Sign[StructureClues], ...] = (
    NameSign("named weight", 5, lambda c, t: True),
    NameSign("named as a sample's weight", 20, lambda c, t: c.hint.says(rows.WEIGHT_OF | rows.SAMPLE_WEIGHT)),
    Sign("the weight of something else", -5, lambda c, t: len(c.hint.own) > 1 and not t.goes_by_class(c)),
    Sign("one for each class", 8, lambda c, t: t.goes_by_class(c)),
    Sign("averages one", 3, lambda c, t: rows.averages_one(c)),
    Sign("beside a height or an age", -5, lambda c, t: any(other.hint.says(rows.BODY) for other in t.free)),
    Sign("often negative", -5, lambda c, t: (c.numbers < 0).mean() > 0.2),
)

COUNT: tuple[Sign[CountClues], ...] = (
    NameSign("named as counts and nothing else", 4, lambda c, t: rows.is_count(c) and c.hint.says(rows.PLAIN_COUNT)),
    Sign("each outcome has one line", 8, lambda c, t: rows.is_count(c) and t.lists_each_outcome_once(c)),
    Sign("every pair of classes comes as often", 3, lambda c, t: rows.is_count(c) and t.lists_all_outcomes_alike()),
    Sign("beside a full cross of the classes", 4, lambda c, t: not rows.is_count(c) and t.is_beside_full_cross(c)),
    Sign("each line is a numbered case", -5, lambda c, t: t.has_rows_of_cases()),
    Sign("beside measured features", -5, lambda c, t: t.table.has_features),
    Sign("each line has its own score", -8, lambda c, t: t.has_a_score_a_line()),
)

# For a column that divides a table of counts into blocks.
BLOCKS: tuple[Sign[CountClues], ...] = (
    Sign("divides the counts", 4, lambda c, t: True),
    Sign("each counts the same cases", 8, lambda c, t: t.counts_same_cases(c)),
    NameSign("named like a group of cases", -4, lambda c, t: c.hint.says(FEATURE)),
    NameSign("named as a time", -20, lambda c, t: c.hint.says(rows.TIME)),
)
