"""Dense vectors for any target, in a space that the corpus's frequent words span."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from wortfeld.base.arrays import Csr, Floats, Ints
from wortfeld.numeric.sparse import (
    Attraction,
    entry_rows,
    largest,
    row,
    strongest_of_all,
    weighted,
    where,
)
from wortfeld.numeric.vectors import Projection, project, svd_basis, unit
from wortfeld.space.contexts import Contexts, Window
from wortfeld.space.genres import genre_bias
from wortfeld.space.senses import Grouping

WINDOW_SIZES = (2, 5, 20)
"""Summed, so that near words, which tell what a word is, outweigh far ones, the topic."""
RUN_ENTRIES = 1 << 19
"""So many counts are worth a turn of a thread, and still need little memory."""

_BACKGROUND_WORDS = 5000
_FEATURES = 10_000
_DIMENSIONS = 300
_DOUBT = 2
"""A feature that stands once at the edge of the window counts a third."""
_LEAST_SENSE_SHARE = 0.05


@dataclass(frozen=True)
class FeatureSense:
    share: float
    features: Ints
    """Most typical first."""
    vector: Floats


class Space:
    """The background is fixed by the corpus, so a vector does not depend on the other targets."""

    @classmethod
    def of(cls, contexts: Contexts, window: Window, seed: int) -> "Space":
        return contexts.keep("space", lambda: cls(contexts, window, seed), window, seed)

    def __init__(self, contexts: Contexts, window: Window, seed: int) -> None:
        self.window = replace(window, max_features=_FEATURES)
        _, background = contexts.vocabulary(_BACKGROUND_WORDS, self.window)
        self.features, self._totals = background.features.lemmas, background.features.totals
        self._column_of = {
            lemma: at for at, lemma in reversed(list(enumerate(background.features.lemmas)))
        }
        self._bias = genre_bias(contexts.genres(self.window), self._totals)
        weights = weighted(
            background.counts,
            self.weights,
            self._totals,
            self._bias,
            np.float32,
        )
        self._basis = svd_basis(weights, _DIMENSIONS, seed)
        self.dimensions = self._basis.shape[1]
        vectors = project(weights, self._basis)
        self._mean = unit(vectors).sum(axis=0) / (len(vectors) + 1)
        # The basis holds V / sqrt(S), and the features' own vectors are V sqrt(S).
        features = unit(self._basis * np.square(vectors).sum(axis=0))
        self._feature_vectors = unit(features - features.sum(axis=0) / (len(features) + 1))

    def attraction(self, counts: Csr) -> Attraction:
        """For a few rows: beyond what chance and their genres would give."""
        if counts.shape[1] > len(self._totals):
            counts = counts[:, : len(self._totals)]
        return Attraction.of(counts, self._totals, self._bias)

    def weights(self, attraction: Attraction) -> Csr:
        return attraction.discounted(_DOUBT)

    def vectors(self, weights: Csr) -> Floats:
        """Unit vectors, or zero for a row with no evidence."""
        return self._centred(self._projection.of(weights))

    @functools.cached_property
    def _projection(self) -> Projection:
        return Projection(self._basis)

    def _centred(self, vectors: Floats) -> Floats:
        return unit(unit(vectors) - self._mean) * vectors.any(axis=-1, keepdims=True)

    def senses(self, typical: Csr) -> list[list[FeatureSense]]:
        """For each row, the groups that its `typical` features fall into, largest first."""
        found: list[list[FeatureSense]] = [[] for _ in range(typical.shape[0])]
        if not typical.nnz:
            return found
        labels = Grouping(least_share=_LEAST_SENSE_SHARE).senses(typical, self._feature_vectors)[0]
        rows, width = entry_rows(typical), int(labels.max()) + 1
        cells, senses = np.unique(rows * width + labels, return_inverse=True)
        weights = np.sqrt(typical.data)
        sums = sparse.csr_array(
            (weights, (senses, typical.indices)), (len(cells), len(self._basis))
        )
        vectors = self.vectors(sums)
        shares = sums.sum(axis=1) / np.bincount(rows, weights)[cells // width]
        members = strongest_of_all(senses, weights, len(cells), Grouping.typical)
        for at in np.argsort(-shares, kind="stable").tolist():
            sense = FeatureSense(float(shares[at]), typical.indices[members[at]], vectors[at])
            found[cells[at] // width].append(sense)
        return found

    def typical(self, associations: Csr, words: Sequence[str]) -> Csr:
        """Each row's strongest. The word itself, which recurs in all its senses, is left out."""
        is_kept = np.zeros(associations.nnz, dtype=bool)
        for at, word in enumerate(words):
            features, weights = row(associations, at)
            others = (features < len(self._basis)) & (features != self._column_of.get(word, -1))
            is_kept[associations.indptr[at] + largest(weights * others, Grouping.typical)] = True
        return where(associations, is_kept)
