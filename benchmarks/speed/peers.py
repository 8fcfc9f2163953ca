"""The scripts that a competent person would write instead. None gives advice, and only the bootstrap an interval.

Each imports only what it uses, and prints each model's values, to be checked against ours.

Run: python benchmarks/speed/peers.py NAME [FILE ...]
"""

import json
import sys


def sklearn_counts():
    from sklearn.metrics import classification_report

    report = classification_report([1, 0, 1, 0], [1, 1, 0, 0], sample_weight=[22, 9, 3, 766], output_dict=True)
    yield {"f1": report["1"]["f1-score"]}


def sklearn_booleans(path):
    import pandas as pd
    from sklearn.metrics import confusion_matrix

    frame = pd.read_csv(path, engine="pyarrow").astype(bool)
    _, fp, fn, tp = confusion_matrix(frame["y_true"], frame["y_pred"]).ravel().tolist()
    yield {"f1": 2 * tp / (2 * tp + fp + fn)}


def sklearn_words(path):
    """The usual script rather than the fastest: it hands scikit-learn the words."""
    import pandas as pd
    from sklearn.metrics import classification_report, confusion_matrix

    frame = pd.read_csv(path)
    matrix = confusion_matrix(frame["y_true"], frame["y_pred"])
    report = classification_report(frame["y_true"], frame["y_pred"], output_dict=True)
    yield {"accuracy": matrix.trace() / matrix.sum(), "f1": report["spam"]["f1-score"]}


def sklearn_chances(path):
    import polars as pl
    from sklearn import metrics

    frame = pl.read_csv(path)
    truth, scores = frame["label"].str.slice(1).cast(pl.Int64).to_numpy(), frame.drop("label").to_numpy()
    yield {
        "accuracy": metrics.confusion_matrix(truth, scores.argmax(axis=1)).trace() / len(truth),
        "roc_auc": metrics.roc_auc_score(truth, scores, multi_class="ovr"),
        "top_k_accuracy": metrics.top_k_accuracy_score(truth, scores, k=3),
        "log_loss": metrics.log_loss(truth, scores),
    }


def sklearn_sets(path):
    import polars as pl
    from sklearn import metrics
    from sklearn.preprocessing import MultiLabelBinarizer

    frame = pl.read_csv(path, columns=["true_labels", "pred_labels"])
    frame = frame.select(pl.all().replace("", None).str.split("|").fill_null([]))
    both = MultiLabelBinarizer(sparse_output=True).fit_transform(pl.concat(frame.get_columns()).to_list())
    truth, guess = both[: frame.height], both[frame.height :]
    scores = {f"{average}_f1": metrics.f1_score(truth, guess, average=average) for average in ("micro", "macro")}
    yield scores | {"exact_match": metrics.accuracy_score(truth, guess)}


def bare_scan(path):
    import polars as pl

    cells = pl.scan_csv(path, infer_schema=False).group_by("y_true", "y_pred").len().collect(engine="streaming")
    yield {"accuracy": cells.filter(pl.col("y_true") == pl.col("y_pred"))["len"].sum() / cells["len"].sum()}


def bare_join(truth, predictions):
    import polars as pl

    joined = pl.scan_csv(truth).join(pl.scan_csv(predictions), on="id")
    yield {"accuracy": joined.select((pl.col("y_true") == pl.col("y_pred")).mean()).collect().item()}


def rapidstats_labels(path):
    import polars as pl
    from rapidstats import metrics

    frame = pl.read_csv(path)
    yield {"f1": metrics.confusion_matrix(frame["y_true"], frame["y_pred"]).fbeta}


def rapidstats_scores(path, *, tries_every_cut=True):
    """Our reply recommends a cut, so the like-for-like script looks for one too."""
    import polars as pl
    from rapidstats import metrics

    frame = pl.read_csv(path)
    actual = frame["y_true"].cast(pl.Boolean)
    for score in frame.select("^.*_prob$"):
        predicted = frame.get_column("y_pred", default=score >= 0.5)
        values = {
            "f1": metrics.confusion_matrix(actual, predicted).fbeta,
            "roc_auc": metrics.roc_auc(actual, score),
            "average_precision": metrics.average_precision(actual, score),
        }
        if tries_every_cut:
            cuts = metrics.confusion_matrix_at_thresholds(actual, score, metrics=["fbeta"])
            print("best cut:", cuts["threshold"][cuts["value"].arg_max()], file=sys.stderr)
        yield values


def rapidstats_scores_at_one_cut(path):
    yield from rapidstats_scores(path, tries_every_cut=False)


def rapidstats_bootstrap(path):
    import polars as pl
    from rapidstats import Bootstrap

    frame = pl.read_csv(path, columns=["y_true", "forest_prob"])
    _, mean, _ = Bootstrap(iterations=100, seed=0).roc_auc(frame["y_true"], frame["forest_prob"])
    yield {"roc_auc": mean}


def pysubgroup(path):
    import pandas as pd
    import pysubgroup as ps

    frame = pd.read_csv(path)
    frame["wrong"] = frame.pop("y_true") != frame.pop("y_pred")
    target, space = ps.BinaryTarget("wrong", True), ps.create_selectors(frame, ignore=["wrong"])
    task = ps.SubgroupDiscoveryTask(frame, target, space, result_set_size=3, depth=2, qf=ps.WRAccQF())
    _, worst = ps.Apriori().execute(task).to_descriptions()[0]
    named = sorted(each.attribute_name for each in worst.selectors)
    yield {"accuracy": 1 - frame["wrong"].mean(), "weak_spot": named}


if __name__ == "__main__":
    print(json.dumps(list(globals()[sys.argv[1]](*sys.argv[2:]))))
