"""What plain records are made with. Values that come from outside, or go out as JSON, are pydantic models instead.

A run defines dozens of them. A frozen dataclass takes most of a millisecond to define, and a Struct next to nothing.
"""

from typing import TYPE_CHECKING

from msgspec import Struct, field
from msgspec.structs import asdict

if TYPE_CHECKING:
    from dataclasses import replace  # the same call, and mypy checks its arguments against the fields
else:
    from msgspec.structs import replace

__all__ = ["Struct", "asdict", "field", "replace"]
