"""Any mix of files, folders, indexes, tables and objects, sorted by what each is."""

import copy
import itertools
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from wortfeld import _core
from wortfeld.base.errors import InputError
from wortfeld.base.options import departures, refuse_idle
from wortfeld.base.runtime import job, log
from wortfeld.corpus import folders, taggers
from wortfeld.corpus.corpus import Corpus, read_manifest
from wortfeld.corpus.formats import records
from wortfeld.corpus.formats.registry import source_of
from wortfeld.corpus.reading import Reading
from wortfeld.corpus.recognising import Recogniser
from wortfeld.corpus.sources import IN_MEMORY, Source, require_nouns
from wortfeld.io import schemas
from wortfeld.io.files import TextFile
from wortfeld.io.paths import is_index, real
from wortfeld.io.tables.parsing import as_any_table, as_table, read_columns
from wortfeld.languages.guessing import Vote, language_of_words
from wortfeld.languages.profiles import PROFILES, name_of
from wortfeld.languages.spelling import Spelling
from wortfeld.numeric.counts import Counts

_NAMED_FILES = 5


@dataclass(frozen=True)
class Texts:
    """Text that is in memory: see `wortfeld.texts`."""

    file: TextFile
    format: str


def texts(items: Iterable[Any]) -> Texts:
    """Make an input of paragraphs (strings), of sentences (lists of tokens) or of spaCy `Doc`s.

    A token is a string or a `(form, lemma, tag)` tuple with an STTS, UPOS or Penn tag.
    """
    file = taggers.as_file([items] if isinstance(items, str) or taggers.is_doc(items) else items)
    return Texts(file, "conllu" if file.head().startswith("# newpar\n") else "text")


class Inputs:
    """What the user gave, by kind. At first, nothing is read beyond its first lines."""

    def __init__(self, given: Any, reading: Reading) -> None:
        self.reading = reading
        self.indexes: list[Corpus | Path] = []
        self.counts: list[Counts] = []
        self.spelling = reading.spelling(None)
        self.metadata = (
            None
            if reading.metadata is None
            else as_any_table(reading.metadata, reading.for_own_tables())
        )
        self._vote = Vote(is_needed=not reading.lang)
        self._seen: set[Path] = set()
        self._files = Recogniser(reading, self._vote)
        files = self._without_copies([file for item in listed(given) for file in self._add(item)])
        _note("passed over", self._files.passed_over)
        files.sort(key=lambda source: source.file.name)
        self.sources = [file for file in files if file.format not in ("ngrams", "table")]
        self.ngrams = [file for file in files if file.format == "ngrams"]
        self.tables = [file.file for file in files if file.format == "table"]
        if not (files or self.indexes or self.counts):
            raise InputError("there is no input: the folder is empty; name a corpus or a table")
        is_empty = all(not s.head_hash and not s.is_in_memory for s in files)
        if is_empty and not (self.indexes or self.counts):
            raise InputError(
                f"{files[0].file.name}, line 1: the file is empty; name a corpus or a table"
            )
        self._settle_language()
        self._require_tagger()
        require_nouns(self.sources)
        self._announce()

    def _add(self, item: Any) -> list[Source]:
        """Keeps an index or counts, and returns the files."""
        if isinstance(item, Corpus):
            self.indexes.append(item)
        elif isinstance(item, Counts):
            self.counts.append(item)
        elif isinstance(item, Texts):
            return [source_of(self._files.beginning(item.file).as_it_is(), item.format)]
        elif hasattr(item, "columns") and (
            self.reading.text_column or records.has_texts(item, self.reading)
        ):
            return [records.frame_source(item, self._files.beginning(TextFile("", IN_MEMORY)))]
        elif hasattr(item, "columns"):
            table = as_table(item, schemas.COOCCURRENCES, self.reading)
            columns = (table[role] for role in schemas.COOCCURRENCES.columns)
            self.counts.append(Counts.from_rows(zip(*columns, strict=True)))
        elif (place := real(item)) not in self._seen:
            self._seen.add(place)
            if is_index(item):
                self.indexes.append(Path(item))
            elif Path(item).is_dir():
                paths = folders.walk(Path(item), self._seen, self._files.passed_over)
                return self._files.collection(list(map(TextFile.raw, paths)))
            else:
                return self._files.file(TextFile.raw(item))
        return []

    def _without_copies(self, files: list[Source]) -> list[Source]:
        """Of files with the same text, that with the shortest name stays."""
        named = [s for s in files if s.head_hash and not s.is_in_memory]
        heads = Counter(source.head_hash for source in named)
        if not (alike := [source for source in named if heads[source.head_hash] > 1]):
            return files
        copies = defaultdict(list)
        for source, checksum in zip(alike, checksums([s.file for s in alike]), strict=True):
            copies[source.head_hash, checksum].append(source.file)
        ranked = (sorted(same, key=lambda f: (len(f.name), f.name)) for same in copies.values())
        dropped = {file: first for first, *others in ranked for file in others}
        _note("counted once", [f"{a.name} is a copy of {b.name}" for a, b in dropped.items()])
        return [source for source in files if source.file not in dropped]

    def _settle_language(self) -> None:
        """An index fixes the language and the spelling of whatever is read beside it."""
        paths, asked = self.index_paths, self.spelling
        saved = [Spelling.from_facts(read_manifest(path).settings) for path in paths]
        for path, spelling in zip(paths, saved, strict=True):
            if (
                spelling != saved[0]
                or self.reading.lang not in (None, spelling.lang)
                or (spelling.modernise and not asked.modernise)
                or asked.mappings not in ((), spelling.mappings)
                or asked.lemmas not in ((), spelling.lemmas)
            ):
                raise InputError(
                    f"{path} was indexed with another language, spelling or table of lemmas "
                    f"({_described(spelling)}); index it again, or drop the option"
                )
        if saved:
            self.spelling = saved[0]
            self._vote.require(self.spelling.lang)
        elif (self.sources or self.ngrams) and not self.reading.lang:
            self.spelling = asked.in_language(self._vote.decide())

    def _require_tagger(self) -> None:
        raw = [source for source in self.sources if source.needs_tagger]
        lacking = self.ngrams + ([] if self.reading.annotator.startswith("spacy") else raw)
        if lacking and not self.spelling.profile.hanta:
            tagged = ", ".join(name_of(code) for code, profile in PROFILES.items() if profile.hanta)
            raise InputError(
                f"{lacking[0].file.name} is in another language ({name_of(self.spelling.lang)}) "
                f"than those that Wortfeld tags ({tagged}); give it as tagged CoNLL-U or with "
                "--annotator spacy:MODEL, or if it is one of these, give --lang"
            )

    def _announce(self) -> None:
        for path in (index for index in self.indexes if isinstance(index, Path)):
            log.info("reading the index %s (%s)", path, self.spelling.lang)
        by_format = defaultdict(list)
        for source in self.sources + self.ngrams:
            by_format[source.description].append(source.file.name)
        for description, names in by_format.items():
            what = names[0] if len(names) == 1 else f"{len(names):,} files"
            log.info("reading %s as %s (%s)", what, description, self.spelling.lang)

    def refuse_idle_options(self) -> None:
        reading = self.reading
        has_files = self.tables or self.ngrams or any(not s.is_in_memory for s in self.sources)
        for is_at_hand, scope, options in (
            (has_files, "files", ["format"]),
            (self.ngrams, "n-grams", ["years", "ngram_layer"]),
            (self.sources or self.ngrams, "corpus files", ["skip_bad_lines"]),
            (any(s.needs_tagger for s in self.sources), "untagged text", ["annotator"]),
            (self.has_text or self.ngrams, "running text and n-grams", ["lemmas"]),
            (self.has_text, "running text", ["deduplicate", "metadata"]),
            (not (self.tables or self.ngrams or self.counts), "running text alone", ["where"]),
            (reading.was_used("text_column"), "tables of texts", ["text_column"]),
        ):
            if not is_at_hand:
                refuse_idle(scope, **departures(reading, *options))
        for option in ("columns", "decimal") if self.tables else ():
            reading.note_use(option)
        reading.refuse_unused()

    def table_counts(self, schema: schemas.Schema) -> list[Counts]:
        """The tables. Where there is nothing else, their words set the language."""
        first, second, count = schema.columns
        tables = list(self.counts)
        for file in self.tables:
            if schema is schemas.PAIRS and re.match(r"\W*target\W+feature\W", file.head()):
                raise InputError(
                    f"{file.name} holds co-occurrences, and adjective-noun pairs are needed"
                )
            table = read_columns(file, schema, self.reading)
            values = table.numbers(count, "count" if schema is schemas.PAIRS else "weight")
            tables.append(Counts.from_codes(table.words(first), table.words(second), values))
        if tables and not (self.has_text or self.ngrams or self.reading.lang):
            words = (word.partition("/")[0] for word in (*tables[0].rows, *tables[0].columns))
            self.spelling = self.spelling.in_language(language_of_words(list(words)))
        for file in self.tables:
            log.info(
                "reading %s as a table of %s (%s)", file.name, schema.title, self.spelling.lang
            )
        return tables

    def only_text(self) -> "Inputs":
        text = copy.copy(self)
        text.ngrams, text.tables, text.counts = [], [], []
        return text

    def with_corpus(self, corpus: Corpus | None) -> "Inputs":
        """The same inputs, with `corpus` in place of all their running text."""
        replaced = copy.copy(self)
        replaced.sources, replaced.indexes = [], [corpus] if corpus else []
        replaced.reading = replace(self.reading, where=(), metadata=None, deduplicate=False)
        return replaced

    @property
    def index_paths(self) -> list[Path]:
        return [index.path if isinstance(index, Corpus) else index for index in self.indexes]

    @property
    def is_one_index(self) -> bool:
        """Whether the running text is an index that can be used as it is."""
        is_changed = self.sources or self.reading.revises_documents or self.reading.deduplicate
        return len(self.indexes) == 1 and not is_changed

    @property
    def has_text(self) -> bool:
        return bool(self.sources or self.indexes)


def _described(spelling: Spelling) -> str:
    spelled = "modernised" if spelling.modernise else "not modernised"
    own = f"{len(spelling.mappings):,} respellings and {len(spelling.lemmas):,} lemmas of your own"
    return f"{spelling.lang}, {spelled}, with {own}"


def _note(what: str, files: Sequence[str]) -> None:
    if files:
        more = f"; and {len(files) - _NAMED_FILES:,} more" * (len(files) > _NAMED_FILES)
        log.warning("%s: %s%s", what, "; ".join(files[:_NAMED_FILES]), more)


def checksums(files: Sequence[TextFile]) -> list[int]:
    """Of each file's text, as an index records it."""
    return _core.checksums(job("comparing files"), [file.for_core() for file in files])


def gather(given: Any, reading: Reading) -> Inputs:
    """The inputs of a call, whose other files have been opened already."""
    if isinstance(given, Inputs):
        return given
    inputs = Inputs(given, reading)
    inputs.refuse_idle_options()
    return inputs


def listed(given: Any) -> list[Any]:
    """The separate inputs in what a user passed."""

    def is_one_input(item: Any) -> bool:
        return isinstance(item, str | os.PathLike | Corpus | Texts) or hasattr(item, "columns")

    if hasattr(type(given), "collect"):  # A lazy frame of Polars.
        return [given.collect()]
    if is_one_input(given):
        return [given]
    if taggers.is_doc(given):
        return [texts(given)]
    items = iter(given)
    first = list(itertools.islice(items, 1))
    everything = itertools.chain(first, items)
    # A DataFrame's column holds texts, unless it is one of paths.
    is_column = hasattr(given, "dtype") and not all(os.path.exists(str(item)) for item in first)  # noqa: PTH110
    return (
        list(everything) if all(map(is_one_input, first)) and not is_column else [texts(everything)]
    )
