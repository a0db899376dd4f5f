"""Word vectors from outside: a text file of word2vec, fastText or GloVe, or a spaCy model."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np

from wortfeld.base.arrays import Floats
from wortfeld.base.errors import InputError
from wortfeld.base.runtime import log
from wortfeld.corpus.sources import DOCUMENT_MARK, Source
from wortfeld.corpus.taggers import spacy_model
from wortfeld.io.files import FileOptions, TextFile
from wortfeld.io.paths import StrPath
from wortfeld.languages.profiles import NO_LANGUAGE

_SPACY = "spacy:"
_REMEDY = "give a text file of word2vec or fastText (.vec, not .bin), or spacy:MODEL"


class Pretrained:
    """Opening it finds most faults, so that they show before a corpus is read."""

    def __init__(self, given: StrPath) -> None:
        name = os.fspath(given)
        self._source: _Spacy | _Lines
        if name.startswith(_SPACY):
            self._source = _Spacy(name.removeprefix(_SPACY))
        else:
            self._source = _Lines(TextFile.at(given, FileOptions()))
        self.name = self._source.name

    def require_language(self, lang: str) -> None:
        own = self._source.lang
        if own and lang not in (own, NO_LANGUAGE):
            raise InputError(f"{self.name} is for {own}, and the input is in {lang}; take another")

    def vectors(self, words: Sequence[str], lang: str) -> Floats:
        """A row for each word, of zeros if it has no vector, also in lower case."""
        self.require_language(lang)
        keys = ["_".join(word.split()) for word in words]
        found = self._source.look_up({*keys, *(key.lower() for key in keys)})
        if not found:
            raise InputError(f"{self.name} has none of the input's words; check its language")
        vectors = np.zeros((len(keys), self._source.dimensions), dtype=np.float32)
        for row, key in enumerate(keys):
            vectors[row] = found.get(key, found.get(key.lower(), 0))
        known = vectors.any(axis=1).sum()
        log.info("%s has vectors for %s of %s words", self.name, f"{known:,}", f"{len(keys):,}")
        return vectors


class _Spacy:
    def __init__(self, model: str) -> None:
        nlp = spacy_model(model, vectors_only=True)
        self._vocabulary, self.dimensions = nlp.vocab, nlp.vocab.vectors_length
        self.lang = None if nlp.lang == "xx" else nlp.lang
        self.name = f"{_SPACY}{nlp.lang}_{nlp.meta['name']}-{nlp.meta['version']}"
        if not self.dimensions:
            raise InputError(f"spaCy's {model} has no word vectors; take one that ends in md or lg")

    def look_up(self, words: set[str]) -> dict[str, Floats]:
        known = filter(self._vocabulary.has_vector, words)
        return {word: self._vocabulary.get_vector(word) for word in known}


@dataclass
class _Lines:
    """A word and its numbers in each line, perhaps after a line with the table's size."""

    file: TextFile
    lang = None

    def __post_init__(self) -> None:
        self.name = PurePath(self.file.name).name
        if b"\0" in self.file.signature and not self.file.signature.startswith((b"\xff", b"\xfe")):
            raise InputError(f"{self.file.name} is no text; {_REMEDY}")
        first = self.file.head().lstrip().partition("\n")[0].split()
        has_size = len(first) == 2 and all(cell.isdecimal() for cell in first)
        self._size = int(first[0]) if has_size else None
        self.dimensions = int(first[1]) if has_size else len(first) - 1
        self._numbers(*next(self._entries(), (1, "", ""))[::2])

    def look_up(self, words: set[str]) -> dict[str, Floats]:
        found, entries = {}, 0
        for line, word, numbers in self._entries():
            entries += 1
            # Wortfeld's own files have `Essen/noun`.
            word = word if word in words else word.rpartition("/")[0]
            if word in words and word not in found:
                found[word] = self._numbers(line, numbers)
        if entries < (self._size or 0):
            raise InputError(
                f"{self.file.name} has {entries:,} of the {self._size:,} vectors that its first "
                "line states; get a whole copy, or remove that line"
            )
        return found

    def _entries(self) -> Iterator[tuple[int, str, str]]:
        batches = Source(self.file, "text", "text", 0).paragraphs()
        lines = (line for batch in batches for line in batch if not line.startswith(DOCUMENT_MARK))
        for number, line in enumerate(lines, start=1):
            if number > 1 or self._size is None:
                word, _, numbers = line.lstrip(" ").replace("\t", " ", 1).partition(" ")
                yield number, word, numbers

    def _numbers(self, line: int, text: str) -> Floats:
        try:
            numbers = np.array(text.split(), dtype=np.float64)
        except ValueError:
            numbers = np.zeros(0)
        if not (0 < len(numbers) == self.dimensions and (np.abs(numbers) < 1e15).all()):
            raise InputError(
                f"{self.file.name}, line {line}: this is not a word and its "
                f"{max(self.dimensions, 1)} numbers; {_REMEDY}"
            )
        return numbers
