"""One message while it is being read: its tokens, what it is about, and the options that it has come to."""

from collections.abc import Mapping, Sequence

from bot.request.sentences.tokens import Kind, Span, Token
from metrics.records import Struct, field

_COMPLEMENTS = {"fnr": "recall", "fpr": "specificity", "false_discovery": "precision", "error": "accuracy"}


class ColumnNames(Struct, frozen=True):
    """What a sentence may call a column of the file, and what is in it."""

    name: str
    values: Sequence[str] = ()  # if they are few
    own_words: Sequence[str] = ()  # those that say more than its role: forest, in forest_prob
    is_truth: bool = False
    is_model: bool = False
    is_score: bool = False
    is_numeric: bool = False
    is_time: bool = False

    @property
    def is_feature(self) -> bool:
        return not (self.is_truth or self.is_model)


class Share(Struct, frozen=True):
    key: str  # of a metric, or "prevalence"
    value: float
    used: Span

    @property
    def as_a_floor(self) -> "Share":
        """A miss rate of 10% is a recall of 90%."""
        return Share(_COMPLEMENTS[self.key], 1 - self.value, self.used) if self.key in _COMPLEMENTS else self


class Message(Struct):
    text: str
    tokens: Span
    language: str  # of the reply
    columns: Sequence[ColumnNames] | None  # None without a file
    has_counts: bool
    earlier: Mapping[str, str] = field(default_factory=dict)  # the options that the conversation had come to
    is_a_follow_up: bool = False
    options: dict[str, str] = field(default_factory=dict)  # an empty value takes one back
    rates: list[Share] = field(default_factory=list)  # stated with nothing to check them on
    worse: str | None = None  # the mistake that is said to matter more, or "equal"
    is_rounded: bool = False  # it told counts through percentages
    needs_a_file: set[Token] = field(default_factory=set)
    likeliest: dict[Token, dict[str, str]] = field(default_factory=dict)  # for words too unclear to act on

    @property
    def has_results(self) -> bool:
        return self.has_counts or self.columns is not None

    @property
    def has_scores(self) -> bool:
        return any(column.is_score for column in self.columns or ())

    def set(self, name: str, value: str, *used: Token) -> bool:
        """A second value for one option is left unspent, and so comes to be quoted."""
        if self.options.get(name) not in (None, "", value):
            return False
        self.options[name] = value
        Span(used).spend()
        return True

    def add(self, name: str, condition: str, *used: Token) -> None:
        """To an option that is a list."""
        self.options[name] = ",".join(filter(None, (self.options.get(name), condition)))
        Span(used).spend()

    def quote(self, span: Span) -> str:
        return self.text[min(token.start for token in span) : max(token.end for token in span)]


def written(number: Token) -> str:
    return percent(number.value) if number.kind is Kind.SHARE else figure(number.value)


def percent(share: float) -> str:
    return f"{figure(share * 100)}%"


def figure(value: float) -> str:
    """With no digit that would pass for a thousands group."""
    text = f"{round(value, 10):.10f}".rstrip("0").rstrip(".")
    return f"{text}0" if text[-4:-3] == "." and value >= 1 else text
