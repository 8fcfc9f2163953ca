"""A figure with no word for what it is, as in "what about 95%?" after a target of 90%."""

from bot.request.option_table import CUTS
from bot.request.sentences.cues import CELL_NAMES, Cue
from bot.request.sentences.message import Message, percent, written
from bot.request.sentences.tokens import Kind, Token


def read(message: Message) -> None:
    """It replaces the only figure that was set before. With none, a fraction is a cut."""
    if len(numbers := [each for each in message.tokens.numbers if not each.is_the_word_one]) != 1:
        return
    number, clause = numbers[0], message.tokens.clause_of(numbers[0])
    if clause.strange or clause.has(Cue.COST, Cue.UNIT, *CELL_NAMES) or number.may_be_year:
        return
    names = [name for name in CUTS if name in message.earlier]
    names = names or [name for name in ("require", "prevalence", "cost") if name in message.earlier]
    if clause.after(number, 1).has(Cue.CASES) and names != ["top"]:
        return  # no other option is a number of cases
    if len(names) == 1 and not message.options:
        if value := _in_place_of(names[0], message.earlier[names[0]], number):
            message.set(names[0], value, number)
    elif number.is_fraction and message.has_scores and not clause.has(Cue.BELOW, Cue.AT_MOST):
        message.set("threshold", written(number), number)


def _in_place_of(name: str, old: str, number: Token) -> str | None:
    """None where the option holds several figures, or one of another kind."""
    metric, colon, value = old.partition(":") if name == "require" else ("", "", old)
    if ":" in value or (name == "cost" and number.kind is Kind.SHARE):
        return None
    if name == "threshold" and value.startswith("0.") and number.kind is Kind.PLAIN and number.value > 1:
        return None
    if value.endswith("%") and number.kind is Kind.PLAIN and name != "top":
        return metric + colon + percent(number.value / 100 if number.value > 1 else number.value)
    return metric + colon + written(number)
