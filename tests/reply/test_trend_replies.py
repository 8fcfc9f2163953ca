from datetime import date

import numpy as np
import polars as pl
import pytest

from bot.answer import answer
from bot.reading import Upload, Uploads
from bot.render.charts import draw
from bot.request.parser import parse
from bot.request.use_cases import UseCases


def year(recall=(0.9,) * 12, base_rate=(0.3,) * 12, days=350):
    """Each tuple has a value for each month."""
    random = np.random.default_rng(1)
    day = pl.Series(np.datetime64("2026-01-01") + np.arange(20 * days) // 20)
    month = day.dt.month().to_numpy() - 1
    actual = random.random(len(day)) < np.take(base_rate, month)
    flagged = random.random(len(day)) < np.where(actual, np.take(recall, month), 0.05)
    return pl.DataFrame({"date": day, "actual": actual.astype(int), "predicted": flagged.astype(int)})


WORSE = year((0.9,) * 6 + (0.5,) * 6)
TITLES = {
    "It has got worse since 2026-07": WORSE,
    "It has got better since 2026-07": year((0.5,) * 6 + (0.9,) * 6),
    "It got worse in 2026-05, and has come back since": year((0.9,) * 4 + (0.4,) * 2 + (0.9,) * 6),
    "It is worse than when it began": year((0.97,) * 4 + (0.87,) * 4 + (0.4,) * 4),
    "The base rate has changed; no sign that the model has": year(base_rate=(0.3,) * 6 + (0.1,) * 6),
    "No sign that it has got worse": year(),
    "Too few recent rows to tell if it has got worse": year().gather_every(400),
    "One period cannot show a change": year(days=20),
}


@pytest.mark.parametrize("title", TITLES)
def test_the_conclusion_comes_first_on_one_screen(shell, write, title):
    path = write(TITLES[title].write_csv())
    english, indonesian = (shell(path, "fraud by=month", f"lang={code}")[1] for code in ("en", "id"))
    assert english.splitlines()[0] == title
    assert max(len(english.split()), len(indonesian.split())) <= 190


def test_no_period_is_hidden(said, write):
    path = write(WORSE.write_csv())
    by_month, by_week = said(path, "by=month"), said(path, "by=week")
    assert all(f"2026-{month:02}" in by_month for month in range(1, 12))
    assert "2026-12* " in by_month and "Unfinished: rows end on 2026-12-16" in by_month
    assert "2026-W01…" in by_week and "…W51*" in by_week and "all 51 periods" in by_week
    assert "2026-W40 " in said(path, "by=week", "--all")


@pytest.fixture
def answered(write, tmp_path):
    def call(text, frame):
        uploads = Uploads([Upload("rows.csv", write(frame.write_csv()))], tmp_path, 10**8)
        return answer(parse(text, "en"), UseCases.load(), uploads)

    return call


def test_the_chart_marks_the_change_and_the_unfinished_period(answered):
    chart = answered("by=month", WORSE).charts[0]
    assert (chart.title, chart.baseline.x[0], chart.marks.x) == ("Recall by month", 5.5, [11])
    assert draw(chart).png.startswith(b"\x89PNG")


def test_a_trend_is_offered_only_where_there_are_dates(answered):
    def offered(frame):
        return [dict(step.changes) for step in answered("", frame).reply.steps if step.label == "Has it got worse?"]

    assert offered(WORSE) == [{"by": "period"}]
    assert offered(WORSE.rename({"date": "period"})) == [{"by": "period", "time": "period"}]
    assert offered(WORSE.drop("date")) == []


def with_rows(frame, *rows):
    return pl.concat([frame, pl.DataFrame(rows, schema=frame.schema, orient="row")])


@pytest.mark.parametrize("day", [date(2025, 12, 5), date(2027, 1, 5)])
def test_a_period_of_one_person_gives_nothing_away(score, said, write, day):
    """The next or the previous month holds a person with the opposite result, so only their sum can be shown."""
    neighbour = date(2026, 1, 5) if day.year == 2025 else date(2026, 12, 5)
    caught, missed = (with_rows(year(), (day, 1, flag), (neighbour, 1, 1 - flag)).write_csv() for flag in (1, 0))
    assert score(caught, "by=month") == score(missed, "by=month")
    assert said(write(caught), "by=month", "--all") == said(write(missed), "by=month", "--all")
    assert "Small periods are joined" in said(write(caught), "by=month", "--all")


def test_every_line_has_five_of_each_class_and_every_period_is_listed(score):
    frame = year(base_rate=(0.01,) * 12)
    trend = score(frame.write_csv(), "by=week")["models"][0]["trend"]
    assert len(trend["periods"]) == 51 > len(trend["lines"]) > 4
    assert sum(each["rows"] for each in trend["periods"]) == sum(each["rows"] for each in trend["lines"]) == len(frame)
    shown = [each["counts"] for each in (*trend["lines"], *trend["periods"]) if each["counts"]]
    assert min(each["tp"] + each["fn"] for each in shown) >= 5


def test_a_last_day_with_few_rows_may_be_unfinished(said, write):
    days = year(base_rate=(0.5,) * 12).with_columns(pl.col("date").dt.month().pipe(lambda day: pl.date(2026, 3, day)))
    assert "unfinished" not in said(write(days.head(6600).write_csv()), "by=day")
    reply = said(write(days.head(6200).write_csv()), "by=day")
    assert "03-11* " in reply
    assert "Perhaps unfinished" in reply


@pytest.mark.parametrize(
    ("frame", "bar", "outcome", "since"),
    [
        (year((0.92,) * 11 + (0.4,)), "recall:80%", "fails", "2026-12"),
        (year((0.4,) * 8 + (0.92,) * 4), "recall:80%", "passes", "2026-09"),
        (year((0.92,) * 11 + (0.4,)), "fpr:10%", "passes", None),
        (year(base_rate=(0.4,) * 9 + (0.05,) * 3), "precision:80%", "fails", "2026-10"),
        (year(), "recall:80%", "passes", None),
    ],
)
def test_a_bar_is_judged_on_the_rows_since_the_metric_changed(score, frame, bar, outcome, since):
    (check,) = score(frame.write_csv(), "by=month", f"require={bar}")["verdict"]["checks"]
    assert (check["outcome"], check["since"]) == (outcome, since)
    if since:
        alone = score(frame.write_csv(), f"where=date>={since}", f"require={bar}")["verdict"]["checks"]
        assert alone == [check | {"since": None}]


def test_a_bar_that_periods_cannot_judge_is_not_passed_after_a_change(said, write):
    path = write(
        year((0.92,) * 11 + (0.4,)).select("date", "actual", score=pl.col("predicted") * 0.8 + 0.1).write_csv()
    )
    reply = said(path, "by=month require=roc_auc:0.8")
    assert reply.startswith("Cannot tell yet") and "Its results changed in 2026-12" in reply


def by_quarter(*counts):
    """Each is TP, FP, FN and TN."""
    kinds = [(1, 1), (0, 1), (1, 0), (0, 0)]
    days = [f"{2020 + at // 4}-{1 + at % 4 * 3:02}-01" for at in range(len(counts))]
    rows = [
        (day, *kind)
        for day, own in zip(days, counts, strict=True)
        for kind, n in zip(kinds, own, strict=True)
        for _ in range(n)
    ]
    return pl.DataFrame(rows, schema=["date", "actual", "predicted"], orient="row")


USUAL, MORE = (920, 94, 1080, 106), (1120, 112, 880, 88)  # too few negatives for their change to be found alone


@pytest.mark.parametrize(
    ("counts", "title"),
    [
        ([USUAL] * 2 + [MORE] * 2, "It has got worse in one way and better in another"),
        ([USUAL] * 2 + [MORE] * 2 + [USUAL] * 2, "It flagged more from 2020-Q3, rightly and wrongly"),
        ([USUAL] * 2 + [(1120, 94, 880, 106)] * 2, "It has got better since 2020-Q3"),
    ],
)
def test_flagging_more_is_not_getting_better(said, write, counts, title):
    assert said(write(by_quarter(*counts).write_csv()), "by=quarter").startswith(title)


def test_a_short_table_joins_no_periods_across_a_change(said, write):
    frame = by_quarter(*[(hits, 20, 400 - hits, 380) for hits in (380, 60, 260, 20, 340, 160) for _ in range(3)])
    reply = said(write(frame.write_csv()), "by=quarter")
    assert all(f" {share} " in reply for share in ("95.0%", "15.0%", "65.0%", "85.0%", "40.0%"))


def test_a_trend_comes_before_which_model_is_better(said, write):
    reply = said(
        write(
            WORSE.rename({"predicted": "pred_a"})
            .with_columns(pred_b=pl.col("pred_a").shift(1).fill_null(0))
            .write_csv()
        ),
        "by=month",
    )
    assert reply.startswith("pred_a: It has got worse since 2026-07") and reply.count("has got worse") == 1
