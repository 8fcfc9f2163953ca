"""Write the example files. All of them are made up: no real student, message or test is in them.

Run: python examples/make.py
"""

import csv
import math
import random
from pathlib import Path


def write(name, header, rows):
    with (Path(__file__).parent / name).open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def chance(dice, is_positive, share, apart):
    """The calibrated chance for one draw from two bell curves that are `apart` standard deviations apart."""
    evidence = apart * (dice.gauss(apart * is_positive, 1) - apart / 2)
    return round(1 / (1 + math.exp(-evidence) * (1 - share) / share), 4)


def dropout():
    outcomes = [("DO", "DO")] * 4 + [("Tidak DO", "DO")] * 2 + [("DO", "Tidak DO")] + [("Tidak DO", "Tidak DO")] * 3
    write("dropout.csv", ["mahasiswa", "aktual", "prediksi"], [(i, *pair) for i, pair in enumerate(outcomes, 1)])


def spam():
    dice, rows = random.Random(1), []
    for _ in range(1000):
        is_spam = dice.random() < 0.3
        score = chance(dice, is_spam, 0.3, 3)
        rows.append(("spam" if is_spam else "ham", "spam" if score >= 0.5 else "ham", score))
    write("spam.csv", ["label", "predicted", "prob_spam"], rows)


def drug_test():
    cells = {
        ("positive", "positive"): 96,
        ("negative", "positive"): 6,
        ("positive", "negative"): 4,
        ("negative", "negative"): 294,
    }
    write("drug_test.csv", ["actual", "predicted"], [pair for pair, count in cells.items() for _ in range(count)])


def two_models():
    dice, rows = random.Random(2), []
    for _ in range(1500):
        leaves, programme = dice.random() < 0.2, dice.choice(["day", "day", "evening"])
        forest = chance(dice, leaves, 0.2, 2 if programme == "day" else 1)
        rows.append((int(leaves), forest, chance(dice, leaves, 0.2, 1.2), programme))
    write("students.csv", ["actual", "forest_prob", "logistic_prob", "programme"], rows)


if __name__ == "__main__":
    for example in (dropout, spam, drug_test, two_models):
        example()
