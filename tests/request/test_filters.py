import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import InputError
from bot.request import options
from bot.request.option_names import PROPER_NAMES
from bot.request.option_table import OPTIONS
from bot.request.parser import parse, spell
from bot.request.request import Condition

AGE, REGION = ("age", ">=", ("40",)), ("region", ":", ("north", "south"))


@pytest.mark.parametrize(
    "text",
    [
        "where=age>=40,region:north|south",
        "where=age>=40,region=north|south spam",
        "spam, where=age>=40 where=region==north|south.",
        "where=age >= 40, region:north | south",
        'where="age>=40,region:north|south"',
        "where=\"age\">=40,region:'north'|“south”",
        "saring=age>=40,region:north|south;lang=id",
    ],
)
def test_ways_to_type_two_conditions(text):
    request = parse(text, "en")
    assert request.table.where == (Condition(*AGE), Condition(*REGION))
    assert not request.has_numbers
    assert parse(spell(request), "en").table == request.table


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("age>=40 region=north|south", [AGE, REGION]),
        ("cost=5,age >= 40,region=north|south", [AGE, REGION]),
        ("age>18 age<60", [("age", ">", ("18",)), ("age", "<", ("60",))]),
        ('"Test Set"=1', [("Test Set", ":", ("1",))]),
        ('city!="Paris, TX"', [("city", "!=", ("Paris, TX",))]),
        ("meta.split=test", [("meta.split", ":", ("test",))]),
        ("tp_group=a", [("tp_group", ":", ("a",))]),
        ('"cost"=5 score>0.5', [("cost", ":", ("5",)), ("score", ">", ("0.5",))]),
        ("a -> b, <b>spam</b>", []),
    ],
)
def test_a_name_that_is_no_option_is_a_column(text, wanted):
    request = parse(text, "en")
    assert request.table.where == tuple(Condition(*each, bare=True) for each in wanted)
    assert parse(spell(request), "en").table == request.table


def test_changes_set_and_remove_a_filter():
    assert parse("split=test", "en", {"split": "all"}).table.where == (Condition("split", ":", ("all",), bare=True),)
    assert parse("split=test", "en", {"split": ""}).table.where == ()


@pytest.mark.parametrize("text", ["where=north", "where=region:north,south", "where=age>1|2", "where=:1", "where=a:"])
def test_a_broken_filter_is_refused(text):
    with pytest.raises(InputError, match="bad_where"):
        parse(text, "en")


@given(st.text("ab *_`'\"\\=,.:<>!1", min_size=1, max_size=8).filter(lambda name: name == " ".join(name.split())))
def test_any_column_name_survives_spelling(name):
    typed = '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"=x'
    assert parse(spell(parse(typed, "en")), "en").table.where == (Condition(name, ":", ("x",), bare=True),)


@pytest.mark.parametrize(
    ("argument", "wanted"),
    [("city=New York", ("city", ":", ("New York",))), ("where=home city:New York", ("home city", ":", ("New York",)))],
)
def test_the_quotes_that_a_shell_took_off_go_back_on(argument, wanted):
    (found,) = parse(options.requoted(argument), "en").table.where
    assert (found.column, found.operator, found.values) == wanted


@pytest.mark.parametrize("option", OPTIONS.values(), ids=list(OPTIONS))
def test_each_options_example_is_read_under_each_of_its_names(option):
    for name in (each for each, proper in PROPER_NAMES.items() if proper == option.name):
        assert options.take(f"{name}={option.example}")[1] == {option.name: option.example}
