"""Texts at the length limit, made of a short piece repeated, which is what makes a careless pattern slow."""

from bot.limits import MAX_TEXT_CHARACTERS

PIECES = [
    *" \t\n,;|.:=?!*_~`'\"\\()[]<>-+%/#01a",
    *["tp", "fn=", "vs", "1,000", "0.5", "use=", "metric=", "by=", "cost ", "where=", "help", "explain", "array("],
    *["```", "**", "[[", "]]", "actual", "pred", "prob_1", "y,p\n", "1,0\n", "Total", "precision", "spam", "é"],
]


def long_text(dice):
    def pieces(fewest, most):
        return "".join(dice.choice(PIECES) for _ in range(dice.randint(fewest, most)))

    start, end, runs = pieces(0, 3), pieces(0, 2), dice.choice([1, 1, 1, 3, 6, 50])
    unit, between = pieces(1, 4), pieces(1, 3)
    room = (MAX_TEXT_CHARACTERS - len(start + end)) // runs - len(between)
    return start + between.join([unit * (room // len(unit))] * runs) + end
