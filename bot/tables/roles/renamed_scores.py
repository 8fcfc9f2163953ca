"""Which class a score is about once rename= has given the classes new names."""

from collections.abc import Sequence

from bot.tables.columns import names
from bot.tables.columns.profiles import Column
from bot.tables.plan import Plan, Scores
from bot.tables.roles.class_names import class_in_name
from bot.tables.tallying import positives
from bot.tables.values import labels
from metrics.records import replace


def new_names(renames: Sequence[str]) -> dict[str, str]:
    """By the key of the old one."""
    return {labels.key(old): new for old, _, new in (pair.rpartition(":") for pair in renames)}


def with_renamed_scores(plan: Plan, renames: Sequence[str]) -> Plan:
    """A score speaks of the classes as its model's labels do, or else as the truth does, and is renamed with them."""
    if not renames:
        return plan
    new_key = {old: labels.key(new) for old, new in new_names(renames).items()}
    with_old_names = [c for c in (plan.actual, *plan.predicted) if not c.counts.keys() <= set(new_key.values())]
    renamed = with_old_names or plan.predicted  # a swap of two names is done to the predictions alone
    # Among several models, the number in a name such as prob_1 may be the model's.
    in_names = [new for new in new_names(renames).values() if len(plan.models) == 1 or not new.isdecimal()]
    by_new_name = {names.squash(new): labels.key(new) for new in in_names}

    def class_now(old: str, speaker: Column) -> str:
        source = speaker if old in speaker.counts else plan.actual
        return new_key.get(old, old) if source in renamed else old

    def follow(scores: Scores, speaker: Column) -> Scores:
        classes = tuple(
            class_now(old, speaker) if old else class_in_name(column, by_new_name).key
            for column, old in zip(scores.columns, scores.classes, strict=True)
        )
        usual = positives.by_convention(speaker.spelling) if 0 < len(speaker.counts) <= 2 else None
        return replace(scores, classes=classes, usual=usual and class_now(usual, speaker))

    models = (replace(m, scores=m.scores and follow(m.scores, m.predicted or plan.actual)) for m in plan.models)
    return replace(plan, models=tuple(models))
