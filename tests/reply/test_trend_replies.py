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
