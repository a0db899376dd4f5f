"""Bootstrap intervals over the gold items."""

from collections.abc import Iterator, Sequence

import numpy as np

from wortfeld.base.arrays import Floats, Ints


def resamples_of(n_items: int, resamples: int, seed: int) -> Iterator[Ints]:
    random = np.random.Generator(np.random.PCG64(seed))
    return (random.integers(n_items, size=n_items) for _ in range(resamples))


def resample_counts(n_items: int, resamples: int, seed: int) -> Iterator[Floats]:
    """How often each item is drawn."""
    for drawn in resamples_of(n_items, resamples, seed):
        yield np.bincount(drawn, minlength=n_items).astype(np.float64)


def interval(samples: Sequence[float] | Floats, centre: float | None = None) -> list[float] | None:
    """The middle 95%. With `centre`, shifted so that their median lies there.

    That is for measures of agreement, which repeated words inflate.
    """
    finite = np.asarray(samples)[np.isfinite(samples)]
    if not len(finite):
        return None
    low, median, high = np.percentile(finite, [2.5, 50, 97.5])
    shift = 0 if centre is None else centre - median
    return [float(low + shift), float(high + shift if centre is None else min(high + shift, 1))]
