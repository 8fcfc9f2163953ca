"""How long a sentence takes to become options: `python -m benchmarks.sentences`."""

import time
from contextlib import suppress
from statistics import median

from bot.errors import InputError
from bot.limits import MAX_TEXT_CHARACTERS
from bot.request.language import language_of
from bot.request.parser import parse
from bot.request.sentences.message import ColumnNames
from bot.request.understanding import understand
from bot.request.use_cases import UseCases

COLUMNS = [
    ColumnNames("campus", ["North", "South"], ["campus"]),
    ColumnNames("outcome", ["left", "stayed"], is_truth=True),
    ColumnNames("risk", is_model=True, is_score=True, is_numeric=True),
]
USUAL = {
    "a target and a filter": ("we need to catch 85% of dropouts, North campus only please", COLUMNS),
    "counts and a cost": ("tp 61 fp 24 fn 9 tn 706, kelewat satu 4x lebih parah daripada salah panggil", None),
    "a story": ("Of 800 staff, 31 tested positive. The lab confirmed 22 of them, and the test missed 3 users.", None),
    "a question": ("apa sih bedanya spesifisitas sama presisi?", None),
}
REPEATED = ("missed 5, ", "90% recall ", "North ", "not spam ", "a ")
RUNS = 25


def milliseconds(text: str, columns: list[ColumnNames] | None, runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        with suppress(InputError):
            understand(parse(text, language_of(text, "en")), UseCases.load(), columns)
        times.append(time.perf_counter() - start)
    return 1000 * median(times)


def main() -> None:
    for name, (text, columns) in USUAL.items():
        print(f"{name}: {milliseconds(text, columns, RUNS):.1f} ms")
    for length in (1_000, 10_000, MAX_TEXT_CHARACTERS):
        slowest = max(milliseconds(piece * (length // len(piece)), COLUMNS, 3) for piece in REPEATED)
        print(f"the slowest of {length:,} characters: {slowest:.0f} ms")


if __name__ == "__main__":
    main()
