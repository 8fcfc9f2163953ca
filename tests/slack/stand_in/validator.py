"""A second opinion on Block Kit from `blockkit`, which checks its own objects. This turns JSON into them."""

from blockkit import core as blockkit

BY_TYPE = {
    "actions": blockkit.Actions,
    "button": blockkit.Button,
    "context": blockkit.Context,
    "divider": blockkit.Divider,
    "file_input": blockkit.FileInput,
    "header": blockkit.Header,
    "home": blockkit.Home,
    "input": blockkit.Input,
    "message": blockkit.Message,
    "modal": blockkit.Modal,
    "number_input": blockkit.NumberInput,
    "plain_text": lambda **fields: blockkit.Text(type="plain_text", **fields),
    "plain_text_input": blockkit.PlainTextInput,
    "raw_text": blockkit.RawText,
    "rich_text": blockkit.RichText,
    "rich_text_list": blockkit.RichTextList,
    "rich_text_preformatted": blockkit.RichTextPreformatted,
    "rich_text_quote": blockkit.RichTextQuote,
    "rich_text_section": blockkit.RichTextSection,
    "section": blockkit.Section,
    "static_select": blockkit.StaticSelect,
    "table": blockkit.Table,
    "text": blockkit.RichTextEl,
    "user": blockkit.RichUserEl,
}
# Objects with no type of their own are known by the field that holds them.
BY_FIELD = {
    "column_settings": blockkit.ColumnSettings,
    "initial_option": blockkit.Option,
    "options": blockkit.Option,
    "style": blockkit.RichStyle,
}


def blockkit_problems(surface):
    try:
        _component(surface).build()
    except (blockkit.ComponentValidationError, blockkit.FieldValidationError, KeyError, TypeError) as error:
        return [f"blockkit refuses a {surface['type']}: {error!r}"]
    return []


def _component(node, field=None):
    if isinstance(node, list):
        return [_component(child, field) for child in node]
    if not isinstance(node, dict):
        return int(node) if field == "min_value" else node  # blockkit writes the number as a string itself
    build = BY_TYPE[node["type"]] if "type" in node else BY_FIELD[field]
    return build(**{name: _component(value, name) for name, value in node.items() if name != "type"})
