"""The options that say how input is read."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from wortfeld.corpus import formats
from wortfeld.errors import InputError, require_choice
from wortfeld.language import taggers
from wortfeld.language.spelling import LANGUAGES, Spelling
from wortfeld.saving import StrPath
from wortfeld.tables import schemas
from wortfeld.tables.reading import as_table


@dataclass(frozen=True)
class Reading:
    """How input is read. Every function that takes inputs takes these as keyword arguments."""

    lang: str | None = None
    """`de` or `en`. By default an index's own language, or the one that the text looks like."""
    format: str | None = None
    """Overrules what the content suggests."""
    encoding: str | None = None
    annotator: str = "fast"
    """`fast`, `hanta` or `spacy:MODEL`, for untagged text."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """A column's header or number for each role, as in `{"count": "Belege"}`."""
    normalise: bool = True
    """Whether old German spellings are modernised."""
    spellings: StrPath | Mapping[str, str] | None = None
    """Mappings of one's own, or a table `old new` of them."""
    skip_bad_lines: bool = False
    years: tuple[int, int] = (0, 9999)
    """The first and last year of n-grams."""
    ngram_layer: str = "any"
    """`pattern`, `tagged`, or `any` for whichever has the most occurrences of a pair."""

    def __post_init__(self) -> None:
        require_choice("the language", self.lang or "de", LANGUAGES)
        require_choice("the format", self.format or "text", formats.FORMATS)
        require_choice("the n-gram layer", self.ngram_layer, ("any", "pattern", "tagged"))
        taggers.require_annotator(self.annotator)
        for role in self.columns:
            require_choice("a column's role", role, schemas.ROLES)
        if len(self.years) != 2 or not all(
            isinstance(y, int) and 0 <= y <= 9999 for y in self.years
        ):
            raise InputError("years must be a first and a last year, as in (1950, 2000)")

    def spelling(self, lang: str) -> Spelling:
        mappings = self.spellings or {}
        if not isinstance(mappings, Mapping):
            table = as_table(mappings, schemas.SPELLINGS, self.encoding)
            mappings = dict(zip(table["old"], table["new"], strict=True))
        return Spelling(self.lang or lang, self.normalise, tuple(sorted(mappings.items())))
