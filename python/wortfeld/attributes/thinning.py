"""Which pairs and words a model keeps."""

from collections.abc import Callable
from typing import Any

import numpy as np

from wortfeld.base.arrays import Ints
from wortfeld.base.errors import InputError
from wortfeld.corpus.corpus import ADJECTIVE, NOUN, Corpus
from wortfeld.numeric.counts import Counts
from wortfeld.numeric.sparse import where

_MIN_COUNTS = ((50e6, 5), (15e6, 2), (0, 1))
"""By the number of pair occurrences. The paper's 5 suits a billion words or more."""
_MIN_PARTNERS = (20, 10, 5, 3, 2)
_KEPT_SHARE = 0.75
_LEAST_OCCURRENCES = {ADJECTIVE: 5, NOUN: 10}
_MOST_WORDS = 50_000


def thinned_counts(
    counts: Counts, min_count: int | None, min_partners: int | None
) -> tuple[Counts, dict[str, int]]:
    """The counts to cluster, and the thresholds that were used."""
    if not counts.matrix.nnz:
        raise InputError("the input has no adjective-noun pairs; check --lang and --format")
    if min_count is None:
        weights_are_counts = counts.matrix.data.min() >= 1
        by_size = next(n for size, n in _MIN_COUNTS if counts.matrix.sum() >= size)
        min_count = by_size if weights_are_counts else 0
    frequent = counts.thinned(min_count)
    if min_partners is not None:
        kept = frequent.thinned(0, min_partners)
    else:
        candidates = ((n, frequent.thinned(0, n)) for n in _MIN_PARTNERS)
        enough = (c for c in candidates if c[1].matrix.sum() >= _KEPT_SHARE * frequent.matrix.sum())
        min_partners, kept = next(enough, (1, frequent))
    if not kept.matrix.nnz:
        raise InputError(
            f"nothing is left of {counts} with --min-count {min_count} and "
            f"--min-partners {min_partners}; lower them"
        )
    return kept, {"min_count": min_count, "min_partners": min_partners}


def with_attested_words(
    kept: Counts, pairs: Counts, min_count: int, corpus: Corpus, has_vectors: bool
) -> Counts:
    """With its contexts, or with an outside vector, a word can be placed though it has few pairs.

    `pairs` are all that `kept` was thinned from. Those under `min_count` count only in the totals.
    """

    def attested(pos: int, is_wanted: Callable[[Ints], Any]) -> list[str]:
        words = corpus.words_of([pos], 1 if has_vectors else _LEAST_OCCURRENCES[pos])
        lemmas = corpus.lemmas(words[is_wanted(words)][:_MOST_WORDS])
        return [lemma for lemma in lemmas if lemma[:1].isalpha()]

    paired = corpus.numbers(pairs.thinned(min_count).columns, NOUN)
    adjectives = attested(ADJECTIVE, lambda words: words >= 0)
    # Rare names are alike only in standing in the same book.
    nouns = attested(NOUN, lambda words: np.isin(words, paired) & ~corpus.are_names(words))
    chosen = pairs.restricted(sorted({*kept.rows, *adjectives}), sorted({*kept.columns, *nouns}))
    frequent = where(chosen.matrix, chosen.matrix.data >= min_count)
    return Counts(frequent, chosen.rows, chosen.columns, chosen.totals)
