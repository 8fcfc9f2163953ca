"""Which language to reply in."""

import re

from bot.errors import InputError
from bot.request.option_names import any_name_of
from bot.request.sentences.cues import Cue
from bot.request.sentences.spoken import spoken_in
from bot.request.sentences.tokenising import tokenise
from bot.wording.catalogue import LANGUAGES, section

GUESSED = "-auto"  # after a code: nobody asked for this language, so a later message may change it
LONGEST_SEARCHED = 500  # characters, for a language that is asked for in words
_OPTION = re.compile(rf"\b(?:{any_name_of('lang')})[*_]?\s*=\s*[\"“*_]?([^\W_]+)", re.IGNORECASE)
# Column names, labels and pasted rows say nothing about the language that the person reads.
_VALUE = r"""=(?:\s*+"[^"]*+"|\s*+“[^“”]*+”|'[^']*+'|\S*)"""
_NOT_PROSE = re.compile(rf"```.*?(?:```|\Z)|(?<![\w-])[\w-]{{0,60}}+{_VALUE}|{_VALUE}", re.DOTALL)


def language_of(text: str, default: str) -> str:
    """The language that is asked for, or else the one that the text is clearly in, or else the default."""
    if (option := _OPTION.search(text)) and (code := _code(option[1])):
        return code
    prose = _NOT_PROSE.sub(" ", text[:20_000])
    return asked_for(prose, default) or spoken_in(prose, default)


def asked_for(prose: str, default: str) -> str | None:
    """A language's name asks for it if it stands alone or beside a word such as "in", and is not ruled out."""
    prose = prose[:LONGEST_SEARCHED]
    if not any(name in prose.lower() for code in LANGUAGES for name in _names(code)):
        return None  # which spares most texts the grammar's words
    tokens = tokenise(prose, default)
    for token in (each for each in tokens if each.entry.language):
        before, after = tokens.before(token, 1), tokens.clause_of(token).after(token, 1)
        is_ruled_out = tokens.clause_of(token).before(token, 3).has(Cue.NOT, Cue.EXCEPT)
        is_asked = before.has(Cue.LANGUAGE) or after.has(Cue.LANGUAGE) or len(tokens) == 1
        if is_asked and not is_ruled_out:
            return token.entry.language
    return None


def language_code(name: str) -> str:
    if code := _code(name):
        return code
    raise InputError("unknown_language", value=name, known=[f"lang={code}" for code in LANGUAGES])


def _code(name: str) -> str | None:
    name = re.split("[-_]", name.lower())[0]
    return next((code for code in LANGUAGES if name in (code, *_names(code))), None)


def _names(code: str) -> list[str]:
    names: list[str] = section(code, "language")["called"]
    return names
