"""The folder that holds a job's files for as long as the job runs."""

import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from bot.limits import MAX_JOB_SECONDS

PREFIX = "confusion-job-"


def job_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix=PREFIX, ignore_cleanup_errors=True)


def sweep() -> None:
    """Remove what a bot that was killed outright left behind. No live job, of any replica, is this old."""
    for folder in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > 2 * MAX_JOB_SECONDS:
                shutil.rmtree(folder)
