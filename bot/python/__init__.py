"""One request from Python: words and data in, an answer or an error out.

`asking` gets the answer. `inputs` sorts out what was passed, and `columns` and `frames` make it Polars' own.
"""

from bot.python.answered import Answered, AskError
from bot.python.asking import ask

__all__ = ["Answered", "AskError", "ask"]
