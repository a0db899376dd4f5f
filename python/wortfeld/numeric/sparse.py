"""SciPy matrices: checking them, handing them to the core, and association weights."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any

from wortfeld.base.arrays import Array, Csr, Flags, Floats, Ints
from wortfeld.base.errors import InputError
from wortfeld.base.postponed import np, sparse
from wortfeld.base.runtime import streamed_on_threads
from wortfeld.numeric.compressed import Compressed

_RUN_ENTRIES = 1 << 18
_RUN_SUMS = 64

Bias = Callable[[Csr], Floats]
"""For each entry of some rows, by what factor it is expected more often than by chance."""


def require_well_formed(matrix: Any) -> None:
    """SciPy trusts a matrix's indexes, and crashes on converting one where they are wrong."""
    try:
        if hasattr(matrix, "check_format"):
            checked = type(matrix)((matrix.data, matrix.indices, matrix.indptr), shape=matrix.shape)
            checked.check_format(full_check=True)
            if (np.diff(matrix.indptr) < 0).any():
                raise ValueError("its offsets fall")
        elif getattr(matrix, "format", None) == "coo":
            sparse.coo_array((matrix.data, matrix.coords), shape=matrix.shape)
    except ValueError as error:
        raise InputError(f"the sparse matrix is malformed: {error}") from error


def canonical(matrix: Any) -> Csr:
    """Any matrix as CSR, with sorted columns and no repeated or zero entries."""
    require_well_formed(matrix)
    csr = sparse.csr_array(matrix)
    if not csr.has_canonical_format or not csr.data.all():
        csr = csr.copy()
        csr.sum_duplicates()
        csr.eliminate_zeros()
    return csr


def pattern(csr: Csr) -> tuple[Array, Array, int]:
    """Where a canonical matrix has entries, as the core takes it."""
    indices = csr.indices
    columns = indices.view(np.uint32) if indices.dtype == np.int32 else indices.astype(np.uint32)
    return csr.indptr.astype(np.uintp), columns, csr.shape[1]


def from_parts(parts: tuple[Floats, Ints, Ints], n_columns: int) -> Csr:
    return Compressed.of_parts(parts, n_columns).csr()


def with_values(csr: Csr, values: Array) -> Csr:
    """The same entries with other values. The two matrices share their indexes."""
    return sparse.csr_array((values, csr.indices, csr.indptr), shape=csr.shape)


def where(csr: Csr, keep: Flags) -> Csr:
    """The entries that `keep` marks."""
    kept_before = np.concatenate([[0], np.cumsum(keep, dtype=csr.indptr.dtype)])
    offsets = kept_before[csr.indptr].astype(csr.indptr.dtype)
    return sparse.csr_array((csr.data[keep], csr.indices[keep], offsets), shape=csr.shape)


def per_entry(csr: Csr, row_values: Array) -> Array:
    """A value for each row, repeated for each of its entries."""
    return np.repeat(row_values, np.diff(csr.indptr))


def entry_rows(csr: Csr) -> Ints:
    """The row of each entry."""
    return per_entry(csr, np.arange(csr.shape[0]))


def ones_at(rows: Sequence[Sequence[int]], n_columns: int) -> Csr:
    """Each row has a one in the columns that it lists."""
    columns = np.fromiter(chain.from_iterable(rows), np.int64)
    entries = np.ones(len(columns)), columns, np.cumsum([0, *map(len, rows)])
    return sparse.csr_array(entries, shape=(len(rows), n_columns))


def row(csr: Csr, number: int) -> tuple[Ints, Floats]:
    """One row's columns and values, without the cost of a new matrix."""
    span = slice(csr.indptr[number], csr.indptr[number + 1])
    return csr.indices[span], csr.data[span]


class Cells:
    """For looking up cells of a canonical matrix, for which SciPy may walk along whole rows."""

    def __init__(self, csr: Csr) -> None:
        self._width = csr.shape[1]
        keys = per_entry(csr, np.arange(csr.shape[0]) * self._width) + csr.indices
        self._keys = np.append(keys, csr.shape[0] * self._width)
        self._values = np.append(csr.data, 0)

    def at(self, rows: Ints, columns: Ints) -> Floats:
        at = np.searchsorted(self._keys, keys := rows.astype(np.int64) * self._width + columns)
        return np.where(self._keys[at] == keys, self._values[at], 0)


def values_at(csr: Csr, rows: Ints, columns: Ints) -> Floats:
    return Cells(csr if csr.has_sorted_indices else csr.sorted_indices()).at(rows, columns)


def renumbered(codes: Ints) -> tuple[Ints, Ints]:
    """As `np.unique` with `return_inverse`, for small numbers, which need no sorting."""
    is_used = np.bincount(codes) > 0
    return np.flatnonzero(is_used), (np.cumsum(is_used, dtype=np.int32) - 1)[codes]


def plain_numbers(counts: Array) -> Array:
    """As whole numbers, if all of them are."""
    are_whole = (counts == np.round(counts)).all() and counts.max(initial=0) < 2**63
    return counts.astype(np.int64) if are_whole else counts


def largest(values: Array, count: int) -> Ints:
    """The positions of the largest positive values, largest first, and ties in their order."""
    least = np.partition(values, -count)[-count] if 0 < count < len(values) else 0
    candidates = np.flatnonzero((values > 0) & (values >= least))
    return candidates[np.argsort(-values[candidates], kind="stable")[:count]]


def strongest_in_rows(csr: Csr, count: int) -> Ints:
    """Rows x a small `count`: the columns of the largest positive values, and then -1."""
    # A positive float's bits rise with it, and the lower half of a key says where it stands.
    bits = csr.data.astype(np.float32).view(np.int32).astype(np.int64)
    keys = (bits << 32) | (csr.nnz - np.arange(csr.nnz))
    filled = np.flatnonzero(np.diff(csr.indptr))
    columns = np.full((csr.shape[0], count), -1)
    for rank in range(count if csr.nnz else 0):
        best = np.maximum.reduceat(keys, csr.indptr[filled])
        is_positive = best >> 32 > 0
        at = csr.nnz - (best[is_positive] & 0xFFFFFFFF)
        columns[filled[is_positive], rank], keys[at] = csr.indices[at], 0
    return columns


@dataclass(frozen=True)
class Runs:
    """A list of arrays, held as one, which is saved and opened far sooner than thousands are."""

    values: Ints
    offsets: Ints

    @classmethod
    def of_sizes(cls, values: Ints, sizes: Ints) -> "Runs":
        return cls(values, np.concatenate([[0], np.cumsum(sizes)]).astype(np.int64))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, number: "int | np.integer[Any]") -> Ints:
        return self.values[self.offsets[number] : self.offsets[number + 1]]

    def __iter__(self) -> Iterator[Ints]:
        return (self.values[start:end] for start, end in pairwise(self.offsets.tolist()))


def strongest_of_all(groups: Ints, values: Floats, n_groups: int, count: int) -> Runs:
    """For each group, the positions of its largest positive values, largest first."""
    order = np.flatnonzero((values > 0) & (groups >= 0))
    # A positive float's bits rise with it, and one sort of integers is far quicker than `lexsort`.
    falling = np.iinfo(np.int32).max - values[order].astype(np.float32).view(np.int32)
    order = order[np.argsort(groups[order].astype(np.int64) << 32 | falling, kind="stable")]
    starts = np.searchsorted(groups[order], np.arange(n_groups + 1))
    ranks = np.arange(len(order)) - starts[groups[order]]
    return Runs.of_sizes(order[ranks < count], np.minimum(np.diff(starts), count))


def membership(labels: Ints, n_groups: int) -> Csr:
    """Groups x items, with a one where the item has that label. Multiplying by it sums groups."""
    items = np.flatnonzero(labels >= 0)
    entries = np.ones(len(items)), (labels[items], items)
    return sparse.csr_array(entries, shape=(n_groups, len(labels)))


def unit_rows(csr: Csr) -> Csr:
    def scaled(run: Csr) -> Csr:
        lengths = np.sqrt(with_values(run, run.data**2).sum(axis=1))
        return with_values(run, run.data / per_entry(run, lengths))

    return stacked((scaled(run) for _, run in row_runs(csr)), csr.nnz, csr.shape[1])


def row_runs(csr: Csr, entries: int | None = None) -> Iterator[tuple[slice, Csr]]:
    """A matrix in views of a few rows. Work on these needs little memory, and heeds Ctrl-C."""
    starts = np.searchsorted(csr.indptr, range(0, max(csr.nnz, 1), entries or _RUN_ENTRIES))
    for start, stop in pairwise(np.unique([*starts, csr.shape[0]]).tolist()):
        yield slice(start, stop), row_view(csr, slice(start, stop))


def row_view(csr: Csr, rows: slice) -> Csr:
    """`csr[rows]` without a copy."""
    start, stop, _ = rows.indices(csr.shape[0])
    offsets = csr.indptr[start : stop + 1]
    span = slice(offsets[0], offsets[-1])
    # The constructor would copy a small part of a large array, so that this could be freed.
    view = sparse.csr_array((stop - start, csr.shape[1]), dtype=csr.dtype)
    view.data, view.indices, view.indptr = csr.data[span], csr.indices[span], offsets - offsets[0]
    return view


def stacked(parts: Iterable[Csr], most_entries: int, n_columns: int, dtype: type = float) -> Csr:
    """The rows of all parts, of which only one need exist at a time."""
    values: Floats = np.empty(most_entries, dtype)
    columns = np.empty(most_entries, dtype=np.int32)
    offsets, end = [np.zeros(1, dtype=np.int64)], 0
    for part in parts:
        start, end = end, end + part.nnz
        values[start:end], columns[start:end] = part.data, part.indices
        offsets.append(part.indptr[1:].astype(np.int64) + start)
    return from_parts((values[:end], columns[:end], np.concatenate(offsets)), n_columns)


def summed_rows(factors: Csr, csr: Csr) -> Csr:
    """`factors @ csr`, in canonical form, where no row of `csr` enters more than one sum."""
    runs = (factors[at : at + _RUN_SUMS] for at in range(0, factors.shape[0], _RUN_SUMS))
    # Transposing twice orders the columns in less time than sorting them.
    sums = streamed_on_threads(lambda run: (run @ csr).T.tocsr().T.tocsr(), runs)
    return stacked(sums, csr.nnz, csr.shape[1])


@dataclass(frozen=True)
class Attraction:
    """The counts O that exceed those expected by chance, E, with log(O / E) for each."""

    counts: Csr
    logs: Floats

    @classmethod
    def of(cls, counts: Csr, totals: Floats, bias: Bias | None = None) -> "Attraction":
        """For a few rows. `totals` are those of the columns."""
        expected = per_entry(counts, counts.sum(axis=1) / max(totals.sum(), 1e-300))
        expected *= totals[counts.indices]
        if bias is not None:
            expected *= bias(counts)
        # A column with no total was seen only beside targets that are no content words.
        positive = (counts.data > expected) & (expected > 0)
        kept = where(counts, positive)
        return cls(kept, np.log(kept.data / expected[positive]))

    def ppmi(self) -> Csr:
        return with_values(self.counts, self.logs)

    def lmi(self) -> Csr:
        return with_values(self.counts, self.logs * self.counts.data)

    def discounted(self, doubt: float = 1.0) -> Csr:
        """Times O / (O + doubt), so that what was seldom seen counts less (Pantel & Lin 2002)."""
        seen = self.counts.data
        return with_values(self.counts, self.logs * (seen / (seen + doubt)))


def weighted(
    counts: Csr,
    weigh: Callable[[Attraction], Csr],
    totals: Floats | None = None,
    bias: Bias | None = None,
    dtype: type = float,
) -> Csr:
    """A matrix of any size. The `totals` of its columns are by default their sums."""
    totals = counts.sum(axis=0) if totals is None else totals
    runs = streamed_on_threads(
        lambda run: weigh(Attraction.of(run[1], totals, bias)), row_runs(counts)
    )
    return stacked(runs, counts.nnz, counts.shape[1], dtype)


def ppmi(counts: Csr, column_totals: Floats | None = None) -> Csr:
    """log(O / E) where positive."""
    return weighted(counts, Attraction.ppmi, column_totals)


def lmi(counts: Csr, column_totals: Floats | None = None) -> Csr:
    """Local mutual information, O log(O / E), where positive."""
    return weighted(counts, Attraction.lmi, column_totals)


def log_dice(together: Array, first: Array, second: Array | float) -> Floats:
    """Rychlý's (2008) measure, to two decimals. It is 14 for words that have no other partner."""
    return (14 + np.log2(2 * together / (first + second))).round(2)
