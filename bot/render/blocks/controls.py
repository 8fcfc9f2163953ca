"""The buttons and menus on a reply. Their action ids are stored in old messages, like their tickets."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import StrEnum
from typing import Any

from bot.render.blocks.elements import Block, actions, button, code, label, note, paragraph, plain_text, weight
from bot.render.blocks.plain import as_typed
from bot.render.blocks.ticket import BLOCK_ID_ROOM, Ticket, pack_changes, unpack_changes
from bot.reply.parts import Ask, Choice, Control, Reply
from bot.wording.catalogue import Words

MOST_OPTIONS = 100
MOST_BUTTONS = 25
BUTTONS_BEFORE_MENU = 6
BUTTONS_BESIDE_MORE = 4
LONGEST_FOLLOW_UP = 1_000
QUESTION_WEIGHT = 5_000
BUTTONS_WEIGHT = 5_000  # each button carries the request, and a pasted table must leave room for its answer
MENU_ON_REPLY = "use"  # unless it is alone, any other menu waits behind Change, to suit a phone


class Action(StrEnum):
    SHOW = "show"  # answer the ticket in place of the clicked message
    PICK = "pick"  # the same from a menu, whose ticket is its block's id
    RETRY = "retry"
    CHANGE = "change"
    BAR = "bar"  # open the form that asks how good is good enough
    SHARE = "share"
    REPORT = "report"
    EXAMPLE = "example"
    FORM = "form"
    HOME = "home"
    BOX = "box"  # a follow-up typed on the reply, whose ticket is its block's id
    WORDS = "words"  # open a form with that box


def read_control(action: Mapping[str, Any]) -> tuple[Action, Ticket]:
    """What a click asks for. Raises KeyError or ValueError for a control that is damaged or from a later release."""
    kind = Action(action["action_id"].partition(":")[0])
    if kind not in (Action.PICK, Action.BOX):
        return kind, Ticket.unpack(action["value"])
    picked = action.get("selected_option")
    return kind, Ticket.unpack(action["block_id"][1:]).changed(unpack_changes(picked["value"]) if picked else {})


def ticket_on(blocks: Sequence[Block]) -> Ticket | None:
    """The request that a posted reply stands for. Try again does not count, since it may hold one that nobody read."""
    for block in reversed(blocks):
        for element in [block["element"]] if "element" in block else block.get("elements", ()):
            with suppress(KeyError, ValueError):
                kind, ticket = read_control({**element, "block_id": block.get("block_id", "")})
                if kind is not Action.RETRY:
                    return ticket.model_copy(update={"changes": {}})
    return None


def ticket_button(text: str, action: Action, ticket: Ticket, number: int = 0) -> Block | None:
    """None if the ticket does not fit. The number tells apart a block's buttons with the same action."""
    value = ticket.pack()
    return button(text, f"{action}:{number}", value) if value else None


def menu(control: Control, action_id: str) -> Block | None:
    """None if no choice fits in an option. Picking the current choice changes nothing."""
    options: dict[str, Block] = {}
    for number, choice in enumerate(control.choices):
        is_current = number == control.selected
        value = pack_changes({} if is_current else choice.changes)
        if value and (is_current or len(options) < MOST_OPTIONS - 1):
            options[value] = {"text": label(choice.label), "value": value}
    if not options:
        return None
    current = {"initial_option": options["{}"]} if control.selected is not None else {}
    select = {"type": "static_select", "action_id": action_id, "placeholder": label(control.label)}
    return {**select, "options": list(options.values()), **current}


def question(ask: Ask, ticket: Ticket, words: Words) -> list[Block]:
    """The answers to click, and what to type for any that no button or menu can carry."""
    blocks = [paragraph(ask.text)] if ask.text else []
    offered = []
    if row := _answers(ask, ticket, words):
        blocks.append(row)
        offered = [answer["text"] for answer in row["elements"][0].get("options", row["elements"])]
    if left_out := [choice for choice in ask.choices if label(choice.label) not in offered]:
        examples = "\n".join(map(as_typed, left_out[:BUTTONS_BEFORE_MENU]))
        blocks += [note(words("slack.type_other_answer" if row else "slack.type_answer")), code(examples)]
    return blocks


def _answers(ask: Ask, ticket: Ticket, words: Words) -> Block | None:
    """Buttons for a few and a menu for many, or the other of the two if only that fits."""
    buttons = _choice_buttons(ask.choices[:MOST_BUTTONS], ticket)
    as_buttons = actions(list(filter(None, buttons))) if buttons and all(buttons) else None
    as_menu = _menu_row(Control("answer", words("slack.choose"), ask.choices), ticket, number=1)
    layouts = (as_menu, as_buttons) if len(ask.choices) > BUTTONS_BEFORE_MENU else (as_buttons, as_menu)
    return next((layout for layout in layouts if layout and weight(layout) <= QUESTION_WEIGHT), None)


def _choice_buttons(choices: Sequence[Choice], ticket: Ticket) -> list[Block | None]:
    return [
        ticket_button(choice.label, Action.SHOW, ticket.changed(choice.changes), number)
        for number, choice in enumerate(choices)
    ]


def follow_up_box(kind: str, words: Words) -> Block:
    """For a reply of this kind, or for the form that stands in for it."""
    kind = kind if kind in ("question", "refusal") else "answer"
    field = {
        "type": "plain_text_input",
        "action_id": f"{Action.BOX}:0",
        "placeholder": plain_text(words(f"slack.box.{kind}_hint")),
        "max_length": LONGEST_FOLLOW_UP,
    }
    return {"type": "input", "label": plain_text(words(f"slack.box.{kind}")), "element": field}


def follow_up_control(ticket: Ticket, words: Words, *, inline: bool) -> list[Block]:
    """The box, or a button that opens it if the ticket is too long for a block's id."""
    if inline and (packed := ticket.pack(BLOCK_ID_ROOM - 1)):
        return [{**follow_up_box(ticket.kind, words), "block_id": f"2{packed}", "dispatch_action": True}]
    opener = ticket_button(words("slack.buttons.words"), Action.WORDS, ticket)
    return [actions([opener])] if opener else []


def toolbar(
    reply: Reply, ticket: Ticket, words: Words, *, shareable: bool, others: Sequence[Block] = ()
) -> list[Block]:
    """`others` are buttons that stand beside these. Whatever has no room beside More is behind it."""
    menu_row = _menu_on(reply, ticket)
    more, beside = _more(reply, ticket, words), []
    if len(reply.controls) > (1 if menu_row else 0) or reply.takes_costs:
        beside.append(ticket_button(words("slack.buttons.change"), Action.CHANGE, ticket))
    if shareable and reply.kind == "report":
        beside.append(ticket_button(words("slack.buttons.share"), Action.SHARE, ticket))
    buttons = more + beside
    if not all(buttons):
        return [note(words("slack.too_long_for_buttons"))]
    room = MOST_BUTTONS if ticket.more else BUTTONS_BESIDE_MORE - len(beside) - len(others)
    steps = _steps(reply, ticket, words)[:room]
    while steps and weight([steps, buttons, others]) > BUTTONS_WEIGHT:
        steps.pop()
    row = menu_row or actions([])
    row["elements"] += buttons
    return [each for each in (actions(steps), row) if each["elements"]]


def _menu_on(reply: Reply, ticket: Ticket) -> Block | None:
    shown = [control for control in reply.controls if control.name == MENU_ON_REPLY or len(reply.controls) == 1]
    return _menu_row(shown[0], ticket, number=0) if shown else None


def _more(reply: Reply, ticket: Ticket, words: Words) -> list[Block | None]:
    """More or Less, if the reply has two sizes."""
    if reply.kind == "question" or not (reply.kind == "report" or reply.has_more or ticket.more):
        return []
    text = words("slack.buttons.less" if ticket.more else "slack.buttons.more")
    return [ticket_button(text, Action.SHOW, ticket.model_copy(update={"more": not ticket.more}))]


def _steps(reply: Reply, ticket: Ticket, words: Words) -> list[Block]:
    """The likeliest first. Under More the bar comes last, since the first screen has already offered it."""
    steps = _choice_buttons(reply.steps, ticket)
    bar = [ticket_button(words("slack.buttons.bar"), Action.BAR, ticket)] if reply.bar else []
    page = [ticket_button(words("slack.buttons.report"), Action.REPORT, ticket)] if reply.kind == "report" else []
    return [each for each in (steps + page + bar if ticket.more else bar + steps + page) if each]


def _menu_row(control: Control, ticket: Ticket, number: int) -> Block | None:
    # A click on a private message brings back only its own block's id and value, so the ticket rides in the id.
    # The leading digit keeps the ids of a question, the toolbar and the box apart.
    select, packed = menu(control, f"{Action.PICK}:0"), ticket.pack(BLOCK_ID_ROOM - 1)
    return {**actions([select]), "block_id": f"{number}{packed}"} if select and packed else None
