"""The table that results come in."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any, Self

from wortfeld.base.errors import import_extra
from wortfeld.io.paths import StrPath
from wortfeld.io.tables import writing

_PREVIEW_ROWS = 20
_RUN_ROWS = 200


class Table:
    """Named columns of equal length. `table["word"]` is a column; iterating gives rows as dicts.

    A missing value is `None`.
    """

    def __init__(self, columns: Mapping[str, Iterable[Any]]) -> None:
        self.columns = {name: list(values) for name, values in columns.items()}

    @classmethod
    def from_rows(cls, names: Sequence[str], rows: Iterable[Sequence[Any]]) -> "Table":
        listed = list(rows)
        return cls({name: map(itemgetter(at), listed) for at, name in enumerate(names)})

    @classmethod
    def from_records(cls, records: Sequence[Mapping[str, Any]]) -> Self:
        """From rows as iterating gives them. The first names the columns."""
        columns: dict[str, list[Any]] = {name: [] for name in records[0]}
        # A run of rows stays in the processor's cache while each column picks from it.
        for start in range(0, len(records), _RUN_ROWS):
            for name, column in columns.items():
                column += map(itemgetter(name), records[start : start + _RUN_ROWS])
        return cls(columns)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), []))

    def __getitem__(self, name: str) -> list[Any]:
        return self.columns[name]

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for values in zip(*self.columns.values(), strict=True):
            yield dict(zip(self.columns, values, strict=True))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and self.columns == other.columns

    def select(self, *names: str) -> "Table":
        return Table({name: self.columns[name] for name in names})

    def head(self, rows: int = 5) -> "Table":
        return Table({name: values[:rows] for name, values in self.columns.items()})

    def write(self, path: StrPath | None = None) -> None:
        """Write TSV, or what a name in `.csv`, `.xlsx` or `.json` asks for; without one, print."""
        writing.write(writing.Rows.of(self.columns), path)

    def to_pandas(self) -> Any:
        return import_extra("pandas", "pandas").DataFrame(self.columns)

    def to_polars(self) -> Any:
        return import_extra("polars", "polars").DataFrame(self.columns, strict=False)

    def aligned(self) -> str:
        """All rows as text in aligned columns."""
        cells = [[name, *map(_preview, values)] for name, values in self.columns.items()]
        widths = [max(map(len, column)) for column in cells]
        padded = [
            [cell.ljust(width) for cell in column]
            for column, width in zip(cells, widths, strict=True)
        ]
        return "\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True))

    def __repr__(self) -> str:
        rest = f"\n... {len(self):,} rows" if len(self) > _PREVIEW_ROWS else ""
        return self.head(_PREVIEW_ROWS).aligned() + rest

    def _repr_html_(self) -> str:
        import html

        def line(tag: str, cells: Iterable[Any]) -> str:
            return "".join(f"<{tag}>{html.escape(_preview(cell))}</{tag}>" for cell in cells)

        rows = "".join(f"<tr>{line('td', row.values())}</tr>" for row in self.head(_PREVIEW_ROWS))
        return f"<table><tr>{line('th', self.columns)}</tr>{rows}</table><p>{len(self):,} rows</p>"


def _preview(value: Any) -> str:
    return f"{value:.3f}" if isinstance(value, float) else writing.as_text(value)
