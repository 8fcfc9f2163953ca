import gzip
import io

import pytest
import xlsxwriter

from tests.samples import ACTUAL, PREDICTED, stop, table


def workbook(fill):
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved) as book:
        fill(book.add_worksheet())
    return saved.getvalue()


@pytest.mark.parametrize(
    "pack",
    [bytes, gzip.compress, lambda _: workbook(lambda sheet: sheet.write_column(0, 0, [1] * 40_000))],
    ids=["csv", "gzip", "xlsx"],
)
def test_size_is_counted_unpacked(score, monkeypatch, pack):
    monkeypatch.setenv("CONFUSION_MAX_FILE_MB", "1")
    error = score(pack(b"actual,predicted\n" + b"1,1\n" * 300_000))["error"]
    assert error["code"] == "file_too_large"
    assert "1 MB" in error["message"]


def test_a_far_corner_cell_is_refused_before_the_sheet_is_loaded(score):
    assert (
        stop(score(workbook(lambda sheet: [sheet.write(0, 0, 1), sheet.write(1_000_000, 4000, 1)])))
        == "sheet_too_large"
    )


@pytest.mark.parametrize("start", ["", "actual,predicted\n1,1\n"])
def test_one_endless_line(score, start):
    assert stop(score(start + "x" * 9_000_000)) == "line_too_long"


def test_columns(score):
    assert stop(score(table({f"c{i}": [0, 1] for i in range(5001)}))) == "too_many_columns"
    assert (
        score(table({"actual": ACTUAL, "predicted": PREDICTED} | {f"x{i}": range(i, i + 10) for i in range(4998)}))[
            "rows"
        ]["used"]
        == 10
    )


@pytest.mark.parametrize("rows", [2001, 30_000])
def test_classes(score, rows):
    assert stop(score(table({"actual": range(rows), "predicted": range(rows)}))) == "too_many_classes"


def test_models(score):
    assert stop(score(table({"actual": ACTUAL} | {f"pred_{i}": PREDICTED for i in range(21)}))) == "too_many_models"


def test_groups(score):
    content = table({"actual": ACTUAL * 21, "predicted": PREDICTED * 21, "name": range(210)})
    assert stop(score(content, "by=name")) == "too_many_groups"
