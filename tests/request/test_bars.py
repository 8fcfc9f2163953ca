"""A bar, a baseline and a percentage cut, from the shell."""

import subprocess
import sys

import pytest

GOOD = (96, 5, 4, 95)
TWO_MODELS = "actual,old,new\n" + "1,1,1\n0,0,0\n" * 300 + "1,0,1\n0,1,0\n" * 20


def bars(found):
    return {each["metric"]: each["target"] for each in found["verdict"]["checks"]}


@pytest.mark.parametrize(("hits", "status"), [(96, 0), (84, 4), (95, 5)])
@pytest.mark.parametrize("flags", [[], ["--json"], ["--blocks"]])
def test_the_exit_status_is_the_verdict(shell, hits, status, flags):
    assert shell(hits, 5, 100 - hits, 95, "require=recall:90%", *flags)[0] == status


@pytest.mark.parametrize(
    "typed",
    [
        "require=recall:90%,fpr:1%",
        "require=recall:0.9, fpr:1/100",
        "require=recall>=90%,fpr<=1%",
        "require=recall:90% require=fpr:1%",
        "recall>=90% fpr<1%",
        "sensitivity >= 0.9 fpr<=.01",
        "syarat=recall:90%,fpr:1%",
    ],
)
def test_ways_to_write_a_bar(ask, typed):
    assert bars(ask(*GOOD, typed)) == {"recall": 0.9, "fpr": 0.01}


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("require=recall", "bad_require"),
        ("require=recall:120%", "bad_require"),
        ("require=recall:90", "bar_needs_percent"),
        ("require=recall:100%", "bar_at_limit"),
        ("require=recal:90%", "unknown_metric"),
        ("require=brier:0.1", "bar_without_interval"),
        ("require=auc:0.8", "metric_needs_scores"),
        ("require=macro_f1:80%", "metric_needs_many_classes"),
        ("require=recall:90% recall>=80%", "bar_twice"),
        ("fpr>=1%", "bar_is_ceiling"),
        ("recall<=90%", "bar_is_floor"),
        ("margin=2%", "margin_needs_baseline"),
        ("baseline=old", "baseline_needs_rival"),
        ("show=all", "bad_show"),
    ],
)
def test_a_bar_that_cannot_be_judged_is_refused(ask, typed, code):
    assert ask(*GOOD, typed)["error"]["code"] == code


def test_a_column_named_like_a_metric_is_filtered_unless_the_value_is_a_percentage(score):
    table = "actual,predicted,kappa\n" + "1,1,3\n0,0,3\n1,0,1\n" * 30
    filtered = score(table, "kappa>=2", "recall>=0.5")
    assert (filtered["rows"]["used"], bars(filtered)) == (60, {"recall": 0.5})
    assert bars(score(table, "kappa>=20%")) == {"kappa": 0.2}


def test_a_baseline_is_a_model_in_any_case(score):
    (check,) = score(TWO_MODELS, "predicted=old,new", "baseline=OLD", "margin=1%")["verdict"]["checks"]
    assert (check["model"], check["baseline"], check["target"], check["outcome"]) == ("new", "old", -0.01, "passes")


def test_an_unknown_baseline_lists_the_models(score):
    assert "old, new" in score(TWO_MODELS, "predicted=old,new", "baseline=forest")["error"]["message"]


def test_a_baseline_is_a_file(ask, write):
    old = write("actual,predicted\n" + "1,1\n0,0\n" * 200, "old.csv")
    new = write("actual,predicted\n" + "1,1\n0,0\n1,0\n" * 100, "new.csv")
    for arguments in ([old, "baseline=old.csv"], [old, "baseline=old"], [old, f"baseline={old}"], [f"baseline={old}"]):
        assert ask(new, *arguments)["verdict"]["models"] == {"new.csv": "fails"}


@pytest.mark.parametrize("bar", ['"recall:90%"', "{ recall = 0.9 }"])
def test_a_teams_bar_holds_until_a_request_replaces_it(ask, write, monkeypatch, bar):
    entry = f'[late]\nlead = "recall"\nrequire = {bar}\n[late.words.en]\nname = "Late"\nreason = "It matters."\n'
    monkeypatch.setenv("CONFUSION_USE_CASES", str(write(entry, "uses.toml")))
    assert bars(ask(*GOOD, "use=late", "fpr<=9%")) == {"recall": 0.9, "fpr": 0.09}
    assert bars(ask(*GOOD, "use=late", "require=recall:99%")) == {"recall": 0.99}
    assert ask(*GOOD, "dropout")["verdict"] is None


def test_a_percentage_cut_is_on_the_scale_of_the_scores(score):
    table = "actual,score\n" + "".join(f"{int(n > 40)},{n}.5\n" for n in range(100))
    assert score(table, "threshold=50%")["models"][0]["counts"]["tp"] == 50
    assert score(table + "0,-400\n", "threshold=50%")["error"]["code"] == "cut_percent_unclear"


def test_the_json_repeats_the_request(ask):
    asked = {"language": "en", "options": {"cost": "5"}, "unused": ["for my aunt"]}
    assert ask(*GOOD, "for my aunt", "cost=5")["request"] == asked
    assert ask(1, 2, 3, "cost=5")["request"]["options"] == {"cost": "5"}


def test_counts_with_a_bar_load_no_numpy():
    text = "96 5 4 95 vs 90 9 10 91 require=mcc:0.5 baseline=B cost=5 prevalence=1%"
    program = f"import sys; from bot.shell import run; run(['{text}']); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, check=False).returncode == 0


def test_a_baseline_beside_a_bar_is_named_with_its_margin(said):
    reply = said("old: 800 50 200 950 vs new: 900 50 100 950 dropout require=recall:95% baseline=old")
    assert "Recall is no worse than “old”, within 2" in reply


@pytest.mark.parametrize(
    ("answered", "blank"), [("1,1\n0,0\n", "1,\n0,\n"), ("1,0.9\n0,0.2\n", "1,\n0,NaN\n")], ids=["labels", "scores"]
)
@pytest.mark.parametrize(("blanks", "outcome", "share"), [(2, "passes", None), (200, "cannot_tell", 0.4)])
def test_a_bar_must_hold_if_the_cases_with_no_answer_are_wrong(score, answered, blank, blanks, outcome, share):
    verdict = score("actual,predicted\n" + answered * 300 + blank * blanks, "require=accuracy:90%")["verdict"]
    assert (verdict["outcome"], verdict["checks"][0]["unanswered"]) == (outcome, pytest.approx(share))


@pytest.mark.parametrize("bar", ["require=accuracy:97%", "baseline=old"])
def test_a_rival_does_not_pass_by_skipping_cases(score, said, write, bar):
    table = TWO_MODELS + "1,1,\n0,0,\n" * 80
    found = score(table, "predicted=old,new", bar)["verdict"]
    assert (found["models"]["new"], found["outcome"]) == ("cannot_tell", "cannot_tell")
    assert "no answer for 20% of the cases" in said(write(table), "predicted=old,new", bar)
    assert score(table, "predicted=old,new", bar, "where=new!=(blank)")["verdict"]["models"]["new"] == "passes"


def test_cases_with_no_outcome_are_not_held_against_the_model(score):
    table = "actual,predicted,weight\n" + "1,1,0.5\n0,0,0.2\n" * 300 + ",1,1\n" * 400
    assert score(table, "weight=weight", "require=accuracy:95%")["verdict"]["outcome"] == "passes"
