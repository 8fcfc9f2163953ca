"""Which cells of the matrix some words speak of, as "real emails that were blocked" speaks of the false alarms."""

from collections.abc import Iterator, Sequence

from bot.request.sentences.cues import CELL_NAMES, Cue
from bot.request.sentences.tokens import Span, Token
from metrics.records import Struct

Cells = frozenset[str]
TP, FP, FN, TN = (frozenset([cell]) for cell in ("tp", "fp", "fn", "tn"))
POSITIVES, NEGATIVES, FLAGGED, CLEARED, RIGHT, WRONG = TP | FN, FP | TN, TP | FP, FN | TN, TP | TN, FP | FN
EVERYTHING = POSITIVES | NEGATIVES
SIDES = (POSITIVES, NEGATIVES, FLAGGED, CLEARED)
# Each share that has a name, as its part and its whole.
SHARES = {
    "recall": (TP, POSITIVES),
    "fnr": (FN, POSITIVES),
    "specificity": (TN, NEGATIVES),
    "fpr": (FP, NEGATIVES),
    "precision": (TP, FLAGGED),
    "false_discovery": (FP, FLAGGED),
    "npv": (TN, CLEARED),
    "accuracy": (RIGHT, EVERYTHING),
    "error": (WRONG, EVERYTHING),
    "prevalence": (POSITIVES, EVERYTHING),
}

CLASSES = (Cue.REAL_CASE, Cue.OTHER_CASE, Cue.POSITIVE, Cue.NEGATIVE)
# The first cue that a word has gives its cells.
_CELLS = {
    **{Cue.TP: TP, Cue.FP: FP, Cue.FN: FN, Cue.TN: TN},
    **{Cue.FLAG: FLAGGED, Cue.CATCH: FLAGGED, Cue.CLEAR: CLEARED, Cue.RIGHT: RIGHT, Cue.WRONG: WRONG},
}
CUES = (*CLASSES, *_CELLS, Cue.SAYS, Cue.REALLY)
NEGATION_REACH = 3


class Description(Struct, frozen=True):
    parts: Sequence[Cells] = ()  # in the order said
    is_caught: bool = False  # flagged, by a word that suggests it was rightly so
    is_loose: bool = False  # "positive" alone, taken for the result, though it may be the truth
    says_really: bool = False
    is_implied: bool = False  # no word names the class
    may_mean_right: bool = False  # its word for catching is also used of the other class

    def __bool__(self) -> bool:
        return bool(self.parts)

    @property
    def cells(self) -> Cells:
        """Empty where the words rule each other out."""
        return EVERYTHING.intersection(*self.parts)


def describe(span: Span) -> Description:
    """Each word names some cells, and together they name those that all have in common."""
    said = _predicted_class(span)
    named = list(_named(span, said))
    parts, says_really = [cells for _, cells in named], span.has(Cue.REALLY)
    if parts == [FLAGGED] and span[-1].means(Cue.REALLY):  # "flags that are real"
        parts.append(POSITIVES)
    # "Positive" may be the truth or the result. It is the result if no other word is, unless it follows "really".
    bare = [at for at, (word, _) in enumerate(named) if word.means(Cue.POSITIVE, Cue.NEGATIVE) and word is not said]
    if says_really:
        bare = [at for at in bare if at + 1 < len(named) and span.after(named[at][0], 3).has(Cue.REALLY)]
    is_a_result = bool(bare) and not any(part in (FLAGGED, CLEARED) or len(part) == 1 for part in parts)
    if is_a_result:
        parts[bare[-1]] = FLAGGED if parts[bare[-1]] == POSITIVES else CLEARED
    return Description(
        parts or _implied(span),
        is_caught=span.has(Cue.CATCH) and FLAGGED in parts,
        is_loose=is_a_result and not {POSITIVES, NEGATIVES} & set(parts),
        says_really=says_really,
        is_implied=not parts,
        may_mean_right=any(each.means(Cue.CATCH) and each.means(Cue.RIGHT) for each in span),
    )


def _named(span: Span, said: Token | None) -> Iterator[tuple[Token, Cells]]:
    """Each word that names some cells. A negation turns the next such word round."""
    negated_until = -1
    for at, token in enumerate(span):
        if token.means(Cue.NOT) and not token.means(Cue.WISH) and not span.after(token, 1).has(Cue.FP, Cue.TN):
            negated_until = at + NEGATION_REACH
        elif token.means(*CUES) and (cells := _cells_of(token, span, said)):
            yield token, _opposite(cells) if at <= negated_until else cells
            negated_until = -1


def _predicted_class(span: Span) -> Token | None:
    """The class word that gives the model's answer: the one after "as", or else the first after "predicted"."""
    classes = [token for token in span if token.means(*CLASSES)]
    if not (classes and span.has(Cue.SAYS, Cue.FLAG, Cue.CATCH, Cue.CLEAR)):
        return None
    if after_as := [each for each in classes if span.before(each, 2).has(Cue.AS)]:
        return after_as[-1]
    if len(classes) == 2 and span.before(classes[0]).has(Cue.SAYS):  # "predicted 10 graduates would drop out"
        link = span.between(*classes)
        if Span(link[-1:]).has(Cue.TO_BE) and link.is_all(Cue.TO_BE, Cue.CASES):
            return classes[1]
    for token in classes:
        verb = span.before(token).find(Cue.SAYS)
        between = span.before(token).after(verb) if verb else Span()
        # "Marked 15 real emails" says what they were, and "marked spam" what they were taken for.
        is_too_far = verb and verb.means(Cue.FLAG, Cue.CATCH) and any(not each.means(Cue.NOT) for each in between)
        if verb and not is_too_far and not between.has(Cue.REALLY) and not Span(between[-2:]).has(Cue.OF):
            return token
    return None


def _cells_of(token: Token, span: Span, said: Token | None) -> Cells | None:
    if token.means(*CLASSES):
        is_positive = token.means(Cue.REAL_CASE, Cue.POSITIVE)
        if token is said:
            return FLAGGED if is_positive else CLEARED
        return POSITIVES if is_positive else NEGATIVES
    if said and token.means(Cue.SAYS, Cue.FLAG, Cue.CATCH, Cue.CLEAR) and token.start < said.start:
        return None  # the class word after it says which way
    if token.means(Cue.WISH) and span.has(*CELL_NAMES):
        return None  # "keep false alarms low" clears nobody
    if token.means(Cue.RIGHT) and token.means(Cue.CATCH) and span.has(*CLASSES):
        return RIGHT  # a case of either class can be recognised
    cells = next((cells for cue, cells in _CELLS.items() if token.means(cue)), None)
    # With no class and no other verb, a prediction is of the class that is looked for: "it predicted 90".
    names_no_class = not span.has(*CLASSES) or (said is None and span.after(token, 2).has(Cue.OF))
    is_only_a_guess = token.means(Cue.SAYS) and names_no_class and not span.has(*_CELLS)
    return FLAGGED if is_only_a_guess and not token.means(Cue.FILLER, Cue.CLAIM) else cells


def _implied(span: Span) -> list[Cells]:
    """After "really" or "did", the class that is looked for goes without saying: "12 flagged, 9 confirmed"."""
    if not (span.has(Cue.REALLY) or (span and span[-1].means(Cue.DID))):
        return []
    return [NEGATIVES if span.has(Cue.NOT) else POSITIVES]


def _opposite(cells: Cells) -> Cells:
    """What is not missed is caught, since only a positive can be missed."""
    return TP if cells == FN else EVERYTHING - cells
