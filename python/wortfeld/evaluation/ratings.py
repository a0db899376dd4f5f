"""How well scores rank items as ratings do."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from wortfeld.base.arrays import Floats
from wortfeld.base.errors import InputError
from wortfeld.evaluation.intervals import interval, resamples_of

Values = Mapping[tuple[str, ...], Mapping[str, float]]

PARTS = ("modifier", "head", "whole")
_LEAST_ITEMS = 4


def evaluate_ratings(
    found: Values, gold: Values, rival: Values | None, resamples: int, seed: int
) -> dict[str, Any]:
    """An entry for each part that the gold rates."""
    if not found:
        raise InputError(
            f"none of the {len(gold)} gold items is in the result; check the two files"
        )
    report: dict[str, Any] = {}
    for part in PARTS:
        if rated := sum(part in values for values in gold.values()):
            scores, ratings = _shared(part, found, gold)
            rho = spearman(scores, ratings)
            report[part] = {
                "rho": _or_none(rho),
                "p": _or_none(_fisher_p(rho, len(scores))),
                "interval": interval(_bootstrap(scores, ratings, resamples, seed)),
                "items": len(scores),
                "coverage": len(scores) / rated,
            }
            if rival is not None:
                report[part]["against"] = _paired(
                    _shared(part, found, rival, gold), resamples, seed
                )
    return report


def _shared(part: str, *tables: Values) -> Floats:
    """Tables x the items that have this part in all of them."""
    items = sorted(item for item in tables[-1] if all(part in t.get(item, ()) for t in tables))
    return np.array([[table[item][part] for item in items] for table in tables])


def spearman(first: Floats, second: Floats) -> float:
    """NaN for too few items, or where one side is constant."""
    if len(first) < _LEAST_ITEMS:
        return math.nan
    a, b = _centred_ranks(first), _centred_ranks(second)
    scale = math.sqrt((a * a).sum() * (b * b).sum())
    return float((a * b).sum() / scale) if scale else math.nan


def _centred_ranks(values: Floats) -> Floats:
    _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - (sizes + len(values)) / 2)[group]


def _fisher_p(rho: float, n_items: int) -> float:
    """Two-sided, with the variance 1.06 / (n - 3) that Fieller et al. (1957) give for ranks."""
    if math.isnan(rho) or abs(rho) >= 1:
        return rho if math.isnan(rho) else 0.0
    return math.erfc(abs(math.atanh(rho)) * math.sqrt((n_items - 3) / 1.06 / 2))


def _bootstrap(scores: Floats, ratings: Floats, resamples: int, seed: int) -> Floats:
    draws = resamples_of(len(scores), resamples if len(scores) >= _LEAST_ITEMS else 0, seed)
    return np.array([spearman(scores[drawn], ratings[drawn]) for drawn in draws])


def _paired(values: Floats, resamples: int, seed: int) -> dict[str, Any]:
    """A paired bootstrap: with one seed, both systems are judged on the same resamples."""
    ours, theirs, ratings = values
    gains = _bootstrap(ours, ratings, resamples, seed) - _bootstrap(
        theirs, ratings, resamples, seed
    )
    gains = gains[np.isfinite(gains)]
    beyond_zero = min(int((gains <= 0).sum()), int((gains >= 0).sum()))
    return {
        "rho": _or_none(spearman(theirs, ratings)),
        "difference": _or_none(spearman(ours, ratings) - spearman(theirs, ratings)),
        "interval": interval(gains),
        "p": min(1.0, 2 * (beyond_zero + 1) / (len(gains) + 1)) if len(gains) else None,
        "items": len(ratings),
    }


def _or_none(value: float) -> float | None:
    return None if math.isnan(value) else value
