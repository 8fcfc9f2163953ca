import random

import pytest


@pytest.fixture(scope="session")
def loans(tmp_path_factory):
    """Two models' scores, with columns to filter and group by."""
    dice, lines = random.Random(3), ["case_id,applied,branch,sex,age,actual,boost_prob,tree_prob"]
    for number in range(400):
        is_bad = dice.random() < 0.3
        scores = [round(min(max(dice.gauss(0.3 + skill * is_bad, 0.15), 0.01), 0.99), 3) for skill in (0.35, 0.2)]
        about = [f"2026-{number // 80 + 3:02}-{number % 28 + 1:02}", dice.choice(["Leeds", "York", "Hull"])]
        about += [dice.choice("MF"), dice.randint(19, 70), "default" if is_bad else "repaid"]
        lines.append(",".join(map(str, [number, *about, *scores])))
    path = tmp_path_factory.mktemp("loans") / "loans.csv"
    path.write_text("\n".join(lines))
    return path
