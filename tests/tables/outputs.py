"""Seeded predictions of many classes and of label sets, and ways to write them down."""

import numpy as np
import polars as pl

ANIMALS = ["cat", "dog", "red fox", "owl"]
FEELINGS = ["joy", "anger", "fear", "deep fear"]


def softmax(logits):
    return np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)


def logits_for(truth, classes, seed, skill=1.8):
    return np.random.default_rng(seed).standard_normal((len(truth), classes)) + skill * np.eye(classes)[truth]


def marks(rows=120, seed=0, flips=0.12):
    truth = np.random.default_rng(0).random((rows, len(FEELINGS))) < [0.45, 0.3, 0.25, 0.15]
    return truth, truth ^ (np.random.default_rng(seed + 1).random(truth.shape) < flips)


def listed(marked, labels=FEELINGS, seed=0):
    random = np.random.default_rng(seed)
    return [[labels[i] for i in random.permutation(len(labels)) if row[i]] for row in marked]


def columns(pattern, names, values):
    return {pattern.format(name): column for name, column in zip(names, np.asarray(values).T, strict=True)}


def csv(**named):
    return pl.DataFrame(named).write_csv()


def values(reply, model=0):
    return {key: found["value"] for key, found in reply["models"][model]["metrics"].items()}


def notes(reply):
    return " ".join(reply["reading"]["notes"])
