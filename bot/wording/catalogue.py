"""Whole sentences by key, in one language, with numbers and plurals filled in.

The key `errors.empty_file` is the entry `empty_file` in `<language>/errors.toml`, or in a file of `<language>/errors/`.
A placeholder's format says what it is: `{n}`, `{rate:pct}`, `{name:quoted}`, or a noun to count, `{n:row}`.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

import tomli

from bot.wording.numbers import Numbers
from bot.wording.user_text import shorten

FOLDER = Path(__file__).parent
LANGUAGES = tuple(sorted(path.parent.name for path in FOLDER.glob("*/language.toml")))
LISTED_AT_MOST = 8
LONGEST_VALUE = 1000

Nouns = Mapping[str, Sequence[str]]


@cache
def section(language: str, name: str) -> dict[str, Any]:
    place = FOLDER / language / name
    files = sorted(place.glob("*.toml")) if place.is_dir() else [place.with_suffix(".toml")]
    return tomli.loads("\n".join(file.read_text(encoding="utf-8") for file in files))


@cache
def _pieces(template: str) -> list[tuple[str, str | None, str | None, str | None]]:
    return list(Formatter().parse(template))


class Words:
    """A language's sentences, optionally with a use case's nouns and phrases."""

    def __init__(self, language: str, nouns: Nouns | None = None, phrases: Mapping[str, str] | None = None) -> None:
        self.language = language
        self.numbers = Numbers(**section(language, "language")["marks"])
        self._nouns = {**section(language, "language")["nouns"], **(nouns or {})}
        self._phrases = {name: forms[-1] for name, forms in self._nouns.items()} | dict(phrases or {})

    def __call__(self, key: str, /, **values: Any) -> str:
        return self.fill(self.entry(key), values)

    def with_nouns(self, nouns: Nouns) -> "Words":
        kept = {name: phrase for name, phrase in self._phrases.items() if name not in nouns}
        return Words(self.language, {**self._nouns, **nouns}, kept)

    def phrase(self, name: str) -> str:
        """One of the use case's own phrases, or the general one."""
        return self._phrases[name]

    def fill(self, template: str, values: Mapping[str, Any]) -> str:
        filled = []
        for literal, name, style, _ in _pieces(template):
            filled.append(literal)
            if name:
                filled.append(self._format(values[name], style or "") if name in values else self._phrases[name])
        return "".join(filled)

    def entry(self, key: str) -> Any:
        """The catalogue's raw value: a template, a list or a table."""
        name, *path = key.split(".")
        found = section(self.language, name)
        for step in path:
            found = found[step]
        return found

    def _format(self, value: Any, style: str) -> str:
        if isinstance(value, list | tuple):
            shown = [self._format(item, style) for item in value[:LISTED_AT_MOST]]
            return ", ".join(shown) + (", …" if len(value) > LISTED_AT_MOST else "")
        if style == "quoted":
            return f"“{shorten(str(value))}”"
        if style in self._nouns:
            return f"{self.numbers.plain(value)} {self._nouns[style][0 if value == 1 else -1]}"
        if isinstance(value, str):
            return shorten(value, LONGEST_VALUE)
        formatted: str = getattr(self.numbers, style or "plain")(value)
        return formatted
