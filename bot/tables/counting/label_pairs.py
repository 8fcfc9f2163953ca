"""Truth and predictions in different words would score as wrong, so the user is asked how they pair up."""

from collections.abc import Mapping, Sequence
from statistics import fmean

import polars as pl

from bot.errors import InputError
from bot.tables.columns import levels
from bot.tables.roles.decision import ask
from bot.tables.tallying import positives
from bot.tables.values import labels

STRAYS_WORTH_ASKING = 0.1

Pairs = list[tuple[str, str]]  # a predicted label, and the actual one that it stands for


def check(
    together: pl.DataFrame, spelling: Mapping[str, str], actual: str, predicted: str, renames: Sequence[str]
) -> None:
    """`together` has three columns: an actual label, a predicted label, and how many rows have both."""
    truth, guesses = (sorted(together[:, i].unique(), key=labels.natural_order) for i in (0, 1))
    shared, strange = set(truth) & set(guesses), _only_in(guesses, truth)
    is_settled = (shared and renames) or _keeps_a_label(renames)
    if is_settled or not _differ_both_ways(truth, guesses):
        return
    if _is_a_matrix(truth, guesses, int(together[:, 2].sum())):
        raise InputError("unread_matrix")
    if shared and not _strays_mirror_classes(together, truth, guesses, strange):
        return
    if len(truth) == 2 and not shared and (ordered := levels.highest_first({key: spelling[key] for key in guesses})):
        ask("which_levels", "rename", _cuts(ordered, truth, together, spelling), actual=actual, predicted=predicted)
    sides = {"truth": [spelling[key] for key in truth], "guesses": [spelling[key] for key in guesses]}
    offered = _offered(together, truth, guesses, spelling)
    ask("which_pairs", "rename", offered, actual=actual, predicted=predicted, **sides)


def _offered(together: pl.DataFrame, truth: list[str], guesses: list[str], spelling: Mapping[str, str]) -> list[str]:
    """The likely pairings, and last a label renamed to itself, which says that the labels really differ."""
    stray = _only_in(guesses, truth)[0]
    pairings = [*_pairings(together, truth, guesses), [(stray, stray)]]
    if set(truth).isdisjoint(guesses) and _guesses_say_more(truth, guesses, spelling):
        pairings = [[(label, guess) for guess, label in each] for each in pairings]
    return [_written(each, spelling) for each in pairings]


def choices(together: pl.DataFrame, truth: list[str], guesses: list[str], spelling: Mapping[str, str]) -> list[str]:
    """The values of `rename=` that would turn these guesses into the truth's labels, the likeliest first."""
    return list(dict.fromkeys(_written(each, spelling) for each in _pairings(together, truth, guesses)))


def _only_in(own: list[str], other: list[str]) -> list[str]:
    return sorted(set(own) - set(other), key=labels.natural_order)


def _differ_both_ways(truth: list[str], guesses: list[str]) -> bool:
    """Whether each side has a label that the other lacks. All 0 against all 1 is only a model that is always wrong."""
    return bool(_only_in(truth, guesses) and _only_in(guesses, truth)) and {*truth, *guesses} != {"0", "1"}


def _guesses_say_more(truth: list[str], guesses: list[str], spelling: Mapping[str, str]) -> bool:
    """Words say more than digits, so the words stay. But "4 stars" would lose its order."""
    are_grades = all(spelling[key].split()[0] in truth for key in guesses)
    return _are_figures(truth) and not _are_figures(guesses) and not are_grades


def _cuts(ordered: list[str], truth: list[str], together: pl.DataFrame, spelling: Mapping[str, str]) -> list[str]:
    """A value of `rename=` for each cut between levels, which come highest first.

    High levels mean the class that they go with in the rows. Unless convention agrees, they may mean the other too.
    A row whose level is unknown is never flagged.
    """
    every = ordered + _only_in(together[:, 1].to_list(), ordered)

    def mean_place(label: str) -> float:
        _, guesses, rows = together.filter(pl.nth(0) == label)
        return fmean(map(every.index, guesses), rows.to_list())

    flagged, cleared = sorted(truth, key=mean_place)
    ways = [(flagged, cleared), (cleared, flagged)]
    if len(ordered) > 2 and positives.by_convention({key: spelling[key] for key in truth}) == flagged:
        ways.pop()
    return [
        ",".join(f"{spelling[level]}:{spelling[high if at < cut else low]}" for at, level in enumerate(every))
        for high, low in ways
        for cut in range(1, len(ordered))
    ]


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
    unguessed, strange = _only_in(truth, guesses), _only_in(guesses, truth)
    is_shifted = _is_shifted(truth, guesses)
    in_order = list(zip(guesses, truth, strict=False) if is_shifted else zip(strange, unguessed, strict=False))
    if len(truth) == 2 == len(guesses):
        other = dict(zip(truth, truth[::-1], strict=True))
        both = [in_order, [(guess, other[dict(in_order).get(guess, guess)]) for guess in guesses]]
        has_no_order = len(strange) == 2 and not (_are_figures(truth) and _are_figures(guesses))
        return sorted(both, key=lambda pairs: -_rows_right(together, pairs)) if has_no_order else both
    return [in_order] if is_shifted else [_most_often_together(together, strange, unguessed), in_order]


def _rows_right(together: pl.DataFrame, pairs: Pairs) -> int:
    return sum(rows for label, guess, rows in together.iter_rows() if (guess, label) in pairs)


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
