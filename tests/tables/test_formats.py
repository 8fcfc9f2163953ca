"""Every format, and files as people save them, against the clean file's result."""

import csv
import errno
import gzip
import io
import json
import random

import polars as pl
import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pytest import approx

from bot.errors import InputError
from bot.reading import Uploads
from bot.tables.formats import files, json_lines, row_index
from bot.tables.layout.table import blank_rows, find_table
from tests.samples import ACTUAL, AUC, CHANCE, COUNTS, PREDICTED, counts, named, notes, stop, table, value

COLUMNS = {"actual": ACTUAL, "predicted": PREDICTED, "score": CHANCE}
CLEAN = table(COLUMNS)
LINES = CLEAN.splitlines()
RECORDS = [dict(zip(COLUMNS, row, strict=True)) for row in zip(*COLUMNS.values(), strict=True)]


def workbook(**sheets):
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for i, row in enumerate(rows):
                sheet.write_row(i + 1, 2, row)
    return saved.getvalue()


def rows_of(columns):
    return [list(columns), *zip(*columns.values(), strict=True)]


def parquet(frame):
    saved = io.BytesIO()
    frame.write_parquet(saved)
    return saved.getvalue()


SAME_AS_CLEAN = {
    **{f"separator {each!r}": table(COLUMNS, each) for each in (";", "\t", "|", " ", ", ", "    ")},
    **{encoding: CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-32")},
    **{f"unmarked {encoding}": CLEAN.encode(encoding) for encoding in ("utf-16-le", "utf-16-be", "utf-32-le")},
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 3).replace("5\n", "5\r"),
    "no last line end": CLEAN.strip(),
    "quotes": "".join('"' + line.replace(",", '","') + '"\n' for line in LINES),
    "title": "Model report, March\n\n" + CLEAN,
    "padded title": "Predictions for the test set,,\n,,\n" + CLEAN,
    "notes above": "# made by train.py\nModel:,forest\nFolds,5,10\n" + CLEAN,
    "sep line": "sep=;\n" + table(COLUMNS, ";"),
    "blank rows": "\n\n" + CLEAN.replace("\n", "\n\n", 4) + ",,\n\n",
    "total": CLEAN + "Total,6,5.05\n",
    "bare sums": CLEAN + "5,6,5.05\n",
    "remark": CLEAN + "\nExported on 3 May, by the registry\n",
    "accuracy below": CLEAN + "Accuracy,0.7,\n",
    "header again": "\n".join([*LINES[:5], LINES[0], *LINES[5:]]),
    "index": table({"": range(10), **COLUMNS}),
    "R row names": LINES[0] + "\n" + "".join(f'"{i}",{line}\n' for i, line in enumerate(LINES[1:], 1)),
    "printed frame": "   actual  predicted  score\n"
    + "".join(f"{i}    {line.replace(',', '      ')}\n" for i, line in enumerate(LINES[1:])),
    "trailing separators": LINES[0] + "\n" + "".join(line + ",\n" for line in LINES[1:]),
    "decimal commas": table(COLUMNS, ";").replace(".", ","),
    "one decimal comma": table(COLUMNS, ";").replace("0.15", "0,15"),
    "percent": table(COLUMNS | {"score": [f"{c:.1%}" for c in CHANCE]}),
    "markdown": "".join(f"| {line.replace(',', ' | ')} |\n" for line in [LINES[0], "---,---,---", *LINES[1:]]),
    "spark show": "+---+---+\n"
    + "".join(f"|{line.replace(',', '|')}|\n" + "+---+---+\n" * (i in (0, 10)) for i, line in enumerate(LINES))
    + "only showing top 10 rows\n",
    "text with separators": table({"text": ['"a, b; ""c""\nd"'] * 10, **COLUMNS}),
    "inches": table({"text": ['a 5" screen'] * 10, **COLUMNS}),
    "inches beside quotes": table({"text": ['5" nail', '"a, b"', 'nail 5"', '"c\nd"', '"Hi" I said'] * 2, **COLUMNS}),
    "space before quotes": table({**COLUMNS, "text": ['"a, b"'] * 10}, ", "),
    "cells of many lines": table({"text": ['"' + "one two three four\n" * 300 + 'five"'] * 10, **COLUMNS}),
    "quoted title of two lines": '"Results,\nMarch"\n' + CLEAN,
    "fenced": f"```csv\n{CLEAN}```\n",
    "two encodings in free text": table({"text": ["é", *"abcdefgh", "@"], **COLUMNS}).encode().replace(b"@", b"\xe9"),
    "a stray NUL": "title\n" + CLEAN.replace("1,1,0.9", "1\0,1,0.9"),
    "numpy header": "# " + table(COLUMNS, " "),
    "type rows": CLEAN.replace("\n", "\ndiscrete,discrete,continuous\nclass,meta,meta\n", 1),
    "two header rows": "Actual,Model,\n,prediction,score\n" + CLEAN.partition("\n")[2],
    "tallies below": CLEAN + "TP,4,\nFP,2,\n",
    "json split": json.dumps({"columns": list(COLUMNS), "index": list(range(10)), "data": rows_of(COLUMNS)[1:]}),
    "json by index": json.dumps(dict(enumerate(RECORDS))),
    "json with other lists": json.dumps({"classes": [0, 1], **COLUMNS}),
    "total of scores": table({"": named(ACTUAL, "a", "b"), **COLUMNS}) + "Total,,,5.05\n",
    "gzip": gzip.compress(CLEAN.encode()),
    "xlsx": workbook(Notes=[["Run on Monday"]], Results=[["Title"], [], *rows_of(COLUMNS), ["Total", 6]], Empty=[]),
    "parquet": parquet(
        pl.DataFrame(COLUMNS, schema={"actual": pl.Boolean, "predicted": pl.Int8, "score": pl.Float32}, strict=False)
    ),
    "parquet lists": parquet(pl.DataFrame(COLUMNS | {"score": [[1 - c, c] for c in CHANCE]})),
    "json lines": "\n".join(map(json.dumps, RECORDS)),
    "json lines of mixed types": "\n".join(map(json.dumps, RECORDS))
    .replace('"actual": 1', '"actual": true', 1)
    .replace('"actual": 0', '"actual": "0"', 1),
    "nested json lines": "\n".join(
        json.dumps({"gold": a, "prediction": {"label": p, "prob": s}}) for a, p, s in rows_of(COLUMNS)[1:]
    ),
    "json array": json.dumps(RECORDS, indent=2),
    "json array with NaN": json.dumps([record | {"age": float("nan"), "note": '}, {"'} for record in RECORDS]),
    "json array of mixed types": json.dumps(
        [record | {"extra": [1, "a", {"b": 1}, [2], None][i % 5]} for i, record in enumerate(RECORDS)]
    ),
    "json columns of mixed types": json.dumps(
        COLUMNS | {"actual": [[a, str(a), bool(a)][i % 3] for i, a in enumerate(ACTUAL)]}
    ),
    "json with half an emoji": json.dumps(COLUMNS | {"text": ["cut \ud83d"] * 10}),
    "json by id": json.dumps({f"case{i}": record for i, record in enumerate(RECORDS)}),
    "json columns in different orders": json.dumps(
        {name: dict(sorted(enumerate(column), key=lambda pair: pair[1])) for name, column in COLUMNS.items()}
    ),
    "json lines with gaps": "\n\n".join(map(json.dumps, RECORDS)).replace("\n", "\r\n") + "\n",
    "json columns": json.dumps(COLUMNS),
    "pandas json": json.dumps({name: dict(enumerate(column)) for name, column in COLUMNS.items()}),
}


@pytest.mark.parametrize("variant", SAME_AS_CLEAN)
def test_same_result_as_the_clean_file(score, variant):
    reply = score(SAME_AS_CLEAN[variant])
    assert (counts(reply), value(reply, "roc_auc"), reply["rows"]) == (COUNTS, approx(AUC), {"used": 10, "left_out": 0})


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_accents_far_down_survive(score, encoding):
    content = "actual,predicted\n" + "tea,tea\n" * 20_000 + "café,café\ncafè,café\n"
    assert score(content.encode(encoding))["models"][0]["classes"] == ["cafè", "café", "tea"]


def test_standard_input(ask, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    assert counts(ask("-")) == COUNTS


@pytest.mark.parametrize("pasted", [f"spam ```{CLEAN}```", f"```csv\n{CLEAN}``` spam", "spam\n" + table(COLUMNS, "\t")])
def test_a_pasted_table(ask, pasted):
    reply = ask(pasted)
    assert (counts(reply), reply["advice"]["use_case"]) == (COUNTS, "spam")


def test_no_header_asks_and_keeps_the_first_row(score):
    content = table({"a": PREDICTED, "b": ACTUAL}).partition("\n")[2]
    assert stop(score(content)) == "actual?"
    assert counts(score(content, "actual=#2")) == counts(score(content, "actual=2", "predicted=1")) == COUNTS


def test_several_sheets_of_predictions_need_a_choice(score):
    book = workbook(north=rows_of(COLUMNS | {"actual": PREDICTED}), south=rows_of(COLUMNS))
    assert score(book)["question"]["choices"] == ["north", "south"]
    assert counts(score(book, "sheet=South")) == counts(score(book, "sheet=2")) == COUNTS


@pytest.mark.parametrize("scores", [[0.1234567891 + c * 1e-11 for c in CHANCE], [c * 1e-12 for c in CHANCE]])
def test_a_workbook_keeps_every_digit(score, scores):
    assert value(score(workbook(a=rows_of({"actual": ACTUAL, "score": scores}))), "roc_auc") == approx(AUC)


def test_a_slipped_row_is_left_out_and_many_are_refused(score):
    rows = table({"text": ["hello"] * 10, "actual": ACTUAL, "predicted": PREDICTED})
    reply = score(rows.replace("\n", "\nhi, 1,0,1\n", 1))
    assert (counts(reply), reply["rows"]["left_out"]) == (COUNTS, 1)
    assert stop(score(rows.replace("hello", "hi, there", 4))) == "ragged_rows"


def test_unquoted_decimal_commas_are_not_misread(score):
    assert stop(score(table({"actual": ACTUAL, "score": CHANCE}).replace(".", ","))) == "ragged_rows"


def test_thousands_in_scores_are_not_taken_for_decimals(score):
    assert stop(score("actual;score\n1;1,250\n0;950\n1;2,100\n0;30\n")) == "thousands_in_scores"


def test_a_rare_class_in_the_last_row_is_no_footer(score):
    reply = score("actual,predicted\n" + "a,a\nb,b\n" * 10 + "c,c\n")
    assert reply["rows"]["used"] == 21
    assert "Skipped" not in notes(reply)


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "empty_file"),
        (b" \n\n", "empty_file"),
        (b"actual,predicted\n", "no_rows"),
        (b"actual\n1\n0\n", "one_column"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "binary_file"),
        (b"PK\x03\x04broken", "not_a_workbook"),
        (SAME_AS_CLEAN["xlsx"][:60] + SAME_AS_CLEAN["xlsx"][80:], "not_a_workbook"),
        (b"actual predicted\n1 1\n0 0\n... ...\n1 0\n0 0\n", "printout_cut_short"),
        (b"actual,predicted\n1,1\n0,0\npredicted,actual\n1,0\n0,0\n", "columns_swap"),
        (b",precision,recall,support\n0,0.9,0.8,55\n1,0.7,0.6,45\n", "already_scored"),
        (b"PAR1broken", "damaged_file"),
        (gzip.compress(CLEAN.encode())[:-12], "damaged_file"),
        (b'{"actual": 1, "predicted": 1}\n{"actual": 0, "pred', "broken_json"),
        (b'[{"actual": 1, "predicted": 1}, {"actual": 0, "predicted": 1}', "broken_json"),
        (b'[{"actual": 1, "predicted": 1}, {"actual": 0, "predicted": 1},]', "broken_json"),
        (b'[{"actual": 1, "predicted": 1} {"actual": 0, "predicted": 1}]', "broken_json"),
        (b'{"actual": 1, "predicted": 1}\n[0, 1]\n', "broken_json"),
        ("actual,predicted\ncafé,café\n".encode() + "café,thé\n".encode("cp1252"), "mixed_encoding"),
        (b'text,actual,predicted\na,1,1\n"b,0,0\nc,1,1\n"d",0,0\ne,0,1\n', "broken_quotes"),
        (b'```json\n[{"actual": 1, "predicted": 1}]\n```', "broken_json"),
        (b"actual,predicted\n,1\n,0\n", "column_empty"),
        (b'text,actual,predicted\n"a",1,1\n"b,0,0\nc,1,1\nd,0,0\n', "broken_quotes"),
    ],
)
def test_unreadable_files_name_the_cause(score, content, code):
    assert stop(score(content)) == code


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    seed=st.integers(0, 10**6),
    separator=st.sampled_from([",", ";", "\t", "|"]),
    spellings=st.sampled_from(
        [
            (("0", "0.0", "False", "[0]"), ("1", "1.0", "true", "tensor(1)")),
            (("not spam", "Not  Spam"), ("spam", "SPAM ")),
        ]
    ),
)
def test_order_separator_and_spelling_never_change_a_result(score, seed, separator, spellings):
    dice = random.Random(seed)
    rows = [(i % 2, int(dice.random() < 0.3 + 0.4 * (i % 2))) for i in range(dice.randint(12, 60))]
    rows = [(a, p, round(0.5 * p + dice.randrange(5) / 10, 1)) for a, p in rows]
    clean = score(table(dict(zip(COLUMNS, zip(*rows, strict=True), strict=True))), "threshold=best")

    dice.shuffle(rows)
    actual, predicted, scores = zip(*rows, strict=True)
    columns = [
        (name, [dice.choice(spellings[x]) for x in labels])
        for name, labels in (("actual", actual), ("predicted", predicted))
    ]
    untidy = score(table(dict(dice.sample([*columns, ("score", scores)], 3)), separator), "threshold=best")
    for key in ("counts", "metrics", "threshold"):
        assert untidy["models"][0][key] == clean["models"][0][key]


def test_words_that_are_also_column_names_stay_labels(score):
    content = table({"a": named(ACTUAL, "fake", "real"), "b": named(PREDICTED, "fake", "real")}).partition("\n")[2]
    assert counts(score(content, "actual=1", "predicted=2", "positive=real")) == COUNTS


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text("abé–ñß猫한спам😀ệ", min_size=1, max_size=5), min_size=3, max_size=3, unique=True))
def test_utf8_is_never_taken_for_a_code_page(score, names):
    names = [f"x{name}" for name in names]
    assert set(score(table({"actual": names * 2, "predicted": names * 2}))["models"][0]["classes"]) == set(names)


@pytest.mark.parametrize("last", ["all good,1,0", "count.py,1,0", "source code,1,0"])
def test_a_last_row_that_only_sounds_like_a_summary_is_data(score, last):
    assert score(f"text,label,pred\nhi,1,1\nok,0,0\nbad,1,1\nfine,0,0\n{last}\n")["rows"]["used"] == 5


def test_a_matrix_below_the_table_is_not_data(score):
    rows = table({"id": range(10), "actual": named(ACTUAL, "No", "Yes"), "predicted": named(PREDICTED, "No", "Yes")})
    assert counts(score(rows + "\n,No,Yes\nNo,3,2\nYes,1,4\n")) == COUNTS


def test_a_subtotal_among_numbers_is_left_out(score):
    assert score("actual,predicted\n" + "1,1\n0,0\n" * 200 + "Total,200\n" + "1,1\n" * 9)["rows"] == {
        "used": 409,
        "left_out": 1,
    }


@pytest.mark.parametrize(
    "rows",
    [
        "0,0\n" * 9 + "1,1\n",
        "1,1\n" + "0,0\n" * 20,
        "1,0\n" + "0,1\n" * 9,
        "0,0.1\n" * 20 + "1,0.9\n",
        "1,0.9\n" + "0,0.1\n" * 20,
        "20,20\n" * 2999 + "10,10\n",
        "0,0\n" * 5 + "1,1\n" * 5 + "2,2\n3,3\n4,4\n",
        "fox,wolf\n" + "cat,cat\ndog,dog\n" * 5,
        "ok,ok\n" * 5 + "warning,warning\n" * 3 + "error,warning\n",
        "cat,cat\ndog,dog\n" * 5 + "total,cat\n",
        "real,target\na,a\na,a\nb,b\nb,b\n",
        "ok,ok\nerror,error\n",
        "None,None\n" * 3000 + "Fraud,Fraud\n" * 6,
    ],
    ids=range(13),
)
def test_a_rare_row_at_either_end_is_data(score, rows):
    assert score("y_true,y_pred\n" + rows, f"positive={rows.partition(',')[0]}")["rows"] == {
        "used": rows.count("\n"),
        "left_out": 0,
    }


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    classes=st.sampled_from(
        [["0", "1"], ["0", "1", "2", "3"], ["a", "b", "error", "average"], ["real", "fake", "target"]]
    ),
    runs=st.lists(
        st.tuples(st.integers(0, 3), st.integers(0, 3), st.sampled_from([1, 1, 2, 12])), min_size=1, max_size=6
    ),
)
def test_no_data_row_goes_uncounted(score, classes, runs):
    rows = [(classes[a % len(classes)], classes[p % len(classes)]) for a, p, times in runs for _ in range(times)]
    reply = score("y_true,y_pred\n" + "".join(f"{a},{p}\n" for a, p in rows), f"positive={rows[0][0]}")
    assert "question" in reply or reply["rows"] == {"used": len(rows), "left_out": 0}


@pytest.fixture
def table_in(write, tmp_path):
    def read(content):
        uploads = Uploads([], tmp_path, 10**9)
        with files.named_failures():
            (load,) = files.open_sheets(files.unpack(write(content), uploads), uploads).values()
            return find_table(load())

    return read


def all_rows(found):
    return [list(row[: len(found.names)]) for row in found.rows.cast(pl.String).fill_null("").collect().rows()]


@pytest.mark.parametrize(
    ("encoding", "classes"),
    [
        ("cp1252", ["évasão", "concluído"]),
        ("cp1252", ["grün", "weiß"]),
        ("cp1251", ["да", "нет"]),
        ("shift_jis", ["陽性", "陰性"]),
        ("shift_jis", ["はい", "いいえ"]),
        ("utf-16-le", ["猫", "犬"]),
        ("utf-16-be", ["да", "нет"]),
    ],
)
@pytest.mark.parametrize("plain_rows", [0, 30_000])
def test_labels_keep_their_letters(table_in, encoding, classes, plain_rows):
    content = table({"actual": ["x"] * plain_rows + classes * 3, "predicted": ["x"] * plain_rows + classes[::-1] * 3})
    assert all_rows(table_in(content.encode(encoding)))[-1] == classes[::-1]


@pytest.mark.parametrize("odd", ['5" nail', 'nail 5"', ' "a, b"'])
def test_odd_quotes_far_down_swallow_no_rows(score, odd):
    usual = '"a, b",1,1\nc,0,0\n' * 20_000
    reply = score(f"text,actual,predicted\n{usual}{odd},1,0\nd,0,0\n{odd},1,0\n{usual}")
    assert reply["rows"] == {"used": 80_003, "left_out": 0}


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    texts=st.lists(st.text('ab ,;"\n', max_size=12), min_size=5, max_size=40),
    separator=st.sampled_from(",;\t"),
    line_end=st.sampled_from(["\n", "\r\n"]),
)
def test_the_sample_and_the_rows_agree_with_what_was_written(table_in, monkeypatch, texts, separator, line_end):
    monkeypatch.setattr(row_index, "PIECE", 16)
    rows, saved = [[str(i % 2), text, "1"] for i, text in enumerate(texts)], io.StringIO()
    csv.writer(saved, delimiter=separator, lineterminator=line_end).writerows([["actual", "text", "predicted"], *rows])
    found = table_in(saved.getvalue())
    assert (all_rows(found), found.length) == (rows, len(rows))
    assert found.sample == [[cell.strip() for cell in row] for row in rows]


@pytest.mark.parametrize("separator", [",", "\t", " "])
def test_bare_na_among_quoted_words_is_missing(table_in, separator):
    written = [
        ['"actual"', '"predicted"'],
        *[['"NA"', '"EU"']] * 3,
        ["NA", '"NA"'],
        ['"EU"', "NA"],
        ['"EU"', '"a,NA,b"'],
    ]
    found = table_in("".join(separator.join(row) + "\n" for row in written))
    assert found.sample == all_rows(found) == [*[["NA", "EU"]] * 3, ["", "NA"], ["EU", ""], ["EU", "a,NA,b"]]


def test_bare_na_among_bare_words_is_a_class(table_in):
    assert table_in('text,actual,predicted\n"a, b",NA,EU\n"c, d",EU,NA\n').sample[0] == ["a, b", "NA", "EU"]


@pytest.mark.parametrize(
    ("content", "is_data"),
    [
        ("YEW FIG\nFIG BAY\nBAY FIG\nFIG FIG\n", True),
        ("yew,0.25\nfig,0.9\nbay,0.1\nfig,0.8\n", True),
        ("tree,verdict\nfig,bay\nbay,fig\nfig,fig\n", False),
        ("fig,predicted\nfig,bay\nbay,fig\nfig,fig\n", False),
        ("tree,fig,bay\nfig,0.9,0.1\nbay,0.2,0.8\nfig,0.7,0.3\n", False),
        ("name,0\nann,1\nbob,0\ncy,0\n", False),
    ],
)
def test_a_first_line_with_a_rare_label_is_no_header(table_in, content, is_data):
    assert table_in(content).length == 3 + is_data


@pytest.mark.parametrize("save", [table, lambda columns: parquet(pl.DataFrame(columns)), json.dumps])
@pytest.mark.parametrize("length", [2500, 40_000])
def test_the_sample_sees_the_middle_in_order(table_in, save, length):
    seen = [int(row[0]) for row in table_in(save({"id": list(range(length)), "actual": [1] * length})).sample]
    assert seen == sorted(set(seen))
    assert {10 * each // length for each in seen} == set(range(10))
    assert (seen[0], seen[-1], len(seen)) == (0, length - 1, 2500)


@pytest.mark.parametrize("save", [json.dumps, lambda records: "\n".join(map(json.dumps, records))])
def test_what_first_appears_far_down_in_json_is_read(table_in, monkeypatch, save):
    monkeypatch.setattr(json_lines, "PIECE", 5000)
    usual = [{"actual": 1, "score": 0.5, "guess": {"label": "a"}}] * 3000
    odd = [{"actual": float("nan"), "guess": "timed out", "late": "NaN"}, {"score": "high", "guess": {"why": [1]}}]
    found = table_in(save(usual + odd))
    columns = dict(zip(found.names, zip(*all_rows(found)[-3:], strict=True), strict=True))
    assert columns == {
        "actual": ("1", "", ""),
        "score": ("0.5", "", "high"),
        "guess.label": ("a", "", ""),
        "guess.why": ("", "", "[1]"),
        "guess": ("", "timed out", ""),
        "late": ("", "NaN", ""),
    }


@pytest.mark.parametrize("layout", [list, lambda records: {"data": records}])
def test_json_on_one_line_may_be_longer_than_a_line_of_csv(score, layout):
    records = [record | {"text": "word " * 2000} for record in RECORDS] * 170
    assert score(json.dumps(layout(records)))["rows"] == {"used": 1700, "left_out": 0}


def test_blank_rows_are_blank_in_every_column(table_in):
    header, full, gaps = ",".join(f"x{i}" for i in range(120)), ",".join("1" * 120), "," * 119
    assert blank_rows(table_in("\n".join([header, full, gaps, gaps + "1", "", full, full, ""]))) == 2


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EROFS])
def test_a_temporary_folder_that_takes_no_copy_is_named(table_in, monkeypatch, number):
    def refuse(*_):
        raise OSError(number, "refused")

    monkeypatch.setattr("shutil.copyfileobj", refuse)
    with pytest.raises(InputError, match="scratch_unwritable"):
        table_in(CLEAN.encode("utf-16"))


@pytest.mark.parametrize("early", [[], [{"text": "a"}]])
def test_a_field_that_first_appears_far_down_in_a_list_is_read(table_in, early):
    records = [{"actual": 1, "choices": early}] * 300 + [{"actual": 1, "choices": [{"message": {"content": "b"}}]}]
    found = table_in("\n".join(map(json.dumps, records)))
    assert all_rows(found)[-1][found.names.index("choices[0].message.content")] == "b"
