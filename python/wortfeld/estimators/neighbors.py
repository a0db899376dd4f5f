"""Nearest rows by Jaccard distance."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from wortfeld.estimators.base import CountEstimator
from wortfeld.kernels import Partners
from wortfeld.sparse import Csr, Floats, Ints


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

    def kneighbors(self, X: Any = None, n_neighbors: int | None = None) -> tuple[Floats, Ints]:
        """Distances and rows, nearest first; inf and -1 where there are too few neighbours.

        Without `X`, each fitted row's neighbours among the others.
        """
        check_is_fitted(self)
        queries = None if X is None else self._checked(X, fitting=False)
        search = Partners(self.n_neighbors if n_neighbors is None else n_neighbors, self.min_shared)
        with self._threads():
            return search.find(self._rows, queries)

    def transform(self, X: Any) -> Csr:
        """The graph of distances that estimators with `metric="precomputed"` take.

        Like scikit-learn's own it has one more neighbour, since a fitted row is its own nearest.
        """
        distances, rows = self.kneighbors(X, self.n_neighbors + 1)
        found = rows >= 0
        offsets = np.concatenate([[0], np.cumsum(found.sum(axis=1))])
        entries = distances[found].astype(np.float64), rows[found], offsets
        return sparse.csr_matrix(entries, shape=(len(rows), self.n_samples_fit_))
