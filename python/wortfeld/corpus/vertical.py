"""Finding the columns of a file with one token a line."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from wortfeld import _core
from wortfeld.errors import InputError

_SAMPLE_LINES = 2000
_POSITION = re.compile(r"\w*\d+([-._:]\d+)+|\d+")
"""A token's number or offsets, as in `7`, `4-5` or `s12_3`."""


def tag_column(rows: Sequence[Sequence[str]]) -> int | None:
    """The first column after the first that mostly holds known tags."""
    for column in range(1, max(map(len, rows))):
        if 2 * sum(_core.is_tag(row[column]) for row in rows if len(row) > column) >= len(rows):
            return column
    return None


def columns_of(head: str, name: str, names: Mapping[str, str]) -> dict[str, Any]:
    """The columns of a vertical file: those that `names` numbers, and the others by content."""
    lines = head.split("\n", _SAMPLE_LINES)[:-1]
    rows = [line.split("\t") for line in lines if "\t" in line] or [[""]]
    given = {role: names[role] for role in ("form", "tag", "lemma") if role in names}
    if not all(number.isdecimal() and 0 < int(number) < 1000 for number in given.values()):
        raise InputError("a vertical file's columns go by number, as in form=1,tag=2,lemma=3")
    columns = {role: int(number) - 1 for role, number in given.items()}
    if (tag := columns.get("tag", tag_column(rows))) is None:
        raise InputError(
            f"{name}, line 1: no column holds STTS, UPOS or Penn tags; "
            "give them as in --columns form=1,tag=2,lemma=3"
        )
    first = next((at for at in range(tag) if not _holds_positions(rows, at)), 0)
    form = columns.get("form", first)
    inner_blank = any(not line.strip() for line in "\n".join(lines).strip().split("\n"))
    return {
        "form": form,
        "tag": tag,
        "lemma": columns.get("lemma", _lemma_column(rows, first, form, tag)),
        "marks_sentences": inner_blank
        or any(re.match(r"</?(s|sentence)\b", line) for line in lines),
    }


def _holds_positions(rows: Sequence[Sequence[str]], column: int) -> bool:
    cells = [row[column] for row in rows if len(row) > column]
    return 10 * sum(bool(_POSITION.fullmatch(cell)) for cell in cells) > 9 * len(cells)


def _lemma_column(rows: Sequence[Sequence[str]], first: int, form: int, tag: int) -> int | None:
    """Of the columns that resemble the form, the one with the fewest distinct words."""
    width = sorted(map(len, rows))[len(rows) // 2]
    rows = [row for row in rows if len(row) >= width > form]
    others = [column for column in range(first, width) if column not in (form, tag)]
    if len(others) == 1 and not all(_core.is_tag(row[others[0]]) for row in rows):
        return others[0]

    def resembles_form(column: int) -> bool:
        alike = sum(row[column][:2].lower() == row[form][:2].lower() for row in rows)
        return 2 * alike >= len(rows)

    def distinct_words(column: int) -> tuple[int, int]:
        unchanged = sum(row[column].lower() == row[form].lower() for row in rows)
        return len({row[column].lower() for row in rows}), unchanged

    return min(filter(resembles_form, others), key=distinct_words, default=None)
