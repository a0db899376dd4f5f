"""Tables as TSV, CSV, workbooks and JSON."""

import csv
import functools
import io
import itertools
import json
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import IO, Any, Protocol

from wortfeld import _core
from wortfeld.base.arrays import Ints
from wortfeld.base.errors import InputError
from wortfeld.io.cells import protected
from wortfeld.io.numbers import unmistakable
from wortfeld.io.outputs import format_of, write_pieces, written
from wortfeld.io.paths import StrPath


class Column(Protocol):
    """A list, or something that makes a part of one when asked."""

    def __len__(self) -> int: ...
    def __getitem__(self, rows: slice, /) -> Iterable[Any]: ...


class Distinct:
    """The values that a long column is made of. Each is turned into text only once."""

    def __init__(self, values: list[Any]) -> None:
        self.values = values

    @functools.cached_property
    def cells(self) -> _core.Cells:
        return _core.Cells(self.values, _tsv_cell)


@dataclass(frozen=True)
class Coded:
    """A part of a column, as the numbers of its values."""

    distinct: Distinct
    codes: Ints

    def __iter__(self) -> Iterator[Any]:
        return map(self.distinct.values.__getitem__, self.codes.tolist())


Columns = Mapping[str, Column]

_WORKBOOK_ROWS = 1_048_575
_WORKBOOK_CELL = 32_767
_WORKBOOK_NUMBER = 10**15 - 1
"""A spreadsheet rounds a longer one, such as the identifier of a tweet."""
_BATCH_ROWS = 10_000
"""Few enough that Ctrl-C gets through while they are compressed."""


def as_text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.15g}" if abs(value) >= 1e6 else unmistakable(f"{value:.7g}")
    return "" if value is None else str(value)


@dataclass(frozen=True)
class Rows:
    """A table on its way out, of which only a batch need exist at a time."""

    names: list[str]
    batches: Iterable[list[Iterable[Any]]]
    """Each is a part of every column."""
    count: int = 0
    """As far as it is known beforehand."""

    @classmethod
    def of(cls, columns: Columns) -> "Rows":
        count = len(next(iter(columns.values())))
        starts = range(0, count, _BATCH_ROWS)
        return cls(
            list(columns),
            ([own[at : at + _BATCH_ROWS] for own in columns.values()] for at in starts),
            count,
        )

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        for batch in self.batches:
            yield from zip(*batch, strict=True)


def write(rows: Rows, path: StrPath | None) -> None:
    if path is None or str(path) == "-":
        write_pieces("-", _tsv_batches(rows))
        return
    writer = writer_for(path)
    with written(path) as file:
        writer(rows, file)


def writer_for(path: StrPath) -> Callable[[Rows, IO[bytes]], None]:
    """How a table is written under this name, if it can be."""
    suffix = format_of(path)
    if suffix in (".xls", ".ods", ".zst", ".zip", ".parquet", ".html"):
        raise InputError(f"cannot write {suffix} files; name a .tsv, .csv, .xlsx or .json file")
    writers: dict[str, Callable[[Rows, IO[bytes]], None]] = {
        ".csv": write_csv,
        ".xlsx": _write_workbook,
        ".json": _write_json,
    }
    return writers.get(suffix, _write_tsv)


def _csv_cell(value: Any) -> str:
    return protected(value) if isinstance(value, str) else as_text(value)


def _tsv_cell(value: Any) -> str:
    if not isinstance(value, str):
        return as_text(value)
    text = protected(" ".join(value.replace("\t", " ").splitlines()))
    return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text


def _tsv_batches(rows: Rows) -> Iterator[bytes]:
    yield _tsv_lines([[name] for name in rows.names])
    yield from map(_tsv_lines, rows.batches)


def _tsv_lines(batch: Sequence[Iterable[Any]]) -> bytes:
    columns = [
        (own.distinct.cells, own.codes.astype("uint32"))
        if isinstance(own, Coded)
        else (_core.Cells(own, _tsv_cell), None)
        for own in batch
    ]
    return _core.tabbed_lines(columns)


def _write_tsv(rows: Rows, file: IO[bytes]) -> None:
    file.writelines(_tsv_batches(rows))


def write_csv(rows: Rows, file: IO[bytes], delimiter: str = ",") -> None:
    # Without the byte-order mark, Excel takes the file for Windows-1252 and garbles umlauts.
    text = io.TextIOWrapper(file, encoding="utf-8-sig", newline="")
    writer = csv.writer(text, delimiter=delimiter)
    writer.writerow(map(protected, rows.names))
    for batch in rows.batches:
        columns = (_core.Cells(values, _csv_cell).texts() for values in batch)
        writer.writerows(zip(*columns, strict=True))
    text.detach()


def _require_room(n_rows: int) -> None:
    if n_rows > _WORKBOOK_ROWS:
        raise InputError(f"a workbook holds at most {_WORKBOOK_ROWS:,} rows; write .tsv or .csv")


def _write_workbook(rows: Rows, file: IO[bytes]) -> None:
    import xlsxwriter

    _require_room(rows.count)
    buffer = io.BytesIO()
    try:
        with tempfile.TemporaryDirectory(prefix="wortfeld-") as folder:
            workbook = xlsxwriter.Workbook(buffer, {"constant_memory": True, "tmpdir": folder})
            _fill_sheet(rows, workbook.add_worksheet())
            workbook.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None
    file.write(buffer.getbuffer())


def _fill_sheet(rows: Rows, sheet: Any) -> None:
    sheet.freeze_panes(1, 0)
    for row, values in enumerate(itertools.chain([rows.names], rows)):
        _require_room(row)
        for column, value in enumerate(values):
            if isinstance(value, str) and len(value) > _WORKBOOK_CELL:
                raise InputError(
                    f"a workbook's cell holds at most {_WORKBOOK_CELL:,} characters, "
                    f"and row {row + 1} has a longer one; write .tsv or .csv"
                )
            if isinstance(value, str) or (isinstance(value, int) and abs(value) > _WORKBOOK_NUMBER):
                sheet.write_string(row, column, str(value))
            elif value is not None:
                sheet.write(row, column, value)


def _write_json(rows: Rows, file: IO[bytes]) -> None:
    """A list of objects, one a line."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    file.write(b"[")
    for number, row in enumerate(rows):
        line = encode(dict(zip(rows.names, row, strict=True)))
        file.write(f"{',' if number else ''}\n {line}".encode())
    file.write(b"\n]\n")
