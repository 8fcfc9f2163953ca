"""The ways in which an answer states a label, as patterns over tidied text.

A pattern has the group "label". It may have "negation", and "void" for a match that only looks like a statement.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from pathlib import Path

import polars as pl
import tomli

from bot.tables.values import labels
from metrics.records import Struct

CUES = tomli.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))
# Markup and quotes go, which leaves **Label:** spam as plain as Label: spam. A key of JSON ends in two colons.
# A line break is doubled, so that one match can end with it and the next begin with it.
_TIDY = dict.fromkeys(('":', "':"), "::") | dict.fromkeys(("\\n", "\n"), "\n\n") | dict.fromkeys("_\t\u00a0", " ")
_TIDY |= {"：": ": ", "，": ", ", "。": ". "} | dict.fromkeys(("isnt", "isn't", "isn’t"), "is not")
_TIDY |= dict.fromkeys("*`\"'‘’“”«»\r$\\", "")
_EDGE = r"(?-u:\b)"  # a Unicode word boundary would take the regex engine off its fast path
_OPEN = r"(?:[\s#>(\[{<•\p{So}\x{fe0f}]|- )*"  # brackets, bullets and emoji


def tidied(lower: pl.Series) -> pl.Series:
    return lower.str.replace_many(_TIDY, leftmost=True).str.strip_chars()


def _phrases(listed: str) -> list[str]:
    return [" ".join(each.split()) for each in listed.split(",")]


def _any_of(words: Iterable[str]) -> str:
    """The longest first, so that "not spam" is found before "not"."""
    ordered = sorted(set(words), key=lambda word: (-len(word), word))
    return "(?:" + "|".join("[ -]?".join(map(pl.escape_regex, word.split(" "))) for word in ordered) + ")"


def _cue(*names: str, section: Mapping[str, str] = CUES) -> str:
    return _any_of(each for name in names for each in _phrases(section[name]))


def _label(words: Collection[str]) -> str:
    return f"(?P<label>{_any_of(words)})"


def _with_labels(*patterns: str) -> list[str]:
    """Without those for a kind of label, such as letters, that these classes lack."""
    return [each for each in patterns if _label([]) not in each]


_YES_OR_NO = _cue("0", "1", section=CUES["same"])
_NEGATION = rf"(?:(?P<negation>{_cue('negations')}) (?:an? )?)??"
_START = rf"^{_OPEN}(?:{_cue('lead_ins')}[,.!:] +)?"
_LINK = rf"(?:(?: ?\([^)]{{1,20}}\))? *[:=]+| +[-–—] | {_cue('links')}:?|[ #]*\n){_OPEN}"
_END = rf"[.,](?:\D|$)| *(?:[\n;:!()\]}}<\p{{So}}]|$)| +[-–—] |[–—]|/\d| {_cue('reasons', 'units')}{_EDGE}"
_UNABLE = rf"{_EDGE}{_cue('unable', section=CUES['refusals'])} (?:[a-z]+ )?{_cue('to_do', section=CUES['refusals'])}"
_REST_OF_CLAUSE = rf"{_EDGE}[^.,;:!?\n]*"

REFUSAL = rf"(?:{_UNABLE}|{_EDGE}{_cue('phrases', section=CUES['refusals'])}){_EDGE}"
# What an answer holds without stating it.
UNSAID = "|".join(
    [
        r"<think(?:ing)?>(?s:.*?)(?:</think(?:ing)?>|$)",
        r"::\s*\[\s*\{[^\]]*\}\s*,\s*\{[^\]]*\]",  # a list of objects, such as runners-up
        rf"{_EDGE}{_cue('doubts')}{_REST_OF_CLAUSE}",
        rf"(?:^(?:no|tidak)[,.] [a-z, ]{{0,15}})?{_UNABLE}{_REST_OF_CLAUSE}",  # no, i cannot help
        rf"{_EDGE}{_cue('others')} ?{_cue('cues')}{_EDGE}",  # reference answer
    ]
)


class Patterns(Struct, frozen=True, dict=True):
    classes: tuple[str, ...]
    own_cues: Collection[str]

    @cached_property
    def label_of(self) -> dict[str, str]:
        """Every way of writing a class, tidied."""
        written = zip(tidied(pl.Series(self.classes).str.to_lowercase()), self.classes, strict=True)
        own = {" ".join(re.split(r"(?<=\w)-(?=\w)| +", text)): label for text, label in written if text}
        by_key = {labels.key(label): label for label in self.classes}
        found = {key: label for key, label in by_key.items() if labels.is_number(key) and label[-1].isdigit()}
        for name, listed in CUES["same"].items():
            alike = {own[word] for word in _phrases(listed) if word in own}
            if by_key.keys() == {"0", "1"} and name in by_key:
                alike.add(by_key[name])
            if len(alike) == 1:
                found |= dict.fromkeys(_phrases(listed), alike.pop())
        return found | own

    @cached_property
    def last_word(self) -> list[str]:
        cue, final, said = self._cue, _cue("final"), self._alone(self.label_of)
        return _with_labels(
            rf"(?:{_EDGE}{final} {cue}|{cue} {final}){_LINK}{said}",  # final answer: no
            rf"{cue}::[\s\[]*{said}",  # {"verdict": "no"}
            rf"(?:boxed\{{(?:text\{{)?|\[\[|<{cue}>|\[{cue}\])\s*{said}",  # \boxed{no}, [[4]], <answer>no
        )

    @cached_property
    def stated(self) -> list[str]:
        said, words = self._alone(self.label_of), self._words
        yes_or_no = [word for word in words if re.fullmatch(_YES_OR_NO, word)]
        return _with_labels(
            rf"(?:{self._cue}{_LINK}|{_EDGE}{_cue('headings')} *:{_OPEN}){said}",  # answer: spam
            rf"{_EDGE}{_cue('opinions')},? {said}",  # i would say yes
            rf"{_START}{self._alone(words, is_opening=True)}",  # yes, because
            rf"{_START}{_label(yes_or_no)} {_cue('after_yes_or_no')}{_EDGE}",  # yes it is
            rf"(?:\n|{_EDGE}{_cue('lead_ins')},? |[.!] ){_OPEN}{_label(words)}[\s.!)\]]*$",  # therefore, no.
            rf":: *{_label(words)}\s*(?:[,}}]|$)",  # {"is_toxic": true}
        )

    @cached_property
    def implied(self) -> list[str]:
        telling, short = self._telling, [word for word in self.label_of if word not in self._words]
        particles, letters = set(self._words) - set(telling), [each for each in short if each.isalpha()]
        verb = rf"{_EDGE}(?:{_cue('verbs')}|{_cue('naming')}(?: [a-z]+){{0,4}} as) "
        grades = [word for word in self.label_of if labels.is_number(word)]
        graded = "(?: it| this| that| (?:this|the) [a-z]+)?"
        grading = rf"{_EDGE}{_cue('grading')}{graded}(?: as| at| an? {self._cue} of| {self._cue})? "
        return _with_labels(
            rf"{verb}{self._alone(telling)}",  # this is spam
            rf"{verb}(?P<negation>not )?an? {_label(telling)} [a-z]+(?:[.!]|$)",  # this is a spam message
            rf"{_START}{_label(telling)} {self._cue}[.\s]*$",  # positive sentiment
            rf"[,?] {_label(particles)}(?:[,.!]|$)",  # going by the text, yes.
            rf"[a-z] [a-z]+ [a-z]+: {_label(particles)}[.!]?$",  # no doubt about it: yes, unlike a field of a form
            rf"{grading}{self._alone(grades)}",  # i would rate this 4 out of 5
            rf"{_START}{_label(short)}(?:\.0+)?(?:[.\s)\]]*$| *\n|[)\]:,] | [-–—(]|/\d| {_cue('reasons')})",  # 4/5
            rf"{_START}{_label(grades)} {_cue('units')}(?:[.!,]|$)",  # 4 stars
            rf"{_START}{_label(letters)}\. ",  # b. paris, though "1. " begins a list
            rf"{_EDGE}{_cue('links')}:?\s+\(?{_label(letters)}\)",  # the capital is b) paris
            rf"\n{_OPEN}{_label(short)}[\s.)\]]*$",  # a last line of its own
        )

    @cached_property
    def mentioned(self) -> list[str]:
        """Anywhere at all, though "the correct answer" is no mention of "correct"."""
        return _with_labels(rf"{_EDGE}{_NEGATION}{_label(self._telling)}{_EDGE}(?P<void> {_cue('cues')})?")

    @property
    def _cue(self) -> str:
        return rf"{_EDGE}{_any_of([*_phrases(CUES['cues']), *self.own_cues])}"

    @cached_property
    def _words(self) -> list[str]:
        """Unlike numbers and letters, which also head the items of a list."""
        return [word for word in self.label_of if not re.fullmatch(r".|[-+\d.]+", word)]

    @property
    def _telling(self) -> list[str]:
        """The words that mean their class wherever they stand, as "no" does not."""
        return [word for word in self._words if word not in _phrases(CUES["particles"])]

    def _alone(self, words: Collection[str], *, is_opening: bool = False) -> str:
        """A label that ends its clause. It is void if another label follows, or a value as in "positive: 0.2"."""
        another = _any_of(self.label_of)
        between = "[,|]" if all(map(labels.is_number, self.classes)) else "[,/|]"  # 4/5 is four out of five
        pair = rf"(?:[ ,]*{_cue('alternatives')} | ?{between} ?){another}(?: ?[^\w ]|$)"
        hedged = rf", {_cue('contrasts')} (?:also |actually |juga )?{another}{_EDGE}"
        valued = rf" *[:=]+ *(?:\d|{_YES_OR_NO}{_EDGE})" if is_opening else r" *= *\d"
        label = rf"(?:{_cue('fillers')} )??{_NEGATION}[(\[]?{_label(words)}(?:\.0+)?"
        return rf"{label}(?:(?P<void>{pair}|{hedged}|{valued})|{_END})"
