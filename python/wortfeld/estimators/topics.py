"""Soft classes of rows and columns: LDA and Latent Semantic Classes."""

from abc import abstractmethod
from typing import Any, Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from wortfeld.base.arrays import Csr, Floats
from wortfeld.estimators.base import CountEstimator, seed_from
from wortfeld.numeric.kernels import Lda, Lsc, Mixing
from wortfeld.numeric.sparse import canonical, with_values

_LEAST_LIKELIHOOD = 1e-12


class _TopicModel(ClassNamePrefixFeaturesOutMixin, TransformerMixin, CountEstimator):
    components_: Floats

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def score(self, X: Any, y: None = None) -> float:
        """The log-likelihood of `X`, by which `GridSearchCV` compares settings.

        Each row's counts are dealt into two halves, and each is predicted from the other. Shares
        that were fitted to the very counts they predict would always favour more components.
        """
        counts = self._checked(X, fitting=False)
        whole = np.ceil(counts.data).clip(max=2**62)
        drawn = np.random.Generator(np.random.PCG64(0)).binomial(whole.astype(np.int64), 0.5)
        first = counts.data * drawn / whole
        halves = [canonical(with_values(counts, half)) for half in (first, counts.data - first)]
        total = 0.0
        for seen, held_out in (halves, halves[::-1]):
            entries, shares = held_out.tocoo(), self._shares(seen)
            parts = zip(shares.T, self.components_, strict=True)
            likelihoods = sum(share[entries.row] * words[entries.col] for share, words in parts)
            total += float(entries.data @ np.log(np.maximum(likelihoods, _LEAST_LIKELIHOOD)))
        return total

    def transform(self, X: Any) -> Floats:
        """Each row's expected shares of the fitted components, whatever the other rows."""
        return self._shares(self._checked(X, fitting=False))

    @abstractmethod
    def _shares(self, counts: Csr) -> Floats: ...


class GibbsLDA(_TopicModel):
    """Latent Dirichlet allocation by collapsed Gibbs sampling, on documents x words counts.

    `alpha=None` is 50 / `n_components`. Counts that are not whole are rounded up.

    After `fit`: `components_` is p(word | topic), `doc_topic_` the last sample's theta, and
    `log_likelihood_` log p(words, topics).
    """

    def __init__(
        self,
        n_components: int = Lda.topics,
        *,
        alpha: float | None = None,
        beta: float = Lda.beta,
        max_iter: int = Lda.sweeps,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.beta = beta
        self.max_iter = max_iter
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: None = None) -> Self:
        counts = self._checked(X, fitting=True)
        model = Lda(
            self.n_components, self.alpha, self.beta, self.max_iter, seed_from(self.random_state)
        )
        with self._threads():
            self.doc_topic_, words, self.log_likelihood_ = model.fit(counts)
        smoothed = words.T.astype(np.float64) + self.beta
        self.components_ = smoothed / smoothed.sum(axis=1, keepdims=True)
        self.alpha_, self.n_iter_ = model.row_prior, self.max_iter
        return self

    def _shares(self, counts: Csr) -> Floats:
        with self._threads():
            return Mixing(self.alpha_).shares(
                with_values(counts, np.ceil(counts.data)), self.components_.T
            )


class LatentSemanticClasses(_TopicModel):
    """p(t, f) = sum over c of p(c) p(t|c) p(f|c), fitted by EM to targets x features weights.

    After `fit`: `weights_` is p(c), `row_components_` p(t|c) and `components_` p(f|c), a class a
    row and the largest first. `log_likelihoods_` has the objective at each iteration.
    """

    def __init__(
        self,
        n_components: int = Lsc.classes,
        *,
        max_iter: int = Lsc.iterations,
        tol: float = Lsc.tolerance,
        n_init: int = Lsc.restarts,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.max_iter = max_iter
        self.tol = tol
        self.n_init = n_init
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: None = None) -> Self:
        weights = self._checked(X, fitting=True)
        model = Lsc(
            self.n_components, self.max_iter, self.tol, self.n_init, seed_from(self.random_state)
        )
        with self._threads():
            fit = model.fit(weights)
        self.weights_ = fit.classes
        self.row_components_, self.components_ = fit.targets.T, fit.features.T
        self.log_likelihoods_, self.converged_ = fit.log_likelihoods, fit.converged
        self.n_iter_ = len(fit.log_likelihoods) - 1
        return self

    def _shares(self, counts: Csr) -> Floats:
        with self._threads():
            return Mixing().shares(counts, self.components_.T)
