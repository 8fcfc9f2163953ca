"""The templates, with escaping always on."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bot.render.choices import to_type
from bot.render.report import drawing
from bot.wording.user_text import printable

FOLDER = Path(__file__).with_name("templates")


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,  # markup is a subclass of str
    )
    environment.globals.update(drawing=drawing, to_type=to_type)
    environment.tests["a"] = lambda value, kind: type(value).__name__ == kind
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment
