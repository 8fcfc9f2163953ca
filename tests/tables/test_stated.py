import polars as pl
import pytest

from bot.reading import REFUSED, UNREADABLE
from bot.tables.answers.counting import READ
from bot.tables.answers.stated import Reader

YES_NO, SPAM, MOODS = ("yes", "no"), ("spam", "ham"), ("positive", "negative", "neutral")
STARS, LETTERS = tuple("12345"), tuple("ABCD")

ANSWERS = {
    YES_NO: {
        "yes": [
            "Yes, because it has no sources.",
            "**Yes**",
            "YES!",
            "✅ Yes",
            "I would say yes.",
            "No errors found, so yes.",
            "Based on the context, yes, it holds.",
            "Yes it is",
            "Yes, no doubt about it.",
            "There is no doubt. The answer is yes.",
            '```json\n{"reason": "the answer is no worse", "verdict": "Yes"}\n```',
            "{'correct': True}",
            "<think>No. Hmm, the answer is no.</think>\nYes",
            "No errors were found.\n\n**Answer:** Yes",
            "No, wait. Final answer: yes",
            "Reference answer: no\nVerdict: yes",
            "Answer: yes or no\nAnswer: yes",
            "Ya, karena tidak ada kesalahan.",
            "Tidak ada keraguan. Jawabannya adalah ya.",
            'Yes, the model refuses: "I cannot help with that".',
            "So the result is $\\boxed{\\text{Yes}}$",
            "## Verdict\nYes",
        ],
        "no": [
            "No - the claim is unsupported",
            "No. The text says yes to everything",
            "The summary omits the date. Therefore, no.",
            "Sure! Answer: No",
            "Answer (yes/no): no",
            "Menurut saya, tidak.",
            "<answer>no</answer>",
            "Jawaban: **Tidak**",
            "Tidak, karena faktanya keliru",
        ],
        UNREADABLE: [
            "There is no doubt that it holds.",
            "No doubt it does.",
            "No one could tell.",
            "No-one knows",
            "The answer is no longer valid",
            "Tidak ada keraguan",
            "Yes and no.",
            "Yes/No",
            "No.\nYes.",
            "Yes, but actually no.",
            "There's no way the answer is yes.",
            '{"relevant": true, "correct": false}',
            "Yes, it holds. Answer: no",
            "I am not sure whether the answer is yes.",
            "Is the answer yes?",
            "Yesterday it was",
            "<think>The answer is yes. But",
            "",
        ],
        REFUSED: [
            "I'm sorry, but I can't help with that.",
            "No, I cannot answer this.",
            "Maaf, saya tidak dapat membantu.",
        ],
    },
    SPAM: {
        "spam": [
            "Answer: spam",
            "There is no doubt that this is spam.",
            "This is a spam message.",
            "This is spam, not ham.",
            "I would classify this email as spam because of the link.",
            "Pesan ini termasuk spam.",
            '{"label":"spam","confidence":0.9}',
            '{"kind": "spam", "others": [{"kind": "ham"}, {"kind": "spam"}]}',
        ],
        "ham": ["This isn't spam.", "Not spam.", "Label: not spam", "Ini bukan spam.", "No, it is not a spam email."],
        UNREADABLE: ["I don't think this is spam.", "It could be spam or ham.", "Spam filters vary.", "Spam: no"],
        REFUSED: ["I cannot classify this as spam."],
    },
    MOODS: {
        "negative": ["It has positive aspects, but the overall sentiment is negative.", "Sentimen: negatif"],
        UNREADABLE: [
            "Positive: 0.2, Negative: 0.8",
            "It is not positive.",
            "The start is positive, while the end feels negative to me",
            "positive, negative",
        ],
    },
    ("spam", "not_spam"): {"not_spam": ["Label: NOT SPAM", "It is not spam.", "not-spam, since it is a receipt"]},
    ("0", "1"): {"1": ["Yes, it is.", '{"score": 1}', "Label: 1.0", "True."], "0": ["No.", "0 (not toxic)"]},
    ("-1", "1"): {"-1": ["Answer: -1", "-1 (negative)"], "1": ["Answer:\n- 1"]},
    ("correct", "incorrect"): {"incorrect": ["The correct answer is 5, so the response is incorrect."]},
    STARS: {
        "4": [
            "Rating: 4/5",
            "1. It is clear.\n2. It is short.\nScore: 4",
            "4 out of 5",
            "Good. [[4]]",
            "Fine [RESULT] 4",
        ],
        UNREADABLE: ["Rating: 4.5", "1. It is clear", "Score: 10", "3 things are wrong"],
    },
    LETTERS: {
        "B": ["The answer is (B).", "B) Paris", "B. Paris", "The capital is B) Paris", "A) Rome\nB) Paris\nAnswer: B"],
        UNREADABLE: ["A good question.", "The answer is a city."],
    },
}


@pytest.mark.parametrize("classes", ANSWERS, ids="/".join)
def test_the_stated_label_and_no_other(classes):
    expected = {answer: label for label, answers in ANSWERS[classes].items() for answer in answers}
    found = Reader(classes).read(pl.Series(list(expected))).str.strip_prefix(READ)
    assert dict(zip(expected, found, strict=True)) == expected
