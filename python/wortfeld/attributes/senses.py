"""Words' senses, each with its partners and its class: *süß* is a taste with *Wein* and a charm
with *Kind*."""

import copy
import functools
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
from scipy import sparse

from wortfeld.attributes.partition import NO_CLASS, Partition
from wortfeld.attributes.sense_classes import classes_of_senses
from wortfeld.attributes.side import Side
from wortfeld.base.arrays import Array, Csr, Flags, Floats, Ints
from wortfeld.numeric.sparse import (
    Runs,
    canonical,
    entry_rows,
    strongest_of_all,
    values_at,
    with_values,
)
from wortfeld.space.senses import Grouping

UNCLEAR = -1

_LEAST_MARGIN = 0.04
"""A partner that is hardly nearer to one sense than to another selects neither."""
_GROUPED_PARTNERS = 400
_TELLING_PARTNERS = 40
_TYPICAL_PARTNERS = 8


class Groups(NamedTuple):
    """For each pair: the nearest of its word's groups, the next, and whether the first is clear."""

    nearest: Ints
    rivals: Ints
    is_clear: Flags

    @classmethod
    def of(cls, associations: Csr, vectors: Floats) -> "Groups":
        own, rivals, margins = Grouping(typical=_GROUPED_PARTNERS).senses(associations, vectors)
        is_clear = (margins >= _LEAST_MARGIN) | (own == rivals)
        return cls(own.astype(np.uint8), rivals.astype(np.uint8), is_clear)


class Senses:
    """Those of some `words`, ascending. `asked` is these x partners, and adds unseen pairs.

    A word's senses are numbered in a row, commonest first, and it has at least one.
    """

    def __init__(
        self,
        classes: Partition,
        other_side: Side,
        words: Ints,
        asked: Csr | None = None,
        groups: Groups | None = None,
    ) -> None:
        self.classes, side = classes, classes.side
        counts = side.counts[words]
        pairs = counts if asked is None else canonical(counts + asked)
        rows = entry_rows(pairs)
        self.pair_words: Ints = words.astype(np.int32)[rows]
        self.pair_partners: Ints = pairs.indices
        self.pair_counts: Floats = (
            counts.data if asked is None else values_at(counts, rows, pairs.indices)
        )
        self._associations = values_at(side.associations[words], rows, pairs.indices)
        self._groups = groups or Groups.of(
            with_values(pairs, self._associations), other_side.vectors
        )
        own, rivals, is_clear = self._groups

        # A cell for each sense that a word could have, of which those that it has are kept.
        width = int(max(own.max(initial=0), rivals.max(initial=0))) + 1
        own, rivals = rows * width + own, rows * width + rivals
        uses = np.bincount(own, self.pair_counts, len(words) * width).reshape(-1, width)
        order = np.argsort(-uses, axis=1, kind="stable")
        is_kept = np.take_along_axis(uses, order, axis=1) > 0
        is_kept[:, 0] = True
        at, ranks = np.nonzero(is_kept)
        cells = at * width + order[at, ranks]
        sense_of = np.full(uses.size, UNCLEAR, dtype=np.int32)
        sense_of[cells] = np.arange(len(cells))

        self.words: Ints = words[at]
        self.numbers: Ints = ranks + 1
        totals = uses.sum(axis=1)[at]
        self._uses = uses.flat[cells].astype(np.float64)
        self.shares = np.divide(self._uses, totals, np.ones(len(at)), where=totals > 0)
        self._nearest, self._rivals = sense_of[own], sense_of[rivals]
        self.pair_senses: Ints = np.where(is_clear, self._nearest, UNCLEAR)

    def to_arrays(self) -> dict[str, Array]:
        """What takes long to find."""
        return self._groups._asdict() | {"labels": self.labels, "word_labels": self.classes.labels}

    @classmethod
    def from_arrays(
        cls, classes: Partition, other_side: Side, arrays: Mapping[str, Array]
    ) -> "Senses":
        groups = Groups(*(arrays[name] for name in Groups._fields))
        senses = cls(classes, other_side, np.arange(len(classes.labels)), groups=groups)
        # The groups hold under any cut, and their classes only under the same.
        if np.array_equal(arrays["word_labels"], classes.labels):
            senses.labels = arrays["labels"]
        return senses

    @property
    def is_one_of_several(self) -> Flags:
        """For each sense, whether its word has others."""
        return np.bincount(self.words)[self.words] > 1

    @functools.cached_property
    def labels(self) -> Ints:
        """Each sense's class. A word with one sense has its own."""
        labels = self.classes.labels[self.words]
        several = np.flatnonzero(self.is_one_of_several)
        if len(several):
            row_of_sense = np.full(len(labels), -1)
            row_of_sense[several] = np.arange(len(several))
            rows = np.repeat(row_of_sense, np.diff(self.typical_pairs.offsets))
            pairs = self.typical_pairs.values[rows >= 0]
            entries = self._associations[pairs], (rows[rows >= 0], self.pair_partners[pairs])
            shape = len(several), len(self.classes.side.partners)
            partners = sparse.csr_array(entries, shape=shape)
            uses = self._uses[several]
            labels[several] = classes_of_senses(self.classes, self.words[several], partners, uses)
        return labels

    @functools.cached_property
    def pair_labels(self) -> Ints:
        """Each pair's class, which is clear also between two senses that have the same."""
        labels = np.append(self.labels, NO_CLASS).astype(np.int32)
        is_clear = (self.pair_senses != UNCLEAR) | (labels[self._nearest] == labels[self._rivals])
        return np.where(is_clear, labels[self._nearest], NO_CLASS)

    def under(self, classes: Partition, labels: Ints) -> "Senses":
        """The same senses in other classes."""
        senses = copy.copy(self)
        senses.classes, senses.labels = classes, labels
        vars(senses).pop("pair_labels", None)
        return senses

    def of_word(self, word: int) -> range:
        return range(*np.searchsorted(self.words, [word, word + 1]))

    def pairs_of_word(self, word: int) -> slice:
        return slice(*np.searchsorted(self.pair_words, np.array([word, word + 1], dtype=np.int32)))

    @functools.cached_property
    def typical_pairs(self) -> Runs:
        """For each sense, the pairs that select it, most typical first."""
        return strongest_of_all(
            self.pair_senses, self._associations, len(self.words), _TELLING_PARTNERS
        )

    def typical(self, sense: int) -> list[str]:
        partners = self.pair_partners[self.typical_pairs[sense][:_TYPICAL_PARTNERS]]
        return list(map(self.classes.side.partners.__getitem__, partners.tolist()))

    def example_number(self, sense: int, typical: Collection[str]) -> int | None:
        """Which of its word's examples shows a sense, which has these `typical` partners."""
        side = self.classes.side
        shown = side.example_partners.get(side.words[self.words[sense]], [])
        return next((at for at, partner in enumerate(shown) if partner in typical), None)

    def example(self, sense: int, typical: Collection[str]) -> str | None:
        side, number = self.classes.side, self.example_number(sense, typical)
        return None if number is None else side.examples[side.words[self.words[sense]]][number]

    def pairs_at(self, words: Ints, partners: Ints) -> Ints:
        width = len(self.classes.side.partners)
        keys = self.pair_words.astype(np.int64) * width + self.pair_partners
        return np.searchsorted(keys, words.astype(np.int64) * width + partners)
