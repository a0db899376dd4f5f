"""The classes of one side under one cut, with what describes them."""

import functools
from collections.abc import Mapping

import numpy as np
from scipy import sparse

from wortfeld.attributes import embedding
from wortfeld.attributes.cuts import cut_hierarchy
from wortfeld.attributes.side import Side
from wortfeld.base.arrays import Csr, Flags, Floats, Ints
from wortfeld.numeric.sparse import (
    Runs,
    entry_rows,
    membership,
    strongest_of_all,
    with_values,
)
from wortfeld.numeric.vectors import project

NO_CLASS = -1
REASONS = THIN, UNLIKE, DISCARDED = "too little evidence", "unlike every class", "discarded"
NO_FIT = "no class fits this sense"

_WORDS_IN_NAME = 3
_TYPICAL_PARTNERS = 8


class Partition:
    """Classes are numbered by their frequency, and their members come most frequent first."""

    def __init__(
        self, side: Side, words: Ints, groups: Ints, names: Mapping[int, str] = {}
    ) -> None:
        """Each of `words` is in its one of `groups`, and its first entry gives its main class.

        A group that has none of the `names` goes by its first members.
        """
        self.side = side
        used, numbers = np.unique(groups, return_inverse=True)
        order = np.argsort(-np.bincount(numbers, side.frequencies[words]), kind="stable")
        labels, ordered = np.argsort(order)[numbers], used[order]
        placed, main = np.unique(words, return_index=True)
        self.labels: Ints = np.full(len(side.words), NO_CLASS)
        self.labels[placed] = labels[main]
        self.sizes: Ints = np.bincount(labels)
        ranked = words[np.lexsort((words, -side.frequencies[words], labels))]
        self.members = Runs.of_sizes(ranked, self.sizes)
        self.names = [
            names.get(group) or "/".join(side.words[w] for w in own[:_WORDS_IN_NAME].tolist())
            for group, own in zip(ordered.tolist(), self.members, strict=True)
        ]
        entries = np.ones(len(words)), (labels, words)
        self.membership: Csr = sparse.csr_array(entries, shape=(len(used), len(side.words)))

    @staticmethod
    def cut(side: Side, cut: str, resolution: float) -> "Partition":
        nodes = cut_hierarchy(side.hierarchy, side.counts, side.class_cosine, cut, resolution)
        words = np.flatnonzero(_have_class(side, nodes))
        return Partition(side, words, nodes[words])

    def entries(self) -> tuple[Ints, Ints]:
        """Words with their labels: class by class, and then the words that have none."""
        unplaced = np.flatnonzero(self.labels == NO_CLASS)
        unplaced = unplaced[np.argsort(-self.side.frequencies[unplaced], kind="stable")]
        labels = np.repeat([*range(len(self)), NO_CLASS], [*self.sizes, len(unplaced)])
        return np.concatenate([self.members.values, unplaced]), labels

    def classes_of(self, word: str) -> list[str]:
        """Their names, the main one first."""
        label = self.labels[self.side.numbers[word]] if word in self.side.numbers else NO_CLASS
        return [] if label == NO_CLASS else [self.names[label]]

    @property
    def strangers(self) -> Mapping[str, list[str]]:
        """Words that have been given classes, though the model lacks them."""
        return {}

    def __len__(self) -> int:
        return len(self.names)

    def name(self, label: int) -> str | None:
        return None if label == NO_CLASS else self.names[label]

    def reason(self, word: int) -> str | None:
        """Why a word has no class."""
        if self.labels[word] != NO_CLASS:
            return None
        return UNLIKE if self.reliabilities[word] >= embedding.GOOD_RELIABILITY else THIN

    @functools.cached_property
    def label_of_name(self) -> dict[str, int]:
        return {name: label for label, name in enumerate(self.names)}

    @functools.cached_property
    def typical(self) -> list[list[str]]:
        return self.typical_of(np.arange(len(self)))

    def typical_of(self, labels: Ints) -> list[list[str]]:
        """These classes' typical partners. The member that is fondest of a partner has no vote."""
        side, members = self.side, self.membership[labels]
        votes = side.associations[members.indices].sqrt().tocoo()
        rows = entry_rows(members)[votes.row]
        cells, at = np.unique(rows * len(side.partners) + votes.col, return_inverse=True)
        rows, partners = np.divmod(cells, len(side.partners))
        fondest = np.zeros(len(cells))
        np.maximum.at(fondest, at, votes.data)
        scores = np.bincount(at, votes.data) - fondest * (self.sizes[labels][rows] > 1)
        found = strongest_of_all(rows, scores, len(labels), _TYPICAL_PARTNERS)
        return [[side.partners[p] for p in partners[own].tolist()] for own in found]

    def words_in(self, name: str | None) -> list[str]:
        """The members of the class with this name, if there is one."""
        if name is None or name not in self.label_of_name:
            return []
        return [self.side.words[word] for word in self.members[self.label_of_name[name]].tolist()]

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
        members, reliabilities = self.weighted_membership, self.reliabilities
        words, labels = members.indices, entry_rows(members)
        discounted = with_values(members, members.data * reliabilities[words])
        vectors = self.side.vectors[words]
        with_all = np.einsum("ij,ij->i", vectors, project(discounted, self.side.vectors)[labels])
        with_itself = discounted.data * np.einsum("ij,ij->i", vectors, vectors)
        weight_of_mates = members.sum(axis=1)[labels] - members.data
        means = reliabilities[words] * (with_all - with_itself) / np.maximum(weight_of_mates, 1)
        found, is_main = np.zeros(len(self.labels)), labels == self.labels[words]
        found[words[is_main]] = means[is_main].clip(0, 1)
        return found.round(2)

    @functools.cached_property
    def class_confidences(self) -> Floats:
        members = self.weighted_membership
        return (members @ self.confidences / members.sum(axis=1)).round(2)

    @functools.cached_property
    def reliabilities(self) -> Floats:
        fitted = self.side.reliabilities
        return embedding.reliability(self.side.frequencies) if fitted is None else fitted


def _have_class(side: Side, nodes: Ints) -> Flags:
    if side.reliabilities is None:
        return np.ones(len(nodes), dtype=bool)
    is_known = side.reliabilities >= embedding.LEAST_RELIABILITY
    sizes = np.bincount(nodes, is_known)[nodes] * is_known
    # Words that share no partner are mostly alike in their letters alone. Outside vectors
    # need no such witness.
    shared = membership(nodes, len(side.hierarchy.parents)) @ side.counts.sign()
    is_witnessed = shared.max(axis=1).toarray()[nodes] > 1
    is_known_outside = side.reliabilities > embedding.reliability(side.frequencies)
    is_witnessed |= np.bincount(nodes, is_known_outside)[nodes] > 1
    return (sizes > 1) & is_witnessed
