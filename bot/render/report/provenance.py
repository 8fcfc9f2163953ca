"""What it takes to get the same answer again."""

import hashlib
import shlex
from collections.abc import Sequence

from bot.reading import Frame, Upload
from bot.request.option_table import UNUSED
from bot.request.parser import spell
from bot.request.request import Request
from metrics.records import replace

Checksums = Sequence[tuple[str, str | None]]  # by name


def checksums(files: Sequence[Upload | Frame]) -> Checksums:
    """Each file's name and SHA-256. A frame has no bytes to take one of."""
    return [(file.name, checksum(file) if isinstance(file, Upload) else None) for file in files]


def command(request: Request, sources: Checksums, arrays: Sequence[str]) -> str:
    """A command, or a call if the rows were in memory. A pasted table is rows, so it is left out."""
    options = {name: value for name, value in request.options.items() if name not in (*arrays, UNUSED)}
    left_over = "" if "use" in options else request.words  # once a use is named, they change nothing
    words = spell(replace(request, words=left_over, pasted=None, options=options | {"lang": request.language}))
    if any(found is None for _, found in sources):
        return f"ask({', '.join([repr(words), '…', *(f'{name}=…' for name in arrays)])})"
    pieces = words.split()
    is_plain = shlex.join(pieces) == words
    return shlex.join(["confusion", *(name for name, _ in sources), *(pieces if is_plain else [words])])


def checksum(file: Upload) -> str:
    with file.path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
