"""A sparse matrix as its arrays alone. Loading SciPy takes longer than counting a small file."""

from typing import NamedTuple, Self

from wortfeld import _core
from wortfeld.base.arrays import Csr, Floats, Ints
from wortfeld.base.postponed import np, sparse
from wortfeld.base.runtime import job


class Compressed(NamedTuple):
    """Its fields, `nnz` and `sum` are those of a canonical `csr_array`."""

    data: Floats
    indices: Ints
    indptr: Ints
    shape: tuple[int, int]

    @classmethod
    def of_parts(cls, parts: tuple[Floats, Ints, Ints], n_columns: int) -> Self:
        """From values, 32-bit columns and offsets, without copying the first two."""
        values, columns, offsets = parts
        offsets = offsets.astype(np.int32 if len(values) < 2**31 else np.int64)
        return cls(values, columns.view(np.int32), offsets, (len(offsets) - 1, n_columns))

    @classmethod
    def of_entries(
        cls, rows: Ints, columns: Ints, values: Floats | Ints, shape: tuple[int, int]
    ) -> Self:
        """In any order. Values for the same cell are added up."""
        cells = np.asarray(rows, np.uint32), np.asarray(columns, np.uint32)
        parts = _core.compress(job(), cells, np.asarray(values, np.float64), shape)
        return cls.of_parts(parts, shape[1])

    def csr(self) -> Csr:
        return sparse.csr_array((self.data, self.indices, self.indptr), shape=self.shape)

    @property
    def nnz(self) -> int:
        return len(self.data)

    def sum(self, axis: int) -> Floats:
        if axis == 0:
            return np.bincount(self.indices, self.data, self.shape[1]).astype(np.float64)
        sums, filled = np.zeros(self.shape[0]), np.flatnonzero(np.diff(self.indptr))
        sums[filled] = np.add.reduceat(self.data, self.indptr[filled])
        return sums
