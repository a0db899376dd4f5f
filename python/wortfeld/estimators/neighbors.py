"""Nearest rows by Jaccard distance."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from wortfeld.base.arrays import Csr, Floats, Ints
from wortfeld.estimators.base import CountEstimator
from wortfeld.numeric.kernels import Partners


class JaccardNeighbors(TransformerMixin, CountEstimator):
    """The nearest rows by the Jaccard distance of their non-zero columns, with no n x n matrix.

    Rows that share fewer than `min_shared` columns are no neighbours. Ties go to the lower row.
    """

    def __init__(
        self, n_neighbors: int = 5, *, min_shared: int = 1, n_jobs: int | None = None
    ) -> None:
        self.n_neighbors = n_neighbors
        self.min_shared = min_shared
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: None = None) -> Self:
        self._rows = self._checked(X, fitting=True)
        self.n_samples_fit_ = self._rows.shape[0]
        return self

    def kneighbors(
        self, X: Any = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> tuple[Floats, Ints] | Ints:
        """Distances and rows, nearest first; inf and -1 where there are too few neighbours.

        Without `X`, each fitted row's neighbours among the others.
        """
        distances, rows = self._nearest(X, self.n_neighbors if n_neighbors is None else n_neighbors)
        return (distances, rows) if return_distance else rows

    def transform(self, X: Any) -> Csr:
        """The graph of distances that estimators with `metric="precomputed"` take.

        Like scikit-learn's own it has one more neighbour, since a fitted row is its own nearest.
        Those estimators need that many for every row, so other rows fill up at the distance 1.
        """
        distances, rows = self._nearest(X, self.n_neighbors + 1)
        width = min(self.n_neighbors + 1, self.n_samples_fit_)
        distances, rows = np.minimum(distances[:, :width], 1, dtype=np.float64), rows[:, :width]
        for row in (rows[at] for at in np.flatnonzero(rows[:, -1] < 0)):
            row[row < 0] = np.setdiff1d(np.arange(width), row)[: np.count_nonzero(row < 0)]
        entries = distances.ravel(), rows.ravel(), np.arange(len(rows) + 1) * width
        return sparse.csr_matrix(entries, shape=(len(rows), self.n_samples_fit_))

    def _nearest(self, X: Any, count: int) -> tuple[Floats, Ints]:
        check_is_fitted(self)
        queries = None if X is None else self._checked(X, fitting=False)
        with self._threads():
            return Partners(count, self.min_shared).find(self._rows, queries)
