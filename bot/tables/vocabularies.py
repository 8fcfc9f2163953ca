"""Truth and predictions in different words would score as wrong, so the user is asked how they pair up."""

from collections.abc import Iterable, Mapping

import polars as pl

from bot.errors import InputError, Question
from bot.tables import labels

STRAYS_WORTH_ASKING = 0.1


def check(together: pl.DataFrame, spelling: Mapping[str, str], actual: str, predicted: str, *, renamed: bool) -> None:
    """`together` has three columns: an actual label, a predicted label, and how many rows have both."""
    truth, guesses = (sorted(together[:, i].unique(), key=labels.natural_order) for i in (0, 1))
    shared = set(truth) & set(guesses)
    unguessed, strange = ([key for key in side if key not in shared] for side in (truth, guesses))
    if not (unguessed and strange) or {*truth, *guesses} == {"0", "1"} or (shared and renamed):
        return
    stray_rows, rows = int(together.filter(pl.nth(1).is_in(strange))[:, 2].sum()), int(together[:, 2].sum())
    words_against_figures = all(map(labels.is_number, guesses)) and not any(map(labels.is_number, truth))
    if words_against_figures and rows == len(truth) and max(map(float, guesses)) > rows:
        raise InputError("unread_matrix")
    same_size = len(truth) == len(guesses)
    are_codes = same_size and all(key.isdecimal() for key in (*truth, *guesses))
    is_shifted = are_codes and len({int(a) - int(b) for a, b in zip(guesses, truth, strict=True)}) == 1
    are_common = stray_rows >= max(2 * len(strange), STRAYS_WORTH_ASKING * rows)
    if shared and not (same_size and (len(truth) == 2 or is_shifted or are_common)):
        return

    def written(pairs: Iterable[tuple[str, str]]) -> str:
        # Words say more than digits, so the words stay.
        keep_guesses = not shared and all(map(labels.is_number, truth)) and not all(map(labels.is_number, guesses))
        ordered = sorted(
            (pair[::-1] if keep_guesses else pair for pair in pairs), key=lambda p: labels.natural_order(p[0])
        )
        return ",".join(f"{spelling[old]}:{spelling[new]}" for old, new in ordered)

    in_order = list(zip(guesses, truth, strict=False) if is_shifted else zip(strange, unguessed, strict=False))
    if len(truth) == 2 == len(guesses):
        other = dict(zip(truth, truth[::-1], strict=True))
        pairings = [in_order, [(guess, other[dict(in_order).get(guess, guess)]) for guess in guesses]]
    else:
        pairings = [in_order] if is_shifted else [_most_often_together(together, strange, unguessed), in_order]
    keep = [[(strange[0], strange[0])]] if shared else []
    raise Question(
        "which_pairs",
        option="rename",
        choices=list(dict.fromkeys(filter(None, map(written, pairings + keep)))),
        actual=actual,
        predicted=predicted,
        truth=[spelling[key] for key in truth],
        guesses=[spelling[key] for key in guesses],
    )


def _most_often_together(together: pl.DataFrame, strange: list[str], unguessed: list[str]) -> list[tuple[str, str]]:
    candidates = together.filter(pl.nth(0).is_in(unguessed), pl.nth(1).is_in(strange))
    paired: dict[str, str] = {}
    taken = set()
    for label, guess, _ in candidates.sort(together.columns[::-1], descending=True).iter_rows():
        if guess not in paired and label not in taken:
            paired[guess] = label
            taken.add(label)
    left = [label for label in unguessed if label not in taken]
    return [*paired.items(), *zip((guess for guess in strange if guess not in paired), left, strict=False)]
