"""Time every feature through every door and against peers, on fresh data, and judge the targets.

Each result goes to standard error as it comes, and the tables go to standard output at the end, or on Ctrl-C.
"""

import argparse
import os
import platform
import secrets
import sys
from contextlib import ExitStack
from dataclasses import replace

from benchmarks.speed import tables
from benchmarks.speed.features import DOORS, FEATURES, USUAL_ROWS
from benchmarks.speed.races import RACES
from benchmarks.speed.session import Session


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=["races", *DOORS], default=["races", *DOORS])
    parser.add_argument("--features", nargs="+", default=[""], metavar="WORDS", help="those whose names hold these")
    parser.add_argument("--rows", type=int, nargs="+", help="for every door; no race is run on more than the largest")
    parser.add_argument("--seconds", type=float, default=2, help="how long to go on repeating each measurement")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="fresh data unless given")
    asked = parser.parse_args()
    asked.features = [name for name in FEATURES if any(words in name for words in asked.features)]
    if not asked.features:
        parser.error(f"no such feature. Choose from: {'; '.join(FEATURES)}")
    return asked


def main() -> int:
    asked = arguments()
    races = [race for race in RACES if race.feature in asked.features and "races" in asked.only]
    columns = [(door, rows) for door in DOORS if door in asked.only for rows in asked.rows or USUAL_ROWS[door]]
    with ExitStack() as stack:
        session = Session(asked.seed, asked.seconds, stack)
        try:
            for race in races:
                session.race(replace(race, rows=min(race.rows, max(asked.rows or [race.rows]))))
            for door, rows in sorted(columns, key=lambda column: column[1]):  # the quick ones first
                for name in (name for name in asked.features if door in FEATURES[name].doors):
                    session.time(name, min(rows, FEATURES[name].most_rows), door)
        except KeyboardInterrupt:
            session.failures.append("everything after an interruption")

    print(f"Seed {asked.seed}, Python {platform.python_version()}, {os.cpu_count()} cores.")
    print(tables.targets(session.figures))
    if races:
        print(tables.races(session.figures))
    if columns:
        print(tables.features(session.figures, asked.features, columns))
    for name in session.failures:
        print(f"\nFailed: {name}")
    return 1 if session.failures else 0


if __name__ == "__main__":
    sys.exit(main())
