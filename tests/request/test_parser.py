import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import InputError
from bot.reply.failures import failure_example, failure_message
from bot.request import options
from bot.request.parser import parse, spell
from metrics import Counts, Cut

TEN = Counts(tp=4, fp=2, fn=1, tn=3)


@pytest.mark.parametrize(
    "text",
    [
        "4 2 1 3",
        "4, 2, 1, 3",
        "4,2,1,3",
        "4/2/1/3",
        "4-2-1-3",
        "4\u00a02\u00a01\u00a03",
        "*4* _2_ ~1~ `3`",
        "*4 2 1 3*",
        "```4 2 1 3```",
        "4.0 2.0 1.0 3.0",
        "4 2 1 3 for model v2 on covid-19.",
        "4 2 1 3 false positives matter most",
        "tn=3 FN=1 Fp=2 tp=4",
        "TP: 4, FP: 2, FN: 1, TN: 3",
        "*TP:* 4 *FP:* 2 *FN:* 1 *TN:* 3",
        "tp = 4; fp = 2; fn = 1; tn = 3",
        "tp=4,fp=2,fn=1,tn=3",
        "TP 4 FP 2 FN 1 TN 3",
        "tp4 fp2 fn1 tn3",
        "• TP - 4\n• FP - 2\n• FN - 1\n• TN - 3",
        '{"tp": 4, "fp": 2, "fn": 1, "tn": 3}',
        "```\ntp 4\nfp 2\nfn 1\ntn 3\n```",
        "3 TN, 1 FN, 2 FP and 4 TP",
        "On 10 students we got 4 true positives, 2 false positives, 1 false negative and 3 true negatives.",
        "In 2024 the model had tp=4, fp=2, fn=1 and tn=3.",
        "true positive=4 false positive=2 false negative=1 true negative=3",
        "True Positives (TP): 4, False Positives (FP): 2, False Negatives (FN): 1, True Negatives (TN): 3",
        "positif benar 4, positif palsu 2, negatif palsu 1, negatif benar 3",
        "4 caught, 1 missed, 2 false alarms, 3 cleared",
        "4, 2, 1 and 3",
        "tn fp fn tp 3 2 1 4",
        "tn, fp, fn, tp = 3, 2, 1, 4",
    ],
)
def test_ways_to_type_four_counts(text):
    assert parse(text, "en").typed == (TEN,)


@pytest.mark.parametrize(
    "text",
    [
        "1,200 30 4 1,000,000",
        "1.200 30 4 1.000.000",
        "1\u202f200 30 4 1'000'000",
        "1,200, 30, 4, 1,000,000",
        "1_200 30 4 1_000_000",
        "tp=1 200 fp=30 fn=4 tn=1 000 000",
        "TP 1 200 FP 30 FN 4 TN 1 000 000",
    ],
)
def test_thousands(text):
    assert parse(text, "en").typed == (Counts(tp=1200, fp=30, fn=4, tn=1_000_000),)


@pytest.mark.parametrize(
    "text",
    [
        "[[3, 2], [1, 4]]",
        "[3 2; 1 4]",
        "[[3 2]\n [1 4]]",
        "array([[3., 2.],\n [1., 4.]])",
        "```[[3 2]\n [1 4]]```",
        "[[3, 2],\n[1, 4],\n]",
    ],
)
def test_matrices(text):
    assert parse(text, "en").typed == (((3, 2), (1, 4)),)


def test_options():
    request = parse(
        "spam, actual=“True label” predicted=a,b,cost = $500:$100, "
        "*prevalence=0,5%* min_recall=90% metric=TPR lang=ID.",
        "en",
    )
    assert (request.table.actual, request.table.predicted) == ("True label", ("a", "b"))
    assert (request.cost, request.prevalence, request.cut) == ((500, 100), 0.005, Cut(min_recall=0.9))
    assert (request.metric, request.language, request.words) == ("recall", "id", "spam")


def test_changes_replace_and_remove_options():
    request = parse("4 2 1 3 cost=5 prevalence=1%", "en", {"cost": "", "prevalence": "2%"})
    assert (request.cost, request.prevalence) == (None, 0.02)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("4 2 1", "not_four_counts"),
        ("4 2 1 3 5", "not_four_counts"),
        ("4 2 1 3 vs 5 3 0", "not_four_counts"),
        ("4 -2 1 3", "negative_count"),
        ("tp=4 fp=−2 fn=1 tn=3", "negative_count"),
        ("4 2.5 1 3", "count_not_whole"),
        ("4 2,5 1 3", "count_not_whole"),
        ("4 0.500 1 3", "count_not_whole"),
        ("4 1/2 1 3", "count_not_whole"),
        ("40% 20% 10% 30%", "count_not_whole"),
        ("10k 2 1 3", "count_not_whole"),
        ("4 2 1 1000000000000001", "count_too_large"),
        ("array([3, 2, 1, 4])", "counts_in_prose"),
        ("0 0 0 0", "all_zero"),
        ("tp=4 tp=2 fn=1 tn=3", "story_contradicts"),
        ("9 tp 4 fp 2 fn 1 tn 3", "counts_ambiguous"),
        ("[[1, 2, 3], [4, 5, 6]]", "matrix_not_square"),
        ("[[0.9, 0.1], [0.2, 0.8]]", "count_not_whole"),
        ("4 2 1 3 prevalance=1%", "mistyped_option"),
        ("4 2 1 3 zzz=1", "unknown_option"),
        ("4 2 1 3 cost=", "option_empty"),
        ("4 2 1 3 cost=5 cost=6", "option_twice"),
        ("4 2 1 3 lang:id", "option_without_equals"),
        ("4 2 1 3 by=race", "option_needs_file"),
        ("4 2 1 3 lang=fr", "unknown_language"),
        ("4 2 1 3 metric=recal", "unknown_metric"),
        ("4 2 1 3 metric=auc", "metric_needs_scores"),
        ("4 2 1 3 cost=0", "bad_cost"),
        ("4 2 1 3 cost=-5", "bad_cost"),
        ("4 2 1 3 cost=nan", "bad_cost"),
        ("4 2 1 3 cost=5:0", "bad_cost"),
        ("4 2 1 3 cost=1.500", "cost_ambiguous"),
        ("4 2 1 3 prevalence=150%", "bad_rate"),
        ("4 2 1 3 prevalence=5", "rate_needs_percent"),
        ("4 2 1 3 prevalence=1", "rate_needs_percent"),
        ("4 2 1 3 prevalence=0%", "bad_prevalence"),
        ("4 2 1 3 threshold=0.3", "cut_needs_scores"),
        ("4 2 1 3 threshold=high", "bad_threshold"),
        ("4 2 1 3 top=0", "bad_top"),
        ("4 2 1 3 top=5 min-recall=90%", "cuts_conflict"),
        ("4 0 1 0 prevalence=1%", "prevalence_needs_both_classes"),
        ("sensitivity=99%", "rates_incomplete"),
        ("4 2 1 3 sensitivity=99% specificity=99%", "counts_and_rates"),
        ("4 2 1 3 vs [[1,2,3],[4,5,6],[7,8,9]]", "unlike_results"),
        ("what a day", "no_numbers"),
    ],
)
@pytest.mark.parametrize("language", ["en", "id"])
def test_bad_input_names_its_cause_and_shows_an_example(ask, monkeypatch, text, code, language):
    monkeypatch.setenv("CONFUSION_LANG", language)
    error = ask(text)["error"]
    assert error["code"] == code
    assert error["example"] not in ("", "None")


@pytest.mark.parametrize(
    "text",
    [
        "4 2 1 3 our spam filter lang=id",
        "[[3,2],[1,4]] vs 5 3 0 2 cost=5:2",
        "sensitivity=99% specificity=0.9",
        "explain f1",
        "help",
        "spam 2024 ```a,b\n1,0\n```",
    ],
)
def test_spelling_a_request_keeps_it(text):
    request = parse(text, "en", {"lang": "id"})
    assert parse(spell(request), "en") == request


@given(
    st.text("ab *_~`'\"\\=,.:%()[]<>!é1", min_size=1, max_size=12).filter(
        lambda value: value == " ".join(value.split())
    )
)
def test_any_label_survives_being_written_as_an_option(value):
    assert parse(f"{options.write('positive', value)} lang=en", "en").table.positive == value


@given(
    st.lists(
        st.sampled_from([*'0123456789 ,.=:[]%-\n*`"', "tp", "fp", "fn", "tn", "vs", "cost", "top", "²", "٣"]),
        max_size=30,
    )
)
def test_any_text_is_parsed_or_refused_in_words(pieces):
    try:
        assert parse("".join(pieces), "en").language == "en"
    except InputError as error:
        assert failure_message(error, "id") and failure_example(error, "id")


@pytest.mark.parametrize(
    "text",
    [
        "4 2 1",
        "[[1, 2]]  [[",
        "cost=0",
        "prevalence=5",
        "cost=1.500",
        "top=",
        "prevalance=1%",
        "tpp=4",
        "where=north",
        "a=1 a=2",
    ],
)
def test_a_suggested_example_can_itself_be_parsed(ask, text):
    for example in ask(text)["error"]["example"].split("\n"):
        request = parse(example, "en")
        assert request.typed or request.options


@pytest.mark.parametrize("text", ["prevalence=1", "sensitivity=", "specificity=200%", "sensitivity=99 specificity=9%"])
def test_a_suggested_rate_is_complete(ask, text):
    assert parse(ask(text)["error"]["example"], "en").options


@pytest.mark.parametrize(
    ("text", "names", "words"),
    [
        ("old 4 2 1 3 vs new 5 3 0 2 dropout", ("old", "new"), "dropout"),
        ("dropout v1: 4 2 1 3 vs v2: tp=5 fp=3 fn=0 tn=2", ("v1", "v2"), "dropout"),
        ("spam, random forest: 4 2 1 3 vs naive Bayes: [[2,3],[0,5]]", ("random forest", "naive Bayes"), "spam"),
        ("dropout 4 2 1 3 vs 5 3 0 2", (), "dropout"),
        ("spam 4 2 1 3 vs spam 5 3 0 2", (), "spam, spam"),
    ],
)
def test_typed_results_keep_their_names(text, names, words):
    request = parse(text, "en")
    again = parse(spell(request), "en")
    assert (request.names, request.words) == (again.names, again.words) == (names, words)
