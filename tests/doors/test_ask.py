"""`bot.ask`, with whatever a notebook may hold."""

import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from nbclient import NotebookClient
from sklearn.metrics import classification_report, f1_score, log_loss

import bot
from bot import AskError
from metrics import Counts, Report, evaluate
from metrics.tally import Tally
from tests.samples import ACTUAL, AUC, CHANCE, COUNTS, PREDICTED, named, scored_rows, table

ROOT = Path(__file__).parents[2]
COLUMNS = {"actual": ACTUAL, "predicted": PREDICTED, "prob": CHANCE}
SERIES = pd.Series(ACTUAL)
WORDS = named(ACTUAL, "ham", "spam")


def cells(answer):
    return tuple(answer.report.models[0].counts.cells)


def auc(answer):
    return answer.report.models[0].metrics["roc_auc"].value


def in_python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()


@pytest.mark.parametrize(
    "frame", [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table, pa.record_batch, dict], ids=lambda f: f.__name__
)
def test_a_frame_gives_the_numbers_of_the_same_file(frame, score):
    found = bot.ask("spam", frame(COLUMNS)).report
    assert isinstance(found, Report)
    assert json.loads(found.model_dump_json())["models"] == score(table(COLUMNS), "spam")["models"]


def test_printing_gives_the_reply_of_a_terminal(shell, write):
    path = write(table(COLUMNS))
    for more in ([], ["--all"]):
        assert f"{bot.ask(' '.join(['spam', *more]), path)}\n" == shell(path, "spam", *more)[1]
    assert str(bot.ask("spam", path, everything=True)) == str(bot.ask(f"{path} spam --all"))


ARRAYS = {
    "list": list,
    "tuple": tuple,
    "NumPy": np.array,
    "NumPy scalars": lambda values: list(np.array(values)),
    "one column": lambda values: np.array(values)[:, None],
    "objects": lambda values: np.array(values, dtype=object),
    "pandas": lambda values: pd.Series(values, index=range(50, 60)),
    "pandas, nullable": lambda values: pd.Series(values).convert_dtypes(),
    "pandas, Arrow": lambda values: pd.Series(values).convert_dtypes(dtype_backend="pyarrow"),
    "pandas, objects": lambda values: pd.Series(values, dtype=object),
    "pandas, categories": pd.Categorical,
    "pandas frame": lambda values: pd.DataFrame({"x": values}),
    "Polars": pl.Series,
    "Arrow": pa.array,
}


@pytest.mark.parametrize("kind", ARRAYS)
@pytest.mark.parametrize("labels", [(0, 1), ("ham", "spam")], ids=["numbers", "words"])
def test_arrays_of_every_kind(kind, labels):
    array = ARRAYS[kind]
    actual, predicted = (array(named(each, *labels)) for each in (ACTUAL, PREDICTED))
    answer = bot.ask("spam", actual=actual, predicted=predicted, score=array(CHANCE))
    assert (cells(answer), auc(answer)) == (COUNTS, pytest.approx(AUC))


@pytest.mark.parametrize(
    "actual",
    [
        [*ACTUAL, None],
        [*ACTUAL, float("nan")],
        [*ACTUAL, pd.NA],
        np.array([*ACTUAL, np.nan]),
        np.ma.array([*ACTUAL, 1], mask=[0] * 10 + [1]),
        pd.Series([*ACTUAL, None], dtype="Int8"),
        pd.Series([*ACTUAL, None], dtype="boolean"),
        pd.Series([*map(str, ACTUAL), np.nan], dtype=object),
        pd.Series([*ACTUAL, None], dtype="category"),
    ],
)
def test_a_gap_is_left_out_and_never_a_class(actual):
    answer = bot.ask(actual=actual, predicted=[*PREDICTED, 1])
    assert (cells(answer), answer.report.rows.left_out) == (COUNTS, 1)


@pytest.mark.parametrize(("words", "expected"), [("spam", COUNTS), ("positive=ham", COUNTS[::-1])])
def test_both_columns_of_predict_proba_serve_either_class(words, expected):
    answer = bot.ask(words, actual=WORDS, score=np.column_stack([1 - np.array(CHANCE), CHANCE]))
    assert (cells(answer), auc(answer)) == (expected, pytest.approx(AUC))


def test_the_positive_class_may_sort_first():
    chances = np.column_stack([CHANCE, 1 - np.array(CHANCE)])
    assert cells(bot.ask("fraud", actual=named(ACTUAL, "legit", "fraud"), score=chances)) == COUNTS


def test_class_probabilities_are_matched_to_their_classes_and_never_guessed():
    random = np.random.default_rng(1)
    chances, names = random.dirichlet([1, 1, 1], 200), np.array(["fox", "cat", "dog"])
    actual = np.array([random.choice(3, p=row) for row in chances])
    for given in (
        {"actual": actual, "score": chances},
        {"actual": np.eye(3)[actual], "score": chances.tolist()},
        {"actual": names[actual], "score": pd.DataFrame(chances, columns=names)},
        {"actual": names[actual], "predicted": names[chances.argmax(axis=1)], "score": chances},
    ):
        assert bot.ask(**given).report.models[0].metrics["log_loss"].value == pytest.approx(log_loss(actual, chances))
    with pytest.raises(AskError, match="Which is which"):
        bot.ask(actual=names[actual], score=chances)


@pytest.mark.parametrize("form", [np.asarray, np.ndarray.tolist, lambda rows: rows * 1], ids=["array", "lists", "ints"])
def test_indicator_arrays_are_several_labels_a_row(form):
    actual, flipped = np.random.default_rng(7).random((2, 100, 4)) < 0.3
    found = bot.ask(actual=form(actual), predicted=form(actual ^ flipped)).report.models[0].metrics
    assert found["micro_f1"].value == pytest.approx(f1_score(actual, actual ^ flipped, average="micro"))


def test_models_by_name_keep_their_own_scores():
    actual, good = scored_rows(300)
    poor = np.random.default_rng(2).random(300)
    answer = bot.ask(actual=actual, predicted={"new": good > 0.5, "old": poor > 0.5}, score={"old": poor, "new": good})
    assert answer.report.comparisons[0].winner == "new"
    assert answer.report.ranked[0].metrics["roc_auc"].value == auc(bot.ask(actual=actual, score=good))


def test_arrays_and_column_names_go_with_a_frame_which_is_left_as_it_was():
    frame = pd.DataFrame({"seen": ACTUAL, "predicted": 0, "region": ["north"] * 9 + ["south"]})
    before = frame.copy()
    assert cells(bot.ask("region=north", frame, actual="seen", predicted=PREDICTED)) == (4, 2, 1, 2)
    pd.testing.assert_frame_equal(frame, before)


def test_frames_are_joined_on_a_named_index_and_compared_by_name():
    truth = pd.DataFrame({"actual": ACTUAL}).rename_axis("id")
    assert cells(bot.ask("", truth, pl.DataFrame({"id": range(10), "predicted": PREDICTED}).reverse())) == COUNTS
    both = bot.ask("", {"old": pd.DataFrame(COLUMNS), "new": pl.DataFrame(COLUMNS)})
    assert [model.name for model in both.report.models] == ["old", "new"]


def test_a_crosstab_is_a_matrix():
    guesses = pd.Series(named(PREDICTED, "ham", "spam"), name="predicted")
    assert cells(bot.ask("spam", pd.crosstab(pd.Series(WORDS, name="actual"), guesses))) == COUNTS


@pytest.mark.parametrize("convert", [lambda frame: frame, pa.Table.from_pandas], ids=["pandas", "Arrow"])
def test_a_large_frame_read_column_by_column_gives_the_same_numbers(convert, tmp_path):
    actual, chance = scored_rows(40_000)
    random = np.random.default_rng(3)
    frame = pd.DataFrame(
        {
            "actual": pd.Series(named(actual, "ham", "spam"), dtype=object),
            "prob": chance.astype(np.float32),
            "age": np.where(random.random(40_000) < 0.1, np.nan, random.integers(18, 80, 40_000)),
            "region": pd.Categorical(random.choice(["north", "south", None], 40_000)),
            "sent": pd.date_range("2026-01-01", periods=40_000, freq="min", tz="Asia/Jakarta"),
            "tags": [["a", "b"]] * 40_000,
        }
    )
    frame.to_parquet(tmp_path / "rows.parquet")
    found, expected = (bot.ask("spam age>=40 by=region", each) for each in (convert(frame), tmp_path / "rows.parquet"))
    assert found.report.models[0].model_dump() == expected.report.models[0].model_dump()


@pytest.mark.parametrize(
    ("data", "keywords", "code", "words"),
    [
        ([], {"actual": ACTUAL, "predicted": PREDICTED[1:]}, "unequal_lengths", "has 9 rows"),
        ([pd.DataFrame(COLUMNS)], {"score": CHANCE[1:]}, "unequal_lengths", "has 9 rows"),
        ([{"actual": ACTUAL, "predicted": [1]}], {}, "unequal_lengths", "has 1 row"),
        ([np.array(ACTUAL), np.array(PREDICTED)], {}, "not_a_table", "actual=y, predicted="),
        ([WORDS, WORDS], {}, "not_a_table", "actual=y, predicted="),
        ([], {"actual": ACTUAL}, "arrays_missing", "Add predicted="),
        ([], {"actual": iter(ACTUAL), "score": CHANCE}, "not_a_column", "list_iterator"),
        ([], {"actual": pd.DataFrame(np.eye(3)), "predicted": [0, 1, 2]}, "not_one_column", "to_numpy"),
        ([{"actual": [0, 1]}], {"score": np.eye(2)}, "scores_without_classes", "classes_"),
        ([], {"actual": pd.Series(ACTUAL), "score": pd.Series(CHANCE)[::-1]}, "rows_in_another_order", ".loc"),
        ([], {"actual": SERIES[[4, 7, 1]], "score": SERIES[[7, 2, 4]]}, "rows_in_another_order", ".loc"),
        ([], {"actual": [*scored_rows(200)[0].reshape(-1, 4)]}, "batches_or_labels", "batch of 4"),
        ([pd.DataFrame(COLUMNS, index=[*"abcdefghij"]).to_dict()], {}, "not_a_column", "type dict"),
        ([], {"actual": [], "predicted": []}, "empty_data", "no rows"),
        ([ROOT / "examples/spam.csv"], {"score": CHANCE}, "arrays_and_files", "one frame"),
        (["missing.csv"], {}, "no_such_file", "missing.csv"),
    ],
)
def test_a_refusal_says_what_to_do(data, keywords, code, words):
    with pytest.raises(AskError, match=words) as raised:
        bot.ask("spam", *data, **keywords)
    assert raised.value.code == code


def test_a_shuffled_test_set_goes_by_position_with_predictions_that_were_numbered_anew():
    actual = pd.Series(ACTUAL, index=[7, 31, 2, 18, 40, 5, 12, 9, 27, 0])
    assert cells(bot.ask(actual=actual, predicted=pd.Series(PREDICTED))) == COUNTS


def test_a_keyword_never_overrides_the_words_in_silence():
    with pytest.raises(AskError) as raised:
        bot.ask("actual=predicted", pd.DataFrame(COLUMNS), actual=ACTUAL)
    assert raised.value.code == "option_twice"


def test_a_question_says_what_to_add_and_adding_it_settles_it():
    frame = pd.DataFrame({"anna k": ACTUAL, "budi": PREDICTED})
    with pytest.raises(ValueError, match=r'Tambahkan .*actual="anna k"') as raised:
        bot.ask("lang=id", frame)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.option, error.choices) == ("actual", ("anna k", "budi"))
    assert cells(bot.ask('actual="anna k"', frame)) == COUNTS


def test_listed_rows_come_back_as_a_frame():
    frame = pd.DataFrame(COLUMNS, index=pd.Index(range(100, 110), name="id"))
    assert bot.ask("spam list=false_alarms", frame).rows["id"].cast(int).to_list() == [101, 103]
    assert bot.ask("spam", frame).rows is None


def test_a_frame_needs_no_disk(monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "gone"))
    monkeypatch.chdir(tmp_path)
    assert cells(bot.ask("spam list=mistakes", pd.DataFrame(COLUMNS))) == COUNTS
    assert not list(tmp_path.iterdir())


def test_importing_loads_nothing_and_counts_load_nothing_heavy():
    added = in_python("import sys; before = {*sys.modules}; import bot; print(*{*sys.modules} - before)")
    assert added == ["bot"]
    loaded = in_python("import sys, bot; print(bot.ask('4 2 1 3 dropout'), *sys.modules)")
    assert not {"polars", "numpy", "matplotlib", "jinja2", "slack_sdk"} & set(loaded)


@pytest.mark.parametrize(
    ("absent", "data"),
    [
        ("pandas=None, pyarrow=None", f"{COLUMNS}"),
        ("pyarrow=None", f"__import__('pandas').DataFrame({COLUMNS}).astype(str)"),
    ],
    ids=["pandas", "pyarrow"],
)
def test_neither_pandas_nor_pyarrow_is_needed(absent, data):
    code = f"import sys, bot; sys.modules.update({absent}); print(*bot.ask({data}).report.models[0].counts.cells)"
    assert in_python(code) == list(map(str, COUNTS))


def test_a_report_gives_no_checksum_of_a_file_that_has_changed(write, tmp_path):
    answer = bot.ask("spam", write(table(COLUMNS)))
    write(table({"actual": ACTUAL, "predicted": ACTUAL}))
    with pytest.raises(AskError, match="has changed"):
        answer.save_report(tmp_path / "report.html")
    assert not (tmp_path / "report.html").exists()


@pytest.mark.parametrize(
    "call",
    [
        lambda: evaluate(pd.Series(ACTUAL), pd.Series(PREDICTED)),
        lambda: evaluate(ACTUAL, PREDICTED),
        lambda: evaluate(np.array(ACTUAL)),
        lambda: evaluate(Counts(tp=4, fp=2, fn=1, tn=3), "recall"),
        lambda: Tally.from_rows(ACTUAL, predicted=PREDICTED),
        lambda: Tally.from_rows(ACTUAL, scores=np.array(CHANCE), positive=1),
    ],
)
def test_the_obvious_wrong_call_of_metrics_names_the_right_one(call):
    with pytest.raises(ValueError, match=r"bot\.ask\(actual=y"):
        call()


def test_the_example_notebook_runs_in_a_kernel(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (folder := tmp_path / "docs").mkdir()
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(ROOT / "docs/notebook.ipynb", as_version=4)
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": folder}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    shown = [output.data for output in outputs if output.output_type == "execute_result"]
    assert [each["text/html"].count("data:image/png") for each in shown] == [2, 2]
    assert all("caught (TP)" in each["text/html"] and "caught (TP)" in each["text/plain"] for each in shown[1:])
    assert [output.name for output in outputs if output.output_type == "stream"] == ["stdout", "stdout"]
    assert (folder / "screening.html").exists()


@pytest.mark.parametrize(
    "pieces",
    [
        lambda values: np.array_split(values, 7),
        lambda values: np.array_split(values[:96], 3),
        lambda values: [each.tolist() for each in np.array_split(values[:96], 3)],
        lambda values: np.array_split(values[:96, None], 3),
        lambda values: pd.Series([named(each, "O", "NAME") for each in np.array_split(values, 30)]),
    ],
    ids=["short last batch", "even batches", "lists", "columns", "tags"],
)
def test_batches_are_not_scored_as_sets_of_labels(pieces):
    with pytest.raises(AskError, match=r"np\.concatenate"):
        bot.ask(actual=pieces(np.tile(ACTUAL, 10)), predicted=pieces(np.tile(PREDICTED, 10)))


@pytest.mark.parametrize("rows", [np.asarray, np.ndarray.tolist, lambda rows: [*map(np.flatnonzero, rows)]])
def test_rows_of_many_labels_are_not_taken_for_batches(rows):
    actual, predicted = (np.random.default_rng(0).random((2, 60, 12)) < np.linspace(0.1, 0.7, 12)).astype(int)
    found = bot.ask(actual=rows(actual), predicted=rows(predicted)).report.models[0]
    assert found.metrics["micro_f1"].value == pytest.approx(f1_score(actual, predicted, average="micro"))


@pytest.mark.parametrize("shape", [(10, 32), (300, 8), (100, 16), (40, 50)])
@pytest.mark.parametrize("order", [np.asarray, np.sort], ids=["shuffled", "sorted"])
@pytest.mark.parametrize("form", [np.asarray, np.ndarray.tolist, list, pl.Series])
def test_rows_of_0_and_1_that_may_be_batches_are_asked_about_and_either_answer_settles_it(shape, order, form):
    actual, predicted = (np.random.default_rng(4).random((2, np.prod(shape))) < 0.3).astype(int)
    actual, predicted = order(actual).reshape(shape), predicted.reshape(shape)
    with pytest.raises(AskError, match=rf"batch of {shape[1]} cases.*np\.concatenate.*multilabel=True"):
        bot.ask(actual=form(actual), predicted=form(predicted))
    as_labels = bot.ask(actual=form(actual), predicted=form(predicted), multilabel=True).report
    assert as_labels.models[0].metrics["micro_f1"].value == pytest.approx(f1_score(actual, predicted, average="micro"))
    assert bot.ask(actual=np.concatenate(actual), predicted=np.concatenate(predicted)).report.rows.used == actual.size


@pytest.mark.parametrize("size", [4, 8])
def test_batches_of_many_classes_are_asked_about_though_they_repeat_none(size):
    actual, predicted = np.random.default_rng(5).integers(0, 1000, (2, 203))
    actual, predicted = (np.split(each, range(size, 203, size)) for each in (actual, predicted))
    with pytest.raises(AskError) as raised:
        bot.ask(actual=actual, predicted=predicted)
    assert raised.value.code == "batches_or_labels"


def test_a_dict_of_results_is_read_as_the_same_json_file_is(tmp_path):
    report = classification_report(ACTUAL, PREDICTED, output_dict=True)
    counts = dict(zip(("tp", "fp", "fn", "tn"), COUNTS, strict=True))
    for given in (report, counts, {"old": report, "new": classification_report(ACTUAL, ACTUAL, output_dict=True)}):
        (path := tmp_path / "results.json").write_text(json.dumps(given))
        found, expected = (bot.ask("", each).report.models for each in (given, path))
        assert [model.counts for model in found] == [model.counts for model in expected]
        assert tuple(found[0].counts.cells) == COUNTS
    assert cells(bot.ask({name: np.int64(count) for name, count in counts.items()})) == COUNTS


@pytest.mark.parametrize(
    "shaped", [lambda v: [*map(np.array, v)], lambda v: [np.array([each]) for each in v], lambda v: np.array([v])]
)
def test_arrays_of_one_value_and_a_row_vector_are_a_column(shaped):
    assert cells(bot.ask("spam", actual=shaped(ACTUAL), predicted=shaped(PREDICTED))) == COUNTS


def test_records_an_array_of_counts_and_words_after_the_frame_are_read():
    tp, fp, fn, tn = COUNTS
    frame = pl.DataFrame(COLUMNS)
    matrix = [[tn, fp], [fn, tp]]
    for given in [
        ("spam", frame.to_dicts()),
        ("spam", np.array(matrix)),
        ("spam", matrix),
        (frame, "spam threshold=0.5"),
    ]:
        answer = bot.ask(*given)
        assert (cells(answer), answer.report.goal.use_case) == (COUNTS, "spam")


def test_a_printed_report_is_read_as_if_pasted():
    found = bot.ask("", classification_report(ACTUAL, PREDICTED, digits=4)).report.models[0]
    assert tuple(found.counts.cells) == COUNTS


def test_two_logits_are_scored_by_their_difference():
    shared = np.random.default_rng(0).integers(-9, 9, len(CHANCE))
    logits = np.c_[shared, shared + np.round(np.array(CHANCE) * 2**20) / 2**20 - 0.5]
    assert auc(bot.ask("spam", actual=WORDS, score=logits)) == pytest.approx(AUC)


def as_shared_objects(frame):
    """Each spelling is one object, as `read_csv` and `map` make it."""
    columns = {column.name: [cell and sys.intern(cell) for cell in column] for column in frame}
    return pd.DataFrame(columns, dtype=object)


def test_objects_that_first_appear_late_in_a_long_column_are_all_read(monkeypatch):
    monkeypatch.setattr("bot.python.frames.CELLS_CONVERTED_AT_ONCE", 0)
    monkeypatch.setattr("bot.python.frames.BATCH_ROWS", 500)
    late = [" spam ".strip() for _ in range(300)] + [None, np.nan, pd.NA]
    frame = pd.DataFrame({"actual": ["ham", "spam"] * 1000 + late, "predicted": "spam"}, dtype=object)
    for rows, expected in ((frame, (1300, 1000, 0, 0)), (frame[::2], (150, 1000, 0, 0))):
        assert cells(bot.ask("spam", rows)) == expected


@pytest.mark.parametrize("convert", [pl.DataFrame.to_pandas, pl.DataFrame.to_arrow, as_shared_objects])
@pytest.mark.parametrize(
    "words",
    [
        "spam by=region list=mistakes",
        "spam where=region:north|west,age>30 by=month",
        "spam by=auto score=prob weight=age",
        "spam by=age subject=person fold=part",
        "actual=tags predicted=guessed_tags",
    ],
)
def test_text_that_is_coded_for_speed_reads_as_text_does(convert, words, monkeypatch):
    monkeypatch.setattr("bot.python.frames.CELLS_CONVERTED_AT_ONCE", 0)
    monkeypatch.setattr("bot.python.frames.BATCH_ROWS", 500)
    values = {
        "actual": ["spam", "ham", " Ham", "", None],
        "predicted": ["spam", "ham"],
        "prob": ["0.1", "0.45", "0.8"],
        "region": ["north", "south", "west", None],
        "age": ["20", "35", "50"],
        "date": ["2026-01-15", "2026-02-15", "2026-03-15"],
        "person": [f"p{number}" for number in range(60)],
        "part": ["a", "b", "c"],
        "tags": ["joy", "fear", "joy|fear"],
        "guessed_tags": ["joy", "fear", "joy|fear"],
    }
    frame = pl.DataFrame(
        {
            name: pl.Series(own).sample(1200, with_replacement=True, seed=len(name) + len(own))
            for name, own in values.items()
        }
    )
    words = words if "actual=" in words else f"{words} actual=actual predicted=predicted"
    assert str(bot.ask(words, convert(frame), everything=True)) == str(bot.ask(words, frame, everything=True))
