"""Whether a group uses an item more than the rest does, with documents as the witnesses.

Words come in bursts, so a count is worth less than it seems (Lijffijt et al. 2016). Each is divided
by how much more its documents vary than chance would have them, and is then tested exactly.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from wortfeld.base.arrays import Csr, Flags, Floats, Ints
from wortfeld.numeric.sparse import membership, with_values

LEAST_DOCUMENTS = 5
_COVERAGE = 0.95


@dataclass(frozen=True)
class _Sums:
    """Over some documents, of an item's count x and the document's size n. A row is a group."""

    documents: Floats
    n: Floats
    nn: Floats
    x: Floats
    xx: Floats
    xn: Floats

    def rest(self) -> "_Sums":
        return _Sums(*(own.sum(axis=0) - own for own in vars(self).values()))

    @property
    def witnesses(self) -> Floats:
        """So many documents of equal size would tell as much."""
        return self.n**2 / self.nn

    @property
    def dispersion(self) -> Floats:
        """The variance of the count, as a multiple of what independent tokens would give."""
        rate = self.x / self.n
        squares = self.xx - 2 * rate * self.xn + rate**2 * self.nn
        return np.fmax(squares / self.x / (1 - 1 / self.witnesses).clip(1e-9), 1)


@dataclass(frozen=True)
class Contrasts:
    """Each is groups x items, and NaN where there is no test."""

    counts: Floats
    expected: Floats
    log_ratios: Floats
    """log2 of the group's rate over that of the rest."""
    lows: Floats
    highs: Floats
    q: Floats
    count_intervals: tuple[Floats, Floats]
    is_testable: Flags
    """For each group, whether it and the rest have enough documents."""


@np.errstate(divide="ignore", invalid="ignore")
def contrasts(counts: Csr, sizes: Ints, labels: Ints, n_groups: int) -> Contrasts:
    """`counts` is documents x items. `sizes` are each document's chances of having an item."""
    groups, n = membership(labels, n_groups), sizes.astype(np.float64)
    own = _Sums(
        documents=(groups @ (1.0 * (n > 0)))[:, None],
        n=(groups @ n)[:, None],
        nn=(groups @ n**2)[:, None],
        x=(groups @ counts).toarray(),
        xx=(groups @ counts.power(2)).toarray(),
        xn=(groups @ counts.multiply(n[:, None])).toarray(),
    )
    rest = own.rest()
    freedom = np.minimum(own.witnesses, rest.witnesses) - 1
    is_testable = (np.minimum(own.documents, rest.documents) >= LEAST_DOCUMENTS) & (freedom > 0)
    spread = (groups @ with_values(counts, np.ones(counts.nnz))).sum(axis=0)
    # Adding this leaves a tested value as it is, and makes any other NaN.
    untested = np.where(is_testable & (spread >= LEAST_DOCUMENTS), 0, np.nan)

    share, dispersion = own.n / (own.n + rest.n), np.maximum(own.dispersion, rest.dispersion)
    ours, theirs = own.x / dispersion, rest.x / dispersion
    p = _p_values(ours + untested, theirs, share, freedom)
    # A side that lacks the item is given its share of one occurrence, and so is the other.
    lacks = (own.x == 0) | (rest.x == 0)
    log_ratios = np.log2(
        (own.x + lacks * share) / own.n / ((rest.x + lacks * (1 - share)) / rest.n)
    )
    quantile = special.stdtrit(freedom, (1 + _COVERAGE) / 2)
    margins = quantile * np.sqrt(1 / (ours + 0.5) + 1 / (theirs + 0.5)) / np.log(2) + untested
    return Contrasts(
        counts=own.x,
        expected=(own.x + rest.x) * share,
        log_ratios=log_ratios,
        lows=log_ratios - margins,
        highs=log_ratios + margins,
        q=false_discovery_rates(p),
        count_intervals=_count_intervals(own.x, own.dispersion, quantile + untested),
        is_testable=is_testable[:, 0],
    )


def _p_values(ours: Floats, theirs: Floats, share: Floats, freedom: Floats) -> Floats:
    """Of the two-sided binomial test, raised as a t-test's are for an estimated variance."""
    more = np.where(ours == 0, 1, special.betainc(ours, theirs + 1, share))
    fewer = np.where(theirs == 0, 1, special.betainc(theirs, ours + 1, 1 - share))
    tail = np.minimum(np.minimum(more, fewer), 0.5).clip(1e-300)
    return 2 * special.stdtr(freedom, special.ndtri(tail))


def false_discovery_rates(p: Floats) -> Floats:
    """Benjamini & Hochberg's (1995), over all that are not NaN."""
    q, tested = np.full(p.shape, np.nan), np.flatnonzero(~np.isnan(p))
    falling = tested[np.argsort(-p.flat[tested])]
    q.flat[falling] = np.minimum.accumulate(
        p.flat[falling] * len(tested) / np.arange(len(tested), 0, -1)
    )
    return q


def _count_intervals(counts: Floats, dispersion: Floats, quantile: Floats) -> tuple[Floats, Floats]:
    """The score interval of a quasi-Poisson count."""
    half = quantile**2 * dispersion / 2
    margin = np.sqrt(2 * counts * half + half**2)
    return (counts + half - margin).clip(0), counts + half + margin
