"""A metric by any of its common names, in any language."""

import re
from functools import cache

from bot.errors import InputError
from bot.request.sentences.lexicon import any_of
from bot.wording.catalogue import LANGUAGES, section
from bot.wording.near_misses import closest
from metrics.measures.definitions import ALL_KEYS, RANKABLE


def known_metric(name: str) -> str | None:
    return _keys_by_name().get(_squash(name))


def metric_key(name: str) -> str:
    known = _keys_by_name()
    bare = re.sub(rf"(?i)\b(?:{any_of('around_names', 'of_a_metric')})\b", "", name)
    if key := known_metric(name) or known_metric(bare):
        return key
    near = closest(_squash(name), known)
    raise InputError("unknown_metric", value=name, closest=known[near] if near else "recall")


def lead_metric(name: str) -> str:
    key = metric_key(name)
    if key not in RANKABLE:
        raise InputError("metric_cannot_lead", value=name)
    return key


def _squash(name: str) -> str:
    return re.sub(r"[\W_]", "", re.sub(r"-\s*$", "minus", name.lower().replace("+", "plus")))


@cache
def _keys_by_name() -> dict[str, str]:
    return {
        _squash(name): key
        for key in ALL_KEYS
        for language in LANGUAGES
        for name in (key, section(language, "metrics")[key]["name"], *section(language, "explain")[key]["aliases"])
    }
