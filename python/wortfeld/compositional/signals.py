"""The default comparison: dense similarity, inclusion, and a correction for frequency."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass

import numpy as np

from wortfeld.base.arrays import Csr, Floats
from wortfeld.base.runtime import steps
from wortfeld.compositional.comparison import Comparison, Pairs, shared_features
from wortfeld.numeric.sparse import canonical, unit_rows, with_values
from wortfeld.space.contexts import Rows
from wortfeld.space.space import Space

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


@dataclass(frozen=True)
class Scorer:
    pairs: Pairs
    mixes: Sequence[Mix]
    space: Space
    n_words: float

    def compare(self, rows: Rows, associations: Csr, folded: Rows) -> list[Comparison]:
        """`associations` are the weights of `rows`, and `folded` has each as `FOLDS` rows."""
        vectors = self.space.vectors(rows.counts)
        scores = self._scores(rows, vectors, self.n_words).tolist()
        names, products = rows.features.lemmas, self.pairs.products(unit_rows(associations))
        senses = self._deciding_senses(associations, vectors, names)
        errors = self._errors(rows, folded).tolist()
        return [
            Comparison(score, None, shared_features(products, at, names), sense, error)
            for at, (score, sense, error) in enumerate(zip(scores, senses, errors, strict=True))
        ]

    def _scores(self, rows: Rows, vectors: Floats, n_words: float) -> Floats:
        first, second = self.pairs.first, self.pairs.second
        cosines = (vectors[first] * vectors[second]).sum(axis=1)
        expressions, at = np.unique(first, return_inverse=True)
        typical = rows.select(expressions).weights()[at]
        favoured = rows.weights("ppmi")
        favoured = with_values(favoured, np.minimum(favoured.data, 1))[second]
        inclusion = typical.multiply(favoured).sum(axis=1) / np.maximum(typical.sum(axis=1), 1e-9)
        frequencies = np.log((rows.frequencies + 1) / (n_words * _TYPICAL_FREQUENCY + 1))
        signals = np.column_stack([cosines, inclusion, frequencies[second], frequencies[first]])
        return (signals * np.array([astuple(mix) for mix in self.mixes])).sum(axis=1)

    def _errors(self, rows: Rows, folded: Rows) -> Floats:
        """The jackknife's standard errors: from the scores with each fold left out in turn."""
        scores = []
        for fold in steps(range(FOLDS), "resampling"):
            part = folded.select(np.arange(fold, len(folded.frequencies), FOLDS))
            counts = canonical(rows.counts - part.counts)
            rest = Rows(counts, rows.frequencies - part.frequencies, rows.features)
            n_words = self.n_words * (1 - 1 / FOLDS)
            scores.append(self._scores(rest, self.space.vectors(counts), n_words))
        return np.sqrt((FOLDS - 1) * np.var(scores, axis=0))

    def _deciding_senses(
        self, associations: Csr, vectors: Floats, names: Sequence[str]
    ) -> Iterator[str | None]:
        """For each pair, the second word's sense that is nearest to the first."""
        senses = {
            word: self.space.senses(associations, word, self.pairs.targets[word].text)
            for word in np.unique(self.pairs.second).tolist()
        }
        for first, second in zip(self.pairs.first, self.pairs.second.tolist(), strict=True):
            if cosines := [(sense.vector * vectors[first]).sum() for sense in senses[second]]:
                features = senses[second][np.argmax(cosines)].features[:_FEATURES_IN_NAME]
                yield "/".join(names[feature] for feature in features)
            else:
                yield None
