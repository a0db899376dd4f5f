"""The class that a sense joins: one that is like its word, and that goes with its partners."""

import numpy as np
from scipy import sparse

from wortfeld.attributes.partition import NO_CLASS, Partition
from wortfeld.base.arrays import Csr, Floats, Ints
from wortfeld.base.runtime import on_threads
from wortfeld.numeric.sparse import Cells, canonical, per_entry, where, with_values
from wortfeld.numeric.vectors import dot_rows, project

_LEAST_LIKENESS = 0.2
_LIKENESS_POWER = 1.5
"""Likeness counts for more than the partners, which many classes share for their topic alone."""
_SIZE_POWER = 0.25
"""A large class goes with many partners, but is also the more telling name."""
_OWN_CLASS = 1.25
"""Another class must fit so many times as well, since a wrong move misleads more than none."""
_OWN_AFFINITY, _LEAST_AFFINITY = 0.05, 0.3
"""Beside the word's own for the partners: what its class has in any case, and another needs."""
_LEAST_USES = 0.5
"""Of a class, beside a sense that joins it. A few rare words cannot name a common sense."""
_KIN_MEMBERS, _KIN_RATIO, _KIN_DOUBT = 3, 2, 5
"""A word is akin to a class if it is coordinated with so many members, so many times as often as by
chance. The third number is added to what chance gives."""
_KIN_AFFINITY, _KIN_LIKENESS = 0.6, 0.3
"""A rare sense leaves no trace in its word's vector. So a class that is akin to the word, and this
fond of the partners, counts as at least this like it."""
_SENSES_AT_A_TIME = 500


def classes_of_senses(classes: Partition, words: Ints, partners: Csr, uses: Floats) -> Ints:
    """`partners` has each sense's associations, and `uses` its pairs' occurrences.

    A word is no evidence for its own class.
    """
    if not len(classes):
        return np.full(len(words), NO_CLASS)
    fitting = _Fitting(classes)
    runs = (slice(at, at + _SENSES_AT_A_TIME) for at in range(0, len(words), _SENSES_AT_A_TIME))
    return np.concatenate(
        on_threads(lambda run: fitting.best(words[run], partners[run].sqrt(), uses[run]), runs)
    )


def _kinship(classes: Partition) -> Csr:
    """Words x classes: whether they are akin."""
    if (links := classes.side.coordinations) is None:
        return sparse.csr_array((len(classes.labels), len(classes)))
    counts, members = (canonical(own @ classes.membership.T) for own in (links, links.sign()))
    expected = per_entry(counts, counts.sum(axis=1)) * counts.sum(axis=0)[counts.indices]
    least = _KIN_RATIO * (expected / max(counts.sum(), 1) + _KIN_DOUBT)
    return where(counts, counts.data >= least).multiply(members >= _KIN_MEMBERS).tocsr()


class _Fitting:
    def __init__(self, classes: Partition) -> None:
        self._classes, side = classes, classes.side
        members = classes.weighted_membership
        self._word_weights, self._weights = members.sum(axis=0), members.sum(axis=1)
        self._uses = classes.membership @ side.counts.sum(axis=1)
        self._sums = project(members, side.vectors)
        votes = side.associations.sqrt()
        profiles = (classes.membership @ votes).sorted_indices()
        self._profile_cells = Cells(profiles)
        self._word_totals, self._totals = votes.sum(axis=1), profiles.sum(axis=1)
        self._by_partner = profiles.sqrt().T.tocsr()
        self._kinship = _kinship(classes)

    def best(self, words: Ints, votes: Csr, uses: Floats) -> Ints:
        likeness, affinity = self._likeness(words), self._affinity(words, votes)
        own, of_word = self._own_cells(words), self._affinity_of_word(words, votes)
        senses, kin = self._kinship[words].nonzero()
        is_fond = affinity[senses, kin] >= _KIN_AFFINITY * of_word[senses]
        np.maximum.at(likeness, (senses[is_fond], kin[is_fond]), _KIN_LIKENESS)
        of_own_class = _OWN_CLASS * (affinity[own] + _OWN_AFFINITY * of_word[own[0]])
        affinity[
            (self._uses < _LEAST_USES * uses[:, None])
            | (affinity < _LEAST_AFFINITY * of_word[:, None])
            | (likeness < _LEAST_LIKENESS)
        ] = 0
        affinity[own] = of_own_class
        cells, scores = np.flatnonzero(affinity), np.zeros_like(affinity)
        scores.flat[cells] = likeness.flat[cells].clip(0) ** _LIKENESS_POWER * affinity.flat[cells]
        best = scores.argmax(axis=1)
        return np.where(scores[np.arange(len(best)), best] > 0, best, NO_CLASS)

    def _own_cells(self, words: Ints) -> tuple[Ints, Ints]:
        labels = self._classes.labels[words]
        rows = np.flatnonzero(labels != NO_CLASS)
        return rows, labels[rows]

    def _likeness(self, words: Ints) -> Floats:
        """Words x classes: the mean cosine with the members."""
        sums = dot_rows(self._classes.side.vectors[words], self._sums)
        likeness = sums / self._weights.astype(np.float32)
        rows, own = self._own_cells(words)
        weights = self._word_weights[words[rows]]
        likeness[rows, own] = (sums[rows, own] - weights) / (self._weights[own] - weights).clip(1)
        return likeness

    def _affinity_of_word(self, words: Ints, votes: Csr) -> Floats:
        return votes.sum(axis=1) / (self._word_totals[words] + 1) ** _SIZE_POWER

    def _affinity(self, words: Ints, votes: Csr) -> Floats:
        """Senses x classes: how fond the members are of the sense's partners."""
        affinity = (votes.sqrt() @ self._by_partner).toarray() / (self._totals + 1) ** _SIZE_POWER
        rows, own = self._own_cells(words)
        votes = votes[rows]
        others = self._profile_cells.at(per_entry(votes, own), votes.indices) - votes.data
        shared = with_values(votes, np.sqrt(votes.data * others.clip(0))).sum(axis=1)
        rest = (self._totals[own] - self._word_totals[words[rows]]).clip(0)
        affinity[rows, own] = shared / (rest + 1) ** _SIZE_POWER
        return affinity
