"""A model's columns in a table with no truth to try them against, where only their names can tell."""

from collections.abc import Sequence

from bot.request.request import TableOptions
from bot.tables.answers.candidates import Candidates
from bot.tables.columns.levels import holds_levels
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import Column, named, without
from bot.tables.plan import ModelColumns, Scores
from bot.tables.roles.decision import ask
from bot.tables.tallying import positives
from bot.tables.tallying.orientation import Target
from bot.tables.tallying.positives import Wanted
from bot.tables.values import labels
from metrics.records import replace

_AGAINST = frozenset({"0", "false", *positives.NEGATIVE_WORDS, *positives.NEGATIONS})


def model_among(columns: Sequence[Column], asked: TableOptions, wanted: Wanted) -> tuple[ModelColumns, Target]:
    """With the class that it flags. It has no columns if none is named like a model's, or holds chances."""
    typed = [*named(columns, "predicted", asked.predicted), *named(columns, "score", asked.score)]
    outputs = typed or _outputs_among(columns)
    scored = [each for each in outputs if each.is_numeric and (each.has_fractions or not _is_prediction(each))]
    predicted = _labels_among(without(outputs, scored), are_typed=bool(typed), has_scores=bool(scored))
    target = _target(predicted, wanted) if predicted else Target(labels.key(wanted.asked or "1"), True, "1")
    if predicted and not typed:  # beside labels, a score that is no chance is more likely a feature
        scored = [each for each in scored if each.hint.is_plain or each.is_chance]
    return ModelColumns(predicted, _score_among(scored, target, wanted, are_typed=bool(typed))), target


def _outputs_among(columns: Sequence[Column]) -> list[Column]:
    by_name = [each for each in columns if each.counts and each.hint.role in (Role.PREDICTED, Role.SCORE)]
    return by_name or [each for each in columns if each.is_chance and each.has_fractions]


def _labels_among(outputs: Sequence[Column], *, are_typed: bool, has_scores: bool) -> Column | None:
    """Levels of risk serve if there is nothing else."""
    guesses = [each for each in outputs if are_typed or _is_prediction(each)]
    guesses = guesses or ([] if has_scores else list(filter(holds_levels, outputs)))
    # Answers in sentences are read by the truth's classes, and there are none.
    return _only_one("predicted", [each for each in guesses if not any(map(Candidates.is_wordy, each.distinct))])


def _score_among(scored: Sequence[Column], target: Target, wanted: Wanted, *, are_typed: bool) -> Scores | None:
    """Chances before other scores, and those named after the class before the rest."""
    sought = {target.key, *map(labels.key, () if wanted.asked else wanted.likely or ())}
    scored = [each for each in scored if each.is_chance] or scored
    about_it = [each for each in scored if _mentions(each, sought) and not _is_about_other(each, sought, wanted)]
    if (column := _only_one("score", about_it or scored)) is None:
        return None
    about = "other" if _is_about_other(column, sought, wanted) else target.key if about_it else None
    return Scores((column,), (about,), (), named_by_user=are_typed)


def _only_one(option: str, columns: Sequence[Column]) -> Column | None:
    ask("which_to_list", option, [each.name for each in columns])
    return next(iter(columns), None)


def _is_prediction(column: Column) -> bool:
    is_yes_or_no = set(column.counts) <= {"0", "1"}
    return is_yes_or_no or (column.hint.role is Role.PREDICTED and column.could_be_labels)


def _target(predicted: Column, wanted: Wanted) -> Target:
    classes = {key: value for value, key in labels.keys_in(predicted.distinct).items() if key}
    chosen = positives.choose(classes, replace(wanted, is_needed=True), predicted.name)
    if chosen is None:
        positives.ask_which(classes)
    usual = positives.by_convention(classes) if len(classes) <= 2 else None
    return Target(chosen[0] if chosen else min(classes), len(classes) <= 2, usual)


def _mentions(column: Column, classes: set[str]) -> bool:
    return any(labels.key(word) in classes for word in column.hint.words) or "".join(column.hint.rest) in classes


def _is_about_other(column: Column, sought: set[str], wanted: Wanted) -> bool:
    """As prob_0 is, and prob_graduate where the use is dropout. A plain score is about class 1."""
    if _mentions(column, sought):
        return column.hint.says(frozenset(positives.NEGATIONS) - sought)
    is_good_news = bool(wanted.asked or wanted.likely) and column.hint.says(positives.ALL_IS_WELL)
    return (column.hint.says(_AGAINST) or is_good_news) != bool(sought & _AGAINST)
