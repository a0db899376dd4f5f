"""An indexed corpus: its words, its counts and its sentences."""

import functools
import itertools
import re
import shutil
import weakref
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from scipy import sparse

from wortfeld import _core
from wortfeld.base.arrays import Csr, Floats, Ints
from wortfeld.base.errors import InputError
from wortfeld.base.runtime import distribute, job, worker_count
from wortfeld.corpus.documents import Document, as_table
from wortfeld.io.paths import StrPath, is_index, real, scratch_path
from wortfeld.io.tables.table import Table
from wortfeld.languages.spelling import Spelling
from wortfeld.numeric.counts import Counts, numbered
from wortfeld.numeric.sparse import from_parts

POS_NAMES = ("noun", "verb", "adjective", "other", "punctuation")
NOUN, VERB, ADJECTIVE, OTHER, PUNCTUATION = range(len(POS_NAMES))

_PARAGRAPH_END = 1
_BLOCK_TOKENS = 1 << 22
_USUAL_SHARE = 0.2
_BATCH_WORDS = 1 << 18

Result = TypeVar("Result")
Phrase = tuple[list[list[int]], int, int]
"""The types that each of several adjacent tokens may have; then the start and end of the focus."""


class Match(NamedTuple):
    """A type: a distinct form with its lemma and tag."""

    type: int
    form: str
    lemma: str
    frequency: int
    word: int
    pos: int


def lemmas_among(matches: Sequence[Match]) -> list[str]:
    """The lemmas of one form, commonest first, without those that are the tagger's slips."""
    uses: Counter[str] = Counter()
    for match in matches:
        uses[match.lemma] += match.frequency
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
        self._index = _core.Index(job("opening the index"), Path(path))
        self.manifest = _with_spelling(self._index.manifest(), path)
        self.spelling = Spelling.from_facts(self.manifest.settings)
        self.pos, counts, self._type_words = self._index.vocabulary()
        self.frequencies = counts.astype(np.int64)
        _OPEN.add(self)

    @property
    def n_words(self) -> int:
        """The running words, without punctuation."""
        return int(self.frequencies[self.pos != PUNCTUATION].sum())

    def __repr__(self) -> str:
        files, lemmas = len(self.manifest.sources), int((self.pos != PUNCTUATION).sum())
        return (
            f"{self.n_words:,} words ({self.spelling.lang}) of {lemmas:,} lemmas in {files:,} files"
        )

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
    def resampled_documents(self) -> int:
        """The number of documents if there are enough to resample, and else 0."""
        return self._index.resampled_documents()

    def lemmas(self, words: Ints) -> list[str]:
        return self._index.lemmas(np.asarray(words, dtype=np.uint32))

    def words_of(self, pos: Sequence[int], min_frequency: int = 1) -> Ints:
        """The words with these parts of speech, most frequent first."""
        words = np.flatnonzero(np.isin(self.pos, pos) & (self.frequencies >= min_frequency))
        return words[np.argsort(-self.frequencies[words], kind="stable")]

    def numbers(self, lemmas: Sequence[str], pos: int) -> Ints:
        """For each of these distinct lemmas, its word with this part of speech, or -1."""
        words, found = np.flatnonzero(self.pos == pos), np.full(len(lemmas), -1)
        for batch in np.array_split(words, len(words) // _BATCH_WORDS + 1):
            at = numbered(self.lemmas(batch), lemmas)
            found[at[at >= 0]] = batch[at >= 0]
        return found

    def types_of(self, words: Ints) -> list[list[int]]:
        types: dict[int, list[int]] = {word: [] for word in words.tolist()}
        found = np.flatnonzero(np.isin(self._type_words, words))
        for number, word in zip(found.tolist(), self._type_words[found].tolist(), strict=True):
            types[word].append(number)
        return [types[word] for word in words.tolist()]

    def find(self, texts: Sequence[str]) -> dict[str, list[Match]]:
        """For each text, the types whose form or lemma it is in any letter case."""
        found = self._index.find_types(job(), [text.lower() for text in texts])
        return {
            text: [
                Match(*t, word := int(self._type_words[t[0]]), int(self.pos[word])) for t in types
            ]
            for text, types in zip(texts, found, strict=True)
        }

    def inflections(self, words: Sequence[str]) -> dict[str, list[int]]:
        """For each word of a phrase, the types of all its forms: *kalten* too for *kalter*."""
        found = self.find(words)
        lemmas = {
            word: lemmas_among(matches) or self.spelling.lemmas_of(word)
            for word, matches in found.items()
            if not self.spelling.is_lemma(word)
        }
        others = self.find([lemma for own in lemmas.values() for lemma in own])
        for word, own in lemmas.items():
            found[word] += [m for lemma in own for m in others[lemma] if m.lemma == lemma]
        return {word: sorted({m.type for m in matches}) for word, matches in found.items()}

    def word_pairs(self, relation: str, weights: Ints | None = None) -> Csr:
        """Words x words: how often two stand in a relation. `weights` are the documents'."""
        total = sparse.csr_array((len(self.pos), len(self.pos)))
        for first, second, counts in self._over_shares(
            _count_pairs, (relation, weights), "counting pairs"
        ):
            entries = counts.astype(np.float64), (first.view(np.int32), second.view(np.int32))
            total += sparse.csr_array(entries, shape=total.shape)
        return total

    def pairs(self, relation: str = "adjacent") -> Counts:
        """Adjective-noun counts."""
        pairs = self.word_pairs(relation).tocoo()
        sides = (np.unique(words, return_inverse=True) for words in (pairs.row, pairs.col))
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
    ) -> WindowCounts:
        """Count features around `words`, a row each, and around `phrases`, `folds` rows each.

        With `once`, a paragraph or a long sentence counts only where it first stands.
        """
        rows = np.asarray([] if words is None else words, dtype=np.uint32)
        columns = np.asarray(features, dtype=np.uint32)
        request = WindowRequest(sizes, within_sentence, columns, rows, phrases, folds, once)
        parts = self._over_shares(_count_windows, request, "counting contexts")
        counts, frequencies, totals = functools.reduce(
            lambda sums, part: tuple(a + b for a, b in zip(sums, part, strict=True)), parts
        )
        return WindowCounts(counts, frequencies.astype(np.int64), totals.astype(np.float64))

    def paragraphs(self) -> Iterator[Ints]:
        """Each paragraph's words, without punctuation. A very long one comes in parts."""
        for start in itertools.count(0, _BLOCK_TOKENS):
            if not len(types := self._index.tokens(start, _BLOCK_TOKENS)):
                return
            words = self._type_words[types]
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
        return [[_example(*hit) for hit in hits] for hits in found]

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


def _count_pairs(task: Any) -> tuple[Ints, Ints, Ints]:
    corpus, (relation, weights), share, label = task
    return corpus._index.count_pairs(
        job(label), relation, None if weights is None else weights.tolist(), share
    )


def _count_windows(task: Any) -> tuple[Any, ...]:
    corpus, request, share, label = task
    counts, *totals = corpus._index.count_windows(job(label), request, share)
    return from_parts(counts, len(request.features)), *totals


def _example(source: str, forms: list[str], start: int, end: int) -> Example:
    text = " ".join([*forms[:start], "\t" + " ".join(forms[start:end]) + "\t", *forms[end:]])
    before, match, after = _SPACE_AT_PUNCTUATION.sub("", text).split("\t")
    return Example(before, match, after, Path(source).name)


_SPACE_AT_PUNCTUATION = re.compile(r" (?=[.,;:!?)\]«]|['’]s\b)|(?<=[(\[„»]) ")
