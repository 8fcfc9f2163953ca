"""Listed rows in words: how many there are, the first few, and for rows with no outcome what to expect of them."""

from collections.abc import Mapping
from typing import get_args

from bot.listed import MOST_SHOWN, Contacts, ListedRows
from bot.reading import BLANK, Reading
from bot.reply.parts import Bullets, Choice, Grid, Part, Reply, Text, paragraph
from bot.reply.report_words import ReportWords
from bot.reply.screen import Need, Piece, Spare
from bot.reply.sections import controls
from bot.reply.sections.narrowing import with_conditions
from bot.request import options
from bot.request.quoting import quoted
from bot.wording.catalogue import Words
from bot.wording.user_text import shorten
from metrics.results.listing import SHARE_OF_A_COHORT, Listed, Listing

ROWS_SHOWN, FEWEST_SHOWN = 5, 3
LONGEST_CELL = 32


def title(say: Words, found: Listing) -> str:
    kind = "contacts" if found.no_outcome else found.kind
    if found.no_outcome and found.no_outcome.tied and not found.total:
        return say("rows.title.tied")
    return say(f"rows.title.{kind}" if found.total else f"rows.none.{kind}", total=found.total)


def section(wording: ReportWords, rows: ListedRows, *, has_title: bool) -> list[Piece]:
    say, found = wording.say, rows.listing
    sentences = [] if has_title else [f"{title(say, found)}."]
    if len(wording.report.models) > 1:
        sentences.insert(0, say("rows.of_task" if wording.report.advice.tasks else "rows.of_model", name=found.model))
    sentences += [*_about_contacts(say, rows), *_about_counts(wording, rows)]
    if found.is_ranked and found.total and found.kind != "flagged":
        sentences.append(say("rows.wrong_labels"))
    most = MOST_SHOWN if wording.everything else ROWS_SHOWN
    shown = Spare(Need.FACT, _shown(say, rows, sentences, most), _shown(say, rows, sentences, FEWEST_SHOWN))
    return [shown, Text(say("rows.scored_apart"), "heading")] if found.no_outcome else [shown]


def without_outcomes(say: Words, contacts: Contacts, *, everything: bool) -> Reply:
    """No evaluation, and so none of its parts."""
    found = contacts.rows.listing
    notes = [say(f"reading.{note.code}", **note.values) for note in contacts.notes]
    if contacts.could_be_truth:
        option = options.write("actual", contacts.could_be_truth)
        notes.append(say("rows.could_be_truth", name=contacts.could_be_truth, option=option))
    parts = [
        *_shown(say, contacts.rows, _about_contacts(say, contacts.rows), MOST_SHOWN if everything else ROWS_SHOWN),
        *([Bullets(notes)] if notes else []),
        Text(say("rows.read", file=contacts.file, name=contacts.column), "note"),
    ]
    has_more = not everything and found.total > ROWS_SHOWN
    return Reply("listing", say.language, title(say, found), parts, [controls.language(say)], has_more=has_more)


def steps(wording: ReportWords, readings: Mapping[str, Reading]) -> list[Choice]:
    """Only a table of rows has any to list."""
    say, found = wording.say, wording.report.listing
    reading = next((each for each in readings.values() if each.actual), None)
    if reading is None or reading.actual is None:
        return []
    if found and found.passed_over:
        blank = f"{quoted(reading.actual)}:{BLANK}"
        return [Choice(say("rows.steps.no_outcome"), with_conditions(wording.request, [blank]))]
    if found:
        kinds = get_args(Listed) if wording.model.counts else ("mistakes",)
        return [Choice(say(f"rows.steps.{kind}"), {"list": kind}) for kind in kinds if kind != found.kind]
    mistakes = Choice(say("rows.steps.which"), {"list": "mistakes"})
    if wording.model.counts and _awaits_outcomes(reading):
        return [Choice(say("rows.steps.no_outcome"), {"list": "flagged"}), mistakes]
    return [mistakes]


def _awaits_outcomes(reading: Reading) -> bool:
    notes = (each.values for each in reading.notes if each.code == "no_label" and each.values["name"] == reading.actual)
    blank = sum(rows for values in notes if isinstance(rows := values["rows"], int))
    return blank >= SHARE_OF_A_COHORT * (blank + reading.used)


def _about_contacts(say: Words, rows: ListedRows) -> list[str]:
    found = rows.listing
    if (about := found.no_outcome) is None:
        return []
    chosen = "by_label" if about.threshold is None else "by_score" if found.total else "none_reach"
    sentences = [say(f"rows.contacts.{chosen}", rows=about.rows, cut=about.threshold)]
    if rows.different_ids < rows.frame.height:
        sentences.append(say("rows.contacts.recur", count=rows.different_ids, name=rows.id))
    if about.tied:
        sentences.append(say("rows.contacts.tied", rows=about.tied, option=f"top={found.total + about.tied}"))
    if (expected := about.expected) and found.total:
        ends = {name: round(getattr(expected, name)) for name in ("value", "low", "high")}
        sentences.append(say("rows.contacts.expected", **ends))
    elif found.total:
        sentences.append(say("rows.contacts.too_few" if found.model else "rows.contacts.unknown"))
    return sentences


def _about_counts(wording: ReportWords, rows: ListedRows) -> list[str]:
    """Why the lines of the list may not number what the matrix says."""
    say, found = wording.say, rows.listing
    model = wording.named(found.model or "")
    sentences = [say("rows.on_lines", lines=rows.frame.height)] if rows.frame.height != found.total else []
    if model.sampling and model.sampling.repeats > 1:
        sentences.append(say("rows.repeats", repeats=model.sampling.repeats))
    if found.passed_over:
        sentences.append(say("rows.passed_over", rows=found.passed_over))
    return sentences


def _shown(say: Words, rows: ListedRows, sentences: list[str], most: int) -> list[Part]:
    """The sentences make sense without the rows, since not every reader is shown those."""
    first = [[shorten(cell or "", LONGEST_CELL) for cell in row] for row in rows.first(most)]
    if len(first) > 1:
        order = "surest" if rows.listing.is_ranked else "in_order"
        sentences = [*sentences, say(f"rows.{order}")]
    text = paragraph(sentences)
    columns = [
        (say("rows.number"), [str(number) for number in rows.numbers]),
        *((shorten(name, LONGEST_CELL), [row[at] for row in first]) for at, name in enumerate(rows.telling)),
        (say("rows.answer"), [shorten(answer, LONGEST_CELL) for answer in rows.answers]),
        (say("rows.chance"), [say.fill("{chance:pct}", {"chance": chance}) for chance in rows.chances]),
    ]
    header = [name for name, cells in columns if cells]
    first = [[cells[at] for _, cells in columns if cells] for at in range(len(first))]
    return [*text, Grid(header, first, numeric=False, holds_rows=True)] if first else text
