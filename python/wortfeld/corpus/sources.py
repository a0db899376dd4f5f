"""A corpus file, with what its first lines show of how to read it."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from wortfeld import _core
from wortfeld.base.errors import InputError
from wortfeld.corpus import formats, tags
from wortfeld.corpus.columns import Sample
from wortfeld.corpus.reading import Reading
from wortfeld.io.files import TextFile
from wortfeld.languages.guessing import Vote

_NOUN = 0
_TELLING_WORDS = 5
"""So many distinct words of tagged input cannot lack a noun."""
_TELLING_IN_ONE_FILE = 30


@dataclass(frozen=True)
class Source:
    file: TextFile
    format: str
    layout: Any
    """The format as the core takes it, with the details that the first lines show."""
    skip_bad_lines: bool = False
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
    def description(self) -> str:
        has_tokens = self.format in ("conllu", "conllx", "vertical")
        return f"{self.format} with {self.tag_set or 'no'} tags" if has_tokens else self.format

    def for_core(self) -> dict[str, Any]:
        made_from = self.made_from and self.made_from.for_core()["file"]
        file = {**vars(self.file), "places": self.places, "made_from": made_from}
        return {"file": file, "format": self.layout, "skip_bad_lines": self.skip_bad_lines}

    def paragraphs(self) -> Iterator[list[str]]:
        """Its plain text, a batch of paragraphs at a time."""
        return iter(_core.Paragraphs(json.dumps(self.for_core())).next_batch, None)


def source_of(
    file: TextFile, head: str, stated: str | None, reading: Reading, vote: Vote
) -> Source:
    """A file in the format that is `stated`, or that it shows. `vote` is told of its words."""
    sample = Sample(head, file.name)
    kind = stated or (
        "table" if file.is_workbook else formats.detect(head, sample, reading.columns)
    )
    if kind in ("conllu", "conllx", "vertical"):
        if kind == "vertical":
            reading.note_use("columns")
        tokens = sample.vertical(reading.columns) if kind == "vertical" else sample.conll()
        has_noun = any(tags.pos_in(tag, tokens.tag_set or "") == _NOUN for tag in tokens.tags)
        found = None if has_noun else sum(map(str.isalpha, set(tokens.forms)))
        vote.add_text(file.name, " ".join(tokens.forms), tags.LANGUAGES.get(tokens.tag_set or ""))
        facts = reading.skip_bad_lines, tokens.tag_set, tokens.is_parsed, found
        return Source(file, kind, tokens.for_core, *facts)
    layout: Any = "doublespaced" if kind == "wrapped" and formats.is_double_spaced(head) else kind
    if kind == "ngrams":
        layout = {kind: {"layer": reading.ngram_layer, "years": reading.years}}
        vote.add_words(file.name, re.sub(r"_[A-Z]+_?|\t.*", "", head).split())
    source = Source(file, kind, layout, reading.skip_bad_lines)
    if kind == "wiki" and (named := re.search(r'<mediawiki[^>]* xml:lang="(\w+)', head)):
        vote.add_statement(file.name, named[1])
    elif kind in ("wiki", "marked"):
        vote.add_text(file.name, "\n".join(next(filter(None, source.paragraphs()), [])))
    elif kind not in ("ngrams", "table"):
        vote.add_text(file.name, head)
    return source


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
