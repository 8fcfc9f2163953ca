"""One model's verdict, matrix and scores."""

from bot.reply.parts import Grid, Measure, Measures, Part
from bot.reply.report_words import ReportWords
from metrics.measures.definitions import METRICS
from metrics.report import ModelReport

FIRST_SCREEN = ("accuracy", "precision", "recall", "specificity", "f1", "roc_auc", "average_precision")
FIRST_SCREEN_OF_CLASSES = (
    "accuracy",
    "macro_precision",
    "macro_recall",
    "macro_f1",
    "weighted_f1",
    "mcc",
    "kappa",
    "roc_auc",
)


def verdict(wording: ReportWords) -> str:
    model, say, key = wording.model, wording.say, wording.report.advice.lead
    if model.rates:
        return say("reply.verdict.rates", **dict(model.rates))
    if model.counts is None:
        return _verdict_on_classes(wording, model)
    lead, cells = model.metrics[key], model.counts.cells
    if lead.value is None:
        return say("reply.verdict.undefined", name=wording.name(key), because=wording.because(lead))
    if key == "precision" and model.at_prevalence:
        held_out = model.threshold.held_out if model.threshold else None
        real = held_out[key] if held_out and held_out[key].value is not None else model.in_use(key)
        return say("reply.verdict.real_precision", value=real.value)
    is_a_share = _is_a_share(key) and not (model.at_prevalence and METRICS[key].needs_base_rate)
    if model.is_weighted:
        return _verdict_by_weight(wording, model, key if is_a_share else None)
    if is_a_share:
        return say("reply.verdict.share", meaning=_meaning(wording, model, key), value=lead.value)
    return say("reply.verdict.both", tp=cells.tp, positives=cells.positives, fp=cells.fp)


def _verdict_on_classes(wording: ReportWords, model: ModelReport) -> str:
    accuracy = model.metrics["accuracy"].value
    shape = "" if _is_counted(model, "accuracy") else "_weighted" if model.is_weighted else "_printed"
    key = "classes_only" if accuracy is None else f"classes{shape}"
    classes = len(model.per_class or ())
    return wording.say(f"reply.verdict.{key}", hits=model.hits, total=model.total, value=accuracy, classes=classes)


def _verdict_by_weight(wording: ReportWords, model: ModelReport, key: str | None) -> str:
    recall, fpr = model.metrics["recall"].value, model.metrics["fpr"].value
    if key is None and recall is not None and fpr is not None:
        return wording.say("reply.verdict.both_weighted", recall=recall, fpr=fpr)
    return wording.say("reply.verdict.share_weighted", meaning=_meaning(wording, model, key or "accuracy"))


def matrix(wording: ReportWords, model: ModelReport) -> list[Part]:
    if model.counts is None:
        return []
    say, (positive, negative) = wording.say, wording.sides()
    table = "matrix_weighted" if model.is_weighted else "matrix"
    cell = {key: say(f"reply.{table}.{key}", count=n, share=wording.amount(model, n)) for key, n in model.counts}
    header = [say("reply.matrix.actual"), say("reply.matrix.flagged"), say("reply.matrix.cleared")]
    return [Grid(header, [[positive, cell["tp"], cell["fn"]], [negative, cell["fp"], cell["tn"]]], numeric=False)]


def measures(wording: ReportWords, model: ModelReport) -> Measures:
    advice = wording.report.advice
    usual = FIRST_SCREEN_OF_CLASSES if model.per_class else FIRST_SCREEN
    wanted = [advice.lead, advice.partner, *usual, *(model.metrics if wording.everything else ())]
    rows = []
    for key in dict.fromkeys(key for key in wanted if key and key in model.metrics):
        found = model.metrics[key]
        meaning = wording.because(found) if found.value is None else _meaning(wording, model, key)
        value, interval = wording.number(key, found.value), wording.interval(key, found)
        rows.append(Measure(wording.name(key), value, interval, meaning, leads=key == advice.lead))
    return Measures(rows)


def _is_a_share(key: str) -> bool:
    return key in METRICS and METRICS[key].interval is None


def _is_counted(model: ModelReport, key: str) -> bool:
    """Whether the metric is so many cases out of so many."""
    return _is_a_share(key) and not model.is_weighted and (model.counts is not None or model.hits is not None)


def _meaning(wording: ReportWords, model: ModelReport, key: str) -> str:
    if _is_counted(model, key):
        right, total = METRICS[key].fraction(model.counts.cells) if model.counts else (model.hits, model.total)
        return wording.say(f"metrics.{key}.meaning", hits=right, total=total)
    if model.is_weighted and _is_a_share(key):
        return wording.say(f"metrics.{key}.by_weight", value=model.metrics[key].value)
    return wording.say(f"metrics.{key}.gloss", baseline=model.share_positive)
