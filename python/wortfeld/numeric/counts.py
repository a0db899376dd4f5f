"""Sparse counts whose rows and columns are words."""

import functools
import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from wortfeld import _core
from wortfeld.base.arrays import Array, Csr, Floats, Ints
from wortfeld.base.errors import InputError
from wortfeld.base.postponed import np, sparse
from wortfeld.base.runtime import job
from wortfeld.io.paths import StrPath
from wortfeld.io.tables import writing
from wortfeld.io.tables.table import Table
from wortfeld.io.tables.writing import Coded, Distinct
from wortfeld.numeric.compressed import Compressed
from wortfeld.numeric.sparse import log_dice, plain_numbers, renumbered, where

_PAIR_COLUMNS = ("adjective", "noun", "count", "log_dice")
_SMALL_COUNTS = Distinct(list(range(1000)))


class Counts:
    """A `matrix` with a word for each of its `rows` and `columns`: adjectives and nouns.

    `unthinned` are the `totals`, where pairs have been dropped.
    """

    def __init__(
        self,
        matrix: Csr | Compressed,
        rows: list[str],
        columns: list[str],
        unthinned: tuple[Floats, Floats] | None = None,
    ) -> None:
        self._entries, self.rows, self.columns, self.unthinned = matrix, rows, columns, unthinned

    @property
    def matrix(self) -> Csr:
        if isinstance(entries := self._entries, Compressed):
            self._entries = entries.csr()
        return self._entries

    @functools.cached_property
    def totals(self) -> tuple[Floats, Floats]:
        """The occurrences of each row and of each column in all pairs, dropped ones too."""
        return self.unthinned or (self._entries.sum(axis=1), self._entries.sum(axis=0))

    @classmethod
    def from_codes(
        cls,
        rows: tuple[Sequence[str], Ints],
        columns: tuple[Sequence[str], Ints],
        counts: Array,
    ) -> "Counts":
        """From entries that refer to lists of words. Equal words merge, and words are sorted."""
        counted = counts > 0
        (row_words, at_row), (column_words, at_column) = (
            _sorted_codes(words, codes[counted]) for words, codes in (rows, columns)
        )
        shape = len(row_words), len(column_words)
        matrix = Compressed.of_entries(at_row, at_column, counts[counted], shape)
        return cls(matrix, row_words, column_words)

    @classmethod
    def from_rows(cls, entries: Iterable[tuple[str, str, float]]) -> "Counts":
        """From `(adjective, noun, count)` tuples."""
        listed = list(entries)
        counts = np.array([entry[2] for entry in listed], dtype=np.float64)
        if not (np.isfinite(counts) & (counts >= 0)).all():
            raise InputError("counts must be numbers and not negative")
        rows, columns = ([str(entry[side]) for entry in listed] for side in (0, 1))
        codes = np.arange(len(listed))
        return cls.from_codes((rows, codes), (columns, codes), counts)

    @classmethod
    def merge(cls, parts: Sequence["Counts"]) -> "Counts":
        """The sum of several tables."""
        if len(parts) <= 1:
            return parts[0] if parts else cls.from_rows([])
        blocks = sparse.block_diag([part.matrix for part in parts], format="coo")
        rows = [word for part in parts for word in part.rows]
        columns = [word for part in parts for word in part.columns]
        return cls.from_codes((rows, blocks.row), (columns, blocks.col), blocks.data)

    def thinned(self, min_count: float = 1, min_partners: int = 1) -> "Counts":
        """Drop rare pairs, then words with few partners, until all that are left have enough."""
        matrix = where(self.matrix, self.matrix.data >= min_count)
        rows, columns = np.arange(len(self.rows)), np.arange(len(self.columns))
        least = max(min_partners, 1)
        while True:
            full_rows = np.diff(matrix.indptr) >= least
            full_columns = np.bincount(matrix.indices, minlength=len(columns)) >= least
            if full_rows.all() and full_columns.all():
                if matrix.nnz == self.matrix.nnz and matrix.shape == self.matrix.shape:
                    return self
                words = (
                    [self.rows[i] for i in rows.tolist()],
                    [self.columns[i] for i in columns.tolist()],
                )
                return Counts(matrix, *words, (self.totals[0][rows], self.totals[1][columns]))
            matrix = matrix[full_rows][:, full_columns]
            rows, columns = rows[full_rows], columns[full_columns]

    def restricted(self, rows: list[str], columns: list[str]) -> "Counts":
        """The counts of just these words. One that is not in the table has none."""
        entries = self.matrix.tocoo()
        new_rows, new_columns = numbered(self.rows, rows), numbered(self.columns, columns)
        at_row, at_column = new_rows[entries.row], new_columns[entries.col]
        kept = (at_row >= 0) & (at_column >= 0)
        shape = len(rows), len(columns)
        matrix = Compressed.of_entries(at_row[kept], at_column[kept], entries.data[kept], shape)
        row_totals, column_totals = (
            np.bincount(new + 1, totals, size + 1)[1:].astype(np.float64)
            for new, totals, size in zip(
                (new_rows, new_columns), self.totals, matrix.shape, strict=True
            )
        )
        return Counts(matrix, rows, columns, (row_totals, column_totals))

    def statistics(self) -> dict[str, float]:
        """The figures of Petersen & Hellwig's Table 1."""
        pairs, cells = int(self._entries.nnz), len(self.rows) * len(self.columns)
        return {
            "pairs": pairs,
            "adjectives": len(self.rows),
            "nouns": len(self.columns),
            "density": pairs / cells if cells else 0.0,
        }

    def table(self, names: Sequence[str] = _PAIR_COLUMNS) -> Table:
        """One row for each entry. With three `names`, logDice is left out."""
        return Table({name: list(column[:]) for name, column in self._table_columns(names).items()})

    def write(self, path: StrPath | None = None, names: Sequence[str] = _PAIR_COLUMNS) -> None:
        """As `table().write(path)`, without holding that table in memory."""
        writing.write(self.as_rows(names), path)

    def as_rows(self, names: Sequence[str]) -> writing.Rows:
        return writing.Rows.of(self._table_columns(names))

    def _table_columns(self, names: Sequence[str]) -> dict[str, "_Entries"]:
        matrix = self._entries
        rows, columns = Distinct(self.rows), Distinct(self.columns)

        def row_numbers(span: slice) -> Ints:
            start, stop, _ = span.indices(matrix.nnz)
            first, last = matrix.indptr.searchsorted(
                np.array([start, stop], matrix.indptr.dtype), "right"
            )
            offsets = matrix.indptr[first - 1 : last + 1].clip(start, stop)
            return np.arange(first - 1, first + len(offsets) - 2).repeat(np.diff(offsets))

        def dice(span: slice) -> Coded:
            totals = self.totals[0][row_numbers(span)], self.totals[1][matrix.indices[span]]
            return _coded(log_dice(matrix.data[span], *totals))

        parts = (
            lambda span: Coded(rows, row_numbers(span)),
            lambda span: Coded(columns, matrix.indices[span]),
            lambda span: _coded(plain_numbers(matrix.data[span])),
            dice,
        )
        makers = zip(names, parts, strict=False)
        return {name: _Entries(matrix.nnz, make) for name, make in makers}

    def __repr__(self) -> str:
        template = "{pairs:,} pairs of {adjectives:,} adjectives and {nouns:,} nouns"
        return (template + " (density {density:.4f})").format(**self.statistics())


@dataclass(frozen=True)
class _Entries:
    """A column of a table, whose parts are made when they are asked for."""

    length: int
    make: Callable[[slice], Coded]

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, rows: slice) -> Coded:
        return self.make(rows)


def _coded(numbers: Array) -> Coded:
    if numbers.dtype.kind == "i" and numbers.max(initial=0) < len(_SMALL_COUNTS.values):
        return Coded(_SMALL_COUNTS, numbers)
    distinct, codes = np.unique(numbers, return_inverse=True)
    return Coded(Distinct(distinct.tolist()), codes)


def numbered(words: Sequence[str], among: Sequence[str]) -> Ints:
    """Each word's position among the others, or -1."""
    number = dict(zip(among, range(len(among)), strict=True))
    return np.fromiter(map(number.get, words, itertools.repeat(-1)), np.int32, len(words))


def _sorted_codes(words: Sequence[str], codes: Ints) -> tuple[list[str], Ints]:
    used, codes = renumbered(codes)
    used_words = list(map(words.__getitem__, used.tolist()))
    ranks = _core.ranks(job(), used_words)
    distinct = np.empty(int(ranks.max()) + 1 if len(ranks) else 0, dtype=object)
    distinct[ranks] = used_words
    return distinct.tolist(), ranks[codes]
