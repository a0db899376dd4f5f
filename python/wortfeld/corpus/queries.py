"""What a query finds: a word, a pattern or a phrase."""

import unicodedata
from collections.abc import Sequence

from wortfeld import _core
from wortfeld.base.errors import InputError
from wortfeld.corpus.corpus import ADJECTIVE, NOUN, OTHER, Corpus
from wortfeld.corpus.headwords import Headword, headwords
from wortfeld.corpus.hits import Hits
from wortfeld.corpus.pair_places import PairPlaces

_MOST_WORDS = 20
_MOST_LETTERS = 500
_MOST_HITS = 20_000_000
_WILDCARD_AS_LETTER = "\N{LATIN LETTER ALVEOLAR CLICK}"


def words_of(query: str) -> list[str]:
    if len(query) > _MOST_LETTERS or len(query.split()) > _MOST_WORDS:
        raise InputError(
            f"a query may have {_MOST_WORDS} words and {_MOST_LETTERS} characters; shorten it"
        )
    if not (words := unicodedata.normalize("NFC", query).split()):
        raise InputError("the query is empty; give a word or a phrase")
    return words


def search(corpus: Corpus, query: str, *, as_written: bool = False) -> Hits:
    """Each word matches as a lemma or a form, and in a phrase in any inflection.

    An adjective and a noun also match wherever they are counted as a pair.
    """
    found = [token for word in words_of(query) for token in _tokens(corpus, word, as_written)]
    words, slots = [word for word, _ in found], [types for _, types in found]
    if min(map(corpus.occurrences, slots)) > _MOST_HITS:
        raise InputError(
            f"each word of this query occurs over {_MOST_HITS:,} times; make one more specific"
        )
    if as_written:
        return Hits.of(corpus, *slots)
    meant = [
        headwords(corpus, word)
        if "*" not in word and word[0].isalpha() and (len(words) > 1 or not types)
        else []
        for word, types in zip(words, slots, strict=True)
    ]
    for at, (word, following) in enumerate(zip(words, meant[1:], strict=False)):
        meant[at] = _before(following, corpus, word, meant[at])
    hits = Hits.of(corpus, *map(_with_inflections, slots, meant))
    if len(words) == 2 and (adjectives := _lowest_types(meant[0], ADJECTIVE)):
        hits |= PairPlaces.of(corpus).between(adjectives, _lowest_types(meant[1], NOUN))
    return hits


def _tokens(corpus: Corpus, word: str, as_written: bool) -> list[tuple[str, list[int]]]:
    """With their types. Unless the corpus has it whole, *and/or* is cut as raw text is."""
    if types := corpus.types_like(word, or_lemma=not as_written):
        return [(word, types)]
    parts = _core.tokenize(word.replace("*", _WILDCARD_AS_LETTER), corpus.spelling.lang)
    tokens = [part.replace(_WILDCARD_AS_LETTER, "*") for part in parts] or [word]
    return [(token, corpus.types_like(token, or_lemma=not as_written)) for token in tokens]


def _before(
    following: Sequence[Headword], corpus: Corpus, word: str, meant: list[Headword]
) -> list[Headword]:
    """Before a noun, *grüne* is the adjective too, though alone it may mean *die Grünen*."""
    is_attribute = following and following[0].pos in (ADJECTIVE, NOUN)
    if is_attribute and meant and meant[0].pos != OTHER and not _lowest_types(meant, ADJECTIVE):
        return meant + headwords(corpus, word, "adjective")
    return meant


def _with_inflections(types: list[int], meant: Sequence[Headword]) -> list[int]:
    # The *dem* of a phrase is not meant to find *das*.
    if types and (not meant or meant[0].pos == OTHER):
        return types
    return sorted({*types, *(own for word in meant for own in word.types)})


def _lowest_types(meant: Sequence[Headword], pos: int) -> list[int]:
    return [word.types[0] for word in meant if word.pos == pos]
