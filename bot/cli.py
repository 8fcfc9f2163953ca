"""The `confusion` command. Each way of running it loads only what it needs."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence


def main() -> int:
    # Polars reads ahead by whole chunks, and at its default size short rows take twice the memory.
    os.environ.setdefault("POLARS_CSV_CHUNK_SIZE", str(2**20))
    # Idle BLAS threads would take a core from Polars.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = sys.argv[1:]
    if arguments[:1] in (["serve"], ["manifest"], ["doctor"]):
        return _slack(arguments)
    gc.disable()  # one short run makes no garbage worth collecting
    from bot.shell import run

    try:
        return run(arguments)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    finally:
        gc.freeze()


def _slack(arguments: Sequence[str]) -> int:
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

        print(manifest(parsed.url))
        return 0
    if parsed.command == "doctor":
        from bot.slack.doctor import doctor

        return doctor()
    from bot.slack.serve import serve

    return serve()
