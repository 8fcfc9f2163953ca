"""Each formula with the user's own numbers, to copy into a thesis or a report."""

import re
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from itertools import islice

from bot.reply.report_words import ReportWords
from bot.reply.sections import scores
from metrics.measures.definitions import METRICS, is_percentage
from metrics.measures.two_class import against_the_rest, ranked_pairs
from metrics.report import ClassReport, ModelReport
from metrics.results.costs import AtPrevalence

DIGITS = 6  # enough that a reader's own arithmetic gives the printed result
MOST_TERMS = 12  # of a sum that is written out

FROM_COUNTS = {key: metric.formula for key, metric in METRICS.items()}
FROM_RATES = {
    "fpr": "1 − specificity",
    "fnr": "1 − recall",
    **{key: FROM_COUNTS[key] for key in ("balanced_accuracy", "lr_plus", "lr_minus")},
}
AT_BASE_RATE = {  # which is `p`
    "precision": "recall × p / (recall × p + fpr × (1 − p))",
    "npv": "specificity × (1 − p) / (specificity × (1 − p) + fnr × p)",
    "accuracy": "recall × p + specificity × (1 − p)",
    "f1": "2 × precision × recall / (precision + recall)",
}
_AVERAGED = ("precision", "recall", "f1")
_SYMBOL = re.compile(r"[A-Za-z]+")
_ABBREVIATED = {"fpr": "FPR", "fnr": "FNR"}

Known = Mapping[str, float | None]  # the value of each symbol


def lines(wording: ReportWords) -> list[str]:
    is_alone = len(wording.report.models) == 1
    return [line if is_alone else f"{name}: {line}" for name, own in by_model(wording) for line in own]


def by_model(wording: ReportWords, most_lines: int | None = None) -> list[tuple[str, list[str]]]:
    found = []
    for model in wording.report.ranked:
        own = wording.about(model.name)
        found.append((wording.label(model.name), list(islice(_writer(model)(own, model), most_lines))))
    return found


def notes(wording: ReportWords) -> str:
    """What the symbols stand for."""
    model, say = wording.model, wording.say
    due = {
        "cells": model.hits is not None,
        "one_against_rest": model.per_class and model.hits is not None,
        "weighted": model.is_weighted,
        "tuned": scores.is_held_out(model),
        "base_rate": model.at_prevalence,
        "rates": model.at_prevalence or model.rates or wording.everything,
        "scores": "roc_auc" in model.metrics,
        "scores_by_class": "roc_auc" in model.metrics and len(model.classes) > 2,
        "scores_by_fold": model.cross_validation and model.cross_validation.auc_folds,
    }
    return " ".join(say("guide.cells" if key == "cells" else f"working.note.{key}") for key in due if due[key])


def _writer(model: ModelReport) -> Callable[[ReportWords, ModelReport], Iterator[str]]:
    return _of_label_sets if model.label_sets else _of_classes if model.per_class else _of_two


def _of_two(wording: ReportWords, model: ModelReport) -> Iterator[str]:
    known = {key: found.value for key, found in model.metrics.items()}
    known |= {name.upper(): count for name, count in model.counts or ()}
    if model.rates:
        yield from (f"{wording.name(key)} = {_result(wording, key, known[key])}" for key in ("recall", "specificity"))
    yield from _in_the_sample(wording, model, known)
    if real := model.at_prevalence:
        yield from _at_base_rate(wording, real, known)
    else:
        yield from _cost(wording, model, known)
    if "roc_auc" in model.metrics:
        yield _roc_auc(wording, model)


def _in_the_sample(wording: ReportWords, model: ModelReport, known: Known) -> Iterator[str]:
    real, wanted = model.at_prevalence, scores.keys(wording, model)
    if real or model.rates:
        wanted.append("fpr")  # which Bayes' rule needs
    if wording.everything:
        wanted += model.metrics
    formulas = FROM_COUNTS if model.counts else FROM_RATES
    for key in dict.fromkeys(key for key in wanted if key in formulas):
        is_unlike_the_scores = scores.is_held_out(model) or (real and key in real.metrics)
        name = wording.say("working.in_sample", name=wording.name(key)) if is_unlike_the_scores else wording.name(key)
        yield _line(wording, name, key, formulas[key], known)


def _at_base_rate(wording: ReportWords, real: AtPrevalence, known: Known) -> Iterator[str]:
    known = {**known, **{key: found.value for key, found in real.metrics.items()}, "p": real.prevalence}
    for key, formula in AT_BASE_RATE.items():
        name = wording.say("working.at_rate", name=wording.name(key), prevalence=real.prevalence)
        yield _line(wording, name, key, formula, known)


def _roc_auc(wording: ReportWords, model: ModelReport) -> str:
    if (right := ranked_pairs(model)) is None or model.counts is None:
        return _in_words(wording, model, "roc_auc")
    cells = model.counts.cells
    pairs = f"({_number(wording, cells.positives)} × {_number(wording, cells.negatives)})"
    return _in_words(wording, model, "roc_auc", f"{wording.say.numbers.decimal(right)} / {pairs}")


def _cost(wording: ReportWords, model: ModelReport, known: Known) -> Iterator[str]:
    if model.costs and model.counts and wording.goal.cost:
        miss, alarm = (_number(wording, price) for price in wording.goal.cost)
        formula = f"{miss} × FN + {alarm} × FP"
        total = _number(wording, model.costs.model)
        yield f"{wording.say('working.cost')} = {formula} = {_filled(wording, formula, known)} = {total}"


def _of_classes(wording: ReportWords, model: ModelReport) -> Iterator[str]:
    say, classes = wording.say, model.per_class or []
    accuracy = _result(wording, "accuracy", model.metrics["accuracy"].value)
    if model.hits is None:
        yield say("working.as_printed", name=wording.name("accuracy"), value=accuracy)
    else:
        fraction = f"{_number(wording, model.hits)} / {_number(wording, model.total)}"
        yield f"{wording.name('accuracy')} = {say('working.right_of_all')} = {fraction} = {accuracy}"
    for each in classes:
        yield from _of_class(wording, model, each)
    for key in _AVERAGED:
        yield from _averages(wording, model, key)
    for key in scores.keys(wording, model):
        if key not in METRICS and key.removeprefix("macro_").removeprefix("weighted_") not in _AVERAGED:
            yield _in_words(wording, model, key)


def _of_label_sets(wording: ReportWords, model: ModelReport) -> Iterator[str]:
    assert model.label_sets is not None
    yield _in_words(
        wording, model, "exact_match", f"{_number(wording, model.hits or 0)} / {_number(wording, model.total)}"
    )
    for key in _AVERAGED:
        known = {name.upper(): count for name, count in model.label_sets.counts if name != "tn"}
        known[key] = model.metrics[f"micro_{key}"].value
        yield _line(wording, wording.name(f"micro_{key}"), key, FROM_COUNTS[key], known)
    yield from _averages(wording, model, "f1")


def _in_words(wording: ReportWords, model: ModelReport, key: str, *steps: str) -> str:
    """For a metric whose sum runs over every row, and so is too long to write out."""
    formula, result = wording.say(f"explain.{key}.formula"), _result(wording, key, model.metrics[key].value)
    return " = ".join([wording.name(key), formula, *steps, result])


def _of_class(wording: ReportWords, model: ModelReport, own: ClassReport) -> Iterator[str]:
    known = {key: found.value for key, found in own.metrics.items()}
    if model.matrix:
        known["TP"], known["FP"], known["FN"] = against_the_rest(model.matrix, model.classes.index(own.name))
    for key in _AVERAGED:
        name = f"{wording.name(key)} ({wording.label(own.name)})"
        if model.matrix:
            yield _line(wording, name, key, FROM_COUNTS[key], known)
        elif key == "recall" and own.hits is not None:
            yield _line(wording, name, key, FROM_COUNTS[key], known | {"TP": own.hits, "FN": own.rows - own.hits})
        else:
            yield wording.say("working.as_printed", name=name, value=_result(wording, key, known[key]))


def _averages(wording: ReportWords, model: ModelReport, key: str) -> Iterator[str]:
    classes, say = model.per_class or [], wording.say
    values = [each.metrics[key].value or 0.0 for each in classes]
    averages: dict[str, tuple[list[float], float]] = {"macro": ([1.0] * len(classes), len(classes))}
    if not model.label_sets:
        totals = dict(zip(model.classes, model.class_totals, strict=True))
        averages["weighted"] = [totals[each.name] for each in classes], model.total
    for average, (weights, whole) in averages.items():
        if (result := model.metrics[f"{average}_{key}"].value) is None:
            continue
        pairs = list(zip(weights, values, strict=True))
        terms = [
            _number(wording, value) if average == "macro" else f"{_number(wording, weight)} × {_number(wording, value)}"
            for weight, value in pairs
        ]
        total = f"({' + '.join(terms)})" if len(terms) <= MOST_TERMS else _number(wording, sum(w * v for w, v in pairs))
        formula, filled = say(f"working.{average}", name=wording.name(key)), f"{total} / {_number(wording, whole)}"
        yield f"{wording.name(f'{average}_{key}')} = {formula} = {filled} = {_result(wording, key, result)}"


def _line(wording: ReportWords, name: str, key: str, formula: str, known: Known) -> str:
    def symbol(found: re.Match[str]) -> str:
        return _ABBREVIATED.get(found[0]) or (wording.name(found[0]) if found[0] in FROM_COUNTS else found[0])

    steps = [name, _SYMBOL.sub(symbol, formula)]
    if all(known[each] is not None for each in _SYMBOL.findall(formula)):
        steps.append(_filled(wording, formula, known))
    return " = ".join([*steps, _result(wording, key, known[key])])


def _filled(wording: ReportWords, formula: str, known: Known) -> str:
    return _SYMBOL.sub(lambda found: _number(wording, known[found[0]] or 0), formula)


def _number(wording: ReportWords, value: float) -> str:
    numbers = wording.say.numbers
    return numbers.plain(value) if isinstance(value, int) else numbers.decimal(Decimal(f"{value:.{DIGITS}g}"))


def _result(wording: ReportWords, key: str, value: float | None) -> str:
    written = wording.number(key, value)
    return re.sub(r"[.,]0%$", "%", written) if is_percentage(key) else written
