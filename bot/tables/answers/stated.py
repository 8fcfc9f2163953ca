"""The label that an answer states, if it states just one.

An answer is searched for ways of stating a label, from the most explicit down. The first kind that it has decides,
and only if all of that kind agree. Each search runs over a whole column, and only on the answers that are still unread.
"""

import re
from collections.abc import Collection, Sequence

import polars as pl

from bot.reading import REFUSED, UNREADABLE
from bot.tables.answers.counting import READ
from bot.tables.answers.patterns import REFUSAL, UNSAID, Patterns, tidied


class Reader:
    def __init__(self, classes: tuple[str, ...], own_cues: Collection[str] = ()) -> None:
        """`own_cues` may stand before a label as "answer" does."""
        self.classes, self.own_cues, self._patterns = classes, own_cues, Patterns(classes, own_cues)
        # What each match such as "answer: yes." means, by search. They are few, and a file comes in many small batches.
        self._meanings: dict[str, dict[str, str | None]] = {}

    def read(self, answers: pl.Series) -> pl.Series:
        """Each answer's label, marked with READ unless the answer is that label alone; or REFUSED, or UNREADABLE."""
        lower = answers.cast(pl.String).fill_null("").str.strip_chars().str.to_lowercase()
        found = lower.replace_strict({each.lower(): each for each in self.classes}, default=None)
        unread, whole, patterns = found.is_null().arg_true(), tidied(lower), self._patterns
        text = whole.gather(unread).str.replace_all(UNSAID, " ").str.strip_chars()
        for ways in (patterns.last_word, patterns.stated, patterns.implied):
            label = self._search(text, ways)
            if ways is patterns.implied:  # which gives way if the answer mentions another label
                mentioned = self._search(text.set(label.is_null(), ""), patterns.mentioned)
                label = label.set((mentioned != label).fill_null(value=False), None)
            is_read = label.is_not_null()
            found = found.scatter(unread.filter(is_read), label.filter(is_read))
            text, unread = text.filter(~is_read), unread.filter(~is_read)
        is_refusal = whole.gather(unread).str.contains(REFUSAL)
        return found.scatter(unread.filter(is_refusal), REFUSED).fill_null(UNREADABLE)

    def _search(self, text: pl.Series, ways: Sequence[str]) -> pl.Series:
        """Null where no way is found, and UNREADABLE where those found disagree."""
        found = pl.repeat(None, len(text), dtype=pl.String, eager=True)
        if text.is_empty() or not ways:
            return found
        # Groups are slow to capture, so they wait for the distinct matches.
        matches = text.str.extract_all("|".join(re.sub(r"\(\?P<\w+>", "(?:", each) for each in ways))
        rows = matches.to_frame("match").with_row_index().filter(matches.list.len() > 0).explode("match")
        distinct, known = rows["match"].unique().to_list(), self._meanings.setdefault(ways[0], {})
        if new := [each for each in distinct if each not in known]:
            known |= zip(
                new, pl.select(pl.coalesce(self._meant(pl.Series(new), way) for way in ways)).to_series(), strict=True
            )
        label = pl.col("match").replace_strict({each: known[each] for each in distinct}, return_dtype=pl.String)
        by_row = rows.select("index", label=label).drop_nulls().group_by("index")
        ends = by_row.agg(low=pl.col("label").min(), high=pl.col("label").max())
        agreed = pl.when(pl.col("low") == pl.col("high")).then("low").otherwise(pl.lit(UNREADABLE))
        return found.scatter(*ends.select("index", agreed))

    def _meant(self, matches: pl.Series, way: str) -> pl.Series:
        """A negated label means the other of two classes, and nothing among more."""
        marked = [READ + label for label in self.classes]
        opposite = dict(zip(marked, marked[::-1], strict=True)) if len(marked) == 2 else {}
        label_of = {word.replace(" ", ""): READ + label for word, label in self._patterns.label_of.items()}
        groups = matches.str.extract_groups(f"^(?:{way})").struct.unnest()
        word = pl.col("label").str.replace_all(r"(\w)-| ", "$1")
        label = word.replace_strict(label_of, default=None, return_dtype=pl.String)
        if "negation" in groups:
            other = label.replace_strict(opposite, default=None, return_dtype=pl.String)
            label = pl.when(pl.col("negation").is_null()).then(label).otherwise(other)
        return groups.select(pl.when(pl.col("void").is_null()).then(label) if "void" in groups else label).to_series()
