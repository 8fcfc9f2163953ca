"""What a person put into a form, and whether the form can close."""

import re
from functools import cached_property

from bot.errors import InputError
from bot.render.blocks import Ticket
from bot.render.blocks.ticket import unpack_changes
from bot.request.language import language_of
from bot.request.parser import parse
from bot.slack.failures import in_one_paragraph
from bot.slack.inbound.messages import Payload
from bot.slack.job import SHORT_TEXT, is_short
from bot.slack.views.forms import (
    BAR_FIELD,
    COUNTS,
    FOLLOW_UP_FORM,
    OPTIONS,
    RATE_FIELD,
    RATES,
    START_FORM,
    TYPED_OPTIONS,
    FormState,
)
from bot.wording.catalogue import Words

_NUMBER = re.compile(r"[0-9]*\.?[0-9]+")


class Submission:
    def __init__(self, view: Payload) -> None:
        self._state = FormState.of(view)
        self._fields = {name: next(iter(field.values())) for name, field in view["state"]["values"].items()}
        self._file_ids = tuple(file["id"] for file in self._fields.get("files", {}).get("files") or ())
        self._bars = [name for name in self._fields if name.startswith(BAR_FIELD)]
        self._rates = [name for name in self._fields if name.startswith(RATE_FIELD) and self._text(name)]
        self.follow_up = self._text(FOLLOW_UP_FORM) if FOLLOW_UP_FORM in self._fields else None
        self.origin = self._state.origin
        self.is_start = view["callback_id"] == START_FORM

    @cached_property
    def ticket(self) -> Ticket:
        """The ticket that the form was opened with, and everything that was typed, picked or attached."""
        ticket = Ticket.unpack(self._state.ticket)
        for field in self._fields.values():
            if picked := field.get("selected_option"):
                ticket = ticket.changed(unpack_changes(picked["value"]))
        counts = [f"{name}={self._text(name)}" for name in COUNTS if self._text(name)]
        text = " ".join(filter(None, [*counts, self._text(OPTIONS), ticket.text]))
        ticket = ticket.changed({name: self._text(name) for name in TYPED_OPTIONS if name in self._fields})
        ticket = ticket.changed({name.removeprefix(RATE_FIELD): f"{self._text(name)}%" for name in self._rates})
        if bars := [f"{name.removeprefix(BAR_FIELD)}:{self._text(name)}%" for name in self._bars if self._text(name)]:
            ticket = ticket.changed({"require": ",".join(bars)})
        return ticket.model_copy(update={"text": text, "files": ticket.files + self._file_ids})

    def errors(self, default_language: str) -> dict[str, str]:
        """What keeps the form open, by field.

        They travel in the acknowledgement, so a long request is not parsed here. Its error comes as a message.
        """
        language = language_of(self.ticket.text[:SHORT_TEXT], default_language)
        if self.is_start and (missing := self._missing(Words(language))):
            return missing
        if unfit := self._unfit_rates():
            return dict.fromkeys(unfit, Words(language)("slack.form.rate_unfit"))
        if self._bars and (unfit := self._unfit_bars()):
            return dict.fromkeys(unfit, Words(language)("slack.form.bar_missing"))
        try:
            if is_short(self.ticket):
                parse(self.ticket.text, language, self.ticket.changes)
        except InputError as error:
            typed = [name for name in (OPTIONS, *TYPED_OPTIONS, *self._bars, *self._rates) if self._text(name)]
            return dict.fromkeys(typed, in_one_paragraph(error, language))
        return {}

    def _unfit_bars(self) -> list[str]:
        """No number of cases can show that a model is always right, so 100 is no bar."""
        answered = [name for name in self._bars if self._text(name)]
        if not answered:
            return self._bars[:1]
        return [
            name for name in answered if not (_NUMBER.fullmatch(self._text(name)) and 0 < float(self._text(name)) < 100)
        ]

    def _missing(self, words: Words) -> dict[str, str]:
        """One kind of data must be given whole: a file, the counts or the rates."""
        kinds = {"count": COUNTS, "rate": [RATE_FIELD + name for name in RATES]}
        begun = [kind for kind, names in kinds.items() if any(map(self._text, names))]
        if not (begun or self._file_ids):
            return {COUNTS[0]: words("slack.form.nothing_given")}
        extra = begun if self._file_ids else begun[1:]
        if extra:
            return {name: words("slack.form.one_kind") for kind in extra for name in kinds[kind] if self._text(name)}
        empty = {name: kind for kind in begun for name in kinds[kind] if not self._text(name)}
        return {name: words(f"slack.form.{kind}_missing") for name, kind in empty.items()}

    def _unfit_rates(self) -> list[str]:
        return [
            name for name in self._rates if not (_NUMBER.fullmatch(self._text(name)) and float(self._text(name)) <= 100)
        ]

    def _text(self, name: str) -> str:
        return (self._fields.get(name, {}).get("value") or "").strip()
