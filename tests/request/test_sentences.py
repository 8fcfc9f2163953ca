"""Sentences against the options that they mean."""

import json
import os
import random
import shlex
import shutil
import subprocess
import sys

import pytest

from bot.errors import InputError
from bot.request.language import language_of
from bot.request.parser import parse, spell
from bot.request.sentences.cues import Cue
from bot.request.sentences.lexicon import lexicon
from bot.request.understanding import understand
from bot.request.use_cases import UseCases
from bot.wording.catalogue import FOLDER, LANGUAGES, section

COUNTS = "tp=30 fp=8 fn=6 tn=256"


def compiled(found):
    return {name: value for name, value in found["request"]["options"].items() if name not in ("use", "unused")}


def written(options):
    return dict(each.split("=", 1) for each in shlex.split(options))


@pytest.mark.parametrize(
    ("sentence", "options"),
    [
        ("put the cut at .4 instead of 0.5", "threshold=0.4"),
        ("flag anything scoring above 70%", "threshold=70%"),
        ("ambangnya turunin dari 0,5 jadi 0,35", "threshold=0.35"),
        ("which cutoff is best?", "threshold=best"),
        ("we have to find four in five defaulters", "min-recall=80%"),
        ("no more than 2% of good customers may be rejected", "min-specificity=98%"),
        ("if it flags someone, it should be right 9 times in 10", "min-precision=90%"),
        ("we want to reach 4 out of every 5 customers who default", "min-recall=80%"),
        ("yg kelewat maksimal 15 persen ya", "min-recall=85%"),
        ("find a threshold that gets 4 out of 5 defaulters", "min-recall=80%"),
        ("please double-check their claim of 95% recall against these results", "require=recall:95%"),
        ("does it meet our requirement of 75% recall?", "require=recall:75%"),
        ("katanya akurasinya 90%, bener ga?", "require=accuracy:90%"),
        ("the team has capacity for 25 reviews", "top=25"),
        ("default in real life only 2.5% are positive", "prevalence=2.5%"),
        ("default false alarms must stay under 2%", "min-specificity=98%"),
        ("batasnya jadi 0,35 trus liatin hasil tiap branch", "threshold=0.35 by=branch"),
        ("show the mistakes by branch", "by=branch"),
        ("show what the model flagged", "list=flagged"),
        ("yg salah mana aja, mau kucek manual", "list=mistakes"),
        ("list the mistakes, I'll do the math myself", "list=mistakes"),
        ("how is this calculated", "show=working"),
        ("is it stable?", "by=period"),
        ("any patterns in the errors?", "by=auto"),
        ("I'd put up with 4 false alarms to save one miss", "cost=4:1"),
        ("give me the 5% riskiest", "top=5% list=flagged"),
        ("kuota kami cuma 30, siapa aja?", "top=30 list=flagged"),
        ("is it fair across branches?", "by=branch"),
        ("men vs women", "by=sex"),
        ("pecah per usia dong", "by=age"),
        ("just York and Hull", "where=branch:York|Hull"),
        ("everything except Leeds", "where=branch!=Leeds"),
        ("women over the age of 40 only", "where=age>40,sex:F"),
        ("khusus bulan April", "where=applied:april"),
        ("use the tree, not boost", "score=tree_prob"),
        ("is tree no worse than boost?", "baseline=boost_prob score=boost_prob,tree_prob"),
        ("treat repaid as the positive class", "positive=repaid"),
        ("which ones did it miss?", "list=misses"),
        ("default list the false alarms", "list=false_alarms"),
        ("tampilin yg salah tebak", "list=mistakes"),
        ("where does it go wrong?", "by=auto"),
        ("kok recallnya jelek?", "by=auto metric=recall"),
        ("is it drifting?", "by=period"),
        ("tren bulanan", "by=month"),
        ("which is best for predicting default?", ""),
        ("recall matters most to us", "metric=recall"),
        ("where should the cut go so that we reach 8 out of 10 who default?", "min-recall=80%"),
        ("we can't review more than 60", "top=60"),
        ("is recall below 90%?", "require=recall:90%"),
        ("leave the men out of it", "where=sex!=M"),
        ("from April to June", "where=applied>=april,applied<=june"),
        ("antara april dan juni", "where=applied>=april,applied<=juni"),
        ("show those who defaulted without the tree flagging them", "score=tree_prob list=misses"),
        ("list the defaulters not flagged by tree", "score=tree_prob list=misses"),
        ("list the York defaulters it did not flag", "where=branch:York list=misses"),
        ("without York list the misses", "where=branch!=York list=misses"),
        ("without tree flag the top 20", "score=boost_prob top=20"),
        ("non-York customers", "where=branch!=York"),
        ("York and non-York", "by=branch"),
        ("can't you split it by branch", "by=branch"),
        ("we have one hundred and twenty places", "top=120"),
        ("two and a half percent of our customers default", "prevalence=2.5%"),
        ("prevalensinya nol koma lima persen", "prevalence=0.5%"),
        ("all branches but Hull", "where=branch!=Hull"),
        ("aged 30 to 40", "where=age>=30,age<=40"),
        ("age between 30 and 40", "where=age>=30,age<=40"),
        ("older than 60", "where=age>60"),
        ("age not above 50", "where=age<=50"),
        ("by sex and month", "by=sex,month"),
        ("never mind the tree", "score=boost_prob"),
        ("is tree within 3 points of boost?", "baseline=boost_prob margin=3% score=boost_prob,tree_prob"),
        ("we need 70% recall with no more than 20% false positives", "min-recall=70% min-specificity=80%"),
        ("keep false alarms below 5%", "min-specificity=95%"),
        ("at 0.5 it flags too many, try 0.65", "threshold=0.65"),
        ("pick a threshold for me", "threshold=best"),
        ("bisa ga dipisah per branch", "by=branch"),
        ("what is the recall for repaid?", "positive=repaid"),
        ("default is the negative class", "positive=repaid"),
        ("thanks in advance, my boss wants this for tomorrow's meeting", ""),
    ],
)
def test_with_a_file(ask, loans, sentence, options):
    found = ask(loans, sentence, *([] if "positive" in options else ["positive=default"]))
    assert compiled(found) == {"positive": "default", **written(options)}
    assert found["request"]["unused"] == [] and found["models"]


@pytest.mark.parametrize(
    ("sentence", "options"),
    [
        ("a miss hurts 4x more than a false alarm", "cost=4:1"),
        ("false alarms are twice as costly", "cost=1:2"),
        ("a false alarm is half as bad as a miss", "cost=2:1"),
        ("a miss is three times cheaper than a false alarm", "cost=1:3"),
        ("I'd rather have 8 false alarms than one miss", "cost=8:1"),
        ("we lose £1.5k per miss and £40 per false alarm", "cost=1500:40"),
        ("salah tuduh rugi Rp 2.000.000, kelewat rugi 500rb", "cost=500000:2000000"),
        ("in real life about one in forty is positive", "prevalence=2.5%"),
        ("di lapangan cuma 0,5 persen", "prevalence=0.5%"),
        ("in real life 95% are negative", "prevalence=5%"),
        ("pemakainya paling banter 1,5%", "prevalence=1.5%"),
        ("misses and false alarms cost the same", "cost=1:1"),
        ("what if only 1% are positive?", "prevalence=1%"),
        ("it must catch 90%", "require=recall:90%"),
        ("walk me through the formulas", "show=working"),
        ("jawab pakai bahasa Inggris", "lang=en"),
    ],
)
def test_with_counts(ask, sentence, options):
    found = ask(f"{COUNTS}, {sentence}")
    assert (compiled(found), found["request"]["unused"]) == (written(options), [])


@pytest.mark.parametrize(
    "text",
    [
        "97% sensitivity 90% specificity 3% prevalence",
        "sensitivity 97% specificity 90% prevalence 3%",
        "a test with sensitivity 97% and specificity of 90 % at prevalence: 3%",
        "sensitivity and specificity of 97% and 90%; 3 in 100 are sick",
        "it misses 3% of users and wrongly flags 10% of clean people. 3% use",
        "sensitivitas 0,97, fpr 10 persen, pemakainya 3 dari 100 orang",
    ],
)
def test_a_tests_rates(ask, text):
    assert compiled(ask(text)) == written("sensitivity=97% specificity=90% prevalence=3%")


def test_top_counts_guesses_among_many_classes(score):
    found = score("actual,p_a,p_b,p_c\n" + "a,.3,.5,.2\nb,.1,.8,.1\nc,.2,.1,.7\n" * 9, "what's the top-2 accuracy?")
    assert (compiled(found), found["models"][0]["metrics"]["top_k_accuracy"]["value"]) == ({"top-k": "2"}, 1)


def test_a_number_between_two_names_is_bound_to_neither(ask, loans):
    found = ask(loans, "80% recall 70%", "positive=default")
    assert (compiled(found), found["request"]["unused"]) == ({"positive": "default"}, ["80% recall 70%"])


@pytest.mark.parametrize(
    ("sentence", "quote"),
    [
        ("last quarter only", "last quarter only"),
        ("only use the first 50 rows", "only use the first 50 rows"),
        ("send it to my manager", "send it to my manager"),
        ("for premium customers", "for premium customers"),
        ("by postcode", "by postcode"),
        ("staff only", "staff only"),
        ("just the scholarship kids please", "just the scholarship kids please"),
        ("yg kelas karyawan doang dong", "yg kelas karyawan doang dong"),
        ("Complaints have crept up since April. Show each branch", "Complaints have crept up since April"),
        ("it should nail 4 out of 5 defaulters", "it should nail 4 out of 5 defaulters"),
        ("weight recent cases more", "weight recent cases more"),
        ("per branch, and please translate it to French", "please translate it to French"),
        ("khusus angkatan 2021", "khusus angkatan 2021"),
        ("cut at 0.3 or 0.6", "cut at 0.3 or 0.6"),
        ("every 2 months", "every 2 months"),
    ],
)
def test_what_is_not_used_is_quoted_above_the_scores(ask, said, loans, sentence, quote):
    assert ask(loans, f"loan defaults, {sentence}")["request"]["unused"] == [quote]
    reply = said(loans, f"loan defaults, {sentence}")
    assert reply.index(f"“{quote}”") < reply.index("Model")


@pytest.mark.parametrize(
    "sentence",
    [
        "don't split it by sex",
        "no need to list the mistakes",
        "ga usah per bulan",
        "don't use a cutoff of 0.7",
        "ambangnya jangan 0,5",
        "scores below 0.3 should be flagged",
        "recall was 70% last year",
        "akurasi training 95%",
        "list the true positives",
        "list the ones it didn't flag",
        "we can't afford to miss anyone",
        "the labels are flipped",
        "last 30 days",
        "show the predictions",
        "a picture would help",
        "training set only",
        "except York women",
        "except age 30 to 40",
        "semester 3 aja",
        "ignore repaid",
        "use 99% confidence intervals",
        "30% of our staff get tested",
        "positives are really half as common",
        "a miss is not 5 times worse",
        "a miss takes 3 hours",
        "a miss costs $500 a month vs $20 a day for a false alarm",
    ],
)
def test_a_clause_that_only_resembles_an_option_sets_none(ask, loans, sentence):
    found = ask(loans, sentence, "positive=default")
    assert (compiled(found), found["request"]["unused"]) == ({"positive": "default"}, [sentence])


@pytest.mark.parametrize(
    "sentence",
    [
        "show me how well it detects",
        "I'll send the warnings tomorrow",
        "what are the next steps?",
        "the scores were calculated by our vendor",
        "our funding is stable",
        "it ran on our cluster",
        "what's the big picture?",
        "kasih hasil klasifikasinya",
        "nanti saya cek manual",
        "nama kolomnya berubah kemarin",
    ],
)
def test_one_everyday_word_shows_no_rows_and_no_view(ask, loans, sentence):
    assert compiled(ask(loans, sentence, "positive=default")) == {"positive": "default"}


def test_room_for_each_week_is_not_given_in_silence_to_months_of_rows(ask, score, loans):
    dated = ask(loans, "loan defaults, the team has capacity for 25 reviews a week")
    assert (compiled(dated), dated["request"]["unused"]) == ({"top": "25"}, ["a week"])
    undated = score("actual,score\n" + "1,0.9\n0,0.2\n0,0.6\n" * 20, "we can review 25 a week")
    assert (compiled(undated), undated["request"]["unused"]) == ({"top": "25"}, [])


def test_a_use_that_is_not_known_gets_the_question_of_which_mistake_is_worse(said):
    assert "use=misses_worse" in said(COUNTS, "we use it for weather forecasting")


def test_an_unknown_word_before_a_filter_is_quoted(ask, loans):
    found = ask(loans, "loan defaults, bypass Leeds")
    assert (compiled(found), found["request"]["unused"]) == ({"where": "branch:Leeds"}, ["bypass"])


def test_a_request_for_a_report_is_told_how_to_get_one(said):
    assert "I did not use “send me a report”. For a report to hand on, press Report" in said(COUNTS, "send me a report")


GRADES = "actual,predicted\n" + "mild,mild\nmild,serious\nserious,serious\nfatal,mild\nfatal,fatal\n" * 9
DIGITS = "actual,predicted\n" + "1,1\n1,2\n2,2\n2,2\n2,1\n" * 9
STACKED = "id,algorithm,actual,predicted\n" + "".join(
    f"{case},{name},{('ADHD', 'Control')[case % 2]},{('ADHD', 'Control')[case % every > 0]}\n"
    for every, name in enumerate(("SVM", "XGBoost", "RandomForest"), 2)
    for case in range(40)
)
SPLIT = "split,actual,predicted\n" + "train,1,1\ntrain,0,0\ntest,1,1\ntest,0,1\ntest,0,0\n" * 9
TWO_TRUTHS = "true_kind,true_grade,pred_grade\n" + "bean,a,a\nbean,b,a\npea,b,b\npea,c,c\n" * 9


@pytest.mark.parametrize(
    ("table", "sentence", "options"),
    [
        (GRADES, "ordered mild, serious, fatal", "order=mild,serious,fatal"),
        (GRADES, "urutannya mild, serious lalu fatal", "order=mild,serious,fatal"),
        (GRADES, "mild < serious < fatal", "order=mild,serious,fatal"),
        (GRADES, "fatal > serious > mild", "order=mild,serious,fatal"),
        (GRADES, "from highest to lowest: fatal, serious, mild", "order=mild,serious,fatal"),
        (GRADES, "we have to catch 9 in 10 fatal ones", "positive=fatal require=recall:90%"),
        (DIGITS, "what is the recall for class 2?", "positive=2"),
        (DIGITS, "2 is the positive class, and in real life 1 in 40 is positive", "positive=2 prevalence=2.5%"),
        (STACKED, "is SVM better than RandomForest at finding ADHD?", "positive=ADHD where=algorithm:SVM|RandomForest"),
        (STACKED, "how good is XGBoost?", "where=algorithm:XGBoost"),
        (SPLIT, "test set only", "where=split:test"),
        (SPLIT, "how does it do on the training data?", "where=split:train"),
        (SPLIT, "we tested it after the training data got a second look", ""),
        (TWO_TRUTHS, "compare pred_grade with true_grade, per true_kind", "actual=true_grade by=true_kind"),
    ],
    ids=lambda each: each[:50],
)
def test_the_files_own_names_are_used(score, table, sentence, options):
    found = score(table, sentence)
    assert (compiled(found), found["request"]["unused"]) == (written(options), [])


def test_a_class_that_came_to_nothing_is_offered(said, write):
    assert "positive=ADHD" in said(write(STACKED), "ADHD is the one to watch").split("Did you mean this?")[1]


def test_the_likeliest_meaning_is_offered(said, loans):
    assert "by=branch" in said(loans, "loan defaults by branhc").split("Did you mean this?")[1]


def test_what_needs_a_file_is_quoted_beside_counts(said):
    reply = said("dropout 33 21 9 337 but we can only call 40 students")
    assert "I did not use “we can only call 40 students”. For some of that I need a file" in reply


def test_a_notice_survives_a_click():
    request = understand(parse(f"{COUNTS} spam, by postcode", "en"), UseCases.load(), None)
    again = understand(parse(spell(request), "en", {"cost": "2"}), UseCases.load(), None)
    assert (again.unused, again.use, again.cost) == (["by postcode"], "spam", (2, 1))


def test_the_reply_shows_what_a_sentence_was_taken_as(said):
    assert "Taken as: cost=4:1." in said(f"{COUNTS} a miss is 4 times worse")


def test_a_typed_option_outranks_a_sentence(ask):
    assert compiled(ask(f"{COUNTS} cost=2 a miss is 4 times worse")) == {"cost": "2"}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("C4.5: 30 8 6 256; C5.0: 28 9 8 255", ["C4.5", "C5.0"]),
        ("KNN k=3: 30 8 6 256 vs KNN k=5: 28 9 8 255", ["KNN k=3", "KNN k=5"]),
        (f"vendor A: {COUNTS}. vendor B: tp 28 fp 9 fn 8 tn 255. Which?", ["vendor A", "vendor B"]),
        ("model 1 tp 30 fp 8 fn 6 tn 256 and model 2 tp 28 fp 9 fn 8 tn 255", ["model 1", "model 2"]),
    ],
)
def test_names_stay_names(ask, text, names):
    found = ask(text)
    assert [(each["name"], each["counts"]["tp"]) for each in found["models"]] == list(zip(names, (30, 28), strict=True))
    assert found["request"]["unused"] == []


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("[[50,10],[5,100]] rows are predictions", "rows=predicted"),
        ("[[50,10],[5,100]] kolomnya aktual", "rows=predicted"),
        ("[[50,10],[5,100]] the rows are the true labels and the columns are predicted", "rows=actual"),
        ("[[50,10],[5,100]] predicted labels on the rows, truth on the columns", "rows=predicted"),
        ("[[50,10],[5,100]] the first class is the positive one", "positive=0"),
        ("[[50,10],[5,100]] kelas positifnya 0", "positive=0"),
        ("[[50,10],[5,100]] the labels are spam, ham", "positive=0"),
        ("[[50,10],[5,100]] rows and columns are actual and predicted", "rows=actual"),
        ("[[50,10],[5,100]] predictions for all rows", ""),
        ("[[20,3,1],[4,30,2],[0,5,25]] recall for class 2", "positive=2"),
        ("[[20,3,1],[4,30,2],[0,5,25]] ordered low, medium and high", "order=low,medium,high"),
    ],
)
def test_a_typed_matrix_is_laid_out_as_its_sentence_says(ask, text, options):
    found = ask(text)
    assert (compiled(found), found["request"]["unused"]) == (written(options), [])


@pytest.mark.parametrize(
    ("counts", "words"),
    [("[[50,10],[5,100]]", "TP top left"), ("50 10 5 100", "fn comes before fp"), ("50 10 5 100", "with tn first")],
)
def test_another_order_of_the_cells_is_not_passed_over(ask, counts, words):
    assert ask(f"{counts}. {words}")["request"]["unused"] == [words]


def test_a_matrix_that_seems_upside_down_gets_a_question(ask):
    assert ask("fraud [[30, 6], [8, 256]]")["question"]["choices"] == ["0", "1"]
    assert ask("fraud [[30, 6], [8, 256]] positive=0")["models"][0]["counts"]["tp"] == 30
    assert ask("fraud, from sklearn [[30, 6], [8, 256]]")["models"][0]["counts"]["tp"] == 256
    assert ask("spam [[30, 6], [8, 256]]")["models"][0]["counts"]["tp"] == 256


@pytest.mark.parametrize(
    ("text", "title", "words"),
    [
        ("thanks, that convinced the dean", "You are welcome", ""),
        ("mantap, makasih kak", "Sama-sama", ""),
        ("hey! what can you do?", "Is your classifier good enough?", ""),
        ("how is specificity different from NPV?", "Specificity and NPV", "TN / (TN + FN)"),
        ("mcc itu apaan sih", "MCC", "TP"),
        ("explain sensitivity and specificity", "Recall and Specificity", "sensitivity"),
        ("which metric should I care about?", "It depends on which mistake is worse", "use=spam"),
        ("how big a sample do we need?", "Count the rarer class", "83% to 94%"),
        ("their drug test is 98% accurate, and 1% use", "Accuracy of 98% does not settle it", "33% of its flags"),
        ("akurasi SVM 91%, akurasi RF 93%", "Persentase saja belum", "93%"),
    ],
)
def test_talk(said, text, title, words):
    reply = said(text)
    assert reply.startswith(title) and words in reply


def test_a_metric_that_would_not_show_is_given_when_asked_for(said):
    assert "MCC is 0.78" in said(f"{COUNTS} what's the MCC?")


@pytest.mark.parametrize(
    ("text", "use"),
    [
        ("health screening of drivers for drugs", "drug_test"),
        ("quality control for our spam filter", "spam"),
        ("we cannot approve the drug test", "drug_test"),
    ],
)
def test_a_specific_use_outranks_a_general_one(ask, text, use):
    assert ask(f"{COUNTS} {text}")["advice"]["use_case"] == use


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_words_for_every_cue(language):
    assert set(section(language, "sentences")["cues"]) == set(Cue)


def test_a_row_of_a_matrix_is_no_decimal_comma():
    assert (language_of("[[2,3],[0,5]]", "en"), language_of("AUC 0,5", "en")) == ("en", "id")


def test_a_language_is_added_by_data_alone(tmp_path):
    shutil.copytree(FOLDER.parent, tmp_path / "bot", ignore=shutil.ignore_patterns("__pycache__"))
    spanish = shutil.copytree(FOLDER / "en", tmp_path / "bot" / "wording" / "es")
    about = (spanish / "language.toml").read_text(encoding="utf-8")
    about = about.replace("lends_words = true", "lends_words = false").replace('"english", "inggris"', '"spanish"')
    (spanish / "language.toml").write_text(about, encoding="utf-8")
    (spanish / "sentences.toml").write_text(
        "[numbers]\nsmall = 'cero uno dos tres cuatro cinco'\n"
        "[cues]\nfn = 'omisión'\ntimes = 'veces'\nworse = 'peor'\nfiller = 'una, es'\n",
        encoding="utf-8",
    )
    command = [sys.executable, "-m", "bot", COUNTS, "una omisión es cinco veces peor", "--json"]
    paths = {"PYTHONPATH": str(FOLDER.parent.parent)}  # for `metrics`; the copy in the working folder comes first
    printed = subprocess.run(command, cwd=tmp_path, env=os.environ | paths, capture_output=True, check=True).stdout
    assert json.loads(printed)["request"] == {"language": "es", "options": {"cost": "5:1"}, "unused": []}


def test_any_run_of_known_words_is_understood_or_refused(shell, loans):
    dice = random.Random(5)
    words = [" ".join(phrase) for phrase in sorted(lexicon("id").entries)]
    others = ["0", "1", "40", "0.3", "90%", "150%", "$5", "3x", ",", ".", "York", "age", "tree", "1 in 50", "9 of 12"]
    for round_ in range(400):
        text = " ".join(dice.choice(dice.choice([words, words, others])) for _ in range(dice.randint(1, 12)))
        if round_ % 10 == 0:
            assert shell(loans, text)[0] != 1, text
            continue
        try:
            request = understand(parse(f"{COUNTS * (round_ % 2)} {text}", "en"), UseCases.load(), None)
        except InputError:
            continue
        assert parse(spell(request), "en").typed == request.typed
