"""Who may have which file scored: its uploader, and anyone who asks in a conversation where it is shared.

The bot's token can read every file in every conversation that the bot is in, and anyone can send a file's id.
`permitted_files` is therefore the only way from an id to an address.
"""

import hmac
from collections.abc import Sequence

from slack_sdk import WebClient

from bot.render.blocks import Ticket
from bot.slack.failures import SlackFailure
from bot.slack.inbound.files import SlackFile, check_hosted, look_up
from bot.slack.inbound.origin import Origin


def permitted_files(
    origin: Origin, ticket: Ticket, attached: Sequence[SlackFile], client: WebClient
) -> list[SlackFile]:
    """The ticket's files, ready to download.

    `attached` are the files of the very message that asks. Slack delivered them as shared in its conversation.
    """
    shared_here = {file.id: file for file in attached if not file.is_stub}
    conversations = {origin.conversation, _first_asked_in(ticket, origin.user, client)}
    is_own_request = ticket.asked_by in ("", origin.user)
    files = []
    for file_id in ticket.files:
        file = shared_here.get(file_id)
        if file is None:
            file = look_up(file_id, client)
            is_own_file = is_own_request and file.user == origin.user
            if not (is_own_file or file.conversations & conversations):
                raise SlackFailure("file_not_shared_here")
        check_hosted(file)
        files.append(file)
    return files


def are_in_thread(files: Sequence[SlackFile], origin: Origin, attached: Sequence[SlackFile]) -> bool:
    """Whether whoever reads the thread of the request can open each of these files there already."""
    here = {file.id for file in attached}
    return all(file.id in here or origin.thread_ts in file.threads_in(origin.conversation) for file in files)


def naming_the_asker(ticket: Ticket, origin: Origin) -> Ticket:
    """The ticket for a question or refusal, whose files may never have been checked.

    It names who asked, so that nobody can lay out a button with which a file's uploader would reveal it.
    """
    needs_a_name = ticket.files and origin.is_public and not ticket.asked_by
    return ticket.model_copy(update={"asked_by": origin.user}) if needs_a_name else ticket


def signed_for_direct_message(ticket: Ticket, origin: Origin, client: WebClient) -> Ticket:
    """The ticket for an answer that could not go where it was asked for. Its controls count as used there."""
    if ticket.asked_in or not (ticket.files and origin.conversation):
        return ticket
    return ticket.model_copy(update={"asked_in": _signed(origin.conversation, origin.user, ticket, client)})


def _first_asked_in(ticket: Ticket, user: str, client: WebClient) -> str | None:
    conversation = ticket.asked_in.partition(":")[0]
    is_genuine = hmac.compare_digest(ticket.asked_in.encode(), _signed(conversation, user, ticket, client).encode())
    return conversation if is_genuine else None


def _signed(conversation: str, user: str, ticket: Ticket, client: WebClient) -> str:
    """A control's value comes back through the user's client. The key is the bot token, which every replica has."""
    claim = repr((conversation, user, ticket.files))
    return f"{conversation}:{hmac.new(str(client.token).encode(), claim.encode(), 'sha256').hexdigest()[:24]}"
