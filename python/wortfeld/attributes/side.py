"""The adjectives of a model, or its nouns."""

import functools
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wortfeld.attributes import embedding
from wortfeld.base.arrays import Csr, Floats
from wortfeld.io.paths import StrPath
from wortfeld.io.saving import saved_numbers
from wortfeld.numeric.hierarchy import Hierarchy
from wortfeld.numeric.sparse import lmi
from wortfeld.numeric.vectors import write_word2vec

_TREE_PARTS = {"parents": "i", "rounds": "i", "distances": "f"}


@dataclass(repr=False, eq=False)
class Side:
    words: list[str]
    partners: list[str]
    """The words of the other side."""
    counts: Csr
    """Words x partners."""
    hierarchy: Hierarchy
    replicas: list[Hierarchy] = field(default_factory=list)
    """The hierarchies of resampled counts."""
    fitted_vectors: Floats | None = None
    class_cosine: float | None = None
    """Where the `auto` cut of a weighted model lies."""
    examples: dict[str, list[str]] = field(default_factory=dict)
    """Sentences for each word, where a corpus was given."""

    @functools.cached_property
    def vectors(self) -> Floats:
        """Unit vectors: those that were clustered, or for `bin` and `lda` ones from the counts."""
        return (
            embedding.pair_vectors(self.counts)
            if self.fitted_vectors is None
            else self.fitted_vectors
        )

    @functools.cached_property
    def numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    @functools.cached_property
    def frequencies(self) -> Floats:
        return self.counts.sum(axis=1)

    @functools.cached_property
    def associations(self) -> Csr:
        """How typical each partner is of each word: local mutual information."""
        return lmi(self.counts)

    def to_linkage(self) -> Floats:
        """SciPy's linkage matrix, whose observations are `words`."""
        return self.hierarchy.to_linkage()

    def to_newick(self) -> str:
        return self.hierarchy.to_newick(self.words)

    def write_vectors(self, path: StrPath) -> None:
        """In word2vec's text format."""
        write_word2vec(path, self.words, self.vectors)

    def __repr__(self) -> str:
        return f"<Side of {len(self.words):,} words in {len(self.hierarchy.rounds):,} merges>"

    def to_arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        arrays: dict[str, NDArray[Any]] = {}
        if self.fitted_vectors is not None:
            arrays[f"{prefix}/vectors"] = self.fitted_vectors
            arrays[f"{prefix}/class_cosine"] = np.array(self.class_cosine)
        for number, tree in enumerate([self.hierarchy, *self.replicas]):
            for part in _TREE_PARTS:
                arrays[f"{prefix}/{number}/{part}"] = getattr(tree, part)
        return arrays

    @classmethod
    def from_arrays(
        cls,
        prefix: str,
        arrays: dict[str, NDArray[Any]],
        words: tuple[list[str], list[str]],
        counts: Csr,
    ) -> "Side":
        trees: list[Hierarchy] = []
        while f"{prefix}/{len(trees)}/parents" in arrays:
            parts = (
                saved_numbers(arrays[f"{prefix}/{len(trees)}/{part}"], kind)
                for part, kind in _TREE_PARTS.items()
            )
            trees.append(Hierarchy(counts.shape[0], *parts))
        side = cls(*words, counts, trees[0], trees[1:])
        if f"{prefix}/vectors" in arrays:
            side.fitted_vectors = saved_numbers(arrays[f"{prefix}/vectors"], "f", 2)
            side.class_cosine = float(saved_numbers(arrays[f"{prefix}/class_cosine"], "f", 0))
            if len(side.fitted_vectors) != counts.shape[0]:
                raise ValueError("the vectors do not fit the words")
        return side
