"""A language with a way of spelling it, which corpora, tables and queries all go through."""

import functools
import lzma
import operator
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from pickle import PickleBuffer
from typing import Any

from wortfeld import _core
from wortfeld.base.runtime import on_threads
from wortfeld.io.cache import installed
from wortfeld.io.paths import package_file
from wortfeld.languages.profiles import NO_LANGUAGE, Profile, profile_of

VOCABULARIES = Path(__file__).with_name("vocabularies")


@dataclass(frozen=True)
class Knowledge:
    """What the core's annotator is told of a language, beside its profile."""

    lexicon: _core.Lexicon | None
    foreign: _core.Lexicon | None
    vocabulary: _core.Vocabulary | None
    tagger: PickleBuffer | None


@dataclass(frozen=True)
class Spelling:
    lang: str = NO_LANGUAGE
    modernise: bool = True
    mappings: tuple[tuple[str, str], ...] = ()
    lemmas: tuple[tuple[str, str, str | None], ...] = ()
    """The user's own: a form, its lemma and perhaps its part of speech."""

    @classmethod
    def from_facts(cls, facts: Mapping[str, Any]) -> "Spelling":
        """From the settings that a model or index was saved with."""
        mappings, lemmas = (
            tuple(map(tuple, rows)) for rows in (facts["mappings"], facts.get("lemmas", ()))
        )
        return cls(facts["lang"], facts["modernise"], mappings, lemmas)

    def in_language(self, lang: str) -> "Spelling":
        return replace(self, lang=lang)

    @property
    def profile(self) -> Profile:
        return profile_of(self.lang)

    @property
    def has_rules(self) -> bool:
        return self.profile.spelling is not None and self.modernise

    def annotator(self, *, tagger: bool = False, vocabulary: bool = False) -> _core.Annotator:
        """Each of the two takes a while to load. The tagger brings the vocabulary along."""
        return _annotator(self, tagger, vocabulary or tagger)

    def is_lemma(self, word: str) -> bool:
        """Such a word stands for itself, and never for another that it is a form of."""
        return self.annotator(vocabulary=True).is_lemma(word)

    def normalise(self, words: Sequence[str], *, old: bool | None = None) -> list[str]:
        """Whether the words are from an `old` text is by default told by the words themselves."""
        if not (self.has_rules or self.mappings):
            return [unicodedata.normalize("NFC", word) for word in words]
        if old is None:
            old = self.annotator().is_old(" ".join(words))
        return self.annotator().normalise(words, old)

    def knows(self, words: Sequence[str]) -> list[bool]:
        """Which words are in the lexicon, in any spelling. A lower-case word is no noun."""
        lemma = self.annotator().lemma
        modern = self.normalise(words, old=False)
        return [
            any(map(lemma, (word, word.lower(), word.title() if word.isupper() else word)))
            for word in modern
        ]

    def meanings(self, word: str) -> Iterator[str]:
        """The lemmas that a typed word may stand for, in any inflection, spelling or letter case,
        likeliest first. The lexicon is loaded only if the first will not do."""
        yield word
        modern = self.normalise([word.strip()])[0]
        yield from (modern, modern.lower(), modern.capitalize())
        yield from self.lemmas_of(modern)
        yield from closed(modern)

    def unparted(self, text: str) -> str:
        """*aufhören* for *hört auf*. Any other text stays as it is."""
        verb, _, particle = text.strip().partition(" ")
        if particle and self.profile.separates_particles and particle in self.profile.particles:
            wholes = (particle + lemma for lemma in self.lemmas_of(verb.lower()))
            return next(filter(self.is_lemma, wholes), text)
        return text

    def lemmas_of(self, form: str) -> list[str]:
        """What a form that a user typed may be an inflection, or an old spelling, of."""
        modern = self.normalise([form], old=True)[0]
        if self.is_lemma(modern):
            return [modern]
        forms = (case(word) for word in (form, modern) for case in (str, str.lower, str.capitalize))
        endings = self.profile.declension["endings"] if self.profile.declension else []
        stems = [form.lower().removesuffix(end) for end in endings if form.lower().endswith(end)]
        return [lemma for lemma in (*stems, *map(self.annotator().lemma, forms)) if lemma]


def closed(word: str) -> list[str]:
    """How a hyphenated compound is written as one word, if it is one."""
    first, *others = word.split("-")
    return [first + "".join(others).lower()] if others and all([first, *others]) else []


@functools.lru_cache(maxsize=8)
def _annotator(spelling: Spelling, tagger: bool, vocabulary: bool) -> _core.Annotator:
    lang, rules = spelling.lang, spelling.profile.spelling
    # What a mapping yields is safe from the rules too.
    mappings = {new: new for _, new in spelling.mappings} | dict(spelling.mappings)
    parts: list[Callable[[], Any]] = [
        lambda: _lexicon(lang),
        lambda: _lexicon(rules["foreign"]) if rules and spelling.modernise else None,
        lambda: vocabulary_of(lang) if vocabulary else None,
        lambda: _tagger(lang) if tagger else None,
    ]
    knowledge = Knowledge(*on_threads(operator.call, parts))
    return _core.Annotator(lang, knowledge, spelling.modernise, mappings, spelling.lemmas)


@functools.cache
def _lexicon(lang: str) -> _core.Lexicon | None:
    # simplemma's own loader takes ten times as long, and three times the memory.
    package = package_file("simplemma").parent
    path = package / "strategies" / "dictionaries" / "data" / f"{lang}.plzma"
    return _core.Lexicon(_packed(path, _core.packed_lexicon)) if path.is_file() else None


@functools.cache
def vocabulary_of(lang: str) -> _core.Vocabulary | None:
    if not (path := VOCABULARIES / f"{lang}.tsv.xz").is_file():
        return None
    return _core.Vocabulary(
        _packed(path, lambda table: _core.packed_vocabulary(table.decode(), lang))
    )


def _tagger(lang: str) -> PickleBuffer:
    def pack() -> PickleBuffer:
        from wortfeld.languages import hanta

        return PickleBuffer(_core.packed_tagger(*hanta.core_model(lang)))

    return installed(f"tagger-{lang}", pack)


def _packed(path: Path, pack: Callable[[bytes], bytes]) -> PickleBuffer:
    """As such a buffer, it is mapped from the cache and not read."""
    key = f"{path.name}-{path.stat().st_mtime_ns}"
    return installed(key, lambda: PickleBuffer(pack(lzma.decompress(path.read_bytes()))))
