"""Small tables, and short ways to look into a JSON reply."""

import numpy as np

# TP 4, FP 2, FN 1, TN 3 at a cut of 0.5, and an AUC of 0.8.
ACTUAL = [1, 0, 1, 0, 1, 0, 1, 0, 1, 0]
CHANCE = [0.9, 0.75, 0.8, 0.65, 0.7, 0.2, 0.6, 0.1, 0.3, 0.15]
PREDICTED = [int(chance >= 0.5) for chance in CHANCE]
COUNTS = (4, 2, 1, 3)
AUC = 0.8


def table(columns, separator=","):
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def named(labels, negative, positive):
    return [positive if label else negative for label in labels]


def opposite(chances):
    return [round(1 - chance, 6) for chance in chances]


def scored_rows(rows, seed=0, share=0.3, apart=1.5):
    """Labels, and calibrated chances for them."""
    random = np.random.default_rng(seed)
    actual = random.random(rows) < share
    evidence = apart * (random.normal(size=rows) + apart * actual - apart / 2)
    return actual.astype(int), 1 / (1 + np.exp(-evidence) * (1 - share) / share)


def counts(reply, model=0):
    assert "models" in reply, reply
    return tuple(reply["models"][model]["counts"][cell] for cell in ("tp", "fp", "fn", "tn"))


def value(reply, key, model=0):
    assert "models" in reply, reply
    return reply["models"][model]["metrics"][key]["value"]


def model_names(reply):
    assert "models" in reply, reply
    return [model["name"] for model in reply["models"]]


def roles(reply):
    return {column["name"]: column["role"] for column in reply["reading"]["columns"]}


def interval(reply, key, model=0):
    found = reply["models"][model]["metrics"][key]
    return found["low"], found["high"]


def findings(reply):
    return [each["code"] for each in reply["advice"]["findings"]]


def notes(reply):
    return " ".join(reply["reading"]["notes"])


def stop(reply):
    """A refusal's code, or the option that a question asks for."""
    assert "models" not in reply, reply["reading"]
    return reply["error"]["code"] if "error" in reply else reply["question"]["option"] + "?"
