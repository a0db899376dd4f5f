"""The settings of a comparison, and running it on any input."""

import copy
import functools
from dataclasses import dataclass
from typing import Any

import numpy as np

from wortfeld.base.arrays import Array, Floats
from wortfeld.base.errors import InputError, require_choice
from wortfeld.base.options import departures, refuse_idle, require_whole
from wortfeld.compositional import weighted
from wortfeld.compositional.comparison import (
    COMBINATIONS,
    ClassCosines,
    Comparisons,
    Pairs,
    by_window,
)
from wortfeld.compositional.outside import Outside
from wortfeld.compositional.signals import measure
from wortfeld.compositional.weighted import Requests
from wortfeld.corpus.indexing import indexed
from wortfeld.corpus.inputs import Inputs, gather
from wortfeld.corpus.reading import Reading, ReadingKeywords
from wortfeld.io import schemas
from wortfeld.io.paths import StrPath
from wortfeld.numeric.counts import Counts
from wortfeld.numeric.kernels import Lsc
from wortfeld.space.contexts import ASSOCIATIONS, Contexts, Target, Window
from wortfeld.space.corpus_contexts import CorpusContexts
from wortfeld.space.pretrained import Pretrained
from wortfeld.space.space import WINDOW_SIZES, Space
from wortfeld.space.table_contexts import TableContexts

METHODS = ("weighted", "window", "lsc")

_TARGETS_PER_CLASS = 10
_ENOUGH_OCCURRENCES = 10
_ENOUGH_WITH_FAMILY = 6
_WORDS_PER_OCCURRENCE = 4e6
_FOR_WINDOW = ("association", "min_pair_count")
_FOR_LSC = ("classes", "iterations", "restarts", "t_threshold", "f_threshold", "combine")


@dataclass(frozen=True)
class Method:
    """How words are compared. `compositionality` and `similar` take these as keyword arguments."""

    method: str = "weighted"
    """`weighted`, which is ours, or the paper's `window` and `lsc`."""
    window: int | None = None
    """Words to each side: 20 by default; for `weighted`, windows of 2, 5 and 20 together."""
    features: str = "all"
    """`all`, `nouns`, `verbs` or `adjectives`."""
    min_frequency: int = Window.min_frequency
    """Of a feature in the corpus."""
    min_occurrences: int | None = None
    """A rarer word gets no score. By default one in four million words, and at most 6; for
    `window` and `lsc` at most 10."""
    pretrained: StrPath | None = None
    """For `weighted`: outside vectors, as a text file of word2vec or fastText, or `spacy:MODEL`."""
    within_sentence: bool = False
    """Whether windows end at the sentence, and not only at the paragraph."""
    association: str = "lmi"
    """`lmi` or `ppmi`, for `window` and `lsc`."""
    min_pair_count: int = 1
    """For `window` and `lsc`: rarer pairs of a target and a feature are dropped."""
    classes: int | None = None
    """20 by default, and for a short list one for every ten words."""
    iterations: int = Lsc.iterations
    """For `lsc`: the most iterations of the fit."""
    restarts: int = Lsc.restarts
    """For `lsc`: the random starts, of which the best is kept."""
    t_threshold: float | None = None
    """A class holds the targets whose p(t|c) is higher. By default 0.0001 / targets."""
    f_threshold: float | None = None
    """A class holds the features whose p(f|c) is higher. By default 0.01 / features."""
    combine: str = "average"
    """`average`, `highest` or `lowest` of the cosines in the classes that hold both words."""
    seed: int = 0
    """One seed gives one result."""

    def __post_init__(self) -> None:
        require_choice("the method", self.method, METHODS)
        require_choice("the combination", self.combine, COMBINATIONS)
        require_choice("the association", self.association, ASSOCIATIONS)
        require_whole(seed=self.seed, window=self.window)
        if not all(0 <= (threshold or 0) < 1 for threshold in (self.t_threshold, self.f_threshold)):
            raise InputError("a threshold is a probability, from 0 to below 1")
        _ = self.counting  # Its settings too are refused before any text is read.
        if self.method == "weighted":
            self.refuse("the methods window and lsc", *_FOR_WINDOW)
        else:
            self.refuse("the method weighted", "pretrained")
        if self.method != "lsc":
            self.refuse("the method lsc", *_FOR_LSC)
        _ = self.outside

    def refuse(self, scope: str, *names: str) -> None:
        """For settings that apply only to `scope`, where that is not at hand."""
        refuse_idle(scope, **departures(self, *names))

    @property
    def counting(self) -> Window:
        default = WINDOW_SIZES if self.method == "weighted" else Window.sizes
        sizes = default if self.window is None else (self.window,)
        return Window(
            sizes,
            self.features,
            self.min_frequency,
            self.within_sentence,
            once=self.method == "weighted",
        )

    @functools.cached_property
    def outside(self) -> Pretrained | None:
        return None if self.pretrained is None else Pretrained(self.pretrained)

    def least_occurrences(self, n_words: float, *, by_default: bool = False) -> int:
        enough = _ENOUGH_WITH_FAMILY if self.method == "weighted" else _ENOUGH_OCCURRENCES
        by_size = min(enough, int(n_words / _WORDS_PER_OCCURRENCE))
        return by_size if by_default else self.min_occurrences or by_size

    def with_least(self, occurrences: int) -> "Method":
        """The vectors that have been opened stay so."""
        changed = copy.copy(self)
        object.__setattr__(changed, "min_occurrences", occurrences)
        return changed

    def prepare(self, contexts: Contexts) -> None:
        """Makes what any comparison will need."""
        if self.method == "weighted":
            Space.of(contexts, self.counting, self.seed)

    def compare(
        self, contexts: Contexts, requests: Requests, n_explained: int | None = None
    ) -> Comparisons:
        """Those past `n_explained` may lack their senses and shared features."""
        if not requests:
            return Comparisons.of([])
        if self.method == "weighted":
            return self._weighted(contexts, requests, n_explained or len(requests))
        pairs = requests.pairs
        rows = contexts.count(pairs.targets, self.counting)
        weights = rows.weights(self.association, self.min_pair_count)
        if not weights.nnz:
            found = Comparisons.of([None] * len(requests))
        elif self.method == "window":
            found = by_window(pairs, weights, rows.features.lemmas)
        else:
            # With a class for each word, no class would hold two.
            classes = self.classes or min(
                Lsc.classes, max(1, len(pairs.targets) // _TARGETS_PER_CLASS)
            )
            fit = Lsc(classes, self.iterations, restarts=self.restarts, seed=self.seed).fit(weights)
            cosines = ClassCosines(pairs, weights, fit, self.t_threshold, self.f_threshold)
            found = cosines.comparisons(self.combine, rows.features.lemmas)
        sizes = np.diff(weights.indptr)
        reasons = self.reasons(pairs, rows.frequencies, sizes, contexts.n_words, contexts.absence)
        return found.refused(reasons)

    def _weighted(self, contexts: Contexts, requests: Requests, n_explained: int) -> Comparisons:
        pairs, families, own = requests.pairs, requests.families, slice(len(requests))
        first, second = pairs.first[own], pairs.second[own]
        occurrences, witnesses = contexts.spread(pairs.targets)
        space, outside = Space.of(contexts, self.counting, self.seed), None
        if self.outside:
            outside = Outside.of(
                self.outside, pairs.targets, space.features, contexts.spelling.lang
            )
        found = measure(contexts, space, outside, pairs, occurrences, n_explained)
        weights = weighted.mixes(requests.listed, has_pretrained=outside is not None)
        scores = weighted.scores(weights, pairs, families, found, contexts.n_words)
        witnesses *= np.minimum(found.frequencies / occurrences.clip(1e-9), 1)
        errors = weighted.errors(weights, witnesses[first], witnesses[second])
        lacks = self._lacks(
            pairs, found.frequencies, found.has_contexts, contexts.n_words, contexts.absence
        )
        # Vectors from outside make up for a rare word. But they have a bound stem too, such as the
        # *beraumen* of *anberaumen*, so a verb's base must still be known.
        has_vectors = ~np.isnan(found.outside_cosines[own])
        is_verb = np.array([request.mix is weighted.PARTICLE_VERB for request in requests.listed])
        makes_up = has_vectors & ~is_verb & (occurrences[second] > 0)
        of_expression, of_constituent = lacks[first], lacks[second]
        of_expression[has_vectors], of_constituent[makes_up] = None, None
        reasons = _first_given(of_expression, of_constituent)
        shared, senses = found.shared[own], found.senses[own]
        return Comparisons.of(scores, errors, shared=shared, senses=senses).refused(reasons)

    def reasons(
        self,
        pairs: Pairs,
        frequencies: Floats,
        n_features: Any,
        n_words: float,
        absence: str = Contexts.absence,
    ) -> Array:
        """Why each pair gets no score, if it gets none."""
        lacks = self._lacks(pairs, frequencies, n_features, n_words, absence)
        return _first_given(lacks[pairs.first], lacks[pairs.second])

    def _lacks(
        self, pairs: Pairs, frequencies: Floats, n_features: Any, n_words: float, absence: str
    ) -> Array:
        least = self.least_occurrences(n_words)
        repeats = " in distinct contexts" if self.counting.once else ""
        evidence = zip(pairs.targets, frequencies.tolist(), n_features.tolist(), strict=True)
        return np.array([_lack(*target, least, absence, repeats) for target in evidence], object)


class CountingKeywords(ReadingKeywords, total=False):
    window: int | None
    features: str
    min_frequency: int
    within_sentence: bool


class VectorKeywords(CountingKeywords, total=False):
    seed: int


class MethodKeywords(VectorKeywords, total=False):
    min_occurrences: int | None
    pretrained: StrPath | None
    association: str
    min_pair_count: int
    classes: int | None
    iterations: int
    restarts: int
    t_threshold: float | None
    f_threshold: float | None
    combine: str


def _lack(
    target: Target, frequency: float, n_features: int, least: int, absence: str, repeats: str
) -> str | None:
    """Why a target cannot be compared, if it cannot."""
    if frequency <= 0:
        return f"{target.text} {absence}" + (f" outside {target.outside}" if target.outside else "")
    if frequency < least:
        return f"{target.text} occurs fewer than {least} times{repeats} (--min-occurrences)"
    return None if n_features else f"{target.text} has no typical contexts"


def _first_given(reasons: Array, others: Array) -> Array:
    return np.where(reasons.astype(bool), reasons, others)


def open_contexts(inputs: Any, reading: Reading, method: Method) -> Contexts:
    given: Inputs = gather(inputs, reading)
    if given.ngrams:
        raise InputError("n-grams have no windows; give running text or a co-occurrence table")
    if not (given.tables or given.counts):
        if method.outside:
            method.outside.require_language(given.spelling.lang)
        return CorpusContexts(indexed(given))
    if given.has_text:
        raise InputError(
            "a co-occurrence table has its own window and cannot be mixed with a corpus; "
            "count the corpus with `wortfeld cooccurrences` first"
        )
    method.refuse(
        "a corpus, not a table of its counts", "window", "within_sentence", "min_frequency"
    )
    counts = Counts.merge(given.table_counts(schemas.COOCCURRENCES))
    contexts = TableContexts(counts, given.spelling)
    if not contexts.has_parts_of_speech:
        method.refuse("a corpus, or a table whose features have a part of speech", "features")
    return contexts
