"""Taking an option back in words: "drop the filter", "tanpa ambang", "start over"."""

from collections.abc import Iterator

from bot.request import conditions
from bot.request.option_table import CUTS, OPTIONS
from bot.request.sentences.cues import Cue
from bot.request.sentences.mentions import Places
from bot.request.sentences.message import Message
from bot.request.sentences.tokens import Span

_ABOUT_THE_GOAL = (*CUTS, "cost", "prevalence", "require", "baseline", "margin", "metric", "by", "where", "top-k")
_CALLED = {
    Cue.CUT: CUTS,
    Cue.TOP: ("top",),
    Cue.CAPACITY: ("top",),
    Cue.COST: ("cost",),
    Cue.GROUPING: ("by",),
    Cue.TREND: ("by",),
    Cue.FILTER: ("where",),
    Cue.BAR: ("require", "baseline", "margin", *CUTS[2:]),
}


def read(message: Message, found: Places) -> None:
    """What a clause names is taken back. A bare "undo" takes back the newest option."""
    if not message.earlier:
        return
    for clause in message.tokens.clauses:
        if taken := [name for name in _taken_back(message, clause, found) if name in message.earlier]:
            message.options |= dict.fromkeys(taken, "")
            _spend(message, clause)
    is_only_undo = not (message.tokens.strange or message.tokens.numbers or found or message.options)
    goals = [name for name in message.earlier if name in _ABOUT_THE_GOAL]
    if is_only_undo and goals and message.tokens.has(Cue.UNDO):
        message.options[goals[-1]] = ""
    if "" in message.options.values():
        message.tokens.spend(Cue.UNDO)


def _spend(message: Message, clause: Span) -> None:
    """A clause that starts over or widens to everyone may go on to ask for something: "everyone by month"."""
    if clause.has(Cue.START_OVER, Cue.EVERYONE) and not clause.has(Cue.NOT, Cue.UNDO, Cue.INSTEAD):
        clause.spend(Cue.START_OVER, Cue.EVERYONE, Cue.TAKE_BACK, Cue.ONLY, Cue.FILTER)
    else:
        new = [each for each in clause.numbers if _gives_a_new_value(message, Span([each]))]
        clause.without(*new).spend()


def _taken_back(message: Message, clause: Span, found: Places) -> list[str]:
    filters = [name for name in message.earlier if name == "where" or name not in OPTIONS]
    if clause.has(Cue.START_OVER):
        return [*_ABOUT_THE_GOAL, *filters]
    if clause.has(Cue.EVERYONE) and not clause.has(Cue.FLAG, Cue.LIST, Cue.CATCH):
        return filters or ["by"]
    if clause.has(Cue.TAKE_BACK) and not _gives_a_new_value(message, clause):
        return [*_named(message, clause, found), *(filters if clause.has(Cue.FILTER) else ())]
    is_all_of_a_column = any(clause.before(each.first, 2).has(Cue.ALL) for each, *_ in found if each.first in clause)
    return [name for name in _named(message, clause, found) if name == "where"] if is_all_of_a_column else []


def _gives_a_new_value(message: Message, clause: Span) -> bool:
    """A number that no option has yet is a new value, so "drop the cut to 0.3" takes nothing back."""
    in_use = " ".join(message.earlier.values())
    return any(number.text.replace(",", ".") not in in_use for number in clause.numbers)


def _named(message: Message, clause: Span, found: Places) -> Iterator[str]:
    """The options that a clause speaks of: by a word for them, or by their metric, period, column or value."""
    earlier = message.earlier
    for cue, names in _CALLED.items():
        if clause.has(cue) and not (cue is Cue.BAR and clause.metrics):  # "the recall target" is only that one
            yield from names
    for token in clause:
        if key := token.entry.metric:
            yield from (key, f"min-{key}", *(name for name in ("require", "metric") if key in earlier.get(name, "")))
        if token.entry.period and token.entry.period == earlier.get("by"):
            yield "by"
    filtered = {each.column for each in conditions.listed(earlier.get("where", ""))}
    for mention in (each for place in found for each in place if each.first in clause):
        if mention.value is None and mention.column.name in earlier.get("by", "").split(","):
            yield "by"
        if mention.column.name in filtered and (mention.value is None or mention.value in earlier["where"]):
            yield "where"
