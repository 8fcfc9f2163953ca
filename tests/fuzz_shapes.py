"""Tables of the richer kinds for the fuzzer, each with options that suit it. No row is blank."""

import csv
import io
import json

CLASSES = [["cat", "dog", "fox"], ["0", "1", "2"], ["1", "2", "3", "4"], ["yes", "no"], ["0", "1"]]
DATES = [
    "2026-{m:02}-{d:02}",
    "{d}/{m}/2026",
    "2026-{m:02}",
    "{d} Mar 202{m}",
    "4{m}0{d:02}",
    "2026-{m:02}-{d:02}T10:00Z",
]
ANSWERS = ["Answer: {}", "I think it is {}.", '{{"label": "{}"}}', "{}", "**{}** because", "not {}", "I cannot help."]
LISTS = ["list=mistakes", "list=flagged", "list=misses", "list=flagged top=3", "top=2", "by=auto", "by=g", ""]


def _class_scores(dice, classes, truth):
    scale = dice.choice([1, 100, -3])
    weights = [[dice.random() + (each == label) for each in classes] for label in truth]
    rows = [[round(scale * each / sum(row), 3) for each in row] for row in weights]
    layouts = [
        {f"prob_{name}": [row[at] for row in rows] for at, name in enumerate(classes)},
        {f"logit_{at}": [row[at] for row in rows] for at in range(len(classes))},
        {"probs": rows},
        {"scores": [dict(zip(classes, row, strict=True)) for row in rows]},
    ]
    first, second = classes[:2]
    options = [
        "top-k=2",
        f"positive={first}",
        f"order={','.join(classes)}",
        f"rename={first}:{second}",
        f"ignore={first}",
    ]
    return {"actual": truth, **dice.choice(layouts)}, options


def _label_sets(dice, classes, truth):
    actual, predicted = ([dice.sample(classes, dice.randint(0, 2)) for _ in truth] for _ in range(2))
    if dice.random() < 0.3:
        columns = {f"true_{name}": [int(name in each) for each in actual] for name in classes}
        columns |= {f"pred_{name}": [dice.choice([0.1, 0.7, 0.4]) for _ in truth] for name in classes}
    else:
        write = dice.choice([str, "|".join, ",".join, " ".join])
        columns = {"actual": list(map(write, actual)), "predicted": list(map(write, predicted))}
    return columns, [f"positive={classes[0]}", f"ignore={classes[0]}", "ignore=(blank)", "ignore=none", "threshold=0.3"]


def _answers(dice, classes, truth):
    said = [dice.choice(ANSWERS).format(dice.choice([label, *classes])) for label in truth]
    return {"label": truth, "response": said}, ["predicted=response", f"positive={classes[0]}"]


def _dated(dice, classes, truth):
    spelling = dice.choice(DATES)
    days = [spelling.format(m=dice.randint(1, 9), d=dice.randint(1, 28)) for _ in truth]
    columns = {"date": days, "actual": truth, "predicted": [dice.choice([label, *classes]) for label in truth]}
    return columns, ["by=month", "by=week", "by=period", "by=g,quarter", "where=date>=2026-03", "by=day dates=dmy"]


def _students(dice, classes, truth):
    levels = [dice.choice(["High", "Medium", "Low"]) for _ in truth]
    output = dice.choice([{"risk_level": levels}, {"risk_score": [round(dice.random(), 2) for _ in truth]}])
    outcomes = [dice.choice(["1", "0", "0", dice.choice(["", "pending", "0"])]) for _ in truth]
    output = dice.choice([output, output, {"predicted": truth}])
    return dice.choice([{"dropout": outcomes}] * 2 + [{}]) | output, [
        "positive=High",
        "positive=1",
        "dropout",
        "rename=High:1,Medium:0,Low:0",
        "threshold=0.4",
        "model=(table)",
    ]


def some_shape(dice, odd):
    """A file, its number of rows, and a request. `odd` are the cells that may be thrown in."""
    classes, rows = dice.choice(CLASSES), dice.choice([2, 5, 12, 40, 80])
    truth = dice.choices(classes, k=rows)
    columns, options = dice.choice([_class_scores, _label_sets, _answers, _dated, _students])(dice, classes, truth)
    oddness = dice.choice([0, 0, 0.03, 0.2])
    columns = {
        name: [dice.choice(odd) if dice.random() < oddness else cell for cell in columns[name]] for name in columns
    }
    columns = {"g": dice.choices(["north", "south"], k=rows), **columns} | dice.choice([{}, {"id": range(rows)}])
    chosen = " ".join([*dice.sample(options, dice.randint(0, 2)), dice.choice(LISTS + [""] * 4)]).split()
    text = " ".join({each.partition("=")[0]: each for each in chosen}.values())  # no option twice
    lines = list(zip(*columns.values(), strict=True))
    if dice.random() < 0.3:
        return "".join(json.dumps(dict(zip(columns, line, strict=True))) + "\n" for line in lines).encode(), rows, text
    if dice.random() < 0.15:
        lines.insert(rows // 2, tuple(columns))
    written = io.StringIO()
    csv.writer(written).writerows([columns, *lines])
    return written.getvalue().encode(), rows, text
