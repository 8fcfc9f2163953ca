"""Requests for the rows themselves. They appear only when plainly asked for."""

from bot.request.sentences import outcomes
from bot.request.sentences.cues import Cue
from bot.request.sentences.message import Message
from bot.request.sentences.outcomes import (
    CLEARED,
    FLAGGED,
    FN,
    FP,
    NEGATIVES,
    POSITIVES,
    RIGHT,
    TN,
    TP,
    WRONG,
    describe,
)
from bot.request.sentences.phrasing import phrases
from bot.request.sentences.tokens import Kind, Span, Token

_LISTED = {FN: "misses", FP: "false_alarms", WRONG: "mistakes", FLAGGED: "flagged"}
_USED = (Cue.LIST, Cue.BY, Cue.ONLY, Cue.POOR, Cue.WORSE, Cue.COMPARE, Cue.WHERE, Cue.TOP, Cue.ACT, Cue.SCORE)


def read(message: Message) -> None:
    for clause in filter(_may_be_about_rows, message.tokens.clauses):
        words = _with_its_neighbour(message.tokens.unspent, clause.unspent)
        kind = _LISTED.get(describe(words).cells)
        if kind and _asks_for_scores(message, clause, kind):
            continue
        if kind == "flagged" and not _is_of_cases(clause):
            continue
        if kind == "flagged" and _names_only_a_prediction(clause):
            if message.columns and clause.is_untouched and clause.has(Cue.LIST):
                message.doubt(clause[0], {"list": kind})
            continue
        if clause.unspent.has(Cue.LIST):
            if describe(words) and not describe(words).cells:  # its words rule each other out
                message.doubt(clause.unspent[0])
            _list(message, kind or ("flagged" if _asks_who(message, clause) else None), words)
            if message.columns and _asks_for_other_rows(clause):
                message.doubt(clause.unspent.only(Cue.LIST)[0])
        elif kind and message.columns and _may_ask_in_other_words(clause):
            message.doubt(clause[0], {"list": kind})


def _may_ask_in_other_words(clause: Span) -> bool:
    """Nothing was made of it, and it has an unknown word, or spells a mistake out: "predicted to stay, really left"."""
    is_spelt_out = describe(clause).cells in (FN, FP) and clause.has(Cue.SAYS) and not clause.has(Cue.FN, Cue.FP)
    return clause.is_untouched and (bool(clause.strange) or is_spelt_out)


def _asks_for_other_rows(clause: Span) -> bool:
    """It names cases that were got right or cleared, of which there is no list."""
    cells = describe(clause.unspent).cells
    is_unlisted = cells in (RIGHT, CLEARED, NEGATIVES, TN) or clause.unspent.has(Cue.TP)
    return is_unlisted and clause.unspent.has(Cue.LIST) and not clause.has(Cue.COMPARE, Cue.BEST)


def _may_be_about_rows(clause: Span) -> bool:
    is_about_a_metric = any(each.entry.metric for each in clause)
    is_about_a_view = clause.has(Cue.HOW_MANY, Cue.WORKING, Cue.WHICH_METRIC, Cue.CHART)
    return not (is_about_a_metric or is_about_a_view or _is_only_told(clause))


def _is_only_told(clause: Span) -> bool:
    """Its verbs say what someone is going to do: "I will send the warnings"."""
    verbs = clause.only(Cue.LIST)
    are_planned = all(clause.before(each, 1).has(Cue.PLANNED) for each in verbs)
    return bool(verbs) and are_planned and not clause.without(*verbs).has(Cue.REQUEST, Cue.WISH)


def _names_rows(clause: Span) -> bool:
    has_a_count = any(each.is_count for each in clause)
    return has_a_count or clause.has(Cue.WHO, Cue.CASES, Cue.ROW, Cue.TOP, Cue.RELATIVE, Cue.WHICH)


def _asks_for_scores(message: Message, clause: Span, kind: str) -> bool:
    """With no word for rows, it asks for results, for how well the model does, or for a figure in each group."""
    is_grouped = "by" in message.options and not clause.only(Cue.BY).is_untouched
    is_of_results = kind == "flagged" and clause.has(Cue.RESULTS) and not clause.has(Cue.FLAG, *outcomes.CLASSES)
    return (is_grouped or is_of_results or clause.has(Cue.QUALITY)) and not _names_rows(clause)


def _names_only_a_prediction(clause: Span) -> bool:
    """With no class and no word for rows, "show the predictions" may as well ask for their scores."""
    return not (_names_rows(clause) or clause.has(Cue.FLAG, Cue.CATCH, *outcomes.CLASSES))


def _is_of_cases(clause: Span) -> bool:
    """A lone "which" that compares is of models: "which is best for predicting dropout?"."""
    has_only_which = clause.only(Cue.LIST) == clause.only(Cue.WHICH)
    return not (has_only_which and clause.has(Cue.BEST, Cue.COMPARE, Cue.FOCUS, Cue.NAME)) or clause.has(Cue.CASES)


def _list(message: Message, kind: str | None, words: Span) -> None:
    if {kind, message.options.get("list")} == {"misses", "false_alarms"}:
        kind = message.options["list"] = "mistakes"
    if kind and message.set("list", kind):
        words.spend(*_USED, *outcomes.CUES)


def _with_its_neighbour(tokens: Span, clause: Span) -> Span:
    """The clause and the one after or before it, if only together they name a mistake: "said to stay but left"."""
    if not clause or describe(clause).cells <= WRONG:
        return clause
    for first in (clause[0].clause, clause[0].clause - 1):
        both = tokens.sentence_of(clause[0]).in_clauses(first, first + 1)
        if describe(both).cells in (FN, FP, WRONG) and not both.numbers and not both.has(Cue.WORSE, Cue.HOW_MANY):
            return both
    return clause


def _asks_who(message: Message, clause: Span) -> bool:
    """Whether it asks for the flagged cases, without calling them that."""
    if clause.has(Cue.TOP):
        return True
    if clause.has(Cue.TP, Cue.RIGHT) or not describe(clause).cells & FLAGGED:
        return False  # rows of another kind, which cannot be listed
    is_a_share = any(each.kind is Kind.SHARE for each in clause) or any(each.out_of for each in phrases(clause))
    is_of_a_target = is_a_share and "top" not in message.options
    if is_of_a_target or clause.has(Cue.COMPARE) or not _is_a_plain_request(clause):
        return False
    if any(not each.means(Cue.LIST, Cue.FILLER, Cue.REQUEST) for each in clause.only(Cue.ACT)):
        return True
    if {"top", "threshold"} & message.options.keys():
        names_cases = clause.has(Cue.CASES) and "top" in message.options and not clause.has(Cue.ONLY)
        return names_cases or clause.has(Cue.WHO, Cue.THEM) or any(each.is_count for each in clause)
    return (
        describe(clause).cells in (POSITIVES, TP) and clause.has(Cue.WHO, Cue.CASES) and not clause.has(Cue.WEAK_SPOT)
    )


def _is_relative(word: Token, clause: Span) -> bool:
    """Straight after a noun, "who" asks nothing: "students who drop out"."""
    return word.means(Cue.RELATIVE) and clause.before(word, 1).has(Cue.CASES, Cue.THEM, Cue.REAL_CASE)


def _is_a_plain_request(clause: Span) -> bool:
    """A question word, or a verb such as "list" that opens the clause."""
    asking = [
        each for each in clause.unspent.only(Cue.LIST) if not (each.means(Cue.FILLER) or _is_relative(each, clause))
    ]
    return any(
        each.means(Cue.WHO, Cue.WHICH) or (each in clause[:3] and not each.means(Cue.REQUEST)) for each in asking
    )
