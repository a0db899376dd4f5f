"""The default score: the signals of a pair, shrunk towards its family's where they are thin."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, field

import numpy as np
from scipy import sparse

from wortfeld.base.arrays import Floats
from wortfeld.compositional.comparison import Pairs
from wortfeld.compositional.signals import Signals
from wortfeld.numeric.vectors import evened, unit
from wortfeld.space.contexts import Contexts, Target
from wortfeld.space.pretrained import Pretrained

CORPUS_SHARE = 0.5
"""Of a score, beside pretrained vectors."""

_CENTRE_WORDS = 5000
_TYPICAL_FREQUENCY = 50e-6
_NOISE_OCCURRENCES = 10
"""With so many, half of a vector's length is noise, which lowers all its cosines."""
_PRIOR_OCCURRENCES = 5
"""What a family counts for."""
_USUAL_COSINE, _USUAL_INCLUSION, _USUAL_PRETRAINED = 0.25, 0.3, 0.3
_SPREAD = 0.15
"""How far a score is from its family's, as a standard deviation."""
_HALVING_OCCURRENCES = 40
"""So many halve the variance of a score."""


@dataclass(frozen=True)
class Mix:
    """The weight of each signal in a score. Frequencies enter as logarithms."""

    cosine: float = 1.0
    inclusion: float = 0.0
    constituent_frequency: float = 0.0
    expression_frequency: float = 0.0
    family: float = 0.0
    """The share of the first two that is left to the family, however frequent the expression."""


PLAIN = Mix()
COMPOUND = Mix(cosine=0.75, inclusion=0.25, constituent_frequency=0.045, family=0.25)
"""A frequent word has many uses, which keeps its cosine with even a literal compound low."""
PARTICLE_VERB = Mix(cosine=0.65, inclusion=0.35, expression_frequency=-0.06)
"""Frequent verbs all share their contexts, yet the frequent particle verbs are the idioms."""


@dataclass(frozen=True)
class Request:
    expression: Target
    constituent: Target
    mix: Mix = PLAIN
    family: Sequence[Target] = field(default=())
    """Other expressions with this constituent."""


def pairs_for(requests: Sequence[Request]) -> tuple[Pairs, sparse.csr_array]:
    """Each request's own pair, in their order, and then any others of their families.

    With them comes requests x pairs, which marks each request's family.
    """
    listed = [(request.expression, request.constituent) for request in requests]
    numbers = {pair: at for at, pair in enumerate(listed)}
    for request in requests:
        for pair in ((member, request.constituent) for member in request.family):
            if pair not in numbers:
                numbers[pair] = len(listed)
                listed.append(pair)
    members = [numbers[member, r.constituent] for r in requests for member in r.family]
    offsets = np.cumsum([0, *(len(request.family) for request in requests)])
    entries = np.ones(len(members)), np.array(members, dtype=np.int64), offsets
    return Pairs.of(listed), sparse.csr_array(entries, shape=(len(requests), len(listed)))


def scores(
    requests: Sequence[Request],
    pairs: Pairs,
    families: sparse.csr_array,
    found: Signals,
    n_words: float,
) -> Floats:
    own = slice(len(requests))
    occurrences = found.frequencies[pairs.first] * found.has_contexts[pairs.second]
    trust = occurrences / (occurrences + _PRIOR_OCCURRENCES)
    own_share = trust[own] * [1 - request.mix.family for request in requests]

    def shrunk(signal: Floats, usual: float) -> Floats:
        expected = (families @ (trust * signal) + usual) / (families @ trust + 1)
        return own_share * signal[own] + (1 - own_share) * expected

    cosines = found.cosines * np.sqrt(1 + _NOISE_OCCURRENCES / occurrences.clip(1))
    is_plain = np.array([request.mix == PLAIN for request in requests])
    logs = np.log((found.frequencies + 1) / (n_words * _TYPICAL_FREQUENCY + 1))
    signals = [
        np.where(is_plain, found.cosines[own], shrunk(cosines.clip(-1, 1), _USUAL_COSINE)),
        shrunk(found.inclusions, _USUAL_INCLUSION),
        logs[pairs.second[own]],
        logs[pairs.first[own]],
    ]
    mixes = {mix: astuple(mix)[: len(signals)] for mix in {request.mix for request in requests}}
    weights = np.array([mixes[request.mix] for request in requests])
    return (np.column_stack(signals) * weights).sum(axis=1)


def errors(
    requests: Sequence[Request], expression_witnesses: Floats, constituent_witnesses: Floats
) -> Floats:
    """Standard errors, from the independent occurrences of each word. They were calibrated by
    scoring samples of the occurrences of frequent words."""
    shares = (
        _HALVING_OCCURRENCES / (witnesses + _HALVING_OCCURRENCES)
        for witnesses in (expression_witnesses, constituent_witnesses)
    )
    return _SPREAD * np.sqrt(sum(shares)) * [1 - request.mix.family for request in requests]


def outside_cosines(outside: Pretrained, contexts: Contexts, pairs: Pairs) -> Floats:
    """NaN where a word has no vector. The corpus's frequent words set the scale."""
    texts, common = (
        [target.text for target in pairs.targets],
        contexts.common_lemmas()[:_CENTRE_WORDS],
    )
    vectors = unit(outside.vectors([*texts, *common], contexts.spelling.lang))
    is_known = np.count_nonzero(vectors, axis=1) > 0
    vectors = evened(vectors[: len(texts)], vectors[len(texts) :][is_known[len(texts) :]])
    vectors[~is_known[: len(texts)]] = np.nan
    return np.array(
        [(vectors[a] * vectors[b]).sum() for a, b in zip(pairs.first, pairs.second, strict=True)]
    )


def with_pretrained(requests: Sequence[Request], own: Floats, cosines: Floats) -> Floats:
    """A missing cosine is NaN."""
    is_plain = np.array([request.mix == PLAIN for request in requests])
    outside = np.where(np.isnan(cosines), np.where(is_plain, own, _USUAL_PRETRAINED), cosines)
    return CORPUS_SHARE * own + (1 - CORPUS_SHARE) * outside
