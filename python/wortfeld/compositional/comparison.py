"""Comparing pairs of targets by Bott & Schulte im Walde's two methods."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wortfeld.base.arrays import Array, Csr, Flags, Floats, Ints
from wortfeld.numeric.kernels import LscFit
from wortfeld.numeric.sparse import largest, row, unit_rows, with_values
from wortfeld.numeric.vectors import project
from wortfeld.space.contexts import Target

COMBINATIONS = ("average", "highest", "lowest")
T_THRESHOLD = 1e-4
F_THRESHOLD = 1e-2
"""The default thresholds, as multiples of the uniform probability: they scale with vocabulary."""

SHARED_FEATURES = 6
FEATURES_IN_NAME = 3
NO_PAIR = -1

_DECIMALS = 6


@dataclass(frozen=True)
class Comparisons:
    """For each pair, its score with the evidence, or the reason why it has none.

    A missing number is NaN, and a missing text `None`.
    """

    scores: Floats
    errors: Floats
    """The scores' standard errors."""
    reasons: Array
    shared: Array
    senses: Array

    @classmethod
    def of(
        cls,
        scores: Any,
        errors: Any = None,
        reasons: Any = None,
        shared: Any = None,
        senses: Any = None,
    ) -> "Comparisons":
        """From lists or arrays. What is not given is missing for every pair."""
        numbers = (np.array(own, dtype=float) for own in (scores, errors))
        texts = (np.array(own, dtype=object) for own in (reasons, shared, senses))
        return cls(*(np.broadcast_to(own, len(scores)) for own in (*numbers, *texts)))

    def at(self, places: Ints) -> "Comparisons":
        """All is missing at the place `NO_PAIR`."""
        numbers = (np.append(own, np.nan) for own in (self.scores, self.errors))
        texts = (np.append(own, np.array(None)) for own in (self.reasons, self.shared, self.senses))
        return Comparisons(*(column[places] for column in (*numbers, *texts)))

    def refused(self, reasons: Array) -> "Comparisons":
        """A pair for which there is one of these reasons has nothing else."""
        is_refused = reasons.astype(bool)
        kept = self.at(np.where(is_refused, NO_PAIR, np.arange(len(reasons))))
        return replace(kept, reasons=np.where(is_refused, reasons, self.reasons))


def rounded(scores: Floats) -> list[float | None]:
    """As a table has them."""
    return np.where(np.isnan(scores), np.array(None), scores.round(_DECIMALS)).tolist()


@dataclass(frozen=True)
class Pairs:
    """Pairs of targets, as rows of the distinct targets."""

    targets: list[Target]
    first: Ints
    second: Ints

    @staticmethod
    def numbered(listed: Sequence[Target]) -> tuple[list[Target], Ints]:
        """The distinct ones in a fixed order, so that shuffling a list changes no fit, and each
        one's place among them."""
        targets = sorted(set(listed), key=tuple.__repr__)
        numbers = {target: at for at, target in enumerate(targets)}
        return targets, np.array([numbers[target] for target in listed], np.int64)

    def products(self, weights: Csr) -> Csr:
        """Pairs x features: the product of the two rows."""
        return weights[self.first].multiply(weights[self.second]).tocsr()


def shared_features(
    products: Csr, pair: int, names: Sequence[str], within: Flags | None = None
) -> str | None:
    features, values = row(products, pair)
    best = largest(values if within is None else values * within[features], SHARED_FEATURES)
    return ", ".join(names[feature] for feature in features[best]) or None


def by_window(pairs: Pairs, weights: Csr, names: Sequence[str]) -> Comparisons:
    """The cosine of the two rows."""
    products = pairs.products(unit_rows(weights))
    shared = [shared_features(products, at, names) for at in range(len(pairs.first))]
    return Comparisons.of(products.sum(axis=1), shared=shared)


class ClassCosines:
    """The cosine of each pair within each latent class, on that class's features only."""

    def __init__(
        self,
        pairs: Pairs,
        weights: Csr,
        fit: LscFit,
        t_threshold: float | None,
        f_threshold: float | None,
    ) -> None:
        self._fit = fit
        holds_target = fit.targets > (
            T_THRESHOLD / len(fit.targets) if t_threshold is None else t_threshold
        )
        self._holds_feature = fit.features > (
            F_THRESHOLD / len(fit.features) if f_threshold is None else f_threshold
        )
        weights = unit_rows(weights)
        self._products = pairs.products(weights)
        masks = self._holds_feature.astype(np.float32)
        lengths = np.sqrt(project(with_values(weights, weights.data**2), masks)) * holds_target
        scale = lengths[pairs.first] * lengths[pairs.second]
        self.cosines = np.ma.masked_array(
            project(self._products, masks), mask=scale == 0
        ) / np.maximum(scale, 1e-30)

    def scores(self, combination: str) -> list[float | None]:
        combine = {
            "average": self.cosines.mean,
            "highest": self.cosines.max,
            "lowest": self.cosines.min,
        }
        return combine[combination](axis=1).tolist()

    def comparisons(self, combination: str, names: Sequence[str]) -> Comparisons:
        """The class that decided is the one chosen, or for an average the one that adds most."""
        deciding = (
            self.cosines.argmin(axis=1) if combination == "lowest" else self.cosines.argmax(axis=1)
        )
        # What sets a class apart names it better than what is merely likely in it.
        overall = (self._fit.features * self._fit.classes).sum(axis=1)
        typical = [largest(p * np.log(p / overall), FEATURES_IN_NAME) for p in self._fit.features.T]
        labels = [
            f"class {c + 1}: {'/'.join(names[f] for f in features)}".removesuffix(": ")
            for c, features in enumerate(typical)
        ]
        shared = [
            shared_features(self._products, at, names, self._holds_feature[:, c])
            for at, c in enumerate(deciding)
        ]
        senses = [labels[c] for c in deciding]
        found = Comparisons.of(self.scores(combination), shared=shared, senses=senses)
        lack = "no class holds both words"
        return found.refused(np.where(np.isnan(found.scores), lack, found.reasons))
