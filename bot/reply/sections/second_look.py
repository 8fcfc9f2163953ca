"""What a second look at the rows adds to a reply. It is what was asked for, so it comes first."""

from collections.abc import Mapping

from bot.listed import ListedRows
from bot.reading import Reading
from bot.reply.parts import Choice
from bot.reply.report_words import ReportWords
from bot.reply.screen import Piece
from bot.reply.sections import listing, spots
from bot.reply.sections.headline import Headline


def headline(wording: ReportWords) -> Headline | None:
    """A verdict, a choice of model and a model that must not be used all keep their own."""
    report, model = wording.report, spots.searched(wording)
    is_contacts = report.listing and report.listing.no_outcome
    if report.verdict or wording.is_broken or (len(report.models) > 1 and not is_contacts):
        return None
    title = listing.title(wording.say, report.listing) if report.listing else model and spots.title(wording, model)
    return Headline(title) if title else None


def section(wording: ReportWords, rows: ListedRows | None) -> list[Piece]:
    has_title, model = headline(wording) is not None, spots.searched(wording)
    return [
        *(listing.section(wording, rows, has_title=has_title) if rows else ()),
        *(spots.section(wording, model, has_title=has_title and not rows) if model else ()),
    ]


def steps(wording: ReportWords, readings: Mapping[str, Reading]) -> list[Choice]:
    return [*spots.steps(wording, readings), *listing.steps(wording, readings)]
