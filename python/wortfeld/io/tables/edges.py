"""A table's first and last rows, which may be a header or a total rather than data."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from wortfeld.io import schemas

_TOTAL = re.compile(
    r"\W*(grand |sub|gesamt-?|zwischen)?(all|total|sum|summe|gesamt|insgesamt|ergebnis|anzahl|"
    r"count|n|"
    r"mean|average|median|sd|mittel|mittelwert|durchschnitt|standardabweichung|[σ∑ø⌀])\W*",
    re.IGNORECASE,
)
_BARE_TOTALS = ("gesamt", "insgesamt", "total")
_NUMBER = re.compile(r"[-+−]?[\d.,\s'’]*\d([eE][-+]?\d+)?")
_COUNTED_LABEL = re.compile(r"(.+?)[\s:=]+(\d+)")


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def may_be_total(cells: Sequence[str], schema: schemas.Schema) -> bool:
    """Whether a row has numbers, and no words but such as *Summe*."""
    filled = [cell for cell in cells if cell.strip("-–—")]
    if len(filled) == 1 and filled[0].casefold().rstrip(":") in _BARE_TOTALS:
        return schema is not schemas.CURATION  # There it discards this adjective.
    if len(filled) == 1 and (counted := _COUNTED_LABEL.fullmatch(filled[0])):
        filled = list(counted.groups())
    words = [cell for cell in filled if not is_number(cell)]
    return 0 < len(words) < len(filled) and all(map(_TOTAL.fullmatch, words))


def sums_up(cell: str, above: Sequence[float]) -> bool:
    """Whether a cell is the sum or the mean of the values above it, as far as it is rounded."""
    *values, total = above
    values = [value for value in values if not math.isnan(value)]
    if len(values) < 2 or math.isnan(total):
        return False
    decimals = re.search(r"[.,](\d+)$", cell)
    tolerance = 0.51 * 10.0 ** -len(decimals[1]) if decimals else 1e-9
    return any(abs(total - math.fsum(values) / n) <= tolerance for n in (1, len(values)))


def may_be_header(rows: Sequence[Sequence[str]], schema: schemas.Schema) -> bool:
    """Whether the first of these rows stands apart from the others as a header would."""
    first, *others = rows
    if not others:
        return False
    if all(map(is_number, first)) and not all(map(is_number, others[0])):
        return True
    for cell, column in zip(first, zip(*others, strict=True), strict=True):
        is_alone = cell not in column
        if is_alone and schemas.is_column_name(cell) and len(cell) > 2 and cell[0].isupper():
            is_among_nouns = all(other[:1].isupper() for other in column)
            if not is_among_nouns or (schema.role_of(cell) and len(first) > 1):
                return True
    if schema is not schemas.CLASSES:
        return False
    sizes = Counter(row[1] for row in others)
    is_odd_word = first[0][:1].isupper() and all(row[0][:1].islower() for row in others)
    is_named = first[0][:1].isupper() or any(map(schemas.is_column_name, first))
    is_odd_class = is_named and len(sizes) > 1 and min(sizes.values()) > 1
    return first[1] not in sizes and (is_odd_word or is_odd_class)
