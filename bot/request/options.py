"""Finding `name=value` options in text, and writing them back.

A name that is no option is taken for a column, and stands among the options under its own name. Any sign but `=` stays
on that name, so `age>=40` is `{"age>=": "40"}`.
"""

import re
from collections.abc import Mapping

from bot.errors import InputError
from bot.request import conditions
from bot.request.counts import COUNT_NAME, ORDER, PARAMETER, is_named
from bot.request.metric_names import known_metric
from bot.request.option_names import PROPER_NAMES, any_name_of
from bot.request.option_table import OPTIONS, Kind, Scope
from bot.request.quoting import QUOTATION, QUOTED, quoted, unquoted, without_quotes
from bot.request.request import Condition
from bot.wording.near_misses import closest

NAMES = tuple(OPTIONS)
MAX_OPTIONS = 100

_NAME = r"[^\W\d][\w-]{0,60}+(?>(?:\.\w[\w-]{0,60}+){0,3})"
# A lone < or > counts only before a number, so that arrows and tags stay prose.
_SIGN = r"(?:[!<>=]?=|[<>](?=[ ]?[-\"']?\.?\d))"
_FILTERS = any_name_of(*(name for name, option in OPTIONS.items() if option.kind is Kind.CONDITIONS))
# A list of conditions ends at a space, unless that is beside a sign or after a comma that another condition follows.
_CONDITIONS = rf"(?>(?:{QUOTATION}|[ ]?(?:[!<>]=|[<>|])[ ]?|[ ]=[ ]|:[ ]|,[ ](?=(?:{_NAME}|{QUOTED}):)|[^\s;])*)"
# Any other value ends at a space, or where the next option starts.
_VALUE = rf"(?>(?:{QUOTATION}|\([^()\s]*+\)|[ ]\|[ ]|(?![,;]{_NAME}[ ]?{_SIGN})\S)*)(?:(?<=\d)[ ]%)?"
# Compiled only for a text that has a sign, since that takes longer than scoring four counts.
_OPTION = rf"""(?ix)
      (?:"(?={COUNT_NAME}"))?{COUNT_NAME}(?![\w-]*_)[\s"')]*+=?  # a count's name, which is passed over
    | {PARAMETER}                                                # and so is a model's setting
    | (?<![\w-])(?:--)?(?:
        (?P<listing>{_FILTERS})[ \t]*+=[ \t]*+(?P<filters>{_CONDITIONS})
      | (?P<name>{_NAME}|{QUOTED})[ \t]*+(?P<sign>{_SIGN})(?:(?![ \t]++{_NAME}[ \t]*+=)[ \t]*+(?P<value>{_VALUE}))?
    )"""
_LATER_NAME = re.compile(r"\s([\w-]++)=")
_SIGN_ON_NAME = re.compile(r"(.*?)([!<>]=|[<>])?", re.DOTALL)


def take(text: str) -> tuple[str, dict[str, str]]:
    """The text without its options, and the options by their proper names."""
    found: list[tuple[str, str]] = []

    def keep(match: re.Match[str]) -> str:
        if not match.lastgroup or _is_prose(match):  # with no group, a count's name or a model's setting
            return match[0]
        found.append(_name_and_value(match))
        if len(found) > MAX_OPTIONS:
            raise InputError("too_many_options", most=MAX_OPTIONS)
        return " , "

    rest = re.sub(_OPTION, keep, text) if re.search("[=<>]", text) else text
    options: dict[str, str] = {}
    for name, value in found:
        if not value:
            raise InputError("option_empty", name=name) if name in OPTIONS else unknown(name)
        if options.setdefault(name, value) == value:
            continue
        if name not in OPTIONS or OPTIONS[name].kind is not Kind.CONDITIONS:
            raise InputError("rates_twice" if name in ("sensitivity", "specificity") else "option_twice", name=name)
        options[name] += f",{value}"
    return rest, options


def filters(given: Mapping[str, str]) -> tuple[Condition, ...]:
    """The conditions of `where=`, and one for each name that is no option."""
    found = conditions.listed(given.get("where", ""))
    for name, value in given.items():
        if name not in OPTIONS:
            column, sign = _column_and_sign(name)
            found.append(conditions.condition(column, sign, value, bare=True))
    if len(found) > MAX_OPTIONS:
        raise InputError("too_many_options", most=MAX_OPTIONS)
    return tuple(found)


def proper_name(typed: str) -> str | None:
    return PROPER_NAMES.get(typed.lower().replace("_", "-"))


def unknown(name: str) -> InputError:
    """The refusal for a name that is neither an option nor a column."""
    if proper_name(name):
        return InputError("option_without_equals", name=proper_name(name))
    near = closest(name, (*NAMES, *ORDER))
    return InputError("mistyped_option" if near else "unknown_option", name=name, closest=near)


def for_tables(*, has_matrix: bool = True) -> tuple[str, ...]:
    """The options that need a file. Without a typed matrix, so do those that speak of its classes."""
    scopes = (Scope.TABLE,) if has_matrix else (Scope.TABLE, Scope.CLASSES)
    return tuple(name for name, option in OPTIONS.items() if option.scope in scopes)


def write(name: str, value: str) -> str:
    """An option as text that `take` reads back unchanged."""
    if name in OPTIONS:
        start = f"{name}="
    else:
        column, sign = _column_and_sign(name)
        is_plain = re.fullmatch(_NAME, column) and not _is_a_count_or_setting(column, "1")
        start = (column if is_plain and not proper_name(column) else quoted(column)) + sign
    is_plain_value = re.fullmatch(r"[^\W_](?:[\w.,:%/|-]*(?:[^\W_]|%))?", value)
    return start + (value if is_plain_value else quoted(value))


def requoted(argument: str) -> str:
    """A shell takes the quotes off `actual="true label"`, so they go back on an argument that is one option."""
    name, _, value = argument.partition("=")
    if not value or value[0] in "\"'=":
        return argument
    if proper := proper_name(name):
        return write(proper, value) if _is_one_option(proper, value) else argument
    return write(name, value) if _is_one_filter(name, value) else argument


def _is_one_option(name: str, value: str) -> bool:
    """Whether all of `value` is this option's text, and holds no sentence, count or other option."""
    if OPTIONS[name].kind in (Kind.NUMBER, Kind.CODE):
        return False
    if name == "require" and not re.match(r"[\w-]+ \w", value):  # only a metric's name has spaces
        return False
    return not any(proper_name(each) or each.lower() in ORDER for each in _LATER_NAME.findall(value))


def _is_one_filter(name: str, value: str) -> bool:
    """Whether `name` can be a column's, and is the only one."""
    if not re.fullmatch(_NAME, name) or _is_a_count_or_setting(name, value):
        return False
    return not (known_metric(name) or _LATER_NAME.search(value))


def _is_a_count_or_setting(name: str, value: str) -> bool:
    return is_named(name) or re.match(PARAMETER, f"{name}={value}", re.IGNORECASE) is not None


def _is_prose(match: re.Match[str]) -> bool:
    """`accuracy = 92%` states a rate and `1 miss = $50` a price. Neither is a filter on a column."""
    if match["sign"] != "=" or proper_name(match["name"]):
        return False
    value, before = (match["value"] or "").rstrip(",;.?"), match.string[max(match.start() - 40, 0) : match.start()]
    is_a_rate = value.endswith("%") or value.startswith(("0.", "0,"))
    is_counted = " = " in match[0] and re.search(r"(?<!\S)1 (?:[^\W\d]+ ){0,3}$", before) is not None
    return is_counted or value[:1] in ("$", "€", "£") or bool(is_a_rate and known_metric(match["name"]))


def _name_and_value(match: re.Match[str]) -> tuple[str, str]:
    if match["filters"] is not None:
        return proper_name(match["listing"]) or "where", unquoted(_trimmed(match["filters"]))
    typed, sign = match["name"], match["sign"] or "="
    value = _trimmed(match["value"] or "")
    is_equals = conditions.OPERATORS[sign] == ":"
    if is_equals and (name := proper_name(typed)):
        return name, without_quotes(value)
    column = unquoted(typed)
    # A column keeps its quotes where it would otherwise pass for an option, or for a name with a sign.
    if (is_equals and proper_name(column)) or _column_and_sign(column) != (column, "="):
        column = quoted(column)
    return column + ("" if is_equals else sign), unquoted(value)


def _column_and_sign(name: str) -> tuple[str, str]:
    parts = _SIGN_ON_NAME.fullmatch(name)
    assert parts
    return unquoted(parts[1]), parts[2] or "="


def _trimmed(value: str) -> str:
    """Without the punctuation of the sentence around it."""
    value = value.rstrip(",;. ")
    return value[:-1] if value.endswith(")") and "(" not in value else value
