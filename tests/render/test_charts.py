import numpy as np
import pytest

from bot.answer import answer
from bot.reading import Upload, Uploads
from bot.render.charts import draw
from bot.request.parser import parse
from bot.request.use_cases import UseCases
from tests.samples import scored_rows, table

pytestmark = pytest.mark.filterwarnings("error")  # matplotlib only warns of a missing glyph or a collapsed layout

ACTUAL, CHANCE = scored_rows(600)
SCORED = {"actual": ACTUAL, "score": CHANCE, "site": np.arange(600) % 3}


@pytest.fixture
def charts(write, tmp_path):
    def make(columns, text=""):
        uploads = Uploads([Upload("rows.csv", write(table(columns)))], tmp_path, 10**8)
        return answer(parse(text, "en"), UseCases.load(), uploads).charts

    return make


@pytest.mark.parametrize(
    ("extra", "text", "names"),
    [
        ({}, "threshold=0.4", ["matrix", "roc"]),
        ({}, "threshold=best", ["thresholds", "matrix"]),
        ({}, "by=site threshold=0.4", ["groups_fpr", "matrix"]),
        ({"score_b": CHANCE[::-1]}, "", ["models_roc_auc", "roc"]),
        ({}, "threshold=0.4 show=charts", ["matrix", "roc", "thresholds", "precision_recall", "calibration"]),
    ],
)
def test_the_few_that_fit(charts, extra, text, names):
    assert [chart.name for chart in charts(SCORED | extra, text)] == names


@pytest.mark.parametrize("classes", [3, 20, 200])
def test_awkward_labels_draw(charts, classes):
    names = ["$x^$ and $\\frac$", "W" * 300, "猫\U00013000", *(f"class {i}" for i in range(classes - 3))]
    (chart,) = charts({"actual": names * 3, "predicted": names * 2 + names[1:] + names[:1]})
    picture = draw(chart)
    assert picture.png.startswith(b"\x89PNG") and len(chart.classes) == min(classes, 20)
    assert classes > 20 or "#1 = 猫" in picture.alt


def test_the_terminal_writes_every_chart_in_the_replys_language(shell, charts, write, tmp_path):
    assert shell(write(table(SCORED)), "by=site", "lang=id", "--charts", tmp_path / "out")[0] == 0
    written = {path.stem for path in (tmp_path / "out").glob("*.png")}
    assert written == {"groups_fpr", "matrix", "thresholds", "roc", "precision_recall", "calibration"}
    assert charts(SCORED, "lang=id threshold=0.4")[0].title == "Matriks konfusi"


def test_each_chart_says_what_to_see_and_whose_it_is(charts):
    for chart in charts(SCORED | {"score_b": CHANCE[::-1]}, "by=site show=charts"):
        names = [chart.model, *getattr(chart, "labels", ()), *(line.label for line in getattr(chart, "lines", ()))]
        assert "score" in names and len(chart.caption.split()) > 5


def test_a_chart_of_the_sample_says_so_under_a_base_rate(charts):
    captions = {chart.name: chart.caption for chart in charts(SCORED, "prevalence=1% show=charts")}
    assert [name for name, caption in captions.items() if "your sample" not in caption] == ["roc"]


def test_the_terminal_says_how_to_get_the_charts_asked_for(said):
    assert "--charts DIR" in said("4 2 1 3 show=charts")
