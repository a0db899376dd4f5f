"""What the contexts of an expression and of a constituent have in common.

The counts of a whole lexicon do not fit in memory, so they are taken a batch at a time.
"""

from contextlib import closing
from dataclasses import dataclass

import numpy as np

from wortfeld.base.arrays import Csr, Floats, Ints
from wortfeld.base.runtime import on_threads, one_ahead, steps
from wortfeld.compositional.comparison import FEATURES_IN_NAME, SHARED_FEATURES, Pairs
from wortfeld.numeric.sparse import largest, row, row_runs, row_view, with_values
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
    shared: list[str | None]
    senses: list[str | None]


def measure(
    contexts: Contexts, space: Space, pairs: Pairs, occurrences: Floats, n_explained: int
) -> Signals:
    """`occurrences` are the targets'. The first `n_explained` pairs get `shared` and `senses`."""
    measuring = _Measuring(space, pairs, n_explained)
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


class _Measuring:
    def __init__(self, space: Space, pairs: Pairs, n_explained: int) -> None:
        self._space, self._pairs, self._n_explained = space, pairs, n_explained
        n_targets, n_pairs = len(pairs.targets), len(pairs.first)
        self._found = Signals(
            frequencies=np.zeros(n_targets),
            has_contexts=np.zeros(n_targets),
            cosines=np.zeros(n_pairs),
            inclusions=np.zeros(n_pairs),
            shared=[None] * n_pairs,
            senses=[None] * n_pairs,
        )
        self._vectors = np.zeros((n_targets, space.dimensions), dtype=np.float32)
        constituents = np.unique(pairs.second)
        self._places = dict(zip(constituents.tolist(), range(len(constituents)), strict=True))
        self._favoured = np.zeros((len(constituents), len(space.features)), dtype=np.uint8)
        self._explained = set(pairs.second[:n_explained].tolist())
        self._senses: dict[int, tuple[Floats, list[str]]] = {}
        self._pairs_of: dict[int, list[int]] = {}
        for pair, expression in enumerate(pairs.first.tolist()):
            self._pairs_of.setdefault(expression, []).append(pair)
        self._waiting: list[tuple[int, Ints, Floats]] = []
        """Expressions that are constituents too, and so come before some of their own."""

    def take_all(self, targets: Ints, rows: Rows) -> None:
        """The constituents among the `targets` come first."""
        self._found.frequencies[targets] = rows.frequencies
        n_constituents = sum(target in self._places for target in targets.tolist())
        for part in slice(n_constituents), slice(n_constituents, None):
            runs = row_runs(row_view(rows.counts, part), RUN_ENTRIES)
            on_threads(self._take, ((targets[part][span], counts) for span, counts in runs))

    def _take(self, run: tuple[Ints, Csr]) -> None:
        targets, attraction = run[0], self._space.attraction(run[1])
        typical = attraction.lmi()
        self._vectors[targets] = self._space.vectors(attraction)
        self._found.has_contexts[targets] = np.diff(typical.indptr) > 0
        are_constituents = targets[0] in self._places
        if are_constituents:
            self._take_constituents(targets, attraction.ppmi(), typical)
        for at, target in enumerate(targets.tolist()):
            if target in self._pairs_of and are_constituents:
                features, weights = row(typical, at)
                self._waiting.append((target, features.copy(), weights.astype(np.float32)))
            elif target in self._pairs_of:
                self._compare(target, *row(typical, at))

    def _take_constituents(self, targets: Ints, ppmi: Csr, typical: Csr) -> None:
        favoured = with_values(ppmi, np.minimum(ppmi.data / _PMI_STEP + 0.5, 255).astype(np.uint8))
        self._favoured[[self._places[target] for target in targets.tolist()]] = favoured.toarray()
        own = [at for at, target in enumerate(targets.tolist()) if target in self._explained]
        texts = [self._pairs.targets[target].text for target in targets[own]]
        for target, senses in zip(
            targets[own], self._space.senses(self._space.typical(typical[own], texts)), strict=True
        ):
            names = [self._names(sense.features[:FEATURES_IN_NAME], "/") for sense in senses]
            self._senses[target] = np.array([sense.vector for sense in senses]), names

    def _compare(self, expression: int, features: Ints, weights: Floats) -> None:
        weights, vector = weights.astype(np.float32), self._vectors[expression]
        for pair in self._pairs_of[expression]:
            constituent = int(self._pairs.second[pair])
            pmi = self._favoured[self._places[constituent]][features] * np.float32(_PMI_STEP)
            included = (weights * np.minimum(pmi, 1)).sum()
            self._found.inclusions[pair] = included / max(weights.sum(), 1e-9)
            self._found.cosines[pair] = (vector * self._vectors[constituent]).sum()
            if pair < self._n_explained:
                shared = features[largest(weights * pmi, SHARED_FEATURES)]
                self._found.shared[pair] = self._names(shared, ", ") or None
                senses, names = self._senses[constituent]
                if names:
                    self._found.senses[pair] = names[(senses * vector).sum(axis=1).argmax()]

    def _names(self, features: Ints, joint: str) -> str:
        return joint.join(self._space.features[feature] for feature in features.tolist())

    def finished(self) -> Signals:
        for waiting in self._waiting:
            self._compare(*waiting)
        return self._found
