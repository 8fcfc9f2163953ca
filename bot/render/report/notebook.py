"""A reply under a notebook's cell. Charts are PNG, which every viewer of notebooks shows, and SVG is not."""

from base64 import b64encode

from bot.answer import Answer
from bot.render.charts import draw
from bot.render.report.document import matrices
from bot.render.report.templating import render
from bot.reply.screen import what_to_type
from bot.wording.catalogue import Words


def cell(answer: Answer) -> str:
    return render(
        "notebook.html",
        say=Words(answer.reply.language),
        reply=answer.reply,
        matrices=matrices(answer.wording) if answer.wording else [],
        next_steps=what_to_type(answer.reply),
        pictures=[(picture.alt, b64encode(picture.png).decode()) for picture in map(draw, answer.charts)],
    )
