"""The default score: the signals of a pair, shrunk towards its family's where they are thin."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from wortfeld.base.arrays import Floats, Ints
from wortfeld.compositional.comparison import Pairs
from wortfeld.compositional.signals import Signals
from wortfeld.space.contexts import Target

_TYPICAL_FREQUENCY = 50e-6
_NOISE_OCCURRENCES = 10
"""With so many, half of a vector's length is noise, which lowers all its cosines."""
_PRIOR_OCCURRENCES = 5
"""What a family counts for."""
_USUAL_COSINE, _USUAL_INCLUSION, _USUAL_OUTSIDE, _USUAL_SURROUNDINGS = 0.25, 0.3, 0.3, 0.2
_SPREAD = 0.15
"""How far a score is from its family's, as a standard deviation."""
_HALVING_OCCURRENCES = 40
"""So many halve the variance of a score."""


@dataclass(frozen=True, eq=False)
class Mix:
    """The weight of each signal in a score. Frequencies enter as logarithms."""

    cosine: float = 1.0
    inclusion: float = 0.0
    constituent_frequency: float = 0.0
    expression_frequency: float = 0.0
    outside_cosine: float = 0.0
    surroundings: float = 0.0
    family: float = 0.0
    """The share of what the corpus shows that is left to the family, however frequent the word."""
    is_plain: bool = False
    """Whether the cosine is taken as it is, as between any two words."""


PLAIN = Mix(is_plain=True)
COMPOUND = Mix(cosine=0.75, inclusion=0.25, constituent_frequency=0.045, family=0.25)
"""A frequent word has many uses, which keeps its cosine with even a literal compound low."""
PARTICLE_VERB = Mix(cosine=0.65, inclusion=0.35, expression_frequency=-0.06)
"""Frequent verbs all share their contexts, yet the frequent particle verbs are the idioms."""
WITH_PRETRAINED = {
    PLAIN: Mix(cosine=0.5, outside_cosine=0.5, is_plain=True),
    COMPOUND: Mix(0.3, 0.1, 0.033, outside_cosine=0.4, surroundings=0.2, family=0.25),
    PARTICLE_VERB: Mix(0.325, 0.175, expression_frequency=-0.03, outside_cosine=0.5),
}


class Request(NamedTuple):
    expression: Target
    constituent: Target
    mix: Mix = PLAIN


class Families(NamedTuple):
    """For each request, other expressions with its constituent."""

    words: list[Target]
    members: Ints
    """Numbers of those words, one family after another."""
    sizes: Ints

    @classmethod
    def none(cls, n_requests: int) -> "Families":
        return cls([], np.zeros(0, np.int64), np.zeros(n_requests, np.int64))


@dataclass(frozen=True)
class Requests:
    listed: Sequence[Request]
    pairs: Pairs
    """Each request's own, in their order, and then any others of their families."""
    families: sparse.csr_array
    """Requests x pairs, which marks each request's family."""

    @classmethod
    def of(cls, listed: Sequence[Request], families: Families | None = None) -> "Requests":
        words, members, sizes = families or Families.none(len(listed))
        targets, numbers = Pairs.numbered(
            [*(r.constituent for r in listed), *(r.expression for r in listed), *words]
        )
        constituents, expressions, of_words = np.split(numbers, [len(listed), 2 * len(listed)])
        # Each member of a family is paired with its request's constituent.
        expressions = np.append(expressions, of_words[members])
        constituents = np.append(constituents, np.repeat(constituents, sizes))
        keys = expressions * len(targets) + constituents
        _, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
        # Every request keeps its pair, and a member's is kept only where it first stands.
        kept = np.union1d(np.arange(len(listed)), firsts)
        of_members = np.searchsorted(kept, firsts)[inverse[len(listed) :]]
        entries = np.ones(len(of_members)), of_members, np.append(0, sizes.cumsum())
        pairs = Pairs(targets, *np.divmod(keys[kept], len(targets)))
        return cls(listed, pairs, sparse.csr_array(entries, shape=(len(listed), len(kept))))

    def __len__(self) -> int:
        return len(self.listed)


def mixes(requests: Sequence[Request], *, has_pretrained: bool) -> dict[str, Floats]:
    """Each field of `Mix`, for each request."""
    numbers: dict[Mix, int] = {}
    chosen = [numbers.setdefault(request.mix, len(numbers)) for request in requests]
    distinct = [vars(WITH_PRETRAINED[mix] if has_pretrained else mix) for mix in numbers]
    return {name: np.array([mix[name] for mix in distinct])[chosen] for name in vars(PLAIN)}


def scores(
    weights: Mapping[str, Floats],
    pairs: Pairs,
    families: sparse.csr_array,
    found: Signals,
    n_words: float,
) -> Floats:
    """`weights` are the requests' `mixes`."""
    own, is_plain = slice(families.shape[0]), weights["is_plain"]
    occurrences = found.frequencies[pairs.first] * found.has_contexts[pairs.second]
    trust = occurrences / (occurrences + _PRIOR_OCCURRENCES)
    own_share = trust[own] * (1 - weights["family"])

    def shrunk(signal: Floats, usual: float) -> Floats:
        signal = np.where(np.isnan(signal), usual, signal)
        expected = (families @ (trust * signal) + usual) / (families @ trust + 1)
        return own_share * signal[own] + (1 - own_share) * expected

    def denoised(cosines: Floats) -> Floats:
        return (cosines * np.sqrt(1 + _NOISE_OCCURRENCES / occurrences.clip(1))).clip(-1, 1)

    logs = np.log((found.frequencies + 1) / (n_words * _TYPICAL_FREQUENCY + 1))
    bare, outside = found.cosines[own], found.outside_cosines[own]
    without_vector = np.where(is_plain, bare, _USUAL_OUTSIDE)
    signals = {
        "cosine": np.where(is_plain, bare, shrunk(denoised(found.cosines), _USUAL_COSINE)),
        "inclusion": shrunk(found.inclusions, _USUAL_INCLUSION),
        "constituent_frequency": logs[pairs.second[own]],
        "expression_frequency": logs[pairs.first[own]],
        "outside_cosine": np.where(np.isnan(outside), without_vector, outside),
        "surroundings": shrunk(denoised(found.surroundings), _USUAL_SURROUNDINGS),
    }
    return np.sum([weights[name] * signal for name, signal in signals.items()], axis=0)


def errors(
    weights: Mapping[str, Floats], expression_witnesses: Floats, constituent_witnesses: Floats
) -> Floats:
    """Standard errors, from the independent occurrences of each word. They were calibrated by
    scoring samples of the occurrences of frequent words."""
    shares = (
        _HALVING_OCCURRENCES / (witnesses + _HALVING_OCCURRENCES)
        for witnesses in (expression_witnesses, constituent_witnesses)
    )
    return (
        _SPREAD * np.sqrt(sum(shares)) * (1 - weights["family"]) * (1 - weights["outside_cosine"])
    )
