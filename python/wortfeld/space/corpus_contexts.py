"""Contexts from a corpus: what stands around each target."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import compress

import numpy as np
from scipy import sparse

from wortfeld.base.arrays import Csr, Flags, Floats, Ints
from wortfeld.base.runtime import one_ahead, steps
from wortfeld.corpus.citations import as_text, good_examples
from wortfeld.corpus.corpus import (
    ADJECTIVE,
    NOUN,
    OTHER,
    POS_NAMES,
    Corpus,
    NearbyRequest,
    Phrase,
    WindowCounts,
)
from wortfeld.corpus.headwords import SURE_USES, common_lemmas
from wortfeld.corpus.hits import Hits
from wortfeld.corpus.kept import kept
from wortfeld.corpus.subcorpus import Subcorpus
from wortfeld.numeric.sparse import summed_rows
from wortfeld.space.contexts import FEATURE_SETS, Contexts, Features, Result, Rows, Target, Window
from wortfeld.space.genres import genre_shares
from wortfeld.space.occurrences import TargetFinder

_FEW_PHRASES = 200
"""It is quicker to visit the hits of so many than to pass over the text."""
_OPENING_ADJECTIVES, _TITLING_NOUNS = 3000, 50_000
_TELLING_OCCURRENCES = 200
_LEAST_OPENED = 0.15
"""The share of a common noun's uses that follow an article or an adjective."""
_MOST_TITLED, _TITLED_BY_CHANCE = 0.7, 3
"""Beside those uses: how often it follows a noun, as a name follows its title or a first name."""
_FOLDS = 8
_COMMON = 2000
_TEXT_CORRELATION = 0.2
"""How much of a word's context is owed to the text that it stands in."""


@dataclass(frozen=True)
class _Columns:
    """What it takes to count a window at a word's hits."""

    features: Features
    types: Ints
    columns: Ints
    repeats: tuple[Ints, Ints]


class CorpusContexts(Contexts):
    """With `within`, targets count only in its documents. All else is still the whole corpus's."""

    def __init__(self, corpus: Corpus, within: Subcorpus | None = None) -> None:
        self.corpus, self.spelling, self._within = corpus, corpus.spelling, within
        self.n_words = corpus.n_words if within is None else int(within.sizes.sum())
        self._finder = TargetFinder(corpus)
        self._spreads: dict[Target, tuple[float, float]] = {}
        self._counted: dict[Window, Features] = {}

    def keep(self, name: str, make: Callable[[], Result], *settings: object) -> Result:
        return kept(self.corpus, name, make, *settings)

    def genres(self, window: Window) -> Floats | None:
        return genre_shares(self.corpus, self._features(window))

    def modern(self, text: str) -> str:
        is_lemma = sum(self.frequencies([text])[text].values()) >= SURE_USES
        return text if is_lemma else super().modern(text)

    def count(self, targets: Sequence[Target], window: Window) -> Rows:
        phrases, sums = self._phrases(targets)
        counted, features = self._count_phrases(window, phrases, 1)
        counts = (
            counted.counts if len(phrases) == len(targets) else summed_rows(sums, counted.counts)
        )
        return Rows(counts, sums @ counted.frequencies, features)

    def remember(self, targets: Iterable[Target]) -> None:
        self.spread(list(dict.fromkeys(targets)))

    def spread(self, targets: Sequence[Target]) -> tuple[Floats, Floats]:
        if self._within is None:
            self._spreads |= self._spread_of_common([t for t in targets if t not in self._spreads])
        if new := [target for target in targets if target not in self._spreads]:
            phrases, sums = self._phrases(new)
            counted, _ = self._count_phrases(Window((1,), max_features=0), phrases, _FOLDS)
            by_fold = sums @ counted.frequencies.reshape(-1, _FOLDS)
            found = zip(by_fold.sum(axis=1).tolist(), _witnesses(by_fold).tolist(), strict=True)
            self._spreads.update(zip(new, found, strict=True))
        occurrences, witnesses = np.array([self._spreads[t] for t in targets]).reshape(-1, 2).T
        return occurrences, witnesses

    def _spread_of_common(self, targets: Sequence[Target]) -> dict[Target, tuple[float, float]]:
        """These have witnesses enough however they are spread, and would be slow to visit."""
        found = {}
        for target, own in zip(targets, self._finder.occurrences(targets), strict=True):
            if len(own.added) == 1 and not own.subtracted:
                [([types], _, _)] = own.added
                if (count := float(self.corpus.occurrences(types))) >= _COMMON:
                    found[target] = count, count
        return found

    def lexicon(self, least: float) -> dict[Target, float]:
        words = self._words("all", max(int(least), 1))
        found = map(Target, self.corpus.lemmas(words), self._pos_names(words))
        return dict(zip(found, self.corpus.frequencies[words].tolist(), strict=True))

    def without_names(self, words: list[Target]) -> list[Target]:
        nouns = [word for word in words if word.pos == "noun"]
        numbers = self.corpus.numbers([noun.text for noun in nouns], NOUN)
        is_name = self.corpus.are_names(numbers)
        if self.spelling.profile.capitalises_nouns:
            is_name |= self._stand_like_names(numbers)
        names = set(compress(nouns, is_name))
        return [word for word in words if word not in names]

    def _stand_like_names(self, nouns: Ints) -> Flags:
        """Where a capital shows nothing, taggers take *Lauterbach* for a common noun."""
        corpus = self.corpus
        found = corpus.find(self.spelling.profile.articles).values()
        types = [m.type for matches in found for m in matches if m.pos == OTHER]
        if not len(articles := np.unique(corpus.type_words[types])):
            return np.zeros(len(nouns), dtype=bool)
        openers = np.concatenate([articles, corpus.words_of([ADJECTIVE])[:_OPENING_ADJECTIVES]])
        neighbours = np.concatenate([openers, corpus.words_of([NOUN])[:_TITLING_NOUNS]])
        counted = corpus.windows([1], neighbours, nouns, sided=True, most=_TELLING_OCCURRENCES)
        before = counted.counts[:, ::2]
        opened = before[:, : len(openers)].sum(axis=1)
        titled = before.sum(axis=1) - opened
        is_titled = titled >= np.maximum(_MOST_TITLED * opened, _TITLED_BY_CHANCE + 1)
        listed = map(self.spelling.annotator().lemma, corpus.lemmas(nouns[is_titled]))
        is_titled[is_titled] = [lemma is None for lemma in listed]
        return is_titled | (opened + 1 < _LEAST_OPENED * counted.frequencies)

    def _phrases(self, targets: Sequence[Target]) -> tuple[list[Phrase], Csr]:
        """What is to be counted, and targets x those: which to add up and which to subtract."""
        phrases: list[Phrase] = []
        signs, offsets = [], [0]
        for found in self._finder.occurrences(targets):
            phrases += found.added + found.subtracted
            signs += [1.0] * len(found.added) + [-1.0] * len(found.subtracted)
            offsets.append(len(phrases))
        entries = np.array(signs), np.arange(len(phrases)), offsets
        return phrases, sparse.csr_array(entries, shape=(len(targets), len(phrases)))

    def vocabulary(self, size: int | None, window: Window) -> tuple[list[Target], Rows]:
        return self._rows_of(self._words("all", window.min_frequency)[:size], window)

    def vocabulary_in_parts(self, window: Window) -> Iterator[tuple[list[Target], Rows]]:
        words = self._words("all", window.min_frequency)
        batches = window.batches(
            self.corpus.frequencies[words].astype(float), len(self._features(window))
        )
        with closing(one_ahead(lambda own: self._rows_of(words[own], window), batches)) as counted:
            for _ in steps(batches, "counting contexts"):
                yield next(counted)

    def _rows_of(self, words: Ints, window: Window) -> tuple[list[Target], Rows]:
        counted, features = self._count(window, words, [], 1)
        targets = list(map(Target, self.corpus.lemmas(words), self._pos_names(words)))
        return targets, Rows(counted.counts, counted.frequencies.astype(np.float64), features)

    def frequencies(self, lemmas: Sequence[str]) -> dict[str, dict[str, float]]:
        return self._finder.frequencies(lemmas)

    def common_lemmas(self) -> list[str]:
        return common_lemmas(self.corpus)

    def examples(self, targets: Sequence[Target]) -> list[str | None]:
        occurrences = self._finder.occurrences(targets)
        if self._within is not None:
            return self._examples_within(self._within, [o.added[0] for o in occurrences])
        found = iter(self.corpus.sentences_with([p for o in occurrences for p in o.added], 1))
        hits = [[hit for _ in o.added for hit in next(found)] for o in occurrences]
        return [str(examples[0]) if examples else None for examples in hits]

    def _examples_within(self, within: Subcorpus, phrases: list[Phrase]) -> list[str | None]:
        starts = zip(self.corpus.starts(phrases), phrases, strict=True)
        hits = (within.own(Hits(own, own + len(slots))) for own, (slots, _, _) in starts)
        return [as_text(good_examples(within, own, 1)[0]) if len(own) else None for own in hits]

    def _words(self, feature_set: str, min_frequency: int) -> Ints:
        return self.corpus.words_of(
            [POS_NAMES.index(pos) for pos in FEATURE_SETS[feature_set]], min_frequency
        )

    def _pos_names(self, words: Ints) -> list[str]:
        return np.array(POS_NAMES, dtype=object)[self.corpus.pos[words]].tolist()

    def _count_phrases(
        self, window: Window, phrases: list[Phrase], folds: int
    ) -> tuple[WindowCounts, Features]:
        are_few = len(phrases) <= _FEW_PHRASES and window.max_features is not None
        if self._within is None and not are_few:
            return self._count(window, None, phrases, folds)
        known = self._columns(window)
        request = NearbyRequest(
            window.sizes,
            window.within_sentence,
            folds,
            known.types,
            known.columns,
            len(known.features.lemmas),
            known.repeats,
            None if self._within is None else self._within.is_chosen,
        )
        counts, frequencies = self.corpus.windows_nearby(phrases, request)
        return WindowCounts(counts, frequencies, known.features.totals), known.features

    def _columns(self, window: Window) -> _Columns:
        no_types, no_repeats = np.zeros(0, np.uint32), (np.zeros(0, np.int64),) * 2
        if window.max_features == 0:
            return _Columns(Features([], [], np.zeros(0)), no_types, no_types, no_repeats)

        def make() -> _Columns:
            words, of_words = self._features(window), np.full(len(self.corpus.pos), -1)
            of_words[words] = np.arange(len(words))
            types = np.flatnonzero((of_types := of_words[self.corpus.type_words]) >= 0)
            repeats = self.corpus.repeated_contexts() if window.once else no_repeats
            features = self._count(window, None, [], 1)[1]
            return _Columns(
                features, types.astype(np.uint32), of_types[types].astype(np.uint32), repeats
            )

        return self.keep("features", make, window)

    def _features(self, window: Window) -> Ints:
        return self._words(window.features, window.min_frequency)[: window.max_features]

    def _count(
        self, window: Window, words: Ints | None, phrases: list[Phrase], folds: int
    ) -> tuple[WindowCounts, Features]:
        columns = self._features(window)
        counted = self.corpus.windows(
            window.sizes,
            columns,
            words,
            phrases,
            folds=folds,
            within_sentence=window.within_sentence,
            once=window.once,
            totals=window not in self._counted and len(columns) > 0,
        )
        if window not in self._counted:
            names = self.corpus.lemmas(columns), self._pos_names(columns)
            self._counted[window] = Features(*names, counted.feature_totals)
        return counted, self._counted[window]


def _witnesses(by_fold: Floats) -> Floats:
    """Occurrences in one document, or paragraph, count for less than as many in different ones.

    They fall in one fold, so the folds show how many stand together (Kish's design effect).
    """
    total = by_fold.sum(axis=1).clip(1)
    together = (by_fold * (by_fold - 1)).sum(axis=1) / total
    beyond_chance = (together - (total - 1) / _FOLDS) / (1 - 1 / _FOLDS)
    return by_fold.sum(axis=1) / (1 + _TEXT_CORRELATION * beyond_chance.clip(0))
