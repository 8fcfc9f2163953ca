"""Which language to reply in."""

import re
from functools import cache

from bot.errors import InputError
from bot.request.sentences.cues import Cue
from bot.request.sentences.lexicon import stems_of, vocabulary
from bot.request.sentences.tokenising import tokenise
from bot.wording.catalogue import LANGUAGES, section

GUESSED = "-auto"  # after a code: nobody asked for this language, so a later message may change it
MOST_WORDS = 200
_ASKED = re.compile(r"\b(?:lang|language|bahasa)[*_]?\s*=\s*[\"“*_]?([^\W_]+)", re.IGNORECASE)
# Column names, labels and pasted rows say nothing about the language that the person reads.
_NOT_PROSE = re.compile(r'```.*?(?:```|\Z)|=\s*"[^"]*"|(?<![\w-])[\w-]{0,60}+=\S*|=\S*', re.DOTALL)


def language_of(text: str, default: str) -> str:
    """The language that is asked for, or else the one that the text is clearly in, or else the default."""
    if (asked := _ASKED.search(text)) and (code := _code(asked[1])):
        return code
    prose = _NOT_PROSE.sub(" ", text[:20_000])
    return asked_for(prose[:500]) or spoken_in(prose, default)


def spoken_in(prose: str, default: str) -> str:
    words = list(dict.fromkeys(re.findall(r"[^\W\d_]{2,}+", prose.lower())))[:MOST_WORDS]
    votes = {code: sum(_is_telling(word, code) for word in words) for code in LANGUAGES}
    marks = re.search(r"(?<![\d.,])(?:0,\d{1,2}(?![\d,])|\d{1,2},\d{1,2}%)", prose[:2_000])
    # With no word to go by, a decimal comma tells.
    fits = {code: bool(marks) and section(code, "language")["marks"]["decimal"] == "," for code in LANGUAGES}
    return max(LANGUAGES, key=lambda code: (votes[code], fits[code], code == default))


def asked_for(prose: str) -> str | None:
    """As in "pakai bahasa Indonesia" or "in English, please", but not in "Indonesian students"."""
    if not any(
        re.search(rf"(?i)\b{name}", prose) for code in LANGUAGES for name in section(code, "language")["called"]
    ):
        return None
    tokens = tokenise(prose, LANGUAGES[0])
    for token in (each for each in tokens if each.entry.language):
        before, after = tokens.before(token, 1), tokens.clause_of(token).after(token, 1)
        is_refused = tokens.clause_of(token).before(token, 3).has(Cue.NOT, Cue.EXCEPT)
        is_asked = before.has(Cue.LANGUAGE) or after.has(Cue.LANGUAGE) or len(tokens) == 1
        if is_asked and not is_refused:
            return token.entry.language
    return None


def language_code(name: str) -> str:
    if code := _code(name):
        return code
    raise InputError("unknown_language", value=name, known=[f"lang={code}" for code in LANGUAGES])


def _is_telling(word: str, language: str) -> bool:
    """A language whose terms others borrow is told only by its markers; any other by every word that is its own."""
    about = section(language, "language")
    if word in _markers(language) or about["lends_words"]:
        return word in _markers(language)
    if any(word in vocabulary(code) for code in LANGUAGES if code != language):
        return False
    stems = (stem for stem in stems_of(word, language) if len(stem) > 3)
    is_inflected = word.endswith(tuple(about["endings"])) and len(word) > 5
    return is_inflected or (len(word) > 2 and any(each in vocabulary(language) for each in (word, *stems)))


@cache
def _markers(language: str) -> frozenset[str]:
    return frozenset(section(language, "language")["markers"])


def _code(name: str) -> str | None:
    name = re.split("[-_]", name.lower())[0]
    return next((code for code in LANGUAGES if name in (code, *section(code, "language")["called"])), None)
