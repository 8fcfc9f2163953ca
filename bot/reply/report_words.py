"""What every section needs: the report, and words in the right language and nouns."""

from collections.abc import Mapping
from functools import cached_property

from bot.reading import BLANK, REFUSED, REST, UNREADABLE
from bot.request.request import Request
from bot.request.use_cases import BY_MISTAKE, UseCase, words_for
from bot.wording.catalogue import Words
from bot.wording.user_text import shorten
from metrics import Estimate, Goal, Report
from metrics.advice.findings import BROKEN
from metrics.measures.definitions import is_percentage
from metrics.measures.two_class import CLASSES
from metrics.records import Struct, replace
from metrics.report import ModelReport
from metrics.results.advice import Finding
from metrics.results.cuts import Recommended
from metrics.results.parts import GroupReport

LONGEST_LABEL = 28


class ReportWords(Struct, frozen=True, dict=True):
    report: Report
    request: Request
    use_case: UseCase | None
    everything: bool = False
    most_classes: int | None = None  # in one model's table, when everything is shown

    @cached_property
    def model(self) -> ModelReport:
        """The model that the reply is about: the only one, or the first in rank."""
        return self.report.ranked[0]

    @property
    def goal(self) -> Goal:
        return self.report.goal

    def about(self, name: str) -> "ReportWords":
        """The words for one result. A task has its own classes and its own lead; rival models share theirs."""
        return replace(self, report=self.report.of_task(name)) if self.report.advice.tasks else self

    def named(self, name: str) -> ModelReport:
        return self._by_name[name]

    @cached_property
    def _by_name(self) -> dict[str, ModelReport]:
        return {each.name: each for each in self.report.models}

    def about_model(self, name: str, sentence: str) -> str:
        """With the model's name before it, if there are several."""
        is_alone = len(self.report.models) == 1
        return sentence if is_alone else self.say("reply.compare.about", name=self.label(name), text=sentence)

    @property
    def has_labels(self) -> bool:
        return not self.report.advice.tasks and tuple(self.model.classes) != CLASSES

    @property
    def has_nouns(self) -> bool:
        return bool(self.use_case and self.use_case.said_in(self.request.language).positive)

    @cached_property
    def say(self) -> Words:
        words = words_for(self.use_case, self.request.language)
        if top_k := next((model.top_k for model in self.report.models if model.top_k), None):
            words = words.with_nouns({"k": [str(top_k)]})
        if self.has_nouns or not (self.has_labels and self.model.counts) or self.model.classes[0] in ("1", "True"):
            return words

        def noun(label: str) -> list[str]:
            kind = "other" if label == REST else "labelled"
            return [words(f"reply.{kind}_{form}", label=label) for form in ("case", "cases")]

        return words.with_nouns(dict(zip(CLASSES, map(noun, self.model.classes), strict=True)))

    @property
    def is_broken(self) -> bool:
        """Whether a finding says not to use the model as it stands, which other advice must not contradict."""
        return bool(self.findings(*BROKEN))

    def findings(self, *codes: str) -> list[Finding]:
        """Of the model that the reply is about, the most serious first."""
        return [each for each in self.report.advice.findings if each.code in codes and each.model == self.model.name]

    @property
    def better_cut(self) -> Recommended | None:
        """The recommended cut, unless it is the one in use."""
        found = self.model.recommended
        return found if found and found.action != "keep" else None

    def those_due(self, table: str, due: Mapping[str, object], **values: object) -> str:
        """The sentences of one of the catalogue's tables whose conditions hold."""
        return " ".join(self.say(f"{table}.{key}", **values) for key, holds in due.items() if holds)

    def figures(self, values: Mapping[str, float | None]) -> list[str]:
        return [f"{self.called(key)} {self.number(key, value)}" for key, value in values.items()]

    def label(self, name: str) -> str:
        special = {
            REST: "reply.rest",
            BLANK: "reply.blank",
            REFUSED: "reading.refused",
            UNREADABLE: "reading.unreadable",
        }
        return self.say(special[name]) if name in special else shorten(name, LONGEST_LABEL)

    def group(self, group: GroupReport) -> str:
        name = self.say("reply.pooled", count=group.pooled) if group.pooled else self.label(group.name)
        return f"{name} (+{group.joined})" if group.joined else name

    def sides(self, *, with_labels: bool = True) -> list[str]:
        """The positive and the negative class, in the use case's words and the file's."""
        general = [self.say.phrase("positive_row"), self.say.phrase("negative_row")]
        if not self.has_labels:
            return general
        own = [self.label(name) for name in self.model.classes]
        if not self.has_nouns and self.model.classes[0] != "1":
            return own
        if not with_labels:
            return general
        return [a if a.lower() == b.lower() else f"{a} ({b})" for a, b in zip(general, own, strict=True)]

    def name(self, key: str) -> str:
        return self.say(f"metrics.{key}.name")

    def called(self, key: str) -> str:
        """A metric's name as it stands inside a sentence."""
        return self.say(f"metrics.{key}.called")

    def number(self, key: str, value: float | None, digits: int = 1) -> str:
        if value is None:
            return self.say("reply.undefined")
        if is_percentage(key):
            return self.say.numbers.pct(value, digits)
        return self.say.numbers.plain(value) if key == "cost" or abs(value) >= 100 else self.say.numbers.fixed(value)

    def gap(self, key: str, difference: float) -> str:
        """A difference between two values of a metric."""
        if is_percentage(key):
            return self.say("reply.compare.points", gap=self.say.numbers.points(difference))
        return self.say.numbers.rough(difference)

    def gap_range(self, key: str, lead: Estimate) -> str:
        if lead.low is None or lead.high is None:
            return "–"
        write = self.say.numbers.points if is_percentage(key) else self.say.numbers.rough
        return self.say("reply.range", low=write(lead.low), high=write(lead.high))

    def amount(self, model: ModelReport, cell: float, total: float | None = None) -> str:
        """A cell of a matrix. A sum of weights would pass for cases, so it is given as a share of all the weight."""
        numbers = self.say.numbers
        return numbers.pct1(cell / (total or model.total)) if model.is_weighted else numbers.plain(cell)

    def ends(self, key: str, found: Estimate) -> tuple[str, str]:
        # A narrow interval in whole percents would seem not to hold its own value.
        digits = 0 if found.width >= 0.05 else 1 if found.width >= 0.002 else 2
        return self.number(key, found.low, digits), self.number(key, found.high, digits)

    def interval(self, key: str, found: Estimate) -> str:
        if found.low is None:
            return ""
        low, high = self.ends(key, found)
        if low == high and low[0] in "<>":
            return low
        return self.say("reply.range", low=low, high=high) if found.low < 0 else f"{low.removesuffix('%')}–{high}"

    def with_interval(self, key: str, found: Estimate) -> str:
        value, interval = self.number(key, found.value), self.interval(key, found)
        return f"{value} ({interval})" if interval else value

    def because(self, found: Estimate) -> str:
        return self.say(f"reply.because.{found.reason}")

    def clause(self, key: str, amount: str) -> str:
        """What a value of a metric means, in the user's nouns and to stand inside a sentence."""
        if "clause" in self.say.entry(f"metrics.{key}"):
            return self.say(f"metrics.{key}.clause", value=amount)
        return self.say("reply.clause", metric=self.called(key), value=amount)

    def why_it_leads(self) -> str:
        advice, metric = self.report.advice, self.called(self.report.advice.lead)
        if not (self.use_case and self.goal.lead_is_usual and advice.basis == "stated"):
            return self.say(f"reply.basis.{advice.basis}", metric=metric)
        if self.model.per_class and self.has_nouns:
            return self.say("reply.basis.no_class_fits", metric=metric)
        shape = "priced" if self.goal.cost else "mistake" if self.use_case.key in BY_MISTAKE else "use"
        return self.say(f"reply.basis.{shape}", metric=metric)
