"""The scripts that an expert would write instead. Each imports only what it uses, and prints values to check.

Run: python benchmarks/peers.py NAME [FILE ...]
"""

import json
import sys


def counts():
    from sklearn.metrics import classification_report

    report = classification_report([1, 0, 1, 0], [1, 1, 0, 0], sample_weight=[4, 2, 1, 3], output_dict=True)
    return {"f1": report["1"]["f1-score"]}


def rapidstats_labels(path):
    import polars as pl
    from rapidstats import metrics

    frame = pl.read_csv(path)
    return {"f1": metrics.confusion_matrix(frame["y_true"], frame["y_pred"]).fbeta}


def bare_scan(path):
    import polars as pl

    cells = pl.scan_csv(path, infer_schema=False).group_by("y_true", "y_pred").len().collect(engine="streaming")
    return {"accuracy": cells.filter(pl.col("y_true") == pl.col("y_pred"))["len"].sum() / cells["len"].sum()}


def bare_join(truth, predictions):
    import polars as pl

    joined = pl.scan_csv(truth).join(pl.scan_csv(predictions), on="id")
    return {"accuracy": joined.select((pl.col("y_true") == pl.col("y_pred")).mean()).collect().item()}


def rapidstats_scores(path):
    import polars as pl
    from rapidstats import metrics

    frame = pl.read_csv(path)
    actual, score = frame["y_true"].cast(pl.Boolean), frame["forest_prob"]
    metrics.confusion_matrix_at_thresholds(actual, score, metrics=["fbeta"])
    return {
        "f1": metrics.confusion_matrix(actual, frame["y_pred"]).fbeta,
        "roc_auc": metrics.roc_auc(actual, score),
        "average_precision": metrics.average_precision(actual, score),
    }


def rapidstats_bootstrap(path):
    import polars as pl
    from rapidstats import Bootstrap

    frame = pl.read_csv(path, columns=["y_true", "forest_prob"])
    return {"roc_auc": Bootstrap(iterations=100, seed=0).roc_auc(frame["y_true"], frame["forest_prob"])[1]}


def sklearn_booleans(path):
    import pandas as pd
    from sklearn.metrics import confusion_matrix

    frame = pd.read_csv(path, engine="pyarrow").astype(bool)
    _, fp, fn, tp = confusion_matrix(frame["y_true"], frame["y_pred"]).ravel().tolist()
    return {"f1": 2 * tp / (2 * tp + fp + fn)}


def sklearn_words(path):
    import pandas as pd
    from sklearn.metrics import classification_report, confusion_matrix

    frame = pd.read_csv(path)
    confusion_matrix(frame["y_true"], frame["y_pred"])
    return {"f1": classification_report(frame["y_true"], frame["y_pred"], output_dict=True)["spam"]["f1-score"]}


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
