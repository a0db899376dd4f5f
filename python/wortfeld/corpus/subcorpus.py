"""A corpus with some of its documents chosen. Unlike an index of just these, it costs nothing."""

import copy
import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wortfeld.base.arrays import Flags, Ints
from wortfeld.corpus.conditions import Condition, chosen
from wortfeld.corpus.corpus import Corpus
from wortfeld.corpus.documents import add_fields, as_table
from wortfeld.corpus.hits import Hits
from wortfeld.corpus.indexing import indexed, running_text
from wortfeld.corpus.reading import Reading
from wortfeld.io.tables.table import Table


@dataclass(frozen=True)
class Subcorpus:
    corpus: Corpus
    documents: Table
    """All of the corpus's."""
    is_chosen: Flags

    @classmethod
    def open(cls, inputs: Any, reading: Reading) -> "Subcorpus":
        given = running_text(inputs, reading)
        if reading.deduplicate and reading.where:
            # Which paragraphs are repeats depends on the documents that are chosen.
            return cls.whole(indexed(given))
        whole = copy.copy(given)
        whole.reading = replace(reading, where=(), metadata=None)
        return cls.whole(indexed(whole), given.metadata).where(reading.conditions)

    @classmethod
    def whole(cls, corpus: Corpus, metadata: Table | None = None) -> "Subcorpus":
        documents = corpus.document_list()
        if metadata is not None:
            add_fields(documents, metadata)
        return cls(corpus, as_table(documents), np.ones(len(documents), dtype=bool))

    def where(self, conditions: Sequence[Condition]) -> "Subcorpus":
        return self.among(np.array(chosen(self.documents, conditions))) if conditions else self

    def among(self, documents: Flags) -> "Subcorpus":
        return replace(self, is_chosen=self.is_chosen & documents)

    @property
    def is_whole(self) -> bool:
        return bool(self.is_chosen.all())

    @functools.cached_property
    def sizes(self) -> Ints:
        """Each document's running words, or 0 if it is not chosen."""
        return np.array(self.documents["words"], dtype=np.int64) * self.is_chosen

    def documents_at(self, positions: Ints) -> Ints:
        return np.searchsorted(self.corpus.document_ends, positions, side="right")

    def holds(self, positions: Ints) -> Flags:
        if self.is_whole:
            return np.ones(len(positions), dtype=bool)
        return self.is_chosen[self.documents_at(positions)]

    def own(self, hits: Hits) -> Hits:
        return hits[self.holds(hits.starts)]
