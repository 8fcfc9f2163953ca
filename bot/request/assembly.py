"""Options, as typed or as compiled from sentences, to the fields of a request."""

from collections.abc import Mapping
from typing import Any, Literal, get_args

from bot.errors import InputError
from bot.request import bars, conditions, counts, options, quantities
from bot.request.metric_names import lead_metric
from bot.request.option_table import CUTS, OPTIONS, Kind
from bot.request.request import Condition, Request, TableOptions
from bot.request.use_names import LONGEST_USE
from metrics import Rates
from metrics.records import replace
from metrics.results.listing import Listed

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
_MODELS = ("predicted", "score")


def with_options(request: Request, given: Mapping[str, str]) -> Request:
    results = tuple(each for each in request.typed if not isinstance(each, Rates))
    if "counts" in given and not results:
        results = counts.find(given["counts"]).results
    if "counts" in given and not results:
        raise counts.not_four((given["counts"],))
    rates = quantities.rates(given)
    if rates and results:
        raise InputError("counts_and_rates")
    if "show" in given and given["show"].lower() not in _SHOWN:
        raise InputError("bad_show", value=given["show"])
    filters = options.filters(given)
    required = bars.listed(given["require"]) if "require" in given else []
    return replace(
        request,
        use=given.get("use", "")[:LONGEST_USE] or None,
        typed=(rates,) if rates else results,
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
        options=dict(given),
    )


def changed(earlier: Mapping[str, str], later: Mapping[str, str], *, is_same_message: bool = False) -> dict[str, str]:
    """A new cut or choice of models replaces the old one. Filters and bars add up, one to a column or metric."""
    found = dict(earlier)
    is_set = {name for name, value in later.items() if value}
    for rivals in () if is_same_message else (CUTS, _MODELS):
        if is_set.intersection(rivals):
            found = {name: value for name, value in found.items() if name not in rivals}
    for name, value in later.items():
        is_list = name in OPTIONS and OPTIONS[name].kind is Kind.CONDITIONS
        old = found.pop(name, None)  # so that the newest comes last
        found[name] = conditions.merged(old, value) if is_list and value and old else value
    if "by" in is_set and "where" in found and not (is_same_message or "where" in later):
        # A column that is filtered to one value would have no groups.
        found["where"] = conditions.without(found["where"], later["by"].split(","))
    return {name: value for name, value in found.items() if value}


def _listed(text: str) -> Listed:
    if (kind := _LISTED.get(text.lower().replace("-", "_"))) is None:
        raise InputError("bad_list", value=text)
    return kind


def _table_options(given: Mapping[str, str], where: tuple[Condition, ...]) -> TableOptions:
    if "rows" in given and given["rows"].lower() not in _AXES:
        raise InputError("bad_rows", value=given["rows"])
    fields: dict[str, Any] = {}
    for name, value in given.items():
        if name in OPTIONS and name in TableOptions.__struct_fields__:
            is_list = OPTIONS[name].kind is Kind.LIST
            fields[name] = tuple(filter(None, map(str.strip, value.split(",")))) if is_list else value
    searches = given.get("by", "").lower() in _AUTO
    fields |= {"rows": _AXES.get(given.get("rows", "").lower()), "where": where}
    fields |= {"by": None if searches else given.get("by"), "keeps_rows": searches or "list" in given}
    return TableOptions(**fields)
