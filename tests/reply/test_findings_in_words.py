import numpy as np
import pytest

from bot.wording.catalogue import LANGUAGES, section
from tests.samples import table


def grouped(**cells):
    sizes = [size for group in cells.values() for size in group]
    actual, predicted = (np.repeat(pattern * len(cells), sizes) for pattern in ([1, 0, 1, 0], [1, 1, 0, 0]))
    return table({"actual": actual, "predicted": predicted, "site": np.repeat(np.repeat(list(cells), 4), sizes)})


def test_three_findings_show_and_json_has_them_all(shell, ask, write):
    request = write(grouped(a=(20, 300, 0, 200), b=(8, 5, 12, 495))), "screening by=site"
    findings = [each["text"] for each in ask(*request)["advice"]["findings"]]
    brief, full = (" ".join(shell(*request, *flags)[1].split()) for flags in ((), ("--all",)))
    assert len(findings) >= 5
    assert 0 < sum(text in brief for text in findings) <= 3
    assert sum(text in full for text in findings) > 3


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_finding_is_short(language):
    assert max(len(sentence.split()) for sentence in section(language, "findings")["finding"].values()) <= 25


def test_a_group_of_five_positives_is_withheld(shell, write):
    path = write(grouped(F=(124, 25, 124, 222), M=(240, 25, 12, 227), X=(4, 0, 1, 0)))
    for flags in ((), ("--all",)):
        line = next(line for line in shell(path, "by=site", *flags)[1].splitlines() if line.strip().startswith("X "))
        assert line.count("withheld") == 2 and "%" not in line


def test_a_finding_at_the_real_rate_says_so(ask):
    texts = [each["text"] for each in ask("400 60 100 440 spam prevalence=1%")["advice"]["findings"]]
    assert any(text.startswith("At the real rate, 94% of its flags would be wrong") for text in texts)
