"""What the contexts of an expression and of a constituent have in common.

The counts of a whole lexicon do not fit in memory, so they are taken a batch at a time.
"""

from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse

from wortfeld.base.arrays import Csr, Floats, Ints
from wortfeld.base.runtime import on_threads, one_ahead, steps
from wortfeld.compositional.comparison import FEATURES_IN_NAME, SHARED_FEATURES, Pairs
from wortfeld.compositional.outside import Outside
from wortfeld.numeric.sparse import (
    entry_rows,
    membership,
    per_entry,
    row_runs,
    row_view,
    strongest_in_rows,
    with_values,
)
from wortfeld.numeric.vectors import paired_dots, project, unit
from wortfeld.space.contexts import Contexts, Rows
from wortfeld.space.space import RUN_ENTRIES, Space

_PMI_STEP = 1 / 32
"""A constituent's PMI is kept in one byte."""


@dataclass(frozen=True)
class Signals:
    frequencies: Floats
    """For each target, in distinct contexts."""
    has_contexts: Floats
    cosines: Floats
    """This and the rest are for each pair."""
    inclusions: Floats
    """The share of the expression's typical contexts that the constituent favours too."""
    outside_cosines: Floats
    """Between pretrained vectors. This and the next are NaN where there are none."""
    surroundings: Floats
    """The cosine between the pretrained vectors of the constituent and of the words around the
    expression."""
    shared: list[str | None]
    senses: list[str | None]


def measure(
    contexts: Contexts,
    space: Space,
    outside: Outside | None,
    pairs: Pairs,
    occurrences: Floats,
    n_explained: int,
) -> Signals:
    """`occurrences` are the targets'. The first `n_explained` pairs get `shared` and `senses`."""
    measuring = _Measuring(space, outside, pairs, n_explained)
    # An expression is compared as soon as it is counted, so its constituents come first.
    is_constituent = np.isin(np.arange(len(pairs.targets)), pairs.second)
    order = np.argsort(~is_constituent, kind="stable")
    batches = space.window.batches(occurrences[order], len(space.features))
    parts = [order[run] for run in batches]
    counted = one_ahead(
        lambda own: contexts.count([pairs.targets[at] for at in own], space.window), parts
    )
    with closing(counted):
        for batch in steps(parts, "scoring"):
            measuring.take_all(batch, next(counted))
    return measuring.finished()


class _Described(NamedTuple):
    targets: Ints
    vectors: Floats
    typical: Csr


class _Measuring:
    def __init__(
        self, space: Space, outside: Outside | None, pairs: Pairs, n_explained: int
    ) -> None:
        self._space, self._outside, self._pairs = space, outside, pairs
        self._n_explained, n_targets, n_pairs = n_explained, len(pairs.targets), len(pairs.first)
        self._found = Signals(
            frequencies=np.zeros(n_targets),
            has_contexts=np.zeros(n_targets),
            cosines=np.zeros(n_pairs),
            inclusions=np.zeros(n_pairs),
            outside_cosines=np.full(n_pairs, np.nan),
            surroundings=np.full(n_pairs, np.nan),
            shared=[None] * n_pairs,
            senses=[None] * n_pairs,
        )
        self._surroundings = np.zeros_like(outside.targets if outside else [])
        self._pairs_of = membership(pairs.first, n_targets)
        self._constituents = np.unique(pairs.second)
        self._vectors = np.zeros((len(self._constituents), space.dimensions), dtype=np.float32)
        self._favoured = np.zeros((len(self._constituents), len(space.features)), dtype=np.uint8)
        self._explained = set(pairs.second[:n_explained].tolist())
        self._senses: dict[int, tuple[Floats, list[str]]] = {}
        self._waiting: list[_Described] = []
        """Expressions that are constituents too, and so come before some of their own."""

    def take_all(self, targets: Ints, rows: Rows) -> None:
        """The constituents among the `targets` come first."""
        self._found.frequencies[targets] = rows.frequencies
        n_constituents = np.isin(targets, self._constituents).sum()
        for part in slice(n_constituents), slice(n_constituents, None):
            runs = row_runs(row_view(rows.counts, part), RUN_ENTRIES)
            on_threads(self._take, ((targets[part][span], counts) for span, counts in runs))

    def _take(self, run: tuple[Ints, Csr]) -> None:
        targets, attraction = run[0], self._space.attraction(run[1])
        weights = self._space.weights(attraction)
        typical, vectors = attraction.lmi().astype(np.float32), self._space.vectors(weights)
        if self._outside:
            self._surroundings[targets] = unit(project(weights, self._outside.features))
        self._found.has_contexts[targets] = np.diff(typical.indptr) > 0
        if targets[0] in self._constituents:
            self._take_constituents(_Described(targets, vectors, typical), attraction.ppmi())
            own = np.flatnonzero(np.diff(self._pairs_of.indptr)[targets])
            self._waiting.append(_Described(targets[own], vectors[own], typical[own]))
        else:
            self._compare(_Described(targets, vectors, typical))

    def _take_constituents(self, constituents: _Described, ppmi: Csr) -> None:
        targets, vectors, typical = constituents
        places = np.searchsorted(self._constituents, targets)
        favoured = with_values(ppmi, np.minimum(ppmi.data / _PMI_STEP + 0.5, 255).astype(np.uint8))
        self._favoured[places], self._vectors[places] = favoured.toarray(), vectors
        own = [at for at, target in enumerate(targets.tolist()) if target in self._explained]
        texts = [self._pairs.targets[target].text for target in targets[own]]
        found = self._space.senses(self._space.typical(typical[own], texts))
        for target, senses in zip(targets[own].tolist(), found, strict=True):
            names = [self._names(s.features[:FEATURES_IN_NAME].tolist(), "/") for s in senses]
            centres = np.array([sense.vector for sense in senses], dtype=np.float32)
            self._senses[target] = centres.reshape(-1, self._space.dimensions), names

    def _compare(self, expressions: _Described) -> None:
        own = self._pairs_of[expressions.targets]
        pairs, rows = own.indices, entry_rows(own)
        places = np.searchsorted(self._constituents, self._pairs.second[pairs])
        self._found.cosines[pairs] = paired_dots(expressions.vectors, rows, self._vectors, places)
        typical = expressions.typical[rows]
        pmi = self._favoured[per_entry(typical, places), typical.indices] * np.float32(_PMI_STEP)
        included = with_values(typical, typical.data * np.minimum(pmi, 1)).sum(axis=1)
        self._found.inclusions[pairs] = included / typical.sum(axis=1).clip(1e-9)
        if len(explained := np.flatnonzero(pairs < self._n_explained)):
            shared = with_values(typical, typical.data * pmi)[explained]
            self._explain(pairs[explained], expressions.vectors[rows[explained]], shared)

    def _explain(self, pairs: Ints, expressions: Floats, shared: Csr) -> None:
        senses = [self._senses[constituent] for constituent in self._pairs.second[pairs].tolist()]
        vectors, names = zip(*senses, strict=True)
        sizes, all_names = list(map(len, names)), [*chain.from_iterable(names), None]
        rows, numbers = np.repeat(np.arange(len(pairs)), sizes), np.arange(sum(sizes))
        cosines = paired_dots(expressions, rows, np.concatenate(vectors), numbers)
        entries = cosines + 1, numbers, np.cumsum([0, *sizes])
        nearest = strongest_in_rows(sparse.csr_array(entries, (len(pairs), len(numbers))), 1)
        strongest = strongest_in_rows(shared, SHARED_FEATURES).tolist()
        for pair, features, [sense] in zip(pairs, strongest, nearest.tolist(), strict=True):
            self._found.shared[pair] = self._names(features, ", ") or None
            self._found.senses[pair] = all_names[sense]

    def _names(self, features: list[int], joint: str) -> str:
        return joint.join([self._space.features[feature] for feature in features if feature >= 0])

    def finished(self) -> Signals:
        on_threads(self._compare, self._waiting)
        if outside := self._outside:
            self._found.outside_cosines[:] = outside.cosines(self._pairs, outside.targets)
            self._found.surroundings[:] = outside.cosines(self._pairs, self._surroundings)
        return self._found
