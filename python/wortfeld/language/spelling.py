"""A language with a way of spelling it, which corpora, tables and queries all go through."""

import functools
import importlib.util
import lzma
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wortfeld import _core

LANGUAGES = ("de", "en")

_FUNCTION_WORDS = {
    "de": {"der", "die", "das", "und", "ist", "nicht", "ein", "eine", "mit", "von", "zu", "den",
           "sie", "ich"},
    "en": {"the", "and", "of", "is", "with", "that", "to", "for", "it", "are"},
}  # fmt: skip
_SAMPLE_LETTERS = 20_000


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
    return _core.Annotator(
        spelling.lang, dictionary, model, spelling.modernise, dict(spelling.mappings)
    )


def language_of_text(text: str) -> str:
    """English if its function words are the more frequent, else German."""
    german, english = _function_words(text)
    return "en" if english > german else "de"


def clear_language(text: str) -> str | None:
    """The language of a text that has many function words of one, and hardly any of the other."""
    # A preface or a licence in another language stands at the edges.
    german, english = _function_words(text[len(text) // 4 :][:_SAMPLE_LETTERS])
    is_clear = max(german, english) >= max(20, 20 * min(german, english))
    return ("en" if english > german else "de") if is_clear else None


def _function_words(text: str) -> list[int]:
    words = text.split()
    return [sum(map(_FUNCTION_WORDS[lang].__contains__, words)) for lang in LANGUAGES]


def language_of_words(words: Iterable[str]) -> str:
    """English if most of the words are in its lexicon and few are capitalised, else German."""
    listed = list(words)
    sample = listed[:: len(listed) // 500 + 1]
    english = Spelling("en").annotator()
    known = sum(word.islower() and english.lemma(word) is not None for word in sample)
    return "en" if 2 * known > len(sample) else "de"
