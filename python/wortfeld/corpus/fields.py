"""The values of documents' fields, as numbers, dates and texts."""

import re
import unicodedata
from typing import Any

from wortfeld.io.numbers import MISSING

DATE = re.compile(r"(\d{4})-(\d\d)")
"""How one begins, once it is `comparable`."""

_NUMBER = re.compile(r"[-+]?\d+(\.\d+|,(?!\d{3}$)\d+)?([eE][-+]\d\d)?")
"""A comma before three digits may part thousands."""
_WHOLE_NUMBER = re.compile(r"(\d+)\.0")
"""As pandas writes a year if another is missing."""
# With full stops, the day always comes before the month.
_LOOSE_DATES = (
    re.compile(r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})"),
    re.compile(r"(?P<year>\d{4})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)(?!\d)"),
)
_MONTH = re.compile(r"(0[1-9]|1[0-2])[./]((1[5-9]|20)\d\d)")
_TIME = re.compile(r"^(T|,? +)(\d\d?)(?=:)")
_MARKS = {case(mark) for mark in MISSING - {""} for case in (str, str.upper, str.title)} | {"NaN"}


def comparable(value: Any) -> str:
    """As a text that is the same however a program has written the value: 2020-06-30T09:15."""
    text = "" if value is None else unicodedata.normalize("NFC", str(value))
    if not text[:1].isdecimal():
        return text.lower() if text.lower() in ("true", "false") else text
    if whole := _WHOLE_NUMBER.fullmatch(text):
        return whole[1]
    if isinstance(value, str) and (month := _MONTH.fullmatch(text)):
        return f"{month[2]}-{month[1]}"
    for pattern in _LOOSE_DATES:
        if date := pattern.match(text):
            time = _TIME.sub(lambda hour: f"T{hour[2]:0>2}", text[date.end() :])
            return f"{date['year']}-{date['month']:0>2}-{date['day']:0>2}{time}"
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
