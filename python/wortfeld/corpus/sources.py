"""A corpus file, with what its first lines show of how to read it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from wortfeld import _core
from wortfeld.base.errors import InputError
from wortfeld.base.runtime import log
from wortfeld.io.files import TextFile

DOCUMENT_MARK = "\x1e"
"""Among a source's paragraphs, this opens the fields of a document, as JSON."""
IN_MEMORY = "texts"
"""What text is called that came from no file."""

_TELLING_WORDS = 5
"""So many distinct words of tagged input cannot lack a noun."""
_TELLING_IN_ONE_FILE = 30


@dataclass(frozen=True)
class Source:
    file: TextFile
    format: str
    layout: Any
    """The format as the core takes it, with the details that the first lines show."""
    head_hash: int = field(repr=False)
    """Equal for files that begin alike, and 0 for an empty one."""
    skip_bad_lines: bool = False
    fields: tuple[tuple[str, Any], ...] = ()
    """What holds for all its documents."""
    has_tokens: bool = False
    tag_set: str | None = None
    """`None` if the file has no tags."""
    is_parsed: bool = False
    words_without_noun: int | None = None
    """The distinct words at the start of a tagged file, if no noun is among them."""
    made_from: "Source | None" = None
    """What an outside tagger made this file from, which an index then records."""
    places: tuple[str, ...] = ()
    """The paths by which an index is to know the file again."""

    @property
    def needs_tagger(self) -> bool:
        return self.tag_set is None

    @property
    def is_in_memory(self) -> bool:
        return self.file.name == IN_MEMORY and self.file.origin is None

    @property
    def description(self) -> str:
        tags = f" with {self.tag_set or 'no'} tags"
        return self.format + tags * self.has_tokens

    def for_core(self) -> dict[str, Any]:
        made_from = self.made_from and self.made_from.for_core()["file"]
        file = {
            **self.file.for_core(),
            "fields": self.fields,
            "places": self.places,
            "made_from": made_from,
        }
        return {"file": file, "format": self.layout, "skip_bad_lines": self.skip_bad_lines}

    def paragraphs(self) -> Iterator[list[str]]:
        """Its plain text, a batch of paragraphs at a time. Skipped lines are noted at the end."""
        skipped = 0
        for batch, bad_lines in iter(_core.Paragraphs(self.for_core()).next_batch, None):
            skipped += bad_lines
            yield batch
        note_skipped(skipped)


def note_skipped(lines: int) -> None:
    if lines:
        log.warning("skipped %d bad line%s", lines, "s" * (lines > 1))


def require_nouns(sources: Sequence[Source]) -> None:
    """Tags that give no noun are of another tag set, or in another column."""
    tagged = [source for source in sources if source.tag_set]
    groups = [([source], _TELLING_IN_ONE_FILE) for source in tagged]
    for group, enough in [*groups, (tagged, _TELLING_WORDS)]:
        if any(source.words_without_noun is None for source in group):
            continue
        if (words := sum(source.words_without_noun or 0 for source in group)) >= enough:
            raise InputError(
                f"{group[0].file.name}, line 1: read as {group[0].description}, it has no noun "
                f"among {words} words; check its tags, or name their column with --columns"
            )
