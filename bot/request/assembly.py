"""Options, as typed or as compiled from sentences, to the fields of a request."""

from collections.abc import Mapping
from typing import Any, get_args

from bot.errors import InputError
from bot.request import bars, conditions, counts, options, quantities
from bot.request.metric_names import lead_metric
from bot.request.option_names import proper_value
from bot.request.option_table import CUTS, OPTIONS, Kind
from bot.request.request import Condition, Request, Shown, TableOptions, Typed
from bot.request.use_names import LONGEST_USE
from metrics import Rates
from metrics.records import replace
from metrics.results.listing import Listed

_AXES = ("actual", "predicted")
_RIVALS = (CUTS, ("predicted", "score"))  # each a way to say the same thing


def with_options(request: Request, given: Mapping[str, str]) -> Request:
    typed = _results(request, given)
    shown = _one_of(get_args(Shown), given.get("show"), "bad_show")
    filters = options.filters(given)
    required = bars.listed(given["require"]) if "require" in given else []
    return replace(
        request,
        use=given.get("use", "")[:LONGEST_USE] or None,
        typed=typed,
        table=_table_options(given, tuple(each for each in filters if not bars.is_bar(each))),
        cut=quantities.cut(given),
        cost=quantities.cost(given["cost"]) if "cost" in given else None,
        prevalence=quantities.prevalence(given["prevalence"]) if "prevalence" in given else None,
        metric=lead_metric(given["metric"]) if "metric" in given else None,
        require=bars.targets([*required, *filter(bars.is_bar, filters)]),
        baseline=given.get("baseline"),
        margin=bars.margin(given),
        show=shown,
        searches=_searches(given),
        listed=_one_of(get_args(Listed), given.get("list"), "bad_list"),
        top_k=quantities.top_k(given["top-k"]) if "top-k" in given else None,
        options=dict(given),
    )


def followed_by(earlier: Mapping[str, str], later: Mapping[str, str]) -> dict[str, str]:
    """The options after a later message, in which a new cut or choice of models replaces the old one."""
    replaced = {name for rivals in _RIVALS if any(map(later.get, rivals)) for name in rivals}
    found = merged({name: value for name, value in earlier.items() if name not in replaced}, later)
    if later.get("by") and "where" in found and "where" not in later:
        # A column that is filtered to one value would have no groups.
        found["where"] = conditions.without(found["where"], later["by"].split(","))
    return {name: value for name, value in found.items() if value}


def merged(weaker: Mapping[str, str], stronger: Mapping[str, str]) -> dict[str, str]:
    """Filters and bars add up, one to a column or metric. Any other value is replaced, and an empty one removed."""
    found = dict(weaker)
    for name, value in stronger.items():
        is_list = name in OPTIONS and OPTIONS[name].kind is Kind.CONDITIONS
        old = found.pop(name, None)  # so that the newest comes last
        found[name] = conditions.merged(old, value) if is_list and value and old else value
    return {name: value for name, value in found.items() if value}


def _results(request: Request, given: Mapping[str, str]) -> Typed:
    """The counts in the text, or else those of `counts=`, or else a test's rates."""
    results: Typed = tuple(each for each in request.typed if not isinstance(each, Rates))
    if "counts" in given and not results:
        results = counts.find(given["counts"]).results
        if not results:
            raise counts.not_four((given["counts"],))
    rates = quantities.rates(given)
    if rates and results:
        raise InputError("counts_and_rates")
    return (rates,) if rates else results


def _one_of(allowed: tuple[Any, ...], typed: str | None, refusal: str) -> Any:
    if typed is None:
        return None
    if proper_value(typed) not in allowed:
        raise InputError(refusal, value=typed)
    return proper_value(typed)


def _searches(given: Mapping[str, str]) -> bool:
    return proper_value(given.get("by", "")) == "auto"


def _table_options(given: Mapping[str, str], where: tuple[Condition, ...]) -> TableOptions:
    """An option with a field of its own name goes there as it is, or as a tuple if it is a list."""
    fields: dict[str, Any] = {}
    for name, value in given.items():
        if name in OPTIONS and name in TableOptions.__struct_fields__:
            is_list = OPTIONS[name].kind is Kind.LIST
            fields[name] = tuple(filter(None, map(str.strip, value.split(",")))) if is_list else value
    fields |= {
        "rows": _one_of(_AXES, given.get("rows"), "bad_rows"),
        "where": where,
        "by": None if _searches(given) else given.get("by"),
        "keeps_rows": _searches(given) or "list" in given,
    }
    return TableOptions(**fields)
