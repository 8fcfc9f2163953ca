"""What a sentence asks of the file's columns: the positive class, the models, filters and groups."""

from collections.abc import Sequence

from bot.request import conditions
from bot.request.sentences.cues import Cue
from bot.request.sentences.mentions import Mention
from bot.request.sentences.message import ColumnNames, Message, figure
from bot.request.sentences.tokens import Kind, Span

_COMPARED = {Cue.AT_LEAST: ">=", Cue.AT_MOST: "<=", Cue.ABOVE: ">", Cue.BELOW: "<"}
_IN_TIME = {Cue.SINCE: ">=", Cue.AFTER: ">", Cue.BEFORE: "<", Cue.UNTIL: "<="}
_SELECTING = (Cue.ONLY, Cue.EXCEPT, Cue.BY, Cue.COLUMN, Cue.COMPARE, Cue.VERSUS, Cue.TAKE_BACK, *_COMPARED, *_IN_TIME)


def read_conditions(message: Message, found: list[list[Mention]]) -> None:
    """Age over 40. This comes before other readers, which would take the number for theirs."""
    for each in (each for place in found for each in place if each.column.is_numeric and each.value is None):
        if each.column.is_model or each.column.is_truth:
            continue
        first, clause = each.words[0], message.tokens.clause_of(each.words[0])
        if "=" in first.text:
            _keep(message, each.column, ":", [first.text.partition("=")[2].strip()], each.words)
        sentence = message.tokens.sentence_of(first)
        for number in (n for n in sentence.near(each.words[-1], 5).numbers if n.kind in (Kind.PLAIN, Kind.MONEY)):
            around = Span((*sentence.clause_of(number).before(number, 4), *sentence.after(number, 3)))
            nearest = sorted(around, key=lambda token: abs(sentence.index(token) - sentence.index(number)))
            sign = next((sign for token in nearest for cue, sign in _COMPARED.items() if token.means(cue)), None)
            if sign and not around.has(Cue.SCORE, Cue.TOP) and not around.metrics:
                _keep(message, each.column, sign, [figure(number.value)], Span((*each.words, number)))
                around.spend(*_COMPARED)
                clause.spend(*_SELECTING)


def read(message: Message, found: list[list[Mention]]) -> None:
    _positive(message, [each for place in found for each in place if each.column.is_truth and each.value])
    _roles(message, [place[0] for place in found if place[0].value is None])
    _models(message, [place[0] for place in found if len(place) == 1 and place[0].column.is_model])
    features = [[each for each in place if not (each.column.is_model or each.column.is_truth)] for place in found]
    features = [
        own for own, place in zip(features, found, strict=True) if own and (own == place or own[0].value is None)
    ]
    named = [place[0] for place in features if place[0].value is None]
    values = [each for place in features if (each := _value(message, place, named))]
    for column in {each.column.name: each.column for each in values}.values():
        own = [each for each in values if each.column is column]
        _filter_or_group(message, own, [each for each in named if each.column is column])
    _months(message)
    _groups(message, [each for each in named if not each.words[0].is_spent])


def _positive(message: Message, classes: Sequence[Mention]) -> None:
    for cue in (each for each in message.tokens.unspent if each.means(Cue.POSITIVE_CLASS)):
        clause = message.tokens.clause_of(cue)
        near = [each for each in classes if each.words[0] in clause and cue not in each.words]
        near = [each for each in near if not clause.before(each.words[0], 1).has(Cue.NOT, Cue.INSTEAD)]
        near.sort(key=lambda each: abs(clause.index(each.words[0]) - clause.index(cue) - 0.1))
        is_a_result = clause.has(Cue.WRONG, Cue.LIST) and cue.means(Cue.POSITIVE)
        if near and not is_a_result and message.set("positive", near[0].value or "", cue, *near[0].words):
            for each in classes:
                each.words.spend()
            message.tokens.sentence_of(cue).spend(Cue.POSITIVE_CLASS, Cue.ONLY, Cue.EXCEPT, Cue.BY)


def _roles(message: Message, named: Sequence[Mention]) -> None:
    """The truth is in the column called outcome; weight by w."""
    for each in named:
        clause = message.tokens.clause_of(each.words[0])
        around = Span(token for token in clause if token not in each.words)
        if around.has(Cue.WEIGHT) and each.column.is_numeric:
            option = None if each.column.is_model or each.column.is_truth else "weight"
        elif clause.has(Cue.COLUMN) and around.has(Cue.TRUTH) != around.has(Cue.GUESS) and len(clause) < 12:
            is_alone = sum(other.words[0] in clause and not other.is_everyday for other in named) <= 1
            option = ("actual" if around.has(Cue.TRUTH) else "predicted") if is_alone and not each.is_everyday else None
            option = None if each.column.is_model and option == "predicted" else option
        else:
            continue
        if option and message.set(option, each.column.name, *each.words):
            clause.spend(Cue.WEIGHT, Cue.TRUTH, Cue.GUESS, *_SELECTING)


def _models(message: Message, named: Sequence[Mention]) -> None:
    named = [each for each in named if not each.words[0].is_spent]
    named = [each for each in named if _is_a_models_name(each) or message.tokens.near(each.words[0], 1).has(Cue.COLUMN)]
    if not named:
        return
    tokens = message.tokens
    cue = tokens.find(Cue.NO_WORSE)
    has_a_rival = cue and (len(named) > 1 or " " in cue.text)  # "the baseline knn" alone only names it
    baseline = next((each for each in named if has_a_rival and cue in tokens.before(each.words[0], 3)), None)
    if baseline:
        message.set("baseline", baseline.column.name)
    tokens.spend(Cue.NO_WORSE)
    unwanted = [each.column for each in named if _is_ruled_out(tokens, each, named) and each is not baseline]
    wanted = [each.column for each in named if each.column not in unwanted]
    own = tokens.clause_of(named[0].words[0])
    is_compared = own.has(Cue.COMPARE) and not own.has(Cue.ONLY, Cue.CUT)
    is_against_all = len(wanted) == 1 and (baseline or (is_compared and not unwanted))
    others = [each for each in message.columns or () if each.is_model and each not in unwanted]
    wanted = others if not wanted or all(each in wanted for each in others) else wanted
    if wanted and not is_against_all:
        names = ",".join(dict.fromkeys(each.name for each in wanted))
        message.set("score" if all(each.is_score for each in wanted) else "predicted", names)
    for each in named:
        each.words.spend()
        tokens.clause_of(each.words[0]).spend(*_SELECTING[:2], *_SELECTING[3:], Cue.WORSE)
        Span(token for token in tokens.before(each.words[0], 2) if token.means(Cue.BY, Cue.WHICH)).spend()


def _is_a_models_name(mention: Mention) -> bool:
    """A column called "predicted" is not meant by every use of that word."""
    is_only_its_role = len(mention.words) == 1 and mention.words.has(Cue.SAYS, Cue.SCORE, Cue.GUESS, Cue.NAME)
    return not (is_only_its_role or (mention.is_everyday and not mention.column.own_words))


def _is_ruled_out(tokens: Span, mention: Mention, others: Sequence[Mention]) -> bool:
    """The words "without A and B" rule out both, and "A, not B" only the second."""
    first = mention.words[0]
    clause = tokens.clause_of(first)
    before = clause.before(first)
    if previous := next((each for each in reversed(others) if each.words[-1].start < first.start), None):
        between = tokens.before(first).after(previous.words[-1])
        if all(each.means(Cue.AND, Cue.OR) for each in between) and previous.words[0].sentence == first.sentence:
            return _is_ruled_out(tokens, previous, others)
        before = Span(each for each in before if each in between)
    is_last = not any(each.words[0] in clause.after(first) for each in others)
    trailing = clause.after(mention.words[-1], 2) if is_last else Span()
    leading = Span(each for each in before[-4:] if not each.means(Cue.NOT) or each in before[-3:])
    return leading.has(Cue.EXCEPT) or any(each.means(Cue.EXCEPT) and not each.means(Cue.NOT) for each in trailing)


def _value(message: Message, place: Sequence[Mention], named: Sequence[Mention]) -> Mention | None:
    """The value that is meant. An everyday word or a number needs more than its own presence."""
    candidates = [each for each in place if each.value is not None and not each.words[0].is_spent]
    near = message.tokens.near(place[0].words[0], 3)
    beside_name = [each for each in candidates if any(n.column is each.column and n.words[-1] in near for n in named)]
    if beside_name:
        return beside_name[0]
    if len(candidates) != 1 or candidates[0].words[0].is_number:
        return None
    (found,) = candidates
    clause = message.tokens.clause_of(found.words[0])
    others = [each for each in found.column.values if each != found.value]
    has_sibling = any(token.text == value.lower() for value in others for token in near)
    is_picked = clause.has(Cue.ONLY, Cue.EXCEPT) or clause.near(found.words[0], 1).has(Cue.CASES)
    is_picked &= not clause.before(found.words[0], 1).has(Cue.BY, Cue.IN_EVERY)
    return found if not found.is_everyday or has_sibling or (is_picked and len(found.words[0].text) > 1) else None


def _filter_or_group(message: Message, values: Sequence[Mention], named: Sequence[Mention]) -> None:
    tokens, column = message.tokens, values[0].column
    first, last = values[0].words[0], values[-1].words[-1]
    sentence = Span(each for each in tokens.sentence_of(first) if first.clause - 1 <= each.clause <= last.clause + 1)
    own = Span(each for each in sentence if first.clause <= each.clause <= last.clause)
    unwanted = [each.value or "" for each in values if _is_ruled_out(tokens, each, values)]
    wanted = list(dict.fromkeys(each.value or "" for each in values if each.value not in unwanted))
    is_compared = sentence.has(Cue.COMPARE, Cue.VERSUS, Cue.WORSE) and not (
        len(wanted) == 1 and _has_other_rivals(message)
    )
    is_compared |= len(wanted) > 1 and (len(wanted) == len(column.values) or sentence.has(Cue.BY, Cue.POOR))
    used = Span(token for each in (*values, *named) for token in each.words)
    if wanted and is_compared and not own.has(Cue.ONLY):
        _group_by(message, column, used)
        sentence.spend(Cue.COMPARE, Cue.WORSE, Cue.POOR, Cue.WHERE)
    else:
        _keep(message, column, ":" if wanted else "!=", wanted or unwanted, used)
    for token in used:
        tokens.clause_of(token).spend(Cue.ONLY, Cue.EXCEPT, Cue.VERSUS, Cue.COLUMN)


def _has_other_rivals(message: Message) -> bool:
    """In "compare the models on android" and "has android got worse?", it is not the platforms that are compared."""
    return message.tokens.has(Cue.TREND, Cue.NAME) or bool({"predicted", "score", "cost"} & message.options.keys())


def _months(message: Message) -> None:
    """November only; since September 2026."""
    column = next((each for each in message.columns or () if each.is_time), None)
    for token in (each for each in message.tokens.unspent if each.entry.month and column):
        assert column
        clause = message.tokens.clause_of(token)
        year = next((each for each in clause.after(token, 1) if each.may_be_year), None)
        month = f"{year.text}-{token.entry.month:02}" if year else token.text
        sign = next((sign for cue, sign in _IN_TIME.items() if clause.before(token, 2).has(cue)), None)
        is_ordinary_word = token.means(Cue.FILLER) and not (sign or year)
        is_a_day = any(each.is_count and each is not year for each in clause.near(token, 1))
        if is_ordinary_word or is_a_day or message.tokens.has(Cue.COMPARE, Cue.TREND, Cue.EXCEPT):
            continue
        if sign is None and sum(bool(each.entry.month) for each in message.tokens) > 1:
            continue
        _keep(message, column, sign or ":", [month], Span((token, *filter(None, [year]))))
        clause.spend(Cue.ONLY, *_IN_TIME)
        Span(each for each in clause.before(token, 1) if each.entry.period).spend()


def _groups(message: Message, named: Sequence[Mention]) -> None:
    for each in named:
        sentence = message.tokens.sentence_of(each.words[0])
        if each.column.is_time or sentence.clause_of(each.words[0]).before(each.words[0], 3).has(Cue.TAKE_BACK):
            continue
        is_asked = sentence.has(Cue.BY, Cue.WHICH, Cue.COMPARE, Cue.WHERE, Cue.WEAK_SPOT) and not (
            each.is_everyday and not sentence.near(each.words[0], 2).has(Cue.BY, Cue.WHICH)
        )
        if is_asked and (each.column.values or each.column.is_numeric):
            _group_by(message, each.column, each.words)
        elif each.column.values and not each.is_everyday:
            message.likeliest[each.words[0]] = {"by": each.column.name}


def _group_by(message: Message, column: ColumnNames, used: Span) -> None:
    if column.name not in message.options.get("by", "").split(","):
        message.add("by", column.name)
    used.spend()
    message.tokens.clause_of(used[0]).spend(Cue.BY, Cue.COMPARE, Cue.COLUMN, Cue.POOR, Cue.WORSE, Cue.WHERE)
    message.tokens.sentence_of(used[0]).spend(Cue.BY)
    message.tokens.near(used[0], 2).spend(Cue.WHICH)


def _keep(message: Message, column: ColumnNames, sign: str, values: Sequence[str], used: Span) -> None:
    message.add("where", conditions.write(column.name, sign, values), *used)
