from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score


def cases(days=120, start=date(2026, 1, 1), each=20, recall=0.9, seed=0):
    random, count = np.random.default_rng(seed), days * each
    actual = random.random(count) < 0.3
    flagged = random.random(count) < np.where(actual, recall, 0.1)
    return pl.DataFrame(
        {
            "created_at": [start + timedelta(row // each) for row in range(count)],
            "region": random.choice(["north", "south"], count),
            "sex": random.choice(["F", "M", " m"], count),
            "age": random.integers(18, 80, count),
            "actual": actual.astype(int),
            "predicted": flagged.astype(int),
            "score": (flagged + random.random(count)) / 2,
        }
    )


@pytest.fixture
def model(score):
    return lambda frame, *options: score(frame.write_csv(), *options)["models"][0]


def rows_of(parts):
    return {each["name"]: each["rows"] for each in parts}


def test_each_period_has_the_counts_of_its_rows(model):
    frame = cases(start=date(2025, 11, 1)).sample(fraction=1, shuffle=True, seed=1)
    trend = model(frame, "by=month")["trend"]
    assert [each["name"] for each in trend["periods"]] == ["2025-11", "2025-12", "2026-01", "2026-02"]
    december = frame.filter(pl.col("created_at").dt.month() == 12)
    assert trend["periods"][1]["counts"] == model(december)["counts"]
    assert trend["change"] is None


@pytest.mark.parametrize(
    ("days", "length", "last"),
    [(10, "day", "2026-01-10"), (60, "week", "2026-W09"), (300, "month", "2026-10"), (900, "quarter", "2028-Q2")],
)
def test_a_period_s_length_fits_the_dates(model, days, length, last):
    trend = model(cases(days, each=2), "by=period")["trend"]
    assert (trend["length"], trend["periods"][-1]["name"]) == (length, last)


def test_only_a_period_that_was_cut_short_is_unfinished(model):
    def unfinished(frame, by):
        return [each["name"] for each in model(frame, f"by={by}")["trend"]["periods"] if each["unfinished"]]

    day = pl.col("created_at").dt
    assert unfinished(cases(100), "month") == ["2026-04"]
    assert unfinished(cases(120), "month") == []
    assert unfinished(cases(60).filter(day.weekday() <= 5), "week") == []
    assert unfinished(cases(120).filter(day.day() == 1), "month") == []


def test_rows_with_no_date_stay_in_the_totals(said, model, write):
    frame = cases().with_columns(pl.when(pl.col("age") > 20).then("created_at"))
    found, undated = model(frame, "by=month"), frame["created_at"].null_count()
    assert (found["rows"], sum(rows_of(found["trend"]["periods"]).values())) == (2400, 2400 - undated)
    assert f"• No readable date in “created_at” for {undated} rows" in said(write(frame.write_csv()), "by=month")


def test_a_column_of_that_name_wins_unless_a_time_is_named(model):
    frame = cases().with_columns(month="region")
    assert set(rows_of(model(frame, "by=month")["groups"])) == {"north", "south"}
    assert len(model(frame, "by=month", "time=created_at")["trend"]["periods"]) == 4


def test_asks_which_of_two_dates_is_the_time(score):
    frame = cases().with_columns(closed_at=pl.col("created_at").dt.offset_by("9d")).rename({"created_at": "opened_at"})
    assert score(frame.write_csv(), "by=month")["question"]["choices"] == ["opened_at", "closed_at"]


@pytest.mark.parametrize("names", [("after", "before"), ("jan", "dec"), ("run_2026-10", "run_2026-9")])
def test_files_are_put_in_order_by_their_names(ask, write, names):
    frames = [cases(recall=recall).drop("created_at") for recall in (0.6, 0.9)]
    files = [write(frame.write_csv(), f"{name}.csv") for frame, name in zip(frames, names, strict=True)]
    (found,) = ask(*files, "by=period")["models"]
    assert (found["trend"]["outcome"], found["trend"]["change"]["at"]) == ("worse", f"{names[0]}.csv")


def test_files_are_one_model_only_if_their_dates_follow_on(ask, write):
    later = cases(start=date(2026, 5, 1), recall=0.6).select(pl.all().sort_by("age"))
    early, late = write(cases().write_csv(), "b.csv"), write(later[:, ::-1].write_csv(), "a.csv")
    assert ask(late, early, "by=period")["models"][0]["trend"]["change"]["at"] == "a.csv"
    assert ask(late, early, "by=month")["models"][0]["trend"]["change"]["at"] == "2026-05"
    rivals = ask(early, write(cases(seed=1).write_csv(), "c.csv"), "by=month")["models"]
    assert [len(each["trend"]["periods"]) for each in rivals] == [4, 4]


def test_joined_files_keep_their_dates(ask, write):
    frame = cases(each=1).with_row_index("id")
    truth, guesses = (frame.select("id", *names).write_csv() for names in (["created_at", "actual"], ["predicted"]))
    found = ask(write(truth, "truth.csv"), write(guesses, "guesses.csv"), "by=month")
    assert list(rows_of(found["models"][0]["trend"]["periods"]).values()) == [31, 28, 31, 30]


def test_crossed_groups_with_their_auc(model):
    frame = cases()
    groups = {each["name"]: each for each in model(frame, "by=region,sex")["groups"]}
    own = frame.filter(region="south", sex="F")
    assert len(groups) == 4
    assert groups["south / F"]["rows"] == own.height
    assert groups["south / F"]["metrics"]["roc_auc"]["value"] == pytest.approx(
        roc_auc_score(own["actual"], own["score"])
    )


def test_auc_is_withheld_with_a_group_s_counts(model):
    frame = cases().with_columns(region=pl.when(pl.int_range(pl.len()) < 8).then(pl.lit("isle")).otherwise("region"))
    assert model(frame, "by=region")["groups"][-1]["metrics"]["roc_auc"]["reason"] == "withheld"


def test_numbers_come_in_ranges_in_their_own_order(model):
    frame = cases().with_columns(pl.when(pl.col("age") != 40).then("age"))
    ages = frame["age"]
    expected = {"<30": ages < 30, "30–64": ages.is_between(30, 64), "≥65": ages >= 65, "(blank)": ages.is_null()}
    found = rows_of(model(frame, "by=age:65|30")["groups"])
    assert list(found.items()) == [(name, inside.sum()) for name, inside in expected.items()]
    chosen = rows_of(model(cases(300).sort("age"), "by=age")["groups"])
    assert len(chosen) == 5
    assert max(chosen.values()) < 2 * min(chosen.values())


def test_numbers_that_name_things_stay_apart(model):
    assert len(model(cases().rename({"age": "store_id"}), "by=store_id", "subject=none")["groups"]) == 62
    assert len(model(cases(), "by=age:each")["groups"]) == 62


@pytest.mark.parametrize(
    ("by", "code"),
    [
        ("region,planet", "no_such_column"),
        ("age:each,day", "too_many_crossed"),
        ("region:30", "not_numbers"),
        ("age:young", "bad_range_ends"),
        ("region,sex,age,month,week", "too_many_to_cross"),
    ],
)
def test_a_refusal_s_example_works(score, by, code):
    error = score(cases().write_csv(), f"by={by}")["error"]
    assert error["code"] == code
    assert "models" in score(cases().write_csv(), error["example"])


def test_a_date_in_three_columns(model):
    day = pl.col("created_at").dt
    frame = cases(start=date(2025, 11, 1)).with_columns(tahun=day.year(), bulan=day.month(), hari=day.day())
    assert model(frame.drop("created_at"), "by=period")["trend"] == model(frame, "by=period")["trend"]


@pytest.mark.parametrize(
    ("name", "spelling", "first", "last"),
    [("bulan", "%B", "November", "February"), ("week", "%V", "week 44", "week 9")],
)
def test_periods_with_no_year_run_through_its_turn(said, write, name, spelling, first, last):
    frame = cases(start=date(2025, 11, 1)).with_columns(pl.col("created_at").dt.to_string(spelling))
    reply = said(write(frame.rename({"created_at": name}).write_csv()), "by=period")
    assert f"• “{name}” gives no year, so I took its periods to run from “{first}” to “{last}”" in reply
