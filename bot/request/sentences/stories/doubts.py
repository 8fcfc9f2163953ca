"""Words that change what a number counts, and that no equation holds. A story that has one is not taken on trust."""

from bot.request.sentences import outcomes
from bot.request.sentences.cues import Cue
from bot.request.sentences.tokens import Span, Token


def is_qualified(number: Token, words: Span, story: Span) -> bool:
    """`words` are those about the number."""
    own = Span(each for each in words if each.clause == number.clause)
    checks = (_is_relative, _is_a_wish, _is_for_each_period, _is_of_another_time, _is_a_population)
    return any(check(number, own, story) for check in checks)


def _is_relative(number: Token, words: Span, story: Span) -> bool:
    """It is a difference from another count: "5 more false alarms than misses", "found 20 more"."""
    following = words.after(number, 1)
    is_compared = following.has(Cue.ABOVE, Cue.BELOW) or words.after(number).only(Cue.THAN).has(Cue.COMPARE)
    return is_compared or (following.has(Cue.FURTHER) and words.has(Cue.CATCH))


def _is_a_wish(number: Token, words: Span, story: Span) -> bool:
    """It has not happened: "we need to catch 45"."""
    return words.before(number).has(Cue.INTENT)


def _is_for_each_period(number: Token, words: Span, story: Span) -> bool:
    """It is a rate, and the story has a length of time to multiply it by: "200 a day for 5 days"."""
    after = story.clause_of(number).after(number)
    lengths = [each for each in after.numbers if after.after(each, 1).periods]
    return any(after.before(each).periods for each in lengths)


def _is_a_population(number: Token, words: Span, story: Span) -> bool:
    """It is a size that nobody says was tested, and a trial follows: "we have 3000 staff. In a pilot it caught 45"."""
    later = Span(each for each in story if each.clause > number.clause)
    return later.has(Cue.TRIAL) and not words.has(Cue.TOTAL, *outcomes.CUES)


def _is_of_another_time(number: Token, words: Span, story: Span) -> bool:
    """The story tells of two times or two models, whose counts belong to two matrices."""
    times = [each for each in story if each.means(Cue.OCCASION) or (each.entry.month and not each.means(Cue.FILLER))]
    return len({each.text for each in times}) > 1 and times[-1].clause == number.clause
