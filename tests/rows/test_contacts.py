"""Who to contact: rows with scores and no outcome yet."""

import numpy as np
import pytest

from bot.errors import InputError, Question
from tests.rows.answers import answered, ids, step, words
from tests.samples import CHANCE, PREDICTED, named, opposite, scored_rows

IDS = [f"{i:03d}" for i in range(10)]
NEW = {"id": IDS, "risk_score": CHANCE}
RISKIEST = ["000", "002", "001", "004", "003", "006"]


@pytest.mark.parametrize(
    ("text", "rows"), [("top=3", 3), ("top=20%", 2), ("threshold=0.7", 4), ("list=flagged", 6), ("threshold=80%", 2)]
)
@pytest.mark.parametrize("truth", [{}, {"actual": [""] * 10}])
def test_a_file_with_no_outcomes_gives_a_list_and_no_evaluation(text, rows, truth):
    found = answered(f"dropout {text}", NEW | truth)
    assert ids(found) == RISKIEST[:rows]
    assert (found.wording, found.reply.kind, found.reply.title) == (None, "listing", f"{rows} students to contact")
    assert "not an evaluation" in words(found)


@pytest.mark.parametrize(
    "output",
    [
        {"prob_graduate": opposite(CHANCE)},
        {"prob_0": opposite(CHANCE), "prob_1": CHANCE},
        {"prob_dropout": CHANCE, "prob_not_dropout": opposite(CHANCE)},
        {"probability": [round(100 * each) for each in CHANCE]},
        {"credit_score": range(500, 510), "probability": CHANCE},
        {"predicted": named(PREDICTED, "stay", "dropout"), "confidence": [max(each, 1 - each) for each in CHANCE]},
    ],
)
def test_the_riskiest_come_first_however_the_scores_are_written(output):
    assert ids(answered("dropout top=3", {"id": IDS} | output)) == RISKIEST[:3]


def test_labels_alone_list_those_that_are_flagged():
    labels = {"id": IDS, "predicted": named(PREDICTED, "ham", "spam")}
    assert ids(answered("list=flagged", labels)) == sorted(RISKIEST)
    with pytest.raises(InputError, match="cut_needs_scores"):
        answered("top=3", labels)


def test_a_feature_that_the_scores_follow_is_not_taken_for_the_outcome():
    follows, chance = scored_rows(200)
    found = answered("list=flagged top=10", {"id": range(200), "evening": follows, "score": chance})
    assert found.wording is None
    assert "actual=evening" in words(found)


def test_filters_apply_before_the_top_is_taken():
    found = answered("top=2 where=campus:b", NEW | {"campus": list("aabbbbbbcc")})
    assert ids(found) == ["002", "004"]


def test_a_tie_at_the_edge_stays_out_and_is_said():
    found = answered("top=3", {"id": IDS, "score": [0.9, 0.8, 0.7, 0.7, 0.7, 0.2, 0.1, 0.3, 0.25, 0.15]})
    assert ids(found) == ["000", "001"]
    assert "next 3 rows share one score" in words(found)


@pytest.mark.parametrize(
    ("text", "table", "error"),
    [
        ("", NEW, "no_truth"),
        ("list=mistakes", NEW, "list_needs_outcomes"),
        ("min-recall=90% list=flagged", NEW, "list_needs_outcomes"),
        ("list=flagged", {"id": IDS, "score": range(300, 310)}, "list_needs_cut"),
        ("top=3", {"id": IDS, "forest_prob": CHANCE, "svm_prob": CHANCE[::-1]}, "which_to_list"),
    ],
)
def test_what_cannot_be_listed_is_refused_or_asked_about(text, table, error):
    with pytest.raises((InputError, Question), match=error):
        answered(text, table)


def two_years(seed, known=600, new=200, gap=""):
    actual, chance = scored_rows(known + new, seed)
    return {"id": range(known + new), "actual": [*actual[:known], *[gap] * new], "score": chance}, actual


@pytest.mark.parametrize("gap", ["", "NA", "pending"])
def test_the_unlabelled_rows_of_a_scored_file_are_the_ones_listed(gap):
    table, _ = two_years(0, gap=gap)
    found = answered("dropout list=flagged top=40", table)
    assert list(map(int, ids(found))) == (600 + np.argsort(-table["score"][600:])[:40]).tolist()
    assert found.wording.report.rows.used == 600
    assert found.reply.title == "40 students to contact"


def test_last_years_file_and_this_years_are_read_as_one():
    table, _ = two_years(0, new=30)
    last = {name: cells[:600] for name, cells in table.items()}
    found = answered("list=flagged", {"score": table["score"][600:], "id": range(30)}, last)
    assert set(map(int, ids(found))) == set(np.flatnonzero(table["score"][600:] >= 0.5).tolist())
    assert (found.rows.frame.columns, found.wording.report.rows.used) == (list(last), 600)


def test_new_rows_need_no_label_where_they_have_a_score():
    table, _ = two_years(0)
    labels = [*(table["score"][:600] >= 0.5).astype(int), *[""] * 200]
    assert ids(answered("list=flagged top=9", table | {"predicted": labels})) == ids(
        answered("list=flagged top=9", table)
    )


def test_a_list_says_if_it_names_someone_twice():
    found = answered("top=4", {"student_id": [1, 2, 1, 3, 1, 4, 5, 6, 7, 8], "risk_score": CHANCE})
    assert "only 2 different values of “student_id”" in words(found)


def test_a_tuned_cut_comes_from_the_known_rows():
    table, _ = two_years(0)
    found = answered("list=flagged min-recall=80%", table)
    assert found.rows.listing.total == sum(table["score"][600:] >= found.wording.model.threshold.rounded)


def test_the_range_holds_the_number_that_turn_out_right():
    held = 0
    for seed in range(20):
        table, actual = two_years(seed)
        found = answered("list=flagged top=40", table)
        expected = found.rows.listing.no_outcome.expected
        held += expected.low <= actual[list(map(int, ids(found)))].sum() <= expected.high
        assert expected.width < 16
    assert held >= 18


def test_a_few_gaps_in_the_truth_are_passed_over_but_one_click_away():
    table, _ = two_years(0, new=8)
    found = answered("list=flagged", table)
    assert found.rows.listing.total == found.wording.model.counts.cells.flagged
    others = answered("list=flagged", table, changes=step(found, "List those with no outcome"))
    assert set(map(int, ids(others))) == {at for at in range(600, 608) if table["score"][at] >= 0.5} != set()


def test_new_scores_on_another_scale_are_refused():
    table, _ = two_years(0)
    table["probability"] = np.concatenate([table["score"][:600], 100 * table.pop("score")[600:]])
    with pytest.raises(InputError, match="scores_change_scale"):
        answered("list=flagged top=40", table)


def riskiest_new(table, count=40):
    return [str(at) for at in 600 + np.argsort(-table["score"][600:])[:count]]


@pytest.mark.parametrize(
    ("name", "classes", "gap"),
    [
        ("status", ("Graduate", "Dropout"), "Enrolled"),
        ("keterangan", ("Lulus", "Dropout"), "Aktif"),
        ("actual", ("stay", "dropout"), "?"),
        ("actual", ("stay", "dropout"), "Pending"),
        ("dropout", ("0", "1"), ""),
    ],
)
def test_those_whose_outcome_is_known_are_not_contacted(name, classes, gap):
    table, actual = two_years(0)
    del table["actual"]
    table |= {name: [*named(actual[:600], *classes), *[gap] * 200], "evening": np.arange(800) % 2}
    found = answered("dropout list=flagged top=40", table)
    assert (ids(found), found.wording.report.rows.used) == (riskiest_new(table), 600)
    assert not gap or f"I took “{gap}” to mean" in words(found)


@pytest.mark.parametrize("classes", [("enrolled", "dropout"), ("enrolled", "dropout", "graduate")])
def test_enrolled_is_a_class_if_it_is_the_only_other_one_or_is_predicted(classes):
    outcomes = list(classes) * 30
    found = answered("dropout list=flagged", {"id": range(len(outcomes)), "actual": outcomes, "predicted": outcomes})
    assert (found.rows.listing.no_outcome, found.wording.report.rows.used) == (None, len(outcomes))


@pytest.mark.parametrize("blank", [{}, {"dropout": [""] * 200}])
def test_the_outcome_is_the_column_that_this_years_file_lacks(blank):
    table, actual = two_years(0)
    both = {"id": table["id"], "kelas": list("ABCD") * 200, "score": table["score"]}
    last, this = ({name: cells[part] for name, cells in both.items()} for part in (slice(600), slice(600, None)))
    found = answered("list=flagged top=40", last | {"dropout": actual[:600]}, this | blank)
    assert (ids(found), found.wording.report.rows.used) == (riskiest_new(table), 600)


@pytest.mark.parametrize("rooms", [["7A", "7B"], ["XI IPA", "XI IPS", "XII IPA"], [10, 11, 12]])
@pytest.mark.parametrize("name", ["class", "Kelas"])
def test_classrooms_are_no_outcome(name, rooms):
    found = answered("dropout top=3", NEW | {name: (rooms * 5)[:10]})
    assert (ids(found), found.wording) == (RISKIEST[:3], None)


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("top=3", {"class": ["cat", "dog"] * 5}),
        ("top=3 actual=class", {"class": ["A", "B"] * 5}),
    ],
)
def test_a_class_that_may_be_the_outcome_is_still_asked_about(text, columns):
    with pytest.raises(Question, match="which_positive"):
        answered(text, NEW | columns)


def test_scores_that_match_no_outcome_in_a_join_are_the_ones_listed():
    table, actual = two_years(0)
    scores, truth = (
        {"id": table["id"], "score": table["score"]},
        {"id": range(-5, 600), "actual": [0] * 5 + [*actual[:600]]},
    )
    found = answered("list=flagged top=40", truth, scores)
    rows = found.wording.report.rows
    assert (ids(found), rows.used, rows.left_out) == (riskiest_new(table), 600, 205)
    assert "which I took to have no outcome yet" in words(found)
    assert answered("list=misses", truth, scores).wording.report.rows == rows


def test_a_few_unmatched_scores_are_not_a_cohort():
    table, actual = two_years(0, new=8)
    found = answered(
        "list=flagged top=5", {"id": range(600), "actual": actual[:600]}, {"id": table["id"], "score": table["score"]}
    )
    assert found.rows.listing.no_outcome is None
    assert "Left out 8 rows" in words(found)


@pytest.mark.parametrize("own", [{"status": ["Aktif"] * 200}, {"phone": ["0812"] * 200}])
def test_this_years_file_may_say_enrolled_or_have_columns_of_its_own(own):
    table, actual = two_years(0)
    last = {"id": range(600), "status": named(actual[:600], "Lulus", "Dropout"), "score": table["score"][:600]}
    found = answered("dropout list=flagged top=40", {"id": range(600, 800), "score": table["score"][600:]} | own, last)
    assert (ids(found), found.wording.report.rows.used) == (riskiest_new(table), 600)
    assert all(found.rows.frame[name].to_list() == cells[:40] for name, cells in own.items())


def test_a_second_models_file_for_the_same_cases_is_no_new_year():
    table, _ = two_years(0, new=0)
    found = answered(
        "list=flagged", table | {"campus": ["a", "b"] * 300}, {"id": range(600), "score": table["score"] ** 2}
    )
    assert (found.rows.listing.no_outcome, len(found.wording.report.models)) == (None, 2)


def test_classrooms_in_the_file_of_scores_are_no_prediction():
    table, actual = two_years(0)
    pred = {"id": table["id"], "kelas": list("ABCD") * 200, "score": table["score"]}
    found = answered("list=flagged top=40", truth={"id": range(600), "dropout": actual[:600]}, pred=pred)
    assert ids(found) == riskiest_new(table)


def year(rows, seed, first_id=1, **features):
    actual, chance = scored_rows(rows, seed)
    random = np.random.default_rng(seed + 100)
    chosen = {name: random.choice(values, rows) for name, values in features.items()}
    return {"id": range(first_id, first_id + rows), **chosen, "risk_score": chance.round(6)}, {"dropout": actual}


@pytest.mark.parametrize("features", [{"city": ["x", "y"]}, {"major": ["law", "art"], "absences": range(20)}])
def test_years_that_number_their_own_students_are_never_joined(features):
    (old, outcomes), (new, _) = year(200, 1, major=["law", "art"]), year(220, 2, **features)
    found = answered("dropout list=flagged top=3", old | outcomes, new)
    assert ids(found) == [str(at + 1) for at in np.argsort(-new["risk_score"])[:3]]
    assert len(found.wording.report.models) == 1
    with pytest.raises(InputError, match="ids_of_other_cases"):
        answered("dropout", old | outcomes, new)
    assert len(answered("dropout id=id", old | outcomes, new).wording.report.models) == 2


def test_students_who_are_in_both_years_go_by_this_years_score():
    old, outcomes = year(200, 1, major=["law", "art"])
    new = {"id": range(1, 301), "city": ["x", "y"] * 150, "risk_score": [*old["risk_score"], *[0.01] * 100]}
    found = answered("dropout list=flagged top=3", old | outcomes, new)
    assert ids(found) == [str(at + 1) for at in np.argsort(-old["risk_score"])[:3]]


@pytest.mark.parametrize(("text", "example"), [("list=misses", "list=flagged"), ("top=5 by=major", "top=5 major=")])
def test_no_feature_is_offered_as_the_truth_of_a_list(text, example):
    new, _ = year(200, 1, major=["law", "art", "math"])
    with pytest.raises(InputError, match="list_needs_outcomes") as raised:
        answered(f"dropout {text}", new | {"absent": (new["risk_score"] > 0.3).astype(int), "club": [0, 1] * 100})
    assert example in raised.value.values["example"]


def test_one_years_outcomes_are_not_joined_to_anothers_scores():
    (old, outcomes), (new, _) = year(200, 1), year(220, 2)
    truth = {"id": old["id"]} | outcomes
    with pytest.raises(InputError, match="ids_of_other_cases"):
        answered("dropout", truth, new)
    assert answered("dropout", truth, {name: old[name][:180] for name in old}).wording.report.rows.used == 180


def test_levels_of_risk_can_choose_the_rows():
    new = {"id": IDS[:6], "risk_level": ["High", "Low", "Medium", "Low", "High", "Low"]}
    with pytest.raises(Question, match="which_positive"):
        answered("list=flagged", new)
    assert ids(answered("list=flagged positive=High", new)) == ["000", "004"]
