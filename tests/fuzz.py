"""Throw mangled text and tables at the bot for a while. Every outcome must be an answer, a question or a refusal.

As a program, it also tries texts at the length limit, and reports those that are slow to parse or to read as a table.

Run: python -m tests.fuzz [SECONDS] [SEED]
"""

import io
import random
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter
from contextlib import suppress
from pathlib import Path

from bot.answer import answer
from bot.errors import InputError, Question
from bot.reading import Upload, Uploads
from bot.render.as_json import answer_json, error_json
from bot.render.blocks import preview
from bot.render.markdown import markdown
from bot.render.report import page
from bot.reply.failures import failure_reply
from bot.request import options
from bot.request.parser import parse, spell
from bot.request.request import Request
from bot.request.use_cases import UseCases
from tests.fuzz_shapes import some_shape
from tests.long_texts import long_text
from tests.samples import table
from tests.tables.test_formats import SAME_AS_CLEAN

SLOW_SECONDS = {"text": 0.2, "table": 1.0}  # of processor time; a table is also scored and worded
HEADERS = (
    "actual,label,y,target,pred,pred_b,prediction,score,prob_1,p0,prob_a,confidence,result,g,count,,0,1,a,Total".split(
        ","
    )
)
CELLS = [
    ["0", "1"],
    ["0", "1", "2"],
    ["a", "b"],
    ["a", "b", "c", "??"],
    ["yes", "no"],
    ["spam", "ham"],
    ["0"],
    ["1"],
    ["5", "17", "300"],
]
STRUCTURE = {
    "split": ["train", "test", "test", "val"],
    "is_train": ["0", "1"],
    "fold": ["0", "1", "2"],
    "seed": ["1", "2"],
    "model": ["lr", "rf"],
    "task": ["x", "y"],
    "sample_weight": ["0.5", "1", "7"],
    "patient_id": ["p1", "p2", "p3", "p4"],
    "id": list(map(str, range(30))),
}
CONFIRMING = {"which_class_columns", "which_to_find"}  # may offer one reading, to be confirmed
NOT_DATA = {"title_skipped", "footer_skipped", "under_header_skipped", "no_header", "has_counts"}
ODD = [
    "",
    " ",
    "NA",
    "nan",
    "inf",
    "1e308",
    "-1e308",
    "0.5",
    "-3",
    '"',
    "1,5",
    "50%",
    "[0.2,0.8]",
    "(rest)",
    "٣",
    "²",
    "\0",
    "<!here>",
]
VALUES = [
    *HEADERS,
    *ODD,
    "2",
    "3",
    "best",
    "90%",
    "100%",
    "0%",
    "5:1",
    "a:b",
    "0:1,1:0",
    "id",
    "auc",
    "ap",
    "mcc",
    "lr+",
    "macro_f1",
]
WORDS = [
    "4 2 1 3",
    "0 0 0 1",
    "[[1,2],[3,4]]",
    "[[0,0,0],[0,0,0],[0,1,0]]",
    "vs",
    "tp=1",
    "fn 2",
    "spam",
    "dropout",
    "drug test",
    "not",
    "explain",
    "```",
    "\n",
]
USUAL = [
    "positive=1",
    "positive=a",
    "by=g",
    "threshold=best",
    "cost=3",
    "prevalence=2%",
    "top=2",
    "min-precision=90%",
    "lang=id",
    "drug test",
    "rows=actual",
    "actual=1",
    "score=2,3",
    "g=1",
    "where=g!=a",
    "split=all",
    "model=g",
    "subject=g",
]


def some_table(dice):
    """The file, and how many rows of data it has, where that is plain."""
    if dice.random() < 0.3:
        seed = dice.choice(list(SAME_AS_CLEAN.values()))
        content = bytearray(seed if isinstance(seed, bytes) else seed.encode())
        for _ in range(dice.randint(0, 4)):
            at = dice.randrange(len(content) + 1)
            content[at : at + dice.choice([0, 1, 1, 20])] = dice.choice(
                [dice.choice(ODD).encode(), dice.randbytes(1), b"\n"]
            )
        return bytes(content), None
    rows, labels, oddness = dice.choice([1, 2, 3, 4, 12, 40]), dice.choice(CELLS), dice.choice([0, 0, 0.05, 0.3])

    def column(name):
        is_score = dice.random() < (0.85 if name.startswith(("pro", "p0", "sc", "conf")) else 0.1)
        usual = (
            [round(dice.random(), 1) for _ in range(5)]
            if is_score
            else labels
            if dice.random() < 0.8
            else dice.choice(CELLS)
        )
        return [dice.choice(ODD if dice.random() < oddness else usual) for _ in range(rows)]

    names = ["actual", "g", dice.choice(["pred", "prob_1"])] * (dice.random() < 0.7)
    names += dice.sample(HEADERS, dice.randint(0 if names else 1, 3))
    columns, separator = {name: column(name) for name in names}, dice.choice(",,,;\t ")
    for name in dice.sample(list(STRUCTURE), dice.choice([0, 0, 1, 2, 3])):
        columns[name] = [dice.choice(ODD if dice.random() < oddness else STRUCTURE[name]) for _ in range(rows)]
    lines = [list(map(str, line)) for line in zip(*columns.values(), strict=True)]
    is_plain = separator != " " and not any('"' in cell or "\0" in cell for line in lines for cell in line)
    filled = sum(any(cell.strip() for cell in line) for line in lines)
    return table(columns, separator).encode(), filled if is_plain else None


def some_text(dice, *, has_table):
    pieces = [dice.choice(USUAL if has_table else WORDS + USUAL) for _ in range(dice.choice([0, 0, 0, 1, 1, 2, 3]))]
    pieces += [f"{dice.choice(options.NAMES)}={dice.choice(VALUES)}" for _ in range(dice.choice([0, 0, 0, 0, 1, 2]))]
    return " ".join(pieces + ([] if has_table else dice.sample(WORDS + ODD, dice.randint(0, 2))))


def some_request(dice):
    """Its text, its files, and the rows of data that they hold, where that is plain."""
    if dice.random() < 0.35:
        content, rows, text = some_shape(dice, ODD)
        return (text, [content], rows) if dice.random() < 0.9 else (text, [content, some_shape(dice, ODD)[0]], None)
    tables = [some_table(dice) for _ in range(dice.choice([0, 0, 0, 1, 1, 1, 1, 1, 1, 2]))]
    contents, rows = [content for content, _ in tables], tables[0][1] if len(tables) == 1 else None
    return some_text(dice, has_table=bool(tables)), contents, rows


def check_list(found):
    """A list has a line for each row that it counts, and mistakes number what the matrix says."""
    listing, models = found.rows.listing, found.wording.report.models if found.wording else []
    if "has_counts" not in {note.code for each in found.readings.values() for note in each.notes}:
        assert found.rows.frame.height == listing.total
    model = next((each for each in models if each.name == listing.model), None)
    if listing.kind == "mistakes" and model.counts and not model.sampling:
        assert listing.total == model.counts.fp + model.counts.fn
    found.rows.write_csv(io.BytesIO())


def check_numbers(found, rows):
    """Rows used and left out add up to the file's, and no model has more than were used."""
    report, readings = found.wording.report, list(found.readings.values())
    if len(readings) == 1 and readings[0].actual:
        assert all(0 < model.rows <= report.rows.used for model in report.models)
        if rows is not None and NOT_DATA.isdisjoint(note.code for note in readings[0].notes):
            assert report.rows.used + report.rows.left_out == rows


def outcome(text, contents, folder, rows=None):
    uploads = [Upload(f"f{number}", folder / str(number)) for number in range(len(contents))]
    for upload, content in zip(uploads, contents, strict=True):
        upload.path.write_bytes(content)
    try:
        request = parse(text, "en")
        assert parse(spell(request), "en").typed == request.typed
        found = answer(
            request,
            UseCases.load(),
            Uploads(uploads, folder, 10**7),
            everything=len(text) % 2,
        )
    except InputError as error:
        assert error_json(error, Request("id"))
        assert rows is None or error.code != "damaged_file"  # which would hide a fault in a query
        assert (
            not isinstance(error, Question)
            or len(set(error.choices)) != 1
            or error.code in CONFIRMING
            or error.option == "counts"
        )
        return failure_reply(error, "en").kind
    assert answer_json(found) and preview(found.reply, request)
    if found.rows:
        check_list(found)
    if found.wording:
        assert page(found) and markdown(found.reply, found.outcome)
        check_numbers(found, rows)
    return "answer"


def fuzz(seed, keep_going):
    """The outcomes, and one input for each place that crashed."""
    dice, outcomes, crashes = random.Random(seed), Counter(), {}
    while keep_going(outcomes.total()):
        text, contents, rows = some_request(dice)
        try:
            with (
                tempfile.TemporaryDirectory() as folder,
                warnings.catch_warnings(action="error", category=RuntimeWarning),
            ):
                outcomes[outcome(text, contents, Path(folder), rows)] += 1
        except Exception as crash:
            outcomes["crash"] += 1
            frames = [
                frame for frame in traceback.extract_tb(crash.__traceback__) if "site-packages" not in frame.filename
            ]
            crashes.setdefault(
                f"{Path(frames[-1].filename).name}:{frames[-1].lineno}", (repr(crash)[:200], text, contents)
            )
    return outcomes, crashes


def slow_inputs(seed, keep_going):
    dice = random.Random(seed)
    while keep_going():
        text = long_text(dice)
        with tempfile.TemporaryDirectory() as folder:
            for kind, limit in SLOW_SECONDS.items():
                start = time.process_time()
                with suppress(InputError):
                    parse(text, "en") if kind == "text" else outcome("", [text.encode()], Path(folder))
                if (spent := time.process_time() - start) > limit:
                    yield f"slow {kind}, {spent:.2f} s: {text[:60]!r} … {text[-20:]!r}"


if __name__ == "__main__":
    seconds, seed = [*map(int, sys.argv[1:]), 60, 0][0], [*map(int, sys.argv[2:]), 0][0]
    end = time.monotonic() + seconds
    outcomes, crashes = fuzz(seed, lambda _: time.monotonic() < end - seconds / 3)
    slow = list(slow_inputs(seed, lambda: time.monotonic() < end))
    print(dict(outcomes), *(f"{place} {found}" for place, found in crashes.items()), *slow, sep="\n")
    sys.exit(bool(crashes or slow))
