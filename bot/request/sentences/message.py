"""One message while it is being read: its tokens, what it is about, and the options that it has come to."""

from collections.abc import Mapping, Sequence

from bot.request import conditions
from bot.request.sentences.cues import Cue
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
    names_models: bool = False  # its values say whose result each row is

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
    unread: str  # the rest of a text that was too long
    tokens: Span
    typed: Mapping[str, str]  # the options that stood in it as `name=value`
    language: str  # of the reply
    columns: Sequence[ColumnNames] | None  # None without a file
    has_counts: bool
    matrix_size: int  # the classes of a typed matrix, or 0
    earlier: Mapping[str, str] = field(default_factory=dict)  # the options that the conversation had come to
    is_a_follow_up: bool = False
    options: dict[str, str] = field(default_factory=dict)  # an empty value takes one back
    rates: list[Share] = field(default_factory=list)  # stated with nothing to check them on
    worse: str | None = None  # "fn" or "fp": the mistake that is said to matter more
    is_rounded: bool = False  # it told counts through percentages
    needs_a_file: set[Token] = field(default_factory=set)
    passed_over: list[Span] = field(default_factory=list)  # words to quote, though they or their clause are spent
    likeliest: dict[Token, dict[str, str]] = field(default_factory=dict)  # for words too unclear to act on

    @property
    def has_results(self) -> bool:
        return self.has_counts or self.columns is not None

    @property
    def has_scores(self) -> bool:
        """Such as can be cut. Among many classes a lone score is only the confidence in the answer."""
        return sum(column.is_score for column in self.columns or ()) > (1 if self.classes > 2 else 0)

    @property
    def classes(self) -> int:
        return max((len(column.values) for column in self.columns or () if column.is_truth), default=0)

    @property
    def background(self) -> str:
        """The clauses that nothing was made of, which may yet name a use."""
        return ", ".join(self.quote(clause) for clause in self.tokens.clauses if clause.is_untouched)

    def set(self, name: str, value: str, *used: Token) -> bool:
        """A second value for one option, or a number that is denied, is left unspent and so comes to be quoted."""
        if self.options.get(name) not in (None, "", value) or any(map(self._is_denied, used)):
            return False
        self.options[name] = value
        Span(used).spend()
        return True

    def add(self, name: str, condition: str, *used: Token) -> None:
        """To an option that is a list."""
        self.options[name] = ",".join(filter(None, (self.options.get(name), condition)))
        Span(used).spend()

    def keep(self, column: ColumnNames, sign: str, values: Sequence[str], used: Span) -> None:
        """Only the rows that meet this condition."""
        self.add("where", conditions.write(column.name, sign, values), *used)

    def doubt(self, token: Token, likeliest: dict[str, str] | None = None) -> None:
        """Its clause is quoted unless the token is yet spent, with these options as a button."""
        self.likeliest[token] = likeliest or {}

    def is_a_question(self, clause: Span) -> bool:
        return self.text[clause[-1].end :].lstrip().startswith("?")

    def _is_denied(self, token: Token) -> bool:
        return token.is_number and self.tokens.clause_of(token).before(token, 1).has(Cue.NOT, Cue.EXCEPT)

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
