"""Every finding, declared once: its code, its rule, and what explains it away. The most serious comes first."""

from collections.abc import Callable
from typing import Any, Literal

from metrics.advice import rules
from metrics.advice.scored import Scored
from metrics.advice.too_few import too_few_rows
from metrics.records import Struct
from metrics.report import ModelReport
from metrics.results.advice import Finding

__all__ = ["BROKEN", "KINDS", "Scored", "find", "finding"]


class Kind(Struct, frozen=True):
    code: str
    rule: Callable[[Scored], rules.Found] | None = None  # None if it takes a rival to find it
    explained_by: tuple[str, ...] = ()  # it is dropped beside any of these
    # "first": shown only for the model that ranks first. "urgent": for any model, and above the scores.
    shown: Literal["first", "any", "urgent"] = "first"
    overturns: bool = False  # the scores cannot be read without it, so it shows even where there is no room
    casts_doubt: bool = False  # beside it, the reply does not say on what terms the model could be used


_PLAINLY_BROKEN = ("looks_reversed", "flags_everything", "flags_nothing")
# These say not to use the model as it stands.
BROKEN = (*_PLAINLY_BROKEN, "no_better_than_chance")

_BY_SEVERITY = (
    Kind("one_class", rules.one_class, shown="any", overturns=True),
    Kind("better_in_training", rules.better_in_training, shown="urgent"),
    Kind("looks_reversed", rules.looks_reversed, overturns=True),
    Kind("flags_everything", rules.flags_everything, overturns=True),
    Kind("flags_nothing", rules.flags_nothing, overturns=True),
    Kind("gives_up_partner", shown="any", overturns=True),
    Kind("lucky_cut", shown="any", overturns=True),
    Kind("unlike_samples", shown="any", overturns=True),
    Kind("target_unreachable", rules.target_unreachable, shown="any", overturns=True),
    Kind("no_better_than_chance", rules.no_better_than_chance, _PLAINLY_BROKEN, overturns=True),
    Kind("group_gap", rules.group_gap, shown="any", overturns=True, casts_doubt=True),
    Kind("too_perfect", rules.too_perfect, overturns=True, casts_doubt=True),
    Kind("too_few_rows", too_few_rows, casts_doubt=True),
    Kind("may_be_chance", rules.may_be_chance, (*BROKEN, "too_few_rows"), casts_doubt=True),
    Kind("confirm_positives", rules.confirm_positives, BROKEN, casts_doubt=True),
    Kind("partner_poor", rules.partner_poor, BROKEN),
    Kind("lead_weak", rules.lead_weak, BROKEN),
    Kind("favourite_answer", rules.favourite_answer),
    Kind("accuracy_misleads", rules.accuracy_misleads, ("looks_reversed",)),
    Kind("miscalibrated", rules.miscalibrated, ("looks_reversed", "no_better_than_chance")),
)
KINDS = {kind.code: kind for kind in _BY_SEVERITY}


def finding(code: str, model: ModelReport, values: dict[str, Any]) -> Finding:
    return Finding(code=code, severity=len(KINDS) - list(KINDS).index(code), model=model.name, values=values)


def find(scored: Scored) -> list[Finding]:
    found = [(kind, values) for kind in _BY_SEVERITY if kind.rule for values in kind.rule(scored)]
    codes = {kind.code for kind, _ in found}
    return [finding(kind.code, scored.model, values) for kind, values in found if codes.isdisjoint(kind.explained_by)]
