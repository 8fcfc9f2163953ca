"""What became of the request's own words: what they were taken as, and what was not used."""

from collections.abc import Mapping, Sequence

from bot.reply.parts import Ask, Bullets, Choice, Part
from bot.reply.report_words import ReportWords
from bot.reply.sections.scores import FIVE_SCORES
from bot.request import options
from bot.request.option_table import UNUSED
from bot.request.request import Request
from bot.wording.catalogue import Words
from bot.wording.user_text import LONGEST_QUOTE, shorten

ALWAYS_SHOWN = (*FIVE_SCORES, "roc_auc")
_PLAIN_TO_SEE = ("lang", "use", "sensitivity", "specificity", UNUSED)


def not_used(say: Words, request: Request, unknown_uses: Sequence[str] = ()) -> list[Part]:
    if not (unused := [*request.unused, *unknown_uses]):
        return []
    notice = say("talk.not_used", quotes=[f"“{shorten(each, LONGEST_QUOTE)}”" for each in unused])
    notice += f" {say('talk.needs_a_file')}" if request.understood.needs_a_file else ""
    notice += f" {say('talk.report')}" if request.understood.wants_a_report else ""
    # A click clears the notice only if it settles all that the notice is about.
    settled = {UNUSED: ""} if len(request.unused) == 1 else {}
    choices = [Choice(_written(each), {**each, **settled}) for each in request.understood.likeliest]
    return [Bullets([notice]), *([Ask(say("talk.did_you_mean"), choices)] if choices else [])]


def about_metrics(wording: ReportWords) -> list[Part]:
    """The value of a metric that was asked about and would not show, and its meaning if that was asked."""
    say, asked = wording.say, wording.request.understood
    said = []
    for key in (key for key in asked.about if key in wording.model.metrics):
        value = say("talk.metric", name=wording.name(key), value=wording.with_interval(key, wording.model.in_use(key)))
        if asked.explains:
            said.append(f"{value} {say(f'explain.{key}.question')}")
        elif key not in ALWAYS_SHOWN:
            said.append(value)
    return [Bullets(said)] if said else []


def small_print(wording: ReportWords) -> list[str]:
    request = wording.request
    shown = {name: value for name, value in request.options.items() if name not in _PLAIN_TO_SEE}
    taken_as = (
        [wording.say("talk.understood", options=_written(shown))] if shown and request.understood.is_compiled else []
    )
    return [*taken_as, *([wording.say("talk.rounded")] if request.understood.is_rounded else [])]


def _written(given: Mapping[str, str]) -> str:
    return " ".join(options.write(name, value) for name, value in given.items())
