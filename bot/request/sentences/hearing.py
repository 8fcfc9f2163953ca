"""Every reader, run over one message. The order matters, since a number belongs to the first reader that spends it."""

from collections.abc import Callable

from bot.request.sentences import (
    bare_figures,
    capacity,
    classes,
    columns,
    comparisons,
    costs,
    cuts,
    layouts,
    lists,
    loose_words,
    mentions,
    refusals,
    retractions,
    selections,
    shares,
    views,
)
from bot.request.sentences.cues import Cue
from bot.request.sentences.message import Message
from bot.request.sentences.tokens import Span

Reader = Callable[[Message], None]
LONGEST_USE = 2  # words, as in "credit default"
_STARTS_A_SENTENCE = (Cue.OPENER, Cue.IN_USE, Cue.OURS, Cue.REQUEST, Cue.LIST, Cue.DEFINE, Cue.WHERE, Cue.FP)


def read_other_numbers(message: Message) -> None:
    """Those that are no part of a story about counts: costs, a cut, and room for so many cases."""
    costs.read(message)
    if message.tokens.numbers:
        _needing_a_file(cuts.read_threshold, message)
        _needing_a_file(capacity.read, message)


def hear(message: Message) -> None:
    """First what is not wanted, then numbers, then the file's names, and last what has only a word to go by."""
    if message.has_results:
        _set_the_use_apart(message.tokens)
    named = mentions.find(message)
    _read_language(message)
    loose_words.settle(message)
    retractions.read(message, named)
    if message.has_results:
        refusals.read(message)
    comparisons.read(message, named)
    read_other_numbers(message)
    shares.read(message)
    views.read_showing(message)
    if not message.has_results:
        return
    layouts.read(message)
    classes.read(message, named)
    columns.read(message, named)
    selections.read(message, named)
    for reader in (cuts.read_best, views.read_trend, views.read_weak_spots, lists.read):
        _needing_a_file(reader, message)
    views.read_lead(message)
    bare_figures.read(message)
    _doubt_unused_names(message, named)


def _set_the_use_apart(tokens: Span) -> None:
    """People open with the use and go on with no comma. Its name is then no noun of the sentence that follows."""
    name = Span(tokens[:LONGEST_USE]).find(Cue.REAL_CASE)
    if name is None or not all(each.means(Cue.CASES) or not each.is_known for each in tokens.before(name)):
        return
    rest = tokens.clause_of(name).after(name)
    following = Span(rest[:2] if Span(rest[:1]).has(Cue.IN_EVERY, Cue.TO) else rest[:1])  # "in real life"
    if following.has(*_STARTS_A_SENTENCE) and not following.has(Cue.RELATIVE):
        for token in (*tokens.before(name), name):
            token.sentence = token.clause = -1


def _doubt_unused_names(message: Message, named: mentions.Places) -> None:
    """Whoever types one of the file's own names wants something done with it."""
    for mention, *_ in named:
        if mention.is_distinct and mention.first not in message.likeliest:
            message.doubt(mention.first)


def _read_language(message: Message) -> None:
    """The language itself was settled when the text was parsed."""
    for token in (each for each in message.tokens if each.entry.language):
        token.is_spent = True
        message.tokens.near(token, 2).spend(Cue.LANGUAGE, Cue.ONLY)


def _needing_a_file(reader: Reader, message: Message) -> None:
    """With no file, what it finds is quoted, and sets nothing."""
    options, unspent = dict(message.options), message.tokens.unspent
    reader(message)
    if message.columns is None:
        message.options = options
        message.needs_a_file.update(token for token in unspent if token.is_spent)
