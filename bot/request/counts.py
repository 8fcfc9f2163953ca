"""Counts in text: four in a row, four by name, or a matrix in brackets."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from bot.errors import InputError
from bot.limits import MAX_MODELS
from bot.request import brackets, model_names, whole_numbers
from bot.request.request import Square
from metrics import Counts

ORDER = ("tp", "fp", "fn", "tn")
MAX_NUMBERS = 1_000
_MOST_NAMES = len(ORDER) * MAX_MODELS
_NAMES = {
    "tp": r"true[ _-]?pos(?:itives?)?|positif benar|benar positif|caught|terdeteksi",
    "fp": r"false[ _-]?pos(?:itives?)?|positif (?:palsu|salah)|salah positif|false alarms?|alarm palsu",
    "fn": r"false[ _-]?neg(?:atives?)?|negatif (?:palsu|salah)|salah negatif|missed|misses|terlewat",
    "tn": r"true[ _-]?neg(?:atives?)?|negatif benar|benar negatif|cleared",
}
_ANY_NAME = "|".join(f"{key}s?|{long}" for key, long in _NAMES.items())
_INITIALS = "".join(sorted({name[0] for name in re.sub(r"\([^()]*\)", "", _ANY_NAME).split("|")}))
# Looking at the first letter spares most places in a text the trial of every name.
COUNT_NAME = rf"(?=[{_INITIALS}][a-z])(?<![^\W\d])(?:{_ANY_NAME})(?![^\W\d])"

# Anything that starts like a number is taken whole, so that 10k and 1e3 are refused, not read as 10 and 1.
_NUMBER = r"-?\.?\d(?:[\d.,/'_\u202f-]*\d)?(?:%|\w*)"
_NAME = re.compile(COUNT_NAME, re.IGNORECASE)
_WORD = r"[^\W\d][\w'-]*+"
# Words are matched too, a run at a time, so that the digits of `covid-19` are never taken for a number.
_TOKEN = re.compile(
    rf"(?P<name>{COUNT_NAME})|(?P<number>{_NUMBER})|{_WORD}(?>(?:\W++(?!{COUNT_NAME}){_WORD})*)", re.IGNORECASE
)
_CALL = re.compile(r"\b(?:np\.)?(?:array|tensor)\((?=\[)")
_MATLAB_MATRIX = re.compile(r"\[\s*+\d++(?>(?:[ ,]++\d++)+)\s*+;[\d\s,;]++\]")
_VERSUS = re.compile(r"\b(?:vs|versus|lawan)\b\.?", re.IGNORECASE)
_COUNTS_BEGIN = re.compile(rf"(?<![\w.+-])\d|(?:(?:np\.)?(?:array|tensor)\()?\[|{COUNT_NAME}", re.IGNORECASE)
_SPACED_THOUSANDS = re.compile(
    rf"({COUNT_NAME}\s*+[=:]?\s*+)([1-9]\d{{0,2}}(?: \d{{3}})+)(?![\d.,]\d|\d)", re.IGNORECASE
)
_NAMES_IN_A_ROW = re.compile(rf"(?:{COUNT_NAME}\W*+){{4}}", re.IGNORECASE)
_AFTER_NAME = re.compile(r"""[\s"')]*+(?:[=:-]|is|are|was|were|of|adalah|sebanyak|ada)?\s*""", re.IGNORECASE)
_BEFORE_NAME = re.compile(r"[ \t(]*+(?:are|were)?[ \t]*", re.IGNORECASE)
_SPACES = str.maketrans('=`"', "   ")

Token = re.Match[str]


@dataclass(frozen=True)
class Found:
    results: tuple[Counts | Square, ...]
    loose_numbers: tuple[str, ...]
    words: str
    names: tuple[str, ...] = ()  # one for each result, or none


def find(text: str) -> Found:
    texts = _VERSUS.split(text, maxsplit=MAX_MODELS)
    if len(texts) > MAX_MODELS or len(brackets.MATRIX.findall(text)) > MAX_MODELS:
        raise InputError("too_many_models", most=MAX_MODELS)
    names, texts = model_names.take(texts, _COUNTS_BEGIN)
    sides = list(map(_one_side, texts))
    results = tuple(result for side in sides for result in side.results)
    if len(results) > MAX_MODELS:
        raise InputError("too_many_models", most=MAX_MODELS)
    if results and (short := next((side for side in sides if side.loose_numbers and not side.results), None)):
        raise not_four(short.loose_numbers)
    loose = tuple(number for side in sides for number in side.loose_numbers)
    words = " ".join(side.words for side in sides if side.words)
    if all(len(side.results) == 1 for side in sides):
        return Found(results, loose, words, names)
    return Found(results, loose, " ".join([words, *names]).strip())


def is_named(text: str) -> bool:
    return _NAME.search(text) is not None


def not_four(numbers: tuple[str, ...]) -> InputError:
    return InputError("not_four_counts", found=len(numbers), numbers=numbers)


def _one_side(text: str) -> Found:
    results, text = _matrices(text)
    text = _with_thousands_joined(text)
    tokens = list(islice((token for token in _TOKEN.finditer(text) if token.lastgroup), MAX_NUMBERS + 1))
    if len(tokens) > MAX_NUMBERS:
        raise InputError("too_many_numbers", most=MAX_NUMBERS)
    numbers = [token for token in tokens if token["number"]]
    pairs = _pair_up(text, [token for token in tokens if token["name"]], numbers)
    used = {token.span() for pair in pairs for token in pair}
    loose = tuple(token[0] for token in numbers if token.span() not in used)
    if pairs:
        results.append(_named([(_key(name[0]), number[0]) for name, number in pairs]))
    elif not results and len(bare := _unjoined(loose)) == len(ORDER):
        _refuse_prose(text, numbers)
        results.append(_named(list(zip(ORDER, bare, strict=True))))
        loose = ()
    spent = [token for token in tokens if token["number"] or token.span() in used]
    return Found(tuple(results), loose, _words(text, spent))


def _matrices(text: str) -> tuple[list[Counts | Square], str]:
    """The matrices in brackets, and the text without them."""
    text = _MATLAB_MATRIX.sub(lambda found: f"[{found[0].replace(';', '] [')}]", text)
    if re.search(r"array\(\[\s*\d", text):  # scikit-learn's ravel() gives TN FP FN TP, the reverse of our order
        raise InputError("counts_in_prose")
    results: list[Counts | Square] = [brackets.square(brackets.cells(each)) for each in brackets.MATRIX.findall(text)]
    text = brackets.MATRIX.sub(" ", _CALL.sub("", text))
    if re.search(r"\[\s*\[", text):
        raise InputError("matrix_not_square")
    return results, text


def _with_thousands_joined(text: str) -> str:
    """In `tp 1 200 fp 30` the names part the counts, so a space can only group thousands."""
    mentioned = [_key(name[0]) for name in islice(_NAME.finditer(text), _MOST_NAMES + 1)]
    if len(mentioned) > _MOST_NAMES:
        raise InputError("count_twice", name=Counter(mentioned).most_common(1)[0][0].upper())
    if mentioned and not _NAMES_IN_A_ROW.search(text):
        return _SPACED_THOUSANDS.sub(lambda found: found[1] + found[2].replace(" ", ""), text)
    return text


def _refuse_prose(text: str, numbers: list[Token]) -> None:
    """In "found 45 of 50 and cleared 940 of 950" the order is not TP FP FN TN."""
    between = re.findall(_WORD, _words(text[: numbers[-1].end()], numbers, start=numbers[0].start()).lower())
    if any(word[0].isalpha() and word not in ("and", "dan") for word in between):
        raise InputError("counts_in_prose")


def _words(text: str, spent: list[Token], start: int = 0) -> str:
    """What is left of the text, with a comma wherever numbers stood."""
    starts, ends = [start, *map(Token.end, spent)], [*map(Token.start, spent), len(text)]
    left = ",".join([text[first:end] for first, end in zip(starts, ends, strict=True)])
    return re.sub(r"(?: ?[,:;])+", ",", " ".join(left.translate(_SPACES).split())).strip(" ,")


def _pair_up(text: str, names: list[Token], numbers: list[Token]) -> list[tuple[Token, Token]]:
    """Each name with its number: `tp=4`, `4 TP`, or all the names and then all the numbers."""
    after = [
        (name, number)
        for name in names
        for at in [bisect_left(numbers, name.end(), key=Token.start)]
        for number in numbers[at : at + 1]
        if _AFTER_NAME.fullmatch(text, name.end(), number.start())
    ]
    before = [
        (name, number)
        for name in names
        for at in [bisect_right(numbers, name.start(), key=Token.end)]
        for number in numbers[:at][-1:]
        if _BEFORE_NAME.fullmatch(text, number.end(), name.start())
    ]
    if len(after) == len(before) >= len(ORDER) and not any(text[a.end() : b.start()].strip() for a, b in after):
        raise InputError("counts_ambiguous")
    pairs = max(after, before, key=len)
    if len(names) == len(numbers) == len(ORDER) and len(pairs) <= 1:
        in_two_runs = names[-1].end() <= numbers[0].start() or numbers[-1].end() <= names[0].start()
        if in_two_runs:
            return list(zip(names, numbers, strict=True))
    marked = any(re.match(r"\s*[=:]", text[name.end() :]) for name in names)
    if len(pairs) <= 1 and len(names) <= 2 and len(numbers) == len(ORDER) and not marked:
        return []  # as in "4 2 1 3 false positives matter most"
    if len(names) >= len(ORDER) - 1 and not pairs:
        raise InputError("counts_ambiguous")
    return pairs


def _key(name: str) -> str:
    return next(key for key, long in _NAMES.items() if re.fullmatch(f"{key}s?|{long}", name, re.IGNORECASE))


def _named(pairs: list[tuple[str, str]]) -> Counts:
    given = Counter(key for key, _ in pairs)
    if twice := [key for key in ORDER if given[key] > 1]:
        raise InputError("count_twice", name=twice[0].upper())
    count = whole_numbers.counts(text for _, text in pairs)
    counts = {key: count[text] for key, text in pairs}
    if missing := [key.upper() for key in ORDER if key not in counts]:
        raise InputError("counts_missing", names=missing)
    if not any(counts.values()):
        raise InputError("all_zero")
    return Counts(**counts)


def _unjoined(numbers: tuple[str, ...]) -> list[str]:
    """`4,2,1,3` and `4/2/1/3` are four counts, unless there already are four."""
    if len(numbers) == 1:
        return re.split(r"(?<=\d)[,/-]", numbers[0])
    return list(numbers)
