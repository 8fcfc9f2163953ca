"""What to show besides the scores: weak spots, a trend, the working, charts, and which metric leads."""

from bot.request.sentences import outcomes
from bot.request.sentences.cues import Cue
from bot.request.sentences.message import Message
from bot.request.sentences.outcomes import WRONG, describe
from bot.request.sentences.tokens import Span, Token
from metrics.measures.definitions import RANKABLE

_OF_A_TREND = (Cue.TREND, Cue.SINCE, Cue.LATELY, Cue.BY, Cue.WHICH, Cue.WORSE, Cue.COMPARE, Cue.CHART)


def read_trend(message: Message) -> None:
    tokens = message.tokens.unspent
    periods = [each for each in tokens.periods if _is_a_grouping(each, message)]
    if not (periods or tokens.has(Cue.TREND)):
        return
    # Any period that is mentioned will do for a trend, but "this year" is no wish for one row.
    mentioned = periods or [each for each in tokens.periods if each.entry.period != "year"]
    period = next((each.entry.period for each in mentioned), None) or "period"
    if periods and message.options.get("by"):  # crossed with a column
        message.add("by", period)
    elif not message.set("by", period):
        return
    _name_the_time(message, period)
    for clause in map(tokens.clause_of, (*periods, *tokens.only(Cue.TREND))):
        clause.spend(*_OF_A_TREND)
        Span((*clause.periods, *(each for each in clause if each.value == 1))).spend()
    tokens.spend(Cue.WHERE, Cue.POOR)


def _name_the_time(message: Message, period: str) -> None:
    """A column that is itself called "month" would otherwise make plain groups."""
    columns = message.columns or ()
    is_taken = any(each.name.lower() == period for each in columns)
    if is_taken and (time := next((each for each in columns if each.is_time), None)):
        message.set("time", time.name)


def _is_a_grouping(period: Token, message: Message) -> bool:
    """It is an adverb such as "monthly", stands beside a word such as "by", or ends a list of groups."""
    clause = message.tokens.unspent.clause_of(period)
    is_adverb = not period.means(Cue.UNIT, Cue.LATELY, Cue.FILLER)
    is_beside = clause.near(period, 1).has(Cue.BY, Cue.WHICH, Cue.TREND) or clause.before(period, 2).has(Cue.BY)
    is_listed = "by" in message.options and message.tokens.clause_of(period).without(period).is_all(Cue.AND, Cue.BY)
    return is_beside or is_listed or (is_adverb and not clause.numbers)


def read_weak_spots(message: Message) -> None:
    for sentence in message.tokens.unspent.sentences:
        if not (sentence.has(Cue.WEAK_SPOT) or any(map(_asks_where_it_fails, sentence.clauses))):
            continue
        if "by" in message.options or message.set("by", "auto"):  # a named column is where to look
            sentence.spend(Cue.WEAK_SPOT, Cue.WHERE, Cue.POOR, Cue.WORSE, Cue.BY, Cue.COMPARE)
            clause = sentence.clause_of(sentence.find(Cue.WEAK_SPOT, Cue.WHERE) or sentence[0])
            clause.spend(Cue.LIST, *outcomes.CUES)
            if message.options["by"] == "auto":
                _lead(message, sentence.metrics)


def _asks_where_it_fails(clause: Span) -> bool:
    is_poor = clause.has(Cue.POOR, Cue.WRONG) or describe(clause).cells <= WRONG
    is_low = clause.has(Cue.ONLY) and bool(clause.metrics and clause.numbers)  # "why is recall only 60%?"
    return clause.has(Cue.WHERE) and not clause.has(Cue.CUT) and (is_poor or is_low)


def read_showing(message: Message) -> None:
    for cue, shown in ((Cue.WORKING, "working"), (Cue.CHART, "charts")):
        for token in (each for each in message.tokens.unspent if each.means(cue)):
            clause = message.tokens.clause_of(token)
            if not clause.before(token, 3).has(Cue.NOT, Cue.TAKE_BACK) and not message.set("show", shown):
                continue
            clause.spend(cue, Cue.LIST)


def read_lead(message: Message) -> None:
    for clause in message.tokens.unspent.clauses:
        if clause.has(Cue.FOCUS) or (message.options.get("threshold") == "best" and clause.metrics):
            names = [each for each in clause.metrics if not clause.before(each, 2).has(Cue.NOT, Cue.THAN, Cue.INSTEAD)]
            if _lead(message, names):
                Span(clause.metrics).spend()
                clause.spend(Cue.FOCUS, Cue.BY, Cue.WORSE, Cue.ONLY, Cue.EXCEPT, Cue.BEST)


def _lead(message: Message, names: list[Token]) -> bool:
    key = names[0].entry.metric if len(names) == 1 else None
    return key in RANKABLE and message.set("metric", key or "", *names)
