"""Dense word vectors. Products go through the core, whose sums are the same on every machine."""

from collections.abc import Sequence

import numpy as np

from wortfeld import _core
from wortfeld.base.arrays import Csr, Floats, Ints
from wortfeld.base.runtime import job
from wortfeld.io.outputs import written
from wortfeld.io.paths import StrPath
from wortfeld.numeric.hierarchy import Hierarchy
from wortfeld.numeric.sparse import pattern

_SPARE_DIMENSIONS = 28
_POWER_ITERATIONS = 2
_NEGLIGIBLE = 1e-5
"""Eigenvalues below this share of the largest are single-precision noise."""


def _single(array: Floats) -> "np.ndarray[tuple[int, ...], np.dtype[np.float32]]":
    return np.ascontiguousarray(array, dtype=np.float32)


def unit(vectors: Floats) -> Floats:
    """Rows of length 1. A row of zeros stays."""
    lengths = np.sqrt(np.square(vectors).sum(axis=-1, keepdims=True))
    return _single(vectors / np.maximum(lengths, 1e-20))


def dot_rows(left: Floats, right: Floats) -> Floats:
    """`left @ right.T`"""
    if not (left.size and right.size):
        return np.zeros((len(left), len(right)), dtype=np.float32)
    return _core.dot_rows(job(), _single(left), _single(right)).reshape(len(left), len(right))


def project(matrix: Csr, basis: Floats) -> Floats:
    """`matrix @ basis`"""
    flat = _core.sparse_product(job(), pattern(matrix), _single(matrix.data), _single(basis))
    return flat.reshape(matrix.shape[0], basis.shape[1])


def nearest(vectors: Floats, queries: Floats, count: int) -> tuple[Ints, Floats]:
    """For each query the rows with the largest dot products, and those products."""
    count = min(count, len(vectors))
    rows, products = _core.nearest_vectors(job(), _single(vectors), _single(queries), count)
    return rows.astype(np.int64).reshape(-1, count), products.reshape(-1, count)


def average_linkage(vectors: Floats, weights: Floats) -> Hierarchy:
    merges = _core.average_linkage(job("linking words"), _single(vectors), _single(weights))
    return Hierarchy.from_merges(len(vectors), merges)


def svd_basis(matrix: Csr, dimensions: int, seed: int, power: float = 0.5) -> Floats:
    """Columns x dimensions: what `project` needs to turn rows into U S^power.

    A randomised SVD (Halko, Martinsson & Tropp 2011). A power below 1 keeps the first
    dimensions, which mostly tell frequency and genre, from drowning the others.
    """
    matrix = matrix.astype(np.float32)
    transposed = matrix.T.tocsr()
    shape = matrix.shape[1], dimensions + _SPARE_DIMENSIONS
    basis: Floats = np.random.Generator(np.random.PCG64(seed)).random(shape, dtype=np.float32) - 0.5
    for _ in range(_POWER_ITERATIONS + 1):
        rows = project(matrix, basis)
        axes, lengths = _principal_axes(rows)
        basis = project(transposed, dot_rows(rows, axes / lengths[:, None]))
        axes, lengths = _principal_axes(basis)
        basis = dot_rows(basis, axes / lengths[:, None])
    return _single(basis[:, :dimensions] * lengths[:dimensions] ** (power - 1))


def _principal_axes(vectors: Floats) -> tuple[Floats, Floats]:
    """The right singular vectors as rows, and the singular values, largest first."""
    columns = _single(vectors.T)
    squares, axes = np.linalg.eigh(dot_rows(columns, columns).astype(np.float64))
    if squares[-1] <= 0:
        return axes.T[:1], np.ones(1)
    kept = np.flatnonzero(squares > _NEGLIGIBLE * squares[-1])[::-1]
    axes = axes.T[kept]
    # LAPACK is free to choose each axis's sign.
    signs = np.sign(axes[np.arange(len(kept)), np.abs(axes).argmax(axis=1)])
    return axes * signs[:, None], np.sqrt(squares[kept])


def write_word2vec(path: StrPath, words: Sequence[str], vectors: Floats) -> None:
    """word2vec's text format, which has no room for a space in a word: it becomes `_`."""
    with written(path) as file:
        file.write(f"{len(words)} {vectors.shape[1]}\n".encode())
        for word, vector in zip(words, vectors, strict=True):
            numbers = " ".join(f"{value:.6g}" for value in vector.tolist())
            file.write(f"{'_'.join(word.split())} {numbers}\n".encode())
