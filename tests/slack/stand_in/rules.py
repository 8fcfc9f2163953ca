"""Block Kit's limits. They are written out here, apart from the bot's own constants, so that they can disagree."""

import copy
import json

from slack_sdk.errors import SlackObjectFormationError
from slack_sdk.models.blocks import Block

from tests.slack.stand_in.validator import blockkit_problems

EVERYWHERE = {"section", "header", "context", "actions", "divider", "rich_text"}
ALLOWED_BLOCKS = {"message": EVERYWHERE | {"table", "input"}, "modal": EVERYWHERE | {"input"}, "home": EVERYWHERE}
# (type, path within it): the most characters or items.
LONGEST = {
    ("section", "text.text"): 3000,
    ("header", "text.text"): 150,
    ("context", "elements"): 10,
    ("actions", "elements"): 25,
    ("button", "text.text"): 75,
    ("button", "value"): 2000,
    ("static_select", "options"): 100,
    ("static_select", "placeholder.text"): 150,
    ("input", "label.text"): 2000,
    ("input", "hint.text"): 2000,
    ("plain_text", "text"): 3000,
    ("plain_text_input", "initial_value"): 3000,
    ("plain_text_input", "placeholder.text"): 150,
    ("table", "rows"): 100,
    ("table", "column_settings"): 20,
    ("modal", "title.text"): 24,
    ("modal", "submit.text"): 24,
    ("modal", "close.text"): 24,
    ("modal", "private_metadata"): 3000,
}
HEAVIEST_MESSAGE = 11_000


def nodes(tree):
    """Every object in a piece of Block Kit."""
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    if isinstance(tree, list):
        for child in tree:
            yield from nodes(child)


def visible_text(tree):
    return "\n".join(node["text"] for node in nodes(tree) if isinstance(node.get("text"), str))


def message_problems(text, blocks, *, ask_blockkit=True):
    problems = _block_problems(blocks, "message", 50)
    if ask_blockkit:
        problems += blockkit_problems({"type": "message", "text": text, "blocks": blocks})
    if not text:
        problems.append("no text")
    if sum(block["type"] == "table" for block in blocks) > 1:
        problems.append("more than one table")
    if len(json.dumps(blocks, ensure_ascii=False, separators=(",", ":"))) > HEAVIEST_MESSAGE:
        problems.append("blocks too long")
    return problems


def view_problems(view):
    problems = _block_problems(view["blocks"], view["type"], 100) + list(_node_problems(view)) + blockkit_problems(view)
    if "submit" not in view and any(block["type"] == "input" for block in view["blocks"]):
        problems.append("inputs without submit")
    return problems


def _block_problems(blocks, surface, most):
    problems = [problem for node in nodes(blocks) for problem in _node_problems(node)]
    if len(blocks) > most:
        problems.append("too many blocks")
    if _repeats(blocks, "block_id"):
        problems.append("repeated block_id")
    for block in blocks:
        if block["type"] not in ALLOWED_BLOCKS[surface]:
            problems.append(f"{block['type']} in a {surface}")
        try:
            Block.parse(copy.deepcopy(block)).to_dict()
        except (SlackObjectFormationError, AttributeError) as error:
            problems.append(f"slack_sdk refuses a {block['type']}: {error}")
    return problems


def _node_problems(node):
    kind = node.get("type")
    for (limited, path), most in LONGEST.items():
        if limited == kind and (found := _at(node, path)) is not None and not 0 < len(found) <= most:
            yield f"{kind}.{path} has length {len(found)}"
    if node.get("text") == "" or node.get("elements") == []:
        yield f"empty {kind}"
    if any(len(node.get(name, "")) > 255 for name in ("block_id", "action_id", "callback_id")):
        yield "id too long"
    if kind == "actions" and _repeats(node["elements"], "action_id"):
        yield "repeated action_id"
    if kind == "table" and any(len(row) > 20 for row in node["rows"]):
        yield "table too wide"
    if kind == "static_select":
        yield from _menu_problems(node)
    if kind == "input" and node["element"]["type"] == "file_input" and node.get("dispatch_action"):
        yield "file_input dispatches"
    if kind == "number_input" and not ("is_decimal_allowed" in node and isinstance(node.get("min_value", ""), str)):
        yield "malformed number_input"


def _menu_problems(menu):
    options = menu["options"]
    if any(len(option["text"]["text"]) > 75 or len(option["value"]) > 150 for option in options):
        yield "option too long"
    if _repeats(options, "value"):
        yield "repeated option"
    if "initial_option" in menu and menu["initial_option"] not in options:
        yield "initial_option is not an option"


def _at(node, path):
    for step in path.split("."):
        node = node.get(step) if node else None
    return node


def _repeats(items, key):
    values = [item[key] for item in items if key in item]
    return len(values) != len(set(values))
