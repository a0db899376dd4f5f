"""Frames: the attributes of a noun, each with the values that the corpus attests."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from wortfeld.attributes.overlap import Senses, pair_classes
from wortfeld.attributes.partition import Partition
from wortfeld.base.arrays import Floats, Ints
from wortfeld.io.tables.table import Table
from wortfeld.numeric.sparse import per_entry, row

COLUMNS = ("noun", "class", "adjective", "count", "strength", "class_strength")


def frame_rows(
    adjectives: Partition, senses: Senses, bearers: Sequence[tuple[str, Ints]], limit: int | None
) -> list[tuple[Any, ...]]:
    """For each bearer, given as a name and its nouns, the `limit` strongest attributes.

    A value's strength is the root of its local mutual information with the bearer, so that an
    attribute with many values outranks one fixed phrase. An attribute's is the sum of its values'.
    """
    side = adjectives.side
    entries = sparse.csr_array(
        (np.arange(side.counts.nnz), side.counts.indices, side.counts.indptr),
        shape=side.counts.shape,
    ).T.tocsr()
    nouns = np.unique(np.concatenate([nouns for _, nouns in bearers]))
    labels = pair_classes(adjectives, senses, np.unique(entries[nouns].indices))
    shares = side.frequencies / side.frequencies.sum()
    rows = []
    for name, members in bearers:
        words, at = (
            np.concatenate(parts) for parts in zip(*(row(entries, n) for n in members), strict=True)
        )
        values, value_of = np.unique(labels[at] * len(side.words) + words, return_inverse=True)
        classes, words = np.divmod(values, len(side.words))
        counts = np.bincount(value_of, side.counts.data[at]).astype(float)
        strengths = _strengths(counts, counts.sum() * shares[words])
        totals = np.bincount(classes, strengths)[classes]
        order = np.lexsort((-counts, -strengths, classes, -totals))
        rank = np.cumsum(np.diff(classes[order], prepend=-1) != 0)
        order = order[rank <= (limit or len(order))]
        columns = classes, words, counts, strengths.round(2), totals.round(2)
        rows += [
            (
                name,
                adjectives.names[label],
                side.words[word],
                int(n) if n.is_integer() else n,
                own,
                total,
            )
            for label, word, n, own, total in zip(
                *(column[order].tolist() for column in columns), strict=True
            )
        ]
    return rows


def _strengths(counts: Floats, expected: Floats) -> Floats:
    return np.sqrt(np.maximum(counts * np.log(counts / expected), 0))


def pair_values(adjectives: Partition, senses: Senses) -> tuple[Ints, Floats]:
    """For each entry of the counts, the class and the strength that it has in its noun's frame."""
    side = adjectives.side
    shares = per_entry(side.counts, side.frequencies / side.frequencies.sum())
    strengths = _strengths(side.counts.data, side.counts.sum(axis=0)[side.counts.indices] * shares)
    return pair_classes(adjectives, senses, np.arange(len(side.words))), strengths


def phrase_row(
    adjectives: Partition, senses: Senses, nouns: Partition, adjective: int, noun: int
) -> tuple[Any, ...]:
    """The attribute that an adjective most likely sets in a noun, attested together or not."""
    found = senses.of([adjective])[0]
    vectors = nouns.side.vectors

    def fit(partners: Ints) -> float:
        """1 if the noun is among a sense's partners; else how like the closest few it is."""
        likeness = np.sort((vectors[partners] * vectors[noun]).sum(axis=1))[-3:]
        return 1.0 if noun in partners else float(likeness.mean()) if len(partners) else -1.0

    sense = max(found, key=lambda sense: fit(sense.partners))
    count = adjectives.side.counts[adjective, noun].item()
    words = nouns.side.words[noun], adjectives.names[sense.label], adjectives.side.words[adjective]
    return *words, int(count) if count.is_integer() else count, None, None


def nested(frames: Table) -> list[dict[str, Any]]:
    """A table of frames as JSON data: nouns, their attributes, and those attributes' values."""
    nouns: dict[str, dict[str, dict[str, Any]]] = {}
    for entry in frames:
        blank = {"class": entry["class"], "strength": entry["class_strength"], "values": []}
        attribute = nouns.setdefault(entry["noun"], {}).setdefault(entry["class"], blank)
        attribute["values"].append({key: entry[key] for key in ("adjective", "count", "strength")})
    return [{"noun": noun, "attributes": list(found.values())} for noun, found in nouns.items()]
