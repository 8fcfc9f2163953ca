"""How the input was read, in words."""

from collections.abc import Mapping

from bot.reading import Reading
from bot.reply.report_words import ReportWords

MERGES_LISTED = 3


def sentences(wording: ReportWords, readings: Mapping[str, Reading], *, everything: bool) -> list[str]:
    say, models = wording.say, wording.report.models
    found: list[str] = []
    for name, reading in readings.items():
        if not wording.request.typed:
            found.append(say("reading.pasted" if reading.is_pasted else "reading.file", name=name, rows=reading.used))
        if reading.actual:
            found.append(say("reading.actual", name=reading.actual))
        recut = [model.name for model in models if model.threshold]  # their labels gave way to a cut of their scores
        labels = [column for column in reading.predicted if not any(name.endswith(column) for name in recut)]
        columns = {"predicted": labels, "scores": reading.scores}
        found += [say(f"reading.{key}", names=names) for key, names in columns.items() if names]
        unlisted = [] if everything else [note for note in reading.notes if note.code == "merged"][MERGES_LISTED:]
        skipped = set(map(id, unlisted))
        found += [say(f"reading.{note.code}", **note.values) for note in reading.notes if id(note) not in skipped]
        if unlisted:
            found.append(say("reading.more_merges", count=len(unlisted)))
    if wording.request.typed:
        found = list(dict.fromkeys(found))
        for model in models:
            if model.rates:
                found.append(say("reading.rates", **dict(model.rates)))
            elif model.counts:
                key = "reading.counts" if len(models) == 1 else "reading.named_counts"
                found.append(say(key, name=model.name, **dict(model.counts)))
    if wording.request.loose_numbers:
        found.append(say("reading.loose_numbers", numbers=wording.request.loose_numbers))
    return found
