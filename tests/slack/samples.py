"""Small inputs for the Slack tests, and a way to read the counts back out of a reply."""

import re

COUNTS = "tp=41 fp=23 fn=12 tn=305"


def predictions(positive="spam", negative="ham", header="actual,predicted"):
    """The rows behind COUNTS."""
    cells = {(positive, positive): 41, (negative, positive): 23, (positive, negative): 12, (negative, negative): 305}
    rows = (f"{actual},{predicted}\n" * count for (actual, predicted), count in cells.items())
    return f"{header}\n{''.join(rows)}".encode()


def matrix(message):
    """The first number in each cell of the message's table."""
    tables = [block for block in message.blocks if block["type"] == "table"]
    assert tables, message.words
    return [[_first_number(cell["text"]) for cell in row[1:]] for row in tables[0]["rows"][1:]]


def _first_number(text):
    return int(re.sub(r"\D", "", re.search(r"\d[\d,.]*", text)[0]))


MATRIX = [[41, 12], [23, 305]]
