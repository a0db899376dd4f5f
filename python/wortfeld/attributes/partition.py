"""The classes of one side under one cut, with what describes them."""

import functools

import numpy as np

from wortfeld.attributes.cuts import cut_hierarchy
from wortfeld.attributes.side import Side
from wortfeld.base.arrays import Csr, Floats, Ints
from wortfeld.numeric.hierarchy import Hierarchy
from wortfeld.numeric.sparse import lmi, membership, strongest, with_values
from wortfeld.numeric.vectors import project, unit

_WORDS_IN_NAME = 3
_TYPICAL_PARTNERS = 8


class Partition:
    """Classes are numbered by their frequency, and their members come most frequent first."""

    def __init__(self, side: Side, cut: str, resolution: float) -> None:
        self.side, self._choice = side, (cut, resolution)
        nodes, labels = np.unique(self._cut(side.hierarchy), return_inverse=True)
        order = np.argsort(-np.bincount(labels, side.frequencies), kind="stable")
        self.labels: Ints = np.argsort(order)[labels]
        self.sizes: Ints = np.bincount(self.labels)
        self.word_order: Ints = np.lexsort((-side.frequencies, self.labels))
        self.members: list[Ints] = np.split(self.word_order, np.cumsum(self.sizes)[:-1])
        self.names = [
            "/".join(side.words[w] for w in words[:_WORDS_IN_NAME]) for words in self.members
        ]
        self.membership: Csr = membership(self.labels, len(nodes))

    def _cut(self, tree: Hierarchy) -> Ints:
        return cut_hierarchy(tree, self.side.counts, self.side.class_cosine, *self._choice)

    def __len__(self) -> int:
        return len(self.names)

    @functools.cached_property
    def label_of_name(self) -> dict[str, int]:
        return {name: label for label, name in enumerate(self.names)}

    @functools.cached_property
    def typical(self) -> list[list[str]]:
        """Each class's typical partners. Counts are damped, so that many members outvote one."""
        damped = with_values(self.side.counts, np.log1p(self.side.counts.data))
        weights = lmi((self.membership @ damped).sorted_indices())
        return [
            [self.side.partners[p] for p in strongest(weights, c, _TYPICAL_PARTNERS)]
            for c in range(len(self))
        ]

    @functools.cached_property
    def centres(self) -> Floats:
        weights = with_values(
            self.membership, np.sqrt(self.side.frequencies + 1)[self.membership.indices]
        )
        return unit(project(weights, self.side.vectors))

    @functools.cached_property
    def cohesion(self) -> list[float | None]:
        """The mean cosine between two members."""
        vectors = self.side.vectors
        all_products = np.square(project(self.membership, vectors)).sum(axis=1)
        own_products = np.bincount(self.labels, np.square(vectors).sum(axis=1))
        return self._of_groups(
            (all_products - own_products) / np.maximum(self.sizes * (self.sizes - 1), 1)
        )

    @functools.cached_property
    def stability(self) -> list[float | None]:
        """The mean Jaccard index with the best match among the classes of resampled counts.

        After Hennig (2007). Members weigh as they did in the clustering.
        """
        if not self.side.replicas:
            return [None] * len(self)
        weights = np.sqrt(self.side.frequencies + 1)
        best = []
        for replica in self.side.replicas:
            labels = self._cut(replica)
            others = membership(labels, labels.max() + 1)
            shared = (self.membership.multiply(weights) @ others.T).tocoo()
            either = (
                (self.membership @ weights)[shared.row]
                + (others @ weights)[shared.col]
                - shared.data
            )
            best.append(np.zeros(len(self)))
            np.maximum.at(best[-1], shared.row, shared.data / either)
        return self._of_groups(np.mean(best, axis=0))

    def _of_groups(self, values: Floats) -> list[float | None]:
        return [
            round(v, 3) if size > 1 else None
            for v, size in zip(values.tolist(), self.sizes, strict=True)
        ]
