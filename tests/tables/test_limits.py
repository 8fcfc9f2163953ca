import gzip
import io
import json
import random
import re
import struct
import zipfile

import polars as pl
import pytest
import xlsxwriter

from bot.tables.formats import parquet as parquet_files
from bot.tables.formats import sheets
from bot.tables.layout.table import find_table
from tests.samples import ACTUAL, COUNTS, PREDICTED, counts, notes, stop, table
from tests.tables.test_formats import SAME_AS_CLEAN, parquet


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


def with_cells(*places):
    def fill(sheet):
        for i, row in enumerate([("actual", "predicted"), *zip(ACTUAL, PREDICTED, strict=True)]):
            sheet.write_row(i, 0, row)
        for place in places:
            sheet.write(place, "x")

    return workbook(fill)


def zipped(parts):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return saved.getvalue()


def edited(book, pattern, replacement):
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    return zipped(parts | {sheet: re.sub(pattern, replacement, parts[sheet])})


@pytest.mark.parametrize("places", [["XFD1048576"], ["A500000"], ["XFD1"], ["BA3", "C9000"]])
@pytest.mark.parametrize("dimension", [rb"\g<0>", b'<dimension ref="A1:B11"/>', b""], ids=["true", "false", "absent"])
def test_stray_cells_are_skipped_with_a_note(score, places, dimension):
    reply = score(edited(with_cells(*places), rb"<dimension [^>]*>", dimension))
    assert (counts(reply), reply["rows"]["left_out"]) == (COUNTS, 0)
    assert f"far from the table: {', '.join(places)}." in notes(reply)


@pytest.mark.parametrize(
    ("pattern", "replacement"), [(rb'<c r="\w+"', b"<c"), (rb'<c r="(\w+)"', rb"<c s='0' r='\1'")], ids=["none", "late"]
)
def test_a_stray_cell_is_found_however_its_place_is_written(score, pattern, replacement):
    assert "A900000" in notes(score(edited(with_cells("A900000"), pattern, replacement)))


def test_many_rows_below_a_wide_gap_are_data(score):
    def fill(sheet):
        sheet.write_row(0, 0, ["actual", "predicted"])
        for i in [*range(1, 41), *range(9000, 9030)]:
            sheet.write_row(i, 0, [i % 2, i % 2])

    assert score(workbook(fill))["rows"] == {"used": 70, "left_out": 0}


@pytest.mark.parametrize(("steps", "code"), [(50, "too_sparse"), (200, "sheet_too_large")])
def test_a_sheet_of_scattered_cells(score, steps, code):
    assert stop(score(workbook(lambda sheet: [sheet.write(i * 999, i * 19, 1) for i in range(steps)]))) == code


def test_other_workbooks_that_span_too_much(score):
    cell = '<table:table-cell office:value-type="float" office:value="1"/>'
    ods = (
        f"<table:table><table:table-row>{cell}</table:table-row>"
        '<table:table-row table:number-rows-repeated="1000000"/>'
        f'<table:table-row><table:table-cell table:number-columns-repeated="900"/>{cell}</table:table-row>'
        "</table:table>"
    )
    xlsb = b"\x81\x01\x00\x94\x01\x10" + struct.pack("<4I", 0, 1_000_000, 0, 900)
    assert stop(score(zipped({"content.xml": ods}))) == "sheet_too_large"
    assert stop(score(zipped({"xl/worksheets/sheet1.bin": xlsb}))) == "sheet_too_large"


RECORD = {"actual": 1, "predicted": 1}
JSON_LAYOUTS = {
    "lines": "\n".join,
    "array": lambda records: f"[{','.join(records)}]",
    "object": lambda records: f'{{"data": [{",".join(records)}]}}',
}


@pytest.mark.parametrize("layout", JSON_LAYOUTS)
@pytest.mark.parametrize("depth", [21, 300, 900, 50_000])
@pytest.mark.parametrize("brackets", [('{"a":', "}"), ("[", "]")], ids=["objects", "lists"])
def test_json_depth(score, layout, depth, brackets):
    deep = f'{{"extra": {brackets[0] * depth}1{brackets[1] * depth}}}'
    usual = [json.dumps(RECORD | {"extra": [1]})] * 200
    assert stop(score(JSON_LAYOUTS[layout]([*usual, deep]))) == "json_too_deep"


@pytest.mark.parametrize("layout", JSON_LAYOUTS)
def test_json_keys(score, layout):
    records = [json.dumps(RECORD | {f"k{i}": 1}) for i in range(20_000)]
    assert stop(score(JSON_LAYOUTS[layout](records))) == "too_many_columns"


@pytest.mark.parametrize("variant", ["crlf", "parquet", "json lines", "json array", "json columns"])
def test_rows(score, monkeypatch, variant):
    monkeypatch.setattr(sheets, "MAX_ROWS", 9)
    assert stop(score(SAME_AS_CLEAN[variant])) == "too_many_rows"
    monkeypatch.setattr(sheets, "MAX_ROWS", 10)
    assert counts(score(SAME_AS_CLEAN[variant])) == COUNTS


def test_a_parquet_sample_skips_heavy_columns_and_cuts_long_cells(write, monkeypatch):
    monkeypatch.setattr(parquet_files, "SAMPLED_BYTES", 100_000)
    columns = {
        "document": [f"{i}" * 50_000 for i in range(10)],
        "embedding": [[0.0] * 5000] * 10,
        "prompt": ["p" * 5000] * 10,
        "actual": ["spam"] * 10,
    }
    found = find_table(parquet_files.load(write(parquet(pl.DataFrame(columns)))))
    assert (found.names, found.sample[0]) == (list(columns), ("", "", "p" * 1000, "spam"))
    assert found.rows.collect()[0, 0] == "0" * 50_000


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


@pytest.mark.parametrize("name", ["x{}", "label_{}"])
def test_thousands_of_columns_of_ones_and_zeros_are_features(score, name):
    dice = random.Random(0)
    features = {name.format(i): [dice.randrange(2) for _ in ACTUAL] for i in range(1500)}
    assert len(score(table({"actual": ACTUAL, "predicted": PREDICTED} | features))["models"]) == 1
