"""Keyword arguments on their way into the dataclasses that hold settings."""

from dataclasses import fields
from typing import Any

import numpy as np

from wortfeld.errors import InputError


def take_fields(kind: type, options: dict[str, Any]) -> dict[str, Any]:
    """Removes from `options` those that are fields of a dataclass, and returns them."""
    return {field.name: options.pop(field.name) for field in fields(kind) if field.name in options}


def require_whole(**values: Any) -> None:
    """Each is `None`, or a number that the core can take as a count or a seed."""
    for name, value in values.items():
        if value is not None and not (isinstance(value, int | np.integer) and 0 <= value < 2**32):
            raise InputError(f"{name} must be a whole number from 0 to {2**32 - 1}, not {value!r}")
