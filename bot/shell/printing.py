"""An answer, a question or a refusal on the standard streams."""

import json
import sys
from collections.abc import Sequence
from contextlib import suppress

from bot.answer import Answer
from bot.errors import InputError
from bot.reply.failures import failure_example, failure_message, failure_reply
from bot.request.request import Request
from bot.shell.arguments import Flags
from bot.wording.catalogue import Words


def deliver(outcome: Answer | InputError, request: Request, flags: Flags, failures: Sequence[InputError] = ()) -> bool:
    """False if it could not be written. A reader that stops early, as head does, is no such fault. A full disk is.

    `failures` are those of saving or posting an answer.
    """
    try:
        _show(outcome, request, flags, failures)
        sys.stdout.flush()
    except BrokenPipeError:
        pass
    except OSError:
        with suppress(OSError):
            _show(InputError("output_unwritable"), request, Flags())
        return False
    finally:
        for failure in failures[1:] if flags.json else failures:  # the JSON holds the first
            message, example = failure_message(failure, request.language), failure_example(failure, request.language)
            remark(f"{message} {Words(request.language)('reply.for_example')} {example}")
    return True


def remark(text: str) -> None:
    with suppress(OSError):
        print(text, file=sys.stderr)


def _show(outcome: Answer | InputError, request: Request, flags: Flags, failures: Sequence[InputError] = ()) -> None:
    if flags.json:
        from bot.render.as_json import answer_json, error_json

        print(answer_json(outcome, *failures[:1]) if isinstance(outcome, Answer) else error_json(outcome, request))
        return
    reply = outcome.reply if isinstance(outcome, Answer) else failure_reply(outcome, request.language)
    if flags.blocks:
        from bot.render.blocks import preview

        print(json.dumps(preview(reply, request, everything=flags.all), indent=2))
    elif flags.markdown:
        from bot.render.markdown import markdown

        print(markdown(reply, outcome.outcome if isinstance(outcome, Answer) else None))
    else:
        from bot.render.terminal import show

        show(reply, to_stderr=reply.kind == "refusal")
