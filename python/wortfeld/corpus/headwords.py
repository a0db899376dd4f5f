"""From a word as a user types it to a word of a corpus."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wortfeld.base.errors import InputError, UnknownWordError, require_choice
from wortfeld.corpus.corpus import (
    ADJECTIVE,
    NOUN,
    POS_NAMES,
    PUNCTUATION,
    VERB,
    Corpus,
    Match,
    uses_by_lemma,
)
from wortfeld.languages.spelling import closed

SURE_USES = 20
"""A lemma that occurs so often is no leftover of an old spelling."""
_SHARE_OF_FORM = 0.2
_SHARE_OF_LETTERS = 0.01
"""With less, a lemma may be the tagger's slip for another word, or for another letter case."""
_SUGGESTED_WORDS = 50_000


class Headword(NamedTuple):
    lemma: str
    pos: int
    frequency: int
    types: list[int]
    """Ascending."""


def headwords(corpus: Corpus, text: str, pos: str | None = None) -> list[Headword]:
    """The lemma that a text in any inflection, spelling or letter case stands for.

    It comes once for each part of speech that it has, commonest first. The lexicon takes longer
    to load than the search does, so it is asked only where the corpus leaves a doubt.
    """
    if pos is not None:
        require_choice("the part of speech", pos, POS_NAMES[:PUNCTUATION])

    def find(spelling: str) -> list[Match]:
        matches = corpus.find([spelling])[spelling]
        return [m for m in matches if m.pos != PUNCTUATION and pos in (None, POS_NAMES[m.pos])]

    text = unicodedata.normalize("NFC", text.strip())
    matches = find(text)
    is_sure = pos or sum(match.frequency for match in matches if match.lemma == text) >= SURE_USES
    for spelling in _spellings(corpus, text, bool(is_sure)):
        if found := matches if spelling == text else find(spelling):
            lemma = _lemma(corpus, spelling, found, is_exact=pos is not None)
            return _by_pos(lemma, found if lemma.lower() == spelling.lower() else find(lemma))
    return []


def headword(corpus: Corpus, text: str, pos: str | None = None) -> Headword:
    return meant(corpus, text, pos)[0]


def meant(corpus: Corpus, text: str, pos: str | None = None) -> list[Headword]:
    """As `headwords`, where there must be one."""
    if found := headwords(corpus, text, pos):
        return found
    if len(text.split()) > 1 or "*" in text:
        raise InputError(f"{text} is not one word; `concordance` finds phrases and patterns")
    where = "the corpus" if pos is None else f"the corpus's {pos}s"
    raise UnknownWordError(text, common_lemmas(corpus), where)


def common_lemmas(corpus: Corpus) -> list[str]:
    return corpus.lemmas(corpus.words_of([NOUN, VERB, ADJECTIVE])[:_SUGGESTED_WORDS])


def _spellings(corpus: Corpus, text: str, is_sure: bool) -> Iterator[str]:
    if is_sure:
        yield text
    yield from (*corpus.spelling.normalise([text]), text)
    yield from corpus.spelling.lemmas_of(text)
    yield from closed(text)


def _lemma(corpus: Corpus, text: str, matches: Sequence[Match], is_exact: bool) -> str:
    uses = uses_by_lemma(matches)
    alike = [lemma for lemma, _ in uses.most_common() if lemma.lower() == text.lower()]
    enough = _SHARE_OF_FORM * max((n for lemma, n in uses.items() if lemma not in alike), default=0)
    if text in alike and (
        is_exact
        or uses[text] >= max(enough, _SHARE_OF_LETTERS * uses[alike[0]])
        or corpus.spelling.is_lemma(text)
    ):
        return text
    return alike[0] if alike and uses[alike[0]] >= enough else uses.most_common(1)[0][0]


def _by_pos(lemma: str, matches: Sequence[Match]) -> list[Headword]:
    groups = defaultdict(list)
    for match in matches:
        if match.lemma == lemma:
            groups[match.pos].append(match)
    found = (
        Headword(lemma, pos, sum(m.frequency for m in own), [m.type for m in own])
        for pos, own in groups.items()
    )
    return sorted(found, key=lambda word: -word.frequency)
