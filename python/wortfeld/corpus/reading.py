"""The options that say how input is read."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from wortfeld.base.errors import InputError, require_choice
from wortfeld.corpus.conditions import Condition
from wortfeld.corpus.tags import part_of_speech
from wortfeld.io import schemas
from wortfeld.io.files import FileKeywords, FileOptions
from wortfeld.io.paths import StrPath
from wortfeld.io.tables.parsing import as_table
from wortfeld.languages.profiles import NO_LANGUAGE, require_language
from wortfeld.languages.spelling import Spelling


@dataclass(frozen=True)
class Reading(FileOptions):
    """How input is read. Every function that takes inputs takes these as keyword arguments."""

    lang: str | None = None
    """An ISO 639 code. By default an index's own language, or the one that the text is in."""
    format: str | None = None
    """Overrules what the content suggests."""
    annotator: str = "fast"
    """`fast`, `hanta` or `spacy:MODEL`, for untagged text."""
    normalise: bool = True
    """Whether old spellings are modernised."""
    spellings: StrPath | Mapping[str, str] | None = None
    """Mappings of one's own, or a table `old new` of them."""
    lemmas: Any = None
    """Lemmas of one's own, which win over all others: a mapping, or a table `form lemma [pos]`."""
    skip_bad_lines: bool = False
    """Whether malformed lines of a corpus are counted and left out, rather than refused."""
    deduplicate: bool = False
    """Whether a paragraph that has stood before is dropped."""
    text_column: str | None = None
    """The column of a table, or the key of a record, that holds the text. By default `text`."""
    metadata: Any = None
    """A table of further fields, whose first column names files or patterns of them."""
    where: str | Sequence[str] = ()
    """Conditions such as `year>=2020` on the documents that are to count."""
    years: tuple[int, int] = (0, 9999)
    """The first and last year of n-grams."""
    ngram_layer: str = "any"
    """`pattern`, `tagged`, or `any` for whichever has the most occurrences of a pair."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_language(self.lang or NO_LANGUAGE)
        _ = self.conditions  # They too are refused before any text is read.
        require_choice("the n-gram layer", self.ngram_layer, ("any", "pattern", "tagged"))
        tagger, _, model = self.annotator.partition(":")
        if self.annotator not in ("fast", "hanta") and not (tagger == "spacy" and model):
            raise InputError(
                f"the annotator must be fast, hanta or spacy:MODEL, not {self.annotator!r}"
            )
        if len(self.years) != 2 or not all(
            isinstance(y, int) and 0 <= y <= 9999 for y in self.years
        ):
            raise InputError("years must be a first and a last year, as in (1950, 2000)")

    @property
    def conditions(self) -> list[Condition]:
        return list(
            map(Condition.parse, [self.where] if isinstance(self.where, str) else self.where or ())
        )

    @property
    def revises_documents(self) -> bool:
        return bool(self.where) or self.metadata is not None

    def spelling(self, lang: str | None) -> Spelling:
        """In `lang`, unless the user has named a language."""
        mappings = self.spellings or {}
        if not isinstance(mappings, Mapping):
            table = as_table(mappings, schemas.SPELLINGS, self.for_own_tables())
            mappings = dict(zip(table["old"], table["new"], strict=True))
        pairs = tuple(sorted(mappings.items()))
        return Spelling(self.lang or lang or NO_LANGUAGE, self.normalise, pairs, self._own_lemmas)

    @cached_property
    def _own_lemmas(self) -> tuple[tuple[str, str, str | None], ...]:
        given = list(self.lemmas.items()) if isinstance(self.lemmas, Mapping) else self.lemmas
        if given is None:
            return ()
        lemmas: dict[tuple[str, str | None], str] = {}
        for row in as_table(given, schemas.LEMMAS, self.for_own_tables()):
            form, lemma = (unicodedata.normalize("NFC", str(row[n])) for n in ("form", "lemma"))
            pos = part_of_speech(row.get("pos"), form, others=True)
            if lemmas.setdefault((form, pos), lemma) != lemma:
                raise InputError(
                    f"--lemmas has both {lemmas[form, pos]} and {lemma} for {form}; keep one, "
                    "or give each its part of speech"
                )
        return tuple(sorted(((form, lemma, pos) for (form, pos), lemma in lemmas.items()), key=str))


class TableKeywords(FileKeywords, total=False):
    """Of a function that takes no corpus."""

    lang: str | None
    normalise: bool
    spellings: StrPath | Mapping[str, str] | None


class TextKeywords(TableKeywords, total=False):
    """Of a function that takes no n-grams."""

    format: str | None
    annotator: str
    lemmas: Any
    skip_bad_lines: bool
    deduplicate: bool
    text_column: str | None
    metadata: Any
    where: str | Sequence[str]


class ReadingKeywords(TextKeywords, total=False):
    years: tuple[int, int]
    ngram_layer: str
