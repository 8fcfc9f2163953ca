from tests.fuzz import fuzz


def test_mangled_input_is_answered_asked_about_or_refused():
    outcomes, crashes = fuzz(seed=0, keep_going=lambda done: done < 600)
    assert crashes == {}
    assert set(outcomes) == {"answer", "question", "refusal"}
