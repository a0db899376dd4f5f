"""The values of documents' fields, as numbers, dates and texts."""

import re
import unicodedata
from typing import Any

from wortfeld.io.numbers import MISSING

DATE = re.compile(r"(\d{4})-(\d\d)")
"""How one begins, once it is `comparable`."""

_NUMBER = re.compile(r"[-+]?\d+(\.\d+|,(?!\d{3}$)\d+)?")
"""A comma before three digits may part thousands."""
_LOOSE_DATES = (
    re.compile(r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})"),
    re.compile(r"(?P<year>\d{4})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)(?!\d)"),
)
_MARKS = {case(mark) for mark in MISSING - {""} for case in (str, str.upper)} | {"NaN", "k.A."}


def comparable(value: Any) -> str:
    """As a text, with a date as in 2020-06-30. With full stops, its day comes before its month."""
    if value is None or isinstance(value, bool):
        return "" if value is None else str(value).lower()
    text = unicodedata.normalize("NFC", str(value))
    for pattern in _LOOSE_DATES:
        if date := pattern.match(text):
            return f"{date['year']}-{date['month']:0>2}-{date['day']:0>2}{text[date.end() :]}"
    return text


def as_number(text: str) -> float | None:
    if not _NUMBER.fullmatch(text):
        return None
    # A long code has more digits than a float does.
    return int(text) if text.isdecimal() else float(text.replace(",", "."))


def without_marks(values: list[Any]) -> list[Any]:
    """Among numbers or dates, `NA` and its like are gaps. Among words, they may be words."""
    if _MARKS.isdisjoint(values):
        return values
    others = [comparable(value) for value in set(values) - _MARKS - {None}]
    ordered = [text for text in others if as_number(text) is not None or DATE.match(text)]
    if 2 * len(ordered) <= len(others):
        return values
    return [None if value in _MARKS else value for value in values]
