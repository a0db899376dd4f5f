"""A list of words that opens from the cache at once, and is searched without being read."""

from collections.abc import Iterable

import numpy as np

from wortfeld.base.arrays import Ints


class WordColumn:
    def __init__(self, words: Iterable[str | None]) -> None:
        self._words = np.array([(word or "").encode() for word in words], dtype=bytes)
        self._order = np.argsort(self._words, kind="stable")

    def __len__(self) -> int:
        return len(self._words)

    def __getitem__(self, at: int) -> str:
        return self._words[at].decode()

    def places(self, word: str) -> Ints:
        """Ascending."""
        key = word.encode(errors="replace")
        if len(key) > self._words.itemsize:
            return self._order[:0]
        wanted = np.array(key, dtype=self._words.dtype)
        start = self._words.searchsorted(wanted, "left", self._order)
        return self._order[start : self._words.searchsorted(wanted, "right", self._order)]
