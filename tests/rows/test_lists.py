"""list=: the very rows that the matrix counted, as they were written."""

import codecs
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.errors import InputError, Question
from bot.reading import Uploads
from bot.reply.parts import Grid
from bot.request.request import TableOptions
from bot.tables.rows import written
from bot.tables.sources import open_source
from metrics.records import replace
from tests.rows.answers import answered, ids, lines, saved, step, words
from tests.samples import ACTUAL, CHANCE, PREDICTED, named, opposite, scored_rows

IDS = [f"{i:03d}" for i in range(10)]
SCORED = {"id": IDS, "actual": ACTUAL, "score": CHANCE}
LABELS = {"id": IDS, "actual": ACTUAL, "predicted": PREDICTED}


@pytest.mark.parametrize(
    ("kind", "surest_first"),
    [
        ("mistakes", ["001", "008", "003"]),
        ("misses", ["008"]),
        ("false_alarms", ["001", "003"]),
        ("flagged", ["000", "002", "001", "004", "003", "006"]),
    ],
)
def test_each_kind_comes_surest_first_or_in_the_files_order(kind, surest_first):
    found = answered(f"list={kind}", SCORED)
    assert ids(found) == surest_first
    assert found.wording.report.listing.total == len(surest_first)
    assert ("wrong labels" in words(found)) == (kind != "flagged")
    assert ids(answered(f"list={kind}", LABELS)) == sorted(surest_first)


def test_a_score_of_the_other_class_is_turned_before_it_orders_the_rows():
    found = answered("list=flagged", {"id": IDS, "actual": ACTUAL, "prob_0": opposite(CHANCE)})
    assert ids(found)[:2] == ["000", "002"]


@settings(max_examples=12)
@given(
    seed=st.integers(0, 1000),
    cut=st.sampled_from(["", "threshold=0.3", "top=15", "min-recall=80%", "cost=4"]),
    more=st.sets(st.sampled_from(["where=site:a|b", "by=site", "subject=family", "rename=yes:1", "ignore=9"])),
    shape=st.sampled_from(["one file", "joined", "stacked", "two files"]),
)
def test_lists_add_up_to_the_matrix(seed, cut, more, shape):
    random = np.random.default_rng(seed)
    actual, chance = scored_rows(150, seed)
    spelt = [random.choice(["1", "1.0", " True"] if each else ["0", "false"]) for each in actual]
    spelt[:3] = ["", "yes" if "rename=yes:1" in more else "1", "9" if "ignore=9" in more else "0"]
    truth = {
        "id": [f"{i:04d}" for i in range(150)],
        "actual": spelt,
        "site": random.choice(list("abc"), 150),
        "family": random.integers(60, size=150),
        "split": ["test"] * 3 + list(random.choice(["train", "test", "test"], 147)),
    }
    truth["site"][:3] = "a"
    scores = [round(each, 2) if at % 40 != 9 else "" for at, each in enumerate(chance)]
    rival = random.random(150).round(2)
    stacked = {name: [*cells, *cells] for name, cells in truth.items()}
    tables = {
        "one file": [truth | {"score": scores}],
        "joined": [truth, {"id": [*range(149, 4, -1), 0, 1, 2], "score": scores[:4:-1] + scores[:3]}],
        "stacked": [stacked | {"model": ["weak"] * 150 + ["strong"] * 150, "score": [*rival, *scores]}],
        "two files": [truth | {"score": rival}, truth | {"score": scores}],
    }[shape]
    found = {
        kind: answered(f"{cut} {' '.join(sorted(more))} list={kind}", *tables)
        for kind in ("misses", "false_alarms", "flagged")
    }
    for kind, each in found.items():
        report = each.wording.report
        model = next(model for model in report.models if model.name == report.listing.model)
        assert model is report.ranked[0]
        cells = {"misses": model.counts.fn, "false_alarms": model.counts.fp, "flagged": model.counts.cells.flagged}
        assert len(set(ids(each))) == len(ids(each)) == report.listing.total == cells[kind]
        for line in lines(each):
            assert (float(line["score"]) >= model.threshold.value) == (kind != "misses")
            assert kind == "flagged" or (line["actual"] in ("0", "false")) == (kind == "false_alarms")
            assert line["split"] == "test"
            assert line["site"] != "c" or "where=site:a|b" not in more


def test_joined_files_give_every_column_as_written():
    truth = {"id": IDS, "actual": ACTUAL, "comment": [f"said thing number {i}" for i in range(10)]}
    found = answered("list=misses", truth=truth, scores={"id": range(10), "score": [f"{each:.3f}" for each in CHANCE]})
    assert lines(found) == [{"id": "008", "actual": "1", "comment": "said thing number 8", "score": "0.300"}]


def test_rows_are_found_under_a_title_and_among_blank_and_repeated_lines():
    text = "Results\n\nid;actual;predicted\n1;1;1\n\n2;0;1\nid;actual;predicted\n3;0;0\n4;1;0\n5;1;1\n"
    assert ids(answered("list=mistakes", text)) == ["2", "4"]


def test_several_models_list_the_first_in_rank_and_say_so():
    actual, chance = scored_rows(200)
    found = answered("list=mistakes", {"actual": actual, "svm_prob": chance[::-1], "forest_prob": chance})
    assert found.rows.listing.total == sum((chance >= 0.5) != actual)
    assert "those of “forest_prob”" in words(found)


def test_a_line_that_stands_for_many_is_listed_once():
    counted = {"site": list("aabb") * 2, "actual": [1, 0] * 4, "predicted": [1] * 4 + [0] * 4, "count": range(11, 19)}
    found = answered("list=misses", counted)
    assert [line["count"] for line in lines(found)] == ["15", "17"]
    assert "It misses 32" in words(found)
    assert "on 2 lines" in words(found)


PETS = {"id": IDS[:6], "actual": ["cat", "dog", "fox"] * 2, "predicted": ["cat", "fox", "fox", "dog", "dog", "cat"]}


def test_many_classes_go_by_confidence_and_need_a_class_for_misses():
    sure = PETS | {"confidence": [0.9, 0.5, 0.9, 0.95, 0.8, 0.7]}
    assert ids(answered("list=mistakes", sure)) == ["003", "005", "001"]
    assert ids(answered("list=misses positive=fox", PETS)) == ["005"]
    with pytest.raises(Question) as asked:
        answered("list=misses", PETS)
    assert (asked.value.option, Counter(asked.value.choices)) == ("positive", Counter(["cat", "dog", "fox"]))


def test_class_probabilities_go_by_the_chance_of_the_wrong_answer():
    chances = {
        "prob_cat": [0.8, 0.1, 0.1, 0.05, 0.1, 0.7],
        "prob_dog": [0.1, 0.4, 0.1, 0.9, 0.8, 0.1],
        "prob_fox": [0.1, 0.5, 0.8, 0.05, 0.1, 0.2],
    }
    found = answered("list=mistakes", {"id": IDS[:6], "actual": PETS["actual"], **chances})
    assert ids(found) == ["003", "005", "001"]
    assert found.rows.frame.columns == ["id", "actual", *chances]
    assert "id actual Taken for Confidence 003 cat dog 90% 005 fox cat 70% 001 dog fox 50%" in words(found)


def test_a_set_of_labels_is_a_mistake_unless_it_is_the_same_set():
    truth = ["joy|love", "fear", "joy|fear", "love", "fear|love", "joy"]
    guess = ["love|joy", "fear|joy", "joy", "love", "love|fear", "joy"]
    sets = {"id": IDS[:6], "actual": truth, "predicted": guess}
    assert ids(answered("list=mistakes", sets)) == ["001", "002"]
    assert ids(answered("list=misses positive=fear", sets)) == ["002"]


def test_a_language_models_answers_are_judged_by_their_label_and_listed_as_written():
    said = [f"The answer is {'spam' if each else 'ham'}. It is case {at}." for at, each in enumerate(PREDICTED)]
    found = answered("list=false_alarms", {"id": IDS, "actual": named(ACTUAL, "ham", "spam"), "response": said})
    assert [line["response"] for line in lines(found)] == [said[1], said[3]]


@pytest.mark.parametrize("cell", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t1", "＝1"])
def test_no_formula_runs_from_a_cell_or_a_heading(cell):
    found = answered("list=mistakes", LABELS | {"=name": [f'"{cell}"'] * 10})
    assert {line["'=name"] for line in lines(found)} == {f"'{cell}"}
    assert set(found.rows.frame["=name"]) == {cell}


@pytest.mark.parametrize("cell", ["007", "-1.50", "+62", "-", "1e5", "José", 'a, "b"\nc', "<!channel>"])
def test_other_cells_stay_as_written(cell):
    found = answered("list=mistakes", LABELS | {"note": ['"' + cell.replace('"', '""') + '"'] * 10})
    assert {line["note"] for line in lines(found)} == {cell}
    assert saved(found).startswith(codecs.BOM_UTF8 + b"id,actual,predicted,note\r\n")


def test_a_name_is_never_a_pattern():
    assert list(lines(answered("list=mistakes", LABELS | {"^a.*$": IDS, "*": IDS}))[0]) == [*LABELS, "^a.*$", "*"]


def test_only_the_marked_grid_holds_a_row():
    found = answered("list=mistakes", SCORED | {"id": [f"Person{i}" for i in range(10)]})
    others = [part for part in found.reply.parts if not (isinstance(part, Grid) and part.holds_rows)]
    assert "Person" in words(found)
    assert "Person" not in repr((found.reply.title, others, found.reply.steps, found.wording.report))


def test_an_empty_list_is_a_heading_alone():
    found = answered("list=mistakes", {"id": IDS, "actual": ACTUAL, "score": [0.1 + 0.8 * each for each in ACTUAL]})
    assert (found.reply.title, saved(found)[3:]) == ("It makes no mistakes here", b"id,actual,score\r\n")


def test_rows_come_only_when_asked_for_and_only_from_rows():
    plain = answered("", SCORED)
    assert plain.rows is None
    assert step(plain, "Which rows") == {"list": "mistakes"}
    with pytest.raises(InputError, match="list_needs_rows"):
        answered("list=mistakes", "tp,fp,fn,tn\n4,2,1,3\n")


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("top", ["", "\ufeff", "Results for June\n\n", "\n\n"])
@pytest.mark.parametrize("under", ["", "text,text,text,text\n"])
def test_rows_picked_by_line_are_those_of_the_whole_table(tmp_path, end, top, under):
    body = [f"{at:03d},{at % 2},0, Zoë {at}" for at in range(60)]
    body[5:10] = ["", "005,1", ",,,", '007,1,0,"a, ""b"" c",extra', '008,1,0,""']
    path = tmp_path / "file.csv"
    path.write_bytes((f"{top}id,actual,predicted,name\n{under}" + "\n".join(body)).replace("\n", end).encode())
    (load,) = open_source("file.csv", path, Uploads([], tmp_path, 10**9), TableOptions()).values()
    found = load().table
    assert found.picked
    for places in (np.arange(found.length), np.array([5]), np.array([6, 9, 59])):
        assert written.lines(found, places, None).equals(written.lines(replace(found, picked=None), places, None))


def test_a_cell_of_two_lines_does_not_shift_the_rows():
    found = answered("list=misses", 'id,note,actual,predicted\n1,"a\nb",0,0\n2,c,1,1\n3,d,1,0\n4,e,0,0\n')
    assert ids(found) == ["3"]


def test_rows_with_no_id_are_shown_by_their_number():
    logits = {"logit_0": [2.5, 0.1, 0.0, 0.0], "logit_1": [0.1, 0.5, 3.0, -0.5], "logit_2": [-1.0, 0.0, 0.0, 2.0]}
    found = answered("list=mistakes", {"label": [0, 2, 0, 1], **logits})
    assert "Data row label Taken for Confidence 3 0 1 91% 4 1 2 82% 2 2 1 44%" in words(found)
    assert found.rows.frame.columns == ["label", *logits]
    assert answered("list=mistakes", {"actual": [1, 0, 1, 0], "predicted": [1, 1, 0, 0]}).rows.numbers == (2, 3)
