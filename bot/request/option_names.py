"""Options and their fixed values, by what any language calls them."""

from bot.request.option_table import OPTIONS
from bot.request.sentences.lexicon import table
from bot.wording.catalogue import LANGUAGES


def _translated(name: str) -> dict[str, str]:
    return {own: proper for language in LANGUAGES for proper, own in table(language, name).items()}


PROPER_NAMES = {name: name for name in OPTIONS} | _translated("option_names")
_PROPER_VALUES = _translated("option_values")


def proper_value(typed: str) -> str:
    """Of an option that takes one of a few fixed words."""
    value = typed.lower().replace("-", "_")
    return _PROPER_VALUES.get(value, value)


def any_name_of(*options: str) -> str:
    """A pattern for these options' names."""
    return "|".join(name for name, proper in PROPER_NAMES.items() if proper in options)
