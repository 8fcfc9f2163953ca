"""Which rows a list holds, and in what order."""

import numpy as np

from metrics import from_tally, subsets
from metrics.analyses import cuts
from metrics.goal import Goal, UnfitGoalError
from metrics.inference.intervals import weighted_sum, wilson
from metrics.measures.ranking import Ranking
from metrics.outcomes import Outcomes
from metrics.records import Struct
from metrics.results.listing import SHARE_OF_A_COHORT, Listed, NoOutcome
from metrics.tally import Bools, Floats, Ints, Model
from metrics.values import Estimate

FEWEST_FLAGS_TO_GO_BY = 10
ROWS_OF_A_COHORT = 20


class Unjudged(Struct, frozen=True):
    """A model's output on rows whose outcome is not known."""

    scores: Floats | None
    flagged: Bools | None  # by its own labels
    default_cut: float | None = None


def rows_of(kind: Listed, outcomes: Outcomes) -> Ints:
    if kind == "mistakes":
        return np.flatnonzero(outcomes.is_wrong)
    if kind == "flagged":
        return np.flatnonzero(outcomes.is_flagged)
    return np.flatnonzero(outcomes.is_wrong & (outcomes.is_flagged == (kind == "false_alarms")))


def confidence(outcomes: Outcomes, rows: Ints) -> Floats | None:
    """How far each score lies from the cut, on the side of the model's answer; or how sure it says that it is."""
    if (scores := outcomes.scores) is None:
        return None if outcomes.confidence is None else outcomes.confidence[rows]
    is_flagged, cut = outcomes.is_flagged, outcomes.cut
    if cut is None:  # the model's own labels show where it was cut
        cut = float(scores.min(where=is_flagged, initial=scores.max()))
    return np.where(is_flagged[rows], scores[rows] - cut, cut - scores[rows])


def is_cohort(unjudged: int, judged: int, goal: Goal) -> bool:
    """Whether the rows with no outcome are those to choose from, and not just a few gaps in the truth."""
    enough_to_cut = goal.cut.is_set and unjudged >= min(goal.cut.top or ROWS_OF_A_COHORT, ROWS_OF_A_COHORT)
    return enough_to_cut or unjudged >= SHARE_OF_A_COHORT * (unjudged + judged)


def to_contact(new: Unjudged, goal: Goal, known: Outcomes | None) -> tuple[Ints, NoOutcome]:
    """The rows that are flagged. `top` counts among these rows, and any other cut is that of the `known` ones."""
    if new.scores is None or (new.flagged is not None and not (goal.cut.is_set or goal.cost)):
        assert new.flagged is not None
        if goal.cut.is_set:
            raise UnfitGoalError("cut_needs_scores")
        rows = np.flatnonzero(new.flagged)
        return rows, NoOutcome(rows=len(new.flagged), threshold=None, expected=_expected(len(rows), None, goal, known))
    ranking = Ranking.of(new.scores, np.ones(len(new.scores), dtype=bool))
    if known and known.cut is not None and not (goal.cut.top or goal.cut.top_share):
        cut, most = known.cut, None
    elif goal.cut.is_set or cuts.usual(ranking, new.default_cut) is not None:
        chosen = cuts.choose(ranking, goal, new.default_cut, lambda: ranking)
        cut, most = chosen.value, chosen.most
    else:
        raise UnfitGoalError("list_needs_cut")
    rows = np.flatnonzero(new.scores >= cut)
    rest = new.scores[new.scores < cut]
    tied = int(np.count_nonzero(rest == rest.max())) if most and len(rows) < most and len(rest) else 0
    expected = _expected(len(rows), cut, goal, known)
    shown = cuts.shortest(ranking, cut) if most else cut
    return rows, NoOutcome(rows=len(new.scores), threshold=shown, tied=tied, expected=expected)


def _expected(listed: int, cut: float | None, goal: Goal, known: Outcomes | None) -> Estimate | None:
    """The precision of the known rows at the same cut. The range adds the luck of the list to that of the sample."""
    if known is None or not listed:
        return None
    cells, predicted = subsets.labelled(known.tally, known.tally.models[0], cut)
    if cells.size[predicted == 0].sum() < FEWEST_FLAGS_TO_GO_BY * cells.repeats:
        return None
    scored = from_tally.rescored(cells, Model("", predicted), Goal(prevalence=goal.prevalence), None)
    precision = scored.in_use("precision")
    if precision.value is None or precision.low is None or precision.high is None or scored.has_one_class:
        return None
    share = precision.value
    luck = [end - share for end in wilson(share * listed, listed)]
    low, high = weighted_sum([(listed, (share, precision.low, precision.high)), (listed, (0.0, luck[0], luck[1]))])
    return Estimate.within(share * listed, (max(low, 0.0), min(high, listed)))
