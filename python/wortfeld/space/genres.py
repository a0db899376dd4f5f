"""The kinds of text that a corpus mixes, so that words are not alike for sharing one.

A word of parliament stands near other words of parliament whatever it means. So a context counts
only as far as it is commoner than the word's genres would make it.
"""

import functools

import numpy as np

from wortfeld.base.arrays import Floats, Ints
from wortfeld.corpus.corpus import ADJECTIVE, NOUN, VERB, Corpus
from wortfeld.numeric.kernels import Lsc, Mixing
from wortfeld.numeric.sparse import Bias

_GENRES = Lsc(classes=8, iterations=60)
_STRETCHES = 512
_LEAST_WORDS = 2_000_000
"""In a smaller corpus a stretch is a few pages, and what sets it apart is its meaning."""
_TELLING_WORDS = 5000
_OF_ROW = Mixing(prior=1, iterations=3)


def genre_shares(corpus: Corpus, words: Ints) -> Floats | None:
    """Words x genres: how their occurrences are shared out. -1 stands for an unknown word.

    Genres are the latent classes of equal stretches of the text, so they need no metadata.
    """
    if corpus.n_words < _LEAST_WORDS:
        return None
    telling = corpus.words_of([NOUN, VERB, ADJECTIVE])[:_TELLING_WORDS]
    if not len(telling):
        return None
    counted = np.union1d(telling, words[words >= 0])
    ends = np.arange(1, _STRETCHES + 1) * corpus.document_ends[-1] // _STRETCHES
    counts = corpus.by_span(ends, counted).T.tocsr()
    fit = _GENRES.fit(counts[np.searchsorted(counted, telling)])
    stretches = _as_shares(fit.features * fit.classes)
    occurrences = (counts @ stretches)[np.searchsorted(counted, words)] * (words >= 0)[:, None]
    return _as_shares(occurrences + fit.classes).astype(np.float32)


def genre_bias(shares: Floats | None, totals: Floats) -> Bias | None:
    """For a table whose columns have these `shares` and `totals`.

    A row's genres are read from its contexts, which serves for phrases as for words.
    """
    if shares is None or not totals.any():
        return None
    overall = (shares * totals[:, None]).sum(axis=0) / totals.sum()
    return functools.partial(_OF_ROW.mixed, distributions=shares / overall.clip(1e-9))


def _as_shares(weights: Floats) -> Floats:
    return weights / weights.sum(axis=1, keepdims=True).clip(1e-30)
