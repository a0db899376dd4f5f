"""The frequent words as vectors, among which any word's neighbours are sought."""

from collections.abc import Sequence

import numpy as np

from wortfeld.base.arrays import Floats
from wortfeld.numeric.sparse import largest
from wortfeld.numeric.vectors import dot_rows
from wortfeld.space.contexts import Contexts, Target, Window
from wortfeld.space.space import Space

VOCABULARY = 20_000


class Neighbourhood:
    def __init__(
        self, contexts: Contexts, window: Window, seed: int, size: int = VOCABULARY
    ) -> None:
        self.space = Space.of(contexts, window, seed)

        def make() -> tuple[list[Target], Floats]:
            words, rows = contexts.vocabulary(size, self.space.window)
            return words, self.space.vectors(rows.counts)

        self.words, self.vectors = contexts.keep("vectors", make, window, seed, size)

    def nearest(self, vectors: Floats, target: Target, limit: int) -> list[dict[Target, float]]:
        """For each of a target's vectors."""
        return nearest_words(dot_rows(self.vectors, vectors).T, self.words, target, limit)


def nearest_words(
    cosines: Floats, words: Sequence[Target], target: Target, limit: int
) -> list[dict[Target, float]]:
    """For each row, the nearest other words of the target's part of speech, with their cosines."""
    is_open = target.pos in (None, "other")
    eligible = np.array(
        [text != target.text and (is_open or pos == target.pos) for text, pos, _ in words]
    )
    return [
        {words[at]: float(own[at]) for at in largest(own * eligible, limit).tolist()}
        for own in cosines
    ]
