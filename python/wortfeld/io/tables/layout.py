"""Finding the table in a file: its delimiter, its header, and the rows above that."""

import functools
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from wortfeld import _core
from wortfeld.io.schemas import Schema

_DELIMITERS = "\t;,| "
_ARROWS = [{"->"}, {"-->"}, {"=>"}, {"→"}, {">"}, {"="}]
_SAMPLE_LINES = 100
_LINES_ABOVE_HEADER = 20
_WORDS_PER_NAME = 4
_SPARE_WORDS = 20


@dataclass(frozen=True)
class Layout:
    delimiter: str
    first_line: int
    width: int
    roles: dict[str, int]
    """Each role's column."""
    header: list[str] | None


def with_header(head: str, schema: Schema, names: Mapping[str, str]) -> Layout | None:
    """The layout whose header names the most columns, the required ones among them."""
    best: Layout | None = None
    required = schema.required_roles
    for number, delimiter, cells in _possible_headers(head, schema.required):
        filled = len(cells) - cells.count("")
        # Words in a title or in prose are no header.
        if delimiter == " " and filled > len(schema.columns):
            continue
        roles = roles_in(cells, schema, names)
        is_prose = (delimiter == " " or len(roles) == 1) and len(roles) < filled
        if len(roles) == 1 and delimiter != " " and _is_regular(head, number, delimiter):
            is_prose = False
        is_better = best is None or len(roles) > len(best.roles)
        if is_better and not is_prose and all(role in roles for role in required):
            if _has_row_numbers(head, number, delimiter, len(cells)):
                cells, roles = ["", *cells], {role: at + 1 for role, at in roles.items()}
            best = Layout(delimiter, number + 1, len(cells), roles, list(cells))
    if best is not None and len(best.roles) == 1:
        above_header = _sample(head)[: best.first_line - 2]
        # In a bare list, a lone "Wort" further down is one of the words.
        if above_header and above_header[-1]:
            return None
    return best


def of_any_table(head: str) -> Layout | None:
    """The layout whose header is the first line with as many names as most rows have cells."""
    for delimiter in "\t;,":
        rows = [_core.split_line(line, delimiter) for line in _sample(head)]
        widths = Counter(len(row) for row in rows if any(row))
        width = _usual_width(widths)
        for number, names in enumerate(rows, start=1):
            if len(names) == width and sum(map(bool, names)) > 1:
                return Layout(delimiter, number + 1, width, {}, names)
    return None


@functools.lru_cache(maxsize=1)
def _possible_headers(head: str, least_cells: int) -> list[tuple[int, str, list[str]]]:
    """Line numbers, each with a delimiter and its cells. Every text file comes this way, once for
    each kind of table, so prose is ruled out before it is split."""
    found = []
    for number, line in enumerate(_sample(head, _LINES_ABOVE_HEADER), start=1):
        for delimiter in _DELIMITERS:
            if (n_cells := line.count(delimiter) + 1) >= least_cells:
                room = _SPARE_WORDS + (0 if delimiter == " " else _WORDS_PER_NAME * n_cells)
                if len(line.split(None, room)) <= room:
                    found.append((number, delimiter, _core.split_line(line, delimiter)))
    return found


def without_header(head: str, schema: Schema, names: Mapping[str, str]) -> Layout | None:
    """The layout of a table whose columns come in the usual order, or as `names` numbers them."""
    lines = _sample(head)
    for delimiter in _DELIMITERS:
        if not any(delimiter in line for line in lines):
            continue
        rows = [_core.split_line(line, delimiter) for line in lines]
        filled = [sum(map(bool, cells)) for cells in rows]
        widths = Counter(len(cells) for cells, n in zip(rows, filled, strict=True) if n)
        width = _usual_width(widths)
        # *Blatt|salat* and *ivory tower* are one cell each.
        if width < max(schema.required, 2) or (schema.required == 1 and delimiter in "| "):
            continue
        first = next((at for at, cells in enumerate(rows) if _may_be_row(cells, schema)), 0)
        indent = min(
            next((at for at, cell in enumerate(cells) if cell), width) for cells in rows[first:]
        )
        places = (at for at in range(indent, width) if not _holds_arrows(rows[first:], at))
        roles = dict(zip(schema.columns, places, strict=False))
        roles |= {role: int(name) - 1 for role, name in names.items() if _is_position(name, width)}
        if len(roles) >= schema.required:
            return Layout(delimiter, first + 1, width, roles, None)
    return (
        Layout("\t", 1, 1, {next(iter(schema.columns)): 0}, None) if schema.required == 1 else None
    )


def _may_be_row(cells: Sequence[str], schema: Schema) -> bool:
    """A title has one cell. So has a row whose others may be blank, but that is one word."""
    filled = list(filter(None, cells))
    if len(filled) == 1 and len(schema.filled_roles) == 1 and filled[0].isalpha():
        return True
    return len(filled) >= min(schema.required, 2)


def _usual_width(widths: Counter[int]) -> int:
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _sample(head: str, lines: int = _SAMPLE_LINES) -> list[str]:
    return [line[:10_000] for line in head.split("\n", lines)[:lines]]


def _is_regular(head: str, header_line: int, delimiter: str) -> bool:
    """Whether the lines from the header on all have as many cells."""
    lines = [line for line in _sample(head)[header_line - 1 :] if line.strip()]
    return len({len(_core.split_line(line, delimiter)) for line in lines}) == 1


def _has_row_numbers(head: str, header_line: int, delimiter: str, width: int) -> bool:
    """R writes them in quotation marks, and gives them no header."""
    lines = [line for line in _sample(head)[header_line:] if line.strip()]
    return bool(lines) and all(
        re.match(r'"\d+"', line) and len(_core.split_line(line, delimiter)) == width + 1
        for line in lines
    )


def _holds_arrows(rows: Sequence[Sequence[str]], column: int) -> bool:
    return {row[column] for row in rows if len(row) > column + 1} in _ARROWS


def _is_position(name: str, width: int) -> bool:
    return name.isdecimal() and 1 <= int(name) <= width


def roles_in(cells: Sequence[str], schema: Schema, names: Mapping[str, str]) -> dict[str, int]:
    named = []
    for at, cell in enumerate(cells):
        if len(cell) < 40 and (found := schema.role_of(cell)):
            rank, role = found
            named.append((rank, at, role))
    # The last entry wins: the best name, and of equal ones the leftmost.
    roles = {role: at for _, at, role in sorted(named, reverse=True)}
    folded = [cell.casefold() for cell in cells]
    for role, name in names.items():
        if role in schema.columns and name.casefold() in folded:
            at = folded.index(name.casefold())
            roles = {other: column for other, column in roles.items() if column != at} | {role: at}
        elif role in schema.columns and not name.isdecimal():
            return {}
    return roles
