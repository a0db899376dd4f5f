"""Reading a workbook, as the text that the table reader takes."""

from pathlib import Path

from wortfeld.errors import InputError
from wortfeld.tables.numbers import unmistakable

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")


def first_sheet(path: Path) -> str:
    """The first sheet that holds anything, as TSV with the sheet's own row numbers."""
    from python_calamine import CalamineError, CalamineWorkbook

    path.stat()
    try:
        workbook = CalamineWorkbook.from_path(path)
        sheets = (
            workbook.get_sheet_by_name(name, load_merged_cells=False)
            for name in workbook.sheet_names
        )
        rows = next(filter(None, (sheet.to_python(skip_empty_area=False) for sheet in sheets)), [])
    except CalamineError as error:
        raise InputError(
            f"{path}: this workbook cannot be read ({error}); save it again"
        ) from error
    return "".join("\t".join(map(_text, row)) + "\n" for row in rows)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else unmistakable(repr(cell))
    return '"' + " ".join(str(cell).split()).replace('"', '""') + '"'
