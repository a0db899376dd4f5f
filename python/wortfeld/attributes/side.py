"""The adjectives of a model, or its nouns."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from wortfeld.attributes import embedding
from wortfeld.attributes.evidence import from_pairs
from wortfeld.base.arrays import Array, Csr, Floats
from wortfeld.io.paths import StrPath
from wortfeld.io.saving import saved_numbers
from wortfeld.numeric.hierarchy import Hierarchy
from wortfeld.numeric.sparse import canonical, lmi
from wortfeld.numeric.vectors import write_word2vec

_TREE_PARTS = {"parents": "i", "rounds": "i", "distances": "f"}
_MATRIX_PARTS = {"data": "f", "indices": "i", "indptr": "i"}
_FOR_EACH_WORD = ("totals", "frequencies", "reliabilities")


@dataclass(repr=False, eq=False)
class Side:
    words: list[str]
    partners: list[str]
    """The words of the other side."""
    counts: Csr
    """Words x partners."""
    hierarchy: Hierarchy
    totals: Floats
    """Each word's occurrences in pairs, also in those that were dropped."""
    frequencies: Floats
    """Its occurrences in any use, as far as the method has seen them."""
    fitted_vectors: Floats | None = None
    class_cosine: float | None = None
    """Where the `auto` cut of a weighted model lies."""
    reliabilities: Floats | None = None
    """What the fit multiplied each vector by. Only a model that has them abstains."""
    coordinations: Csr | None = None
    """Words x words: how often a corpus has two adjectives side by side, as in *süß und scharf*."""
    examples: Mapping[str, list[str]] = field(default_factory=dict)
    """Sentences for each word, where a corpus was given."""
    example_partners: Mapping[str, list[str]] = field(default_factory=dict)
    """The partner that each of them shows."""

    @functools.cached_property
    def vectors(self) -> Floats:
        """Unit vectors: those that were clustered, or for `bin` and `lda` ones from the counts."""
        if self.fitted_vectors is None:
            return embedding.word_vectors(from_pairs([], self.counts), 0)
        return self.fitted_vectors.astype(np.float32, copy=False)

    @functools.cached_property
    def numbers(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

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

    def to_arrays(self, prefix: str) -> dict[str, Array]:
        arrays = {f"0/{part}": getattr(self.hierarchy, part) for part in _TREE_PARTS}
        arrays |= {name: getattr(self, name) for name in _FOR_EACH_WORD}
        if self.fitted_vectors is not None:
            arrays |= {"vectors": self.fitted_vectors, "class_cosine": np.array(self.class_cosine)}
        if self.coordinations is not None:
            arrays |= {
                f"coordinations/{part}": getattr(self.coordinations, part) for part in _MATRIX_PARTS
            }
        return {f"{prefix}/{name}": array for name, array in arrays.items() if array is not None}

    @classmethod
    def from_arrays(
        cls,
        prefix: str,
        arrays: dict[str, Array],
        words: tuple[list[str], list[str]],
        counts: Csr,
    ) -> "Side":
        def saved(name: str, kind: str = "f", dimensions: int = 1) -> Array:
            return saved_numbers(arrays[f"{prefix}/{name}"], kind, dimensions)

        parts = (saved(f"0/{part}", kind) for part, kind in _TREE_PARTS.items())
        # Format 1 knows of a word only its pairs.
        totals = counts.sum(axis=1)
        side = cls(*words, counts, Hierarchy(counts.shape[0], *parts), totals, totals)
        for name in _FOR_EACH_WORD:
            if f"{prefix}/{name}" in arrays:
                if len(values := saved(name)) != len(side.words) or (values < 0).any():
                    raise ValueError(f"the {name} do not fit the words")
                setattr(side, name, values)
        if f"{prefix}/vectors" in arrays:
            side.fitted_vectors = saved("vectors", dimensions=2)
            side.class_cosine = float(saved("class_cosine", dimensions=0))
            if len(side.fitted_vectors) != len(side.words):
                raise ValueError("the vectors do not fit the words")
        if f"{prefix}/coordinations/data" in arrays:
            matrix = tuple(saved(f"coordinations/{n}", kind) for n, kind in _MATRIX_PARTS.items())
            side.coordinations = canonical(sparse.csr_array(matrix, shape=[len(side.words)] * 2))
        return side
