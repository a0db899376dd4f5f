"""Documents in groups, by the values of a field or by bins of them."""

import itertools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from wortfeld.base.arrays import Ints
from wortfeld.base.errors import InputError
from wortfeld.corpus.documents import require_field
from wortfeld.corpus.fields import DATE, as_number, comparable
from wortfeld.corpus.subcorpus import Subcorpus

NO_GROUP = -1
MOST_GROUPS = 200

_USUAL_BINS = 15


@dataclass(frozen=True)
class Groups:
    """In the order of their values."""

    within: Subcorpus
    field: str
    names: list[Any]
    places: list[float] | None
    """Where each lies on an axis, if they are numbers or dates."""
    labels: Ints
    """Each document's group."""

    @classmethod
    def of(cls, within: Subcorpus, field: str, bin: float | str | None = None) -> "Groups":
        """`bin` is a width, or for dates `year` or `month`."""
        require_field(within.documents, field)
        values = [
            None if v == "" or not size else v
            for v, size in zip(within.documents[field], within.sizes.tolist(), strict=True)
        ]
        width = _width(bin)
        keys = {
            value: _key(field, value, width) for value in dict.fromkeys(values) if value is not None
        }
        # 2020 and "2020" are one group.
        ordered = sorted({str(key[1]): key for key in keys.values()}.values(), key=_rank)
        if not 2 <= len(ordered) <= MOST_GROUPS:
            advice = "choose another field" if len(ordered) < 2 else "give --bin or --where"
            raise InputError(
                f"the field {field} gives {len(ordered):,} group{'s' * (len(ordered) != 1)}, "
                f"and there must be 2 to {MOST_GROUPS}; {advice}"
            )
        numbers = {str(name): number for number, (_, name) in enumerate(ordered)}
        labels = np.array([NO_GROUP if v is None else numbers[str(keys[v][1])] for v in values])
        places = [place for place, _ in ordered if place is not None]
        names = [name for _, name in ordered]
        return cls(within, field, names, places if len(places) == len(names) else None, labels)

    @property
    def notes(self) -> list[str]:
        lacking = int(((self.labels == NO_GROUP) & (self.within.sizes > 0)).sum())
        return [f"documents that have no {self.field} are left out: {lacking:,}"] if lacking else []

    def subcorpus(self, number: int) -> Subcorpus:
        return self.within.among(self.labels == number)


def usual_bin(values: list[Any]) -> int | str | None:
    """One that makes a readable line of many distinct numbers or dates, and else `None`."""
    texts = list(map(comparable, values))
    if len(texts) <= _USUAL_BINS:
        return None
    if all(map(DATE.match, texts)):
        return "year" if len({text[:4] for text in texts}) > 2 else "month"
    numbers = [number for number in map(as_number, texts) if number is not None]
    if len(numbers) < len(texts):
        return None
    extent = max(numbers) - min(numbers)
    widths = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    return next(width for width in widths if extent <= width * _USUAL_BINS)


def _width(bin: float | str | None) -> float | str | None:
    if bin in (None, "year", "month"):
        return bin
    if (width := float(as_number(str(bin)) or 0)) <= 0:
        raise InputError(f"a bin is a positive width, year or month, not {bin!r}")
    return width


def _key(field: str, value: Any, width: float | str | None) -> tuple[float | None, Any]:
    """A value's place on an axis, and the name of its group."""
    text = comparable(value)
    number, date = as_number(text), DATE.match(text)
    if width is None:
        return number, value if number is not None and text == str(value) else text
    if width == "month" and date:
        return int(date[1]) + (int(date[2]) - 1) / 12, date[0]
    number = float(date[1]) if date else number
    if number is None or width == "month":
        wanted = "date such as 2020-06-30" if width == "month" else "number or date"
        raise InputError(
            f"the {field} {text!r} is no {wanted}, and fits no bin; "
            "drop --bin, or give it another with --metadata"
        )
    step = 1.0 if isinstance(width, str) else width
    start = math.floor(round(number / step, 9)) * step
    if step == 1:
        return start, int(start)
    if step.is_integer():
        return start + (step - 1) / 2, f"{start:.0f}–{start + step - 1:.0f}"
    return start + step / 2, f"{start:g}–{start + step:g}"


def _rank(key: tuple[float | None, Any]) -> tuple[bool, float, str, str]:
    place, name = key
    return place is None, place or 0, str(name).casefold(), str(name)
