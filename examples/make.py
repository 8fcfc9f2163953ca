"""Write the example files. All of them are made up: no real student, message or test is in them.

Run: python examples/make.py
"""

import csv
import math
import random
from datetime import date, timedelta
from pathlib import Path
from statistics import NormalDist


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


def payments():
    """Half a year of fraud scores. The model is weak on large payments, and from May on it is weaker on all."""
    dice, rows = random.Random(3), []
    for number in range(3000):
        day = date(2026, 1, 1) + timedelta(days=number * 181 // 3000)
        is_fraud, amount = dice.random() < 0.2, round(dice.lognormvariate(4, 1))
        apart = 3 - 1.5 * (amount >= 150) - 1.2 * (day.month >= 5)
        channel = dice.choice(["web", "app", "shop"])
        rows.append((f"P{number + 1:04}", day, channel, amount, int(is_fraud), chance(dice, is_fraud, 0.2, apart)))
    write("payments.csv", ["id", "date", "channel", "amount", "actual", "score"], rows)


def tickets():
    dice, rows, grades = random.Random(4), [], ["low", "medium", "high"]
    for _ in range(600):
        grade = dice.randrange(3)
        evidence = dice.gauss(grade, 0.45)
        densities = [NormalDist(each, 0.45).pdf(evidence) for each in range(3)]
        rows.append((grades[grade], *(round(each / sum(densities), 4) for each in densities)))
    write("tickets.csv", ["label", *(f"prob_{grade}" for grade in grades)], rows)


def judge():
    dice, rows = random.Random(5), []
    wordings = ["{}", "Final answer: {}", "I compared it with the source. Answer: {}", '{{"verdict": "{}"}}']
    for _ in range(300):
        truth, other = dice.sample(["yes", "no"], 2)
        answer = dice.choice(wordings).format(truth if dice.random() < 0.85 else other)
        rows.append((truth, "I cannot help with that." if dice.random() < 0.03 else answer))
    write("judge.csv", ["label", "judge_output"], rows)


if __name__ == "__main__":
    for example in (dropout, spam, drug_test, two_models, payments, tickets, judge):
        example()
