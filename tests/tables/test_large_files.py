"""The ways in which many rows are read faster, and what they take for granted about Polars."""

import numpy as np
import polars as pl
import pytest

from bot import cli
from bot.tables.counting.stored import Store
from bot.tables.formats import delimited
from bot.tables.values.date_spellings import days_of
from tests.samples import counts, scored_rows, table

LINES = (["1,1"] * 4 + ["0,1"] * 2 + ["1,0"] + ["0,0"] * 3) * 10
UNTIDY = {
    "blank lines": ["actual,predicted", *LINES[:50], "", " ", ",", *LINES[50:], ""],
    "a title and a total": ["Results of the trial", "", "actual,predicted", *LINES, "Total,"],
    "quotes": ["actual,predicted", *(f'"{line[0]}","{line[2]}"' for line in LINES)],
    "short and long lines": ["actual,predicted", *LINES[:50], "1", "1,1,1", "1,", *LINES[50:]],
    "a second header": ["actual,predicted", *LINES[:50], "\ufeffactual,predicted", *LINES[50:]],
    "a group": ["actual,predicted,fold", *(f"{line},{at % 2}" for at, line in enumerate(LINES))],
}


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("lines", UNTIDY.values(), ids=UNTIDY)
def test_counting_equal_lines_first_changes_nothing(ask, write, monkeypatch, lines, ending):
    path = write(ending.join(lines))
    one_by_one, calls, distinct = ask(path), [], delimited._Rows.distinct
    monkeypatch.setattr("bot.tables.layout.table.WORTH_COUNTING_LINES", 0)
    monkeypatch.setattr(delimited._Rows, "distinct", lambda *given: calls.append(given) or distinct(*given))
    assert ask(path) == one_by_one
    assert calls
    assert counts(one_by_one) == (40, 20, 10, 30)


def test_lines_that_are_alike_only_near_each_other_are_not_counted_first(ask, write, monkeypatch):
    monkeypatch.setattr("bot.tables.layout.table.WORTH_COUNTING_LINES", 0)
    monkeypatch.setattr(delimited._Rows, "distinct", lambda *_: pytest.fail("nearly every line would be held"))
    lines = [f"{line},2026-03-01 10:{at // 10:02}" for at, line in enumerate(LINES)]
    assert counts(ask(write("\n".join(["actual,predicted,time", *lines])))) == (40, 20, 10, 30)


@pytest.mark.parametrize("gap", [None, 150])
def test_scores_stay_with_their_rows_from_batch_to_batch(ask, write, monkeypatch, gap):
    actual, scores = scored_rows(400)
    truth = ["" if at == gap else label for at, label in enumerate(actual)]
    written = write(table({"actual": truth, "a_prob": scores.round(3), "b_prob": (scores**2).round(1)}))
    at_once = ask(written, "fraud")
    monkeypatch.setattr("bot.tables.counting.scan.BATCH_ROWS", 37)
    in_batches = ask(written, "fraud")
    assert [counts(in_batches, model) for model in (0, 1)] == [counts(at_once, model) for model in (0, 1)]
    assert [each["p"] for each in in_batches["comparisons"]] == pytest.approx([c["p"] for c in at_once["comparisons"]])


def test_a_store_grows_past_the_lines_that_it_expected():
    store = Store(3, pl.Float64())
    for batch in ([0.2, 0.1], [0.4, 0.3], [0.6, 0.5]):
        store.add(pl.Series(batch), np.array([1, 0]))
    assert store.values.tolist() == [0.1, 0.2, 0.3, 0.4, 0.5, 0.6]


def test_a_clock_is_cut_off_at_the_right_place_after_wide_characters():
    days = days_of(pl.Series(["5\u00a0March\u00a02026 18:05", None]), "day-first")
    assert days.cast(pl.String).to_list() == ["2026-03-05", None]


def test_polars_still_heeds_its_undocumented_chunk_size(tmp_path, monkeypatch):
    """If this fails after an upgrade, measure the memory of a long, narrow CSV before widening the pin on Polars."""
    (path := tmp_path / "labels.csv").write_text("label\n" + "1\n" * 2_000_000)

    def longest_chunk(size):
        monkeypatch.setenv(cli.CSV_CHUNK_SIZE, str(size))
        lengths = pl.first().map_batches(
            lambda cells: pl.repeat(len(cells), len(cells), eager=True), pl.Int32, is_elementwise=True
        )
        return pl.scan_csv(path).select(lengths.max()).collect(engine="streaming").item()

    assert longest_chunk(2**15) <= 2**14 < longest_chunk(2**22)
