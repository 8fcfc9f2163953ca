"""When two spellings are one class, and when a cell holds no class at all."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from decimal import Decimal

from bot.reading import BLANK

_WRAPPED = re.compile(
    r"""(?:tensor|array|np\.\w+)\((?P<call>[^,]*)(?:,\s*\w+=.*)?\)
    | \[(?P<list>[^],[]*|\[[^],[]*\])\] | \((?P<tuple>[^,]*),\) | b?'(?P<single>.*)' | =?"(?P<double>.*)"
    | \*\*(?P<bold>.+)\*\* | (?P<sentence>[^.]*[^\W\d]{2})\.
    | (?:label_|__label__)(?P<indexed>\d+)""",
    re.VERBOSE | re.IGNORECASE,
)
_NUMBER = re.compile(r"[-+]?(?:\d{1,30}[.,]?\d{0,30}|\.\d{1,30})(?:e[-+]?\d{1,2})?", re.ASCII)
_PLAIN_NUMBER = re.compile(r"(?:0|[1-9][0-9]{0,8})(?:\.[0-9]{0,17}[1-9])?")
_INVISIBLE = re.compile("[\0\u200b\ufeff]")
_BOOLEANS = {"true": "1", "false": "0"}
ALWAYS_MISSING = {"", "nan", "<na>", "#n/a", "#value!", "#div/0!", "#ref!", "#null!", "#name?", "#num!"}
MISSING_AMONG_NUMBERS = {"none", "na", "n/a", "n.a.", "null", "nil", "?", "-", "--", "–", "—", ".", "missing", "\\n"}
LONGEST_WRAPPED = 200


def _tidy(raw: str) -> str:
    return " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFKC", raw)).split())


def bare(raw: str) -> str:
    """A label without the quotes, brackets and calls that code prints around it, or a language model's full stop."""
    text = _tidy(raw)
    while len(text) <= LONGEST_WRAPPED and (found := _WRAPPED.fullmatch(text)):
        text = found[found.lastgroup or 0].strip()
    return text


def key(raw: str) -> str:
    """The same for every spelling of one class. Numbers, True and False come out as plain decimals."""
    if _PLAIN_NUMBER.fullmatch(raw):  # most cells, and already their own key
        return raw
    text = bare(raw).casefold().replace("−", "-")
    if _NUMBER.fullmatch(text):
        number = Decimal(text.replace(",", "."))
        return f"{number.normalize():f}" if number else "0"
    joined = text.replace(" ", "").replace("_", "")
    return _BOOLEANS.get(text) or (text if _NUMBER.fullmatch(joined) else joined)  # 1_2 is not twelve


def is_number(label_key: str) -> bool:
    return _NUMBER.fullmatch(label_key) is not None


def is_fraction(label_key: str) -> bool:
    return is_number(label_key) and "." in label_key


def missing_among(keys: Iterable[str]) -> set[str]:
    """None and NA can be real classes among words, such as no symptoms or North America, but not among numbers."""
    keys = set(keys)
    others = keys - ALWAYS_MISSING - MISSING_AMONG_NUMBERS
    among_numbers = 2 * sum(map(is_number, others)) >= len(others) > 0
    return keys - others if among_numbers else keys & ALWAYS_MISSING


def keys_in(column: Iterable[str]) -> dict[str, str]:
    """Each spelling's key, which is empty for a value that is missing in this column."""
    key_of = {raw: key(raw) for raw in set(column)}
    missing = missing_among(key_of.values())
    return {raw: "" if found in missing else found for raw, found in key_of.items()}


def commonest_first(sizes: Mapping[str, int]) -> list[str]:
    """Of equally common spellings, the one without padding and in lower case."""
    return sorted(sizes, key=lambda raw: (-sizes[raw], raw != raw.strip(), raw.swapcase()))


def names_in(sizes: Mapping[str, int]) -> dict[str, str]:
    """Each spelling of a group, fold or model to its commonest. Only case and spacing merge: 1.1 is not 1.10."""
    tidy = {raw: _tidy(raw) for raw in sizes}
    spelling = dict.fromkeys(missing_among(each.casefold() for each in tidy.values()), BLANK)
    return {raw: spelling.setdefault(tidy[raw].casefold(), tidy[raw]) for raw in commonest_first(sizes)}


def could_be_missing(label_key: str) -> bool:
    return label_key in ALWAYS_MISSING or label_key in MISSING_AMONG_NUMBERS


def words(text: str) -> list[str]:
    """Lower-case words and numbers, split at punctuation and at the humps of camelCase."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", text[:LONGEST_WRAPPED]))
    text = re.sub(r"(?<!\w)\+ve\b", "positive", re.sub(r"(?<!\w)-ve\b", "negative", text))
    # The signs tell a class such as <=50K from >50K.
    text = re.sub(r"[<>]=?|[≤≥]", lambda sign: " below " if sign[0][0] in "<≤" else " above ", text)
    return re.findall(r"(?<![^\W_])-\d+|\d+(?:\.0+(?!\d))?|[^\W\d_]+", text.casefold())


def natural_order(label: str) -> tuple[bool, list[tuple[float, str]], str]:
    """1, 2, 10 and class2, class10."""
    if is_number(number := key(label)):
        return False, [(float(number), "")], label
    parts = re.findall(r"([0-9]{1,15})|([^0-9]+)", label.casefold())
    return True, [(float(digits), "") if digits else (float("inf"), text) for digits, text in parts], label
