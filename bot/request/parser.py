"""Putting the pieces of the grammar together."""

import re
from collections.abc import Mapping
from typing import Any, Literal, get_args

from bot.errors import InputError
from bot.limits import MAX_TEXT_CHARACTERS
from bot.request import bars, counts, options, pasting, quantities
from bot.request.language import language_code
from bot.request.metric_names import lead_metric
from bot.request.option_table import OPTIONS, Kind
from bot.request.request import Condition, Request, TableOptions
from metrics import Counts, Rates
from metrics.results.listing import Listed

_HELP = re.compile(r"\W*+(?:help|bantuan|tolong)\W*+|[^\w?]*+\?\W*+", re.IGNORECASE)
_EXPLAIN = re.compile(r"[\s,]*(?:explain|jelaskan|what is|what's|apa itu)\b(.*)", re.IGNORECASE | re.DOTALL)
_WITHOUT_EQUALS = re.compile(
    r"\b(cost|biaya|threshold|ambang|prevalence|prevalensi|min[-_]\w+)(?::\s*|\s+)[\d.,]+%?(?!\s*\d|[\d.,])"
    r"|\b(actual|predicted|positive|by|lang|sheet|ignore|where):\S|\b(where) [\w-]{1,60}:\S",
    re.IGNORECASE,
)
_AXES = {"actual": "actual", "aktual": "actual", "predicted": "predicted", "prediksi": "predicted"}
_SHOWN: dict[str, Literal["working", "charts"]] = {
    "working": "working",
    "perhitungan": "working",
    "charts": "charts",
    "grafik": "charts",
}
_LISTED: dict[str, Listed] = {
    **{kind: kind for kind in get_args(Listed)},
    "kesalahan": "mistakes",
    "terlewat": "misses",
    "alarm_palsu": "false_alarms",
    "ditandai": "flagged",
}
_AUTO = ("auto", "otomatis")
LONGEST_WORDS = 500


def parse(text: str, language: str, changes: Mapping[str, str] | None = None) -> Request:
    """`changes` overrides the options in the text, and an empty value removes one."""
    if len(text) > MAX_TEXT_CHARACTERS:
        raise InputError("text_too_long", most=MAX_TEXT_CHARACTERS)
    text, pasted = pasting.take_table(text)
    text, typed_options = options.take(pasting.plain(text))
    given = {name: value for name, value in {**typed_options, **(changes or {})}.items() if value}
    if "lang" in given:
        language = language_code(given["lang"])

    if (
        (spaced := _WITHOUT_EQUALS.search(text))
        and (name := options.proper_name(spaced[spaced.lastindex or 0]))
        and not counts.is_named(text)
    ):
        raise InputError("option_without_equals", name=name)
    if _HELP.fullmatch(text):
        return Request(language, "help")
    found = counts.find(text)
    rates = quantities.rates(given)
    if (asked := _EXPLAIN.fullmatch(text)) and not (found.results or rates or pasted):
        return Request(language, "explain", words=" ".join(asked[1].split()).strip(" ,?.")[:LONGEST_WORDS])
    if rates and found.results:
        raise InputError("counts_and_rates")
    if "show" in given and given["show"].lower() not in _SHOWN:
        raise InputError("bad_show", value=given["show"])
    filters = options.filters(given)
    required = bars.listed(given["require"]) if "require" in given else []
    return Request(
        language,
        words=found.words[:LONGEST_WORDS],
        use=given.get("use", "")[:LONGEST_WORDS] or None,
        typed=(rates,) if rates else found.results,
        names=found.names,
        loose_numbers=found.loose_numbers,
        pasted=pasted,
        table=_table_options(given, tuple(each for each in filters if not bars.is_bar(each))),
        cut=quantities.cut(given),
        cost=quantities.cost(given["cost"]) if "cost" in given else None,
        prevalence=quantities.prevalence(given["prevalence"]) if "prevalence" in given else None,
        metric=lead_metric(given["metric"]) if "metric" in given else None,
        require=bars.targets([*required, *filter(bars.is_bar, filters)]),
        baseline=given.get("baseline"),
        margin=bars.margin(given),
        show=_SHOWN.get(given.get("show", "").lower()),
        searches=given.get("by", "").lower() in _AUTO,
        listed=_listed(given["list"]) if "list" in given else None,
        top_k=quantities.top_k(given["top-k"]) if "top-k" in given else None,
        options=given,
    )


def spell(request: Request) -> str:
    """A short text that parses back to the same request."""
    typed = [
        " ".join(f"{key}={getattr(each, key)}" for key in counts.ORDER)
        if isinstance(each, Counts)
        else str([list(row) for row in each])
        for each in request.typed
        if not isinstance(each, Rates)
    ]
    if request.names:
        typed = [f"{name}: {each}" for name, each in zip(request.names, typed, strict=True)]
    words = f"{request.words}," if request.names and request.words else request.words
    written = [options.write(name, value) for name, value in {**request.options, "lang": request.language}.items()]
    action = "" if request.action == "score" else request.action
    table = f"```\n{request.pasted}\n```" if request.pasted else ""
    parts = [action, words, " vs ".join(typed), *written, *request.loose_numbers, table]
    return " ".join(part for part in parts if part)


def _listed(text: str) -> Listed:
    if (kind := _LISTED.get(text.lower().replace("-", "_"))) is None:
        raise InputError("bad_list", value=text)
    return kind


def _table_options(given: Mapping[str, str], where: tuple[Condition, ...]) -> TableOptions:
    if "rows" in given and given["rows"].lower() not in _AXES:
        raise InputError("bad_rows", value=given["rows"])
    fields: dict[str, Any] = {}
    for name, value in given.items():
        if name in OPTIONS and name in TableOptions.__dataclass_fields__:
            is_list = OPTIONS[name].kind is Kind.LIST
            fields[name] = tuple(filter(None, map(str.strip, value.split(",")))) if is_list else value
    fields |= {"rows": _AXES.get(given.get("rows", "").lower()), "where": where}
    if given.get("by", "").lower() in _AUTO:
        fields["by"] = None
    fields["keeps_rows"] = "list" in given or given.get("by", "").lower() in _AUTO
    return TableOptions(**fields)
