"""What to show besides the scores: rows, weak spots, a trend, the working, charts, and which metric leads."""

from bot.request.sentences import outcomes
from bot.request.sentences.cues import Cue
from bot.request.sentences.message import Message
from bot.request.sentences.outcomes import FLAGGED, FN, FP, POSITIVES, TP, WRONG, describe
from bot.request.sentences.tokens import Kind, Span, Token
from metrics.measures.definitions import RANKABLE

_LISTED = {FN: "misses", FP: "false_alarms", WRONG: "mistakes", FLAGGED: "flagged"}
_ASKING = (Cue.LIST, Cue.BY, Cue.ONLY, Cue.POOR, Cue.WORSE, Cue.COMPARE, Cue.WHERE, Cue.CHART)


def read_trend(message: Message) -> None:
    tokens = message.tokens.unspent
    periods = [each for each in tokens if each.entry.period and _is_a_grouping(each, tokens.clause_of(each))]
    has_trend = tokens.has(Cue.TREND)
    if not (periods or has_trend):
        return
    mentioned = periods or [each for each in tokens if each.entry.period and each.entry.period != "year"]
    if message.set("by", mentioned[0].entry.period or "" if mentioned else "period"):
        columns = message.columns or ()
        is_taken = any(each.name.lower() == message.options["by"] for each in columns)
        if is_taken and (time := next((each for each in columns if each.is_time), None)):
            message.set("time", time.name)  # or else the column of that name would make plain groups
        for token in (*periods, *(each for each in tokens if each.means(Cue.TREND))):
            clause = tokens.clause_of(token)
            clause.spend(
                Cue.TREND, Cue.SINCE, Cue.LATELY, Cue.BY, Cue.WHERE, Cue.POOR, Cue.WORSE, Cue.COMPARE, Cue.CHART
            )
            Span(each for each in clause if each.entry.period or each.value == 1).spend()
            clause.spend(Cue.WHICH)
        tokens.spend(Cue.WHERE, Cue.POOR)


def _is_a_grouping(period: Token, clause: Span) -> bool:
    """As in "by month" and "monthly", but not in "3 months"."""
    is_adverb = not period.means(Cue.UNIT, Cue.LATELY, Cue.FILLER)
    is_beside = clause.near(period, 1).has(Cue.BY, Cue.WHICH, Cue.TREND) or clause.before(period, 2).has(Cue.BY)
    return is_beside or (is_adverb and not clause.numbers)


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
    return (
        clause.has(Cue.WHERE)
        and not clause.has(Cue.CUT)
        and (clause.has(Cue.POOR, Cue.WRONG) or describe(clause).cells <= WRONG)
    )


def read_list(message: Message) -> None:
    for clause in message.tokens.clauses:
        if clause.has(Cue.HOW_MANY, Cue.WORKING, Cue.WHICH_METRIC, Cue.CHART) or any(
            each.entry.metric for each in clause
        ):
            continue
        words = _with_its_neighbour(message.tokens.unspent, clause.unspent)
        kind = _LISTED.get(describe(words).cells)
        if not clause.unspent.has(Cue.LIST):
            if kind and not all(each.is_known for each in clause) and clause == clause.unspent and message.columns:
                message.likeliest[clause[0]] = {"list": kind}  # rows appear only when plainly asked for
            continue
        kind = kind or ("flagged" if _asks_who(message, clause) else None)
        if {kind, message.options.get("list")} == {"misses", "false_alarms"}:
            kind = message.options["list"] = "mistakes"
        if kind and message.set("list", kind):
            words.spend(*_ASKING, Cue.TOP, Cue.ACT, Cue.SCORE, *outcomes.CUES)


def _with_its_neighbour(tokens: Span, clause: Span) -> Span:
    """In "which were predicted to stay but left?" it takes two clauses to name a mistake."""
    if not clause or describe(clause).cells <= WRONG:
        return clause
    for steps in ((0, 1), (-1, 0)):
        both = Span(each for each in tokens.sentence_of(clause[0]) if each.clause - clause[0].clause in steps)
        if describe(both).cells in (FN, FP, WRONG) and not both.numbers and not both.has(Cue.WORSE, Cue.HOW_MANY):
            return both
    return clause


def _asks_who(message: Message, clause: Span) -> bool:
    """Whether it asks for the flagged cases, without calling them that."""
    asking = (each for each in clause.unspent if each.means(Cue.LIST) and not each.means(Cue.FILLER))
    is_asked = any(
        each.means(Cue.WHO, Cue.WHICH) or (each in clause[:3] and not each.means(Cue.REQUEST)) for each in asking
    )
    is_of_a_target = any(each.kind is Kind.SHARE for each in clause) and "top" not in message.options
    if clause.has(Cue.TOP) or is_of_a_target or not is_asked or clause.has(Cue.COMPARE):
        return clause.has(Cue.TOP)
    if any(each.means(Cue.ACT) and not each.means(Cue.LIST, Cue.FILLER, Cue.REQUEST) for each in clause):
        return True
    if {"top", "threshold"} & message.options.keys():
        return (
            clause.has(Cue.WHO, Cue.THEM)
            or (clause.has(Cue.CASES) and not clause.has(Cue.CUT))
            or any(each.is_count for each in clause)
        )
    return (
        describe(clause).cells in (POSITIVES, TP) and clause.has(Cue.WHO, Cue.CASES) and not clause.has(Cue.WEAK_SPOT)
    )


def read_showing(message: Message) -> None:
    for cue, shown in ((Cue.WORKING, "working"), (Cue.CHART, "charts")):
        for token in (each for each in message.tokens.unspent if each.means(cue)):
            clause = message.tokens.clause_of(token)
            if not clause.before(token, 3).has(Cue.NOT, Cue.TAKE_BACK) and not message.set("show", shown):
                continue
            clause.spend(cue, Cue.LIST, Cue.BY)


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
