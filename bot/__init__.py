"""The bot: text and files in, a reply out, in Slack, a terminal or Python. In Python, start with `ask`."""

__all__ = ["Answered", "AskError", "ask"]

TYPE_CHECKING = False  # without loading `typing`
if TYPE_CHECKING:
    from bot.python import Answered, AskError, ask
else:

    def __getattr__(name):
        """Every way of running the bot imports this package, and only callers in Python need these."""
        if name not in __all__:
            raise AttributeError(f"module 'bot' has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module("bot.python"), name)
