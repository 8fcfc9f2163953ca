"""The label that an answer states, if it states just one.

An answer is searched for ways of stating a label, from the most explicit down. The first kind that it has decides,
and only if all of that kind agree. Each search runs over a whole column, and only on the answers that are still unread.
"""

import re
import tomllib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import polars as pl

from bot.reading import REFUSED, UNREADABLE
from bot.tables import labels
from bot.tables.answers.counting import READ

CUES = tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))
# Markup and quotes go, which leaves **Label:** spam as plain as Label: spam. A key of JSON ends in two colons.
_TIDY = {'":': "::", "':": "::", "\\n": "\n", "_": " ", "\t": " ", "\u00a0": " ", "：": ": ", "，": ", ", "。": ". "}
_TIDY |= dict.fromkeys(("isnt", "isn't", "isn’t"), "is not") | dict.fromkeys("*`\"'‘’“”«»\r$\\", "")
_THINKING = r"(?s)<think(?:ing)?>.*?(?:</think(?:ing)?>|$)"
_LISTED_OBJECTS = r"::\s*\[\s*\{[^\]]*\}\s*,\s*\{[^\]]*\]"  # as runners-up are, or a verdict for each criterion
_EDGE = r"(?-u:\b)"  # a Unicode word boundary would take the regex engine off its fast path
_OPEN = r"[\s#>(\[{<•]*"


def phrases(listed: str) -> list[str]:
    return [" ".join(each.split()) for each in listed.split(",")]


def _any_of(words: Iterable[str]) -> str:
    """The longest first, so that "not spam" is found before "not"."""
    ordered = sorted(set(words), key=lambda word: (-len(word), word))
    return "(?:" + "|".join("[ -]?".join(map(pl.escape_regex, word.split(" "))) for word in ordered) + ")"


def _cue(*names: str, section: Mapping[str, str] = CUES) -> str:
    return _any_of(each for name in names for each in phrases(section[name]))


def _tidied(lower: pl.Series) -> pl.Series:
    return lower.str.replace_many(_TIDY, leftmost=True).str.strip_chars()


@dataclass(frozen=True)
class Reader:
    classes: tuple[str, ...]
    own_cues: Collection[str] = ()  # such as the name of the truth's column
    # What each piece such as "answer: yes." means, by search. They are few, and a file comes in many small batches.
    _known: dict[str, dict[str, str | None]] = field(default_factory=dict, init=False, repr=False)

    def read(self, answers: pl.Series) -> pl.Series:
        """Each answer's label, marked with READ unless the answer is that label alone; or REFUSED, or UNREADABLE."""
        lower = answers.cast(pl.String).fill_null("").str.strip_chars().str.to_lowercase()
        found = lower.replace_strict({each.lower(): each for each in self.classes}, default=None)
        unread, whole = found.is_null().arg_true(), _tidied(lower)
        text = whole.gather(unread).str.replace_all(self._unsaid, " ").str.strip_chars()
        for ways in self._ways:
            if text.is_empty():
                break
            stated = self._stated(text, ways)
            if ways is self._ways[-1]:
                stated = stated.set(self._has_rival(text, stated), None)
            is_read = stated.is_not_null()
            found = found.scatter(unread.filter(is_read), stated.filter(is_read))
            text, unread = text.filter(~is_read), unread.filter(~is_read)
        left = (
            pl.when(pl.lit(whole.gather(unread)).str.contains(_REFUSAL))
            .then(pl.lit(REFUSED))
            .otherwise(pl.lit(UNREADABLE))
        )
        return found.scatter(unread, pl.select(left).to_series()) if len(unread) else found

    @cached_property
    def _label_of(self) -> dict[str, str]:
        """Every way of writing a class, tidied."""
        own = dict(zip(_tidied(pl.Series(self.classes).str.to_lowercase()), self.classes, strict=True))
        own = {" ".join(re.split(r"(?<=\w)-(?=\w)| +", written)): label for written, label in own.items() if written}
        keys = {labels.key(label): label for label in self.classes}
        others: dict[str, str] = {}
        for name, listed in CUES["same"].items():
            words = phrases(listed)
            alike = {own[word] for word in words if word in own} | (
                {keys[name]} if keys.keys() == {"0", "1"} >= {name} else set()
            )
            others |= dict.fromkeys(words, alike.pop()) if len(alike) == 1 else {}
        return (
            others | {key: label for key, label in keys.items() if labels.is_number(key) and label[-1].isdigit()} | own
        )

    @cached_property
    def _unsaid(self) -> str:
        """Reasoning that is set apart, clauses of doubt or refusal, and the answers of others."""
        declining = rf"(?:^(?:no|tidak)[,.] [a-z, ]{{0,15}})?{_UNABLE}"  # "No, I cannot help" is no verdict
        doubt = rf"(?:{_EDGE}{_cue('doubts')}|{declining}){_EDGE}[^.,;:!?\n]*"
        return rf"{_THINKING}|{_LISTED_OBJECTS}|{doubt}|{_EDGE}{_cue('others')} ?{_cue('cues')}{_EDGE}"

    @cached_property
    def _ways(self) -> list[list[str]]:
        """Patterns in three ranks. In each, a label is the group "label" and must be followed by an end."""
        every, is_short = list(self._label_of), re.compile(r".|[-+\d.]+").fullmatch
        yes_or_no = [word for name in "01" for word in phrases(CUES["same"][name]) if word in every]
        short, words = [each for each in every if is_short(each)], [each for each in every if not is_short(each)]
        letters = [each for each in short if each.isalpha()]
        telling = [each for each in words if each not in ("yes", "no", "ya", "iya", "tidak")]
        cue = rf"{_EDGE}{_any_of([*phrases(CUES['cues']), *self.own_cues])}"
        link = rf"(?: *[:=]+| +[-–—] | {_cue('links')}:?|[ #]*\n){_OPEN}"
        final, said = _cue("final"), self._said
        start = rf"^{_OPEN}(?:{_cue('lead_ins')}[,.!:] +)?"
        last_word = [
            rf"(?:{_EDGE}{final} {cue}|{cue} {final}){link}{said(every)}",
            rf"{cue}::[\s\[]*{said(every)}",
            rf"(?:boxed\{{(?:text\{{)?|\[\[|<{cue}>|\[{cue}\])\s*{said(every)}",
        ]
        stated = [
            rf"(?:{cue}{link}|{_EDGE}{_cue('headings')} *:{_OPEN}){said(every)}",
            rf"{start}{self._said(words, is_opening=True)}",
            rf"{start}{_label(yes_or_no)} {_cue('after_yes_or_no')}{_EDGE}",
            rf"(?:\n|{_EDGE}{_cue('lead_ins')},|[.!] ){_OPEN}{_label(words)}[\s.!)\]]*$",
            rf":: *{_label(words)}\s*(?:[,}}]|$)",
        ]
        verb = rf"{_EDGE}(?:{_cue('verbs')}|{_cue('naming')}(?: [a-z]+){{0,4}} as) "
        implied = [
            rf"{verb}{said(telling)}",
            rf"{verb}(?P<negation>not )?an? {_label(telling)} [a-z]+(?:[.!]|$)",
            rf"{start}{_label(short)}(?:\.0+)?(?:[.\s)\]]*$| *\n|[)\]:,] | [-–—(]|/\d| {_cue('reasons')})",
            rf"{start}{_label(letters)}\. ",
            rf"{_EDGE}{_cue('links')}:?\s+\(?{_label(letters)}\)",
            rf"\n{_OPEN}{_label(short)}[\s.)\]]*$",
        ]
        return [[each for each in ways if _label([]) not in each] for ways in (last_word, stated, implied)]

    def _said(self, words: Collection[str], *, is_opening: bool = False) -> str:
        """A label that stands alone. One that goes on to a second, as "yes or no" does, is caught as a pair."""
        any_label, yes_or_no = _any_of(self._label_of), _cue("0", "1", section=CUES["same"])
        before = rf"(?:{_cue('fillers')} )??(?:(?P<negation>{_cue('negations')}) (?:an? )?)??[(\[]?"
        between = "[,|]" if all(map(labels.is_number, self.classes)) else "[,/|]"  # 4/5 is four out of five
        pair = rf"(?:[ ,]*{_cue('alternatives')} | ?{between} ?){any_label}(?: ?[^\w ]|$)"
        # As in "Positive: 0.2" and "Spam: no", where the label is only a heading.
        valued = rf" *[:=]+ *(?:\d|{yes_or_no}{_EDGE})" if is_opening else r" *= *\d"
        hedged = rf", {_cue('contrasts')} (?:also |juga )?{any_label}{_EDGE}"
        end = rf"[.,](?:\D|$)| *(?:[\n;:!()\]}}<]|$)| +[-–—] |[–—]|/\d| {_cue('reasons')}{_EDGE}"
        return rf"{before}{_label(words)}(?:\.0+)?(?:(?P<void>{pair}|{valued}|{hedged})|{end})"

    def _stated(self, text: pl.Series, ways: list[str]) -> pl.Series:
        """Null where no way is found, and UNREADABLE where those found disagree."""
        found = text.str.extract_all("|".join(re.sub(r"\(\?P<\w+>", "(?:", each) for each in ways))
        pieces = found.to_frame("piece").with_row_index().filter(found.list.len() > 0).explode("piece")
        distinct, known = pieces["piece"].unique().to_list(), self._known.setdefault(ways[0], {})
        if new := [piece for piece in distinct if piece not in known]:
            known |= zip(new, self._meant(pl.Series(new), ways), strict=True)
        meant = pl.col("piece").replace_strict({piece: known[piece] for piece in distinct}, return_dtype=pl.String)
        by_row = pieces.select("index", label=meant).drop_nulls().group_by("index")
        agreed = by_row.agg(low=pl.col("label").min(), high=pl.col("label").max()).select(
            "index", pl.when(pl.col("low") == pl.col("high")).then("low").otherwise(pl.lit(UNREADABLE))
        )
        return pl.repeat(None, len(text), dtype=pl.String, eager=True).scatter(*agreed)

    def _meant(self, pieces: pl.Series, ways: list[str]) -> pl.Series:
        """A negated label means the other of two classes, and nothing among more."""
        label_of = {word.replace(" ", ""): READ + label for word, label in self._label_of.items()}
        marked = [READ + label for label in self.classes]
        opposite = dict(zip(marked, marked[::-1], strict=True)) if len(marked) == 2 else {}
        found = []
        for way in ways:
            parts = pieces.str.extract_groups(f"^(?:{way})").struct.unnest()
            has = {
                name: pl.col(name).is_not_null() if name in parts else pl.lit(value=False)
                for name in ("void", "negation")
            }
            word = pl.col("label").str.replace_all(r"(?:(\w)-| )", "$1")
            label = word.replace_strict(label_of, default=None, return_dtype=pl.String)
            other = label.replace_strict(opposite, default=None, return_dtype=pl.String)
            found.append(
                parts.select(
                    pl.when(~has["void"]).then(pl.when(has["negation"]).then(other).otherwise(label))
                ).to_series()
            )
        return pl.select(pl.coalesce(map(pl.lit, found))).to_series()

    def _has_rival(self, text: pl.Series, stated: pl.Series) -> pl.Series:
        """A label that is only implied gives way if the answer mentions another."""
        words = [word for word in self._label_of if len(word) > len("yes") and word != "tidak"]
        if not words or stated.null_count() == len(stated):
            return stated.is_null()
        mention = rf"{_EDGE}(?:(?P<negation>{_cue('negations')}) (?:an? )?)??{_label(words)}{_EDGE}"
        mentioned = self._stated(text.set(stated.is_null(), ""), [mention])
        return (mentioned != stated).fill_null(value=False)


def _label(words: Collection[str]) -> str:
    return f"(?P<label>{_any_of(words)})"


_UNABLE = rf"{_EDGE}{_cue('unable', section=CUES['refusals'])} (?:[a-z]+ )?{_cue('to_do', section=CUES['refusals'])}"
_REFUSAL = rf"(?:{_UNABLE}|{_EDGE}{_cue('phrases', section=CUES['refusals'])}){_EDGE}"
