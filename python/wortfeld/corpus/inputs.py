"""Any mix of files, folders, indexes, tables and objects, sorted by what each is."""

import copy
import itertools
import json
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wortfeld.corpus import formats
from wortfeld.corpus.corpus import Corpus, read_manifest
from wortfeld.corpus.reading import Reading
from wortfeld.counts import Counts
from wortfeld.errors import InputError
from wortfeld.files import TextFile, is_index, walk
from wortfeld.language import taggers
from wortfeld.language.guessing import Vote, language_of_words
from wortfeld.language.spelling import Spelling
from wortfeld.tables import schemas
from wortfeld.tables.reading import as_table, read_columns

Source = dict[str, Any]
"""A corpus file with its format, as the core's `Source`."""

_TAGGED_SAMPLE = 10_000


@dataclass(frozen=True)
class Texts:
    """Text that is in memory: see `wortfeld.texts`."""

    file: TextFile
    format: str


def texts(items: Iterable[Any]) -> Texts:
    """Make an input of paragraphs (strings), of sentences (lists of tokens) or of spaCy `Doc`s.

    A token is a string or a `(form, lemma, tag)` tuple with an STTS, UPOS or Penn tag.
    """
    file = taggers.as_file([items] if isinstance(items, str) else items)
    return Texts(file, "conllu" if file.head().startswith("# newpar\n") else "text")


class Inputs:
    """What the user gave, by kind. At first, nothing is read beyond its first lines."""

    def __init__(self, given: Any, reading: Reading) -> None:
        self.reading = reading
        self.sources: list[Source] = []
        self.ngrams: list[Source] = []
        self.tables: list[TextFile] = []
        self.indexes: list[Corpus | Path] = []
        self.counts: list[Counts] = []
        self._vote = Vote()
        self._seen: set[Path] = set()
        for item in listed(given):
            self._add(item)
        if not (self.sources or self.ngrams or self.tables or self.indexes or self.counts):
            raise InputError("there is no input: the folder is empty; name a corpus or a table")
        self._refuse_idle_options()
        self.sources.sort(key=lambda source: source["file"]["name"])
        self.spelling = self._spelling()
        # A file of n-grams is a stretch of the alphabet, which may be full of foreign words.
        if not self.ngrams:
            self._vote.require(self.spelling.lang)

    def _refuse_idle_options(self) -> None:
        reading = self.reading
        if not self.ngrams and (reading.years, reading.ngram_layer) != (
            Reading.years,
            Reading.ngram_layer,
        ):
            raise InputError("years and layers apply to n-grams, and the input has none")
        if reading.annotator != "fast" and not any(
            s["format"] in formats.UNTAGGED for s in self.sources
        ):
            raise InputError("an annotator applies to untagged text, and the input has none")

    def _add(self, item: Any) -> None:
        if isinstance(item, Corpus):
            self.indexes.append(item)
        elif isinstance(item, Counts):
            self.counts.append(item)
        elif isinstance(item, Texts):
            self._add_file(item.file, item.format)
        elif hasattr(item, "columns"):
            table = as_table(item, schemas.COOCCURRENCES, names=self.reading.columns)
            columns = (table[role] for role in schemas.COOCCURRENCES.columns)
            self.counts.append(Counts.from_rows(zip(*columns, strict=True)))
        else:
            for path in walk(Path(item), self._seen):
                if is_index(path):
                    self.indexes.append(path)
                else:
                    self._add_file(TextFile.at(path, self.reading.encoding), self.reading.format)

    def _add_file(self, file: TextFile, stated: str | None) -> None:
        reading, head = self.reading, file.head()
        kind = stated or formats.detect(head, file.name, reading.columns)
        if kind == "table":
            self.tables.append(file)
            return
        if not reading.lang:
            self._vote.add(file.name, head if kind in formats.UNTAGGED else _tokens_in(head))
        described = formats.described(kind, head, file.name, reading.columns)
        if kind == "ngrams":
            described = {kind: {"layer": reading.ngram_layer, "years": reading.years}}
        source = {"file": vars(file), "format": described, "skip_bad_lines": reading.skip_bad_lines}
        (self.ngrams if kind == "ngrams" else self.sources).append(source)

    def _spelling(self) -> Spelling:
        """An index fixes the spelling of whatever is read beside it."""
        asked = self.reading.spelling(self._vote.winner)
        paths = self.index_paths
        saved = [Spelling.from_facts(read_manifest(path)["settings"]) for path in paths]
        for path, spelling in zip(paths, saved, strict=True):
            if (
                spelling != saved[0]
                or self.reading.lang not in (None, spelling.lang)
                or (spelling.modernise and not asked.modernise)
                or asked.mappings not in ((), spelling.mappings)
            ):
                raise InputError(
                    f"{path} was indexed with another language or spelling "
                    f"({json.dumps(vars(spelling))}); index it again, or drop the option"
                )
        return saved[0] if saved else asked

    def table_counts(self, schema: schemas.Schema) -> list[Counts]:
        """The tables. Where there is nothing else, their words set the language."""
        first, second, count = schema.columns
        tables = list(self.counts)
        for file in self.tables:
            if schema is schemas.PAIRS and re.match(r"\W*target\W+feature\W", file.head()):
                raise InputError(
                    f"{file.name} holds co-occurrences, and adjective-noun pairs are needed"
                )
            table = read_columns(file, schema, self.reading.columns)
            values = table.numbers(count, "count" if schema is schemas.PAIRS else "weight")
            tables.append(Counts.from_codes(table.words(first), table.words(second), values))
        if tables and not (self.has_text or self.ngrams or self.reading.lang):
            words = (word.partition("/")[0] for word in tables[0].columns)
            self.spelling = self.reading.spelling(language_of_words(words))
        return tables

    def only_text(self) -> "Inputs":
        text = copy.copy(self)
        text.ngrams, text.tables, text.counts = [], [], []
        return text

    def with_corpus(self, corpus: Corpus | None) -> "Inputs":
        """The same inputs, with `corpus` in place of all their running text."""
        replaced = copy.copy(self)
        replaced.sources, replaced.indexes = [], [corpus] if corpus else []
        return replaced

    @property
    def index_paths(self) -> list[Path]:
        return [index.path if isinstance(index, Corpus) else index for index in self.indexes]

    @property
    def has_text(self) -> bool:
        return bool(self.sources or self.indexes)


def _tokens_in(head: str) -> str:
    """The first lines of a tagged file, without comments, which may hold a translation."""
    return re.sub(r"(?m)^#.*", "", head[:_TAGGED_SAMPLE])


def gather(given: Any, reading: Mapping[str, Any]) -> Inputs:
    return given if isinstance(given, Inputs) else Inputs(given, Reading(**reading))


def listed(given: Any) -> list[Any]:
    """The separate inputs in what a user passed."""

    def is_one_input(item: Any) -> bool:
        return isinstance(item, str | os.PathLike | Corpus | Texts) or hasattr(item, "columns")

    if is_one_input(given):
        return [given]
    items = iter(given)
    first = list(itertools.islice(items, 1))
    everything = itertools.chain(first, items)
    return list(everything) if all(map(is_one_input, first)) else [texts(everything)]
