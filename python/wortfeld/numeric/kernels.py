"""The core's algorithms on SciPy matrices, without scikit-learn, which is slow to import."""

from dataclasses import dataclass

import numpy as np

from wortfeld import _core
from wortfeld.base.arrays import Csr, Floats, Ints
from wortfeld.base.errors import require_choice
from wortfeld.base.options import require_whole
from wortfeld.base.runtime import job
from wortfeld.numeric.hierarchy import Hierarchy
from wortfeld.numeric.sparse import pattern


@dataclass(frozen=True)
class Partners:
    """A search for the rows nearest by Jaccard distance."""

    partners: int = 1
    min_shared: int = 1

    def __post_init__(self) -> None:
        require_whole(partners=self.partners, min_shared=self.min_shared)

    def find(self, rows: Csr, queries: Csr | None = None) -> tuple[Floats, Ints]:
        """Distances and rows, queries x partners; inf and -1 where there are too few candidates."""
        asked = None if queries is None else pattern(queries)
        found, distances = _core.nearest_partners(
            job(), pattern(rows), asked, self.partners, self.min_shared
        )
        return distances.reshape(-1, self.partners), found.reshape(-1, self.partners)


@dataclass(frozen=True)
class Lda:
    """The defaults are those of GibbsLDA++, with the paper's K."""

    topics: int = 15
    alpha: float | None = None
    beta: float = 0.1
    sweeps: int = 2000
    seed: int = 0

    def __post_init__(self) -> None:
        require_whole(topics=self.topics, sweeps=self.sweeps, seed=self.seed)

    @property
    def row_prior(self) -> float:
        return 50 / max(self.topics, 1) if self.alpha is None else self.alpha

    def fit(self, counts: Csr) -> tuple[Floats, Floats, float]:
        """Theta, the words x topics counts, and log p(words, topics)."""
        tokens = np.minimum(np.ceil(counts.data), 2**31).astype(np.uint32)
        theta, words, likelihood = _core.fit_lda(
            job("sampling topics"), pattern(counts), tokens, self
        )
        return theta.reshape(-1, self.topics), words.reshape(-1, self.topics), likelihood


@dataclass(frozen=True)
class Clustering:
    rows: Hierarchy
    columns: Hierarchy
    rounds: int
    stop: str


@dataclass(frozen=True)
class Bidirectional:
    """Petersen & Hellwig's method. The options from `topics` on apply to `lda` only."""

    method: str = "bin"
    """`bin` or `lda`."""
    min_shared: int = 3
    """t_J: the columns that two rows must share to be candidates."""
    top_share: float = 0.05
    """The share of the nearest-partner pairs that a round merges."""
    max_rounds: int | None = None
    """The clustering stops after so many rounds."""
    max_diversity: float | None = None
    """The highest mean Jaccard distance among the words of a cluster."""
    topics: int = 15
    """For `lda`: the number of topics, K."""
    alpha: float | None = None
    """For `lda`: the prior of a row's topics. Higher values mix more. By default 50 / K."""
    beta: float = 0.1
    """For `lda`: the prior of a topic's words. Higher values spread it wider."""
    sweeps: int | None = None
    """Sweeps from a random start: 200 in each side's first round, or 2,000 with `cold_start`."""
    warm_sweeps: int = 20
    """Sweeps in a round that starts from its side's last topics."""
    cold_start: bool = False
    """For `lda`: whether each round starts at random, as in the paper."""
    seed: int = 0
    """One seed gives one result."""

    def __post_init__(self) -> None:
        require_choice("the method", self.method, ("bin", "lda"))
        require_whole(
            min_shared=self.min_shared, max_rounds=self.max_rounds, warm_sweeps=self.warm_sweeps
        )

    @property
    def lda(self) -> Lda | None:
        sweeps = (2000 if self.cold_start else 200) if self.sweeps is None else self.sweeps
        model = Lda(self.topics, self.alpha, self.beta, sweeps, self.seed)
        return model if self.method == "lda" else None

    def fit(self, pairs: Csr) -> Clustering:
        rows, columns, rounds, stop = _core.bicluster(job("clustering"), pattern(pairs), self)
        sides = zip(pairs.shape, (rows, columns), strict=True)
        by_row, by_column = (Hierarchy.from_merges(n, merges) for n, merges in sides)
        return Clustering(by_row, by_column, rounds, stop)


@dataclass(frozen=True)
class LscFit:
    """The three distributions, with the largest class first."""

    classes: Floats
    """p(c)"""
    targets: Floats
    """p(t|c), targets x classes"""
    features: Floats
    """p(f|c), features x classes"""
    log_likelihoods: list[float]
    """Per unit of weight: at the start, and after each iteration."""
    converged: bool


@dataclass(frozen=True)
class Lsc:
    classes: int = 20
    """The number of latent classes."""
    iterations: int = 50
    """The most iterations of the fit."""
    tolerance: float = 1e-5
    """The fit stops at a smaller gain in log-likelihood."""
    restarts: int = 1
    """The random starts, of which the best is kept."""
    seed: int = 0
    """One seed gives one result."""

    def __post_init__(self) -> None:
        require_whole(
            classes=self.classes, iterations=self.iterations, restarts=self.restarts, seed=self.seed
        )

    def fit(self, weights: Csr) -> LscFit:
        values = weights.data.astype(np.float64, copy=False)
        (classes, targets, features), likelihoods, converged = _core.fit_lsc(
            job("fitting classes"), pattern(weights), values, self
        )
        shape = -1, self.classes
        return LscFit(
            classes, targets.reshape(shape), features.reshape(shape), likelihoods, converged
        )


@dataclass(frozen=True)
class Mixing:
    """Finds each row's mix of fixed distributions, which are given as columns x classes."""

    prior: float = 0.0
    """It is added to each class's share of a row's weight."""
    iterations: int = 100

    def shares(self, weights: Csr, distributions: Floats) -> Floats:
        """Rows x classes."""
        shares = self._mix(weights, distributions, by_entry=False)
        return shares.astype(np.float64).reshape(-1, distributions.shape[1])

    def mixed(self, weights: Csr, distributions: Floats) -> Floats:
        """For each entry, its column's value under the mix of its row."""
        return self._mix(weights, distributions, by_entry=True)

    def _mix(self, weights: Csr, distributions: Floats, *, by_entry: bool) -> Floats:
        values = weights.data.astype(np.float64, copy=False)
        columns = np.ascontiguousarray(distributions, dtype=np.float32)
        return _core.mix_classes(job(), pattern(weights), values, columns, self, by_entry)
