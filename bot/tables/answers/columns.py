"""Which columns hold an LLM's answers. Each gives way to a column of the labels that they state."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

import polars as pl

from bot.limits import MAX_MODELS
from bot.reading import BLANK, REFUSED, UNREADABLE
from bot.request.request import TableOptions
from bot.tables.answers.candidates import LABELLER, LONGEST_LABEL, Candidates
from bot.tables.answers.counting import READ, STATED
from bot.tables.answers.stated import Reader
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import Column, without
from bot.tables.columns.survey import Survey
from bot.tables.counting import filters
from bot.tables.formats.sheets import LONGEST_SAMPLED
from bot.tables.layout.table import Table
from bot.tables.roles.decision import NONE, ask
from bot.tables.values import labels
from metrics.records import Struct, replace

ROWS_TRIED = 300
LEAST_READ = 0.5  # of a column's answers, unless the user named it
LEAST_READ_OF_WORDY = 0.2
SAME_ANSWERS = 0.97  # this much agreement makes a column of labels the answers' own, already parsed
MOSTLY_BLANK = 0.5  # a model with so many blanks may not have been asked about every row


class _Trial(Struct, frozen=True):
    reader: Reader
    truth: Column
    found: pl.Series  # for the first rows
    share: float  # of the answers that are not blank, those with a label


def with_stated_labels(table: Table, columns: Sequence[Column], found: Candidates, asked: TableOptions) -> list[Column]:
    made, rivals = {}, found.plain
    for column in found.wordy[:MAX_MODELS]:
        cells = _first_answers(column, table)
        trials = (_tried(cells, reader, truth) for truth in found.truths for reader in _readers(truth, asked.rename))
        least = 0 if asked.predicted else LEAST_READ
        best = _best([each for each in trials if each and each.share > least])
        if best is None:
            continue
        rivals = without(rivals, [best.truth])
        if asked.predicted or not any(_is_parsed_copy(each, best) for each in rivals):
            is_unasked = _is_unasked(column, best.truth, cells, found, asked)
            made[column] = _stand_in(column, best, _with_every_class(best, table), is_unasked)
    if made and not asked.predicted:  # the models whose answers needed no reading are still their rivals
        made |= {each: replace(each, hint=replace(each.hint, role=Role.PREDICTED)) for each in rivals}
    return [made.get(column, column) for column in columns]


def _first_answers(column: Column, table: Table) -> pl.Series:
    """The sample cuts long cells short, and a long answer often ends with its label."""
    if column.name in table.unsampled or max(map(len, column.distinct), default=0) >= LONGEST_SAMPLED - 10:
        first = table.rows.select(pl.col(column.id).cast(pl.String)).head(min(ROWS_TRIED, len(column.values)))
        return first.collect().to_series().fill_null("")
    return pl.Series(column.values, dtype=pl.String)


def _readers(truth: Column, renames: Sequence[str]) -> Iterator[Reader]:
    """The answers may use the words on either side of rename=, or the truth's, or just yes and no."""
    own = _spellings(truth.values)
    # The truth's own name is a cue too, as in "toxic: yes".
    cues = [" ".join(truth.hint.rest)] if truth.hint.rest and not truth.hint.says(LABELLER) else []
    sides = list(zip(*(pair.rpartition(":")[::2] for pair in renames), strict=True))
    for kept, dropped in (sides, sides[::-1]) if sides else ():
        gone = set(map(labels.key, dropped))
        yield Reader(_spellings([*kept, *(label for label in own if labels.key(label) not in gone)]), cues)
    yield Reader(own, cues)
    if len(own) == 2:
        yield Reader(("yes", "no"), cues)


def _spellings(values: Sequence[str]) -> tuple[str, ...]:
    by_key = {key: raw for raw, key in sorted(labels.keys_in(values).items()) if key}
    return tuple(labels.bare(by_key[key]) for key in sorted(by_key))


def _tried(cells: pl.Series, reader: Reader, truth: Column) -> _Trial | None:
    """None if the column needs no reading, or this reader makes little of the cells that do."""
    keys, distinct = set(map(labels.key, reader.classes)), cells.unique(maintain_order=True).to_list()
    wordy = list(islice((c for c in distinct if Candidates.is_wordy(c) and labels.key(c) not in keys), ROWS_TRIED))
    lists = sum(all(labels.key(part) in keys for part in re.split("[,;|]", cell.strip("[](){}"))) for cell in wordy)
    if not keys or 2 * lists >= len(wordy):  # several labels a row, or ranked guesses
        return None
    found = reader.read(cells)
    of_wordy = found.filter(cells.is_in(wordy))
    if (of_wordy != UNREADABLE).sum() < LEAST_READ_OF_WORDY * len(of_wordy):
        return None
    answered = found.filter(cells != "")
    return _Trial(reader, truth, found, int((~answered.is_in([REFUSED, UNREADABLE])).sum()) / len(answered))


def _best(trials: Sequence[_Trial]) -> _Trial | None:
    """The first that reads about as much as any, since they come in order of preference."""
    most = max((each.share for each in trials), default=0)
    return next((each for each in trials if each.share >= 0.8 * most), None)


def _is_parsed_copy(plain: Column, trial: _Trial) -> bool:
    stated = [None if each in (REFUSED, UNREADABLE) else labels.key(each.removeprefix(READ)) for each in trial.found]
    pairs = [(own, other) for own, other in zip(stated, plain.keys, strict=False) if own and other]
    return sum(own == other for own, other in pairs) >= SAME_ANSWERS * len(pairs)


def _with_every_class(trial: _Trial, table: Table) -> Reader:
    """A rare class may be missing from the sample."""
    reader, truth = trial.reader, trial.truth
    if len(table.sample) >= table.length or reader.classes != _spellings(truth.values):
        return reader
    every = [label for label in Survey(table).sizes(truth) if len(label) <= LONGEST_LABEL]
    return Reader(_spellings([*reader.classes, *every]), reader.own_cues)


def _is_unasked(column: Column, truth: Column, cells: pl.Series, found: Candidates, asked: TableOptions) -> pl.Expr:
    """A blank beside a truth is a failure to answer, unless another column takes turns with this or the user says."""

    def is_blank(each: Column) -> pl.Expr:
        return pl.col(each.id).cast(pl.String).fill_null("").str.strip_chars() == ""

    def takes_turns(other: Column) -> bool:
        return bool(other.distinct) and not any(map(all, zip(column.values, other.values, strict=True)))

    ignores_blanks = filters.ignores_blanks(asked.ignore)
    if ignores_blanks or any(map(takes_turns, without(found.wordy, [column]))):
        return is_blank(column)
    answers = [cell for cell, label in zip(cells, truth.values, strict=False) if label]
    can_ask = ignores_blanks is None and NONE not in truth.counts  # where ignore=none would leave out a class
    if can_ask and answers.count("") > MOSTLY_BLANK * len(answers):
        ask("which_blank_answers", "ignore", [BLANK, NONE], name=column.name)
    return is_blank(column) & is_blank(truth)


def _stand_in(column: Column, trial: _Trial, reader: Reader, is_unasked: pl.Expr) -> Column:
    answer = pl.col(column.id).cast(pl.String)
    stated = answer.map_batches(partial(_read_each_once, reader), pl.String, is_elementwise=True)
    # A repeat of the header, and a blank line, must still look like one.
    made = pl.when(is_unasked | (answer == column.name)).then(answer).otherwise(stated)
    values = ["" if each in (REFUSED, UNREADABLE) else each.removeprefix(READ) for each in trial.found]
    values += [""] * (len(column.values) - len(values))
    found = Column.made_from([column], column.name, STATED, made, values=values)
    return replace(found, hint=replace(column.hint, role=Role.PREDICTED))


def _read_each_once(reader: Reader, answers: pl.Series) -> pl.Series:
    if answers.head(ROWS_TRIED).n_unique() > ROWS_TRIED // 2:
        return reader.read(answers)
    distinct = answers.unique()
    return answers.replace_strict(distinct, reader.read(distinct), return_dtype=pl.String)
