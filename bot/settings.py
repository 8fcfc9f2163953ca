"""The settings that Slack and the terminal share. Each field is an environment variable, in capitals."""

import os
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from bot.errors import InputError
from bot.limits import MAX_FILE_MB, MEGABYTE
from bot.request.use_cases import UseCases
from bot.wording.catalogue import LANGUAGES


class Preferences(BaseModel):
    model_config = ConfigDict(frozen=True)

    confusion_lang: str = "en"
    confusion_max_file_mb: float = Field(default=MAX_FILE_MB, gt=0, le=MAX_FILE_MB)
    confusion_use_cases: Path | None = None

    @field_validator("confusion_lang")
    @classmethod
    def _known_language(cls, language: str) -> str:
        if language.lower() not in LANGUAGES:
            raise ValueError(f"must be one of {', '.join(LANGUAGES)}")
        return language.lower()

    @classmethod
    def from_environment(cls) -> Self:
        """Without pydantic-settings, whose import would double the time of a terminal reply."""
        try:
            return cls(**{name: value for name in cls.model_fields if (value := os.environ.get(name.upper()))})
        except ValidationError as invalid:
            raise bad_setting(invalid) from None

    @property
    def max_bytes(self) -> int:
        return int(self.confusion_max_file_mb * MEGABYTE)

    def use_cases(self) -> UseCases:
        return UseCases.load(self.confusion_use_cases)


def bad_setting(invalid: ValidationError) -> InputError:
    first = invalid.errors()[0]
    return InputError("bad_setting", name=str(first["loc"][0]).upper(), problem=first["msg"])
