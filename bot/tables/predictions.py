"""Which columns hold a model's predicted labels."""

from collections.abc import Sequence

from bot.errors import InputError
from bot.tables.names import Role
from bot.tables.profiles import Column, which
from bot.tables.truth import LEAST_AGREEMENT


def holds_scores(column: Column, actual: Column) -> bool:
    if not column.is_numeric or (actual.has_fractions and column.fits(actual)):
        return False
    has_more_grades = len(actual.counts) == 2 and len(column.counts) > 4 and column.share_within(actual) < 0.5
    return column.has_fractions or has_more_grades


def by_name(free: list[Column], actual: Column) -> list[Column]:
    other_targets = {c.hint.rest for c in free if c.hint.role is Role.ACTUAL and not c.copies(actual)} - {
        (),
        actual.hint.rest,
    }
    named = [c for c in free if c.hint.role is Role.PREDICTED and c.counts and not holds_scores(c, actual)]
    if named := [column for column in named if column.hint.rest not in other_targets]:
        fitting = [c for c in named if c.fits(actual) or (c.could_be_labels and c.share_within(actual) >= 0.5)]
        # Another model in other words must lead to a question. A mere twin in other words adds nothing.
        unlike = [c for c in named if c not in fitting and len(c.counts) == len(actual.counts)]
        unlike = [c for c in unlike if not any(c.copies(_ticks(actual, each.keys)) for each in fitting)]
        return fitting + [c for c in unlike if not any(map(c.copies, fitting))] if fitting else named[:1]

    fitting = _fitting(free, actual)
    chances = [column for column in free if column.hint.role is Role.SCORE and column.has_fractions]
    if outputs := [c for c in fitting if c.hint.role is Role.OUTPUT and not _is_tick(c, actual, chances)]:
        # Beside one model that is known by name, the others are models too, unless the table also holds features.
        rivals = [
            c
            for c in fitting
            if c.hint.role is Role.OTHER and c.keys != actual.keys and not _is_tick(c, actual, outputs)
        ]
        only_models = all(c in fitting or not c.could_be_labels for c in free)
        return outputs + [c for c in rivals if actual.has_words or (only_models and c.kappa(actual) >= LEAST_AGREEMENT)]
    # Never two copies of the truth. But in test suites, "actual" beside "expected" is what the model said.
    seconds = [
        c
        for c in fitting
        if c.hint.role is Role.LABEL or ("actual" in c.hint.words and "actual" not in actual.hint.words)
    ]
    seconds = [column for column in seconds if column.keys != actual.keys]
    hard_scores = [c for c in free if c.hint.role is Role.SCORE and c.counts and c.is_numeric and c.holds_labels]
    return [column for column in hard_scores if not _is_tick(column, actual, fitting)] or seconds


def without_names(free: list[Column], actual: Column) -> tuple[list[Column], list[Column]]:
    """Label columns and score columns, where no name says that they are."""
    free = [c for c in free if c.hint.role is not Role.ACTUAL and not (c.hint.role is Role.LABEL and c.copies(actual))]
    fitting = [column for column in _fitting(free, actual) if column.could_be_labels]
    chances = [column for column in free if column.is_chance and column.has_fractions]
    if fitting and all(column.keys != actual.keys for column in fitting):
        is_alone = len(fitting) == 1 and (len(free) <= 2 or fitting[0].kappa(actual) >= 2 * LEAST_AGREEMENT)
        if actual.has_words or is_alone:
            return fitting, []
    if not fitting and len(free) == len(chances) == 1:
        return [], chances
    if not fitting and (in_other_words := [c for c in free if c.hint.role is Role.OUTPUT and c.could_be_labels]):
        return in_other_words[:1], []
    alike = [column for column in free if len(column.counts) == len(actual.counts) > 1]
    measured = [c for c in free if (c.has_fractions or c.hint.role is Role.SCORE) and c.is_numeric and c not in alike]
    if likely := fitting + chances or measured + alike:
        raise which("which_predicted", "predicted", likely)
    raise InputError("no_prediction", actual=actual.name)


def look_like_models(free: list[Column], actual: Column, chosen: list[Column]) -> list[Column]:
    """For telling the user what was passed over. Beside a model that only its name gave away, any look-alike counts."""
    is_unsure = all(column.hint.role not in (Role.PREDICTED, Role.SCORE) for column in chosen)
    roles = {Role.OUTPUT, Role.PREDICTED, Role.SCORE} | ({Role.OTHER} if is_unsure else set())
    others = [column for column in free if column.hint.role in roles and column not in chosen]
    labels = [column for column in _fitting(others, actual) if not any(map(column.copies, chosen))]
    scores = [c for c in others if holds_scores(c, actual) and (c.is_chance or c.hint.role is Role.SCORE)]
    return labels + (scores if len(actual.counts) == 2 else [])


def _fitting(free: list[Column], actual: Column) -> list[Column]:
    return [column for column in free if not column.has_fractions and column.fits(actual)]


def _is_tick(column: Column, actual: Column, outputs: list[Column]) -> bool:
    """Whether a column of 0 and 1 only says if other labels, or scores cut at 0.5, were right."""
    others = (other for other in outputs if other is not column)
    guesses = ([str(int(x >= 0.5)) for x in other.numbers] if other.has_fractions else other.keys for other in others)
    return any(column.keys == _ticks(actual, each).keys for each in guesses)


def _ticks(actual: Column, guesses: Sequence[str | None]) -> Column:
    return Column(-1, "", [str(int(a == b)) for a, b in zip(actual.keys, guesses, strict=True)])
