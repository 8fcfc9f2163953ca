"""A model with more than two classes: its matrix, each class, and where it goes wrong."""

from bot.reply.parts import Bullets, Grid, Part, note
from bot.reply.report_words import ReportWords
from bot.reply.screen import Need, Piece, Spare
from bot.wording.user_text import shorten
from metrics.report import ClassReport, ModelReport

CLASSES_ON_A_SCREEN = 10
WEAKEST_CLASSES = 5
SCORES_ON_A_PHONE = ("precision", "recall", "f1")
WIDEST_MATRIX = 19  # Slack's tables hold twenty columns
LONGEST_COLUMN_NAME = 14


def matrix(wording: ReportWords, model: ModelReport) -> list[Part]:
    if not (model.per_class and model.matrix) or len(model.classes) > (
        WIDEST_MATRIX if wording.everything else CLASSES_ON_A_SCREEN
    ):
        return []
    header = [
        wording.say("reply.matrix.corner"),
        *(shorten(wording.label(name), LONGEST_COLUMN_NAME) for name in model.classes),
    ]
    total = model.total
    rows = [
        [wording.label(name), *(wording.amount(model, cell, total) for cell in row)]
        for name, row in zip(model.classes, model.matrix, strict=True)
        if any(row)
    ]
    return [Grid(header, rows)]


def title(wording: ReportWords) -> str:
    """Accuracy, which anyone can read, with the lead beside it if that is another metric."""
    say, model, lead = wording.say, wording.model, wording.report.advice.lead
    classes, accuracy = model.per_class or [], model.metrics["accuracy"].value
    if accuracy is None:
        return say("headlines.classes.unknown", classes=len(classes))
    right = say("headlines.classes.accuracy", value=accuracy)
    if lead != "accuracy" and (value := model.metrics[lead].value) is not None:
        right = f"{right} ({wording.called(lead)} {wording.number(lead, value, 0)})"
    if (never := sum(each.metrics["recall"].value == 0 for each in classes)) > 1:
        return say("headlines.classes.never", right=right, count=never, classes=len(classes))
    if found := _weakest(model):
        return say("headlines.classes.weakest", right=right, name=wording.label(found.name))
    return say("headlines.classes.right", right=right, classes=len(classes))


def weakest(wording: ReportWords, *, is_in_title: bool = True) -> str:
    """Of the two halves of its F1, the one that holds it down."""
    if (found := _weakest(wording.model)) is None:
        return ""
    recall, precision, f1 = (found.metrics[key].value for key in ("recall", "precision", "f1"))
    figures = {"name": wording.label(found.name), "recall": recall, "precision": precision, "value": f1}
    is_given_too_often = precision is not None and precision < (recall or 0)
    if not is_in_title:
        return wording.say("outputs.weakest_given" if is_given_too_often else "outputs.weakest", **figures)
    shape = "weakest_given" if is_given_too_often else "weakest_share" if found.hits is None else "weakest"
    return wording.say(f"reply.classes.{shape}", hits=found.hits, rows=found.rows, **figures)


def _weakest(model: ModelReport) -> ClassReport | None:
    if not model.per_class or model.confusions == []:
        return None
    found = min(model.per_class, key=lambda each: (not each.rows, _weakness(each)))
    return None if found.metrics["f1"].value in (None, 1) or found.metrics["recall"].value is None else found


def confusions(wording: ReportWords) -> list[Piece]:
    """They stand in for a matrix that is too large to show, and otherwise only repeat it."""
    model = wording.model
    if not model.confusions:
        return []
    key = "reply.classes.confused_share" if model.is_weighted else "reply.classes.confused"
    listed = Bullets(
        [wording.say(key, **dict(each) | {"predicted": wording.label(each.predicted)}) for each in model.confusions]
    )
    return [Spare(Need.DETAIL if matrix(wording, model) else Need.FACT, [listed])]


def per_class(wording: ReportWords, model: ModelReport) -> list[Piece]:
    if not model.per_class:
        return []
    if wording.everything:
        return [*_table(wording, model, wording.most_classes or len(model.per_class))]
    weakest_few = _table(wording, model, WEAKEST_CLASSES)
    has_matrix = bool(matrix(wording, model))
    most = CLASSES_ON_A_SCREEN if has_matrix or len(model.per_class) <= CLASSES_ON_A_SCREEN else WEAKEST_CLASSES
    return [Spare(Need.DETAIL, _table(wording, model, most), [] if has_matrix else weakest_few)]


def _table(wording: ReportWords, model: ModelReport, most: int) -> list[Part]:
    say, classes = wording.say, model.per_class or []
    is_cut_short = len(classes) > most
    shown = sorted(classes, key=_weakness)[:most] if is_cut_short or model.label_sets else classes
    heading = say("outputs.labels.column" if model.label_sets else "reply.column.class")
    columns = {heading: [wording.label(each.name) for each in shown]}
    if wording.everything or model.label_sets:  # with no matrix, nothing else shows how rare a label is
        columns[say("reply.column.rows")] = [say.numbers.plain(each.rows) for each in shown]
    for key in classes[0].metrics if wording.everything else SCORES_ON_A_PHONE:
        columns[wording.name(key)] = [wording.number(key, each.metrics[key].value) for each in shown]
    due = {
        "cut_short": is_cut_short,
        "never_predicted": any(each.metrics["precision"].reason == "nothing_flagged" for each in shown),
    }
    table = "outputs.labels" if model.label_sets else "reply.classes"
    return [Grid.of_columns(columns), *note(wording.those_due(table, due, shown=len(shown), classes=len(classes)))]


def _weakness(each: ClassReport) -> tuple[float, int]:
    return each.metrics["f1"].value or 0.0, -each.rows
