import pytest

from bot.errors import InputError
from bot.request.parser import parse
from bot.request.whole_numbers import whole
from tests.tables.printed import cells, read, refusal, results


@pytest.mark.parametrize("text", ["1200", "1,200", "1.200", "1 200", "1'200", "1200.0", "1200,00", "1200.", "1.2e+03"])
def test_ways_to_write_a_count(text):
    assert whole(text) == 1200


@pytest.mark.parametrize("text", ["", "-1", "2.5", "0.500", "1,20", "1.200,300", "10k", "5%", "nan", "9" * 5000])
def test_what_is_no_count(text):
    assert whole(text) is None


@pytest.mark.parametrize(
    ("first", "others", "wanted"),
    [
        ("3.000", ("2", "1", "4"), 3000),
        ("3.000", ("2.000", "0.000", "4.000"), 3),
        ("3.000", ("2.100", "1.000", "4.000"), 3000),
    ],
)
def test_numbers_are_read_alike_typed_and_in_a_file(write, first, others, wanted):
    b, c, d = others
    (square,) = parse(f"[[{first}, {b}], [{c}, {d}]]", "en").typed
    assert square[0][0] == parse(f"{first} {b} {c} {d}", "en").typed[0].tp == wanted
    assert results(read(write(f"actual;a;b\na;{first};{b}\nb;{c};{d}\n"))) == {(): cells("ab", square)}


@pytest.mark.parametrize(
    ("numbers", "code"),
    [("3.000 2.000 1.000 4.000", "count_ambiguous"), ("1.000 0.000 0.000 1.000", "matrix_not_counts")],
)
def test_a_matrix_whose_dots_leave_doubt_is_refused(write, numbers, code):
    with pytest.raises(InputError, match=code):
        parse("[[{}, {}], [{}, {}]]".format(*numbers.split()), "en")
    assert refusal(write(",a,b\na,{},{}\nb,{},{}\n".format(*numbers.split()))) == code
