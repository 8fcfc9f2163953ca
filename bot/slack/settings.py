"""The Slack settings, read from the environment."""

from typing import Annotated, Self

from pydantic import AfterValidator, AnyHttpUrl, Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from bot.errors import InputError
from bot.limits import MAX_JOB_SECONDS
from bot.settings import Preferences
from bot.slack.failures import in_one_paragraph

DEFAULT_PORT = 3000
SLACK_FILE_ORIGINS = (AnyHttpUrl("https://files.slack.com"), AnyHttpUrl("https://files-origin.slack.com"))

# A pasted secret often comes with a space or a line break.
Secret = Annotated[SecretStr, AfterValidator(lambda secret: SecretStr(secret.get_secret_value().strip()))]


class ApiSettings(BaseSettings):
    """All that a call to Slack's Web API needs."""

    model_config = SettingsConfigDict(env_ignore_empty=True, frozen=True)

    slack_bot_token: Secret = SecretStr("")
    slack_api_url: AnyHttpUrl = AnyHttpUrl("https://slack.com/api/")
    confusion_network_seconds: int = Field(10, ge=1)


class Settings(Preferences, ApiSettings):
    model_config = ApiSettings.model_config

    slack_app_token: Secret = SecretStr("")
    slack_signing_secret: Secret = SecretStr("")
    slack_file_origins: Annotated[tuple[AnyHttpUrl, ...], NoDecode] = SLACK_FILE_ORIGINS
    host: str = "127.0.0.1"
    port: int | None = Field(None, ge=0, le=65535)
    confusion_workers: int = Field(2, ge=1)
    confusion_queue: int = Field(32, ge=1)
    confusion_job_seconds: float = Field(MAX_JOB_SECONDS, gt=0, le=MAX_JOB_SECONDS)
    confusion_drain_seconds: float = Field(15, ge=0, le=15)

    @property
    def socket_mode(self) -> bool:
        return bool(self.slack_app_token)

    @property
    def listening_port(self) -> int | None:
        """Socket Mode needs no port, and opens one only for a health check that was asked for."""
        return DEFAULT_PORT if self.port is None and not self.socket_mode else self.port

    @field_validator("slack_file_origins", mode="before")
    @classmethod
    def _split_on_commas(cls, origins: object) -> object:
        return [origin.strip() for origin in origins.split(",")] if isinstance(origins, str) else origins

    @model_validator(mode="after")
    def _name_what_is_missing(self) -> Self:
        missing = []
        if not self.slack_bot_token:
            missing.append("SLACK_BOT_TOKEN is not set. Copy the xoxb- token from the app's OAuth & Permissions page.")
        if not (self.slack_app_token or self.slack_signing_secret):
            missing.append(
                "Set SLACK_APP_TOKEN (Socket Mode: an xapp- token with connections:write) or SLACK_SIGNING_SECRET "
                "(HTTP). Both are on the app's Basic Information page."
            )
        if missing:
            raise ValueError("\n".join(missing))
        return self


class SetupError(Exception):
    """The bot cannot start. The message says what to mend, and holds no secret."""


def load_settings() -> Settings:
    try:
        settings = Settings()
        settings.use_cases()
    except ValidationError as error:
        problems = (
            "".join(f"{str(name).upper()}: " for name in found["loc"][:1]) + found["msg"].removeprefix("Value error, ")
            for found in error.errors()
        )
        raise SetupError("\n".join(problems)) from None
    except InputError as error:
        raise SetupError(f"CONFUSION_USE_CASES: {in_one_paragraph(error, 'en')}") from None
    return settings
