"""Tables with a column of texts: JSON Lines, CSV, Parquet and DataFrames. A row is a document."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from wortfeld import _core
from wortfeld.base.errors import InputError, import_extra
from wortfeld.corpus.formats.beginning import Beginning, Format
from wortfeld.corpus.formats.lookalikes import TableError
from wortfeld.corpus.reading import Reading
from wortfeld.corpus.sources import Source
from wortfeld.io import schemas, workbooks
from wortfeld.io.tables.layout import roles_in
from wortfeld.io.tables.parsing import plain, with_row_names

_LINES_ABOVE_HEADER = 10
_BATCH_ROWS = 50_000
# With a comment or fence above them, the records are refused, and not read as prose.
_OBJECT = re.compile(r'\s*((#|//|```)[^\n]*\n\s*)*+\{\s*"[^\n]*\}[ \t]*\n')


def text_column(names: Iterable[Any], reading: Reading) -> str | None:
    """The one that the user named, or that is called `text`, in any letter case."""
    wanted, listed = reading.text_column or "text", list(map(str, names))
    found = [name for name in listed if name == wanted] or [
        name for name in listed if name.casefold() == wanted.casefold()
    ]
    return found[0] if found else None


def _required(names: Iterable[Any], file: Beginning) -> str:
    if (column := text_column(names := list(names), file.reading)) is None:
        raise TableError(
            f"{file.raw.name}, line 1: these records have `{' '.join(map(str, names))}` and no "
            f"`{file.reading.text_column or 'text'}`; name their text with --text-column"
        )
    file.reading.note_use("text_column")
    return column


def _open_json(file: Beginning, name: str = "jsonl") -> Source:
    try:
        first = dict(json.loads(file.lines[0]))
    except (IndexError, RecursionError, TypeError, ValueError):
        raise InputError(f"{file.raw.name}, line 1: this is no JSON object; mend it") from None
    return file.converted({"json": {"text": _required(first, file)}}).marked_up(name, "documents")


def _header(file: Beginning) -> tuple[str, list[str]] | None:
    """The delimiter and the names of the line that names a column of texts."""
    wanted = (file.reading.text_column or "text").casefold()
    for number, line in enumerate(file.lines[:_LINES_ABOVE_HEADER]):
        for delimiter in "\t;," if wanted in line[:5000].casefold() else "":
            names = _core.split_line(line, delimiter)
            is_stated = number == 0 and ".csv" in file.raw.name.lower()
            is_alone = is_stated and delimiter == ","
            if (
                text_column(names, file.reading)
                and (len(names) > 1 or is_alone)
                and (is_stated or f"{delimiter} " not in line)
            ):
                return delimiter, names
    return None


def _is_csv(file: Beginning) -> bool:
    """A table of tokens has a column `text` too, but no spaces in it."""
    if not (header := _header(file)):
        return False
    at = header[1].index(text_column(header[1], file.reading) or "")
    rows = (_core.split_line(line, header[0]) for line in file.lines[1:50])
    return any(len(row) != len(header[1]) or " " in row[at] for row in rows)


def _open_csv(file: Beginning) -> Source:
    first = file.lines[0] if file.lines else ""
    delimiter = max("\t;,", key=first.count)
    delimiter, names = _header(file) or (delimiter, _core.split_line(first, delimiter))
    column = _required(names, file)
    if file.file.is_workbook:
        return _open_json(file.rewritten(_lines_of_workbook(file, column)), "csv")
    conversion = {"text": column, "delimiter": delimiter}
    return file.converted({"delimited": conversion}).marked_up("csv", "documents")


def _lines_of_workbook(file: Beginning, column: str) -> Iterator[str]:
    """From its cells, since as a table of text it would have lost their line breaks."""
    content = file.raw.first_bytes(workbooks.MAX_BYTES)
    rows = iter(workbooks.cells(content, file.raw.name, file.reading.sheet))
    headers = ([" ".join(str(cell).split()) for cell in row] for row in rows)
    names = next((own for own in headers if column in own), [])
    for row in rows:
        record = {name: cell for name, cell in zip(names, row, strict=True) if name}
        if any(cell != "" for cell in record.values()):
            fields = {name: None if cell == "" else plain(cell) for name, cell in record.items()}
            yield json.dumps(fields | {column: str(record[column])}, ensure_ascii=False)


def _open_parquet(file: Beginning) -> Source:
    polars = import_extra("polars", "polars")
    try:
        frame = polars.scan_parquet(file.raw.unpacked().path, glob=False)
        _required(frame.collect_schema().names(), file)
        starts = range(0, frame.select(polars.len()).collect().item(), _BATCH_ROWS)
        batches = (frame.slice(start, _BATCH_ROWS).collect() for start in starts)
        return _open_json(file.rewritten(line for b in batches for line in _lines(b)), "parquet")
    except polars.exceptions.PolarsError as error:
        raise InputError(f"{file.raw.name}: this Parquet file cannot be read ({error})") from None


def has_texts(frame: Any, reading: Reading) -> bool:
    """Whether a DataFrame has a column of texts, and is no table of counts."""
    roles = roles_in(list(map(str, frame.columns)), schemas.COOCCURRENCES, reading.columns)
    return text_column(frame.columns, reading) is not None and len(roles) < 3


def frame_source(frame: Any, file: Beginning) -> Source:
    """For a DataFrame of pandas or Polars, or a `Table`."""
    return _open_json(file.rewritten(_lines(with_row_names(frame))), "records")


def _lines(frame: Any) -> Iterator[str]:
    names = list(frame.columns)
    for row in zip(*(frame[name] for name in names), strict=True):
        yield json.dumps(
            dict(zip(map(str, names), map(plain, row), strict=True)), ensure_ascii=False
        )


JSON_LINES = Format("jsonl", lambda file: _OBJECT.match(file.head), _open_json)
CSV = Format("csv", _is_csv, _open_csv)
PARQUET = Format("parquet", lambda file: file.raw.signature.startswith(b"PAR1"), _open_parquet)
