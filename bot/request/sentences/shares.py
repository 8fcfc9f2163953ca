"""What a percentage comes to: a target, a bar to check, the base rate, or with no results a stated rate."""

from collections.abc import Iterable

from bot.request.sentences import described_shares, named_shares, outcomes
from bot.request.sentences.cues import Cue
from bot.request.sentences.message import Message, Share, figure, percent
from bot.request.sentences.phrasing import Phrase, phrases
from bot.request.sentences.tokens import Span
from metrics.goal import USUAL_TARGETS
from metrics.measures.definitions import MEASURES, is_percentage

LOW = 0.25
OF_A_TEST = {"recall": "sensitivity", "specificity": "specificity", "prevalence": "prevalence"}  # their options
_USED = (Cue.ONLY, Cue.BY, Cue.EXCEPT, Cue.WISH, Cue.CLAIM, Cue.POOR, Cue.WORSE, Cue.NO_WORSE, *outcomes.CUES)


def read(message: Message) -> None:
    """Shares with a metric's name come first, and then those that words describe."""
    tokens = message.tokens
    named = [each for sentence in tokens.sentences for each in named_shares.find(sentence)]
    used = [share for share in named if _apply(message, share)]
    found = [phrase for clause in tokens.clauses for phrase in phrases(clause) if not phrase.number.is_spent]
    found.sort(key=lambda phrase: not phrase.words.has(Cue.IN_USE, Cue.OURS))  # of two base rates, the real one
    described = {
        each: share for each in found if (share := described_shares.read(each, tokens.sentence_of(each.number)))
    }
    meant = list(described) if message.has_results else _outside_a_story(message, described, found)
    used += [described[phrase] for phrase in meant if _apply(message, described[phrase])]
    for share in used:  # only now, since two shares may stand in one clause
        tokens.clause_of(share.used[-1]).spend(*_USED)


def are_of_a_test(rates: Iterable[Share]) -> bool:
    return {"recall", "specificity"} <= {rate.as_a_floor.key for rate in rates}


def _outside_a_story(message: Message, described: dict[Phrase, Share], found: list[Phrase]) -> list[Phrase]:
    """Beside a number of cases, a share is one more fact of a story, unless it is one of a test's rates."""
    rates = [each for each in described if each.is_rate]
    if are_of_a_test([*message.rates, *(described[each] for each in rates)]):
        return [each for each in described if each.is_rate or described[each].key == "prevalence"]
    has_cases = any(each.number.is_count and each.number.value > 1 and each not in rates for each in found)
    return [] if has_cases else rates


def _apply(message: Message, share: Share) -> bool:
    """Whether it was used. Its name and number are then spent."""
    if not message.has_results:
        message.rates.append(share)
        is_used = True
    elif share.key == "prevalence" and _is_too_common_to_assume(message.tokens, share):
        is_used = False
        message.doubt(share.used[-1], {"prevalence": percent(share.value)})
    elif share.key == "prevalence":
        is_used = 0 < share.value < 1 and message.set("prevalence", percent(share.value))
    elif name := _changes_a_tests_rate(message, share):
        is_used = message.set(name, percent(share.as_a_floor.value))
    elif _is_too_low_to_be_meant(message.tokens, share):
        is_used = False
    elif _is_only_reported(message.tokens, share) or _is_an_alternative(message, share):
        is_used = False
        message.doubt(share.used[-1], {"require": _as_a_bar(share)})
    elif message.has_scores and share.as_a_floor.key in USUAL_TARGETS and not _is_a_claim(message.tokens, share):
        is_used = message.set(f"min-{share.as_a_floor.key}", percent(share.as_a_floor.value))
        message.tokens.spend(Cue.CUT, Cue.BEST)
    else:
        is_used = _require(message, share)
    if is_used:
        share.used.spend()
    return is_used


def _changes_a_tests_rate(message: Message, share: Share) -> str | None:
    """After a test's two rates, a new value for one replaces it, unless it is put as a demand."""
    name = OF_A_TEST.get(share.as_a_floor.key)
    is_a_demand = message.tokens.has(Cue.INTENT, Cue.AT_LEAST, Cue.AT_MOST, Cue.ABOVE, Cue.BELOW, Cue.BAR)
    return name if name in message.earlier and not is_a_demand else None


def _is_too_common_to_assume(tokens: Span, share: Share) -> bool:
    """Most cases are seldom positive, so "4 in 5 dropouts" needs some word to show that it is no target."""
    is_named = any(each.entry.metric for each in share.used)
    return share.value > 0.5 and not (
        is_named or tokens.sentence_of(share.used[0]).has(Cue.IN_USE, Cue.OURS, Cue.REALLY)
    )


def _is_too_low_to_be_meant(tokens: Span, share: Share) -> bool:
    """Few aim so low. With no metric named and no word of wishing, it is likelier that the share was misread."""
    is_named = any(each.entry.metric for each in share.used)
    return share.as_a_floor.value < LOW and not (is_named or tokens.sentence_of(share.used[0]).has(Cue.WISH))


def _is_an_alternative(message: Message, share: Share) -> bool:
    """Targets all have to hold, so one that follows "or" cannot be added."""
    first = min(share.used, key=lambda token: token.start)
    before = message.tokens.clause_of(first).before(first, 3)
    return Span(before[-1:]).has(Cue.OR) and any(each.is_number and each.is_spent for each in before)


def _require(message: Message, share: Share) -> bool:
    key, _, _ = _as_a_bar(share).partition(":")
    if f"{key}:" in message.options.get("require", "") or share.value in (0, 1):
        return False
    message.add("require", _as_a_bar(share))
    message.tokens.spend(Cue.CLAIM)
    return True


def _as_a_bar(share: Share) -> str:
    bar = share if share.key in MEASURES else share.as_a_floor
    return f"{bar.key}:{percent(bar.value) if is_percentage(bar.key) else figure(bar.value)}"


def _is_only_reported(tokens: Span, share: Share) -> bool:
    """A figure from the past, or one that is asked about, is no target unless some word makes it one."""
    clause, sentence = tokens.clause_of(share.used[-1]), tokens.sentence_of(share.used[-1])
    is_reported = clause.has(Cue.REPORTED) or (clause.has(Cue.ONLY) and sentence.has(Cue.WHERE))
    return is_reported and not (tokens.has(Cue.WISH, Cue.CLAIM, Cue.CUT) or clause.has(Cue.ABOVE, Cue.REQUEST, Cue.NOT))


def _is_a_claim(tokens: Span, share: Share) -> bool:
    """Whether the model is to be judged as it is. A word such as "says" is too weak to outweigh a wish."""
    sentence = tokens.sentence_of(share.used[0])
    is_plain = any(not each.means(Cue.SAYS, Cue.REALLY, Cue.ACT) for each in tokens.only(Cue.CLAIM))
    falls_short = sentence.has(Cue.BELOW) and share.as_a_floor is share and not sentence.has(Cue.NOT)
    is_hinted = (tokens.has(Cue.CLAIM) or sentence.has(Cue.ABOVE) or falls_short) and not sentence.has(Cue.WISH)
    return (is_plain or is_hinted) and not tokens.has(Cue.CUT)
