"""What is derived from an index is computed once, and kept in the user's cache.

The index itself is never written to, so it may be read-only or shared.
"""

from collections.abc import Callable
from typing import TypeVar

from wortfeld.base.options import on_own_behalf
from wortfeld.corpus.corpus import Corpus
from wortfeld.io.cache import Shelf, digest
from wortfeld.io.paths import is_scratch, real

Result = TypeVar("Result")


def kept(corpus: Corpus, name: str, make: Callable[[], Result], *settings: object) -> Result:
    """What `make` gives. `settings` are all else that it depends on, and go by their `repr`."""
    key = _key(name, settings)
    if at_hand(corpus, name, *settings) is None:
        # The options that a user typed were for the corpus, not for what is made of it here.
        with on_own_behalf():
            corpus.derived[key] = make()
        if not is_scratch(corpus.path):
            _shelf(corpus).put(key, corpus.derived[key])
    return corpus.derived[key]


def at_hand(corpus: Corpus, name: str, *settings: object) -> object:
    """What `kept` would give without computing it, or `None`."""
    if corpus.derived.get(key := _key(name, settings)) is None:
        corpus.derived[key] = _shelf(corpus).get(key)
    return corpus.derived[key]


def _shelf(corpus: Corpus) -> Shelf:
    return Shelf(real(corpus.path), (corpus.manifest.fingerprint, corpus.n_words))


def _key(name: str, settings: tuple[object, ...]) -> str:
    return f"{name}-{digest(settings)}"
