"""The one call."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from bot import local_files
from bot.answer import answer
from bot.errors import InputError
from bot.python.answered import Answered, AskError
from bot.python.pasted import as_pasted
from bot.reading import Frame, Upload, Uploads
from bot.request.language import language_of
from bot.request.parser import parse
from bot.request.quoting import QUOTATION
from bot.request.request import Request
from bot.settings import Preferences
from metrics.records import replace

if TYPE_CHECKING:
    from bot.render.report.provenance import Checksums

_WORD = re.compile(rf"(?>(?:{QUOTATION}|\S)+)")
NOWHERE = Path(os.devnull)  # as a folder for temporary files, it takes none


def ask(
    words: object = "",
    /,
    *data: object,
    actual: object = None,
    predicted: object = None,
    score: object = None,
    multilabel: bool = False,
    everything: bool = False,
) -> Answered:
    """Answer the same words as in Slack, about frames, files or arrays.

        ask("churn by=platform", frame)
        ask("spam require=precision:95%", actual=y, predicted=labels, score=chances)

    `data` is pandas or Polars frames, Arrow tables or paths. `actual`, `predicted` and `score` are lists, arrays or
    series, or the names of columns; for several models, a dict of them by name. `multilabel` says that each row of
    `actual` is one case and not a batch, where that is unclear. `everything` shows every metric, class, group and
    finding. A question or a refusal raises `AskError`, which says what to add.
    """
    text, data = _words_and_data((words, *data))
    if "--all" in text.split():  # which is how a reply says to ask for more
        text, everything = text.replace("--all", ""), True
    given = {"actual": actual, "predicted": predicted, "score": score}
    roles = {option: value for option, value in given.items() if value is not None}
    language = language_of(text, "en")
    try:
        preferences = Preferences.from_environment()
        language = language_of(text, preferences.confusion_lang)
        request = parse(text, language)
        sources: Sequence[str | Frame] = ()
        if data or roles:
            from bot.python import inputs  # Polars, which typed numbers do without

            if twice := roles.keys() & request.options.keys():
                raise InputError("option_twice", name=min(twice))
            sources, columns = inputs.gather(data, roles, multilabel=multilabel)
            request = parse(text, language, columns)
        with ExitStack() as stack:
            uploads = _uploads(sources, request, preferences, stack)
            found = answer(request, preferences.use_cases(), uploads, everything=everything)
            arrays = [option for option, value in roles.items() if not isinstance(value, str)]
            return Answered(found, _checksums_later(uploads.files if uploads else ()), arrays)
    except InputError as error:
        raise AskError.of(error, language) from None


def _words_and_data(arguments: tuple[object, ...]) -> tuple[str, tuple[object, ...]]:
    """The words come first, last or not at all. Results that are already counted become part of them."""
    first, last = arguments[0], arguments[-1]
    if isinstance(first, str):
        words, data = first, arguments[1:]
    elif isinstance(last, str) and not _is_a_file(last):
        words, data = last, arguments[:-1]
    else:
        words, data = "", arguments
    if not data:
        return _without_files(words)
    if len(data) == 1 and (pasted := as_pasted(data[0])):
        return f"{words}\n{pasted}", ()
    return words, data


def _is_a_file(text: str) -> bool:
    return bool(local_files.FILE_NAME.fullmatch(text)) or os.path.exists(text)  # noqa: PTH110, as below


def _without_files(words: str) -> tuple[str, tuple[object, ...]]:
    """As in a shell, the words may name files. A pasted table's cells and a quoted value name none."""
    if "\n" in words:
        return words, ()
    if local_files.FILE_NAME.fullmatch(words) and os.path.isfile(words):  # noqa: PTH113, which a long name cannot upset
        return "", (words,)
    pieces = _WORD.findall(words)
    files = tuple(filter(local_files.FILE_NAME.fullmatch, pieces))
    return " ".join(each for each in pieces if each not in files), files


def _uploads(
    sources: Sequence[str | Frame], request: Request, preferences: Preferences, stack: ExitStack
) -> Uploads | None:
    if not (sources or request.pasted):
        return None
    paths = local_files.with_baseline([each for each in sources if isinstance(each, str)], request.baseline)
    if not (paths or request.pasted):
        return Uploads([each for each in sources if isinstance(each, Frame)], NOWHERE, preferences.max_bytes)
    opened = local_files.opened(paths, preferences.max_bytes, stack)
    files = iter(opened.files)
    in_order = [each if isinstance(each, Frame) else next(files) for each in sources]
    return replace(opened, files=[*in_order, *files])


def _checksums_later(files: Sequence[Upload | Frame]) -> Callable[[], "Checksums"]:
    """Few callers save a report, so files are hashed only then, and must not have changed since they were read."""
    names = [file.name for file in files]
    stamps = {place: (file, _stamp(file)) for place, file in enumerate(files) if isinstance(file, Upload)}

    def checksums() -> "Checksums":
        from bot.render.report.provenance import checksum

        if changed := [file.name for file, stamp in stamps.values() if _stamp(file) != stamp]:
            raise InputError("changed_since", name=changed[0])
        return [(name, checksum(stamps[place][0]) if place in stamps else None) for place, name in enumerate(names)]

    return checksums


def _stamp(file: Upload) -> tuple[int, int] | None:
    try:
        found = file.path.stat()
    except OSError:
        return None
    return found.st_size, found.st_mtime_ns
