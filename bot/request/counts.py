"""Counts that need no interpreting: four in a row, four by name, or a matrix. Any other number stays in the words."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, pairwise

from bot.errors import InputError
from bot.limits import MAX_MODELS
from bot.request import brackets, model_names, whole_numbers
from bot.request.request import Square
from bot.request.sentences.lexicon import any_of
from metrics import Counts
from metrics.records import Struct

ORDER = ("tp", "fp", "fn", "tn")
RAVEL_ORDER = ("tn", "fp", "fn", "tp")
MAX_NUMBERS = 1_000


_NAMES = {key: f"{key}(?:-?(?:{any_of('count_names', 'endings')}))?|{any_of('count_names', key)}" for key in ORDER}
_INITIALS = "".join(sorted({name[0] for names in _NAMES.values() for name in re.findall(r"(?:^|\|)(\w)", names)}))
# Looking at the first letter spares most places in a text the trial of every name.
COUNT_NAME = rf"(?=[{_INITIALS}][^\W\d])(?<![^\W\d])(?:{'|'.join(_NAMES.values())})(?![^\W\d])"
PARAMETER = rf"(?<![\w.-])(?=\w++[ ]?=)(?:{any_of('cues', 'parameter')})[ ]?=[ ]?\d[\d.]*+(?![\w|%])"

# Anything that starts like a number is taken whole, so that 10k and 1e3 are refused, not read as 10 and 1.
_NUMBER = r"-?\.?\d(?:[\d.,/'_\u202f-]*\d)?(?:[ ]?%|\w*)"
_NAME = re.compile(COUNT_NAME, re.IGNORECASE)
# The digits of `covid-19` and `C4.5` are no number, and those of `k=5` and `model 2` are matched to be passed over.
_OUTSIDE_A_WORD = r"(?=[-.$€£\d])(?:(?<!\w)(?<!\w-)(?<!\d\.)|(?<=\b[tf][pn]))"
_NUMBERED = rf"\b(?=\w++ \d)(?:{any_of('cues', 'name')}) \d(?=:|,? ?[tf][pn]\W*\d)"
_TOKEN = re.compile(
    rf"(?P<name>{COUNT_NAME})|{PARAMETER}|{_NUMBERED}|{_OUTSIDE_A_WORD}(?P<number>[$€£]?{_NUMBER})", re.IGNORECASE
)
_CALL = re.compile(r"\b(?:np\.)?(?:array|tensor)\((?=\[)")
_MATLAB_MATRIX = re.compile(r"\[\s*+\d++(?>(?:[ ,]++\d++)+)\s*+;[\d\s,;]++\]")
VERSUS = re.compile(rf"\b(?:{any_of('cues', 'versus')})\b\.?", re.IGNORECASE)
_SKLEARN = re.compile(rf"\b(?:{any_of('cues', 'sklearn')})\b", re.IGNORECASE)
_SPACED_THOUSANDS = re.compile(r"\s*+[=:]?\s*+([1-9]\d{0,2}(?: \d{3})+)(?![\d.,]\d|\d)")
_LINK = any_of("count_names", "links")
_AFTER_NAME = re.compile(rf"""[\s"')]*+(?:[=:-]>?|{_LINK})?\s*""", re.IGNORECASE)
_BEFORE_NAME = re.compile(rf"[ \t(]*+(?:{_LINK})?[ \t]*", re.IGNORECASE)
_IN_A_ROW = re.compile(rf"[\s,;/|()-]*+(?:(?:{any_of('count_names', 'joints')}) )?", re.IGNORECASE)
_ROW_BREAK = re.compile(r"[;/|\n]")

Token = re.Match[str]


class Found(Struct, frozen=True):
    results: tuple[Counts | Square, ...]
    words: str
    names: tuple[str, ...] = ()  # one for each result, or none
    is_from_sklearn: bool = False  # a two-class matrix whose layout is therefore known


class _Result(Struct, frozen=True):
    value: Counts | Square
    pieces: Sequence[tuple[int, int]]  # the places in the text that it came from


def find(text: str) -> Found:
    """Matrices are taken first, then counts by name, and then runs of four among the numbers that are left."""
    if max(len(VERSUS.findall(text)) + 1, len(brackets.MATRIX.findall(text))) > MAX_MODELS:
        raise InputError("too_many_models", most=MAX_MODELS)
    is_sklearn = _SKLEARN.search(text) is not None
    text = _with_thousands_joined(_without_calls(text, is_sklearn=is_sklearn))
    results = [_Result(brackets.square(brackets.cells(m[1])), [m.span()]) for m in brackets.MATRIX.finditer(text)]
    masked = brackets.MATRIX.sub(lambda found: "\0" * len(found[0]), text)
    if re.search(r"\[\s*\[", masked):
        raise InputError("matrix_not_square")
    tokens = _tokens(masked)
    results += _by_name(masked, tokens)
    taken = {start for result in results for start, _ in result.pieces}
    numbers = [token for token in tokens if token["number"] and token.start() not in taken]
    results += _in_a_row(masked, numbers, RAVEL_ORDER if is_sklearn else ORDER, has_others=bool(results))
    results.sort(key=lambda result: result.pieces[0])
    if len(results) > MAX_MODELS:
        raise InputError("too_many_models", most=MAX_MODELS)
    _refuse_short_sides(masked, results, numbers)
    names, words = _words(text, results)
    sizes = {len(each.value) for each in results if isinstance(each.value, tuple)}
    is_known = is_sklearn and sizes == {2}
    return Found(tuple(each.value for each in results), words, names, is_known)


def is_named(text: str) -> bool:
    return _NAME.search(text) is not None


def not_four(numbers: tuple[str, ...]) -> InputError:
    return InputError("not_four_counts", found=len(numbers), numbers=numbers)


def tidy(words: str) -> str:
    """Without the runs of commas that stand where counts and options were, and without emoji."""
    words = " ".join(re.sub(r'[`"]|(?<!\w):[a-z_+-]{2,30}:', " ", words.strip().replace("\n", ";")).split())
    return re.sub(r"(?>(?: ?[,:;(){}])+)", _one_mark, words).strip(" ,;")


def _one_mark(marks: re.Match[str]) -> str:
    return next((mark for mark in ";," if mark in marks[0]), marks[0])


def _without_calls(text: str, *, is_sklearn: bool) -> str:
    text = _MATLAB_MATRIX.sub(lambda found: f"[{found[0].replace(';', '] [')}]", text)
    if re.search(r"array\(\[\s*\d", text) and not is_sklearn:  # it may or may not come from ravel()
        raise InputError("counts_in_prose")
    return _CALL.sub("", text)


def _with_thousands_joined(text: str) -> str:
    """In `tp 1 200 fp 30` the names part the counts, so a space can only group thousands."""
    names = list(islice(_NAME.finditer(text), MAX_NUMBERS + 1))
    if len(names) > MAX_NUMBERS:
        raise InputError("too_many_numbers", most=MAX_NUMBERS)
    together = _split(names, [any(map(str.isalnum, text[a.end() : b.start()])) for a, b in pairwise(names)])
    if any(len(run) >= len(ORDER) for run in together):  # then the numbers stand together too, as in 3/2/1/4
        return re.sub(r"(?<![\d.,])(\d++)[,/-](\d++)[,/-](\d++)[,/-](\d++)(?![.,]?\d)", r"\1 \2 \3 \4", text)
    for name in reversed(names):
        if spaced := _SPACED_THOUSANDS.match(text, name.end()):
            text = text[: spaced.start(1)] + spaced[1].replace(" ", "") + text[spaced.end() :]
    return text


def _tokens(text: str) -> list[Token]:
    """Names and numbers. Of `True Positives (TP)` only the second name is kept."""
    if not any(map(text.__contains__, "0123456789")):
        return []
    tokens = list(islice((token for token in _TOKEN.finditer(text) if token.lastgroup), 2 * MAX_NUMBERS + 1))
    if sum(bool(token["number"]) for token in tokens) > MAX_NUMBERS:
        raise InputError("too_many_numbers", most=MAX_NUMBERS)
    repeated = {
        a for a, b in pairwise(tokens) if a["name"] and b["name"] and b.start() - a.end() < 4 and _key(a) == _key(b)
    }
    return [token for token in tokens if token not in repeated]


def _by_name(text: str, tokens: list[Token]) -> Iterator[_Result]:
    """Each run of four names and four numbers."""
    at = 0
    while at + 8 <= len(tokens):
        pairs = _paired(text, tokens[at : at + 8])
        if not pairs or _is_a_stray_number(text, tokens[at : at + 9]):
            at += 1
            continue
        counts = _named([(_key(name), number[0]) for name, number in pairs])
        yield _Result(counts, [token.span() for token in tokens[at : at + 8]])
        at += 8


def _is_a_stray_number(text: str, nine: list[Token]) -> bool:
    """Whether the first is. With a number at each end, the names go with whichever side they stand closer to."""
    if not (nine[0]["number"] and _paired(text, nine[1:])):
        return False
    gaps = [text[a.end() : b.start()].strip() for a, b in pairwise(nine)]
    ends_a_ratio = re.fullmatch(r"\d:", text[max(nine[0].start() - 2, 0) : nine[0].start()])  # 80:20
    if not (any(gaps) or ends_a_ratio):
        raise InputError("counts_ambiguous")
    return gaps[1] in ("", "=", ":")


def _paired(text: str, eight: list[Token]) -> list[tuple[Token, Token]]:
    """Each of the four names with its number: `tp=4`, `4 TP`, or all the names and all the numbers apart."""
    names, numbers = [each for each in eight if each["name"]], [each for each in eight if each["number"]]
    if len(numbers) != len(ORDER) or len(set(map(_key, names))) != len(ORDER):
        return []
    if any(re.fullmatch(r"[\d.,]+[^\W\d]+", each[0]) for each in numbers):  # 1.2k is for the sentence's reader
        return []
    pairs = list(zip(names, numbers, strict=True))
    is_linked = (
        all(a.end() <= b.start() and _AFTER_NAME.fullmatch(text, a.end(), b.start()) for a, b in pairs)
        or all(b.end() <= a.start() and _BEFORE_NAME.fullmatch(text, b.end(), a.start()) for a, b in pairs)
        or (eight[:4] in (names, numbers) and len(_runs(text, numbers)) == 1)
    )
    return pairs if is_linked else []


def _in_a_row(text: str, numbers: list[Token], order: Sequence[str], *, has_others: bool) -> Iterator[_Result]:
    are_all = not has_others and len(numbers) <= len(ORDER)
    for run in _runs(text, numbers):
        rows = _split(run, [bool(_ROW_BREAK.search(text, a.end(), b.start())) for a, b in pairwise(run)])
        if len(rows) > 2 and all(len(row) == len(rows) for row in rows):
            yield _Result(brackets.square([[each[0] for each in row] for row in rows]), [each.span() for each in run])
            continue
        for part in _possible_fours(text, run):
            if written := _four(text, part, are_all=are_all):
                yield _Result(_named(list(zip(order, written, strict=True))), [each.span() for each in part])


def _possible_fours(text: str, run: list[Token]) -> list[list[Token]]:
    """A longer run is cut at its punctuation, or else where numbers with a unit start: "80 10 20 390 5% ..."."""
    if len(run) <= len(ORDER):
        return [run]
    parts = _split(run, [bool(text[a.end() : b.start()].strip(" ")) for a, b in pairwise(run)])
    if any(len(part) == len(ORDER) for part in parts):
        return parts
    return [list(part) for _, part in groupby(run, key=lambda each: bool(re.search(r"[%x×$€£]", each[0])))]


def _four(text: str, part: list[Token], *, are_all: bool) -> list[str]:
    """Four percentages are taken for counts, and so refused, only if the text has no other number."""
    written = re.split(r"(?<=\d)[,/-]", part[0][0]) if len(part) == 1 else [each[0] for each in part]
    is_labelled = _NAME.search(text, max(part[0].start() - 4, 0), part[-1].end()) is not None
    are_rates = not are_all and any(each.endswith("%") for each in written)
    return written if len(written) == len(ORDER) and not (is_labelled or are_rates) else []


def _runs(text: str, numbers: list[Token]) -> list[list[Token]]:
    """Numbers with nothing but punctuation between them."""
    return _split(numbers, [not _IN_A_ROW.fullmatch(text, a.end(), b.start()) for a, b in pairwise(numbers)])


def _split(tokens: list[Token], breaks: list[bool]) -> list[list[Token]]:
    """`breaks` has an entry for each gap between two tokens."""
    places = [0, *(at for at, is_break in enumerate(breaks, 1) if is_break), len(tokens)]
    return [tokens[start:end] for start, end in pairwise(places) if start < end]


def _refuse_short_sides(text: str, results: Sequence[_Result], numbers: list[Token]) -> None:
    """Across "vs" from a result, several loose numbers were meant as counts too: `4 2 1 3 vs 5 3 0`."""
    taken = {start for result in results for start, _ in result.pieces}
    places = [0, *(found.end() for found in VERSUS.finditer(text)), len(text)]
    if not results or len(places) == 2:
        return
    for start, end in pairwise(places):
        loose = tuple(each[0] for each in numbers if start <= each.start() < end and each.start() not in taken)
        if len(loose) > 1 and not any(start <= each < end for each in taken):
            raise not_four(loose)


def _words(text: str, results: Sequence[_Result]) -> tuple[tuple[str, ...], str]:
    """The results' names, and what is left of the text, with a comma wherever counts stood."""
    ends = [0, *(result.pieces[-1][1] for result in results)]
    openings = [text[end : result.pieces[0][0]] for end, result in zip(ends, results, strict=False)]
    names, openings = model_names.take([VERSUS.sub(",", each) for each in openings])
    inside = [[text[a[1] : b[0]] for a, b in pairwise(result.pieces)] for result in results]
    left = []
    for opening, gaps in zip(openings, inside, strict=True):
        left += [opening, *(gap for gap in gaps if not (_AFTER_NAME.fullmatch(gap) or _IN_A_ROW.fullmatch(gap)))]
    return names, tidy(" , ".join([*left, text[ends[-1] :]]))


def _key(name: Token) -> str:
    return next(key for key, names in _NAMES.items() if re.fullmatch(names, name[0], re.IGNORECASE))


def _named(pairs: list[tuple[str, str]]) -> Counts:
    count = whole_numbers.counts(text for _, text in pairs)
    if not any(count.values()):
        raise InputError("all_zero")
    return Counts(**{key: count[text] for key, text in pairs})
