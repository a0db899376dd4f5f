"""Tables as TSV, CSV, workbooks and JSON."""

import csv
import io
import itertools
import json
import tempfile
from collections.abc import Callable, Iterator, Mapping
from typing import IO, Any, Protocol

from wortfeld.base.errors import InputError
from wortfeld.io.cells import protected
from wortfeld.io.numbers import unmistakable
from wortfeld.io.outputs import format_of, write_pieces, written
from wortfeld.io.paths import StrPath


class Column(Protocol):
    """A list, or something that makes a part of one when asked."""

    def __len__(self) -> int: ...
    def __getitem__(self, rows: slice, /) -> list[Any]: ...


Columns = Mapping[str, Column]

_WORKBOOK_ROWS = 1_048_575
_WORKBOOK_CELL = 32_767
_BATCH_ROWS = 10_000
"""Few enough that Ctrl-C gets through while they are compressed."""


def as_text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.15g}" if abs(value) >= 1e6 else unmistakable(f"{value:.7g}")
    return "" if value is None else str(value)


def write(columns: Columns, path: StrPath | None) -> None:
    if path is None or str(path) == "-":
        write_pieces("-", _tsv_batches(columns))
        return
    writer = writer_for(path)
    with written(path) as file:
        writer(columns, file)


def writer_for(path: StrPath) -> Callable[[Columns, IO[bytes]], None]:
    """How a table is written under this name, if it can be."""
    suffix = format_of(path)
    if suffix in (".xls", ".ods", ".zst", ".zip", ".parquet", ".html"):
        raise InputError(f"cannot write {suffix} files; name a .tsv, .csv, .xlsx or .json file")
    writers = {".csv": _write_csv, ".xlsx": _write_workbook, ".json": _write_json}
    return writers.get(suffix, _write_tsv)


def _n_rows(columns: Columns) -> int:
    return len(next(iter(columns.values())))


def _batches(columns: Columns) -> Iterator[list[list[Any]]]:
    for start in range(0, _n_rows(columns), _BATCH_ROWS):
        yield [values[start : start + _BATCH_ROWS] for values in columns.values()]


def _rows(columns: Columns) -> Iterator[tuple[Any, ...]]:
    for batch in _batches(columns):
        yield from zip(*batch, strict=True)


def _texts(values: list[Any], protect: Callable[[str], str]) -> list[str]:
    """Each distinct value is formatted once."""
    text = {v: protect(v) if isinstance(v, str) else as_text(v) for v in set(values)}
    return list(map(text.__getitem__, values))


def _tsv_cell(text: str) -> str:
    text = protected(" ".join(text.replace("\t", " ").splitlines()))
    return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text


def _tsv_batches(columns: Columns) -> Iterator[str]:
    yield "\t".join(map(_tsv_cell, columns)) + "\n"
    for batch in _batches(columns):
        cells = (_texts(values, _tsv_cell) for values in batch)
        yield "\n".join(map("\t".join, zip(*cells, strict=True))) + "\n"


def _write_tsv(columns: Columns, file: IO[bytes]) -> None:
    file.writelines(batch.encode() for batch in _tsv_batches(columns))


def _write_csv(columns: Columns, file: IO[bytes]) -> None:
    # Without the byte-order mark, Excel takes the file for Windows-1252 and garbles umlauts.
    text = io.TextIOWrapper(file, encoding="utf-8-sig", newline="")
    writer = csv.writer(text)
    writer.writerow(map(protected, columns))
    for batch in _batches(columns):
        writer.writerows(zip(*(_texts(values, protected) for values in batch), strict=True))
    text.detach()


def _write_workbook(columns: Columns, file: IO[bytes]) -> None:
    import xlsxwriter

    if _n_rows(columns) > _WORKBOOK_ROWS:
        raise InputError(f"a workbook holds at most {_WORKBOOK_ROWS:,} rows; write .tsv or .csv")
    buffer = io.BytesIO()
    try:
        with tempfile.TemporaryDirectory(prefix="wortfeld-") as folder:
            workbook = xlsxwriter.Workbook(buffer, {"constant_memory": True, "tmpdir": folder})
            _fill_sheet(columns, workbook.add_worksheet())
            workbook.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None
    file.write(buffer.getbuffer())


def _fill_sheet(columns: Columns, sheet: Any) -> None:
    sheet.freeze_panes(1, 0)
    for row, values in enumerate(itertools.chain([tuple(columns)], _rows(columns))):
        for column, value in enumerate(values):
            if isinstance(value, str) and len(value) > _WORKBOOK_CELL:
                raise InputError(
                    f"a workbook's cell holds at most {_WORKBOOK_CELL:,} characters, "
                    f"and row {row + 1} has a longer one; write .tsv or .csv"
                )
            if isinstance(value, str):
                sheet.write_string(row, column, value)
            elif value is not None:
                sheet.write(row, column, value)


def _write_json(columns: Columns, file: IO[bytes]) -> None:
    """A list of objects, one a line."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    file.write(b"[")
    for number, row in enumerate(_rows(columns)):
        line = encode(dict(zip(columns, row, strict=True)))
        file.write(f"{',' if number else ''}\n {line}".encode())
    file.write(b"\n]\n")
