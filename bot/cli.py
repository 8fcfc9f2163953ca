"""The `confusion` command. Each way of running it loads only what it needs."""

import errno
import gc
import os
import signal
import sys
from collections.abc import Sequence

INTERRUPTED = 130
CSV_CHUNK_SIZE = "POLARS_CSV_CHUNK_SIZE"  # undocumented, so Polars is pinned and a test checks that it is heeded


def main() -> int:
    # Polars reads ahead by whole chunks, and at their default size short rows take up to 250 MB more.
    os.environ.setdefault(CSV_CHUNK_SIZE, str(2**20))
    # Idle BLAS threads would take a core from Polars.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Pydantic would search every installed package for plugins, which costs a twentieth of a short run.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed by the caller
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115, PTH123
    arguments = sys.argv[1:]
    try:
        return _slack(arguments) if arguments[:1] in (["serve"], ["manifest"], ["doctor"]) else _request(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return 0
    finally:
        _drop_unwritable_output()


def _request(arguments: Sequence[str]) -> int:
    # Raised inside a library's import, KeyboardInterrupt can come out as another error.
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
    gc.disable()  # one short run makes no garbage worth collecting
    from bot.shell import run

    try:
        return run(arguments)
    finally:
        gc.freeze()


def _drop_unwritable_output() -> None:
    """Python would try it again at exit, and complain."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _slack(arguments: Sequence[str]) -> int:
    import argparse

    parser = argparse.ArgumentParser(prog="confusion")
    commands = parser.add_subparsers(dest="command")
    commands.add_parser("serve", description="Run the Slack bot.")
    commands.add_parser("doctor", description="Check the settings, tokens and scopes.")
    commands.add_parser("manifest", description="Print the Slack app manifest.").add_argument(
        "--url", help="the bot's public address, for HTTP mode; without it, Socket Mode"
    )
    parsed = parser.parse_args(arguments)
    if parsed.command == "manifest":
        from bot.slack.manifest import manifest

        try:
            print(manifest(parsed.url), flush=True)
        except OSError as problem:
            if problem.errno != errno.EPIPE:
                parser.exit(1, f"{problem.strerror}\n")
        return 0
    if parsed.command == "doctor":
        from bot.slack.doctor import doctor

        return doctor()
    from bot.slack.serve import serve

    return serve()
