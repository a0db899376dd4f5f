"""The classes of one side under one cut, with what describes them."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wortfeld.attributes import embedding
from wortfeld.attributes.cuts import cut_hierarchy
from wortfeld.attributes.side import Side
from wortfeld.base.arrays import Csr, Floats, Ints
from wortfeld.numeric.sparse import membership, per_entry, strongest_of_all, with_values
from wortfeld.numeric.vectors import project

NO_CLASS = -1
REASONS = ("too little evidence", "unlike every class")

_WORDS_IN_NAME = 3
_TYPICAL_PARTNERS = 8


class Partition:
    """Classes are numbered by their frequency, and their members come most frequent first."""

    def __init__(self, side: Side, cut: str, resolution: float) -> None:
        self.side = side
        nodes = cut_hierarchy(side.hierarchy, side.counts, side.class_cosine, cut, resolution)
        has_class = self._have_class(nodes)
        labels = np.unique(nodes[has_class], return_inverse=True)[1]
        order = np.argsort(-np.bincount(labels, side.frequencies[has_class]), kind="stable")
        self.labels: Ints = np.full(len(nodes), NO_CLASS)
        self.labels[has_class] = np.argsort(order)[labels]
        self.sizes: Ints = np.bincount(self.labels[has_class])
        self.word_order: Ints = np.lexsort((-side.frequencies, self.labels, ~has_class))
        """Class by class, and then the words that have none."""
        self.members: Sequence[Ints] = np.split(self.word_order, np.cumsum(self.sizes))[:-1]
        self.names = [
            "/".join(side.words[w] for w in words[:_WORDS_IN_NAME].tolist())
            for words in self.members
        ]
        self.membership: Csr = membership(self.labels, len(self.names))

    def _have_class(self, nodes: Ints) -> NDArray[np.bool_]:
        if self.side.reliabilities is None:
            return np.ones(len(nodes), dtype=bool)
        is_known = self.side.reliabilities >= embedding.LEAST_RELIABILITY
        sizes = np.bincount(nodes, is_known)[nodes] * is_known
        # Words that share no partner are mostly alike in their letters alone. Outside vectors
        # need no such witness.
        shared = membership(nodes, len(self.side.hierarchy.parents)) @ self.side.counts.sign()
        is_witnessed = shared.max(axis=1).toarray()[nodes] > 1
        is_known_outside = self.side.reliabilities > embedding.reliability(self.side.frequencies)
        is_witnessed |= np.bincount(nodes, is_known_outside)[nodes] > 1
        return (sizes > 1) & is_witnessed

    def __len__(self) -> int:
        return len(self.names)

    def name(self, label: int) -> str | None:
        return None if label == NO_CLASS else self.names[label]

    def reason(self, word: int) -> str | None:
        """Why a word has no class."""
        if self.labels[word] != NO_CLASS:
            return None
        return REASONS[int(self._reliabilities[word] >= embedding.GOOD_RELIABILITY)]

    @functools.cached_property
    def label_of_name(self) -> dict[str, int]:
        return {name: label for label, name in enumerate(self.names)}

    @functools.cached_property
    def typical(self) -> list[list[str]]:
        """Each class's typical partners. The member that is fondest of a partner has no vote."""
        side = self.side
        votes = with_values(side.associations, np.sqrt(side.associations.data)).tocoo()
        kept = self.labels[votes.row] != NO_CLASS
        cells = self.labels[votes.row[kept]] * len(side.partners) + votes.col[kept]
        cells, at = np.unique(cells, return_inverse=True)
        labels, partners = np.divmod(cells, len(side.partners))
        fondest = np.zeros(len(cells))
        np.maximum.at(fondest, at, votes.data[kept])
        scores = np.bincount(at, votes.data[kept]) - fondest * (self.sizes[labels] > 1)
        found = strongest_of_all(labels, scores, len(self), _TYPICAL_PARTNERS)
        return [[side.partners[p] for p in partners[own].tolist()] for own in found]

    @functools.cached_property
    def weighted_membership(self) -> Csr:
        """Each member counts as it did in the clustering."""
        weights = embedding.linkage_weights(self.side.frequencies)
        return with_values(self.membership, weights[self.membership.indices])

    @functools.cached_property
    def cohesion(self) -> list[float | None]:
        """The mean cosine between two members."""
        vectors = self.side.vectors
        all_products = np.square(project(self.membership, vectors)).sum(axis=1)
        own_products = self.membership @ np.einsum("ij,ij->i", vectors, vectors)
        means = (all_products - own_products) / np.maximum(self.sizes * (self.sizes - 1), 1)
        return [
            round(m, 3) if n > 1 else None for m, n in zip(means.tolist(), self.sizes, strict=True)
        ]

    @functools.cached_property
    def confidences(self) -> Floats:
        """Each word's mean cosine with its classmates, discounted where evidence is thin."""
        members, reliabilities = self.weighted_membership, self._reliabilities
        words, labels = members.indices, per_entry(members, np.arange(len(self)))
        discounted = with_values(members, members.data * reliabilities[words])
        vectors = self.side.vectors[words]
        sums = np.einsum("ij,ij->i", vectors, project(discounted, self.side.vectors)[labels])
        sums = sums - discounted.data * np.einsum("ij,ij->i", vectors, vectors)
        others = members.sum(axis=1)[labels] - members.data
        found = np.zeros(len(self.labels))
        found[words] = (reliabilities[words] * sums / np.maximum(others, 1)).clip(0, 1)
        return found.round(2)

    @functools.cached_property
    def class_confidences(self) -> Floats:
        members = self.weighted_membership
        return (members @ self.confidences / members.sum(axis=1)).round(2)

    @functools.cached_property
    def _reliabilities(self) -> Floats:
        fitted = self.side.reliabilities
        return embedding.reliability(self.side.frequencies) if fitted is None else fitted
