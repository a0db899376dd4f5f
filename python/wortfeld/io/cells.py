"""Words that a spreadsheet would run as formulas, and the apostrophe that keeps them text."""

import re

_FORMULA = re.compile(r"['\s]*[=+\-@]")
"""A word that has the apostrophe already gets another, so that it too reads back as it was."""


def protected(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unprotected(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
