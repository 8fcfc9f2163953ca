"""One model's matrix and scores."""

from bot.reply.parts import Grid, Measure, Measures, Part, Text
from bot.reply.report_words import ReportWords
from bot.reply.screen import Need, Piece, Spare
from bot.reply.sections.classes import CLASSES_ON_A_SCREEN
from metrics.advice.lead import key_for
from metrics.measures.definitions import GRADED_METRICS, METRICS, NEED_BASE_RATE
from metrics.records import replace
from metrics.report import ModelReport

FIVE_SCORES = ("recall", "precision", "specificity", "accuracy", "f1")
SCORES_OF_CLASSES = ("accuracy", "macro_precision", "macro_recall", "macro_f1")
SCORES_OF_GRADES = ("quadratic_kappa", "within_one", "mean_absolute_error", "accuracy", "macro_f1")
SCORES_OF_LABEL_SETS = ("micro_f1", "exact_match", "micro_precision", "micro_recall", "macro_f1")
DEPEND_ON_THE_SAMPLE = (*NEED_BASE_RATE, "average_precision", "brier", "log_loss")


def in_counts(wording: ReportWords, shape: str) -> str:
    """Both sides of the result, since a title gives only one."""
    model = wording.model
    if model.counts is None or model.is_weighted:
        return ""
    cells = model.counts.cells
    return wording.say(f"reply.in_counts.{shape}", tp=cells.tp, fn=cells.fn, positives=cells.positives, fp=cells.fp)


def matrix(wording: ReportWords, model: ModelReport, *, narrow: bool = False) -> list[Part]:
    """A message holds one real table, so a matrix that follows another must be narrow enough to stand as text."""
    say, counts, corner = wording.say, model.counts, wording.say("reply.matrix.actual")
    if model.at_prevalence:
        counts = counts or model.at_prevalence.counts
        corner = say(f"reply.matrix.{'sample' if model.counts else 'expected'}", cases=counts.cells.total)
    elif is_held_out(model):
        corner = say("reply.matrix.sample")
    if counts is None:
        return []
    table = "matrix_narrow" if narrow else "matrix_weighted" if model.is_weighted else "matrix"
    cell = {key: say(f"reply.{table}.{key}", count=n, share=wording.amount(model, n)) for key, n in counts}
    header = [
        corner,
        *(say(f"reply.{'matrix_narrow' if narrow else 'matrix'}.{side}") for side in ("flagged", "cleared")),
    ]
    positive, negative = wording.sides(with_labels=not narrow)
    return [Grid(header, [[positive, cell["tp"], cell["fn"]], [negative, cell["fp"], cell["tn"]]], numeric=narrow)]


def keys(wording: ReportWords, model: ModelReport) -> list[str]:
    """The lead, whatever has a bar, and the usual scores."""
    advice, usual = wording.report.advice, _usual(model)
    partner = advice.partner if advice.basis == "stated" and advice.partner != "mcc" else None
    with_bars = [key_for(model, key) for key in wording.goal.require]
    wanted = [advice.lead, partner, *with_bars, *usual, "roc_auc"]
    if len(model.classes) > 2:
        wanted += [key for key in ("top_k_accuracy", "log_loss") if model.in_use(key).value is not None]
    return [key for key in dict.fromkeys(wanted) if key and key in model.metrics]


def _usual(model: ModelReport) -> tuple[str, ...]:
    if model.label_sets:
        return SCORES_OF_LABEL_SETS
    if model.is_graded:
        return SCORES_OF_GRADES
    if model.per_class and "log_loss" in model.metrics and len(model.classes) > 2:  # its scores need the room
        is_crowded = len(model.classes) == CLASSES_ON_A_SCREEN and model.deferral  # by the largest matrix shown
        return ("accuracy",) if is_crowded else ("accuracy", "macro_f1")
    return SCORES_OF_CLASSES if model.per_class else FIVE_SCORES


def measures(wording: ReportWords, model: ModelReport) -> list[Piece]:
    say = wording.say
    wanted = dict.fromkeys([*keys(wording, model), *(_every_key(model) if wording.everything else ())])
    shown = [key for key in wanted if model.metrics[key].reason != "no_base_rate"]
    full = [_measure(wording, model, key) for key in shown]
    bare = [_without_gloss(model, key, row) for key, row in zip(shown, full, strict=True)]
    pieces: list[Piece] = [Spare(Need.GLOSS, [Measures(full)], [Measures(bare)])]
    if model.at_prevalence or is_held_out(model):
        scope = "held_out" if not model.at_prevalence else "held_out_at_rate" if is_held_out(model) else "at_rate"
        pieces.insert(0, Text(say(f"reply.scores.{scope}", prevalence=wording.goal.prevalence)))
    if len(shown) < len(wanted):
        pieces.append(Text(say("reply.scores_need_rate")))
    return pieces


def _every_key(model: ModelReport) -> list[str]:
    """Numbered classes may be only codes, unless the mistakes fall on neighbours."""
    are_grades = model.grading and (model.grading.stated or model.grading.misses_are_near)
    return [key for key in model.metrics if are_grades or key not in GRADED_METRICS]


def _measure(wording: ReportWords, model: ModelReport, key: str) -> Measure:
    found, is_of_the_matrix = model.to_expect(key), not (model.at_prevalence or is_held_out(model))
    if found.value is None:
        gloss = wording.because(found)
    elif _is_sample_only(model, key):
        gloss = wording.say("reply.sample_only")
    elif is_counted(wording, model, key) and is_of_the_matrix:
        gloss = meaning(wording, model, key)
    else:
        baseline = model.at_prevalence.prevalence if model.at_prevalence else model.share_positive
        gloss = wording.say(f"metrics.{key}.gloss", baseline=baseline)
    value, interval = wording.number(key, found.value), wording.interval(key, found)
    row = Measure(wording.name(key), value, interval, gloss, leads=key == wording.report.advice.lead)
    adds_little = key in ("accuracy", "f1") or (key in FIVE_SCORES and not is_of_the_matrix)
    is_bare = adds_little and found.value is not None and not (row.leads or wording.everything)
    return replace(row, meaning="") if is_bare else row


def _without_gloss(model: ModelReport, key: str, row: Measure) -> Measure:
    """Some words are no gloss: why a score is undefined, and that it is not at the real rate."""
    is_needed = _is_sample_only(model, key) or (row.leads and model.to_expect(key).value is None)
    return row if is_needed else replace(row, meaning="")


def _is_sample_only(model: ModelReport, key: str) -> bool:
    return bool(model.at_prevalence and key in DEPEND_ON_THE_SAMPLE and key not in model.at_prevalence.metrics)


def is_held_out(model: ModelReport) -> bool:
    """Whether its scores come from rows that did not choose its cut, and so differ from its matrix."""
    return bool(model.threshold and model.threshold.held_out)


def is_counted(wording: ReportWords, model: ModelReport, key: str) -> bool:
    """Whether the metric can be said as so many cases out of so many."""
    has_counts = not model.is_weighted and (model.counts is not None or model.hits is not None)
    return has_counts and "meaning" in wording.say.entry(f"metrics.{key}")


def meaning(wording: ReportWords, model: ModelReport, key: str) -> str:
    right, total = METRICS[key].fraction(model.counts.cells) if model.counts else (model.hits, model.total)
    return wording.say(f"metrics.{key}.meaning", hits=right, total=total)
