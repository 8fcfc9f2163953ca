"""Whole answers, whose rows and buttons the JSON does not hold."""

import csv
import io
import tempfile
from functools import cache
from pathlib import Path

from bot.answer import answer
from bot.reading import Upload, Uploads
from bot.render.terminal import as_text
from bot.request.parser import parse
from bot.request.use_cases import UseCases
from tests.samples import table

use_cases = cache(UseCases.load)


def answered(text, *tables, changes=None, **named):
    """Each table is its text, or its columns."""
    files = {f"file{i}.csv": each for i, each in enumerate(tables)} | {f"{name}.csv": named[name] for name in named}
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes((content if isinstance(content, str) else table(content)).encode())
        uploads = Uploads([Upload(name, Path(folder, name)) for name in files], Path(folder), 10**9)
        return answer(parse(text, "en", changes), use_cases(), uploads)


def words(found):
    return " ".join(as_text(found.reply).split())


def saved(found):
    stream = io.BytesIO()
    found.rows.write_csv(stream)
    return stream.getvalue()


def lines(found):
    return list(csv.DictReader(io.StringIO(saved(found).decode("utf-8-sig"), newline="")))


def ids(found):
    return [line["id"] for line in lines(found)]


def step(found, start):
    return next(each.changes for each in found.reply.steps if each.label.startswith(start))
