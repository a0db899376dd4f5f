"""A view is one kind of evidence on words, as vectors. Several are joined into one space."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wortfeld.base.arrays import Csr, Floats, Ints
from wortfeld.numeric.sparse import Attraction, largest, weighted
from wortfeld.numeric.vectors import centred, dot_rows, principal_axes, project, svd_basis, unit
from wortfeld.space.genres import genre_bias

_SPANNING_WORDS = 4000
"""The most frequent, which alone choose the dimensions. The time is then linear in the words."""
_FEATURES = 60_000
_SMOOTHING = 0.75
_POWER = 0.5
_JOINT_DIMENSIONS = 256
_WORDS_AT_A_TIME = 10_000
_WORDS_PER_DIMENSION = 4
"""Few words get few dimensions, which would otherwise reproduce them rather than generalise."""
_TOY_SIZE = 100
"""With fewer words there are no main dimensions to find, and words are compared as they are."""


@dataclass(frozen=True)
class View:
    vectors: Floats
    """Of length 1, or 0 for a word of which the view knows nothing."""
    weights: Floats
    """How much it counts for each word."""


def reduced(
    counts: Csr, genres: Floats | None, frequencies: Floats, dimensions: int, seed: int
) -> Floats:
    """Vectors from a table of words x features. `genres` has each feature's shares."""
    totals = counts.sum(axis=0)
    if len(totals) > _FEATURES:
        kept = np.sort(largest(totals + 1, _FEATURES))
        counts, totals = counts[:, kept], totals[kept]
        genres = None if genres is None else genres[kept]
    bias = genre_bias(genres, totals)
    weights = weighted(counts, Attraction.discounted, totals**_SMOOTHING, bias, np.float32)
    size = min(counts.shape)
    most, power = (size, 1.0) if size < _TOY_SIZE else (size // _WORDS_PER_DIMENSION, _POWER)
    basis = svd_basis(weights[_spanning(frequencies)], min(dimensions, most), seed, power)
    return centred(project(weights, basis))


def joined(views: Sequence[View], frequencies: Floats) -> Floats:
    """Unit vectors on the dimensions on which the views agree most."""
    if len(views) == 1:
        return views[0].vectors
    ends = np.cumsum([view.vectors.shape[1] for view in views])
    vectors = np.empty((len(frequencies), ends[-1]), dtype=np.float32)
    for view, part in zip(views, np.split(vectors, ends[:-1], axis=1), strict=True):
        np.multiply(view.vectors, np.sqrt(view.weights, dtype=np.float32)[:, None], out=part)
    power = 1.0 if len(vectors) < _TOY_SIZE else _POWER
    axes = principal_axes(unit(vectors[_spanning(frequencies)]), _JOINT_DIMENSIONS, power)
    runs = np.array_split(vectors, len(vectors) // _WORDS_AT_A_TIME + 1)
    return np.concatenate([unit(dot_rows(run, axes)) for run in runs])


def _spanning(frequencies: Floats) -> Ints:
    return largest(frequencies + 1, _SPANNING_WORDS)
