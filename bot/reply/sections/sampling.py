"""What weights, subjects, folds and a missing matrix mean for the numbers."""

from collections.abc import Sequence

from bot.reply.parts import Grid, Part, Text, paragraph
from bot.reply.report_words import ReportWords
from metrics.report import ModelReport

FOLD_COLUMNS = 3


def notes(wording: ReportWords, *models: ModelReport) -> list[Part]:
    """Each thing is said once, in the figures of the first model that it applies to."""
    sentences: dict[str, str] = {}
    for model in models:
        for topic, sentence in _sentences(wording, model).items():
            sentences.setdefault(topic, sentence)
    return paragraph([*sentences.values(), *_about_summaries(wording, models)])


def _about_summaries(wording: ReportWords, models: Sequence[ModelReport]) -> list[str]:
    """Why a printed report has no matrix. Models are named unless it holds for all."""
    by_kind: dict[str, list[str]] = {}
    for model in models:
        if model.as_printed is not None:
            kind = "exact" if not model.as_printed else "printed" if model.hits is None else "partly_printed"
            by_kind.setdefault(kind, []).append(wording.label(model.name))
    sentences = []
    for kind, names in by_kind.items():
        said, holds_for_all = wording.say(f"reply.summary.{kind}"), len(names) == len(wording.report.models)
        sentences.append(said if holds_for_all else wording.say("reply.compare.about", name=names, text=said))
    return sentences


def _sentences(wording: ReportWords, model: ModelReport) -> dict[str, str]:
    say, sampling, found = wording.say, model.sampling, {}
    if sampling and sampling.weighted:
        found["weighted"] = say("reply.sampling.weighted")
    if sampling and sampling.repeats > 1:
        found["repeats"] = say("reply.sampling.repeats", repeats=sampling.repeats)
    if sampling and sampling.subjects:
        key = "subject" if sampling.subjects == 1 else "subjects"
        found["subjects"] = say(f"reply.sampling.{key}", rows=model.rows, subjects=sampling.subjects)
    return found


def folds(wording: ReportWords, model: ModelReport) -> list[Part]:
    found, say = model.cross_validation, wording.say
    if found is None:
        return []
    keys = _keys(wording, model)
    sentences = []
    for key in keys if wording.everything else keys[:1]:
        spread = found.spread[key]
        figures = {name: wording.number(key, getattr(spread, name)) for name in ("mean", "lowest", "highest")}
        sd = wording.gap(key, spread.sd)
        shape = "spread" if spread.folds == found.folds else "spread_of_some"
        counts = {"some": spread.folds, "folds": found.folds}
        sentences.append(say(f"reply.folds.{shape}", metric=wording.called(key), sd=sd, **counts, **figures))
    if not keys:
        sentences.append(say("reply.folds.not_apart", folds=found.folds))
    elif "roc_auc" in model.metrics and len(model.classes) == 2:
        shape = "all" if found.auc_folds == found.folds else "some" if found.auc_folds else "none"
        sentences.append(say(f"reply.folds.auc_{shape}", some=found.auc_folds))
    else:
        sentences.append(say("reply.folds.pooled"))
    return [Text(" ".join(sentences)), *([_table(wording, model, keys)] if wording.everything and keys else ())]


def _keys(wording: ReportWords, model: ModelReport) -> list[str]:
    advice, spread = wording.report.advice, model.cross_validation.spread if model.cross_validation else {}
    wanted = dict.fromkeys([advice.lead, advice.partner, "roc_auc", "accuracy", "macro_f1"])
    return [key for key in wanted if key and key in spread][:FOLD_COLUMNS]


def _table(wording: ReportWords, model: ModelReport, keys: list[str]) -> Grid:
    say = wording.say
    rows = [
        [
            " / ".join(wording.label(name) for name in (fold.repeat, fold.name) if name is not None),
            say.numbers.plain(fold.rows),
            *(wording.number(key, fold.metrics[key].value) for key in keys),
        ]
        for fold in model.folds or ()
    ]
    return Grid([say("reply.column.fold"), say("reply.column.rows"), *map(wording.name, keys)], rows)
