"""Reading a user's table into columns that have roles."""

import datetime
import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from wortfeld import _core
from wortfeld.base.arrays import Floats, Ints
from wortfeld.base.errors import InputError
from wortfeld.base.postponed import np
from wortfeld.base.runtime import job, log
from wortfeld.io import numbers
from wortfeld.io.cells import unprotected
from wortfeld.io.files import FileOptions, TextFile
from wortfeld.io.schemas import PAIRS, Schema
from wortfeld.io.tables import edges
from wortfeld.io.tables import layout as layouts
from wortfeld.io.tables.layout import Layout
from wortfeld.io.tables.table import Table

_SAMPLE_ROWS = 2000


@dataclass(frozen=True)
class Columns:
    """Each column as its distinct cells and, for each row, the number of its cell."""

    name: str
    columns: Mapping[str, tuple[list[str], Ints]]
    lines: Ints
    decimal: str | None = None

    def row(self, at: int) -> list[str]:
        return [cells[codes[at]] for cells, codes in self.columns.values()]

    def where(self, rows: Any) -> "Columns":
        columns = {role: _used(cells, codes[rows]) for role, (cells, codes) in self.columns.items()}
        return replace(self, columns=columns, lines=self.lines[rows])

    def error(self, row: int, cause: str) -> InputError:
        return InputError(f"{self.name}, line {self.lines[row]}: {cause}")

    def words(self, role: str) -> tuple[list[str], Ints]:
        """A column that must have no empty cell."""
        cells, codes = self.columns[role]
        if "" in cells:
            row = int(np.argmax(codes == cells.index("")))
            raise self.error(row, f"the {role} is missing; fill it in or delete the row")
        return cells, codes

    def numbers(self, role: str, kind: numbers.Kind) -> Floats:
        """Counts and weights must be there and not negative; a missing rating is NaN."""
        cells, codes = self.columns[role]

        def error(cell: int, cause: str) -> InputError:
            row = int(np.argmax(codes == cell))
            hint = (
                ", or if this is a header, name it with --columns" if self.lines[row] == 1 else ""
            )
            return self.error(row, f"the {role} {cause}{hint}")

        values = numbers.parse(cells, kind, self.decimal, error)
        wrong = np.isinf(values) if kind == "rating" else ~(np.isfinite(values) & (values >= 0))
        if wrong.any():
            cell = int(np.argmax(wrong))
            cause = f"{cells[cell]!r} must be a finite number and not negative"
            raise error(cell, f"{cause if cells[cell] else 'is missing'}; correct it")
        return values[codes]

    def table(self, schema: Schema) -> Table:
        for role in schema.filled_roles:
            self.words(role)
        columns: dict[str, list[Any]] = {}
        for role, (cells, codes) in self.columns.items():
            if role in schema.numeric:
                values = self.numbers(role, "rating").tolist()
                columns[role] = [None if np.isnan(value) else value for value in values]
            else:
                columns[role] = [cells[code] or None for code in codes.tolist()]
        return Table(columns)


def read_columns(file: TextFile, schema: Schema, options: FileOptions) -> Columns:
    head, names = file.head(), options.columns
    if names.keys() & schema.columns.keys():
        options.note_use("columns")
    if re.match(r'\s*\[\s*\{\s*"', head):
        raise InputError(f"{file.name}, line 1: JSON is not read; write the table as .tsv or .csv")
    layout = layouts.with_header(head, schema, names) or layouts.without_header(head, schema, names)
    named = {
        name for role, name in names.items() if role in schema.columns and not name.isdecimal()
    }
    if layout is None or not head.strip() or (named and layout.header is None):
        required = " ".join(schema.required_roles)
        raise InputError(
            f"{file.name}, line 1: found no table of {schema.title}; it needs the columns "
            f"`{required}` (--columns maps other names)"
        )
    if layout.header is None:
        _refuse_half_known_header(file, head, layout, schema)
    table = read_layout(file, layout, options)
    if layout.header is None:
        _refuse_unknown_header(table, schema)
    return _without_totals(table, schema)


def _refuse_unknown_header(table: Columns, schema: Schema) -> None:
    rows = [table.row(at) for at in range(min(len(table.lines), _SAMPLE_ROWS))]
    if rows and edges.may_be_header(rows, schema):
        raise table.error(
            0,
            f"`{' '.join(rows[0])}` may be a header or a row; begin the file with the header "
            f"`{' '.join(schema.required_roles)}`, or map its own with --columns",
        )
    if schema is PAIRS and len(rows) > 1:
        firsts, seconds, *_ = zip(*rows, strict=True)
        alike, unlike = _core.resemblances(firsts, seconds)
        if alike > 1 + 3 * unlike or all(a[:1].isupper() and b[:1].islower() for a, b, *_ in rows):
            raise table.error(
                0,
                f"`{' '.join(rows[0])}` is no adjective with its noun; "
                "give the table a header that says which column is which",
            )


def _without_totals(table: Columns, schema: Schema) -> Columns:
    """A last row such as `Summe 12` is passed over if it adds up, and otherwise refused."""
    end = len(table.lines)
    while end > 1 and edges.may_be_total(table.row(end - 1), schema):
        end -= 1
    rows = np.arange(len(table.lines))
    for at in rows[end:].tolist():
        above, label = table.where((rows < end) | (rows == at)), " ".join(table.row(at)).strip()
        cells = dict(zip(table.columns, table.row(at), strict=True))
        if not any(
            edges.sums_up(
                cells[role], above.numbers(role, "count" if role == "count" else "rating").tolist()
            )
            for role in schema.numeric
            if cells.get(role)
        ):
            raise table.error(
                at, f"`{label}` may be a total; delete it, or move it up if it is none"
            )
        log.info("%s, line %d: passed over the total `%s`", table.name, table.lines[at], label)
    return table.where(rows < end) if end < len(rows) else table


def _refuse_half_known_header(file: TextFile, head: str, layout: Layout, schema: Schema) -> None:
    """A header that lacks a required name would otherwise be read as a row of words."""
    cells = _core.split_line(head.split("\n")[layout.first_line - 1], layout.delimiter)
    known = layouts.roles_in(cells, schema, {})
    if len(known) >= 2:
        missing = next(role for role in schema.columns if role not in known)
        raise InputError(
            f"{file.name}, line {layout.first_line}: a table of {schema.title} needs a column "
            f"`{missing}`, and this one has `{' '.join(cells)}` (--columns maps other names)"
        )


def read_layout(file: TextFile, layout: Layout, options: FileOptions) -> Columns:
    options.note_use("decimal")
    label = f"reading {file.name}"
    columns, lines = _core.read_table(
        job(label), file.for_core(), layout.delimiter, layout.first_line, layout.width
    )
    header = layout.header or []
    roles = {name: at for at, name in enumerate(header) if name and at not in layout.roles.values()}
    roles |= layout.roles
    rows = ~_repeats_header(columns, header, len(lines))
    by_role = {
        role: (list(map(_cleaned, columns[at][0])), columns[at][1]) for role, at in roles.items()
    }
    table = Columns(file.name, by_role, lines, options.decimal)
    return table if rows.all() else table.where(rows)


def _repeats_header(columns: list[tuple[list[str], Any]], header: list[str], n_rows: int) -> Any:
    """Tables that were joined with `cat` have their header again."""
    repeats = np.full(n_rows, len(header) > 1)
    for (cells, codes), name in zip(columns, header, strict=False):
        named = [at for at, cell in enumerate(cells) if cell.removeprefix("\ufeff") == name]
        repeats &= np.isin(codes, named)
    return repeats


def _used(cells: list[str], codes: Ints) -> tuple[list[str], Ints]:
    used, codes = np.unique(codes, return_inverse=True)
    return [cells[at] for at in used], codes


def _cleaned(cell: str) -> str:
    return unprotected(unicodedata.normalize("NFC", cell))


def as_table(given: Any, schema: Schema, options: FileOptions | None = None) -> Table:
    """A table with the schema's column names, from a path, a table, a dict or a list of rows."""
    options = options or FileOptions()
    if not hasattr(given, "columns") and not isinstance(given, str | os.PathLike | TextFile):
        rows = list(given.items() if isinstance(given, Mapping) else given)
        rows = [(row,) if isinstance(row, str) else tuple(row) for row in rows]
        width = max(map(len, rows), default=schema.required)
        given = Table.from_rows(
            list(schema.columns)[:width], [row + (None,) * width for row in rows]
        )
    if not hasattr(given, "columns"):
        file = given if isinstance(given, TextFile) else TextFile.at(given, options)
        return read_columns(file, schema, options).table(schema)
    options.note_use("columns")
    columns: dict[str, list[Any]] = {str(name): list(given[name]) for name in given.columns}
    roles = layouts.roles_in(list(columns), schema, options.columns)
    missing = [role for role in schema.required_roles if role not in roles]
    if missing:
        raise InputError(f"a table of {schema.title} needs a column named {missing[0]}")
    renamed = {list(columns)[at]: role for role, at in roles.items()}
    table = Table(
        {
            renamed.get(name, name): [None if is_missing(v) else v for v in values]
            for name, values in columns.items()
        }
    )
    for role in schema.filled_roles:
        if None in table[role]:
            raise InputError(
                f"the {role} is missing in row {table[role].index(None) + 1} of the table"
            )
    return table


def is_missing(value: Any) -> bool:
    """A DataFrame says so by NaN, which is unequal to itself, or by NA, which does not know."""
    return not isinstance(same := value == value, bool | np.bool_) or not same


def as_any_table(given: Any, options: FileOptions) -> Table:
    """A table with a header, whatever its columns are called. Whole numbers are read as such."""
    if hasattr(given, "columns"):
        given = with_row_names(given)
        columns = {str(name): list(given[name]) for name in given.columns}
        return Table({name: [plain(value) for value in values] for name, values in columns.items()})
    file = TextFile.at(given, options)
    if not (layout := layouts.of_any_table(file.head())):
        raise InputError(f"{file.name}, line 1: this needs a header and two columns or more")
    table = read_layout(file, layout, options)
    values = {
        name: (list(map(_typed, cells)), codes) for name, (cells, codes) in table.columns.items()
    }
    return Table(
        {name: [cells[at] for at in codes.tolist()] for name, (cells, codes) in values.items()}
    )


def with_row_names(frame: Any) -> Any:
    """pandas keeps a column that names the rows apart from the others."""
    labels = getattr(getattr(frame, "index", None), "names", ())
    named = [label for label in labels if label is not None and label not in frame.columns]
    return frame.reset_index(named) if named else frame


def _typed(cell: str) -> Any:
    return int(cell) if re.fullmatch(r"0|-?[1-9][0-9]{0,8}", cell) else cell or None


def plain(value: Any) -> Any:
    """A DataFrame's cell as JSON has it. An empty list stands for all that has parts."""
    if isinstance(value, str):
        return value
    if isinstance(value, Iterable | Mapping):
        return []
    if value is None or is_missing(value):
        return None
    if isinstance(value, datetime.date):
        return value.isoformat().removesuffix("T00:00:00")
    value = value.item() if hasattr(value, "item") else value
    if isinstance(value, float):
        # pandas makes a column of years floats if one is missing.
        return int(value) if value.is_integer() else value if abs(value) < 1e300 else None
    return value if isinstance(value, int) else str(value)
