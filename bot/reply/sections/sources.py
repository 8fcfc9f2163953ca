"""How the input was read, in words."""

from collections.abc import Iterator, Mapping

from bot.reading import Note, Reading
from bot.reply.parts import Bullets, Part
from bot.reply.report_words import ReportWords
from bot.wording.catalogue import Words

MERGES_LISTED = 3
SHARE_THAT_MATTERS = 0.01  # of the rows, left out or counted as wrong

# These could change the answer, so they stand above the matrix and not in the small print.
_ON_TOP = frozenset(
    """filtered held_out only_training split_pooled truth_guessed third_class constant_truth taken_as_class
    has_counts has_weights has_subjects has_repeats stacked_models stacked_tasks too_many_to_rank model_without_rows
    unused_predicted unused_count unused_weight unused_subject unused_model unused_by option_not_used score_set_aside
    unmatched_ids duplicate_ids conflicting_ids no_id unpaired_duplicates unpaired_ids unpaired_truths
    training_files unpaired_columns printed_training report_unfit score_is_other_class
    answers_read answers_read_beside_bare answers_unread
    periods_without_years not_known_yet unmatched_are_new
    files_by_dates files_by_names files_as_given classes_by_position class_without_column class_scores_set_aside
    order_not_used read_as_logits label_sets label_columns label_columns_cut""".split()
)
_ON_TOP_IF_MANY = frozenset("no_label no_score no_weight zero_weight ragged_rows strays undated likeliest_tied".split())
# These confirm what the reader would assume anyway, so they wait behind More.
_ROUTINE = frozenset(
    """title_skipped footer_skipped under_header_skipped header_repeats summary_lines four_counts matrix_convention
    matrix_with_report report_recovered report_rounded both_classes score_is_percent groups_merged renamed has_folds
    joined paired not_likeliest""".split()
)
_PLAINLY_POSITIVE = ("positive_use_case", "positive_stated")


def on_top(wording: ReportWords, readings: Mapping[str, Reading]) -> list[Part]:
    said = [
        _sentence(wording.say, note, name if len(readings) > 1 else None)
        for name, reading in readings.items()
        for note in reading.notes
        if _is_on_top(note, reading)
    ]
    return [Bullets(said)] if said else []


def small_print(wording: ReportWords, readings: Mapping[str, Reading]) -> list[str]:
    return list(_sentences(wording, readings, in_full=False))


def in_full(wording: ReportWords, readings: Mapping[str, Reading]) -> list[str]:
    return list(_sentences(wording, readings, in_full=True))


def _sentences(wording: ReportWords, readings: Mapping[str, Reading], *, in_full: bool) -> Iterator[str]:
    say = wording.say
    if wording.request.typed:
        yield from dict.fromkeys(_sentence(say, note) for reading in readings.values() for note in reading.notes)
        yield from _typed(wording)
        return
    for name, reading in readings.items():
        yield say("reading.pasted" if reading.is_pasted else "reading.file", name=name, rows=reading.used)
        yield from _columns(wording, reading)
        yield from _notes(wording, reading, in_full=in_full)


def _notes(wording: ReportWords, reading: Reading, *, in_full: bool) -> list[str]:
    """Merged labels come last, since there may be many. In full, it repeats those that stand on top."""
    merges = [note for note in reading.notes if note.code == "merged"]
    notes = [note for note in reading.notes if note.code != "merged" and (in_full or not _is_on_top(note, reading))]
    if in_full or wording.everything:
        return [_sentence(wording.say, note) for note in (*notes, *merges)]
    brief = [_in_brief(note) for note in notes if note.code not in _ROUTINE] + merges[:MERGES_LISTED]
    if left_off := merges[MERGES_LISTED:]:
        brief.append(Note("more_merges", {"count": len(left_off)}))
    return [_sentence(wording.say, note) for note in brief]


def _in_brief(note: Note) -> Note:
    return Note("positive_asked", note.values) if note.code in _PLAINLY_POSITIVE else note


def _columns(wording: ReportWords, reading: Reading) -> Iterator[str]:
    say = wording.say
    if reading.actual:
        yield say("reading.actual", name=reading.actual)
    # Labels that gave way to a cut of their scores were not used.
    models = wording.report.models
    recut = [model.name for model in models if model.threshold]
    labels = [name for name in reading.predicted if len(recut) < len(models) and name not in recut]
    named = {"predicted": labels, "scores": reading.scores}
    if wording.everything:
        named["features"] = [name for name, role in reading.columns if role == "feature"]
    yield from (say(f"reading.{key}", names=names) for key, names in named.items() if names)


def _typed(wording: ReportWords) -> Iterator[str]:
    models = wording.report.models
    for model in models:
        if model.rates:
            yield wording.say("reading.rates", **dict(model.rates))
        elif model.counts:
            key = "reading.counts" if len(models) == 1 else "reading.named_counts"
            yield wording.say(key, name=model.name, **dict(model.counts))


def _is_on_top(note: Note, reading: Reading) -> bool:
    rows = note.values.get("rows")
    is_many = isinstance(rows, int) and rows >= SHARE_THAT_MATTERS * reading.used
    return note.code in _ON_TOP or (note.code in _ON_TOP_IF_MANY and is_many)


def _sentence(say: Words, note: Note, file: str | None = None) -> str:
    said = say(f"reading.{note.code}", **note.values)
    return say("reply.in_file", name=file, message=said) if file and not note.code.startswith("unpaired") else said
