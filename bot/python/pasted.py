"""Results that were already counted or printed, which are read as if they had been pasted into Slack."""

import json
from numbers import Integral, Real
from typing import Any

NAMES_OF_RESULTS = {"tp", "precision", "recall"}


def as_pasted(given: Any) -> str:
    """Empty for anything else, such as rows."""
    if isinstance(given, str):
        return f"```\n{given}\n```" if "\n" in given else ""
    if _is_dict_of_results(given):
        return f"```\n{json.dumps(given, default=float)}\n```"
    is_square_array = hasattr(given, "tolist") and getattr(given, "ndim", 0) == 2 and given.shape[0] == given.shape[1]
    if is_square_array:
        return str(given.tolist())
    return str([list(map(int, row)) for row in given]) if _is_square_of_counts(given) else ""


def _is_dict_of_results(given: object) -> bool:
    """Named numbers, or what `classification_report(output_dict=True)` gives, alone or for each model."""
    if not (isinstance(given, dict) and _holds_only_numbers(given)):
        return False
    return all(isinstance(value, Real) for value in given.values()) or _names_a_result(given)


def _holds_only_numbers(given: object) -> bool:
    if not isinstance(given, dict):
        return isinstance(given, Real)
    return bool(given) and all(isinstance(name, str) and _holds_only_numbers(value) for name, value in given.items())


def _names_a_result(given: dict[str, object]) -> bool:
    """Rows that are kept by their names hold only numbers too."""
    return any(
        _names_a_result(value) if isinstance(value, dict) else name.lower() in NAMES_OF_RESULTS
        for name, value in given.items()
    )


def _is_square_of_counts(given: object) -> bool:
    if not (isinstance(given, list) and given):
        return False
    is_square = all(isinstance(row, list) and len(row) == len(given) for row in given)
    return is_square and all(isinstance(cell, Integral) for row in given for cell in row)
