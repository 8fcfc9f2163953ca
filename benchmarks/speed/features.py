"""The feature table: what is asked, about which files, and how to tell that it was really done."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import polars as pl

from benchmarks.speed import data
from benchmarks.speed.data import LABELS, SCORES, File, columns, dated
from metrics import Report

DOORS = ("terminal", "slack", "ask", "metrics")
USUAL_ROWS = {door: (10**3, 10**5, 10**7) if door == "slack" else (10**3, 10**7) for door in DOORS}
FILES_ONLY = ("terminal", "slack")  # a frame has no format
ROWS_FOR_A_SURE_SPOT = 50_000
LETTER = "Thanks for your note, which reached us on Monday; we will write back once the committee has met."

Check = Callable[[Report], object]


@dataclass(frozen=True)
class Feature:
    text: str
    files: tuple[File, ...]
    was_done: Check
    most_rows: int = 10**7
    doors: tuple[str, ...] = ("terminal", "slack", "ask")
    roles: Mapping[str, str] | None = None  # for `Tally.from_rows`, the columns other than labels and scores
    output: str = ""  # what is wanted besides the reply: "rows", "report", "charts" or "markdown"
    follow_up: str = ""  # said in the file's thread, and timed in place of the first request

    @property
    def whole_text(self) -> str:
        return f"{self.text} {self.follow_up}".strip()


def has(part: str) -> Check:
    return lambda report: getattr(report.models[0], part)


def gives(metric: str) -> Check:
    return lambda report: report.models[0].metrics[metric].value is not None


def compares(models: int) -> Check:
    return lambda report: len(report.models) == models and report.comparisons


def is_tuned(report: Report) -> bool:
    return all(model.threshold.is_tuned for model in report.models)


def is_filtered(report: Report) -> bool:
    return "where" in report.request.options


def is_weighted(report: Report) -> bool:
    return report.models[0].sampling.weighted


def has_subjects(report: Report) -> bool:
    return report.models[0].sampling.subjects is not None


def lists_rows(report: Report) -> bool:
    return report.listing.total > 0


def has_the_counts(report: Report) -> bool:
    counts = report.models[0].counts
    return (counts.tp, counts.fp, counts.fn, counts.tn) == (22, 9, 3, 766)


def finds_the_spot(report: Report) -> bool:
    model = report.models[0]
    if model.rows < ROWS_FOR_A_SURE_SPOT:
        return model.search is not None
    return [each.column for each in model.slices[0].conditions] == ["platform", "hour"]


def reads_every_answer(report: Report) -> bool:
    return round(100 * report.models[0].metrics["accuracy"].value, 9) == data.RIGHT_IN_100


def typed(text: str, **more: object) -> Feature:
    return Feature(text, (), has_the_counts, most_rows=0, **more)


def on(file: File, text: str, was_done: Check, **more: object) -> Feature:
    return Feature(text, (file,), was_done, **more)


def with_metrics(**roles: str) -> dict[str, object]:
    """For what `import metrics` offers too."""
    return {"doors": DOORS, "roles": roles}


def scores_and(column: str) -> File:
    return File(f"{column}.csv", columns(*SCORES, column))


def in_format(name: str, write: object = None, **more: object) -> Feature:
    return on(File(name, columns(*SCORES), write), "fraud", gives("roc_auc"), doors=FILES_ONLY, **more)


def weekly(name: str, table: data.Table, **more: object) -> Feature:
    return on(File(name, table), "by=week", has("trend"), **more)


def chances(name: str, text: str, classes: int, most_rows: int, *, as_list: bool = False, **more: object) -> Feature:
    table = partial(data.class_chances, classes=classes, as_list=as_list)
    write = data.write_chances if name.endswith(".csv") else None
    return on(File(name, table, write), text, gives("log_loss"), most_rows=most_rows, **more)


def sets(name: str, labels: int, *, as_columns: bool = False) -> Feature:
    table = partial(data.label_sets, labels=labels, as_columns=as_columns)
    return on(File(name, table), "", has("label_sets"), most_rows=10**6)


def search(width: int, most_rows: int) -> Feature:
    table = partial(data.with_weak_spot, width=width)
    return on(File(f"{width}-columns.csv", table), "by=auto", finds_the_spot, most_rows=most_rows)


def follow_up(text: str, was_done: Check) -> Feature:
    return on(GROUPED, "fraud", was_done, doors=("slack",), follow_up=text)


SCORED = File("scores.csv", columns(*SCORES))
GROUPED = scores_and("region")
FIVE_MODELS = File("models.csv", columns("y_true", "^.*_prob$"))
IN_WORDS = File("words.csv", columns(pl.col(*LABELS).replace_strict({0: "ham", 1: "spam"})))
LONG_TEXT = File("long-text.csv", columns(*(pl.lit(LETTER).alias(f"text_{i}") for i in range(5)), *SCORES))
TO_JOIN = (File("truth.csv", columns("id", "y_true")), File("predictions.csv", data.shuffled_predictions))
IDENTIFIED = File("identified.csv", columns("id", "region", *SCORES))
STORY = "Of 800 staff, 31 tested positive. The lab confirmed 22 of them, and the test missed 3 users."

FEATURES = {
    "four counts": typed("22 9 3 766 dropout", **with_metrics()),
    "counts in a story": typed(STORY),
    "counts in 30,000 characters": typed(f"tp=22 fp=9 fn=3 tn=766 {' '.join([LETTER] * 310)}"),
    "labels": on(File("labels.csv", columns(*LABELS)), "", has("counts"), **with_metrics()),
    "word labels": on(IN_WORDS, "", has("counts")),
    "scores": on(SCORED, "fraud", gives("roc_auc"), **with_metrics()),
    "tuned cut": on(SCORED, "fraud min-recall=90%", is_tuned, **with_metrics()),
    "a bar": on(SCORED, "fraud require=recall:20%", lambda report: report.verdict, **with_metrics()),
    "a sentence": on(
        GROUPED,
        "we need to catch 85% of fraud, zone B only please",
        lambda report: is_tuned(report) and is_filtered(report),
    ),
    "follow-up, a cost": follow_up("cost=5", has("costs")),
    "follow-up, a sentence": follow_up("what if we need to catch 90% of them?", is_tuned),
    "follow-up, groups": follow_up("by=region", has("groups")),
    "five models": on(FIVE_MODELS, "fraud", compares(5), **with_metrics()),
    "five tuned models": on(FIVE_MODELS, "fraud min-recall=90%", is_tuned, most_rows=10**6),
    "stacked models": on(File("stacked.csv", data.stacked), "fraud", compares(2)),
    "join": Feature("fraud", TO_JOIN, has("counts")),
    "groups": on(GROUPED, "fraud by=region", has("groups"), **with_metrics(groups="region")),
    "filter": on(GROUPED, 'fraud where="region:zone A|zone B|zone C|zone D|zone E|zone F"', is_filtered),
    "split": on(scores_and("split"), "fraud", has("training")),
    "weights": on(scores_and("sample_weight"), "fraud", is_weighted, **with_metrics(weights="sample_weight")),
    "subjects": on(scores_and("customer_id"), "fraud", has_subjects, **with_metrics(subjects="customer_id")),
    "folds": on(scores_and("fold"), "fraud", has("folds"), **with_metrics(folds="fold")),
    "weak spots, 12 columns": search(12, 5 * 10**6),
    "weak spots, 500 columns": search(500, 20_000),
    "trend, ISO dates": weekly("iso.csv", dated("%Y-%m-%dT%H:%M:%S+07:00")),
    "trend, day first": weekly("day-first.csv", dated("%-d/%-m/%Y %H:%M"), doors=FILES_ONLY),
    "trend, month names": weekly("month-names.csv", dated("%-d %B %Y %H:%M"), doors=FILES_ONLY),
    "list of mistakes": on(IDENTIFIED, "fraud list=mistakes", lists_rows, output="rows"),
    "list of flagged": on(IDENTIFIED, "fraud list=flagged", lists_rows, output="rows"),
    "100 classes": on(File("kinds.csv", columns("true_kind", "pred_kind")), "", has("per_class"), **with_metrics()),
    "ordered classes": on(File("grades.csv", columns("^.*_grade$")), "order=1,2,3,4,5", gives("quadratic_kappa")),
    "10 class probabilities": chances("chances.csv", "top-k=3", 10, 10**6),
    "10 class probabilities, as a list": chances("chance-lists.csv", "top-k=3", 10, 10**6, as_list=True),
    "1,000 class probabilities": chances("many-chances.csv", "", 1000, 50_000),
    "label sets": sets("sets.csv", 100),
    "label sets, as 20 pairs of columns": sets("pairs.csv", 20, as_columns=True),
    "LLM answers": on(File("answers.csv", data.llm_answers), "", reads_every_answer, most_rows=10**6),
    "LLM answers, in a nested log": on(
        File("log.jsonl", partial(data.llm_answers, nested=True)), "", reads_every_answer, most_rows=10**6
    ),
    "HTML report": on(SCORED, "fraud", gives("roc_auc"), output="report"),
    "Markdown": on(SCORED, "fraud", gives("roc_auc"), output="markdown", doors=("terminal", "ask")),
    "charts": on(SCORED, "fraud", gives("roc_auc"), output="charts", doors=("terminal",)),
    "untidy CSV": in_format("untidy.csv", data.write_untidily),
    "CSV with long text": on(LONG_TEXT, "fraud", gives("roc_auc"), most_rows=10**6),
    "gzip": in_format("scores.csv.gz"),
    "xlsx": in_format("scores.xlsx", most_rows=10**5),
    "Parquet": in_format("scores.parquet"),
    "JSON Lines": in_format("scores.jsonl"),
}
