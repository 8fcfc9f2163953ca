"""A use-case file that release 0.1.0 opened means the same today."""

from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def team_file(default_settings, monkeypatch):
    monkeypatch.setenv("CONFUSION_USE_CASES", str(Path(__file__).with_name("use_cases.toml")))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("late parcels", ("late_delivery", "recall", "precision")),
        ("paket terlambat", ("late_delivery", "recall", "precision")),
        ("delays", ("late_delivery", "recall", "precision")),
        ("use=late_delivery", ("late_delivery", "recall", "precision")),
        ("spam", ("spam", "mcc", None)),
    ],
)
def test_its_words_name_the_use(ask, words, expected):
    advice = ask(f"410 230 120 3050 {words}")["advice"]
    assert (advice["use_case"], advice["lead"], advice["partner"]) == expected


def test_another_sense_of_an_alias_does_not(ask):
    assert ask("410 230 120 3050 late parcels fee")["advice"]["use_case"] is None


def test_its_label_is_the_positive_class_and_its_positives_need_confirming(score):
    reply = score("actual,predicted\n" + "late,late\nearly,late\nearly,early\n" * 50, "delivery delays")
    assert reply["reading"]["positive"] == "late"
    assert "confirm_positives" in [finding["code"] for finding in reply["advice"]["findings"]]


def test_its_nouns_are_in_the_reply(said):
    reply = said("410 230 120 3050 late parcels", "--all") + said("410 230 120 3050 late parcels cost=50", "--all")
    expected = ["Came late", "Came on time", "late parcels", "punctual parcels", "a missed delay", "a needless call"]
    expected += ["chasing every parcel", "chasing no parcel", "missed delay loses the customer"]
    assert [words for words in expected if words not in reply] == []
