"""The default comparison: dense similarity, inclusion, and a correction for frequency."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wortfeld.runtime import steps
from wortfeld.sparse import Floats, canonical, ppmi, unit_rows, with_values
from wortfeld.transparency.comparison import Comparison, Pairs, shared_features
from wortfeld.transparency.contexts import Rows
from wortfeld.transparency.space import Space

FOLDS = 8
T_QUANTILE = 2.365
"""Of Student's t with FOLDS - 1 degrees of freedom, for a 95% interval."""

_FEATURES_IN_NAME = 3
_TYPICAL_FREQUENCY = 50e-6


@dataclass(frozen=True)
class Mix:
    """The weight of each signal in a score. Frequencies enter as logarithms."""

    cosine: float = 1.0
    inclusion: float = 0.0
    """The share of the expression's typical contexts that the constituent favours too."""
    constituent_frequency: float = 0.0
    expression_frequency: float = 0.0


PLAIN = Mix()
COMPOUND = Mix(cosine=0.65, inclusion=0.35, constituent_frequency=0.03)
"""A frequent word has many uses, which keeps its cosine with even a literal compound low."""
PARTICLE_VERB = Mix(expression_frequency=-0.03)
"""Frequent verbs all share their contexts, yet the frequent particle verbs are the idioms."""


def compare(
    pairs: Pairs, folded: Rows, space: Space, mixes: Sequence[Mix], n_words: float
) -> list[Comparison]:
    """`folded` has `FOLDS` rows a target. Leaving out each in turn gives the standard errors."""
    rows = folded.summed(FOLDS)
    weights = np.array([list(vars(mix).values()) for mix in mixes]).reshape(-1, 4)

    def scores(rows: Rows, share: float) -> Floats:
        return (_signals(pairs, rows, space, n_words * share) * weights).sum(axis=1)

    def without(fold: int) -> Rows:
        part = folded.select(np.arange(fold, len(folded.frequencies), FOLDS))
        return Rows(
            canonical(rows.counts - part.counts), rows.frequencies - part.frequencies, rows.features
        )

    partial = np.array(
        [scores(without(fold), 1 - 1 / FOLDS) for fold in steps(range(FOLDS), "resampling")]
    )
    errors = np.sqrt((FOLDS - 1) * partial.var(axis=0))
    return [
        Comparison(score, None, shared, sense, error)
        for score, (shared, sense), error in zip(
            scores(rows, 1).tolist(), _evidence(pairs, rows, space), errors.tolist(), strict=True
        )
    ]


def _signals(pairs: Pairs, rows: Rows, space: Space, n_words: float) -> Floats:
    """Pairs x the fields of `Mix`."""
    vectors = space.vectors(rows.counts)
    cosines = (vectors[pairs.first] * vectors[pairs.second]).sum(axis=1)
    expressions, at = np.unique(pairs.first, return_inverse=True)
    typical, favoured = (
        rows.select(expressions).weights()[at],
        ppmi(rows.counts, rows.features.totals),
    )
    favoured = with_values(favoured, np.minimum(favoured.data, 1))[pairs.second]
    inclusion = typical.multiply(favoured).sum(axis=1) / np.maximum(typical.sum(axis=1), 1e-9)
    frequencies = np.log((rows.frequencies + 1) / (n_words * _TYPICAL_FREQUENCY + 1))
    return np.column_stack(
        [cosines, inclusion, frequencies[pairs.second], frequencies[pairs.first]]
    )


def _evidence(pairs: Pairs, rows: Rows, space: Space) -> list[tuple[str | None, str | None]]:
    """The features that each pair shares, and the second word's sense nearest to the first."""
    associations, names = rows.weights(), rows.features.lemmas
    products, vectors = pairs.products(unit_rows(associations)), space.vectors(rows.counts)
    senses = {
        word: space.senses(associations, word, pairs.targets[word].text)
        for word in np.unique(pairs.second).tolist()
    }

    def nearest_sense(first: int, second: int) -> str | None:
        sense = max(
            senses[second], key=lambda s: float((s.vector * vectors[first]).sum()), default=None
        )
        return "/".join(names[f] for f in sense.features[:_FEATURES_IN_NAME]) if sense else None

    ends = zip(pairs.first.tolist(), pairs.second.tolist(), strict=True)
    return [
        (shared_features(products, at, names), nearest_sense(*pair)) for at, pair in enumerate(ends)
    ]
