import json

import polars as pl
import pytest

TRUTH = ["yes"] * 6 + ["no"] * 4
ANSWERS = [
    "Yes, because it cites its source.",
    "**Yes**",
    "yes",
    '```json\n{"verdict": "yes"}\n```',
    "There is no doubt about it.",
    "No, it is wrong.",
    r"As $\sum x$ is off, the answer is \boxed{no}",
    "No.",
    "I'm sorry, I can't help with that.",
    "",
]


def table(**columns):
    return pl.DataFrame(columns).write_csv()


def accuracies(found):
    return {each["name"]: each["metrics"]["accuracy"]["value"] for each in found["models"]}


def test_answers_with_no_label_are_wrong_and_all_are_counted_on_top(said, score, write):
    content = table(label=TRUTH, response=ANSWERS)
    assert score(content, "positive=yes")["models"][0]["counts"] == {"tp": 4, "fp": 2, "fn": 2, "tn": 2}
    top = said(write(content)).partition("Actual")[0]
    assert "out of 6 of 10 answers in “response”; 1 more gave it alone" in top
    assert "1 refused, 2 unreadable" in top
    assert "(menolak)" in said(write(content), "lang=id")


def test_only_the_rows_that_are_scored_are_counted(score):
    content = table(label=TRUTH * 2, response=ANSWERS * 2, split=["train"] * 10 + ["test"] * 10)
    assert any("6 of 10 answers" in note for note in score(content)["reading"]["notes"])


def test_short_answers_with_commas_are_not_sets_of_labels(score):
    answers = ["Yes, it is", "No, it is not", "Yes, it does", "No, it does not"] * 5
    assert accuracies(score(table(label=["yes", "no"] * 10, prediction=answers))) == {"prediction": 1}


def test_the_response_that_was_judged_is_not_the_judge(score):
    content = table(human_label=TRUTH, response=["No, never."] * 10, judge_output=ANSWERS)
    assert accuracies(score(content)) == {"judge_output": 0.6}


def test_a_parsed_column_stands_unless_the_raw_one_is_named(score):
    content = table(answer=TRUTH, predicted=[*TRUTH[:0:-1], "unknown"], response=ANSWERS)
    assert list(accuracies(score(content))) == ["predicted"]
    assert accuracies(score(content, "actual=answer", "predicted=response")) == {"response": 0.6}


def test_a_test_suite_s_actual_output_is_the_answer(score):
    assert accuracies(score(table(actual_output=ANSWERS, expected_output=TRUTH))) == {"actual_output": 0.6}


def test_a_terse_model_and_a_wordy_one_are_rivals(score):
    found = score(table(label=TRUTH, gpt_answer=["yes"] * 7 + ["no"] * 3, llama_answer=ANSWERS))
    assert accuracies(found) == {"gpt_answer": 0.9, "llama_answer": 0.6}


def test_yes_and_no_against_other_words_get_a_question(score):
    content = table(label=["spam" if each == "yes" else "ham" for each in TRUTH], response=ANSWERS)
    pairs = score(content)["question"]["choices"][0]
    assert (pairs, accuracies(score(content, f"rename={pairs}"))) == ("no:ham,yes:spam", {"response": 0.6})


def test_a_label_after_a_long_answer_and_a_class_beyond_the_sample(score):
    truth = ["cat", "dog"] * 600 + ["emu"] + ["cat", "dog"] * 2000
    answers = [f"{'Let me think. ' * 80 * (row < 50)}Answer: {label}" for row, label in enumerate(truth)]
    assert accuracies(score(table(label=truth, response=answers))) == {"response": 1}


LOGS = {
    "choices[0].message.content": lambda text: {"choices": [{"index": 0, "message": {"content": text or None}}]},
    "content[0].text": lambda text: {"content": [{"type": "text", "text": text}] if text else []},
    "messages[-1].content": lambda text: {
        "messages": [{"role": "user", "content": "Yes, tell me."}, {"role": "assistant", "content": text}]
    },
}


@pytest.mark.parametrize("name", LOGS)
@pytest.mark.parametrize("layout", ["jsonl", "json", "parquet"])
def test_answers_inside_a_log(ask, tmp_path, name, layout):
    records = [{"expected": truth, **LOGS[name](answer)} for truth, answer in zip(TRUTH, ANSWERS, strict=True)]
    path = tmp_path / f"log.{layout}"
    if layout == "parquet":
        pl.DataFrame(records).write_parquet(path)
    else:
        path.write_text("\n".join(map(json.dumps, records)) if layout == "jsonl" else json.dumps({"": records}))
    assert accuracies(ask(path)) == {name: 0.6}


def test_lists_that_stop_holding_objects_far_down_are_still_read(ask, write):
    steps = [[{"tool": "a"}]] * 150 + [[{"tool": {"name": "b"}, "took": float("nan")}], [], ["text", 1], None]
    lines = [{"actual": row % 2, "predicted": 1, "steps": each} for row, each in enumerate(steps)]
    for count in (152, 154):
        assert ask(write("\n".join(map(json.dumps, lines[:count])), "log.jsonl"))["rows"]["used"] == count


@pytest.mark.parametrize(("words", "title"), [("llm judge", "(kappa) is 0.17"), ("juri LLM lang=id", "(kappa): 0,17")])
def test_a_judge_leads_with_kappa_beside_both_error_rates(said, write, words, title):
    opening = said(write(table(human_label=TRUTH * 20, judge_output=ANSWERS * 20)), words).partition("•")[0]
    assert all(each in opening for each in (title, "33%", "50%"))


@pytest.mark.parametrize(
    ("answer", "accuracy"),
    [
        ("I would rate this @ out of 5.", 1),
        ("I'd give this essay a @.", 1),
        ("It deserves @ stars, I think.", 1),
        ("Saya beri nilai @ dari 5", 1),
        ("I would give it less than @.", 0.75),
        ("I would give @ reasons.", 0.75),
        ("I would rate it out of @.", 0.75),
    ],
)
def test_a_grade_in_a_sentence_against_a_person_s_score(score, answer, accuracy):
    grades = [1, 2, 3, 4, 5] * 4
    answers = [(answer if row < 5 else "Score: @").replace("@", str(grade)) for row, grade in enumerate(grades)]
    assert accuracies(score(table(human_score=grades, llm_response=answers))) == {"llm_response": accuracy}


def test_yes_or_no_after_a_clause_and_a_colon_but_not_after_a_field(score):
    answers = ["No doubt about it: yes.", "I checked the text: no", "Contains errors: no", "Yes, it is."] * 5
    assert accuracies(score(table(label=["yes", "no", "no", "yes"] * 5, response=answers))) == {"response": 0.75}


@pytest.mark.parametrize("around", ["```json\n@\n```", '{"labels": @}', '```\n{"tags": @}\n```'])
def test_a_list_of_labels_in_a_fence_or_an_object(score, around):
    truth, given = [["a", "b"], ["b"], [], ["c", "a"]] * 5, [["b", "a"], ["b"], [], ["c"]] * 5
    content = table(
        labels=list(map(json.dumps, truth)), prediction=[around.replace("@", json.dumps(each)) for each in given]
    )
    assert score(content)["models"][0]["metrics"]["exact_match"]["value"] == 0.75


def test_columns_of_answers_that_take_turns_are_each_scored_on_their_own_rows(score):
    truth = ["yes", "no"] * 10
    said = [f"The answer is {each}." for each in truth]
    columns = {"label": truth, "response": said[:14] + [""] * 6, "completion": [""] * 14 + said[14:]}
    reply = score(table(**columns))
    assert [(each["rows"], each["metrics"]["accuracy"]["value"]) for each in reply["models"]] == [(14, 1), (6, 1)]


def test_answers_that_are_mostly_blank_may_be_failures_or_unasked(score):
    truth = ["yes", "no"] * 10
    content = table(label=truth, response=[f"The answer is {each}." for each in truth[:8]] + [""] * 12)
    assert score(content)["question"]["choices"] == ["(blank)", "none"]
    assert [accuracies(score(content, f"ignore={each}"))["response"] for each in ("(blank)", "none")] == [1, 0.4]
