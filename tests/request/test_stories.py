"""Counts told as a story."""

import itertools
import random

import pytest

from bot.errors import InputError, Question
from bot.request.parser import parse
from bot.request.understanding import understand
from bot.request.use_cases import UseCases
from metrics import Counts

TOLD = Counts(tp=45, fp=10, fn=5, tn=940)


def counts_of(text):
    return understand(parse(text, "en"), UseCases.load(), None).typed[0]


@pytest.mark.parametrize(
    "text",
    [
        "it found 45 of 50 users and cleared 940 of 950",
        "Of 1,000 people, 55 tested positive. 45 of them were really using, and it missed five.",
        "50 frauds and 950 honest ones. 45 frauds were flagged, with 10 false alarms",
        "50 students dropped out and it caught 45 of them. It also flagged 10 of the 950 who stayed",
        "1000 rows, 985 right, 5 misses, 50 actual positives",
        "1k emails, 5% spam. it caught 90% of the spam, with 10 false alarms",
        "50 sick, 950 healthy, sensitivity 90%, 10 false positives",
        "45 terdeteksi, 5 terlewat, 10 alarm palsu, 940 lolos",
        "dari 1.000 mhs ada 50 yg DO. model nandain 55, yg beneran DO 45",
        "TN 940, 10 FP, and TP came to 45 with FN at 5",
        "it was right on 45 of 50 users and 940 of 950 clean people",
        "45 of 50 users and 10 of 950 clean people were flagged",
        "50 users, 950 clean. it was wrong on 5 users and 10 clean",
        "55 flagged and 945 cleared. 45 of the flagged ones were users, and so were 5 of the cleared ones",
        "1000 students, 950 stayed, it predicted 945 would stay and 940 of them did",
        "caught 45 of 50 with 10 false alarms in 950 clean samples",
        "45 frauds caught out of 55 flagged, 50 frauds overall, 1000 rows",
        "dari 50 mhs DO ketebak 45, dari 950 mhs lulus ketebak 940",
        "1000 data, salahnya 15: 10 false positive sisanya false negative. positif aslinya 50",
        "we caught 45, missed 5, had 10 false alarms and cleared 940, for dropout",
        "1000 rows, 50 frauds, 15 mistakes in total and 10 false alarms",
        "1000 mhs, 50 orang ternyata DO dan yg DO dan ditandai 45. salah alarm 10",
        "50 frauds and 950 honest ones. 5 were fraud but not flagged, and 10 false alarms",
        "1000 students, 950 did not drop out. It caught 45, and predicted 10 graduates would drop out",
        "1000 patients, 50 had the disease, and the test caught 45 of those 50 with 10 false alarms",
        "split 80:20 tp 45 fp 10 fn 5 tn 940",
        "45tp 10fp 5fn 940tn",
        "1000 emails, 50 spam. Flagged 55, 10 of them mistakes",
        "1000 emails, 50 spam. Flagged 55, 10 were mistakes",
        "1000 email, 50 spam. Ditandai 55, 10 di antaranya salah",
        "We ran the fraud alert on 1000 payments. It went off for 55 of them, 45 of which were fraud, and it missed 5",
        "QC pass: 50 defective parts and 950 good ones. It rejected all but 5 of the defective ones, 10 false alarms",
        "1000 were tested and 55 came back positive. The lab found only 45 were really using. It missed 5",
        "tes urin 1000 orang, 55 hasilnya positif. pas dikonfirmasi cuma 45 yg beneran make. yg kelewat 5",
        "the fraud rule raised 55 alerts on 1,000 transactions, 10 were false alarms, and 5 frauds slipped through",
        "50 defective boards and 950 good ones. The camera rejected 45 of the defective and 10 of the good",
        "from sklearn's ravel(): 940 10 5 45",
        "tn/fp/fn/tp = 940/10/5/45",
    ],
)
def test_one_solution_is_an_answer(text):
    assert counts_of(text) == TOLD


@pytest.mark.parametrize(
    "text",
    [
        "45 true positives, 5 false negatives, 950 true negatives and no false positives",
        "1000 tested, caught 45, missed 5, and the rest were correctly cleared",
        "50 users and 950 clean people. It missed 5 and didn't flag any clean people",
    ],
)
def test_none_is_zero(text):
    assert counts_of(text) == Counts(tp=45, fp=0, fn=5, tn=950)


def test_any_facts_that_settle_the_cells_give_them_in_any_order():
    """Each is its own sentence, so that none is a part of the one before."""
    dice = random.Random(11)
    for _ in range(150):
        tp, fp, fn, tn = dice.randint(40, 90), dice.randint(1, 30), dice.randint(1, 30), dice.randint(200, 900)
        enough = [
            dice.choice([f"We tested {tp + fp + fn + tn} in total", f"There were {tn} true negatives"]),
            dice.choice([f"It missed {fn}", f"It caught {tp} frauds"]),
            dice.choice([f"It raised {fp} false alarms", f"The model flagged {tp + fp}"]),
            f"There were {tp + fn} real frauds",
        ]
        text = ". ".join(dice.choice(list(itertools.permutations(enough))))
        assert counts_of(text) == Counts(tp=tp, fp=fp, fn=fn, tn=tn), text


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        ("tp=4 fp=2 fn=1", "tn"),
        ("300 rows, 270 right", "positives"),
        ("it caught 45 of 50 users", "fp"),
        ("dari 400 mahasiswa, 60 DO", "tp"),
    ],
)
def test_too_few_facts_get_a_question_for_one_that_is_missing(text, missing):
    with pytest.raises(Question) as asked:
        counts_of(text)
    assert asked.value.option == missing


def test_a_contradiction_is_named():
    with pytest.raises(InputError, match="story_contradicts") as refused:
        counts_of("1000 people, 50 users, it missed 60, and 10 false alarms")
    assert refused.value.values["quotes"] == ["“50 users”", "“it missed 60”"]


@pytest.mark.parametrize("last", ["950 clean people", "email normal yg aman 950"])
def test_two_readings_get_a_question_whose_answer_settles_it(ask, last):
    text = f"45 caught, 5 missed, 10 false alarms, {last}"
    assert set(ask(text)["question"]["choices"]) == {"45,10,5,940", "45,10,5,950"}
    found = ask(text, "counts=45,10,5,940")
    assert (found["models"][0]["counts"], found["request"]["unused"]) == (dict(TOLD), [])


@pytest.mark.parametrize(
    "text",
    [
        "400 students, 50 dropouts, we need to catch 45, 20 false alarms",
        "500 tested, 40 users, it caught 30 and had 5 more false alarms than misses",
        "200 emails a day for 5 days, 50 spam in total, caught 45, 10 false alarms",
        "last month: caught 40, missed 10. this month: 20 false alarms, 330 cleared",
        "caught 45 of 50, 10 false alarms, 1000 others",
        "we have 3000 staff. in a pilot it caught 45 of 50 users with 10 false alarms",
        "the rule fired 55 times, 10 for nothing, and stayed quiet on 945, 5 of them fraud",
    ],
)
def test_counts_that_add_up_only_if_a_word_is_ignored_get_a_question(text):
    with pytest.raises(Question, match="story_guessed"):
        counts_of(text)


@pytest.mark.parametrize(
    "text",
    [
        "1000 emails, 200 spam. Flagged 190, 20 mistakes",
        "1000 emails, 200 spam. Flagged 190 and there were 20 errors",
        "1000 email, 200 spam. Ditandai 190, salahnya 20",
    ],
)
def test_mistakes_that_may_be_of_one_kind_or_both_get_a_question(text):
    with pytest.raises(Question, match="story_ambiguous") as asked:
        counts_of(text)
    assert set(asked.value.choices) == {"170,20,30,780", "185,5,15,795"}


def test_a_figure_inside_a_fact_is_not_swallowed(ask):
    found = ask("1000 people, 50 users, it caught 45 with AUC 0.93, 10 false alarms")
    assert (found["models"][0]["counts"], found["request"]["unused"]) == (dict(TOLD), ["it caught 45 with AUC 0.93"])


def test_training_rows_are_not_the_total(ask):
    found = ask("data latih 1600, data uji 1000. yg DO 50, ketangkep 45, salah alarm 10")
    assert (found["models"][0]["counts"], found["request"]["unused"]) == (dict(TOLD), ["data latih 1600"])


def test_a_rate_beside_a_whole_story_is_no_fact_of_it(ask):
    found = ask("it caught 45 of 50 users and cleared 940 of 950. In our company only 1% use")
    assert (found["models"][0]["counts"], found["request"]["options"]["prevalence"]) == (dict(TOLD), "1%")
