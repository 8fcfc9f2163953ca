import pytest

from bot.request.language import language_of
from bot.request.parser import parse
from bot.request.use_cases import BY_MISTAKE, UseCases, UseCaseWords
from bot.wording.catalogue import LANGUAGES
from tests.samples import stop

BUILT_IN = UseCases.load()
TEAM_FILE = """
[late_delivery]
lead = "recall"
partner = "precision"
positive_labels = ["late"]

[late_delivery.words.en]
name = "Late delivery"
reason = "A missed delay loses the {customer}."
aliases = ["late parcels"]
positive = ["late parcel", "late parcels"]
"""


def recognise(text):
    return BUILT_IN.recognise(parse(text, "en"))


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("our junk mail filter", "spam"),
        ("drug test 4 2 1 3 vs previously 5 3 0 2", "drug_test"),
        ("spam or not spam", "spam"),
        ("exam fraud", "cheating"),
        ("DO", "dropout"),
        ("students at risk of dropping out", "dropout"),
        ("spma", "spam"),
        ("workplace drug tests", "drug_test"),
        ("urine drug screening", "drug_test"),
        ("use=drug_test", "drug_test"),
        ("tes narkoba", "drug_test"),
        ("which students will drop out", "dropout"),
        ("student drop-outs", "dropout"),
        ("droput", "dropout"),
        ("prediksi mahasiswa DO", "dropout"),
        ("putus sekolah", "dropout"),
        ("not spam, dropout", "dropout"),
        ("breast cancer screening", "screening"),
        ("screening", "screening"),
        ("confirming a diagnosis", "diagnosis"),
        ("credit card fraud", "fraud"),
        ("fruad detection", "fraud"),
        ("customer churn", "churn"),
        ("loan defaults", "credit_default"),
        ("kredit macet", "credit_default"),
        ("hate speech", "moderation"),
        ("finding defects on the line", "defect"),
        ("intrusion detection", "security"),
        ("plagarism checker", "cheating"),
        ("deteksi menyontek", "cheating"),
    ],
)
def test_recognised(text, key):
    assert recognise(text).use_case.key == key


@pytest.mark.parametrize(
    "text",
    [
        "drug interactions",
        "not a spam filter",
        "this isn't for fraud",
        "bukan tes narkoba",
        "a network with dropout layers",
        "resume screening",
        "screening of grant proposals",
        "diagnosis of printer problems",
        "security deposit refunds",
        "anything but spam",
        "resume screening test",
        "students at risk of depression",
        "patients who drop out of treatment",
        "tes urin kehamilan",
        "saltwater intrusion",
        "span extraction",
        "scan quality",
        "church attendance",
        "the default settings",
        "chatting bots",
        "cats and dogs",
    ],
)
def test_a_wrong_match_is_worse_than_none(text):
    assert recognise(text).unknown


def test_courtesy_is_not_an_unknown_use():
    found = recognise("hi, can you please check these results?")
    assert not (found.use_case or found.unknown)


def test_two_uses_get_scores_and_a_question(said, ask):
    reply = said("40 5 9 80 spam and fraud")
    assert "use=spam" in reply and "use=fraud" in reply and "Accuracy" in reply
    assert stop(ask("spam and fraud")) == "use?"


def test_an_unknown_use_gets_scores_and_asks_which_mistake_is_worse(said, ask):
    assert all(f"use={key}" in said("40 5 9 80 bird songs") for key in BY_MISTAKE)
    assert [ask(f"40 5 9 80 bird songs use={key}")["advice"]["lead"] for key in BY_MISTAKE] == [
        "recall",
        "precision",
        "accuracy",
    ]


@pytest.mark.parametrize(("use", "lead"), [("spam", "precision"), ("drug test", "specificity"), ("dropout", "recall")])
def test_which_metric_leads(ask, said, use, lead):
    assert ask("4 2 1 3", use)["advice"]["lead"] == lead
    assert f"judge the model by {lead}" in said(use)


@pytest.mark.parametrize("key", [key for key in BUILT_IN.by_key if key not in (*BY_MISTAKE, "llm_judge")])
@pytest.mark.parametrize("language", LANGUAGES)
def test_each_built_in_use_is_complete_and_found_by_its_own_phrases(key, language):
    use_case = BUILT_IN.by_key[key]
    words = use_case.words[language]
    assert use_case.partner and use_case.positive_labels
    assert all(getattr(words, name) for name in UseCaseWords.model_fields if name != "flag")
    assert {recognise(phrase).use_case.key for phrase in (words.name, *words.aliases)} == {key}


def test_a_teams_own_use_case(monkeypatch, write, said):
    monkeypatch.setenv("CONFUSION_USE_CASES", str(write(TEAM_FILE, "team.toml")))
    reply = said("4 2 1 3 late parcels")
    assert "catches 4 of 5 late parcels" in reply and "A missed delay loses the {customer}." in reply
    assert "Late delivery: utamakan recall" in said("4 2 1 3 late parcels lang=id")


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ('"recall"', '"recal"', "late_delivery.lead"),
        ("reason", "raeson", "words.en.reason"),
        ("words.en", "words.fr", "unknown language"),
        ("]\n", "\n", "line 2"),
        ('lead = "recall"', "", "lead is required"),
    ],
)
def test_a_bad_team_file_names_the_place(monkeypatch, write, ask, old, new, problem):
    monkeypatch.setenv("CONFUSION_USE_CASES", str(write(TEAM_FILE.replace(old, new), "team.toml")))
    assert problem in ask("4 2 1 3")["error"]["message"]


@pytest.mark.parametrize(
    ("text", "default", "language"),
    [
        ("4 2 1 3 tes narkoba", "en", "id"),
        ("tolong cek model spam ini", "en", "id"),
        ("tes narkoba lang=en", "id", "en"),
        ("4 2 1 3 dropout", "id", "id"),
        ("please check our spam filter", "id", "en"),
        ("spam predicted=prediksi positive=positif", "en", "en"),
    ],
)
def test_language(text, default, language):
    assert language_of(text, default) == language
