"""Follow-ups, each through the text that a button would carry."""

import pytest

from bot.answer import answer
from bot.errors import InputError
from bot.reading import Upload, Uploads
from bot.request.conversation import follow_up
from bot.request.language import language_of
from bot.request.parser import parse, spell
from bot.request.use_cases import UseCases


@pytest.fixture
def converse(tmp_path):
    """The last answer of a thread."""

    def run(first, *later, file=None):
        request = parse(first, language_of(first, "en"))
        uploads = Uploads([Upload(file.name, file)], tmp_path, 10**7) if file else None
        for text in later:
            try:
                request = answer(request, UseCases.load(), uploads).request
            except InputError as error:
                assert not error.code.startswith("bad_")
            earlier = parse(spell(request), "en")
            turn = follow_up(earlier, text, language_of(text, earlier.language))
            request, uploads = parse(spell(turn.request), "en"), uploads if turn.keeps_files else None
        return answer(request, UseCases.load(), uploads)

    return run


@pytest.mark.parametrize(
    ("later", "options"),
    [
        (["what about 90% recall?", "by branch"], {"min-recall": "90%", "by": "branch"}),
        (["what about 90% recall?", "and 95%?"], {"min-recall": "95%"}),
        (["what about 90% recall?", "cut at 0.4"], {"threshold": "0.4"}),
        (["threshold=0.4", "top=20"], {"top": "20"}),
        (["by branch", "now by sex"], {"by": "sex"}),
        (["York only", "women only", "Hull instead"], {"where": "sex:F,branch:Hull"}),
        (["York only", "by branch"], {"by": "branch"}),
        (["York only, cut at 0.4", "drop the filter"], {"threshold": "0.4"}),
        (["York only, cut at 0.4", "ambangnya hapus aja"], {"where": "branch:York"}),
        (["by branch", "never mind the branches"], {}),
        (["York only", "everyone again"], {}),
        (["York only", "all rows with the cut at 0.3"], {"threshold": "0.3"}),
        (["York only", "add Hull"], {"where": "branch:York|Hull"}),
        (["York only", "no I meant Hull"], {"where": "branch:Hull"}),
        (["min-recall=90% require=precision:50%", "drop the precision requirement"], {"min-recall": "90%"}),
        (["York only", "everyone by sex"], {"by": "sex"}),
        (["York only, by sex, prevalence=5%", "start over"], {}),
        (["York only", "eh gak jadi, semua branch aja"], {}),
        (["by branch", "cut at 0.4", "undo that"], {"by": "branch"}),
        (["cut at 0.4", "balikin aja deh"], {}),
        (["by branch", "York only", "semua branch aja"], {"by": "branch"}),
        (["repaid"], {"positive": "repaid"}),
        (["list the misses", "by branch"], {"by": "branch"}),
        (["tree only", "and boost?"], {"score": "boost_prob"}),
    ],
)
def test_a_follow_up_builds_on_the_last_request(converse, loans, later, options):
    found = converse("loan defaults", *later, file=loans)
    assert (dict(found.request.options), list(found.unused)) == ({"use": "credit_default", **options}, [])


def test_a_language_that_was_asked_for_stays(converse, loans):
    assert (
        converse("loan defaults", "pakai bahasa Indonesia", "what about the branches?", file=loans).reply.language
        == "id"
    )
    assert converse("loan defaults", "pecah per branch dong", file=loans).reply.language == "id"


def test_a_follow_up_that_changes_nothing_says_so(converse, loans):
    assert converse("loan defaults top=20", "do the usual one", file=loans).unused == ["do the usual one"]


def test_a_base_rate_follows_a_tests_rates(converse):
    found = converse("sensitivitas 99% spesifisitas 98%", "yg pake cuma 1 dari 200 orang", "kalo 5 persen?")
    assert (found.request.prevalence, found.request.typed[0].specificity) == (0.05, 0.98)


def test_a_class_is_chosen_by_name_after_the_truth_was(converse, write):
    raters = write("anna,predicted\n" + "red,red\nblue,blue\nblue,red\n" * 9)
    assert converse("actual=anna", "blue", file=raters).request.table.positive == "blue"


def test_a_guess_is_asked_about_and_a_yes_confirms_it(converse):
    story = "300 patients, 36 had lupus. It caught 30, with 8 false alarms"
    with pytest.raises(InputError, match="story_guessed"):
        converse(story)
    found = converse(story, "yes, that's right")
    assert (dict(found.request.typed[0]), found.unused) == ({"tp": 30, "fp": 8, "fn": 6, "tn": 256}, [])


def test_a_later_use_replaces_the_first(converse):
    assert converse("30 8 6 256 spam", "actually it is for fraud").use_case.key == "fraud"


@pytest.mark.parametrize("text", ["4 2 1 3", "it found 4 of 5 users and cleared 3 of 5"])
def test_new_counts_start_afresh(converse, loans, text):
    found = converse("loan defaults by branch", text, file=loans)
    assert (dict(found.request.typed[0]), found.request.options) == ({"tp": 4, "fp": 2, "fn": 1, "tn": 3}, {})


def test_new_counts_can_be_compared_with_the_first(converse):
    found = converse("30 8 6 256 spam", "compare 28 9 8 255 with the previous one")
    assert ([each.tp for each in found.request.typed], found.use_case.key, found.unused) == ([30, 28], "spam", [])


def test_a_count_can_be_corrected(converse):
    assert dict(converse("30 8 6 256", "sorry, FP is 12, not 8").request.typed[0]) == {
        "tp": 30,
        "fp": 12,
        "fn": 6,
        "tn": 256,
    }


@pytest.mark.parametrize("text", ["add 10 more false positives", "2 fewer misses", "double the tn", "FP nambah 3"])
def test_a_change_to_a_count_is_not_taken_for_the_count(converse, text):
    found = converse("30 8 6 256 cost=5", text)
    assert (list(dict(found.request.typed[0]).values()), found.request.cost) == ([30, 8, 6, 256], (5, 1))
    assert found.unused == [text]


def test_one_of_a_tests_rates_can_be_changed(converse):
    found = converse("sensitivity=95% specificity=98%", "what if specificity is 99.5%?")
    assert (found.request.typed[0].specificity, found.request.require) == (0.995, {})


def test_a_story_is_finished_by_typing(converse):
    found = converse("dari 300 mahasiswa, 36 DO", "30", "salah panggilnya 8")
    assert (dict(found.request.typed[0]), found.reply.language) == ({"tp": 30, "fp": 8, "fn": 6, "tn": 256}, "id")


@pytest.mark.parametrize("reply", ["dog", "it's dog, please", "the second"])
def test_a_question_is_answered_by_typing(converse, write, reply):
    pets = write("actual,predicted\n" + "cat,cat\ndog,dog\ndog,cat\n" * 9)
    found = converse("cost=5", reply, file=pets)
    assert (found.request.table.positive, list(found.unused)) == ("dog", [])


@pytest.mark.parametrize(
    ("text", "keeps"),
    [
        ("", False),
        ("and this is next year's", False),
        ("compare with the first", True),
        ("bandingin sama yg tadi", True),
    ],
)
def test_a_second_file_is_compared_only_when_asked(text, keeps):
    assert follow_up(parse("spam", "en"), text, "en", brings_files=True).keeps_files is keeps


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("thanks!", "thanks"),
        ("what does recall mean?", "explain"),
        ("thanks, now by branch", "score"),
        ("what's the MCC?", "score"),
    ],
)
def test_talk_leaves_the_request_alone(text, action):
    assert follow_up(parse("4 2 1 3", "en"), text, "en").request.action == action
