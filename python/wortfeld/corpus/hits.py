"""Stretches of a corpus that a search has found."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from wortfeld.base.arrays import Ints
from wortfeld.corpus.corpus import Corpus


@dataclass(frozen=True)
class Hits:
    """In the order of the text."""

    starts: Ints
    ends: Ints

    @classmethod
    def of(cls, corpus: Corpus, *slots: list[int]) -> "Hits":
        """Of adjacent tokens, each given as the ascending types that it may have."""
        starts = corpus.starts([(list(slots), 0, len(slots))])[0]
        return cls(starts, starts + len(slots))

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, which: Any) -> "Hits":
        return Hits(self.starts[which], self.ends[which])

    def __or__(self, other: "Hits") -> "Hits":
        starts, first = np.unique(np.concatenate([self.starts, other.starts]), return_index=True)
        return Hits(starts, np.concatenate([self.ends, other.ends])[first])

    def sample(self, size: int | None, seed: int = 0) -> "Hits":
        if size is None or size >= len(self):
            return self
        # Unlike NumPy's `choice`, a raw stream is the same in every release.
        lots = np.random.PCG64(seed).random_raw(len(self))
        return self[np.sort(np.argpartition(lots, size)[:size])]
