import re
from pathlib import Path

POSSESSIVE_GROUP = re.compile(r"\)(?:[*+?]|\{+[\d,]+\}+)\+")


def test_no_group_is_repeated_possessively():
    """Python before 3.11.5, as in Debian 12, matches `(?:ab)*+` wrongly. `(?>(?:ab)*)` means the same and works."""
    sources = list((Path(__file__).parents[1] / "bot").rglob("*.py"))
    assert sources
    assert [path.name for path in sources if POSSESSIVE_GROUP.search(path.read_text(encoding="utf-8"))] == []
