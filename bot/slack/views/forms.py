"""The forms: to start a request, to change an answered one, to set its bar, and to follow it up."""

from collections.abc import Sequence
from typing import Self

from pydantic import BaseModel

from bot.errors import InputError
from bot.render.blocks.controls import follow_up_box, menu
from bot.render.blocks.elements import Block, divider, note, paragraph, plain_text
from bot.render.blocks.parts import part_blocks
from bot.render.blocks.ticket import unpack_changes
from bot.reply.parts import Ask, Choice, Control, Reply, Text
from bot.request.request import Request
from bot.request.use_cases import UseCases
from bot.slack.failures import reply_to_failure
from bot.slack.inbound.messages import Payload
from bot.slack.inbound.origin import Origin
from bot.wording.catalogue import Words

START_FORM = "start"
CHANGE_FORM = "change"
FOLLOW_UP_FORM = "follow_up"
USE_CASE_PICKED = "use_case"
OPTIONS = "options"
COUNTS = ("tp", "fp", "fn", "tn")
RATES = ("sensitivity", "specificity")
COSTS = ("cost", "prevalence")
TYPED_OPTIONS = (*COSTS, "require")
BAR_FIELD = "bar:"  # and then a metric's key
RATE_FIELD = "rate:"  # and then an option's name
MOST_FILES = 10
LONGEST_TITLE = 24
LONGEST_CAPTION = 2_000
LONGEST_OPTIONS = 1_000

_DECIMAL = {"type": "number_input", "action_id": "value", "is_decimal_allowed": True}


class FormState(BaseModel, frozen=True):
    """What a form remembers between opening and submitting."""

    origin: Origin
    ticket: str  # packed

    @classmethod
    def of(cls, view: Payload) -> Self:
        return cls.model_validate_json(view["private_metadata"])


def start_form(
    state: FormState, words: Words, use_cases: UseCases, use_case: str | None, advice: Reply | None
) -> Block:
    known = use_cases.menu(words.language)
    choices = [Choice(name, {"use": key}) for key, name in known]
    blocks = []
    if select := menu(Control("use", words("slack.choose"), choices), USE_CASE_PICKED):
        # The list is rebuilt on every pick, so each option keeps its own value, the current one too.
        chosen = [option for option in select["options"] if unpack_changes(option["value"])["use"] == use_case]
        select |= {"initial_option": chosen[0]} if chosen else {}
        blocks.append({**_input("use", words("slack.form.use"), select), "dispatch_action": True})
    blocks += _reply_blocks(advice) if advice else []
    upload = {"type": "file_input", "action_id": "value", "max_files": MOST_FILES}
    blocks.append(_input("files", words("slack.form.file"), upload, words("slack.form.file_hint")))
    blocks += [divider(), note(words("slack.form.or_counts"))]
    for name in COUNTS:
        number = {"type": "number_input", "action_id": "value", "is_decimal_allowed": False, "min_value": "0"}
        blocks.append(_input(name, words(f"slack.form.{name}"), number))
    blocks += [divider(), note(words("slack.form.or_rates"))]
    blocks += [_input(RATE_FIELD + name, words(f"slack.form.rate_{name}"), _DECIMAL) for name in (*RATES, "prevalence")]
    blocks.append(_text_input(OPTIONS, "", words))
    return _modal(words("slack.form.start_title"), blocks, words) | _submits(START_FORM, "score", state, words)


def change_form(state: FormState, request: Request, reply: Reply) -> Block:
    words = Words(reply.language)
    blocks = [
        _input(f"menu:{control.name}", control.label, select)
        for control in reply.controls
        if (select := menu(control, "value"))
    ]
    if reply.takes_costs:
        blocks += [_text_input(name, request.options.get(name, ""), words) for name in COSTS]
    if "require" in request.options:
        blocks.append(_text_input("require", request.options["require"], words))
    if not blocks:
        return _notice_form(reply)
    return _modal(words("slack.form.change_title"), blocks, words) | _submits(CHANGE_FORM, "apply", state, words)


def bar_form(state: FormState, request: Request, reply: Reply) -> Block:
    """No field has a starting value, since that would be a pass mark of our own."""
    if not reply.bar:  # the file or the team's use case has changed since the button was posted
        return change_form(state, request, reply)
    words = Words(reply.language)
    fields = [_input(BAR_FIELD + each.metric, each.text, _DECIMAL, words("slack.form.bar_hint")) for each in reply.bar]
    blocks = [paragraph(words("slack.form.bar_intro")), *fields]
    return _modal(words("slack.form.bar_title"), blocks, words) | _submits(CHANGE_FORM, "check", state, words)


def follow_up_form(state: FormState, words: Words, kind: str) -> Block:
    box = {**follow_up_box(kind, words), "block_id": FOLLOW_UP_FORM}
    return _modal(words("slack.form.words_title"), [box], words) | _submits(FOLLOW_UP_FORM, "send", state, words)


def loading_form(language: str, title: str) -> Block:
    """Stands in for a form while its fields are read from the file."""
    words = Words(language)
    return _modal(words(f"slack.form.{title}"), [paragraph(words("slack.form.loading"))], words)


def failure_form(error: InputError, language: str) -> Block:
    return _notice_form(reply_to_failure(error, language))


def _notice_form(reply: Reply) -> Block:
    words = Words(reply.language)
    return _modal(words("slack.form.change_title"), _reply_blocks(reply), words)


def _reply_blocks(reply: Reply) -> list[Block]:
    """A reply without its tables and buttons, which a form cannot hold."""
    words = Words(reply.language)
    blocks = part_blocks(Text(reply.title, "heading"), words) if reply.title else []
    for part in reply.parts:
        blocks += [paragraph(part.text)] if isinstance(part, Ask) else part_blocks(part, words)
    return blocks


def _modal(title: str, blocks: Sequence[Block], words: Words) -> Block:
    close = plain_text(words("slack.form.close"), LONGEST_TITLE)
    return {"type": "modal", "title": plain_text(title, LONGEST_TITLE), "close": close, "blocks": list(blocks)}


def _submits(form: str, verb: str, state: FormState, words: Words) -> Block:
    return {
        "callback_id": form,
        "submit": plain_text(words(f"slack.form.{verb}"), LONGEST_TITLE),
        "private_metadata": state.model_dump_json(exclude_defaults=True),
    }


def _input(name: str, caption: str, element: Block, hint: str = "") -> Block:
    block = {
        "type": "input",
        "block_id": name,
        "label": plain_text(caption, LONGEST_CAPTION),
        "element": element,
        "optional": True,
    }
    return block | ({"hint": plain_text(hint)} if hint else {})


def _text_input(name: str, current: str, words: Words) -> Block:
    element: Block = {"type": "plain_text_input", "action_id": "value", "max_length": LONGEST_OPTIONS}
    element |= {"initial_value": current[:LONGEST_OPTIONS]} if current else {}
    return _input(name, words(f"slack.form.{name}"), element, words(f"slack.form.{name}_hint"))
