"""A list of words that opens from the cache at once, and is searched without being read."""

from collections.abc import Iterable

import numpy as np

from wortfeld.base.arrays import Ints

NOWHERE = -1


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
        starts, ends = self._spans(words)
        return [self._order[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]

    def first_places(self, words: Iterable[str], most: int) -> Ints:
        """Words x `most`, filled up with `NOWHERE`."""
        starts, ends = self._spans(words)
        ranks = starts[:, None] + np.arange(most)
        is_place = ranks < ends[:, None]
        places = np.full(ranks.shape, NOWHERE)
        places[is_place] = self._order[ranks[is_place]]
        return places

    def _spans(self, words: Iterable[str]) -> tuple[Ints, Ints]:
        """Where each word starts and ends in alphabetical order."""
        keys = [word.encode(errors="replace") for word in words]
        wanted = np.array(keys, dtype=self._words.dtype)  # This cuts off those that are too long.
        starts = self._words.searchsorted(wanted, "left", self._order)
        ends = self._words.searchsorted(wanted, "right", self._order)
        return starts, np.where([len(key) <= wanted.itemsize for key in keys], ends, starts)
