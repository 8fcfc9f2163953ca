"""The manual's pages, and how a reply that they show is held against the real one."""

import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language, *pages):
    """The text of each fenced block in that language."""
    return [block for page in pages for block in re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)]


def shortened_as(shown, real):
    """`shown` if it is `real` with "..." in place of some lines. Otherwise `real`, so that a failure gives a diff."""
    pattern = r"(?:.*\n)+".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", shown)))
    return shown if re.fullmatch(pattern, real) else real
