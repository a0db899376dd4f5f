"""An indexed corpus: its words, its counts and its sentences."""

import bisect
import functools
import itertools
import operator
import shutil
import weakref
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from wortfeld import _core
from wortfeld.base.arrays import Csr, Flags, Floats, Ints
from wortfeld.base.errors import InputError
from wortfeld.base.postponed import np
from wortfeld.base.runtime import distribute, job, worker_count
from wortfeld.corpus.documents import Document, as_table, cited
from wortfeld.corpus.opening import opened
from wortfeld.io.paths import StrPath, is_index, real, scratch_path
from wortfeld.io.tables.table import Table
from wortfeld.languages.spelling import Spelling
from wortfeld.numeric.compressed import Compressed
from wortfeld.numeric.counts import Counts
from wortfeld.numeric.sparse import from_parts, renumbered

POS_NAMES = ("noun", "verb", "adjective", "other", "punctuation")
NOUN, VERB, ADJECTIVE, OTHER, PUNCTUATION = range(len(POS_NAMES))

_PARAGRAPH_END = 1
_BLOCK_TOKENS = 1 << 22
_USUAL_SHARE = 0.2

Result = TypeVar("Result")
Phrase = tuple[list[list[int]], int, int]
"""The types that each of several adjacent tokens may have; then the start and end of the focus."""

_LINES_A_RUN = 50_000


class Match(NamedTuple):
    """A type: a distinct form with its lemma and tag."""

    type: int
    form: str
    lemma: str
    frequency: int
    pos: int


def uses_by_lemma(matches: Sequence[Match]) -> Counter[str]:
    uses: Counter[str] = Counter()
    for match in matches:
        uses[match.lemma] += match.frequency
    return uses


def lemmas_among(matches: Sequence[Match]) -> list[str]:
    """The lemmas of one form, commonest first, without those that are the tagger's slips."""
    uses = uses_by_lemma(matches)
    return [lemma for lemma, n in uses.most_common() if n >= _USUAL_SHARE * max(uses.values())]


class Example(NamedTuple):
    before: str
    match: str
    after: str
    source: str

    def __str__(self) -> str:
        return f"{self.before}[{self.match}]{self.after} ({self.source})"


@dataclass(frozen=True)
class WindowRequest:
    """As the core's `Windows`."""

    sizes: Sequence[int]
    within_sentence: bool
    features: Ints
    words: Ints
    phrases: Sequence[Phrase]
    folds: int
    once: bool
    sided: bool
    most: int | None
    totals: bool


@dataclass(frozen=True)
class NearbyRequest:
    """As the core's `Nearby`, with the settings of its `Windows`."""

    sizes: Sequence[int]
    within_sentence: bool
    folds: int
    types: Ints
    columns: Ints
    n_columns: int
    repeats: tuple[Ints, Ints]
    documents: Flags | None


@dataclass(frozen=True)
class WindowCounts:
    counts: Csr
    frequencies: Ints
    """Each row's occurrences."""
    feature_totals: Floats
    """Each column's sum if all content words of the corpus were rows."""


def read_manifest(path: Path) -> _core.Manifest:
    return _with_spelling(_core.Manifest(path), path)


def _with_spelling(manifest: _core.Manifest, path: StrPath) -> _core.Manifest:
    if not (
        isinstance(manifest.settings, dict)
        and {"lang", "modernise", "mappings"} <= manifest.settings.keys()
    ):
        raise InputError(
            f"{path}: this index does not state its language and spelling; build it again"
        )
    return manifest


class Corpus:
    """An open index. A *word* is a lemma with a part of speech, and goes by its number."""

    def __init__(self, path: StrPath) -> None:
        if not is_index(path):
            raise InputError(f"{path} is not a Wortfeld index; make one with `wortfeld index`")
        self.path = Path(path).absolute()
        self._index = opened(path)
        self.manifest = _with_spelling(self._index.manifest(), path)
        self.spelling = Spelling.from_facts(self.manifest.settings)
        self.derived: dict[str, Any] = {}
        """What `wortfeld.corpus.kept` has at hand."""
        _OPEN.add(self)

    @functools.cached_property
    def _vocabulary(self) -> tuple[Ints, Ints, Ints]:
        pos, counts, type_words = self._index.vocabulary()
        return pos, counts.astype(np.int64), type_words

    @property
    def pos(self) -> Ints:
        return self._vocabulary[0]

    @property
    def frequencies(self) -> Ints:
        return self._vocabulary[1]

    @property
    def type_words(self) -> Ints:
        return self._vocabulary[2]

    @functools.cached_property
    def n_words(self) -> int:
        """The running words, without punctuation."""
        return self._index.n_words()

    def __repr__(self) -> str:
        files, lemmas = len(self.manifest.sources), self._index.n_lemmas()
        words = f"{self.n_words:,} words ({self.spelling.lang}) of {lemmas:,} lemmas"
        return f"{words} in {files:,} file{'s' * (files != 1)}"

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker opens the index itself, once."""
        return _reopen, (self.path, self.manifest.fingerprint)

    def documents(self) -> Table:
        """A row for each document: `document words`, then its fields."""
        return as_table(self.document_list())

    def document_list(self) -> list[Document]:
        files = [(source.name, source.checksum) for source in self.manifest.sources]
        return [
            Document(*files[d.source], d.number, d.words, dict(d.fields))
            for d in self._index.documents()
        ]

    @functools.cached_property
    def document_ends(self) -> Ints:
        """The position after each document."""
        return np.cumsum([d.tokens for d in self._index.documents()], dtype=np.int64)

    def lemmas(self, words: Ints) -> list[str]:
        return self._index.lemmas(np.asarray(words, dtype=np.uint32))

    def words_of(self, pos: Sequence[int], min_frequency: int = 1) -> Ints:
        """The words with these parts of speech, most frequent first."""
        words = np.flatnonzero(np.isin(self.pos, pos) & (self.frequencies >= min_frequency))
        return words[np.argsort(-self.frequencies[words], kind="stable")]

    def numbers(self, lemmas: Sequence[str], pos: int) -> Ints:
        """For each lemma, its word with this part of speech, or -1."""
        return self._index.words(lemmas, POS_NAMES[pos])

    def are_names(self, words: Ints) -> Flags:
        """Whether each is mostly a proper name."""
        return 2 * self._index.name_counts()[words] > self.frequencies[words]

    def find(self, texts: Sequence[str]) -> dict[str, list[Match]]:
        """For each text, the types whose form or lemma it is in any letter case."""
        found = self._index.find_types(job(), [text.lower() for text in texts])
        return {text: list(map(Match._make, own)) for text, own in zip(texts, found, strict=True)}

    def types_like(self, pattern: str, *, or_lemma: bool = True) -> list[int]:
        """The types whose form or lemma fits in any letter case. `*` stands for any letters."""
        return self._index.types_like(job(), pattern.lower(), or_lemma)

    def occurrences(self, types: Sequence[int]) -> int:
        return self._index.frequency(types)

    def type_lemmas(self, types: Ints) -> list[str]:
        return self._index.type_lemmas(np.asarray(types, dtype=np.uint32))

    def inflections(self, words: Sequence[str]) -> dict[str, list[int]]:
        """For each word of a phrase, the types of all its forms: *kalten* too for *kalter*."""
        found = self.find(words)
        lemmas = {word: self._lemmas_in_phrase(word, own) for word, own in found.items()}
        others = self.find([lemma for own in lemmas.values() for lemma in own])
        for word, own in lemmas.items():
            found[word] += [m for lemma in own for m in others[lemma] if m.lemma == lemma]
        return {word: sorted({m.type for m in matches}) for word, matches in found.items()}

    def _lemmas_in_phrase(self, word: str, matches: Sequence[Match]) -> list[str]:
        lemmas = []
        if not self.spelling.is_lemma(word):
            lemmas = lemmas_among(matches) or self.spelling.lemmas_of(word)
        # Whatever *die Große* and *die Grünen* are, *Große Koalition* has the adjective.
        if self.spelling.profile.declension:
            lemmas += lemmas_among([match for match in matches if match.pos == ADJECTIVE])
        return lemmas

    def word_pairs(self, *relations: str) -> list[Csr]:
        """For each relation, words x words: how often two stand in it."""
        shares = self._over_shares(_count_pairs, relations, "counting pairs")
        return functools.reduce(lambda sums, part: list(map(operator.add, sums, part)), shares)

    def pairs(self, relation: str = "adjacent") -> Counts:
        """Adjective-noun counts."""
        pairs = self.word_pairs(relation)[0].tocoo()
        sides = map(renumbered, (pairs.row, pairs.col))
        rows, columns = ((self.lemmas(words), codes) for words, codes in sides)
        return Counts.from_codes(rows, columns, pairs.data)

    def windows(
        self,
        sizes: Sequence[int],
        features: Ints,
        words: Ints | None = None,
        phrases: Sequence[Phrase] = (),
        *,
        folds: int = 1,
        within_sentence: bool = False,
        once: bool = False,
        sided: bool = False,
        most: int | None = None,
        totals: bool = True,
    ) -> WindowCounts:
        """Count features around `words`, a row each, and around `phrases`, `folds` rows each.

        With `once`, a paragraph or a long sentence counts only where it first stands. With
        `sided`, a feature has a column for each side. `most` samples the occurrences of `words`.
        With that, or without `totals`, the `feature_totals` are 0.
        """
        rows = np.asarray([] if words is None else words, dtype=np.uint32)
        columns = np.asarray(features, dtype=np.uint32)
        request = WindowRequest(
            sizes, within_sentence, columns, rows, phrases, folds, once, sided, most, totals
        )
        parts = self._over_shares(_count_windows, request, "counting contexts")
        counts, frequencies, totals = functools.reduce(
            lambda sums, part: tuple(a + b for a, b in zip(sums, part, strict=True)), parts
        )
        return WindowCounts(counts, frequencies.astype(np.int64), totals.astype(np.float64))

    def windows_nearby(self, phrases: Sequence[Phrase], request: NearbyRequest) -> tuple[Csr, Ints]:
        """The rows that `windows` gives a few phrases, and their occurrences, without its pass."""
        counts, frequencies = self._index.count_nearby(job("counting contexts"), phrases, request)
        return from_parts(counts, request.n_columns), frequencies.astype(np.int64)

    def repeated_contexts(self) -> tuple[Ints, Ints]:
        """The starts and ends of what `once` passes over."""
        return self._index.repeated_contexts(job())

    def by_span(self, ends: Ints, words: Ints) -> Csr:
        """Spans x these words. The spans follow one another, up to these `ends`."""
        items = np.full(len(self.pos), len(words), dtype=np.uint32)
        items[words] = np.arange(len(words))
        of_types = items[self.type_words]
        counts = self._index.count_by_span(job("counting"), ends.tolist(), of_types, len(words))
        return from_parts(counts, len(words))

    def starts(self, phrases: Sequence[Phrase]) -> list[Ints]:
        """Where each phrase stands."""
        return list(self._index.hits(job("searching"), phrases))

    def pair_places(self, relation: str) -> tuple[Ints, Ints, tuple[Ints, Ints]]:
        """For each occurrence of a pair, the lowest type of each word, its start and its end."""
        return self._index.pair_places(job("finding pairs"), relation)

    def lines(self, starts: Ints, ends: Ints) -> list[tuple[str, str, str]]:
        """What stands before each stretch in its sentence, the stretch, and the rest."""
        # In runs, since Ctrl-C cannot reach the making of Python's strings.
        runs = (slice(at, at + _LINES_A_RUN) for at in range(0, len(starts), _LINES_A_RUN))
        spans = ((starts[run].astype(np.int64), ends[run].astype(np.int64)) for run in runs)
        return [line for own in spans for line in self._index.lines(job(), own)]

    def paragraphs(self) -> Iterator[Ints]:
        """Each paragraph's words, without punctuation. A very long one comes in parts."""
        for start in itertools.count(0, _BLOCK_TOKENS):
            if not len(types := self._index.tokens(start, _BLOCK_TOKENS)):
                return
            words = self.type_words[types]
            is_word = self.pos[words] != PUNCTUATION
            ends = np.cumsum(is_word)[types == _PARAGRAPH_END]
            yield from filter(len, np.split(words[is_word], ends))

    def conllu(self) -> Iterator[str]:
        """The text with its lemmas and tags, and each document's fields, in pieces."""
        start = 0
        for document, stored in zip(self.document_list(), self._index.documents(), strict=True):
            end = start + stored.tokens
            yield document.conllu_comments()
            while start < end:
                text, start = self._index.conllu(start, end)
                yield text

    def repeated_words(self) -> int:
        """The running words in paragraphs that stand earlier in the corpus too."""
        return self._index.repeated_words(job())

    def respellings(self) -> list[tuple[str, str, int]]:
        """The commonest forms that were modernised: `(old, new, frequency)`."""
        is_respelled = self.spelling.has_rules or self.spelling.mappings
        return self._index.respellings(self.spelling.annotator()) if is_respelled else []

    def sentences_with(self, phrases: Sequence[Phrase], limit: int) -> list[list[Example]]:
        found = self._index.examples(job("finding examples"), phrases, limit)
        return [[self._example(*hit) for hit in hits] for hits in found]

    def pair_examples(self, relation: str, first: Ints, second: Ints) -> list[Example | None]:
        """A sentence in which each pair of words stands in this relation."""
        # A word that the corpus lacks gets a number that no word has.
        words = (np.where(own < 0, len(self.pos), own).tolist() for own in (first, second))
        pairs = list(zip(*words, strict=True))
        found = self._index.pair_examples(job("finding examples"), relation, pairs)
        return [hit and self._example(*hit) for hit in found]

    def _example(self, before: str, match: str, after: str, position: int) -> Example:
        return Example(before, match, after, self._source_at(position))

    @functools.cached_property
    def _source_at(self) -> Callable[[int], str]:
        documents, ends = self.document_list(), self.document_ends.tolist()
        source = functools.cache(lambda at: cited(documents[at].name, documents[at].fields))
        return lambda position: source(bisect.bisect_right(ends, position))

    def examples(self, text: str, limit: int = 5) -> list[Example]:
        """Sentences with a word, or with several adjacent ones, in any inflection."""
        words = self.spelling.normalise(text.split())
        found = self.inflections(words)
        slots = [found[word] for word in words]
        return self.sentences_with([(slots, 0, len(slots))], limit)[0]

    def _over_shares(
        self, count: Callable[[Any], Result], request: Any, label: str
    ) -> Iterator[Result]:
        shares = max(1, 2 * worker_count())
        return distribute(
            count, [(self, request, (n, shares), label) for n in range(shares)], label
        )


@functools.lru_cache(maxsize=1)
def _reopen(path: Path, fingerprint: int) -> Corpus:
    corpus = Corpus(path)
    if corpus.manifest.fingerprint != fingerprint:
        raise InputError(f"{path} has been built again since it was opened; open it anew")
    return corpus


_OPEN: "weakref.WeakSet[Corpus]" = weakref.WeakSet()


def set_aside_open(path: Path) -> None:
    """Lets go of an index's files. Whoever has it open goes on with a temporary copy."""
    if readers := [corpus for corpus in _OPEN if real(corpus.path) == path]:
        copy = shutil.copytree(path, scratch_path())
        for corpus in readers:
            if corpus.manifest.fingerprint == read_manifest(copy).fingerprint:
                corpus.path, corpus._index = copy, _core.Index(job(), copy)


def _count_pairs(task: Any) -> list[Csr]:
    corpus, relations, share, label = task
    found = corpus._index.count_pairs(job(label), relations, share)
    shape = len(corpus.pos), len(corpus.pos)
    return [Compressed.of_entries(a, b, counts, shape).csr() for a, b, counts in found]


def _count_windows(task: Any) -> tuple[Any, ...]:
    corpus, request, share, label = task
    counts, *totals = corpus._index.count_windows(job(label), request, share)
    return from_parts(counts, len(request.features) * (2 if request.sided else 1)), *totals
