"""Which metric leads, how the models rank, and what to beware of."""

from typing import Any

from pydantic import Field

from metrics.values import Frozen, Metrics


class Finding(Frozen):
    code: str
    severity: int
    model: str
    values: dict[str, Any]
    text: str | None = None  # for the caller to fill in


class Lead(Frozen):
    key: str
    partner: str | None
    basis: str  # the code of the reason why this metric leads
    group_metrics: list[str] = Field(default=[], exclude=True)  # the shares on which groups are compared


class Advice(Frozen):
    use_case: str | None
    lead: str
    partner: str | None
    basis: str
    group_metrics: list[str] = Field(default=[], exclude=True)
    compared_on: str | None = None
    standings: Metrics | None = None  # each model on what it is compared on, or each task on its lead
    tasks: dict[str, Lead] | None = None  # where the models are not rivals, the lead of each, weakest first
    ranking: list[str]  # tasks stay in the order given
    set_aside: list[str]  # models that cannot win, whatever their score; a finding says why
    findings: list[Finding]
