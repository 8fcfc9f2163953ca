from datetime import UTC, date, datetime, timedelta

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.tables.values.date_spellings import days_of

DAY = date(2026, 3, 5)


def read(*cells, order="day-first"):
    return days_of(pl.Series(cells), order).to_list()


def rows(*dates, name="date"):
    return f"{name},actual,predicted\n" + "".join(f'"{each}",{truth},1\n' for each in dates for truth in (0, 1))


def periods(found):
    return {each["name"]: each["rows"] for each in found["models"][0]["trend"]["periods"]}


SPELLINGS = """2026-03-05|2026/3/5|2026.03.05|2026-03-05T23:59:59.123-08:00|2026-03-05 00:00:01+07:00|  2026-03-05
05/03/2026|5-3-26|5.3.2026 14.30|5/3/2026 9:05 PM|5 March 2026|5 Maret 2026 14:30 WIB|05-Mar-26|05MAR2026:10:00:00
March 5, 2026|Mar 5th 2026, 9:05 am|5th of March 2026|Kamis, 5 Maret 2026|Thu, 05 Mar 2026 23:00:00 -0800
Thu Mar  5 10:00:00 UTC 2026|Thu Mar 05 20:19:24 +0000 2026|2026-Mar-05|20260305|20260305T101500Z|20260305101500
46086|46086.75|46086,75|1772704800|1772704800000|1772704800000000|1772704800000000000|'2026-03-05"""


def test_one_day_in_many_spellings():
    spellings = SPELLINGS.replace("\n", "|").split("|")
    assert dict(zip(spellings, read(*spellings), strict=True)) == dict.fromkeys(spellings, DAY)


def test_a_period_is_read_as_its_first_day():
    assert set(
        read("2026-04", "04/2026", "Apr-26", "April 2026", "202604", "2026-Q2", "Q2 2026", "Triwulan 2 2026")
    ) == {date(2026, 4, 1)}
    assert read("2026-W01", "Agustus 2026", "2026") == [date(2025, 12, 29), date(2026, 8, 1), date(2026, 1, 1)]


def test_what_is_no_date_is_not_read_as_one():
    cells = ["", None, "31/02/2026", "5 March", "26-Mar", "10:30", "0", "12", "5 Mar 14.30", "10.1.20.4", "5 Foo 2026"]
    assert set(read(*cells, "2026-13-01", "05/03/20261", "seen on 2026-03-05", "nan", "inf", "1e400")) == {None}


@given(
    st.datetimes(datetime(1990, 1, 1), datetime(2060, 1, 1)),
    st.sampled_from(["%Y-%m-%dT%H:%M:%S", "%m/%d/%Y %I:%M %p", "%m/%d/%y", "%d %B %Y", "%a %b %d %H:%M:%S %Y"]),
)
def test_any_day_comes_back(moment, spelling):
    assert read(moment.strftime(spelling), order="month-first") == [moment.date()]


def test_asks_only_when_both_orders_fit(score):
    both = rows("01/02/2026", "03/04/2026")
    assert score(both, "by=month")["question"]["choices"] == ["day-first", "month-first"]
    assert list(periods(score(both, "by=month", "dates=month-first"))) == ["2026-01", "2026-03"]
    assert list(periods(score(rows("01/02/2026", "13/04/2026"), "by=month"))) == ["2026-02", "2026-04"]
    assert list(periods(score(rows("01/01/2026", "02/02/2026"), "by=month"))) == ["2026-01", "2026-02"]


def test_a_date_outside_the_sample_settles_the_order(score):
    found = score(rows(*["01/02/2026"] * 505, "01/13/2026", *["03/04/2026"] * 2000), "by=month")
    assert periods(found) == {"2026-01": 1012, "2026-03": 4000}


def test_short_years_may_come_first(score):
    days = [DAY + timedelta(each) for each in range(20)]
    assert "year-first" in score(rows(*(f"{day:%y-%m-%d}" for day in days)), "by=month")["question"]["choices"]
    assert periods(score(rows(*(f"{day:%d/%m/%y}" for day in days)), "by=month")) == {"2026-03": 40}


@pytest.mark.parametrize(
    ("content", "options", "code", "example"),
    [
        (rows("13/01/2026", "01/13/2026"), "by=month", "mixed_date_orders", None),
        (rows("13/01/2026", "14/01/2026"), "by=month dates=month-first", "wrong_date_order", "dates=day-first"),
        (rows("2026-01-01"), "by=month dates=backwards", "bad_date_order", "dates=day-first"),
        (rows("soon", "later"), "by=month", "unreadable_dates", "by=date"),
        (rows(*range(0, 172_000, 1000), name="Time"), "by=day", "unreadable_dates", None),
        (rows(45_000, 46_000, name="salary"), "by=month", "no_time_column", None),
        (rows("1990-01-01", "1991-01-01", name="date_of_birth"), "by=month", "no_time_column", None),
        (rows("2026-01", "2026-02"), "by=week", "dates_too_coarse", "by=month"),
        (rows(*(DAY + timedelta(each) for each in range(500))), "by=day", "too_many_periods", "by=week"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_a_refusal_gives_the_cause_and_an_example_that_works(score, content, options, code, example):
    error = score(content, *options.split())["error"]
    assert error["code"] == code
    if example:
        assert error["example"] == example
        assert "models" in score(
            content, *({each.split("=")[0]: each for each in [*options.split(), example]}.values())
        )
    else:
        assert periods(score(error["example"], "by=month"))


def test_stand_ins_for_no_date_are_in_no_period(score):
    assert periods(score(rows("2026-01-05", "9999-12-31", "1900-01-01"), "by=month")) == {"2026-01": 2}


def test_typed_dates_stay_in_their_own_zone(ask, tmp_path):
    moments = pl.Series([datetime(2026, 1, 31, hour, tzinfo=UTC) for hour in (10, 10, 20)])
    frame = pl.DataFrame(
        {"at": moments.dt.convert_time_zone("Asia/Jakarta"), "actual": [0, 1, 1], "predicted": [0, 1, 0]}
    )
    frame.write_parquet(path := tmp_path / "typed.parquet")
    assert periods(ask(path, "by=month")) == {"2026-01": 2, "2026-02": 1}


def test_a_workbook_s_dates(ask, tmp_path):
    days = [datetime(2026, 1, 31, 23, 59), datetime(2026, 2, 1), datetime(2026, 2, 1)]
    frame = pl.DataFrame({"tanggal": days, "actual": [0, 1, 1], "prob": [0.1234567891234, 0.9, 0.2]})
    frame.write_excel(path := tmp_path / "typed.xlsx")
    assert periods(ask(path, "by=bulan")) == {"2026-01": 1, "2026-02": 2}


@pytest.mark.parametrize(
    ("spelling", "kept"),
    [
        ("%Y-%m-%d %H:%M", {"date>2026-03": 30, "date<=2026-02": 59, "date>=2026": 120}),
        ("%d/%m/%Y", {"date>=2026-03-01": 61, "date<05/01/2026": 4, "date>=february": 89}),
        ("%b %d, %Y", {"date>=2026-03-01": 61, "date:2026-02|2026-04": 58, "date!=2026-Q1": 30}),
        ("%s", {"date>=2026-03-01": 61, "date:maret": 31}),
    ],
)
def test_filters_compare_days_in_any_spelling(score, spelling, kept):
    content = rows(*(f"{datetime(2026, 1, 1, 12) + timedelta(each):{spelling}}" for each in range(120)))
    assert {each: score(content, f"where={each}")["rows"]["used"] / 2 for each in kept} == kept


def test_a_month_that_comes_twice_needs_its_year(score):
    content = rows("2025-08-20", "2026-02-01", "2026-10-05")
    error = score(content, "where=date>=september")["error"]
    assert (error["code"], score(content, error["example"])["rows"]["used"]) == ("month_needs_year", 2)
