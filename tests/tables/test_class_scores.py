import json

import numpy as np
import polars as pl
import pytest
from sklearn import metrics as sk

from tests.tables.outputs import ANIMALS, columns, csv, logits_for, notes, softmax, values

TRUTH = np.random.default_rng(0).choice(4, 160, p=[0.4, 0.3, 0.2, 0.1])
LOGITS = logits_for(TRUTH, 4, seed=1)
CHANCES = softmax(LOGITS)
NAMES, LIKELIEST = np.array(ANIMALS)[TRUTH], np.array(ANIMALS)[CHANCES.argmax(axis=1)]
PROBS = columns("prob_{}", ANIMALS, CHANCES)
AS_LISTS = [json.dumps(row) for row in CHANCES.tolist()]


def expected(chances=CHANCES, weights=None, rows=slice(None)):
    truth, chances, given = TRUTH[rows], chances[rows], {"sample_weight": weights}
    return {
        "accuracy": sk.accuracy_score(truth, chances.argmax(axis=1), **given),
        "roc_auc": sk.roc_auc_score(truth, chances, multi_class="ovr", **given),
        "log_loss": sk.log_loss(truth, chances, **given),
        "top_k_accuracy": sk.top_k_accuracy_score(truth, chances, k=2, **given),
    }


def agrees(found, wanted):
    return {key: found[key] for key in wanted} == pytest.approx(wanted, abs=1e-6)


LAYOUTS = {
    "prefixed": {"label": NAMES, **PROBS},
    "in another order": {**dict(reversed(PROBS.items())), "label": NAMES},
    "with a label": {"y_true": NAMES, "y_pred": LIKELIEST, **PROBS},
    "bare names": {"species": NAMES, "age": TRUTH * 1.5 + LOGITS[:, 0] ** 2, **columns("{}", ANIMALS, CHANCES)},
    "respelt": {"truth": NAMES, **columns(".pred_{}", ["Cat", "Dog", "Red_Fox", "Owl"], CHANCES)},
    "in brackets": {"actual": NAMES, **columns("P({})", ANIMALS, CHANCES)},
    "suffixed": {"gold": NAMES, **columns("{}_score", ANIMALS, CHANCES)},
    "beside summaries": {
        "label": NAMES,
        **PROBS,
        "prob_max": CHANCES.max(axis=1),
        "prob_true": CHANCES[range(160), TRUTH],
    },
    "percentages": {"label": NAMES, **columns("prob_{}", ANIMALS, CHANCES * 100)},
    "logits": {"label": NAMES, **columns("logit_{}", ANIMALS, LOGITS)},
    "log chances": {"label": NAMES, **columns("logprob_{}", ANIMALS, np.log(CHANCES))},
    "numbered": {"target": TRUTH, **columns("p{}", range(4), CHANCES)},
    "numbered from 1": {"target": TRUTH + 1, **columns("prob_{}", range(1, 5), CHANCES)},
    "bare numbers": {"label": TRUTH, **columns("{}", range(4), CHANCES)},
    "by position": {"label": TRUTH, **PROBS},
    "a list": {"label": TRUTH, "probs": AS_LISTS},
    "a list of logits": {"label": TRUTH, "logits": [json.dumps(row) for row in LOGITS.tolist()]},
    "a list called prediction": {"label": TRUTH, "prediction": AS_LISTS},
    "a NumPy list": {"label": TRUTH, "probs": [np.array2string(row, precision=12) for row in CHANCES]},
    "a tensor": {"label": TRUTH, "output": [f"tensor({row}, device='cuda:0')" for row in AS_LISTS]},
    "a list placed by its labels": {"label": NAMES, "pred": LIKELIEST, "probs": AS_LISTS},
    "a dictionary": {"label": NAMES, "probs": [str(dict(zip(ANIMALS, row, strict=True))) for row in CHANCES.tolist()]},
    "records": {
        "label": NAMES,
        "scores": [json.dumps([{"label": ANIMALS[i], "score": row[i]} for i in np.argsort(row)]) for row in CHANCES],
    },
    "one-hot truth": {**columns("{}", ANIMALS, np.eye(4, dtype=int)[TRUTH]), **PROBS},
    "one-hot lists": {"y_true": [str(row) for row in np.eye(4, dtype=int)[TRUTH].tolist()], "y_pred": AS_LISTS},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_scikit_learns_values(score, layout):
    reply = score(csv(**LAYOUTS[layout]))
    assert len(reply["models"]) == 1
    assert agrees(values(reply), expected())


@pytest.mark.parametrize("ending", ["parquet", "ndjson"])
def test_stored_lists(ask, tmp_path, ending):
    frame, path = pl.DataFrame({"label": TRUTH, "probs": CHANCES.tolist()}), tmp_path / f"scores.{ending}"
    getattr(frame, f"write_{ending}")(path)
    assert agrees(values(ask(path)), expected())


def test_more_classes_than_the_sample_shows(score):
    truth = np.random.default_rng(0).integers(400, size=500)
    chances = softmax(logits_for(truth, 400, seed=0, skill=3)).round(7)
    in_columns = {"label": [f"c{each}" for each in truth], **columns("p_c{}", range(400), chances)}
    for table in (in_columns, {"label": truth, "probs": list(map(json.dumps, chances.tolist()))}):
        assert values(score(csv(**table)))["accuracy"] == (chances.argmax(axis=1) == truth).mean()


def test_weights_and_subjects(score):
    weights = np.random.default_rng(0).uniform(1, 5, 160)
    reply = score(csv(label=NAMES, sample_weight=weights, patient_id=np.arange(160) // 4, **PROBS))
    assert agrees(values(reply), expected(weights=weights))
    assert reply["models"][0]["sampling"]["subjects"] == 40


def test_ties_share_the_places_that_are_left(score):
    table = "label,p_a,p_b,p_c\na,.4,.4,.2\nb,.4,.4,.2\nc,.5,.25,.25\nc,.1,.1,.8\n"
    assert [values(score(table, f"top-k={k}"))["top_k_accuracy"] for k in (1, 2)] == [0.5, 0.875]
    assert "In 2 rows several classes are equally likely" in notes(score(table))
    rounded = CHANCES.round(1)
    auc = np.mean([sk.roc_auc_score(i == TRUTH, rounded[:, i]) for i in range(4)])
    reply = score(csv(label=NAMES, **columns("prob_{}", ANIMALS, rounded)))
    assert values(reply)["roc_auc"] == pytest.approx(auc)


def test_a_class_that_never_occurs_still_competes(score):
    rows = TRUTH != 3
    found = values(score(csv(label=NAMES[rows], **columns("prob_{}", ANIMALS, CHANCES[rows]))))
    assert found["accuracy"] == (LIKELIEST == NAMES)[rows].mean()
    assert found["roc_auc"] == pytest.approx(
        np.mean([sk.roc_auc_score(TRUTH[rows] == i, CHANCES[rows, i]) for i in range(3)])
    )
    assert found["log_loss"] == pytest.approx(sk.log_loss(TRUTH[rows], CHANCES[rows], labels=range(4)))


def test_a_class_that_the_model_does_not_know(score):
    reply = score(csv(label=NAMES, **columns("prob_{}", ANIMALS[:3], softmax(LOGITS[:, :3]))))
    assert "no score for “owl”" in notes(reply)
    assert reply["models"][0]["metrics"]["log_loss"]["reason"] == "certain_and_wrong"


def test_a_column_that_was_left_out_is_named(score):
    reply = score(csv(label=NAMES, **columns("prob_{}", ANIMALS[:3], CHANCES[:, :3])))
    assert (reply["error"]["code"], "“owl”" in reply["error"]["message"]) == ("class_columns_lacking", True)


@pytest.mark.parametrize(
    "table",
    [
        {"label": NAMES, **columns("prob_{}", ["kitty", *ANIMALS[1:]], CHANCES)},
        {"label": NAMES, **columns("prob_{}", range(4), CHANCES)},
        {"label": NAMES, "probs": AS_LISTS},
        {"label": TRUTH + 1, "probs": AS_LISTS},
        {"label": (TRUTH + 1) % 4, **PROBS},
    ],
)
def test_columns_that_do_not_match_are_asked_about(score, table):
    question = score(csv(**table))["question"]
    assert agrees(values(score(csv(**table), f'rename="{question["choices"][0]}"')), expected())


def test_one_class_of_many_is_flagged_where_it_is_likeliest(score):
    found = values(score(csv(label=NAMES, **columns("logit_{}", ANIMALS, LOGITS)), "positive=owl"))
    assert found["recall"] == (LIKELIEST[TRUTH == 3] == "owl").mean()
    assert found["roc_auc"] == pytest.approx(sk.roc_auc_score(TRUTH == 3, CHANCES[:, 3]))


def test_merged_classes_share_their_chances(score):
    merged = np.column_stack((CHANCES[:, :2], CHANCES[:, 2:].sum(axis=1)))
    found = values(score(csv(label=NAMES, **PROBS), 'rename="owl:wild,red fox:wild"'))
    assert found["log_loss"] == pytest.approx(sk.log_loss(TRUTH.clip(max=2), merged))


def test_scores_that_are_no_chances_have_no_log_loss(score):
    reply = score(csv(label=NAMES, **columns("score_{}", ANIMALS, 1 / (1 + np.exp(-LOGITS)))))
    assert (values(reply)["accuracy"], values(reply)["log_loss"]) == (expected()["accuracy"], None)


def test_rows_with_a_gap_are_left_out_and_counted(score):
    reply = score(csv(label=NAMES, **PROBS | {"prob_cat": [None] * 5 + CHANCES[5:, 0].tolist()}))
    assert reply["rows"] == {"used": 155, "left_out": 5}
    assert agrees(values(reply), expected(rows=slice(5, None)))


def test_numbered_features_are_no_class_scores(score):
    reply = score(csv(label=TRUTH, pred=CHANCES.argmax(axis=1), **columns("x_{}", range(4), LOGITS)))
    assert "log_loss" not in values(reply)


@pytest.mark.parametrize("metric", ["top_k_accuracy", "log_loss", "roc_auc"])
def test_models_are_compared_row_by_row(ask, write, metric):
    weak = softmax(logits_for(TRUTH, 4, seed=2, skill=0.5))
    side_by_side = write(
        csv(label=NAMES, **columns("svm_prob_{}", ANIMALS, weak), **columns("rf_prob_{}", ANIMALS, CHANCES))
    )
    old = write(csv(id=range(159, 9, -1), label=NAMES[:9:-1], **columns("prob_{}", ANIMALS, weak[:9:-1])), "old.csv")
    new = write(csv(id=range(160), label=NAMES, **PROBS), "new.csv")
    for files, rows, winner in (([side_by_side], slice(None), "rf_prob_*"), ([old, new], slice(10, None), "new.csv")):
        (pair,) = ask(*files, f"metric={metric}")["comparisons"]
        gap = expected(weak, rows=rows)[metric] - expected(rows=rows)[metric]
        assert (pair["winner"], pair["paired"], pair["difference"]) == (winner, True, pytest.approx(gap))


def test_bars_and_groups(score):
    table = csv(label=NAMES, side=["east", "west"] * 80, **PROBS)
    reply = score(table, "top-k=2", "require=top_k_accuracy:80%,log_loss:0.2", "by=side")
    assert [check["outcome"] for check in reply["verdict"]["checks"]] == ["passes", "fails"]
    east = next(group for group in reply["models"][0]["groups"] if group["name"] == "east")
    assert east["metrics"]["top_k_accuracy"]["value"] == expected(rows=slice(None, None, 2))["top_k_accuracy"]
    assert score(table, "top-k=4")["error"]["code"] == "top_k_too_large"
    assert score(csv(label=NAMES, pred=LIKELIEST), "top-k=2")["error"]["code"] == "top_k_needs_ranking"


RANKED = np.array(ANIMALS)[np.argsort(-CHANCES)[:, :3]]


@pytest.mark.parametrize(
    "guesses",
    [
        columns("top_{}", (1, 2, 3), RANKED) | columns("prob_{}", (1, 2, 3), -np.sort(-CHANCES)[:, :3]),
        columns("pred_{}", (1, 2, 3), RANKED),
        columns("top{}_label", (1, 2, 3), RANKED),
        {"prediction": RANKED[:, 0], **columns("rank_{}", (2, 3), RANKED[:, 1:])},
        {"predictions": list(map(str, RANKED.tolist()))},
        {"pred": RANKED[:, 0], "top3_pred": list(map("|".join, RANKED))},
        {"top_3": list(map(json.dumps, RANKED.tolist()))},
    ],
)
def test_ranked_guesses(score, guesses):
    reply = score(csv(label=NAMES, **guesses), "top-k=2")
    assert (len(reply["models"]), reply["advice"]["lead"]) == (1, "top_k_accuracy")
    assert agrees(values(reply), {key: expected()[key] for key in ("accuracy", "top_k_accuracy")})


def test_numbered_models_are_no_ranking(score):
    other = np.array(ANIMALS)[logits_for(TRUTH, 4, seed=2).argmax(axis=1)]
    assert len(score(csv(label=NAMES, pred_1=LIKELIEST, pred_2=other))["models"]) == 2


@pytest.mark.parametrize("raw", [LOGITS, 20 * CHANCES], ids=["logits", "votes"])
def test_a_model_s_raw_scores_are_no_rival_to_its_chances(score, raw):
    as_written = {"rawPrediction": list(map(json.dumps, raw.tolist())), "probability": AS_LISTS}
    found = score(csv(label=TRUTH, **as_written, prediction=CHANCES.argmax(axis=1)))
    assert len(found["models"]) == 1
    assert agrees(values(found), expected())


def test_calibrated_chances_are_a_rival_to_the_logits(score):
    calibrated = columns("prob_{}", range(4), softmax(LOGITS / 2))
    assert len(score(csv(label=TRUTH, **columns("logit_{}", range(4), LOGITS), **calibrated))["models"]) == 2


def test_sorted_scores_follow_the_list_of_classes_beside_them(score):
    ranked = [json.dumps(row) for row in np.array(ANIMALS)[np.argsort(-CHANCES)].tolist()]
    scores = [json.dumps(sorted(row, reverse=True)) for row in CHANCES.tolist()]
    assert agrees(values(score(csv(gold=NAMES, labels=ranked, scores=scores))), expected())
    alone = score(csv(gold=NAMES, prediction=ranked))  # a ranking of every class always holds the truth somewhere
    assert values(alone)["top_k_accuracy"] == pytest.approx(expected()["top_k_accuracy"])
    assert "Counted" not in notes(alone)


def test_a_parquet_list_of_classes_names_the_scores_but_a_ranking_does_not(ask, score, tmp_path):
    path = tmp_path / "named.parquet"
    named = {"gold": NAMES, "labels": [ANIMALS[::-1]] * len(NAMES), "scores": CHANCES[:, ::-1].tolist()}
    pl.DataFrame(named).write_parquet(path)
    assert agrees(values(ask(path)), expected())
    ranked = [json.dumps(row) for row in np.array(ANIMALS)[np.argsort(-CHANCES)].tolist()]
    assert agrees(values(score(csv(gold=NAMES, prediction=ranked, probs=AS_LISTS))), expected())
