"""The use cases: loading them, and recognising one in a request."""

from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Self

import tomli
from pydantic import Field, StringConstraints, ValidationError, field_validator, model_validator

from bot.errors import InputError
from bot.request import bars
from bot.request.request import Request
from bot.request.use_names import UseNames, unknown_in
from bot.wording.catalogue import FOLDER, LANGUAGES, Words
from metrics.measures.definitions import METRICS
from metrics.records import Struct
from metrics.values import Frozen

Phrase = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]
Sentence = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)]
Noun = Annotated[list[Phrase], Field(min_length=1, max_length=2)]  # singular, then plural where it differs

# The answers to "which mistake is worse?", which are use cases with no nouns of their own.
BY_MISTAKE = ("misses_worse", "false_alarms_worse", "equal_mistakes")


class UseCaseWords(Frozen):
    """One language's words. A noun or phrase that is left out keeps the catalogue's general one."""

    name: Phrase
    reason: Sentence
    aliases: list[Phrase] = Field(default_factory=list)
    case: Noun | None = None
    positive: Noun | None = None
    negative: Noun | None = None
    positive_row: Phrase | None = None
    negative_row: Phrase | None = None
    flag: Phrase | None = None
    miss: Phrase | None = None
    false_alarm: Phrase | None = None
    flag_all: Phrase | None = None
    flag_none: Phrase | None = None


class UseCase(Frozen):
    key: Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,39}$")]
    lead: str | None = None
    partner: str | None = None
    positive_labels: list[Phrase] = Field(default_factory=list)
    alone: list[Phrase] = Field(default_factory=list)  # like the key, these count only if nothing else is said
    not_when: list[Phrase] = Field(default_factory=list)  # phrases that show an alias is meant in another sense
    beside: list[Phrase] = Field(default_factory=list)  # with one of these in the text, those of `alone` count anyway
    general: list[Phrase] = Field(default_factory=list)  # aliases that give way to any other use that is named
    is_rare: bool = False  # positives are nearly always the smaller class
    confirm_positives: bool = False
    require: dict[str, float] = Field(default_factory=dict)  # a team's own bar; no built-in use case has one
    words: dict[str, UseCaseWords] = Field(min_length=1)

    @field_validator("lead", "partner")
    @classmethod
    def _of_two_classes(cls, key: str | None) -> str | None:
        if key is not None and key not in METRICS:
            raise ValueError(f"must be one of {', '.join(METRICS)}")
        return key

    @field_validator("require", mode="before")
    @classmethod
    def _as_typed(cls, bar: object) -> dict[str, float]:
        """Written as after `require=`, or as a table of metrics."""
        text = ",".join(f"{key}:{target}" for key, target in bar.items()) if isinstance(bar, dict) else str(bar)
        try:
            return bars.targets(bars.listed(text)) if text else {}
        except InputError as error:
            raise ValueError(Words("en")(f"errors.{error.code}", **error.values).rstrip(".")) from None

    @field_validator("words")
    @classmethod
    def _known_languages(cls, words: dict[str, UseCaseWords]) -> dict[str, UseCaseWords]:
        if unknown := set(words) - set(LANGUAGES):
            raise ValueError(f"unknown language {min(unknown)}; use {', '.join(LANGUAGES)}")
        return words

    @model_validator(mode="after")
    def _has_lead(self) -> Self:
        if self.lead is None and self.key not in BY_MISTAKE:
            raise ValueError("lead is required")
        return self

    def said_in(self, language: str) -> UseCaseWords:
        """Without words of its own in a language, only the name and reason are borrowed from another."""
        other = next(iter(self.words.values()))
        return self.words.get(language) or UseCaseWords(name=other.name, reason=other.reason)


def words_for(use_case: UseCase | None, language: str) -> Words:
    own = vars(use_case.said_in(language)) if use_case else {}
    nouns = {name: forms for name, forms in own.items() if isinstance(forms, list) and name != "aliases"}
    return Words(language, nouns, {name: phrase for name, phrase in own.items() if isinstance(phrase, str)})


class Recognition(Struct, frozen=True):
    use_case: UseCase | None = None
    rivals: tuple[UseCase, ...] = ()  # several were named
    unknown: tuple[str, ...] = ()  # what may have been meant as a use, and names none


class UseCases(Struct, frozen=True, dict=True):
    by_key: Mapping[str, UseCase]

    @staticmethod
    @cache
    def load(team_file: Path | None = None) -> "UseCases":
        """The built-in ones, and a team's own, which replace those of the same key."""
        return UseCases(_read(FOLDER / "use_cases.toml") | (_read(team_file) if team_file else {}))

    def menu(self, language: str) -> list[tuple[str, str]]:
        ordered = sorted(self.by_key.values(), key=lambda each: each.key in BY_MISTAKE)
        return [(each.key, each.said_in(language).name) for each in ordered]

    def recognise(self, request: Request) -> Recognition:
        text = request.use or request.words
        if named := self.by_key.get(text.lower()):
            return Recognition(named)
        found = self.named_in(text)
        if not (found or request.use) and request.names:  # what stood before the first counts may have been the use
            found = self.named_in(f"{text} {request.names[0]}")
        if len(found) == 1:
            return Recognition(found[0])
        return Recognition(rivals=tuple(found), unknown=() if found else unknown_in(request))

    def named_in(self, text: str) -> list[UseCase]:
        return [self.by_key[key] for key in self.names.keys_in(text)] if text else []

    def is_all_that_is_said(self, request: Request) -> bool:
        """Whether the request has no words, or only a use's key, and so no sentence to read."""
        return not request.messages and request.words.lower() in ("", *self.by_key)

    @cached_property
    def names(self) -> UseNames:
        return UseNames(self.by_key)


def _read(path: Path) -> dict[str, UseCase]:
    try:
        entries = tomli.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeError, tomli.TOMLDecodeError) as problem:
        cause = problem.strerror if isinstance(problem, OSError) else str(problem)
        raise InputError("bad_use_cases", file=path.name, problem=cause) from None
    found = {}
    for key, entry in entries.items():
        try:
            found[key] = UseCase.model_validate({**entry, "key": key} if isinstance(entry, dict) else entry)
        except ValidationError as invalid:
            first = invalid.errors()[0]
            place = ".".join(map(str, (key, *first["loc"])))
            raise InputError("bad_use_cases", file=path.name, problem=f"{place}: {first['msg']}") from None
    return found
