"""How a model does on the rows that it learned from."""

from metrics import subsets
from metrics.inference.effective_sizes import Tables, kinds
from metrics.inference.sample import Sample
from metrics.measures import figures
from metrics.measures.definitions import METRICS
from metrics.results.cuts import Threshold
from metrics.results.sampling import Training
from metrics.tally import POSITIVE, Tally
from metrics.values import Cells


def result(training: Tally, name: str, threshold: Threshold | None) -> Training | None:
    """The mean recall of the classes, which needs no sort and does not move if the training rows were rebalanced."""
    models = [model for model in training.models if model.name == name]
    own = subsets.covered(training, models) if models else None
    if own is None or (own.models[0].scores if threshold else own.models[0].predicted) is None:
        return None
    cells, predicted = subsets.labelled(own, own.models[0], threshold.value if threshold else None)
    sample = Sample.of(cells)
    if not own.two_class:
        key = "micro_f1" if own.sets else "macro_recall"
        found = figures.of_labels(cells, cells.actual, predicted, sample)[key]().estimate
        return Training(rows=own.rows, metric=key, result=found)
    tables = Tables.of(sample, kinds(cells.is_positive, predicted == POSITIVE))
    found = METRICS["balanced_accuracy"].estimate(Cells(*tables.cells[0].tolist()), tables.sizes()[0])
    return Training(rows=own.rows, metric="balanced_accuracy", result=found)
