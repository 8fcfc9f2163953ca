"""A request's sentences, compiled to options. It waits for the file, whose columns and values they may name."""

from collections.abc import Sequence

from bot.request import assembly
from bot.request.option_table import UNUSED
from bot.request.request import Request, Said, Typed, Understood
from bot.request.sentences import hearing, leftovers, shares, talk
from bot.request.sentences.cues import Cue
from bot.request.sentences.message import ColumnNames, Message
from bot.request.sentences.stories import telling
from bot.request.sentences.tokenising import tokenise
from bot.request.sentences.tokens import Kind, Span
from bot.request.use_cases import BY_MISTAKE, UseCases
from bot.wording.user_text import LONGEST_QUOTE, shorten
from metrics import Counts
from metrics.records import replace

LONGEST_READ = 1_500
MOST_TOKENS = 250
MOST_NUMBERS = 30
FEWEST_IN_A_SENTENCE = 4
_BY_WORSE_MISTAKE = {"fn": ("misses_worse", "recall", "npv"), "fp": ("false_alarms_worse", "precision", "specificity")}


def understand(request: Request, use_cases: UseCases, columns: Sequence[ColumnNames] | None) -> Request:
    """`columns` is None without a file. Options that were typed outrank the sentences beside them."""
    said = request.said
    messages = [_message(each.words, request, columns) for each in said]
    typed = request.typed
    if "counts" in request.options or not messages[0].has_results:
        typed += _told_in_counts(messages, request)
    options = _heard(said, messages, use_cases, has_counts=bool(typed))
    if request.typed:
        typed = _corrected(typed, messages)
    if not (typed or columns is not None):
        typed = tuple(filter(None, [telling.with_rates(messages)]))
        options = options if typed else telling.as_a_test(messages) | options
        if not (typed or "sensitivity" in options):
            return replace(request, use=options.get("use"), understood=_as_talk(messages))

    is_compiled = len(said) > 1 or options.keys() - {"use"} != request.options.keys() - {"use"}
    understood = _account(said, messages, use_cases, is_compiled=is_compiled)
    options |= {UNUSED: _unused(request, understood, said, messages), "counts": ""}
    base = replace(
        request, typed=typed, words=_background(messages), messages=(), action="score", understood=understood
    )
    return assembly.with_options(base, {name: value for name, value in options.items() if value})


def _heard(
    said: Sequence[Said], messages: Sequence[Message], use_cases: UseCases, *, has_counts: bool
) -> dict[str, str]:
    """The options after each message in turn."""
    options: dict[str, str] = {}
    for own, message in zip(said, messages, strict=True):
        message.earlier, message.has_counts, message.is_a_follow_up = options, has_counts, message is not messages[0]
        hearing.hear(message)
        message.options |= _use(message, use_cases, options.get("use") or own.options.get("use"))
        taken_back = {name: "" for name, value in message.options.items() if not value}
        options = assembly.followed_by(options, taken_back | assembly.merged(message.options, own.options))
    return options


def _corrected(typed: Typed, messages: Sequence[Message]) -> Typed:
    """By a later message, or by the first if it says that it erred."""
    for message in messages:
        is_a_correction = message is not messages[0] or message.tokens.has(Cue.CORRECTION)
        if is_a_correction and len(typed) == 1 and isinstance(typed[0], Counts):
            typed = (telling.corrected(message, typed[0]),)
    return typed


def _unused(request: Request, understood: Understood, said: Sequence[Said], messages: Sequence[Message]) -> str:
    unread = [shorten(own.words[len(each.text) :], LONGEST_QUOTE) for own, each in zip(said, messages, strict=True)]
    return " | ".join(dict.fromkeys(filter(None, (*request.unused, *understood.quotes, *unread))))


def stands_alone(request: Request) -> bool:
    """Whether its words hold a result of their own: a story about counts, or both rates of a test."""
    message = _message(request.words, request, None)
    hearing.hear(message)
    is_a_test = shares.are_of_a_test(message.rates) and not message.tokens.has(Cue.WISH, Cue.CLAIM)
    return is_a_test or telling.is_a_story(message)


def _message(words: str, request: Request, columns: Sequence[ColumnNames] | None) -> Message:
    """Only so much of it is read, which bounds the time that any text can take."""
    tokens = tokenise(words[:LONGEST_READ], request.language)
    surplus = [*tokens.numbers[MOST_NUMBERS:][:1], *tokens[MOST_TOKENS:][:1]]
    end = min((each.start for each in surplus), default=LONGEST_READ)
    read = Span(each for each in tokens if each.start < end)
    return Message(words[:end], read, request.language, columns, has_counts=bool(request.typed))


def _told_in_counts(messages: Sequence[Message], request: Request) -> Typed:
    for message in messages:
        hearing.set_aside(message)
    if "counts" not in request.options:
        return tuple(filter(None, [telling.from_counts(messages)]))
    for token in (each for message in messages for each in message.tokens.numbers if each.is_count):
        token.is_spent = True  # the user chose between two readings of them
    return ()


def _use(message: Message, use_cases: UseCases, known: str | None) -> dict[str, str]:
    """Which mistake is worse stands in for a use, and beside one it chooses the lead."""
    named = use_cases.named_in(message.text) or use_cases.named_in(_background([message]) if message.options else "")
    # With the other class as the positive one, a use's nouns would name each class wrongly.
    is_turned = tokenise(message.options.get("positive", ""), message.language).has(Cue.OTHER_CASE)
    found = {"use": named[0].key} if len(named) == 1 and not is_turned else {}
    if message.worse is None:
        return found
    general, *leads = _BY_WORSE_MISTAKE[message.worse]
    use_case = use_cases.by_key.get(found.get("use") or known or "")
    if use_case is None or use_case.key in BY_MISTAKE:
        return {"use": general}
    return found if use_case.lead in leads else {**found, "metric": leads[0]}


def _as_talk(messages: Sequence[Message]) -> Understood:
    tokens = messages[-1].tokens
    claims = [(rate.key, rate.value) for message in messages for rate in message.rates]
    unnamed = [
        ("accuracy", each.value) for each in tokens.numbers if each.kind is Kind.SHARE and 0.5 <= each.value <= 1
    ]
    is_a_sentence = len(tokens) >= FEWEST_IN_A_SENTENCE and 2 * sum(each.is_known for each in tokens) > len(tokens)
    return Understood(
        about=tuple(talk.topics(tokens)),
        claims=tuple(claims or unnamed),
        asks_which_metric=tokens.has(Cue.WHICH_METRIC),
        asks_how_many=tokens.has(Cue.HOW_MANY),
        asks_for_help=is_a_sentence or tokens.has(Cue.HELP, Cue.GREETING, Cue.THANKS),
    )


def _account(
    said: Sequence[Said], messages: Sequence[Message], use_cases: UseCases, *, is_compiled: bool
) -> Understood:
    about = [each.entry.metric or "" for message in messages for each in message.tokens.metrics]
    left = [
        each
        for own, message in zip(said, messages, strict=True)
        for each in leftovers.find(message, use_cases.names.vocabulary, has_options=bool(own.options.keys() - {"lang"}))
    ]
    return Understood(
        is_compiled=is_compiled,
        is_rounded=messages[-1].is_rounded,
        needs_a_file=any(message.needs_a_file for message in messages),
        wants_a_report=any(message.tokens.has(Cue.REPORT) for message in messages),
        quotes=tuple(shorten(each.quote.replace("|", "/"), LONGEST_QUOTE) for each in left),
        likeliest=tuple(each.likeliest for each in left if each.likeliest),
        about=tuple(dict.fromkeys(about)),
        explains=any(message.tokens.has(Cue.MEANING) for message in messages),
    )


def _background(messages: Sequence[Message]) -> str:
    """The clauses that nothing was made of, which may yet name a use."""
    clauses = [(message, clause) for message in messages for clause in message.tokens.clauses]
    return ", ".join(message.quote(clause) for message, clause in clauses if len(clause.unspent) == len(clause))
