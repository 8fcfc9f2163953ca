"""A model with more than two classes: its matrix, each class, and where it goes wrong."""

from bot.reply.parts import Bullets, Grid, Part, Text
from bot.reply.report_words import ReportWords
from bot.wording.user_text import shorten
from metrics.report import ClassReport, ModelReport

CLASSES_ON_A_SCREEN = 10
WIDEST_MATRIX = 19  # Slack's tables hold twenty columns
LONGEST_COLUMN_NAME = 14


def matrix(wording: ReportWords, model: ModelReport) -> list[Part]:
    if not (model.per_class and model.matrix) or len(model.classes) > (
        WIDEST_MATRIX if wording.everything else CLASSES_ON_A_SCREEN
    ):
        return []
    header = [wording.say("reply.matrix.corner"), *(shorten(name, LONGEST_COLUMN_NAME) for name in model.classes)]
    total = model.total
    rows = [
        [wording.label(name), *(wording.amount(model, cell, total) for cell in row)]
        for name, row in zip(model.classes, model.matrix, strict=True)
        if any(row)
    ]
    return [Grid(header, rows)]


def per_class(wording: ReportWords, model: ModelReport) -> list[Part]:
    if not model.per_class:
        return []
    say, shown, keys = wording.say, model.per_class, list(model.per_class[0].metrics)
    notes = []
    if len(shown) > CLASSES_ON_A_SCREEN and not wording.everything:
        shown = sorted(shown, key=_weakness)[:CLASSES_ON_A_SCREEN]
        notes.append(say("reply.classes.cut_short", shown=len(shown), classes=len(model.per_class)))
    if any(each.metrics["precision"].reason == "nothing_flagged" for each in shown):
        notes.append(say("reply.classes.never_predicted"))
    header = [say("reply.column.class"), say("reply.column.rows"), *map(wording.name, keys)]
    rows = [
        [
            wording.label(each.name),
            say.numbers.plain(each.rows),
            *(wording.number(key, each.metrics[key].value) for key in keys),
        ]
        for each in shown
    ]
    return [Grid(header, rows), *(Text(note, "note") for note in notes)]


def trouble(wording: ReportWords) -> list[Part]:
    model, say = wording.model, wording.say
    if not model.per_class or model.confusions == []:
        return []
    weakest = min(model.per_class, key=_weakness)
    f1, recall = weakest.metrics["f1"].value, weakest.metrics["recall"].value
    if f1 is None or recall is None or f1 == 1:
        return []
    values = {"name": weakest.name, "hits": weakest.hits, "rows": weakest.rows, "recall": recall, "value": f1}
    parts: list[Part] = [Text(say(f"reply.classes.weakest{'_share' if weakest.hits is None else ''}", **values))]
    confused = "reply.classes.confused_share" if weakest.hits is None else "reply.classes.confused"
    return [*parts, Bullets([say(confused, **dict(each)) for each in model.confusions])] if model.confusions else parts


def _weakness(each: ClassReport) -> tuple[float, int]:
    return each.metrics["f1"].value or 0.0, -each.rows
