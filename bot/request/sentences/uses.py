"""What the classifier is for, and which of its mistakes is worse."""

from bot.request.sentences.cues import Cue
from bot.request.sentences.message import Message
from bot.request.sentences.tokenising import tokenise
from bot.request.use_cases import BY_MISTAKE, UseCases

_GENERAL_USE = {"fn": "misses_worse", "fp": "false_alarms_worse"}
_LEADS = {"fn": ("recall", "npv"), "fp": ("precision", "specificity")}  # the metrics that count that mistake


def read(message: Message, use_cases: UseCases) -> None:
    """Which mistake is worse stands in for a use, and beside one it chooses the lead."""
    if named := _named(message, use_cases):
        message.options["use"] = named
    if message.worse is None:
        return
    use_case = use_cases.by_key.get(named or message.earlier.get("use") or message.typed.get("use", ""))
    if use_case is None or use_case.key in BY_MISTAKE:
        message.options["use"] = _GENERAL_USE[message.worse]
    elif use_case.lead not in _LEADS[message.worse]:
        message.options["metric"] = _LEADS[message.worse][0]


def _named(message: Message, use_cases: UseCases) -> str | None:
    """Some names count only alone, and they are alone if the other clauses have become options."""
    named = use_cases.named_in(message.text)
    if not named and message.options:
        named = use_cases.named_in(message.background)
    # With the other class as the positive one, a use's nouns would name each class wrongly.
    is_turned = tokenise(message.options.get("positive", ""), message.language).has(Cue.OTHER_CASE)
    return named[0].key if len(named) == 1 and not is_turned else None
