"""Truth and predictions in different words would score as wrong, so the user is asked how they pair up."""

from collections.abc import Mapping, Sequence

import polars as pl

from bot.errors import InputError
from bot.tables.roles.decision import ask
from bot.tables.values import labels

STRAYS_WORTH_ASKING = 0.1

Pairs = list[tuple[str, str]]  # a predicted label, and the actual one that it stands for


def check(
    together: pl.DataFrame, spelling: Mapping[str, str], actual: str, predicted: str, renames: Sequence[str]
) -> None:
    """`together` has three columns: an actual label, a predicted label, and how many rows have both."""
    truth, guesses = (sorted(together[:, i].unique(), key=labels.natural_order) for i in (0, 1))
    shared = set(truth) & set(guesses)
    unguessed, strange = ([key for key in side if key not in shared] for side in (truth, guesses))
    if (
        not (unguessed and strange)
        or {*truth, *guesses} == {"0", "1"}
        or (shared and renames)
        or _keeps_a_label(renames)
    ):
        return
    if _is_a_matrix(truth, guesses, int(together[:, 2].sum())):
        raise InputError("unread_matrix")
    if shared and not _strays_mirror_classes(together, truth, guesses, strange):
        return
    # Words say more than digits, so the words stay.
    keeps_guesses = not shared and _are_figures(truth) and not _are_figures(guesses)
    if keeps_guesses and all(spelling[key].split()[0] in truth for key in guesses):  # "4 stars" would lose its order
        keeps_guesses = False
    pairings = [*_pairings(together, truth, guesses), [(strange[0], strange[0])]]
    offered = [_written([pair[::-1] if keeps_guesses else pair for pair in each], spelling) for each in pairings]
    sides = {"truth": [spelling[key] for key in truth], "guesses": [spelling[key] for key in guesses]}
    ask("which_pairs", "rename", offered, actual=actual, predicted=predicted, **sides)


def choices(together: pl.DataFrame, truth: list[str], guesses: list[str], spelling: Mapping[str, str]) -> list[str]:
    """The values of `rename=` that would turn these guesses into the truth's labels, the likeliest first."""
    return list(dict.fromkeys(_written(each, spelling) for each in _pairings(together, truth, guesses)))


def _is_a_matrix(truth: list[str], guesses: list[str], rows: int) -> bool:
    """A line for each class, beside numbers too large to be their codes."""
    are_unlike = _are_figures(guesses) and not any(map(labels.is_number, truth))
    return are_unlike and max(map(float, guesses)) > rows == len(truth)


def _keeps_a_label(renames: Sequence[str]) -> bool:
    """Renaming a label to itself is how a user says that the labels really differ."""
    return any(pair[: len(pair) // 2] == pair[len(pair) // 2 + 1 :] for pair in renames)


def _are_figures(keys: list[str]) -> bool:
    return all(map(labels.is_number, keys))


def _is_shifted(truth: list[str], guesses: list[str]) -> bool:
    """As classes counted from 1 are against those counted from 0."""
    are_codes = len(truth) == len(guesses) and all(key.isdecimal() for key in (*truth, *guesses))
    return are_codes and len({int(a) - int(b) for a, b in zip(guesses, truth, strict=True)}) == 1


def _strays_mirror_classes(together: pl.DataFrame, truth: list[str], guesses: list[str], strange: list[str]) -> bool:
    """Whether labels that only the predictions use look like other names for those that they never use."""
    stray_rows = int(together.filter(pl.nth(1).is_in(strange))[:, 2].sum())
    are_common = stray_rows >= max(2 * len(strange), STRAYS_WORTH_ASKING * int(together[:, 2].sum()))
    return len(truth) == len(guesses) and (len(truth) == 2 or _is_shifted(truth, guesses) or are_common)


def _pairings(together: pl.DataFrame, truth: list[str], guesses: list[str]) -> list[Pairs]:
    """The likeliest first."""
    unguessed, strange = (
        sorted(set(truth) - set(guesses), key=labels.natural_order),
        sorted(set(guesses) - set(truth), key=labels.natural_order),
    )
    is_shifted = _is_shifted(truth, guesses)
    in_order = list(zip(guesses, truth, strict=False) if is_shifted else zip(strange, unguessed, strict=False))
    if len(truth) == 2 == len(guesses):
        other = dict(zip(truth, truth[::-1], strict=True))
        return [in_order, [(guess, other[dict(in_order).get(guess, guess)]) for guess in guesses]]
    return [in_order] if is_shifted else [_most_often_together(together, strange, unguessed), in_order]


def _written(pairs: Pairs, spelling: Mapping[str, str]) -> str:
    ordered = sorted(pairs, key=lambda pair: labels.natural_order(pair[0]))
    return ",".join(f"{spelling[old]}:{spelling[new]}" for old, new in ordered)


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
