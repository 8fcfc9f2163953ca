"""Every option, declared once. Parsing, help, the examples in errors and the shell's quoting all read this table.

A language's own names for them are in its sentences.toml.
"""

from enum import Enum, auto

from metrics.records import Struct


class Kind(Enum):
    CODE = auto()  # one of a few fixed words
    NUMBER = auto()
    TEXT = auto()  # a name or a label, which may hold spaces
    LIST = auto()  # texts with commas between them
    CONDITIONS = auto()


class Scope(Enum):
    ANY = auto()
    CLASSES = auto()  # a table, or a typed matrix
    TABLE = auto()


class Option(Struct, frozen=True):
    name: str
    kind: Kind
    scope: Scope
    example: str
    topic: str | None  # its line in help, whose words are under help.topics in guide.toml

    @property
    def usage(self) -> str:
        return f"{self.name}={self.example}"


_TABLE = (
    Option("use", Kind.TEXT, Scope.ANY, "spam", None),
    Option("sensitivity", Kind.NUMBER, Scope.ANY, "99%", "rates"),
    Option("specificity", Kind.NUMBER, Scope.ANY, "99%", "rates"),
    Option("cost", Kind.NUMBER, Scope.ANY, "5", "cost"),
    Option("prevalence", Kind.NUMBER, Scope.ANY, "1%", "prevalence"),
    Option("actual", Kind.TEXT, Scope.TABLE, "label", "columns"),
    Option("predicted", Kind.LIST, Scope.TABLE, "guess", "columns"),
    Option("score", Kind.LIST, Scope.TABLE, "prob", "columns"),
    Option("positive", Kind.TEXT, Scope.CLASSES, "spam", "positive"),
    Option("where", Kind.CONDITIONS, Scope.TABLE, "age>=40,region:north", "where"),
    Option("weight", Kind.TEXT, Scope.TABLE, "w", "roles"),
    Option("subject", Kind.TEXT, Scope.TABLE, "patient", "roles"),
    Option("fold", Kind.TEXT, Scope.TABLE, "cv", "roles"),
    Option("model", Kind.TEXT, Scope.TABLE, "algorithm", None),
    Option("time", Kind.TEXT, Scope.TABLE, "date", None),
    Option("dates", Kind.CODE, Scope.TABLE, "day-first", None),
    Option("id", Kind.TEXT, Scope.TABLE, "case_id", None),
    Option("count", Kind.TEXT, Scope.TABLE, "n", None),
    Option("rows", Kind.CODE, Scope.CLASSES, "actual", None),
    Option("rename", Kind.LIST, Scope.TABLE, "0:ham,1:spam", "labels"),
    Option("ignore", Kind.LIST, Scope.TABLE, "unknown", "labels"),
    Option("sheet", Kind.TEXT, Scope.TABLE, "2", "labels"),
    Option("threshold", Kind.NUMBER, Scope.ANY, "0.3", "cut"),
    Option("min-recall", Kind.NUMBER, Scope.ANY, "90%", "cut"),
    Option("min-precision", Kind.NUMBER, Scope.ANY, "90%", None),
    Option("min-specificity", Kind.NUMBER, Scope.ANY, "90%", None),
    Option("top", Kind.NUMBER, Scope.ANY, "100", "cut"),
    Option("by", Kind.TEXT, Scope.TABLE, "region", "by"),
    Option("list", Kind.CODE, Scope.TABLE, "mistakes", "list"),
    Option("top-k", Kind.NUMBER, Scope.TABLE, "3", "classes"),
    Option("order", Kind.LIST, Scope.CLASSES, "low,medium,high", "classes"),
    Option("separator", Kind.TEXT, Scope.TABLE, "/", None),
    Option("metric", Kind.TEXT, Scope.ANY, "f1", "metric"),
    Option("require", Kind.CONDITIONS, Scope.ANY, "recall:90%", "require"),
    Option("baseline", Kind.TEXT, Scope.ANY, "old", None),
    Option("margin", Kind.NUMBER, Scope.ANY, "2%", None),
    Option("show", Kind.CODE, Scope.ANY, "working", None),
    Option("counts", Kind.NUMBER, Scope.ANY, "4,2,1,3", None),
    Option("unused", Kind.TEXT, Scope.ANY, "words", None),
    Option("lang", Kind.CODE, Scope.ANY, "id", None),
)
UNUSED = "unused"  # clauses that were not understood, which a button carries along so that its reply still says so
CUTS = ("threshold", "top", "min-recall", "min-precision", "min-specificity")
OPTIONS = {option.name: option for option in _TABLE}
