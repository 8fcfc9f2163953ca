"""Logging that cannot hold a token, a row or the text of a request."""

import logging
import traceback

log = logging.getLogger("confusion")


def trace(error: BaseException) -> str:
    """Where an exception came from, without its message, which may quote a row."""
    return "".join(traceback.format_tb(error.__traceback__)) + type(error).__qualname__


class _Discreet(logging.Formatter):
    """Libraries put payloads and URLs in their messages, so theirs are cut down to where they were logged."""

    def format(self, record: logging.LogRecord) -> str:
        ours = record.name == log.name
        text = record.getMessage() if ours else f"{record.name} in {record.funcName}, line {record.lineno}"
        if record.exc_info and record.exc_info[1]:
            text += "\n" + trace(record.exc_info[1])
        return f"{self.formatTime(record)} {record.levelname} {text}"


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Discreet())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns whenever one request waits for a thread
    log.setLevel(logging.INFO)
