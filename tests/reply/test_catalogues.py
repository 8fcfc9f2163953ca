import re
from pathlib import Path
from string import Formatter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bot
import metrics
from bot.request.use_cases import UseCases
from bot.wording.catalogue import FOLDER, LANGUAGES, Words, section
from bot.wording.numbers import Numbers
from metrics.advice.findings import KINDS
from metrics.measures.definitions import ALL_KEYS

SOURCE = "".join(path.read_text() for package in (bot, metrics) for path in Path(package.__file__).parent.rglob("*.py"))
NOUNS = set(section("en", "language")["nouns"])


def placeholders(table, prefix=""):
    found = {}
    for key, entry in table.items():
        if isinstance(entry, dict):
            found |= placeholders(entry, f"{prefix}{key}.")
        else:
            names = {name for _, name, _, _ in Formatter().parse(entry) if name} if isinstance(entry, str) else set()
            found[prefix + key] = names - NOUNS
    return found


@pytest.mark.parametrize("name", sorted(path.stem for path in (FOLDER / "en").iterdir() if path.stem != "sentences"))
@pytest.mark.parametrize("language", [code for code in LANGUAGES if code != "en"])
def test_languages_have_the_same_keys_and_placeholders(language, name):
    assert placeholders(section(language, name)) == placeholders(section("en", name))


def test_every_error_has_words_and_every_refusal_an_example():
    refusals = set(re.findall(r'(?:InputError|UnfitGoalError)\(\s*"(\w+)"', SOURCE))
    questions = set(re.findall(r'(?:Question|which)\(\s*"(\w+)"', SOURCE))
    assert refusals | questions <= set(section("en", "errors"))
    assert refusals <= set(section(".", "examples"))
    assert [code for code in section("en", "errors") if f'"{code}"' not in SOURCE] == []


def test_every_note_finding_and_metric_has_words():
    assert set(re.findall(r'(?:Note|\.note|\.leave_out)\(\s*"(\w+)"', SOURCE)) <= set(section("en", "reading"))
    assert all(any(key.startswith(code) for key in section("en", "findings")["finding"]) for code in KINDS)
    assert set(ALL_KEYS) == set(section("en", "explain")) <= set(section("en", "metrics"))


@given(st.floats(0, 1, exclude_min=True, exclude_max=True), st.sampled_from([0, 1]))
def test_only_exact_values_print_as_0_or_100_percent(share, digits):
    assert not re.fullmatch(r"(0|100)(\.0*)?%", Numbers(".", ",").pct(share, digits))


def test_numbers_and_plurals():
    assert Words("id").fill("{x:pct1} {n:row}", {"x": 8 / 11, "n": 1_200_000}) == "72,7% 1.200.000 baris"
    assert [Words("en").fill("{n:row}", {"n": n}) for n in (0, 1, 2)] == ["0 rows", "1 row", "2 rows"]


def sentences(entry):
    """Aliases and other words that are only listened for are left out, and so is the name of Slack's shortcut."""
    if isinstance(entry, dict):
        return [text for key, each in entry.items() if key != "aliases" for text in sentences(each)]
    if isinstance(entry, list):
        return [text for each in entry for text in sentences(each)]
    return [] if entry == "Score this file" else [re.sub(r"{\w+}|{\w+:\w+}", "#", entry)]


# Each Indonesian term, and the others that must not stand for it.
GLOSSARY = {
    "label aktual": ["kenyataan"],
    "terlewat": ["luput"],
    "alarm palsu": ["positif palsu"],
    "ambang": ["ambang batas"],
    "selang kepercayaan": ["interval", "kisaran"],
    "berbobot": ["tertimbang", "terbobot"],
    "average precision": ["presisi rata-rata"],
    "matriks konfusi": ["confusion matrix"],
    "berkas": ["file"],
    "putus studi": ["putus sekolah", "DO"],
    "# baris dibaca": ["membaca # baris"],
    "kuat sebagai bukti": ["pengali odds"],
}


def test_indonesian_keeps_to_its_glossary():
    banned = [term for others in GLOSSARY.values() for term in others]
    catalogue = [
        section("id", path.stem) for path in (FOLDER / "id").iterdir() if path.stem not in ("language", "sentences")
    ]
    use_cases = [each.words["id"].model_dump(exclude_none=True) for each in UseCases.load().by_key.values()]
    pattern = re.compile(
        rf"\b(?:{'|'.join(banned)}|membaca # dari|mengabaikan #|melewati #)(?:nya)?(?!\w)", re.IGNORECASE
    )
    assert len(banned) > 10
    assert [text for text in sentences(catalogue + use_cases) if pattern.search(text)] == []
