"""Filters and groups, from the names of the file's other columns and the values in them."""

from collections.abc import Sequence
from itertools import pairwise

from bot.request import conditions
from bot.request.sentences.cues import Cue
from bot.request.sentences.mentions import Mention, Places, is_ruled_out, pass_over_unknown_verb, spend_around
from bot.request.sentences.message import ColumnNames, Message
from bot.request.sentences.tokens import Span, Token

_IN_TIME = {Cue.SINCE: ">=", Cue.AFTER: ">", Cue.BEFORE: "<", Cue.UNTIL: "<="}
_PICKING = (Cue.ONLY, Cue.EXCEPT, Cue.VERSUS, Cue.COLUMN)
_SAYING_NOTHING_ELSE = (Cue.FILLER, Cue.OPENER, Cue.REQUEST, Cue.DEFINE, Cue.CLAIM, Cue.SCORE)
_CONTRASTING = (Cue.COMPARE, Cue.WORSE, Cue.POOR, Cue.WHERE)


def read(message: Message, found: Places) -> None:
    places = [own for place in found if (own := _features(place, message.tokens))]
    named = [place[0] for place in places if place[0].value is None]
    values = [each for place in places if (each := _value(message.tokens, place, named))]
    if clause := _ruling_out_a_combination(message.tokens, values):
        message.passed_over.append(clause)
        values = [each for each in values if each.first not in clause]
    for column in dict.fromkeys(each.column.name for each in values):
        _filter_or_group(message, _of_column(column, values), _of_column(column, named))
    if time := next((each for each in message.columns or () if each.is_time), None):
        _months(message, time)
    _groups(message, [each for each in named if not (each.first.is_spent or each.column.is_time)])


def _of_column(name: str, mentions: Sequence[Mention]) -> list[Mention]:
    return [each for each in mentions if each.column.name == name]


def _features(place: Sequence[Mention], tokens: Span) -> list[Mention]:
    """A word that is also one of the classes is not taken for another column's value."""
    named = place[0]
    if named.is_spelt_as_a_column and named.column.is_truth and tokens.before(named.first, 1).has(Cue.BY):
        return [named]  # it only looks like the truth, or it would not be asked to make groups
    own = [each for each in place if each.column.is_feature]
    return own if own and (len(own) == len(place) or own[0].value is None) else []


def _value(tokens: Span, place: Sequence[Mention], named: Sequence[Mention]) -> Mention | None:
    """The value that is meant. An everyday word or a number needs more than its own presence."""
    candidates = [each for each in place if each.value is not None and not each.first.is_spent]
    near = tokens.near(place[0].first, 3)
    if place[0].first.is_number and near.has(Cue.MEANING):  # "1 means churned" picks no rows
        return None
    named_near = [each.column for each in named if each.words[-1] in near]
    if beside_its_name := next((each for each in candidates if each.column in named_near), None):
        return beside_its_name
    if len(candidates) != 1 or candidates[0].first.is_number:
        return None
    return candidates[0] if not candidates[0].is_everyday or _is_picked_out(tokens, candidates[0]) else None


def _is_picked_out(tokens: Span, found: Mention) -> bool:
    """It stands near another of the column's values, beside a noun for cases, or in a clause with "only"."""
    clause = tokens.clause_of(found.first)
    others = {each.lower() for each in found.column.values if each != found.value}
    if any(token.text in others for token in tokens.near(found.first, 3)):
        return True
    if found.first.means(Cue.TRAINING) and clause.without(found.first).is_all(*_SAYING_NOTHING_ELSE):
        return True
    is_picked = clause.has(Cue.ONLY, Cue.EXCEPT) or clause.near(found.first, 1).has(Cue.CASES)
    return is_picked and len(found.first.text) > 1 and not clause.before(found.first, 1).has(Cue.BY, Cue.IN_EVERY)


def _ruling_out_a_combination(tokens: Span, values: Sequence[Mention]) -> Span | None:
    """The clause, if it is such as "except female engineers". Two filters would leave out far more."""
    for one, other in pairwise(values):
        are_together = one.column is not other.column and not tokens.between(one.words[-1], other.first)
        if are_together and is_ruled_out(tokens, one, [one]):
            return tokens.clause_of(one.first)
    return None


def _filter_or_group(message: Message, values: Sequence[Mention], named: Sequence[Mention]) -> None:
    """One column's values make groups if they are set against each other, and otherwise a filter."""
    tokens, column = message.tokens, values[0].column
    first, last = values[0].first.clause, values[-1].words[-1].clause
    own, around = tokens.in_clauses(first, last), tokens.sentence_of(values[0].first).in_clauses(first - 1, last + 1)
    wanted, unwanted = _wanted_and_unwanted(tokens, values)
    # In another clause, "by" and the column's name ask for groups as well.
    named = [each for each in named if each.first in own or not tokens.before(each.first, 1).has(Cue.BY)]
    used = Span(token for each in (*values, *named) for token in each.words)
    are_rivals = column.names_models and len(wanted) > 1  # the models that are kept are compared anyway
    is_both_ways = 0 < len(unwanted) < len(values) and not wanted  # "York and non-York"
    is_compared = is_both_ways or _are_compared(message, len(wanted), column, around)
    if is_compared and not (own.has(Cue.ONLY) or are_rivals):
        _group_by(message, column, used)
        around.spend(*_CONTRASTING)
    else:
        if wanted and own.has(Cue.ALSO):
            wanted = list(dict.fromkeys([*_kept_before(message, column), *wanted]))
        message.keep(column, ":" if wanted else "!=", wanted or unwanted, used)
        pass_over_unknown_verb(message, values[0])
    for token in used:
        spend_around(tokens.clause_of(token), *_PICKING)


def _wanted_and_unwanted(tokens: Span, values: Sequence[Mention]) -> tuple[list[str], list[str]]:
    """A value that is ruled out anywhere is not wanted."""
    unwanted = [each.value or "" for each in values if is_ruled_out(tokens, each, values)]
    return list(dict.fromkeys(each.value or "" for each in values if each.value not in unwanted)), unwanted


def _kept_before(message: Message, column: ColumnNames) -> list[str]:
    earlier = conditions.listed(message.earlier.get("where", ""))
    return [value for each in earlier if (each.column, each.operator) == (column.name, ":") for value in each.values]


def _are_compared(message: Message, values: int, column: ColumnNames, around: Span) -> bool:
    is_contrasted = around.has(Cue.COMPARE, Cue.VERSUS, Cue.WORSE)
    if values > 1:
        return is_contrasted or values == len(column.values) or around.has(Cue.BY, Cue.POOR)
    # In "compare the models on android" and "has android got worse?", it is not the platforms that are compared.
    has_other_rivals = (
        message.tokens.has(Cue.TREND, Cue.NAME) or {"predicted", "score", "cost"} & message.options.keys()
    )
    return values == 1 and is_contrasted and not has_other_rivals


def _months(message: Message, time: ColumnNames) -> None:
    """One month, a bound or a range is a filter. Months that are compared or left out are quoted instead."""
    tokens = message.tokens
    if tokens.has(Cue.COMPARE, Cue.TREND, Cue.EXCEPT):
        return
    months = [each for each in tokens.unspent if each.entry.month]
    for month, sign in _signs(months, tokens).items():
        clause = tokens.clause_of(month)
        used = _whole_month(month, clause, is_compared=sign != ":")
        if used and _is_background(message, tokens.sentence_of(month)):
            message.doubt(month)
        elif used:
            value = f"{used[1].text}-{month.entry.month:02}" if used[1:] else month.text
            message.keep(time, sign, [value], used)
            clause.spend(Cue.ONLY, *_IN_TIME)
            clause.before(month, 1).spend(Cue.BETWEEN, Cue.TO)
            clause.before(month, 1).periods.spend()


def _is_background(message: Message, sentence: Span) -> bool:
    """A statement about something else, beside the request: "Complaints have doubled since May. Show each week"."""
    asks = sentence.has(Cue.ONLY, Cue.REQUEST, Cue.WISH) or message.is_a_question(sentence)
    return len(message.tokens.sentences) > 1 and bool(sentence.strange) and not asks


def _signs(months: Sequence[Token], tokens: Span) -> dict[Token, str]:
    """How each month bounds the dates. Of several, one that is no bound is left out."""
    if len(months) == 2 and _are_a_range(months[0], months[1], tokens):
        return {months[0]: ">=", months[1]: "<="}
    signs = {}
    for month in months:
        before = tokens.clause_of(month).before(month, 2)
        sign = next((sign for cue, sign in _IN_TIME.items() if before.has(cue)), None)
        if sign or len(months) == 1:
            signs[month] = sign or ":"
    return signs


def _are_a_range(first: Token, last: Token, tokens: Span) -> bool:
    link = Span(each for each in tokens.between(first, last) if not each.may_be_year)
    is_between = tokens.before(first, 1).has(Cue.BETWEEN) and link.has(Cue.AND)
    return len(link) == 1 and (link.has(Cue.TO, Cue.UNTIL) or is_between)


def _whole_month(month: Token, clause: Span, *, is_compared: bool) -> Span:
    """With its year, if it has one. Empty for a day of the month, and for "may" as a verb."""
    year = [each for each in clause.after(month, 1) if each.may_be_year]
    is_a_day = any(each.is_count and each not in year for each in clause.near(month, 1))
    is_ordinary_word = month.means(Cue.FILLER) and not (is_compared or year)
    return Span() if is_a_day or is_ordinary_word else Span((month, *year))


def _groups(message: Message, named: Sequence[Mention]) -> None:
    for each in named:
        sentence = message.tokens.sentence_of(each.first)
        if sentence.clause_of(each.first).before(each.first, 3).has(Cue.TAKE_BACK):
            continue
        if each.is_everyday:
            is_asked = sentence.near(each.first, 2).has(Cue.BY, Cue.WHICH)
        else:
            is_asked = sentence.without(*each.words).has(Cue.BY, Cue.WHICH, Cue.COMPARE, Cue.WHERE, Cue.WEAK_SPOT)
        if is_asked and (each.column.values or each.column.is_numeric):
            _group_by(message, each.column, each.words)
        elif each.column.values and not each.is_everyday:
            message.doubt(each.first, {"by": each.column.name})


def _group_by(message: Message, column: ColumnNames, used: Span) -> None:
    if column.name not in message.options.get("by", "").split(","):
        message.add("by", column.name)
    used.spend()
    message.tokens.clause_of(used[0]).spend(Cue.COLUMN, *_CONTRASTING)
    message.tokens.sentence_of(used[0]).spend(Cue.BY)
    message.tokens.near(used[0], 2).spend(Cue.WHICH)
