"""Texts on which a pattern that backtracks would run for minutes or for ever."""

import pytest

from bot.errors import InputError
from bot.request.language import language_of
from bot.request.parser import parse


def test_padded_lines_of_numbers():
    assert parse(("1,000" + " " * 80 + "\n") * 5 + "1,000", "en").pasted.count("1,000") == 6


@pytest.mark.parametrize("filler", [" ", "?", "\t(", '\\"', " *a", ")"])
def test_counts_beside_a_long_run(filler):
    request = parse("tp=4 fp=2 fn=1 tn=3 " + filler * (99_000 // len(filler)) + " spam", "en")
    assert dict(request.typed[0]) == {"tp": 4, "fp": 2, "fn": 1, "tn": 3}


@pytest.mark.parametrize("quote", ['"', "'"])
def test_a_long_quoted_value_is_kept_whole_and_says_nothing_of_the_language(quote):
    pairs = [f"daun yang rusak {number}:daun {number}" for number in range(100)]
    text = f"rename={quote}{','.join(pairs)}{quote}"
    assert (language_of(text, "en"), parse(text, "en").table.rename) == ("en", tuple(pairs))


def test_the_rest_of_an_endless_clause_is_quoted_unread(ask):
    found = ask("tp=4 fp=2 fn=1 tn=3 " + "really " * 70 + "a miss is 5 times worse")["request"]
    assert "cost" not in found["options"] and found["unused"][0].startswith("really")


def test_a_name_far_from_any_number():
    assert parse("tp" + " " * 99_000 + "x 4", "en").words == "tp x 4"


def test_many_sides_are_refused_before_any_is_read():
    with pytest.raises(InputError, match="too_many_models"):
        parse("1 vs " * 19_000, "en")


def test_a_flood_of_numbers_is_refused():
    with pytest.raises(InputError, match="too_many_numbers"):
        parse("1 " * 49_000, "en")
