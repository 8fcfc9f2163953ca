"""The folder that holds a job's files for as long as the job runs."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bot.limits import MAX_JOB_SECONDS
from bot.slack.failures import PassingFailure

PREFIX = "confusion-job-"


@contextmanager
def job_folder() -> Iterator[Path]:
    try:
        folder = tempfile.TemporaryDirectory(prefix=PREFIX, ignore_cleanup_errors=True)
    except OSError:
        raise PassingFailure("scratch_unwritable") from None
    with folder as name:
        yield Path(name)


def remove_abandoned_folders() -> None:
    """Remove what a bot that was killed outright left behind. No live job, of any replica, is this old."""
    with suppress(OSError):  # there may be no temporary folder at all, and typed counts need none
        for folder in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
            with suppress(OSError):  # another replica may get there first
                if time.time() - folder.stat().st_mtime > 2 * MAX_JOB_SECONDS:
                    shutil.rmtree(folder)
