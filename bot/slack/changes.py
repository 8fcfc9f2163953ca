"""What a click or a follow-up changed, and so what has to be uploaded again."""

from collections.abc import Mapping

from bot.request.option_table import OPTIONS, Scope
from bot.request.request import Request


def between(before: Request, after: Request) -> dict[str, str]:
    """The options that differ, with their new values. One that was removed is empty."""
    names = {*before.options, *after.options}
    return {name: after.options.get(name, "") for name in names if before.options.get(name) != after.options.get(name)}


def affect_charts(changes: Mapping[str, str]) -> bool:
    """Reading the file another way makes the posted charts wrong. A new cut, bar or use only makes them old."""
    reads_anew = any(name not in OPTIONS or OPTIONS[name].scope is not Scope.ANY for name in changes.keys() - {"list"})
    return reads_anew or changes.get("show") == "charts"


def affect_rows(changes: Mapping[str, str]) -> bool:
    return bool(changes.keys() - {"lang", "show", "by", "require"})
