"""Dense word vectors. Products go through the core, whose sums are the same on every machine."""

import functools
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from wortfeld import _core
from wortfeld.base.arrays import Csr, Floats, Ints
from wortfeld.base.runtime import beside, job
from wortfeld.io.outputs import written
from wortfeld.io.paths import StrPath
from wortfeld.numeric.hierarchy import Hierarchy
from wortfeld.numeric.sparse import pattern

_SPARE_DIMENSIONS = 28
_ITERATIONS = 3
_MOST_LINKED = 10_000
"""Linking takes the square of the words, so any further ones are grafted on."""
_PAIRS_AT_A_TIME = 1000
_SAMPLE_PER_DIMENSION = 4
"""A smaller sample does not show which dimensions are the main ones."""
_NEGLIGIBLE = 1e-5
"""Eigenvalues below this share of the largest are single-precision noise."""
_LAPACK = threading.Lock()


def _single(array: Floats) -> "np.ndarray[tuple[int, ...], np.dtype[np.float32]]":
    return np.ascontiguousarray(array, dtype=np.float32)


def unit(vectors: Floats) -> Floats:
    """Rows of length 1. A row of zeros stays."""
    return _single(vectors / _lengths(vectors))


def _lengths(vectors: Floats) -> Floats:
    return np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None].clip(1e-20)


def dot_rows(left: Floats, right: Floats) -> Floats:
    """`left @ right.T`"""
    if not (left.size and right.size):
        return np.zeros((len(left), len(right)), dtype=np.float32)
    return _core.dot_rows(job(), _single(left), _single(right)).reshape(len(left), len(right))


def paired_dots(left: Floats, rows: Ints, right: Floats, other_rows: Ints) -> Floats:
    """The dot product of each of the `rows` of `left` with its one of `right`."""
    runs = (slice(at, at + _PAIRS_AT_A_TIME) for at in range(0, len(rows), _PAIRS_AT_A_TIME))
    dots = [(left[rows[run]] * right[other_rows[run]]).sum(axis=1) for run in runs]
    return np.concatenate([np.zeros(0), *dots])


class Projection:
    """Onto a basis that is copied to the core once, however many matrices follow."""

    def __init__(self, basis: Floats) -> None:
        self._basis, self._dimensions = _core.Dense(_single(basis)), basis.shape[1]

    def of(self, matrix: Csr | _core.Sparse) -> Floats:
        """`matrix @ basis`"""
        own = matrix if isinstance(matrix, _core.Sparse) else _in_core(matrix)
        return own.times(job(), self._basis).reshape(-1, self._dimensions)


def project(matrix: Csr | _core.Sparse, basis: Floats) -> Floats:
    """`matrix @ basis`"""
    return Projection(basis).of(matrix)


def _in_core(matrix: Csr) -> _core.Sparse:
    return _core.Sparse(pattern(matrix), _single(matrix.data))


def nearest(vectors: Floats, queries: Floats, count: int) -> tuple[Ints, Floats]:
    """For each query the rows with the largest dot products, and those products."""
    count = min(count, len(vectors))
    rows, products = _core.nearest_vectors(job(), _single(vectors), _single(queries), count)
    return rows.astype(np.int64).reshape(-1, count), products.reshape(-1, count)


def average_linkage(vectors: Floats, weights: Floats) -> Hierarchy:
    merges = _core.average_linkage(
        job("linking words"), _single(vectors), _single(weights), _MOST_LINKED
    )
    return Hierarchy.from_merges(len(vectors), merges)


def centred(vectors: Floats, weights: Floats | None = None) -> Floats:
    """Unit vectors around their mean. A word with no evidence stays at zero."""
    vectors = unit(vectors)
    has_evidence = vectors.any(axis=1)
    weights = np.where(has_evidence, 1 if weights is None else weights, 0).astype(np.float32)
    vectors -= np.einsum("i,ij->j", weights, vectors) / (weights.sum() + 1)
    vectors[~has_evidence] = 0
    vectors /= _lengths(vectors)
    return vectors


def evened(vectors: Floats, sample: Floats) -> Floats:
    """Unit vectors around the mean of a `sample`, in which its main dimensions count for less.

    A row of zeros stays.
    """
    mean = sample.sum(axis=0) / (len(sample) + 1)
    vectors = (vectors - mean) * vectors.any(axis=1, keepdims=True)
    if len(sample) < _SAMPLE_PER_DIMENSION * len(mean):
        return unit(vectors)
    return unit(dot_rows(vectors, principal_axes(sample - mean, len(mean), 0.5)))


def svd_basis(matrix: Csr, dimensions: int, seed: int, power: float = 0.5) -> Floats:
    """Columns x dimensions: what `project` needs to turn rows into U S^power.

    A randomised SVD (Halko, Martinsson & Tropp 2011). A power below 1 keeps the first
    dimensions, which mostly tell frequency and genre, from drowning the others.
    """
    own, shape = _in_core(matrix), (matrix.shape[1], dimensions + _SPARE_DIMENSIONS)
    with beside(own.transposed) as awaited:
        rows = _orthonormal(project(own, _random(shape, seed)))
        transposed = awaited()
    for _ in range(_ITERATIONS):
        rows = _orthonormal(project(own, project(transposed, rows)))
    columns = project(transposed, rows)
    axes, lengths = _principal_axes(dot_rows(_single(rows.T), project(own, columns).T))
    return dot_rows(columns, (axes * lengths[:, None] ** (power - 2))[:dimensions])


def _random(shape: tuple[int, int], seed: int) -> Floats:
    drawn = np.random.Generator(np.random.PCG64(seed)).bytes(shape[0] * shape[1])
    return np.frombuffer(drawn, np.int8).reshape(shape) + np.float32(0.5)


def principal_axes(vectors: Floats, dimensions: int, power: float) -> Floats:
    """As `svd_basis` for a dense matrix, but with the axes as rows, for `dot_rows`."""
    axes, lengths = _principal_axes(_products_of_columns(vectors))
    return (axes * lengths[:, None] ** (power - 1))[:dimensions]


def _orthonormal(vectors: Floats) -> Floats:
    """Orthonormal columns that span the same space."""
    # Columns of very unlike lengths would cost the short ones their precision.
    vectors = unit(vectors.T).T
    axes, lengths = _principal_axes(_products_of_columns(vectors))
    return dot_rows(vectors, axes / lengths[:, None])


def _products_of_columns(vectors: Floats) -> Floats:
    columns = _single(vectors.T)
    return dot_rows(columns, columns)


def _principal_axes(products: Floats) -> tuple[Floats, Floats]:
    """From AᵀA, the right singular vectors of A as rows, and its singular values, largest first."""
    # LAPACK's last bits depend on its threads, whose limit holds for the whole process.
    with _LAPACK, _libraries().limit(limits=1, user_api="blas"):
        squares, axes = np.linalg.eigh(products.astype(np.float64))
    if squares[-1] <= 0:
        return axes.T[:1], np.ones(1)
    kept = np.flatnonzero(squares > _NEGLIGIBLE * squares[-1])[::-1]
    axes = axes.T[kept]
    # LAPACK is free to choose each axis's sign.
    signs = np.sign(axes[np.arange(len(kept)), np.abs(axes).argmax(axis=1)])
    return axes * signs[:, None], np.sqrt(squares[kept])


@functools.cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def write_word2vec(path: StrPath, words: Sequence[str], vectors: Floats) -> None:
    """word2vec's text format, which has no room for a space in a word: it becomes `_`."""
    with written(path) as file:
        file.write(f"{len(words)} {vectors.shape[1]}\n".encode())
        for word, vector in zip(words, vectors, strict=True):
            numbers = " ".join(f"{value:.6g}" for value in vector.tolist())
            file.write(f"{'_'.join(word.split())} {numbers}\n".encode())
