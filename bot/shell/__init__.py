"""One request from a shell: arguments in, a reply and an exit status out.

`running` takes the `arguments` apart and gets the answer. `outputs` saves or posts it, and `printing` shows it.
"""

from bot.shell.running import run

__all__ = ["run"]
