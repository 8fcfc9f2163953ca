"""Percentages: a metric's value, a target, a bar to check, or the base rate."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from bot.request.sentences import outcomes
from bot.request.sentences.cues import Cue
from bot.request.sentences.message import Message, Share, figure, percent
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
from bot.request.sentences.phrasing import Phrase, phrases
from bot.request.sentences.tokens import Kind, Span, Token
from metrics.goal import USUAL_TARGETS
from metrics.measures.definitions import is_percentage

# Each share that has a name, as its part and its whole.
CELLS = {
    "recall": (TP, POSITIVES),
    "fnr": (FN, POSITIVES),
    "specificity": (TN, NEGATIVES),
    "fpr": (FP, NEGATIVES),
    "precision": (TP, FLAGGED),
    "false_discovery": (FP, FLAGGED),
    "npv": (TN, CLEARED),
    "accuracy": (RIGHT, outcomes.EVERYTHING),
    "error": (WRONG, outcomes.EVERYTHING),
    "prevalence": (POSITIVES, outcomes.EVERYTHING),
}
COMPLEMENTS = {"fnr": "recall", "fpr": "specificity", "false_discovery": "precision", "error": "accuracy"}
_NOT_METRICS = ("false_discovery", "error")
_USED = (Cue.ONLY, Cue.BY, Cue.EXCEPT, Cue.WISH, Cue.CLAIM, Cue.POOR, Cue.WORSE, *outcomes.CUES)


def read(message: Message) -> None:
    """With results to judge, each share sets an option. Without, it is a stated rate."""
    for named in [each for sentence in message.tokens.sentences for each in _named(sentence)]:
        _apply(message, named)
    found = [phrase for clause in message.tokens.clauses for phrase in phrases(clause) if not phrase.number.is_spent]
    described = {
        phrase: share for phrase in found if (share := _described(phrase, message.tokens.sentence_of(phrase.number)))
    }
    rates = [each for each in described if each.is_rate]
    stated = [*message.rates, *(described[each] for each in rates)]
    if is_a_test := are_of_a_test(stated):
        rates += [each for each in described if described[each].key == "prevalence"]  # "2 of 100 people use"
    has_cases = any(each.number.is_count and each.number.value > 1 and each not in rates for each in found)
    for phrase, each in sorted(described.items(), key=lambda item: not item[0].words.has(Cue.IN_USE)):
        # Beside a number of cases, a share is one more fact of a story, unless it completes a test's rates.
        if message.has_results or (phrase in rates and (not has_cases or is_a_test)):
            _apply(message, each)


def read_bare(message: Message) -> None:
    """In "what about 95%?" the figure replaces the only one that was set before."""
    numbers = message.tokens.numbers
    if len(numbers) != 1 or not all(token.is_known for token in message.tokens.clause_of(numbers[0])):
        return
    (number,) = numbers
    if message.tokens.clause_of(number).has(Cue.COST, Cue.FN, Cue.FP, Cue.UNIT) or number.may_be_year:
        return
    settings = [name for name in message.earlier if name.startswith("min-") or name in ("top", "threshold")]
    settings = settings or [name for name in ("require", "prevalence", "cost") if name in message.earlier]
    written = percent(number.value) if number.kind is Kind.SHARE else figure(number.value)
    if len(settings) == 1 and not message.options and "," not in (before := message.earlier[settings[0]]):
        metric, colon, value = before.rpartition(":") if settings == ["require"] else ("", "", before)
        if value.endswith("%") and number.kind is Kind.PLAIN and settings != ["top"]:
            written = percent(number.value / 100 if number.value > 1 else number.value)
        if ":" not in value and (value.endswith("%") or number.kind is not Kind.SHARE or settings != ["cost"]):
            message.set(settings[0], metric + colon + written, number)
    elif number.kind is Kind.PLAIN and 0 < number.value < 1 and message.has_scores:
        message.set("threshold", written, number)


def are_of_a_test(rates: Iterable[Share]) -> bool:
    return {"recall", "specificity"} <= {COMPLEMENTS.get(rate.key, rate.key) for rate in rates}


def _apply(message: Message, share: Share) -> None:
    key, value = share.key, share.value
    sentence = message.tokens.sentence_of(share.used[0])
    if not message.has_results:
        message.rates.append(share)
    elif key == "prevalence":
        if not (0 < value < 1 and message.set("prevalence", percent(value))):
            return
    else:
        is_claim = _is_claim(message.tokens, sentence)
        moves_cut = message.has_scores and not is_claim and COMPLEMENTS.get(key, key) in USUAL_TARGETS
        if key in (COMPLEMENTS if moves_cut else _NOT_METRICS):
            key, value = COMPLEMENTS[key], 1 - value
        written = percent(value) if is_percentage(key) else figure(value)
        if moves_cut and not message.set(f"min-{key}", written):
            return
        if not moves_cut:
            if f"{key}:" in message.options.get("require", "") or value in (0, 1):
                return
            message.add("require", f"{key}:{written}")
        message.tokens.spend(*([Cue.CUT, Cue.BEST] if moves_cut else [Cue.CLAIM]))
    share.used.spend()
    sentence.clause_of(share.used[-1]).spend(*_USED)


def _is_claim(tokens: Span, sentence: Span) -> bool:
    """Whether the model is to be judged as it is. A word such as "says" is too weak to outweigh a wish."""
    is_plain = any(token.means(Cue.CLAIM) and not token.means(Cue.SAYS, Cue.REALLY, Cue.ACT) for token in tokens)
    return not tokens.has(Cue.CUT) and (
        is_plain or ((tokens.has(Cue.CLAIM) or sentence.has(Cue.ABOVE)) and not sentence.has(Cue.WISH))
    )


def _named(sentence: Span) -> Iterator[Share]:
    """Metrics' names paired with their values, in each stretch that has both."""
    waiting: list[Token] = []
    for clause in _with_bare_values(sentence.clauses):
        found = phrases(clause, [each for each in clause.numbers if each.kind in (Kind.PLAIN, Kind.SHARE)])
        values = {each.number: each for each in found if _could_be_value(each, clause)}
        items = [token for token in clause if token in values or token in clause.metrics]
        if not values:
            waiting += items
            continue
        is_listed = bool(waiting) and (not clause.metrics or _is_list(waiting, items, values, sentence))
        is_listed &= bool(clause.metrics) or not any(describe(each.words) for each in values.values())
        for name, number in _paired([*(waiting if is_listed else ()), *items], sentence):
            key, phrase = name.entry.metric or "", values[number]
            yield Share(key, _value(key, phrase), Span((name, *phrase.numbers)))
        waiting = []


def _with_bare_values(clauses: list[Span]) -> list[Span]:
    """The "and 90%" of "97% and 90%" is no clause of its own."""
    joined: list[Span] = []
    for clause in clauses:
        is_a_value = clause.numbers and all(each.is_number or each.means(Cue.AND, Cue.BOTH) for each in clause)
        is_a_name = joined and joined[-1].has(Cue.BOTH) and joined[-1][-1].entry.metric and not clause.numbers
        if joined and (is_a_value or is_a_name):
            joined[-1] = Span((*joined[-1], *clause))
        else:
            joined.append(clause)
    return joined


def _is_list(waiting: list[Token], items: list[Token], values: dict[Token, Phrase], sentence: Span) -> bool:
    """As in "sensitivity and specificity are both 99%"."""
    is_adjacent = len(sentence.before(items[0]).after(waiting[-1])) <= 1
    return is_adjacent and items[0] not in values and items[0].clause == waiting[-1].clause + 1


def _could_be_value(phrase: Phrase, clause: Span) -> bool:
    if phrase.is_rate or (phrase.number.value < 1 and phrase.number.value > 0):
        return True
    beside = Span(token for token in clause.before(phrase.number) if not token.means(Cue.FILLER, Cue.WISH, Cue.OF))
    follows_name = bool(beside) and bool(beside[-1].entry.metric) and phrase.number.text[0].isdecimal()
    return follows_name and (bool(phrase.out_of) or 1 < phrase.number.value <= 100)


def _paired(items: list[Token], sentence: Span) -> list[tuple[Token, Token]]:
    """Nothing is paired where each name has a value on both sides."""
    runs = [list(run) for _, run in groupby(items, key=lambda token: token.is_number)]
    # In "recall 90% 3% prevalence" the order turns round where two values meet.
    if at := next(
        (at for at in range(1, len(runs) - 1) if [len(run) for run in runs[at - 1 : at + 2]] == [1, 2, 1]), None
    ):
        turn = items.index(runs[at][1])
        return [*_paired(items[:turn], sentence), *_paired(items[turn:], sentence)]
    if len(runs) % 2 and len(runs) > 1:
        gaps = [len(sentence.before(runs[at][0]).after(runs[at - 1][-1])) for at in (1, -1)]
        if gaps[0] == gaps[1] and runs[0][0].is_number:
            return []
        runs = runs[1:] if gaps[0] > gaps[1] else runs[:-1]
    pairs: list[tuple[Token, Token]] = []
    for first, second in zip(runs[::2], runs[1::2], strict=False):
        names, numbers = (second, first) if first[0].is_number else (first, second)
        if len(names) == len(numbers) or len(numbers) == 1:
            pairs += zip(names, numbers * len(names), strict=False)
        else:
            pairs.append((names[-1], numbers[0]) if names is first else (names[0], numbers[-1]))
    return pairs


def _value(key: str, phrase: Phrase) -> float:
    if phrase.share is not None:
        return phrase.share
    is_bare_percent = phrase.number.value > 1 and (key in CELLS or is_percentage(key))
    return phrase.number.value / 100 if is_bare_percent else phrase.number.value


def _described(phrase: Phrase, sentence: Span) -> Share | None:
    """A share with no metric's name, as in "catch 95% of the spam"."""
    if phrase.number.is_spent or phrase.share is None or not 0 <= phrase.share <= 1:
        return None
    words = phrase.words.unspent
    if cut := words.before(phrase.number).find(Cue.CUT):  # "find a cut that" is no part of it
        words = words.after(cut)
    key = key_of(words, phrase.number)
    if key is None and (inherited := _with_earlier_verb(phrase, sentence)):
        return Share(inherited, phrase.share, Span(phrase.numbers))
    if key is None and phrase.out_of and phrase.is_rate and phrase.share < 0.5 and not describe(words):
        key = "prevalence"  # little else is told as "1 in 50"
    if key in (None, "accuracy", "error", "prevalence"):  # the clause before may say of what: "when it flags, ..."
        earlier = Span(each for each in sentence.unspent if each.clause == phrase.number.clause - 1)
        if not any(each.is_number for each in earlier) and describe(earlier).cells == FLAGGED:
            key = {"accuracy": "precision", "error": "false_discovery"}.get(key or "", key)
            key = "precision" if key == "prevalence" and words.has(Cue.REALLY, Cue.WISH) else key
    return Share(key, phrase.share, Span(phrase.numbers)) if key else None


def _with_earlier_verb(phrase: Phrase, sentence: Span) -> str | None:
    """The second share of "it flags 78% of those who leave and 11% of those who do not"."""
    own = describe(phrase.words)
    is_of_negatives = own.cells == NEGATIVES or (not own and phrase.words.has(Cue.NOT, Cue.REST))
    earlier = Span(each for each in sentence if each.clause == phrase.number.clause - 1)
    if not (is_of_negatives and describe(earlier).cells == TP and any(each.is_number for each in earlier)):
        return None
    return "specificity" if earlier.has(Cue.RIGHT) or (earlier.has(Cue.CATCH) and (phrase.share or 0) > 0.5) else "fpr"


def key_of(words: Span, number: Token) -> str | None:
    described = describe(words)
    cells = described.cells
    if described.is_loose and described.parts == [FLAGGED]:  # "only 2% are positive"
        return "prevalence"
    if not described or len(cells) != 1:
        if described.is_caught and cells == FLAGGED:
            return "recall"
        if cells == POSITIVES and any(
            each.means(Cue.ACT) and not each.means(Cue.LIST) for each in words.before(number, 2)
        ):
            return "recall"
        if (
            not described
            and words.has(Cue.IN_USE)
            and (number.value < 0.5 or number.is_count)
            and not words.has(Cue.WISH, Cue.CLAIM)
        ):
            return "prevalence"
        return {POSITIVES: "prevalence", RIGHT: "accuracy", WRONG: "error"}.get(cells)
    after = describe(words.after(number)).parts
    sides = [part for part in described.parts if part in (POSITIVES, NEGATIVES, FLAGGED, CLEARED)]
    if (
        len(after) > 1
        and after[0] in sides
        and not (after[0] == FLAGGED and described.is_caught and cells == TP and not described.says_really)
    ):
        whole = after[0]
    elif sides[:1] == [FLAGGED] and _is_about_flags(words, number, described):
        whole = FLAGGED
    else:
        whole = POSITIVES if cells <= POSITIVES else NEGATIVES
    return next((key for key, named in CELLS.items() if named == (cells, whole)), None)


def _is_about_flags(words: Span, number: Token, described: outcomes.Description) -> bool:
    """As in "of those it flags, 90% should really be spam", unlike "flag 90% of the spam"."""
    flag = words.find(Cue.FLAG, Cue.SAYS, Cue.CATCH)
    is_subject = flag is not None and words.before(flag, 3).has(Cue.OF, Cue.OPENER) and flag.start < number.start
    says_how_many_hold = described.says_really or (RIGHT in described.parts and POSITIVES not in described.parts)
    return (says_how_many_hold and not described.is_caught) or (is_subject and WRONG in described.parts[1:])
