"""What stands around a word or phrase, whether a corpus says so or a table."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from wortfeld import _core
from wortfeld.base.arrays import Csr, Floats, Ints
from wortfeld.base.errors import InputError, require_choice
from wortfeld.languages.spelling import Spelling
from wortfeld.numeric.sparse import lmi, ppmi, where

FEATURE_SETS = {
    "all": ("noun", "verb", "adjective"),
    "nouns": ("noun",),
    "verbs": ("verb",),
    "adjectives": ("adjective",),
}
ASSOCIATIONS: dict[str, Callable[[Csr, Floats], Csr]] = {"lmi": lmi, "ppmi": ppmi}

_BATCH_ENTRIES = 12e6

Result = TypeVar("Result")


class Target(NamedTuple):
    """A word, or words with spaces between them."""

    text: str
    pos: str | None = None
    outside: str | None = None
    """An open compound that the word is part of, and whose occurrences do not count for it."""


@dataclass(frozen=True)
class Window:
    sizes: tuple[int, ...] = (20,)
    features: str = "all"
    min_frequency: int = 6
    """Of a feature in the corpus. Bott & Schulte im Walde ignore "a count of 5 or less"."""
    within_sentence: bool = False
    max_features: int | None = None
    once: bool = False
    """Whether a context that a corpus repeats word for word counts once."""

    def __post_init__(self) -> None:
        require_choice("the features", self.features, FEATURE_SETS)
        if not all(size in range(1, _core.MAX_WINDOW + 1) for size in self.sizes):
            raise InputError(f"a window must have between 1 and {_core.MAX_WINDOW} words")

    def batches(self, occurrences: Floats, n_features: int) -> list[Ints]:
        """Runs of targets whose counts fit in memory together."""
        # About a third of the words in a window are features.
        entries = np.minimum(occurrences * max(self.sizes) * 2 / 3, n_features)
        numbers = np.cumsum(entries) // _BATCH_ENTRIES
        return np.split(np.arange(len(entries)), np.flatnonzero(np.diff(numbers)) + 1)


@dataclass(frozen=True)
class Features:
    """The columns, most frequent first."""

    lemmas: Sequence[str]
    pos: Sequence[str | None]
    totals: Floats
    """Each column's sum over the whole corpus."""


@dataclass(frozen=True)
class Rows:
    counts: Csr
    frequencies: Floats
    features: Features

    def with_features(self, name: str) -> "Rows":
        """Just one of the `FEATURE_SETS`."""
        wanted = np.array(
            [pos is None or pos in FEATURE_SETS[name] for pos in self.features.pos], dtype=bool
        )
        features = replace(self.features, totals=self.features.totals * wanted)
        return Rows(where(self.counts, wanted[self.counts.indices]), self.frequencies, features)

    def weights(self, association: str = "lmi", min_pair_count: int = 1) -> Csr:
        require_choice("the association", association, ASSOCIATIONS)
        weights = ASSOCIATIONS[association](self.counts, self.features.totals)
        if min_pair_count <= 1:
            return weights
        # The cut must not change the marginals, so it comes after the weighting.
        return weights.multiply(self.counts >= min_pair_count).tocsr()


class Contexts(ABC):
    spelling: Spelling
    n_words: float
    """The size of the corpus."""
    absence = "does not occur"
    """What it means that a word has no row."""

    @abstractmethod
    def count(self, targets: Sequence[Target], window: Window) -> Rows:
        """A row for each target."""

    @abstractmethod
    def vocabulary(self, size: int | None, window: Window) -> tuple[list[Target], Rows]:
        """The most frequent nouns, verbs and adjectives, with their rows."""

    def vocabulary_in_parts(self, window: Window) -> Iterator[tuple[list[Target], Rows]]:
        """All of it, as far as fits in memory at a time."""
        yield self.vocabulary(None, window)

    @abstractmethod
    def frequencies(self, lemmas: Sequence[str]) -> dict[str, dict[str, float]]:
        """For each lemma, in exactly this spelling, its frequency as each part of speech."""

    @abstractmethod
    def common_lemmas(self) -> list[str]:
        """Words to suggest in place of an unknown one."""

    @abstractmethod
    def lexicon(self, least: float) -> dict[Target, float]:
        """The nouns, verbs and adjectives that occur so often, commonest first, with how often."""

    def genres(self, window: Window) -> Floats | None:
        """Features x genres, where the text shows any."""
        return None

    def keep(self, name: str, make: Callable[[], Result], *settings: object) -> Result:
        """What `make` gives, which is asked only once for these settings."""
        if (key := repr((name, settings))) not in self._kept:
            self._kept[key] = make()
        return self._kept[key]

    @functools.cached_property
    def _kept(self) -> dict[str, Any]:
        return {}

    def modern(self, text: str) -> str:
        """A word or a phrase as a user spells it, in the spelling of the counts."""
        return " ".join(self.spelling.normalise(text.split()))

    def without_names(self, words: list[Target]) -> list[Target]:
        return words

    def spread(self, targets: Sequence[Target]) -> tuple[Floats, Floats]:
        """How often each occurs, in repeats too, and to how many witnesses that comes."""
        counted = self.count(targets, Window((1,), max_features=1)).frequencies
        return counted, counted.copy()

    def remember(self, targets: Iterable[Target]) -> None:  # noqa: B027 (most have no memory)
        """Finds targets ahead of their use, if that spares any work later."""

    def occurrences(self, targets: Iterable[Target]) -> dict[Target, float]:
        listed = list(dict.fromkeys(targets))
        return dict(zip(listed, self.spread(listed)[0].tolist(), strict=True))

    def examples(self, targets: Sequence[Target]) -> list[str | None]:
        return [None] * len(targets)
