"""Numbers as people write them: `5,64`, `1.234`, `1 234`, `–`."""

import re
from collections.abc import Callable, Sequence
from typing import Literal

from wortfeld.base.arrays import Floats
from wortfeld.base.errors import InputError
from wortfeld.base.postponed import np

Kind = Literal["count", "weight", "rating"]

MARKS = {"point": ".", "comma": ",", ".": ".", ",": ","}

MISSING = {"", "-", "–", "—", "?", "na", "n/a", "#n/a", "#nv", "nan", "null", "none", "k.a."}
_GROUPING_SPACE = re.compile(r"(?<=\d)[\s'’](?=\d{3}(\D|$))")
EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_OTHER_MARK = {".": ",", ",": "."}
_WRITTEN_WITH = {
    mark: re.compile(rf"[+-]?(\d*|[1-9]\d{{0,2}}(\{other}\d{{3}})+)(\{mark}\d*)?([eE][+-]?\d+)?")
    for mark, other in _OTHER_MARK.items()
}


def unmistakable(number: str) -> str:
    """With a fourth decimal, 1.2340 cannot be read as a thousand."""
    return number + "0" if number[-4:-3] == "." and EITHER_WAY.fullmatch(number) else number


def parse(
    cells: Sequence[str], kind: Kind, decimal: str | None, error: Callable[[int, str], InputError]
) -> Floats:
    """The value of each distinct cell of a column, NaN for a missing one.

    One decimal mark holds for the whole column: the one that a cell shows, or else `decimal`.
    `error` words a complaint about a cell.
    """
    if all(cell.isdecimal() for cell in cells):
        return np.array([float(cell) for cell in cells])
    texts = {
        at: _GROUPING_SPACE.sub("", cell).replace("−", "-").removeprefix("'")
        for at, cell in enumerate(cells)
        if cell.casefold() not in MISSING
    }
    mark = _decimal_mark(texts, kind, decimal, error)
    values = np.full(len(cells), np.nan)
    for at, text in texts.items():
        try:
            if not _WRITTEN_WITH[mark].fullmatch(text):
                raise ValueError
            values[at] = float(text.replace(_OTHER_MARK[mark], "").replace(mark, "."))
        except ValueError:
            mixed = _WRITTEN_WITH[_OTHER_MARK[mark]].fullmatch(text) and text[-1:].isdecimal()
            cause = (
                f"has another decimal mark than the {mark!r} above" if mixed else "is not a number"
            )
            raise error(at, f"{cells[at]!r} {cause}; correct it") from None
    return values


def _decimal_mark(
    texts: dict[int, str], kind: Kind, decimal: str | None, error: Callable[[int, str], InputError]
) -> str:
    doubtful = []
    for at, text in texts.items():
        if EITHER_WAY.fullmatch(text):
            doubtful.append(at)
        elif len(marks := [m for m, form in _WRITTEN_WITH.items() if form.fullmatch(text)]) == 1:
            return marks[0]
    if decimal or not doubtful:
        return MARKS[decimal or "point"]
    first = texts[doubtful[0]]
    mark = first[-4]
    if kind == "rating":
        return mark
    if len(doubtful) < len(texts):
        # A program that pads decimals with zeros pads every number.
        if any(texts[at].endswith("0") for at in doubtful):
            return _OTHER_MARK[mark]
    elif kind == "weight" and mark == ".":
        return mark
    raise error(
        doubtful[0],
        f"{first!r} may have decimals or a thousands separator; "
        "give --decimal point or --decimal comma",
    )
