"""Peak memory by file size, from Linux's own high-water mark: python -m benchmarks.slack_memory"""

import argparse
import re
import tempfile
from pathlib import Path

import psutil

from benchmarks.slack_data import write_predictions
from benchmarks.slack_door import SlackDoor
from bot.limits import MEGABYTE


def peak_megabytes(pid: int) -> int:
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) // 1024


def has_polars(worker: psutil.Process) -> bool:
    return any("polars" in mapped.path for mapped in worker.memory_maps())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000, 100_000, 1_000_000, 10_000_000])
    sizes = parser.parse_args().rows
    print(f"{'file':22}{'MB':>7}{'bot':>7}{'worker':>8}{'charts':>8}")
    for rows in sizes:
        for scores in (False, True):
            with tempfile.TemporaryDirectory() as folder, SlackDoor(CONFUSION_WORKERS=1) as door:
                path = write_predictions(Path(folder), rows, scores=scores)
                door.score(path.name, path)
                charts, reader = (peak_megabytes(worker.pid) for worker in sorted(door.bot.workers(), key=has_polars))
                size = path.stat().st_size / MEGABYTE
                print(f"{path.name:22}{size:7.1f}{peak_megabytes(door.bot.process.pid):7}{reader:8}{charts:8}")


if __name__ == "__main__":
    main()
