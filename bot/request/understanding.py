"""A request's sentences, compiled to options. It waits for the file, whose columns and values they may name."""

from collections.abc import Sequence

from bot.request import assembly
from bot.request.option_table import UNUSED
from bot.request.request import Request, Said, Typed, Understood
from bot.request.sentences import hearing, leftovers, shares, talk, uses
from bot.request.sentences.cues import Cue
from bot.request.sentences.message import ColumnNames, Message
from bot.request.sentences.stories import telling
from bot.request.sentences.tokenising import tokenise
from bot.request.sentences.tokens import Span
from bot.request.use_cases import UseCases
from bot.wording.user_text import LONGEST_QUOTE, shorten
from metrics import Counts
from metrics.records import replace

LONGEST_READ = 1_500
MOST_TOKENS = 250
LONGEST_CLAUSE = 60  # tokens, each of which a reader may weigh against every other
MOST_NUMBERS = 30


def understand(request: Request, use_cases: UseCases, columns: Sequence[ColumnNames] | None) -> Request:
    """`columns` is None without a file.

    Whole counts are looked for first, since a percentage beside them is a bar or a base rate. Without them it is a
    fact of the story, one of a test's rates, or else only a claim.
    """
    messages = [_message(each, request, columns) for each in request.said]
    results = request.typed or _told_in_counts(messages)
    if "counts" in request.options:
        _spend_the_story(messages)
    options = _heard(messages, use_cases, has_counts=bool(results))
    if request.typed:
        results = _corrected(results, messages)
    if results or columns is not None:
        return _compiled(request, results, options, messages, use_cases)
    if counts := telling.with_rates(messages):
        return _compiled(request, (counts,), options, messages, use_cases)
    if "sensitivity" in (options := telling.as_a_test(messages) | options):
        return _compiled(request, (), options, messages, use_cases)
    return replace(request, use=options.get("use"), understood=talk.asked_in(messages))


def stands_alone(request: Request) -> bool:
    """Whether its words hold a result of their own: a story about counts, or both rates of a test."""
    message = _message(Said(request.words, {}), request, None)
    hearing.hear(message)
    is_a_test = shares.are_of_a_test(message.rates) and not message.tokens.has(Cue.WISH, Cue.CLAIM)
    return is_a_test or telling.is_a_story(message)


def _message(said: Said, request: Request, columns: Sequence[ColumnNames] | None) -> Message:
    """Only so much of it is read, which bounds the time that any text can take."""
    tokens = tokenise(said.words[:LONGEST_READ], request.language)
    surplus = [*tokens.numbers[MOST_NUMBERS:], *tokens[MOST_TOKENS:]]
    surplus += [token for clause in tokens.clauses for token in clause[LONGEST_CLAUSE:]]
    end = min((each.start for each in surplus), default=LONGEST_READ)
    return Message(
        text=said.words[:end],
        unread=said.words[end:],
        tokens=Span(each for each in tokens if each.start < end),
        typed=said.options,
        language=request.language,
        columns=columns,
        has_counts=bool(request.typed),
        matrix_size=max((len(each) for each in request.typed if isinstance(each, tuple)), default=0),
    )


def _told_in_counts(messages: Sequence[Message]) -> Typed:
    if messages[0].columns is not None:
        return ()
    for message in messages:
        hearing.read_other_numbers(message)
    counts = telling.from_counts(messages)
    return (counts,) if counts else ()


def _spend_the_story(messages: Sequence[Message]) -> None:
    """Its counts were asked about, and `counts=` is the answer."""
    for message in messages:
        hearing.read_other_numbers(message)
        Span(each for each in message.tokens.numbers if each.is_count).spend()


def _heard(messages: Sequence[Message], use_cases: UseCases, *, has_counts: bool) -> dict[str, str]:
    """The options after each message in turn. Those that were typed outrank the sentences beside them."""
    options: dict[str, str] = {}
    for message in messages:
        message.earlier, message.has_counts, message.is_a_follow_up = options, has_counts, message is not messages[0]
        hearing.hear(message)
        uses.read(message, use_cases)
        taken_back = {name: "" for name, value in message.options.items() if not value}
        options = assembly.followed_by(options, taken_back | assembly.merged(message.options, message.typed))
    return options


def _corrected(results: Typed, messages: Sequence[Message]) -> Typed:
    """By a later message, or by the first if it says that it erred."""
    counts = results[0]
    if len(results) > 1 or not isinstance(counts, Counts):
        return results
    for message in messages:
        if message.is_a_follow_up or message.tokens.has(Cue.CORRECTION):
            counts = telling.corrected(message, counts)
    return (counts,)


def _compiled(
    request: Request, results: Typed, options: dict[str, str], messages: Sequence[Message], use_cases: UseCases
) -> Request:
    """The request as options alone, with an account of whatever did not become one."""
    about = [each.entry.metric or "" for message in messages for each in message.tokens.metrics]
    left = [each for message in messages for each in leftovers.find(message, use_cases.names.vocabulary)]
    understood = Understood(
        is_compiled=len(messages) > 1 or options.keys() - {"use"} != request.options.keys() - {"use"},
        is_rounded=messages[-1].is_rounded,
        needs_a_file=any(message.needs_a_file for message in messages),
        wants_a_report=any(message.tokens.has(Cue.REPORT) for message in messages),
        likeliest=tuple(each.likeliest for each in left if each.likeliest),
        about=tuple(dict.fromkeys(about)),
        explains=any(message.tokens.has(Cue.MEANING) for message in messages),
    )
    quotes = [*(each.quote for each in left), *(message.unread for message in messages)]
    unused = [*request.unused, *(shorten(each.replace("|", "/"), LONGEST_QUOTE) for each in quotes if each)]
    options = assembly.merged(options, {UNUSED: " | ".join(dict.fromkeys(filter(None, unused))), "counts": ""})
    background = ", ".join(filter(None, (message.background for message in messages)))
    base = replace(request, typed=results, words=background, messages=(), action="score", understood=understood)
    return assembly.with_options(base, options)
