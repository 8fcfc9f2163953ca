"""Printed reports whose matrix is lost, with the options that can still apply to them."""

from bot.errors import InputError
from bot.reading import Note, Reading
from bot.request.request import TableOptions
from bot.tables.roles.decision import ask
from bot.tables.sources import Source
from bot.tables.values import labels
from metrics.values import Cells, Counts, Summary

_NEED_ROWS = ("order", "by", "rename", "ignore", "weight", "subject", "fold", "time", "id", "where")


def read(source: Source, asked: TableOptions) -> tuple[dict[str, Summary | Counts], Reading]:
    assert source.counted
    if option := next((option for option in _NEED_ROWS if getattr(asked, option)), None):
        raise InputError("needs_rows", name=option)
    results = source.counted.summaries
    if asked.model and asked.model in results:
        results = {asked.model: results[asked.model]}
    rows = sum(each.rows for summary in results.values() for each in summary.classes)
    if asked.positive is None:
        return dict(results), Reading(source.notes, is_pasted=source.is_pasted, used=rows)
    notes = (*source.notes, Note("positive_asked", {"label": asked.positive}))
    counts = {name: _against_rest(summary, asked.positive) for name, summary in results.items()}
    return dict(counts), Reading(notes, positive=asked.positive, is_pasted=source.is_pasted, used=rows)


def _against_rest(summary: Summary, positive: str) -> Counts:
    own = next((each for each in summary.classes if labels.key(each.name) == labels.key(positive)), None)
    if own is None:
        ask("no_such_positive", "positive", [each.name for each in summary.classes], value=positive)
    if own is None or own.hits is None or own.flagged is None:
        raise InputError("needs_rows", name="positive")
    total = sum(each.rows for each in summary.classes)
    return Counts.of(Cells.from_margins(tp=own.hits, positives=own.rows, flagged=own.flagged, total=total))
