"""The beginning of a file, from which a format knows its own."""

import re
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from wortfeld.corpus import archives, tags
from wortfeld.corpus.formats.columns import Sample, Tokens
from wortfeld.corpus.reading import Reading
from wortfeld.corpus.sources import DOCUMENT_MARK, Source
from wortfeld.io.files import TextFile
from wortfeld.io.paths import scratch_path
from wortfeld.languages.guessing import Vote

_SAMPLE_LINES = 2000
_MATCHED_LINES = 100


class Beginning:
    """Each view is made when a format first asks for it. `vote` is told of the file's words."""

    def __init__(
        self,
        raw: TextFile,
        reading: Reading,
        vote: Vote,
    ) -> None:
        self.raw, self.reading, self.vote = raw, reading, vote
        self.fields: Mapping[str, Any] = {}

    @cached_property
    def file(self) -> TextFile:
        return self.raw.decoded(self.reading)

    @cached_property
    def head(self) -> str:
        return self.file.head()

    @cached_property
    def sample(self) -> Sample:
        return Sample(self.head, self.file.name)

    @cached_property
    def all_lines(self) -> list[str]:
        return self.head.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]

    @cached_property
    def lines(self) -> list[str]:
        return [line for line in self.all_lines if line.strip()]

    @cached_property
    def content(self) -> list[str]:
        """The lines that are no comments or tags."""
        return [line for line in self.lines if "\t" in line or not line.startswith(("#", "<"))]

    @cached_property
    def has_tabs(self) -> bool:
        return "\t" in self.head

    def mostly(self, pattern: re.Pattern[str]) -> bool:
        some = self.content[:: len(self.content) // _MATCHED_LINES + 1]
        matches = sum(bool(pattern.fullmatch(line)) for line in some)
        return matches > 0 and 2 * matches >= len(some)

    def holds(self, member: str) -> bool:
        """Whether the file is a ZIP archive with this member."""
        return member in (archives.zipped_names(self.raw) or ())

    def converted(self, conversion: Any, **fields: Any) -> "Beginning":
        """Of the lines that the core makes of this file."""
        return self._of(replace(self.file, conversion=conversion), fields)

    def rewritten(self, lines: Iterable[str], **fields: Any) -> "Beginning":
        """Of lines that stand for this file."""
        with (path := scratch_path()).open("w", encoding="utf-8", errors="replace") as file:
            file.writelines(line.replace("\0", "") + "\n" for line in lines)
        return self._of(self.raw.moved_to(path), fields)

    def as_it_is(self) -> "Beginning":
        """For a file that Wortfeld wrote, and that no option on files concerns."""
        return self._of(self.raw, {})

    def _of(self, file: TextFile, fields: Mapping[str, Any]) -> "Beginning":
        other = Beginning(file, self.reading, self.vote)
        other.file, other.fields = file, {**self.fields, **fields}
        return other

    def source(self, name: str, layout: Any = None, **facts: Any) -> Source:
        fields, skip = tuple(self.fields.items()), self.reading.skip_bad_lines
        return Source(
            self.file, name, layout or name, zlib.crc32(self.head.encode()), skip, fields, **facts
        )

    def plain(self, name: str, layout: Any = None) -> Source:
        """For text that has nothing but its words."""
        self.vote.add_text(self.file.name, self.head)
        return self.source(name, layout)

    def marked_up(self, name: str, layout: Any = None) -> Source:
        """For text whose words only its reader can tell."""
        source = self.source(name, layout)
        batches = (
            [p for p in batch if not p.startswith(DOCUMENT_MARK)] for batch in source.paragraphs()
        )
        if self.vote.is_needed:
            self.vote.add_text(self.file.name, "\n".join(next(filter(None, batches), [])))
        return source

    def tokenised(self, name: str, tokens: Tokens) -> Source:
        self.vote.add_text(self.file.name, " ".join(tokens.forms), tokens.tag_set)
        has_noun = any(tags.is_noun(tag, tokens.tag_set or "") for tag in tokens.tags)
        return self.source(
            name,
            tokens.for_core,
            has_tokens=True,
            tag_set=tokens.tag_set,
            is_parsed=tokens.is_parsed,
            words_without_noun=None if has_noun else sum(map(str.isalpha, set(tokens.forms))),
        )


@dataclass(frozen=True)
class Format:
    name: str
    """What `--format` calls it."""
    shows: Callable[[Beginning], Any]
    """Whether a file that no earlier format has claimed is of this one."""
    open: Callable[[Beginning], Source]
