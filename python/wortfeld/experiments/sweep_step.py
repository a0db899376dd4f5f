"""One step of a sweep: from saved counts to correlations, on any machine."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from wortfeld.base.arrays import Csr, Floats
from wortfeld.compositional.comparison import (
    COMBINATIONS,
    F_THRESHOLD,
    T_THRESHOLD,
    ClassCosines,
    Pairs,
    by_window,
)
from wortfeld.compositional.method import Method
from wortfeld.evaluation.ratings import spearman
from wortfeld.io.outputs import replacing
from wortfeld.numeric.kernels import Lsc
from wortfeld.space.contexts import Features, Rows

DEFAULT_THRESHOLDS = {"t_threshold": T_THRESHOLD, "f_threshold": F_THRESHOLD}

_THRESHOLDS = (1e-6, 1e-4, 1e-2, 1e-1, 1.0, 10.0)
"""As multiples of the uniform probability."""


@dataclass(frozen=True)
class Gold:
    """The ratings of one part."""

    ratings: Floats
    """One for each pair, or NaN."""
    n_rated: int
    """With the items that have no constituents, and so are in no pair."""

    def judge(self, scores: Floats) -> dict[str, float | None]:
        both = np.isfinite(scores + self.ratings)
        rho, n_items = spearman(scores[both], self.ratings[both]), int(both.sum())
        coverage = round(n_items / self.n_rated, 4)
        return {
            "rho": None if math.isnan(rho) else round(rho, 4),
            "items": n_items,
            "coverage": coverage,
        }


@dataclass(frozen=True)
class Step:
    counts: Path
    n_words: float
    setting: dict[str, Any]
    seed: int
    sweeps_thresholds: bool
    pairs: Pairs
    gold: dict[str, Gold]

    def run(self) -> list[dict[str, Any]]:
        rows = _load_rows(self.counts).with_features(self.setting["features"])
        weights = rows.weights()
        sizes = np.diff(weights.indptr)
        reasons = Method("window").reasons(self.pairs, rows.frequencies, sizes, self.n_words)
        unscored = np.where(reasons.astype(bool), np.nan, 0)
        return [
            {
                "part": part,
                **self.setting,
                **model,
                **gold.judge(np.array(scores, float) + unscored),
            }
            for model, scores in self._models(rows, weights)
            for part, gold in self.gold.items()
        ]

    def _models(self, rows: Rows, weights: Csr) -> Iterator[tuple[dict[str, Any], list[Any]]]:
        """Every threshold and combination is read from one fit."""
        cosines = by_window(self.pairs, weights, rows.features.lemmas).scores.tolist()
        yield {**DEFAULT_THRESHOLDS, "model": "window"}, cosines
        if not weights.nnz:
            return
        fit = Lsc(self.setting["classes"], seed=self.seed).fit(weights)
        n_targets, n_features = len(self.pairs.targets), np.count_nonzero(rows.features.totals)
        swept = list(product(_THRESHOLDS, repeat=2))
        for t, f in swept if self.sweeps_thresholds else [(T_THRESHOLD, F_THRESHOLD)]:
            thresholds = min(t / n_targets, 0.99), min(f / n_features, 0.99)
            in_classes = ClassCosines(self.pairs, weights, fit, *thresholds)
            for name in COMBINATIONS:
                yield {"t_threshold": t, "f_threshold": f, "model": name}, in_classes.scores(name)


def save_rows(path: Path, rows: Rows) -> None:
    counts, features = rows.counts, rows.features
    with replacing(path) as file:
        np.savez(
            file,
            counts.data,
            counts.indices,
            counts.indptr,
            rows.frequencies,
            features.totals,
            np.array(features.pos),
        )


def _load_rows(path: Path) -> Rows:
    with np.load(path) as saved:
        *entries, frequencies, totals, pos = saved.values()
    counts = sparse.csr_array(tuple(entries), shape=(len(frequencies), len(totals)))
    return Rows(counts, frequencies, Features([""] * len(totals), pos.tolist(), totals))
