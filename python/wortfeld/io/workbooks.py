"""Reading a workbook, as the text that the table reader takes."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

from wortfeld.base.errors import InputError
from wortfeld.base.runtime import log
from wortfeld.io import schemas
from wortfeld.io.cells import protected
from wortfeld.io.numbers import unmistakable

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
"""Of xlsx and ods, which are ZIP archives, and of xls."""
MAX_BYTES = 1 << 28

Rows = Sequence[Sequence[Any]]

_LINES_ABOVE_HEADER = 20


def as_text(content: bytes, name: str, sheet: str | None) -> str:
    """The sheet that holds the table, as TSV with the sheet's own row numbers."""
    sheets = _sheets(content, name, sheet)
    chosen = _chosen(sheets, name)
    if len(sheets) > 1:
        log.info("reading the sheet %s of %s", chosen, name)
    return "".join("\t".join(map(_text, row)) + "\n" for row in sheets.get(chosen, []))


def cells(content: bytes, name: str, sheet: str | None) -> Rows:
    """Of that same sheet, as they are."""
    sheets = _sheets(content, name, sheet)
    return sheets.get(_chosen(sheets, name), [])


def _sheets(content: bytes, name: str, wanted: str | None) -> dict[str, Rows]:
    """The wanted one, or else those that are visible and not empty."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if len(content) > MAX_BYTES:
            raise CalamineError(f"it exceeds the limit of {MAX_BYTES >> 20} MiB")
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        listed = workbook.sheets_metadata
        named = [s.name for s in listed if wanted and s.name.casefold() == wanted.casefold()]
        visible = [s.name for s in listed if s.visible == SheetVisibleEnum.Visible]
        if wanted and not named and len(visible) > 1:
            raise InputError(f"{name} has no sheet {wanted}; it has {', '.join(visible)}")
        sheets = (workbook.get_sheet_by_name(s, load_merged_cells=False) for s in named or visible)
        return {s.name: rows for s in sheets if (rows := s.to_python(skip_empty_area=False))}
    except CalamineError as error:
        raise InputError(
            f"{name}: this is neither text nor a workbook that can be read ({error}); unpack an "
            "archive, save a document as plain text, or save a workbook again"
        ) from error


def _chosen(sheets: Mapping[str, Rows], name: str) -> str:
    """Beside the one sheet with a header, others can only be covers and notes, of one column."""
    if len(sheets) <= 1:
        return next(iter(sheets), "")
    tables = [s for s, rows in sheets.items() if _has_header(rows) or _has_columns(rows)]
    if len(tables) == 1 and _has_header(sheets[tables[0]]):
        return tables[0]
    raise InputError(f"{name} has several sheets ({', '.join(sheets)}); choose one with --sheet")


def _has_header(rows: Rows) -> bool:
    names = ([str(cell) for cell in row if cell != ""] for row in rows[:_LINES_ABOVE_HEADER])
    return any(sum(map(schemas.is_column_name, own)) > 1 for own in names)


def _has_columns(rows: Rows) -> bool:
    return sum(len(row) - row.count("") > 1 for row in rows) > 1


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else unmistakable(repr(cell))
    return '"' + protected(" ".join(str(cell).split())).replace('"', '""') + '"'
