"""Scoring a message that builds on earlier ones."""

from collections.abc import Callable, Sequence

from bot.errors import InputError, Question
from bot.render.blocks import Ticket
from bot.request.option_table import UNUSED
from bot.request.parser import spell
from bot.slack import changes
from bot.slack.failures import SlackFailure
from bot.slack.job import Job
from bot.slack.replay import EarlierMessage, FullRequest, asks_to_compare, replay
from bot.slack.scored import Scored
from bot.slack.scorer import Scorer
from metrics.records import replace

OtherFiles = Callable[[Sequence[str]], Ticket | None]


def score_follow_up(
    job: Job, scorer: Scorer, earlier: Sequence[EarlierMessage], other_files: OtherFiles | None = None
) -> Scored:
    """The job's ticket holds the new message alone. One typed in a box has no history, and so no `other_files`."""
    message = job.ticket
    full, without_refused = _replay(job, scorer, earlier, message)
    try:
        scored = _score(job, scorer, full)
    except InputError as error:
        if without_refused is None or isinstance(error, Question | SlackFailure):
            raise
        full = without_refused
        scored = _score(job, scorer, full)
    if full.last_answered is None:
        return scored

    changed = changes.between(full.last_answered, scored.request)
    # "Compare with last month" sets no option, and finds one model in the file.
    sets_an_option = any(value for name, value in changed.items() if name not in ("lang", "use", UNUSED))
    may_compare = full.ticket.files and scored.has_one_model and not sets_an_option
    if other_files and may_compare and scorer.run_parser(job, [message], asks_to_compare, message, job.language):
        return _compare(job, scorer, message, scored, other_files(full.ticket.files))

    job.sends_charts = changes.affect_charts(changed)
    if changed and not changes.affect_rows(changed):  # with no change at all, the list was asked for again
        return replace(scored, documents=())
    return scored


def _compare(job: Job, scorer: Scorer, message: Ticket, scored: Scored, other: Ticket | None) -> Scored:
    """The message is replayed as if the file that was just scored had come with it, after an answer on the other."""
    if other is None:
        job.sends_charts, job.warning = False, "slack.nothing_to_compare"
        return scored
    answer_on_other = EarlierMessage("reply", other.model_copy(update={"text": spell(scored.request)}))
    job.ticket = message.model_copy(update={"files": job.ticket.files})
    full, _ = _replay(job, scorer, [answer_on_other], job.ticket)
    return _score(job, scorer, full)


def _replay(
    job: Job, scorer: Scorer, earlier: Sequence[EarlierMessage], message: Ticket
) -> tuple[FullRequest, FullRequest | None]:
    message = message.model_copy(update={"asked_by": job.origin.user})
    tickets = [message, *(each.ticket for each in earlier)]
    return scorer.run_parser(job, tickets, replay, earlier, message, scorer.default_language)


def _score(job: Job, scorer: Scorer, full: FullRequest) -> Scored:
    job.ticket, job.request, job.language = full.ticket, full.request, full.request.language
    job.awaits_context = False
    job.warning = "slack.left_out" if full.leaves_out else ""
    return scorer.score(job, full.request, rows=True)
