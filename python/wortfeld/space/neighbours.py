"""The frequent words as vectors, among which any word's neighbours are sought."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from wortfeld.base.arrays import Csr, Floats
from wortfeld.base.runtime import on_threads
from wortfeld.numeric.sparse import largest, row_runs
from wortfeld.space.contexts import Contexts, Rows, Target, Window
from wortfeld.space.space import RUN_ENTRIES, Space

VOCABULARY = 20_000


class Neighbourhood:
    def __init__(
        self, contexts: Contexts, window: Window, seed: int, size: int = VOCABULARY
    ) -> None:
        self._contexts, self.space = contexts, Space.of(contexts, window, seed)

        def make() -> tuple[list[str], list[str | None], Floats, Csr]:
            words, rows = contexts.vocabulary(size, self.space.window)
            texts = [word.text for word in words]
            return texts, [word.pos for word in words], *self._described(rows, texts)

        self.texts, self.pos, self.vectors, self._typical = contexts.keep(
            "vectors", make, window, seed, size
        )

    def _described(self, rows: Rows, texts: list[str]) -> tuple[Floats, Csr]:
        def described(run: tuple[slice, Csr]) -> tuple[Floats, Csr]:
            attraction = self.space.attraction(run[1])
            typical = self.space.typical(attraction.lmi(), texts[run[0]])
            return self.space.vectors(self.space.weights(attraction)), typical.astype(np.float32)

        vectors, typical = zip(
            *on_threads(described, row_runs(rows.counts, RUN_ENTRIES)), strict=True
        )
        return np.concatenate(vectors), sparse.vstack(typical, format="csr")

    def description(self, target: Target) -> tuple[Floats, Csr]:
        """Any word's vector and typical features, each as one row. A rare word is counted now."""
        for at, text in enumerate(self.texts):
            if text == target.text and self.pos[at] == target.pos:
                return self.vectors[[at]], self._typical[[at]]
        return self._described(self._contexts.count([target], self.space.window), [target.text])

    def nearest(self, vectors: Floats, target: Target, limit: int) -> list[dict[Target, float]]:
        """For each of a target's vectors."""
        # For so few, copying all vectors to the core would take longer than the products.
        cosines = np.einsum("ik,jk->ij", vectors.reshape(-1, self.space.dimensions), self.vectors)
        return nearest_words(cosines, (self.texts, self.pos), target, limit)


def nearest_words(
    cosines: Floats, words: tuple[Sequence[str], Sequence[str | None]], target: Target, limit: int
) -> list[dict[Target, float]]:
    """For each row, the nearest other words of the target's part of speech, with their cosines."""
    texts, kinds = words
    is_open = target.pos in (None, "other")
    eligible = np.array(
        [
            text != target.text and (is_open or pos == target.pos)
            for text, pos in zip(texts, kinds, strict=True)
        ]
    )
    best = (largest(own * eligible, limit).tolist() for own in cosines)
    return [
        {Target(texts[at], kinds[at]): float(own[at]) for at in chosen}
        for own, chosen in zip(cosines, best, strict=True)
    ]
