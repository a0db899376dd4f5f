"""Tables of counts."""

from collections.abc import Sequence

from wortfeld import _core
from wortfeld.corpus.formats.beginning import Beginning, Format
from wortfeld.io import schemas
from wortfeld.io.tables import layout
from wortfeld.io.tables.edges import is_number

_ROW_WORDS = 10
_MATCHED_LINES = 100


def _has_header(file: Beginning) -> bool:
    kinds = schemas.PAIRS, schemas.COOCCURRENCES
    return any(layout.with_header(file.head, kind, file.reading.columns) for kind in kinds)


def _has_none(file: Beginning) -> bool:
    may_be = file.has_tabs or not _is_prose(file.content[:_MATCHED_LINES])
    return file.file.is_workbook or (may_be and _is_headless_table(file.head))


def _is_prose(lines: Sequence[str]) -> bool:
    """Whether most lines have more words than two cells and a count could."""
    return 2 * sum(len(line.split(None, _ROW_WORDS)) > _ROW_WORDS for line in lines) > len(lines)


def _is_headless_table(head: str) -> bool:
    found = layout.without_header(head, schemas.PAIRS, {})
    if found is None or "count" not in found.roles:
        return False
    lines = head.split("\n", 100)[found.first_line - 1 : 100]
    rows = [_core.split_line(line, found.delimiter) for line in lines if line.strip()]

    def numbers(role: str) -> int:
        return sum(is_number(row[found.roles[role]]) for row in rows if len(row) == found.width)

    has_words = 2 * max(numbers("adjective"), numbers("noun")) <= len(rows)
    is_narrow = found.delimiter == "\t" or found.width <= 4
    return has_words and is_narrow and 2 * numbers("count") >= len(rows)


WITH_HEADER = Format("table", _has_header, lambda file: file.source("table"))
WITHOUT_HEADER = Format("table", _has_none, WITH_HEADER.open)
