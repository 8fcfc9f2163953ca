"""Spellings, missing values, the positive class, and faults that users of other tools reported."""

import pytest
from pytest import approx

from tests.samples import ACTUAL, CHANCE, COUNTS, PREDICTED, counts, findings, named, notes, stop, table, value


def pairs(actual, predicted, name="predicted"):
    return table({"actual": actual.split(","), name: predicted.split(",")})


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        (pairs("1,1,1,0,0", "1,1,1,1,0"), [], {"recall": 1, "specificity": 0.5}),
        (pairs("DO,DO,Tidak DO,Tidak DO", ".9,.8,.2,.1", "score"), ["dropout"], {"roc_auc": 1}),
        (pairs("DO,DO,Tidak DO,Tidak DO", ".9,.8,.2,.1", "score"), [], {"roc_auc": 1}),
        ("pred,actual\n1,1\n0,1\n0,1\n0,0\n", [], {"precision": 1, "recall": 1 / 3}),
        (pairs("1,0,1", "1.0,0.0,1.0"), [], {"accuracy": 1}),
        (pairs("None,None,mild", "None,mild,mild"), ["positive=mild"], {"accuracy": 2 / 3}),
        (pairs("None,None,mild", "None,mild,mild"), [], {"accuracy": 2 / 3}),
        (pairs("spam,ham", "Spam,ham "), [], {"accuracy": 1}),
        ("aktual;skor\n1;0,9\n0;0,2\n", [], {"roc_auc": 1}),
        (pairs("a,a,b,b", "a,??,b,b"), [], {"accuracy": 0.75, "macro_f1": 5 / 6}),
        (pairs("0,0,0", "0,0,0"), [], {"specificity": 1, "recall": None, "precision": None, "f1": None, "mcc": None}),
        (pairs("1,0,1,0", ".8,.4,.4,.1", "score"), [], {"roc_auc": 0.875}),
        (pairs("0,0,1,1", ".1,.4,.4,.8", "score"), [], {"roc_auc": 0.875}),
        (pairs("1,0", ".5,.4", "score"), ["threshold=.5"], {"recall": 1}),
        (pairs("1,1,0,0", ".9,.4,.3,.1"), [], {"recall": 0.5, "precision": 1, "roc_auc": 1}),
        (pairs("0,0,0", "1,1,1"), [], {"accuracy": 0}),
    ],
)
def test_faults_seen_in_other_tools(score, content, options, expected):
    reply = score(content, *options)
    assert {key: value(reply, key) for key in expected} == approx(expected)


@pytest.mark.parametrize("labels", [{}, {"predicted": [1, 1, 0, 0] * 10}])
def test_reversed_scores_are_called_out_and_never_flipped(score, labels):
    columns = {"actual": [1, 1, 0, 0] * 10, "score": [0.1, 0.2, 0.8, 0.9] * 10}
    reply = score(table({**columns, **labels}))
    assert value(reply, "roc_auc") == 0
    assert "looks_reversed" in findings(reply)


def test_classes_are_in_natural_order(score):
    assert score(pairs("10,2,1", "10,2,1"))["models"][0]["classes"] == ["1", "2", "10"]
    assert score(pairs("c10,c2,c1", "c10,c2,c1"))["models"][0]["classes"] == ["c1", "c2", "c10"]


@pytest.mark.parametrize(
    ("zero", "one"),
    [
        ("0.0", "1.0"),
        ("'0'", "'1'"),
        ("False", "TRUE"),
        ("False.", "**True**"),
        ("tensor(0)", "tensor(1.)"),
        ("[0]", "[1]"),
        ("np.int64(0)", "np.int64(1)"),
        (" 0", "１"),
        ('"0,0"', '"1,00"'),
    ],
)
def test_spellings_of_one_and_zero(score, zero, one):
    reply = score(table({"actual": ACTUAL, "predicted": named(PREDICTED, zero, one)}))
    assert counts(reply) == COUNTS
    assert "Counted" in notes(reply)


def test_case_spacing_and_unicode_form_merge_and_are_reported(score):
    reply = score(pairs("café,café,iced tea,iced tea", "CAFE\u0301,café ,Iced  Tea,iced\u00a0tea"), "positive=Café")
    assert counts(reply) == (2, 0, 0, 2)
    assert "as “café” (2 cells)" in notes(reply)


@pytest.mark.parametrize("missing", ["", " ", "NA", "None", "nan", "null", "#N/A", "?"])
@pytest.mark.parametrize("place", [1, 3000, 6000])
def test_a_missing_label_among_numbers_is_left_out_wherever_it_sits(score, missing, place):
    rows = ["1,1", "0,0"] * 3000
    rows.insert(place, f"{missing},1")
    reply = score("actual,predicted\n" + "\n".join(rows))
    assert (reply["rows"], counts(reply)) == ({"used": 6000, "left_out": 1}, (3000, 0, 0, 3000))
    assert "Left out 1 row" in notes(reply)


def test_a_row_with_only_an_id_is_left_out_but_a_blank_line_is_no_row(score):
    assert score("id,actual,predicted\n1,1,1\n\n,,\n2,0,0\n3,,\n")["rows"] == {"used": 2, "left_out": 1}


@pytest.mark.parametrize(
    ("negative", "positive", "words"),
    [
        ("no", "yes", ""),
        ("N", "Y", ""),
        ("-1", "1", ""),
        ("negatif", "positif", ""),
        ("Tidak", "Ya", ""),
        ("tested_negative", "tested_positive", ""),
        ("Not Hotdog", "Hotdog", ""),
        ("No Churn", "Churn", ""),
        ("non-toxic", "toxic", ""),
        ("ham", "spam", "spam"),
        ("Lulus", "DO", "dropout"),
        ("Lulus", "DO", ""),
        ("benign", "malignant", ""),
        ("Lulus", "Tidak Lulus", "dropout"),
        ("legit", "not legit", "fraud"),
        ("benign", "malignant", "cancer screening"),
    ],
)
def test_the_positive_class(score, negative, positive, words):
    reply = score(
        table({"actual": named(ACTUAL, negative, positive), "predicted": named(PREDICTED, negative, positive)}), words
    )
    assert (reply["reading"]["positive"], counts(reply)) == (positive, COUNTS)


@pytest.mark.parametrize("classes", [("cat", "dog"), ("1", "2"), ("abnorm", "norm"), ("F", "M"), ("High", "Low")])
def test_without_a_convention_both_classes_are_scored_unless_one_is_needed(score, classes):
    content = table({"actual": named(ACTUAL, *classes), "predicted": named(PREDICTED, *classes), "prob": CHANCE})
    reply = score(content)
    assert (reply["models"][0]["matrix"], reply["reading"]["positive"]) == ([[3, 2], [1, 4]], None)
    assert (value(reply, "macro_f1"), value(reply, "roc_auc")) == approx(((8 / 11 + 6 / 9) / 2, 0.8))
    for need in ("cost=3", "min-recall=90%", "metric=recall", "fraud"):
        question = score(content, need)["question"]
        assert (question["option"], question["choices"]) == ("positive", list(classes))


def test_both_classes_come_with_a_button_for_each(said, write):
    assert "positive=cat positive=dog" in said(write(pairs("cat,dog,cat", "cat,dog,dog")))


def test_a_score_that_names_no_class_needs_the_positive_one(score):
    assert stop(score(table({"actual": named(ACTUAL, "cat", "dog"), "prob": CHANCE}))) == "positive?"
    assert value(score(table({"actual": named(ACTUAL, "cat", "dog"), "prob_dog": CHANCE})), "accuracy") == 0.7


def test_a_plain_chance_is_turned_round_for_class_zero(score):
    assert value(score(table({"actual": ACTUAL, "prob": CHANCE}), "positive=0"), "roc_auc") == approx(0.8)


@pytest.mark.parametrize("filler", ["-1", "unknown", "TBD", "999"])
def test_a_placeholder_truth_is_named(score, filler):
    assert stop(score(table({"actual": [filler] * 10, "predicted": PREDICTED}))) == "placeholder_truth"


def test_a_truth_of_zeros_alone_may_be_a_placeholder(score):
    assert "placeholder" in notes(score(table({"actual": [0] * 40, "predicted": PREDICTED * 4})))


def test_a_truth_that_counts_events_is_asked_about(score):
    content = table({"claims": [3, 0, 1, 0, 7, 0, 2, 0, 1, 0], "predicted_claims": PREDICTED})
    question = score(content)["question"]
    assert "numbers of events" in question["message"]
    assert counts(score(content, f"rename={question['choices'][0]}")) == COUNTS
    assert value(score(content, f"rename={question['choices'][1]}"), "accuracy") == 0.4


def test_pending_among_numbers_is_no_class(score):
    assert score(table({"actual": [*ACTUAL, "pending"], "predicted": [*PREDICTED, 1]}))["rows"] == {
        "used": 10,
        "left_out": 1,
    }


def test_na_taken_as_a_class_is_said(score):
    assert "“NA” is counted as a class (1 row)" in notes(score(pairs("EU,NA,AS", "EU,NA,AS")))


def test_group_names_are_not_merged_as_numbers(score):
    content = table({"actual": ACTUAL * 2, "predicted": PREDICTED * 2, "release": ["1.1"] * 10 + ["1.10"] * 10})
    assert [each["name"] for each in score(content, "by=release")["models"][0]["groups"]] == ["1.1", "1.10"]


def test_one_in_a_column_about_success_is_not_the_dropout(score):
    assert stop(score(table({"lulus": ACTUAL, "prediksi_lulus": PREDICTED}), "dropout")) == "positive?"


def test_an_unknown_positive_class_is_asked_again(score):
    assert stop(score(pairs("cat,dog", "cat,dog"), "positive=cow")) == "positive?"


@pytest.mark.parametrize(
    ("truth", "guess", "rename", "positive"),
    [
        (("0", "1"), ("ham", "spam"), "0:ham,1:spam", "spam"),
        (("0", "1"), ("1", "2"), "1:0,2:1", "1"),
        (("-1", "1"), ("0", "1"), "0:-1", "1"),
        (("ham", "spam"), ("not spam", "spam"), "not spam:ham", "spam"),
    ],
)
def test_two_vocabularies_get_a_question_whose_answer_works(score, truth, guess, rename, positive):
    content = table({"actual": named(ACTUAL, *truth), "predicted": named(PREDICTED, *guess)})
    assert score(content)["question"]["choices"][0] == rename
    assert counts(score(content, f"rename={rename}", f"positive={positive}")) == COUNTS


def test_rename_can_merge_classes_and_swap_predictions(score):
    assert counts(score(pairs("a,b,c,c", "a,a,c,a"), "rename=a:x,b:x", "positive=x")) == (2, 1, 0, 1)
    assert counts(score(pairs("1,1,0", "0,0,1"), "rename=0:1,1:0")) == (2, 0, 0, 1)


def test_a_stray_answer_counts_as_wrong_for_either_class(score):
    reply = score(pairs("spam,spam,ham,ham", "spam,unsure,unsure,ham"), "spam")
    assert counts(reply) == (1, 1, 1, 1)
    assert "Counted 2 rows as wrong" in notes(reply)


def test_ties_among_outcomes_are_left_out_unless_a_class_is_named(score):
    content = table({"actual": [*ACTUAL, 0.5], "prob": [*CHANCE, 0.5]})
    assert score(content)["rows"] == score(content, "ignore=0.5")["rows"] == {"used": 10, "left_out": 1}
    assert counts(score(content, "positive=1")) == (4, 3, 1, 3)


def test_a_gap_in_a_guessed_score_costs_the_labels_no_rows(score):
    content = table({"actual": ACTUAL, "predicted": PREDICTED, "prob": ["", *CHANCE[1:]]})
    assert (counts(score(content)), "Did not use “prob”" in notes(score(content))) == (COUNTS, True)
    assert score(content, "score=prob")["rows"] == {"used": 9, "left_out": 1}


def test_one_against_the_rest(score):
    assert counts(score(pairs("a,a,b,b,c,c", "a,b,b,c,c,a"), "positive=a")) == (1, 1, 1, 3)


def test_the_pairings_offered_include_the_right_one(score):
    assert "-1:1,1:0" in score(table({"actual": ACTUAL, "predicted": named(PREDICTED, 1, -1)}))["question"]["choices"]
    assert score(pairs("0,0,1,1,2,2", "c,c,a,a,b,a"))["question"]["choices"][0] == "0:c,1:a,2:b"
    assert stop(score(pairs("bad,good,neutral,neutral", "bad,good,netral,netral"))) == "rename?"


def test_spaced_digits_are_not_one_number(score):
    assert len(score(pairs("1_2,12,3", "1_2,12,3"))["models"][0]["classes"]) == 3


@pytest.mark.parametrize(("short", "long"), [("1.1", "1.10"), ("7", "007")])
def test_codes_that_are_equal_as_numbers_are_not_merged_unasked(score, short, long):
    content = table({"actual": [short, long, "2"] * 4, "predicted": [long, long, "2"] * 3 + [short, long, "2"]})
    apart, merged = score(content)["question"]["choices"]
    assert [value(score(content, f"rename={each}"), "accuracy") for each in (apart, merged)] == [0.75, 1]


@pytest.mark.parametrize("codes", [("0", "1"), ("well", "ill")])
@pytest.mark.parametrize("sides", [("actual", "predicted"), ("predicted", "actual")])
def test_an_offered_pairing_works_where_labels_hold_commas(score, codes, sides):
    worded = ['"Cough, dry"', '"Fever, mild, brief"'] * 3
    content = table(dict(zip(sides, (worded, codes * 3), strict=True)))
    found = [value(score(content, f"rename={each}"), "accuracy") for each in score(content)["question"]["choices"][:2]]
    assert sorted(found) == [0, 1]


def test_an_unknown_level_of_risk_is_never_flagged(score):
    content = table({"risk": ["High", "Low", "Medium", "Unknown"] * 3, "dropout": [1, 0, 1, 0] * 3})
    choices = ["High:1,Medium:0,Low:0,Unknown:0", "High:1,Medium:1,Low:0,Unknown:0"]
    assert score(content)["question"]["choices"] == choices


def test_a_class_with_the_name_of_its_column_is_no_repeat_of_the_header(score):
    content = table({"dropout": named(ACTUAL, "stays", "dropout"), "risk_score": CHANCE})
    assert counts(score(content, "positive=dropout")) == COUNTS
    twice = score(content + "dropout,risk_score\nstays,0.1\n", "positive=dropout")
    assert (counts(twice), twice["rows"]) == ((4, 2, 1, 4), {"used": 11, "left_out": 0})


def test_rows_that_spell_the_header_count_where_its_names_are_classes(score):
    fraud, flagged = named(ACTUAL, "ok", "fraud"), named(PREDICTED, "ok", "flagged")
    content = table({"fraud": fraud, "flagged": flagged, "score": CHANCE})
    assert counts(score(content, "actual=fraud", "predicted=flagged", "rename=flagged:fraud")) == COUNTS


@pytest.mark.parametrize("pages", [2, 40])
def test_a_repeated_header_is_skipped_though_its_scores_are_named_by_numbers(score, pages):
    page = table({"actual": ACTUAL, "predicted": PREDICTED, "0": [round(1 - each, 2) for each in CHANCE], "1": CHANCE})
    reply = score(page * pages)
    assert counts(reply) == tuple(pages * each for each in COUNTS)
    assert reply["rows"] == {"used": pages * len(ACTUAL), "left_out": 0}


def test_one_stray_score_does_not_turn_chances_into_percentages(score):
    content = table({"actual": [*ACTUAL * 10, 1], "prob": [*CHANCE * 10, 55.5]})
    tp, fp, fn, tn = (10 * each for each in COUNTS)
    assert counts(score(content, "threshold=0.5")) == (tp + 1, fp, fn, tn)


def test_percentages_that_are_mostly_under_one_are_still_percentages(score):
    content = table(
        {"actual": [0] * 96 + [0, 1, 1, 1], "prob": [0.01, 0.05, 0.2] * 31 + [0.6, 0.9, 1.4, 3.5, 20.5, 61.5, 88.5]}
    )
    assert counts(score(content)) == (2, 0, 1, 97)
