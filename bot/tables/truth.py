"""Which column holds the truth."""

from collections.abc import Sequence

import numpy as np

from bot.errors import InputError
from bot.tables import names
from bot.tables.names import Role
from bot.tables.profiles import Column, which

LEAST_AGREEMENT = 0.2  # Cohen's kappa, or twice the AUC above chance
CLEARLY_CLOSER = 0.3
ROWS_TO_RULE_OUT_LUCK = 30
NO_REAL_MARGIN = 0.05
MOST_COLUMNS_PAIRED = 100

# How far a name can be trusted to mean the truth.
SURE, USUAL, POSSIBLE, UNNAMED = 3, 2, 1, 0


def find(free: list[Column], given: list[Column]) -> Column:
    """`given` holds the model columns that the user named."""
    outputs = given or [column for column in free if column.hint.role in (Role.PREDICTED, Role.SCORE)]
    others = [column for column in free if column not in outputs]
    predictions = [column for column in outputs if _could_be_predictions(column)]
    # Words under a name such as score_text are bands of a score, unless another column has the same words.
    predictions = [
        c for c in predictions if given or c.hint.role is not Role.SCORE or c.is_numeric or any(map(c.fits, others))
    ]
    scores = [column for column in outputs if column not in predictions and column.is_numeric]
    if not predictions and (label := _models_own_label(others, scores)):
        return _choose([column for column in others if column is not label], [label], [], last_resort=label)
    return _choose(others, predictions, scores)


def twin_with(label_key: str, actual: Column, free: list[Column]) -> Column:
    """Of a truth that is there both as names and as numbers, the one in which the user named a class."""
    twins = (c for c in free if c.hint.role in (Role.ACTUAL, Role.LABEL) and c.copies(actual))
    return next((column for column in (actual, *twins) if label_key in column.counts), actual)


def _could_be_predictions(column: Column) -> bool:
    return not column.has_fractions and (column.hint.role is not Role.SCORE or column.holds_labels)


def _choose(
    others: list[Column], predictions: list[Column], scores: list[Column], last_resort: Column | None = None
) -> Column:
    def fits(column: Column) -> bool:
        return any(map(column.fits, predictions))

    def support(column: Column) -> float:
        """How closely the model's output follows this column, in either direction."""
        by_labels = [abs(column.kappa(each)) for each in predictions if column.fits(each)]
        by_scores = [
            abs(2 * auc - 1)
            for each in scores[:2]
            if len(column.counts) == 2 and (auc := each.auc_for(column)) is not None
        ]
        return max(by_labels + by_scores, default=0.0)

    trust = {column: _trust(column, [*predictions, *scores]) for column in others}
    others = [column for column in others if trust[column] or column.hint.role is not Role.DERIVED]
    named = [column for column in others if trust[column] and (column.could_be_labels or fits(column))]
    if not named and (
        unusable := [
            c
            for c in others
            if trust[c] == SURE or (trust[c] == USUAL and (predictions or c.is_numeric or not c.counts))
        ]
    ):
        return unusable[0]  # refused later, with the reason
    best = max((trust[column] for column in named), default=UNNAMED)
    if best == SURE:
        sure = [column for column in named if trust[column] == SURE]
        return _one_of(list(filter(fits, sure)) or sure)

    usable = [column for column in others if column.could_be_labels]
    fitting = sorted(filter(fits, usable), key=support, reverse=True)
    if candidates := [column for column in named if fits(column) or not fitting]:
        best = max(trust[column] for column in candidates)
        chosen = _one_of([column for column in candidates if trust[column] == best])
        # A column called class or outcome, or gold_member, may be a feature.
        is_doubtful = best == POSSIBLE or not chosen.hint.says(names.ONLY_A_TARGET)
        if is_doubtful and support(chosen) < LEAST_AGREEMENT:
            closer = [c for c in usable if support(c) > support(chosen) + CLEARLY_CLOSER and not c.copies(chosen)]
            if closer:
                raise which("which_actual", "actual", [*sorted(closer, key=support, reverse=True), chosen])
        return chosen

    if len(fitting) == 1 and all(fitting[0].keys != each.keys for each in predictions[:1]):
        only = fitting[0]
        if only.has_words or max(map(only.kappa, predictions)) >= LEAST_AGREEMENT:
            return only
    if not predictions and (only_one := _beside_one_score(usable, scores or [c for c in others if c.has_fractions])):
        return only_one
    # A column that follows the output perfectly is more likely cut from it, so it is offered last.
    plausible = sorted(_plausible(usable, others, predictions, scores), key=lambda column: -(support(column) % 1))
    choices = [*(fitting or plausible), *named]
    if choices or last_resort:
        raise which("which_actual", "actual", list(dict.fromkeys([*choices, *filter(None, [last_resort])])))
    raise InputError("no_truth", known=[c.name for c in sorted([*trust, *predictions, *scores], key=lambda c: c.index)])


def _trust(column: Column, outputs: Sequence[Column]) -> int:
    hint = column.hint
    # A model's column is often named after its target, as in Prediction (churn) or toxic_true and toxic_pred.
    if hint.target and any(_names_target(output, column) for output in outputs):
        return SURE
    if hint.role is Role.ACTUAL:
        return SURE if hint.is_plain or hint.says(names.ONLY_THE_TRUTH) or hint.words[0] == "true" else POSSIBLE
    if hint.role is Role.LABEL:
        return USUAL if hint.is_plain else POSSIBLE
    return UNNAMED


def _names_target(output: Column, column: Column) -> bool:
    if column.hint.role is Role.OUTPUT:  # rf beside rf_prob is a model, not a target
        return False
    if _could_be_predictions(output):
        return output.hint.target == column.hint.target and column.fits(output)
    # A bare label beside label_prob may well be the model's own, but not beside a column for each of its classes.
    mentioned = "".join(word for word in output.hint.rest if word not in column.hint.words)
    return (
        mentioned in column.counts
        and not mentioned.isdecimal()
        and not _is_cut_from(column, output)
        and (column.has_words or set(column.hint.words) < set(output.hint.words))
    )


def _one_of(candidates: list[Column]) -> Column:
    """Copies of the truth are interchangeable. Columns that differ need a question."""
    first = candidates[0]
    if all(first.copies(other) and (other.keys == first.keys or not other.fits(first)) for other in candidates):
        return max(candidates, key=lambda column: column.has_words)
    raise which("which_actual", "actual", candidates)


def _models_own_label(others: list[Column], scores: list[Column]) -> Column | None:
    """PyCaret and Hugging Face call their prediction `label`, and put its score beside it."""
    label = next((c for c in others if c.hint.words in (("label",), ("labels",)) and c.could_be_labels), None)
    if label is None:
        return None
    if len(label.counts) > 2:
        has_rival = any(
            c is not label and c.fits(label) and c.keys != label.keys and c.kappa(label) >= LEAST_AGREEMENT
            for c in others
        )
        return label if has_rival and any(score.hint.is_plain and score.is_chance for score in scores) else None
    return label if any(_is_cut_from(label, score) for score in scores) else None


def _is_cut_from(column: Column, score: Column) -> bool:
    """Whether a column is the class that a confidence is about, or a score cut cleanly between close rows."""
    if len(column.values) < ROWS_TO_RULE_OUT_LUCK or not (score.is_chance and score.has_fractions):
        return False
    if np.nanmin(score.numbers) >= 0.5:
        return True
    if len(column.counts) != 2 or score.auc_for(column) not in (0, 1):
        return False
    sides = [score.numbers[[each == key for each in column.keys]] for key in column.counts]
    return bool(max(map(np.nanmin, sides)) - min(map(np.nanmax, sides)) < NO_REAL_MARGIN)


def _beside_one_score(usable: list[Column], scores: list[Column]) -> Column | None:
    """The only column that could be the truth, if the score follows it without having made it."""
    usable = [column for column in usable if not column.has_words] or usable  # a yes or no, among descriptions
    if not (len(usable) == len(scores) == 1 and len(usable[0].counts) <= 3) or _is_cut_from(usable[0], scores[0]):
        return None
    auc = scores[0].auc_for(usable[0])
    return usable[0] if auc is not None and abs(2 * auc - 1) >= 2 * LEAST_AGREEMENT else None


def _plausible(
    usable: list[Column], others: list[Column], predictions: list[Column], scores: list[Column]
) -> list[Column]:
    """What to offer when no column has the predictions' labels."""
    if predictions:
        return [column for column in usable if len(column.counts) == len(predictions[0].counts) > 1]
    if scores:
        return [column for column in usable if len(column.counts) <= 3]
    some = usable[:MOST_COLUMNS_PAIRED]
    paired = [column for column in some if any(column.fits(other) for other in some if other is not column)]
    return paired or (usable if len(usable) + sum(column.has_fractions for column in others) > 1 else [])
