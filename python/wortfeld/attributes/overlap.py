"""A word in several classes: *süß* is a taste with *Wein* and a charm with *Kind*.

A word's partners are explained as a mix of the partners of the classes near it. A class that
explains a good share, and is not just a neighbour of one that explains more, is a sense.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from wortfeld.attributes.partition import Partition
from wortfeld.base.arrays import Floats, Ints
from wortfeld.base.runtime import steps
from wortfeld.numeric.kernels import class_shares
from wortfeld.numeric.sparse import as_row, largest, per_entry, row, with_values
from wortfeld.numeric.vectors import nearest

_CANDIDATES = 24
_LEAST_PARTNERS = 30
"""With fewer, a second sense cannot be told from chance."""
_LEAST_WEIGHT = 0.15
_SAME_SENSE = 0.4
"""Classes with a higher cosine are shades of one sense."""
_TYPICAL_PARTNERS = 8


@dataclass(frozen=True)
class Sense:
    label: int
    weight: float
    partners: Ints
    """Those that select this sense, most typical first."""


class Senses:
    def __init__(self, partition: Partition) -> None:
        self._partition, side = partition, partition.side
        self._evidence = with_values(side.associations, np.sqrt(side.associations.data))
        self._profiles = (partition.membership @ self._evidence).sorted_indices()
        self._profile_totals = self._profiles.sum(axis=1)
        self._background = self._evidence.sum(axis=0) / max(self._evidence.sum(), 1e-9)
        self._known: dict[int, list[Sense]] = {}

    def of(self, words: Iterable[int]) -> list[list[Sense]]:
        """Each word's senses. Its class in the partition comes first, if that is one of them."""
        wanted = list(words)
        if new := sorted(set(wanted) - self._known.keys()):
            near, _ = nearest(
                self._partition.centres, self._partition.side.vectors[new], _CANDIDATES
            )
            for word, classes in zip(steps(new, "finding senses"), near, strict=True):
                self._known[word] = self._find(word, classes)
        return [self._known[word] for word in wanted]

    def _find(self, word: int, near: Ints) -> list[Sense]:
        own = int(self._partition.labels[word])
        partners, weights = row(self._evidence, word)
        only = [Sense(own, 1.0, partners[largest(weights, len(partners))])]
        if len(partners) < _LEAST_PARTNERS:
            return only
        classes = np.array([own, *(c for c in near if c != own and self._partition.sizes[c] > 1)])
        shares = self._explained(word, classes)
        senses = self._fold(classes, shares.sum(axis=1))
        weight = np.array([shares[group].sum() for group in senses])
        kept = [
            at
            for at in range(len(senses))
            if weight[at] >= min(_LEAST_WEIGHT * weight.sum(), weight.max())
        ]
        if len(kept) == 1 or not weight.any():
            return only
        by_sense = np.array([shares[senses[at]].sum(axis=0) for at in kept])
        chosen, total = by_sense.argmax(axis=0), weight[kept].sum()
        return [
            Sense(
                int(classes[senses[at][0]]),
                float(weight[at] / total),
                partners[
                    largest(np.where(chosen == number, by_sense[number] + 1e-9, 0), len(partners))
                ],
            )
            for number, at in enumerate(kept)
        ]

    def _explained(self, word: int, classes: Ints) -> Floats:
        """Classes x the word's partners: how much of each partner's weight each class explains."""
        partners, weights = row(self._evidence, word)
        profiles = np.array([self._profile(c, partners) for c in classes])
        totals = self._profile_totals[classes]
        # The word is no evidence for its own class.
        profiles[0] = np.maximum(profiles[0] - weights, 0)
        totals[0] -= weights.sum()
        # What any word might occur with is left to a component of its own.
        profiles = np.vstack(
            [profiles / np.maximum(totals, 1e-6)[:, None], self._background[partners]]
        )
        mix = class_shares(as_row(weights), profiles.T, 0.0)[0]
        joint = profiles * mix[:, None]
        return (joint / joint.sum(axis=0) * weights)[:-1]

    def _profile(self, label: int, partners: Ints) -> Floats:
        columns, values = row(self._profiles, label)
        at = np.searchsorted(columns, partners).clip(max=max(len(columns) - 1, 0))
        return (
            np.where(columns[at] == partners, values[at], 0)
            if len(columns)
            else np.zeros(len(partners))
        )

    def _fold(self, classes: Ints, weights: Floats) -> list[list[int]]:
        """Groups the classes into senses, each led by its first."""
        centres = self._partition.centres[classes].astype(np.float64)
        # Unlike BLAS, this sums in the same order on every machine.
        alike = (centres[:, None] * centres).sum(axis=2)
        if self._partition.sizes[classes[0]] == 1:
            # That class is just the word, which resembles all its senses.
            alike[:, 0] = -1
        senses = [[0]]
        for at in (largest(weights[1:], len(classes)) + 1).tolist():
            closest = max(senses, key=lambda sense: alike[at, sense[0]])
            if alike[at, closest[0]] >= _SAME_SENSE:
                closest.append(at)
            else:
                senses.append([at])
        return senses


def pair_classes(partition: Partition, senses: Senses, words: Ints) -> Ints:
    """For each entry of the side's counts, the class that it selects. Only `words` are resolved."""
    counts = partition.side.counts
    labels = per_entry(counts, partition.labels)
    for word, found in zip(words.tolist(), senses.of(words.tolist()), strict=True):
        for sense in found:
            labels[counts.indptr[word] + np.searchsorted(row(counts, word)[0], sense.partners)] = (
                sense.label
            )
    return labels


def typical_partners(partition: Partition, sense: Sense) -> list[str]:
    return [partition.side.partners[p] for p in sense.partners[:_TYPICAL_PARTNERS]]
