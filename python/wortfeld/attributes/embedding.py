"""The default method: weighted evidence, dense vectors and average linkage, on both sides.

Each side's vectors are its counts, weighted by PPMI and projected on the main dimensions of the
other side, so that adjectives are compared by the kinds of nouns they modify, and the reverse.
A corpus adds near context and coordination. Words that are named as alternatives (*rot oder
blau*) are then drawn together, which is what brings antonyms into one class.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from wortfeld.base.arrays import Csr, Floats, Ints
from wortfeld.base.runtime import steps
from wortfeld.corpus.corpus import ADJECTIVE, NOUN, OTHER, VERB, Corpus
from wortfeld.numeric.counts import Counts
from wortfeld.numeric.hierarchy import Hierarchy
from wortfeld.numeric.sparse import canonical, largest, ppmi, with_values
from wortfeld.numeric.vectors import average_linkage, nearest, project, svd_basis, unit

_SMOOTHING = 0.75
_PAIR_DIMENSIONS = 256
_CONTEXT_DIMENSIONS = 64
_CONTEXT_WEIGHT = 0.25
_CONTEXT_WINDOW = 2
_CONTEXT_FEATURES = 10_000
_DOUBT = 3
"""Added to a word's disjunctions, so that a single one does not decide its class."""
_FREQUENT_WORDS = 1000
_NEIGHBOURS = 10
_CLASS_COSINES = (0.1, 0.5)
_ROWS_PER_DIMENSION = 4
"""A small table gets fewer dimensions, or they would reproduce it rather than generalise."""
_TOY_SIZE = 100
"""With fewer words there are no main dimensions to find, and rows are compared as they are."""


@dataclass(frozen=True)
class Context:
    """What a corpus says of one side's words, beyond the pairs."""

    views: list[Csr]
    """Words x features: near context, and coordinated words."""
    alternatives: Csr
    """Words x words."""


@dataclass(frozen=True)
class Fit:
    hierarchy: Hierarchy
    replicas: list[Hierarchy]
    vectors: Floats
    class_cosine: float


def fit(
    counts: Csr,
    contexts: Sequence[Context] | None,
    seed: int,
    resamples: int = 0,
    redraw: Callable[[np.random.Generator], Csr] | None = None,
) -> list[Fit]:
    """The rows and the columns, each clustered once more for every resample of the counts.

    `redraw` gives the counts of a resample of the documents. Without it, occurrences are resampled.
    """
    random = np.random.Generator(np.random.PCG64(seed))
    drawn = [redraw(random) if redraw else None for _ in range(resamples)]
    turned = [None if matrix is None else matrix.T.tocsr() for matrix in drawn]
    sides = zip((counts, counts.T.tocsr()), contexts or (None, None), (drawn, turned), strict=True)
    fits = []
    for pairs, context, redrawn in sides:
        embedding = _Embedding(pairs, context, seed)
        vectors = embedding.vectors()
        samples = (embedding.vectors(random, own) for own in steps(redrawn, "resampling"))
        # Frequent words have the more reliable vectors, and so set where a class lies.
        weights = np.sqrt(pairs.sum(axis=1) / max(pairs.data.min(initial=1), 1e-9) + 1).clip(
            max=1e9
        )
        trees = [average_linkage(sample, weights) for sample in samples]
        fits.append(
            Fit(average_linkage(vectors, weights), trees, vectors, _class_cosine(vectors, weights))
        )
    return fits


def _class_cosine(vectors: Floats, weights: Floats) -> float:
    """How alike a frequent word typically is to the tenth nearest other one.

    That sets the granularity of classes. Unlike a number of classes it does not grow with the
    rare words, and unlike a fixed cosine it follows how sharp the evidence is.
    """
    frequent = vectors[largest(weights, _FREQUENT_WORDS)]
    neighbours = min(_NEIGHBOURS, len(frequent) // _NEIGHBOURS + 1)
    return float(
        np.median(nearest(frequent, frequent, neighbours + 1)[1][:, -1]).clip(*_CLASS_COSINES)
    )


def pair_vectors(counts: Csr) -> Floats:
    return _Embedding(counts, None, 0).vectors()


def contexts_in(corpus: Corpus, counts: Counts) -> list[Context]:
    """For the adjectives and for the nouns of `counts`, which may hold words of tables too."""
    features = corpus.words_of([NOUN, VERB, ADJECTIVE, OTHER])[:_CONTEXT_FEATURES]
    numbers = [corpus.numbers(counts.rows, ADJECTIVE), corpus.numbers(counts.columns, NOUN)]
    attested = np.concatenate([words[words >= 0] for words in numbers])
    near = corpus.windows([_CONTEXT_WINDOW], features, attested).counts
    coordinated, alternatives = (
        corpus.word_pairs(name) for name in ("coordination", "disjunction")
    )

    def among(pairs: Csr, words: Csr) -> Csr:
        pairs = words @ pairs @ words.T
        return canonical(pairs + pairs.T)

    selections = [_selection(words, len(corpus.pos)) for words in numbers]
    return [
        Context(
            [canonical(words[:, attested] @ near), among(coordinated, words)],
            among(alternatives, words),
        )
        for words in selections
    ]


def document_resampler(
    corpus: Corpus, counts: Counts, relation: str
) -> Callable[[np.random.Generator], Csr]:
    """Counts the kept pairs again, with each document drawn a Poisson number of times."""
    rows, columns = (
        _selection(corpus.numbers(words, pos), len(corpus.pos))
        for words, pos in ((counts.rows, ADJECTIVE), (counts.columns, NOUN))
    )

    def redraw(random: np.random.Generator) -> Csr:
        pairs = corpus.word_pairs(relation, random.poisson(1, corpus.resampled_documents))
        return canonical((rows @ pairs @ columns.T).multiply(counts.matrix > 0))

    return redraw


def _selection(numbers: Ints, n_words: int) -> Csr:
    rows = np.flatnonzero(numbers >= 0)
    return sparse.csr_array(
        (np.ones(len(rows)), (rows, numbers[rows])), shape=(len(numbers), n_words)
    )


class _Embedding:
    """The fitted way from one side's counts to its vectors."""

    def __init__(self, pairs: Csr, context: Context | None, seed: int) -> None:
        views = [(pairs, 1.0, _PAIR_DIMENSIONS)]
        views += [
            (view, _CONTEXT_WEIGHT, _CONTEXT_DIMENSIONS)
            for view in (context.views if context else [])
        ]
        size = min(pairs.shape)
        most, power = (size, 1.0) if size < _TOY_SIZE else (size // _ROWS_PER_DIMENSION, 0.5)
        self._views = [
            (
                counts,
                weight,
                svd_basis(ppmi(counts, smoothing=_SMOOTHING), min(dimensions, most), seed, power),
            )
            for counts, weight, dimensions in views
        ]
        self._alternatives = context.alternatives if context else None

    def vectors(
        self, random: np.random.Generator | None = None, pairs: Csr | None = None
    ) -> Floats:
        """With a generator, the vectors of a Poisson resample of all counts but given `pairs`."""

        def drawn(counts: Csr) -> Csr:
            if pairs is not None and counts is self._views[0][0]:
                return pairs
            if random is None:
                return counts
            return canonical(
                with_values(counts, random.poisson(counts.data.clip(max=1e15)).astype(np.float64))
            )

        parts = [
            weight**0.5 * _centred(project(ppmi(drawn(counts), smoothing=_SMOOTHING), basis))
            for counts, weight, basis in self._views
        ]
        vectors = unit(np.hstack(parts))
        if self._alternatives is None:
            return vectors
        alternatives = drawn(self._alternatives)
        scale = sparse.diags_array((alternatives.sum(axis=1) + _DOUBT) ** -0.5)
        return unit(vectors + project(canonical(scale @ alternatives @ scale), vectors))


def _centred(vectors: Floats) -> Floats:
    """Unit vectors around their mean. A word with no evidence stays at zero."""
    vectors = unit(vectors)
    has_evidence = vectors.any(axis=1, keepdims=True)
    return unit(vectors - vectors.sum(axis=0) / (has_evidence.sum() + 1)) * has_evidence
