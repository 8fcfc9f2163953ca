"""by=auto: what it names, what it skips, and what it keeps private."""

from datetime import datetime

import numpy as np
import pytest

from benchmarks.simulations import weak_spots as simulated
from tests.rows.answers import answered, step, words
from tests.samples import scored_rows

ROWS = 3000


def world(seed=0, weak=lambda columns: np.zeros(ROWS, dtype=bool), rate=0.7, **more):
    """Misses 12% of positives, but `rate` of those where it is weak."""
    random = np.random.default_rng(seed)
    columns = {
        "platform": random.choice(["android", "ios", "web"], ROWS),
        "hour": random.integers(24, size=ROWS),
        "amount": random.lognormal(4, 1, ROWS).round(2),
        **{name: random.choice(values, ROWS) for name, values in more.items()},
    }
    actual = random.random(ROWS) < 0.4
    wrong = random.random(ROWS) < np.where(actual, np.where(weak(columns), rate, 0.12), 0.06)
    return columns | {"actual": actual.astype(int), "predicted": (actual ^ wrong).astype(int)}


def evenings(columns):
    return (columns["platform"] == "android") & (columns["hour"] >= 18)


def spots(found):
    return [[each.model_dump() for each in spot.conditions] for spot in found.wording.model.slices]


ANDROID, EVENING = {"column": "platform", "value": "android"}, {"column": "hour", "low": 18, "high": None}


def test_a_pair_is_named_with_its_own_counts():
    table = world(weak=evenings)
    found = answered("fraud by=auto", table)
    missed = table["actual"] > table["predicted"]
    assert spots(found) == [[ANDROID, EVENING]]
    assert f"{sum(missed & evenings(table))} of its {sum(missed)} misses" in words(found)
    assert found.wording.model.slices[0].rest == pytest.approx(missed[(table["actual"] == 1) & ~evenings(table)].mean())


def test_a_pair_that_adds_nothing_gives_way_to_its_parent_and_larger_spots_come_first():
    found = answered("by=auto", world(weak=lambda c: (c["platform"] == "android") | (c["amount"] >= 200)))
    assert spots(found) == [[ANDROID], [{"column": "amount", "low": 200, "high": None}]]


@pytest.mark.parametrize(
    ("values", "weak"),
    [
        (["north", "south", "", "nan"], ["", "nan"]),
        (["1.5", "20", "31", "44.5", "", "NA"], ["", "NA"]),
        (["South East", " south east", "NA", "x", "y"], ["South East", " south east"]),
        (['"a, b|c"', "d", "e"], ['"a, b|c"']),
        (["two  spaces", "d", "e"], ["two  spaces"]),
        (["1", "2", "3", "3.0", "4", "5"], ["3", "3.0"]),
        (["07", "08", "09", "10"], ["08"]),
        (["True", "false", "0"], ["True"]),
        ([f"{each / 1e6:f}" for each in range(-20, 20)], [f"{each / 1e6:f}" for each in range(-10, 0)]),
    ],
)
def test_the_button_selects_exactly_the_spots_rows(values, weak):
    table = world(weak=lambda columns: np.isin(columns["sales area"], weak), **{"sales area": values})
    table["score"] = table.pop("predicted") / 2 + np.random.default_rng(0).random(ROWS) / 2
    text = "by=auto where=hour>=2 threshold=best"
    found = answered(text, table)
    (spot,) = found.wording.model.slices
    narrowed = answered(text, table, changes=step(found, "Only")).wording
    assert narrowed.report.rows.used == spot.rows == sum(np.isin(table["sales area"], weak) & (table["hour"] >= 2))
    assert (narrowed.model.counts.fn, narrowed.model.slices) == (spot.mistakes, None)


@pytest.mark.parametrize("spelling", ["%H:%M", "%Y-%m-%dT%H:%M:%S+07:00", "%m/%d/%Y %I:%M %p"])
def test_a_time_is_searched_by_its_hour(spelling):
    table = world(weak=evenings)
    times = (datetime(2026, 3, 1 + at % 28, hour, at % 60) for at, hour in enumerate(table.pop("hour")))
    table["created"] = [each.strftime(spelling) for each in times]
    found = answered("by=auto", table)
    assert "Where platform is “android” and created is 18:00 or later" in words(found)
    assert answered("", table, changes=step(found, "Only")).wording.model.rows == found.wording.model.slices[0].rows


def test_ids_text_and_echoes_of_the_result_are_skipped():
    actual, chance = scored_rows(ROWS)
    flagged = chance >= 0.5
    echoes = {
        "a": flagged == actual,
        "b": np.where(actual, np.where(flagged, "TP", "FN"), np.where(flagged, "FP", "TN")),
        "c": np.digitize(chance, [0.3, 0.7]),
        "d": np.abs(chance - actual).round(3) * 7,
        "e": np.argsort(np.argsort(chance)),
        "f": np.where(flagged, np.arange(ROWS) % 50, ""),
        "g": np.where(actual, "bad", "fine"),
    }
    others = {"ref": [f"x{i}" for i in range(ROWS)], "remark": [f"It was case {i} today" for i in range(ROWS)]}
    table = {"app_version": np.arange(ROWS) % 3, **echoes, **others, "actual": actual, "score": chance}
    model = answered("by=auto actual=actual score=score", table).wording.model
    assert (model.slices, model.search.columns) == ([], ["app_version"])
    assert model.search.skipped == dict.fromkeys(echoes, "derived") | {"ref": "id", "remark": "text"}


def test_finding_none_says_how_large_one_could_hide():
    found = answered("fraud by=auto", world())
    assert (found.reply.title, spots(found)) == ("No weak spot stands out", [])
    assert 0.25 < found.wording.model.search.blind.value < 0.5
    assert "in 10% of the frauds, it could miss up to" in words(found)


@pytest.mark.parametrize(
    ("table", "sentence"),
    [
        ({name: world()[name] for name in ("actual", "predicted")}, "no column to search"),
        ("tp,fp,fn,tn\n40,20,10,30\n", "no column to search"),
        ({name: cells[:40] for name, cells in world().items()}, "too few cases to search"),
    ],
)
def test_with_nothing_to_search_the_scores_still_come(table, sentence):
    found = answered("by=auto", table)
    assert (bool(found.wording.model.counts), spots(found)) == (True, [])
    assert sentence in words(found)


def test_the_button_shows_only_with_columns_to_search():
    assert step(answered("", world()), "Where does it fail") == {"by": "auto"}
    bare = answered("", {name: world()[name] for name in ("actual", "predicted")})
    assert {"by": "auto"} not in [each.changes for each in bare.reply.steps]


def test_the_mistakes_that_hurt_the_lead_come_first_or_alone():
    table = world(weak=evenings)
    table["predicted"] |= (table["platform"] == "web") & (np.arange(ROWS) % 3 == 0) & (table["actual"] == 0)
    kinds = {
        text: answered(f"by=auto {text}", table).wording.model.slices for text in ("fraud", "spam", "metric=precision")
    }
    assert [[each.metric for each in found] for found in kinds.values()] == [["fnr", "fpr"], ["fpr", "fnr"], ["fpr"]]


def test_a_group_that_is_all_positive_gets_no_counts():
    table = world(weak=evenings)
    table["actual"] |= evenings(table)
    (spot,) = answered("by=auto", table).wording.model.slices
    assert (spot.mistakes, spot.share, round(spot.value * 100, 9) % 1) == (None, None, 0)


def test_a_few_people_are_never_a_spot():
    table = world(weak=lambda columns: columns["ward"] < 3, rate=1, ward=np.arange(60))
    patients = np.where(table["ward"] < 3, table["ward"], 10 + np.arange(ROWS) // 2)
    assert spots(answered("by=auto", table)) != []
    assert spots(answered("by=auto subject=patient", table | {"patient": patients})) == []


def test_weights_and_counts_weigh_the_rates():
    table = world(weak=evenings) | {"n": np.arange(ROWS) % 3 + 1}
    inside = evenings(table) & (table["actual"] == 1)
    rate = np.average(table["predicted"][inside] == 0, weights=table["n"][inside])
    for role in ("weight", "count"):
        assert answered(f"by=auto {role}=n model=none", table).wording.model.slices[0].value == pytest.approx(rate)


def test_joined_files_are_searched_on_all_their_columns():
    table = world(weak=lambda columns: columns["amount"] >= 200) | {"id": np.arange(ROWS)}
    guesses = {"id": table["id"][::-1], "predicted": table.pop("predicted")[::-1]}
    assert spots(answered("by=auto", table, guesses)) == [[{"column": "amount", "low": 200, "high": None}]]


def test_among_many_classes_more_of_a_hard_class_is_no_spot():
    random, table = np.random.default_rng(0), world()
    actual = np.where((table["platform"] == "web") & (random.random(ROWS) < 0.6), 0, random.integers(3, size=ROWS))
    wrong = random.random(ROWS) < np.where(evenings(table), 0.8, np.where(actual == 0, 0.4, 0.05))
    pets = np.array(["cat", "dog", "fox"])
    found = answered("by=auto", table | {"actual": pets[actual], "predicted": pets[(actual + wrong) % 3]})
    assert spots(found) == [[ANDROID, EVENING]]


@pytest.mark.parametrize("shape", ["sets", "chances", "grades", "answers"])
def test_other_kinds_of_output_are_searched_alike(shape):
    random, table = np.random.default_rng(1), {name: world()[name] for name in ("platform", "hour")}
    actual = random.integers(3, size=ROWS)
    guess = (actual + (random.random(ROWS) < np.where(evenings(table), 0.7, 0.1))) % 3
    words = np.array(["joy|love", "love", "fear|joy"] if shape == "sets" else ["low", "medium", "high"])
    chances = random.dirichlet([1, 1, 1], ROWS) / 3 + np.eye(3)[guess] * 2 / 3
    output = {
        "chances": {f"prob_{word}": chances[:, at] for at, word in enumerate(words)} | {"gap": np.ptp(chances, axis=1)},
        "answers": {"response": [f"The answer is {word}. It is case {at}." for at, word in enumerate(words[guess])]},
    }.get(shape, {"predicted": words[guess]})
    text = "by=auto order=low,medium,high" if shape == "grades" else "by=auto"
    assert spots(answered(text, table | {"actual": words[actual]} | output)) == [[ANDROID, EVENING]]


def test_a_wide_file_says_what_was_paired():
    table = world(weak=evenings, **{f"x{i}": list("abc") for i in range(30)})
    found = answered("by=auto", table)
    assert spots(found) == [[ANDROID, EVENING]]
    assert "33 columns singly, and the 24 likeliest in pairs" in words(found)


@pytest.mark.parametrize(
    ("text", "share", "apart", "power", "causes"),
    [
        ("metric=precision", 0.02, 2.0, 0.2, ["rare_class", "bad_cut"]),
        ("", 0.4, 2.0, 8, ["bad_cut"]),
        ("metric=precision", 0.4, 0.3, 1, ["weak_scores"]),
        ("metric=precision", 0.4, 2.5, 1, []),
    ],
)
def test_a_poor_score_is_explained(text, share, apart, power, causes):
    actual, chance = scored_rows(6000, share=share, apart=apart)
    found = answered(f"by=auto {text}", {"actual": actual, "score": (chance**power).round(12)})
    assert [each.code for each in found.wording.model.search.causes] == causes
    assert ("is low because" in found.reply.title) == bool(causes)


@pytest.mark.parametrize("name", ["two columns", "flagged rows oversampled", "200 subjects", "five classes"])
def test_simulated_files_seldom_get_a_false_spot_and_mostly_the_planted_one(name):
    false, first, _ = simulated.rates(simulated.WORLDS[name], 10, np.random.default_rng(0))
    assert false <= 0.1
    assert first >= 0.8


@pytest.mark.parametrize("values", [["1.10", "1.1", "1.2", "2.0"], ["007", "7", "8", "100"]])
def test_values_that_would_merge_as_numbers_are_searched_apart(values):
    random = np.random.default_rng(0)
    build, actual = random.choice(values, 2000), random.integers(2, size=2000)
    caught = random.random(2000) > np.where(build == values[0], 0.7, 0.1)
    assert f"build is “{values[0]}”" in words(
        answered("by=auto", {"build": build, "actual": actual, "predicted": actual * caught})
    )
