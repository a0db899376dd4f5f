"""A language with a way of spelling it, which corpora, tables and queries all go through."""

import functools
import importlib.util
import lzma
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wortfeld import _core

LANGUAGES = ("de", "en")


@dataclass(frozen=True)
class Spelling:
    lang: str = "de"
    modernise: bool = True
    mappings: tuple[tuple[str, str], ...] = ()

    @classmethod
    def from_facts(cls, facts: Mapping[str, Any]) -> "Spelling":
        """From the settings that a model or index was saved with."""
        return cls(facts["lang"], facts["modernise"], tuple(map(tuple, facts["mappings"])))

    def annotator(self, *, tagger: bool = False) -> _core.Annotator:
        return _annotator(self, tagger)

    def normalise(self, words: Sequence[str]) -> list[str]:
        if (self.lang == "de" and self.modernise) or self.mappings:
            return self.annotator().normalise(words)
        return [unicodedata.normalize("NFC", word) for word in words]

    def lemmas_of(self, form: str) -> list[str]:
        """What a form that a user typed may be an inflection of."""
        listed = (
            self.annotator().lemma(cased) for cased in (form, form.lower(), form.capitalize())
        )
        stems = [re.sub(r"e[mnrs]?$", "", form.lower())] if self.lang == "de" else []
        return [lemma for lemma in (*stems, *listed) if lemma]


@functools.lru_cache(maxsize=4)
def _annotator(spelling: Spelling, tagger: bool) -> _core.Annotator:
    from wortfeld.language import hanta

    # simplemma's own loader takes ten times as long, and three times the memory.
    package = importlib.util.find_spec("simplemma")
    assert package is not None and package.origin is not None
    folder = Path(package.origin).parent / "strategies" / "dictionaries" / "data"
    dictionary = lzma.decompress((folder / f"{spelling.lang}.plzma").read_bytes())
    model = hanta.model_json(spelling.lang) if tagger else None
    # What a mapping yields is safe from the rules too.
    mappings = {new: new for _, new in spelling.mappings} | dict(spelling.mappings)
    return _core.Annotator(spelling.lang, dictionary, model, spelling.modernise, mappings)
