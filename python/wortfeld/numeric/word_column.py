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
        return self.places_of_all([word])[0]

    def places_of_all(self, words: Iterable[str]) -> list[Ints]:
        keys = [word.encode(errors="replace") for word in words]
        wanted = np.array(keys, dtype=self._words.dtype)  # This cuts off those that are too long.
        starts = self._words.searchsorted(wanted, "left", self._order).tolist()
        ends = self._words.searchsorted(wanted, "right", self._order).tolist()
        return [
            self._order[start : end if len(key) <= wanted.itemsize else start]
            for key, start, end in zip(keys, starts, ends, strict=True)
        ]
