"""Bidirectional clustering of a matrix's rows and columns."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClusterMixin

from wortfeld.attributes import embedding
from wortfeld.attributes.cuts import cut_hierarchy
from wortfeld.attributes.evidence import from_pairs
from wortfeld.base.errors import require_choice
from wortfeld.estimators.base import CountEstimator, seed_from
from wortfeld.numeric.hierarchy import Hierarchy
from wortfeld.numeric.kernels import Bidirectional

_PAPER_PARAMETERS = set(vars(Bidirectional())) - {"seed"}


class BidirectionalClustering(ClusterMixin, CountEstimator):
    """Two linked hierarchies, of the rows and of the columns of a count matrix.

    `method` is `weighted`, `bin` or `lda`; the parameters from `min_shared` on are those of
    `wortfeld.cluster`, and apply to the last two. After `fit`: `labels_` and `column_labels_` are
    the classes under `cut`, and `row_hierarchy_` and `column_hierarchy_` the whole history.
    """

    def __init__(
        self,
        method: str = "weighted",
        *,
        cut: str = "auto",
        resolution: float = 1.0,
        min_shared: int = Bidirectional.min_shared,
        top_share: float = Bidirectional.top_share,
        max_rounds: int | None = None,
        max_diversity: float | None = None,
        topics: int = Bidirectional.topics,
        alpha: float | None = None,
        beta: float = Bidirectional.beta,
        sweeps: int | None = None,
        warm_sweeps: int = Bidirectional.warm_sweeps,
        cold_start: bool = False,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.method = method
        self.cut = cut
        self.resolution = resolution
        self.min_shared = min_shared
        self.top_share = top_share
        self.max_rounds = max_rounds
        self.max_diversity = max_diversity
        self.topics = topics
        self.alpha = alpha
        self.beta = beta
        self.sweeps = sweeps
        self.warm_sweeps = warm_sweeps
        self.cold_start = cold_start
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: None = None) -> Self:
        require_choice("the method", self.method, ("weighted", "bin", "lda"))
        counts = self._checked(X, fitting=True).astype(np.float64)
        seed = seed_from(self.random_state)
        sides: list[tuple[Hierarchy, float | None]]
        with self._threads():
            if self.method == "weighted":
                fits = (
                    embedding.fit(from_pairs([], counts), seed),
                    embedding.fit(from_pairs([], counts.T.tocsr(), are_nouns=True), seed),
                )
                sides = [(fit.hierarchy, fit.class_likeness) for fit in fits]
            else:
                parameters = {name: getattr(self, name) for name in _PAPER_PARAMETERS}
                result = Bidirectional(seed=seed, **parameters).fit(counts)
                sides = [(result.rows, None), (result.columns, None)]
            nodes = [
                cut_hierarchy(tree, rows, cosine, self.cut, self.resolution)
                for (tree, cosine), rows in zip(sides, (counts, counts.T.tocsr()), strict=True)
            ]
        self.row_hierarchy_, self.column_hierarchy_ = (tree for tree, _ in sides)
        self.labels_, self.column_labels_ = (np.unique(n, return_inverse=True)[1] for n in nodes)
        return self
