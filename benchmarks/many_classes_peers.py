"""What an expert would write with Polars and scikit-learn, with no intervals.

Run: python benchmarks/many_classes_peers.py NAME FILE
"""

import json
import sys

import polars as pl
from sklearn import metrics
from sklearn.preprocessing import MultiLabelBinarizer


def chances(path):
    frame = pl.read_csv(path)
    truth, scores = frame["label"].str.slice(1).cast(pl.Int64).to_numpy(), frame.drop("label").to_numpy()
    return {
        "accuracy": metrics.confusion_matrix(truth, scores.argmax(axis=1)).trace() / len(truth),
        "roc_auc": metrics.roc_auc_score(truth, scores, multi_class="ovr"),
        "top_k_accuracy": metrics.top_k_accuracy_score(truth, scores, k=3),
        "log_loss": metrics.log_loss(truth, scores),
    }


def sets(path):
    frame = pl.read_csv(path).select(pl.col("true_labels", "pred_labels").str.split("|").fill_null([]))
    binarizer = MultiLabelBinarizer(sparse_output=True)
    truth = binarizer.fit_transform(frame["true_labels"].to_list())
    guess = binarizer.transform(frame["pred_labels"].to_list())
    scores = {f"{average}_f1": metrics.f1_score(truth, guess, average=average) for average in ("micro", "macro")}
    return scores | {"exact_match": metrics.accuracy_score(truth, guess)}


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](sys.argv[2])))
