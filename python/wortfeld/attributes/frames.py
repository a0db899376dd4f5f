"""Frames: the attributes of a noun, each with the values that the corpus attests."""

from collections.abc import Callable
from itertools import groupby, islice
from operator import itemgetter
from typing import Any

import numpy as np
from scipy import sparse

from wortfeld.attributes.partition import NO_CLASS, Partition
from wortfeld.attributes.senses import Senses
from wortfeld.attributes.side import Side
from wortfeld.base.arrays import Csr, Floats, Ints
from wortfeld.io.tables.table import Table
from wortfeld.numeric.sparse import entry_rows, log_dice, plain_numbers

COLUMNS = ("noun", "class", "adjective", "count", "log_dice", "strength", "class_strength")

_SCREEN_ATTRIBUTES = 6
_SCREEN_VALUES = 4


def strength(counts: Floats, words: Ints, noun_totals: Floats, adjectives: Side) -> Floats:
    """The root of local mutual information, less the first occurrence, which proves nothing.

    With the root, an attribute of many values outranks one fixed phrase.
    """
    expected = noun_totals * adjectives.totals[words] / adjectives.totals.sum()
    once = adjectives.counts.data.min(initial=1)
    return np.sqrt((counts - once).clip(0) * np.log(counts / expected).clip(0))


class Values:
    """The adjectives that speak of each bearer, a noun or a group of nouns.

    A value is an adjective in a class. Each has an entry in `bearers`, `labels`, `adjectives`,
    `counts` and `strengths`.
    """

    def __init__(
        self, classes: Partition, found: tuple[Ints, Ints, Ints, Any], totals: tuple[Any, Any]
    ) -> None:
        """`found` has the first four. `totals` are the pairs of each bearer and each adjective."""
        self._classes, (self._totals, self._adjective_totals) = classes, totals
        bearers, _, words, counts = found
        strengths = strength(counts, words, self._totals[bearers], classes.side)
        at = np.flatnonzero(strengths)
        self.bearers, self.labels, self.adjectives, self.counts = (own[at] for own in found)
        self.strengths = strengths[at]

    @classmethod
    def in_model(
        cls, bearers: Csr, adjectives: Side, nouns: Side, senses_of: Callable[[Ints], Senses]
    ) -> "Values":
        """`bearers` is these x their nouns."""
        totals, pairs = bearers @ nouns.totals, (bearers @ nouns.counts).tocoo()
        is_value = strength(pairs.data, pairs.col, totals[pairs.row], adjectives) > 0
        senses = senses_of(np.unique(pairs.col[is_value]))

        is_borne = np.bincount(bearers.indices, minlength=len(nouns.words)) > 0
        at = np.flatnonzero(is_borne[senses.pair_partners] & (senses.pair_labels != NO_CLASS))
        keys = (
            senses.pair_labels[at].astype(np.int64) * len(adjectives.words) + senses.pair_words[at]
        )
        keys, columns = np.unique(keys, return_inverse=True)
        entries = senses.pair_counts[at], (senses.pair_partners[at], columns)
        found = bearers @ sparse.csr_array(entries, shape=(len(nouns.words), len(keys) + 1))
        rows = entry_rows(found)
        labels, words = np.divmod(keys[found.indices], len(adjectives.words))
        return cls(senses.classes, (rows, labels, words, found.data), (totals, adjectives.totals))

    def table(self, names: list[str], attributes: int | None, values: int | None) -> Table:
        """The strongest `attributes` of each bearer, each with its strongest `values`."""
        cells = np.unique(self.bearers * len(self._classes) + self.labels, return_inverse=True)[1]
        totals = np.bincount(cells, self.strengths)[cells]
        order = np.lexsort((self.adjectives, -self.strengths, cells, -totals, self.bearers))
        opens_attribute = np.diff(cells[order], prepend=-1) != 0
        opens_bearer = np.diff(self.bearers[order], prepend=-1) != 0
        is_shown = (_count_since(opens_attribute, opens_bearer) <= (attributes or len(order))) & (
            _count_since(np.ones(len(order), dtype=bool), opens_attribute) <= (values or len(order))
        )
        at = order[is_shown]
        words, counts = self.adjectives[at], self.counts[at]
        dice = log_dice(counts, self._adjective_totals[words], self._totals[self.bearers[at]])
        columns = (
            np.array(names, dtype=object)[self.bearers[at]],
            np.array(self._classes.names, dtype=object)[self.labels[at]],
            np.array(self._classes.side.words, dtype=object)[words],
            plain_numbers(counts),
            dice,
            self.strengths[at].round(2),
            totals[at].round(2),
        )
        return Table({name: own.tolist() for name, own in zip(COLUMNS, columns, strict=True)})


def _count_since(marks: Any, starts: Any) -> Ints:
    """At each place, the marks since the last start. Every start is a mark."""
    counted = np.cumsum(marks)
    return counted - np.maximum.accumulate(np.where(starts, counted, 0)) + 1


def screenful(frames: Table) -> Table:
    """Each noun's first few attributes, with their first few values, and then every phrase."""
    kept: list[dict[str, Any]] = []
    of_nouns = (row for row in frames if row["strength"] is not None)
    for _, rows in groupby(of_nouns, key=itemgetter("noun")):
        for _, values in islice(groupby(rows, key=itemgetter("class")), _SCREEN_ATTRIBUTES):
            kept += islice(values, _SCREEN_VALUES)
    kept += (row for row in frames if row["strength"] is None)
    return Table.from_rows(COLUMNS, (list(row.values()) for row in kept))


def nested(frames: Table) -> list[dict[str, Any]]:
    """A table of frames as JSON data: nouns, their attributes, and those attributes' values."""
    nouns: dict[str, dict[str, dict[str, Any]]] = {}
    for entry in frames:
        blank = {"class": entry["class"], "strength": entry["class_strength"], "values": []}
        attribute = nouns.setdefault(entry["noun"], {}).setdefault(entry["class"], blank)
        attribute["values"].append({key: entry[key] for key in COLUMNS[2:-1]})
    return [{"noun": noun, "attributes": list(found.values())} for noun, found in nouns.items()]
