"""Dense vectors for any target, in a space that the corpus's frequent words span."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from wortfeld.base.arrays import Csr, Floats, Ints
from wortfeld.numeric.sparse import largest, ppmi, row
from wortfeld.numeric.vectors import project, svd_basis, unit
from wortfeld.space.contexts import Contexts, Window
from wortfeld.space.senses import Grouping

WINDOW_SIZES = (2, 5, 20)
"""Summed, so that near words, which tell what a word is, outweigh far ones, the topic."""

_BACKGROUND_WORDS = 5000
_FEATURES = 10_000
_DIMENSIONS = 300
_SMOOTHING = 0.75
_LEAST_SENSE_SHARE = 0.05


@dataclass(frozen=True)
class FeatureSense:
    share: float
    features: Ints
    """Most typical first."""
    vector: Floats


class Space:
    """The background is fixed by the corpus, so a vector does not depend on the other targets."""

    def __init__(self, contexts: Contexts, window: Window, seed: int, n_words: int = 0) -> None:
        """`words` and `rows` are the `n_words` most frequent, counted in the same pass."""
        window = replace(window, max_features=_FEATURES)
        words, rows = contexts.vocabulary(max(n_words, _BACKGROUND_WORDS), window)
        self.words, self.rows = words[:n_words], rows.head(n_words)
        background = rows.head(_BACKGROUND_WORDS)
        self._totals = background.features.totals
        self._column_of = {
            lemma: at for at, lemma in reversed(list(enumerate(background.features.lemmas)))
        }
        weights = self._weights(background.counts)
        self._basis = svd_basis(weights, _DIMENSIONS, seed)
        vectors = project(weights, self._basis)
        self._mean = unit(vectors).sum(axis=0) / (len(vectors) + 1)
        # The basis holds V / sqrt(S), and the features' own vectors are V sqrt(S).
        features = unit(self._basis * np.square(vectors).sum(axis=0))
        self._feature_vectors = unit(features - features.sum(axis=0) / (len(features) + 1))

    def _weights(self, counts: Csr) -> Csr:
        if counts.shape[1] > len(self._totals):
            counts = counts[:, : len(self._totals)]
        return ppmi(counts, self._totals, _SMOOTHING)

    def vectors(self, counts: Csr) -> Floats:
        """Unit vectors, or zero for a row with no evidence."""
        return self._centred(project(self._weights(counts), self._basis))

    def _centred(self, vectors: Floats) -> Floats:
        return unit(unit(vectors) - self._mean) * vectors.any(axis=-1, keepdims=True)

    def senses(self, associations: Csr, number: int, word: str) -> list[FeatureSense]:
        """The groups that a row's most typical features fall into, largest first.

        The word itself, which recurs in all its senses, is not among them.
        """
        features, weights = row(associations, number)
        others = (features < len(self._basis)) & (features != self._column_of.get(word))
        typical = np.sort(largest(np.where(others, weights, 0), Grouping.typical))
        if not len(typical):
            return []
        features, weights = features[typical], weights[typical]
        own_row = sparse.csr_array((weights, features, [0, len(features)]), (1, len(self._basis)))
        labels = Grouping(least_share=_LEAST_SENSE_SHARE).senses(own_row, self._feature_vectors)[0]
        order = np.argsort(-weights, kind="stable")
        features, weights, labels = features[order], np.sqrt(weights[order]), labels[order]
        shares = np.bincount(labels, weights) / weights.sum()
        senses = []
        for label in largest(shares, len(shares)):
            own = labels == label
            vector = self._centred((self._basis[features[own]] * weights[own, None]).sum(axis=0))
            senses.append(FeatureSense(float(shares[label]), features[own], vector))
        return senses
