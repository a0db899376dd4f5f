"""The default method: from all the evidence on a side's words to their vectors and their tree."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from wortfeld.attributes.evidence import Evidence
from wortfeld.base.arrays import Csr, Floats
from wortfeld.numeric.hierarchy import Hierarchy
from wortfeld.numeric.sparse import canonical, largest
from wortfeld.numeric.vectors import average_linkage, centred, evened, nearest, project, unit
from wortfeld.space.forms import by_form
from wortfeld.space.views import View, joined, reduced

_VIEWS = {"partners": 256, "neighbours": 224, "topic": 160}
"""Each one's dimensions."""
_HALF_TRUSTED = 5
"""A view of so many counts of a word has half its weight."""
_PRETRAINED_WEIGHT = 1.8
_PRETRAINED_OCCURRENCES = 50
"""What an outside vector counts for."""
_FORM_OCCURRENCES = 15
"""What a word's letters count for."""
_USUAL_AGREEMENT = 0.2
"""The cosine between where a rare word's uses place it and where its letters do."""
_TEACHING_WORDS = (200, 2000)
"""Letters say nothing below the first number of well-attested words, and all above the second."""
_WELL_ATTESTED = 50
_COORDINATION_WEIGHT = 1.5
"""For nouns, which are coordinated with others of their kind."""
_COORDINATION_OCCURRENCES = 100
"""Coordinated adjectives often differ in attribute, so they help only where little is known."""
_DISJUNCTION_WEIGHT = 0.7
_DOUBT = 5
"""Added to a word's links, so that a single one does not decide its class."""
_NEAREST, _NEAREST_WEIGHT = 3, 0.2
_FAINT_LINK = 0.05
"""Added to the cubes of the nearest cosines, so that a word with no near neighbour stays put."""
_ENOUGH_NEIGHBOURS, _KNOWN_WORDS = 1000, 10_000
"""A word's nearest are looked for among at least the first and at most the second number."""
_WELL_KNOWN = 1000
_DISCOUNT = 0.1
_WEIGHT_POWER = 0.7
_FREQUENT_WORDS = 1000
_NEIGHBOURS = 8
_LEAST_LIKENESS = 0.25
_SUFFICIENT_COSINE = 0.38
"""Words that are more alike than this, before the discount, are not kept apart."""


def reliability(occurrences: Floats) -> Floats:
    """What a word's cosines are multiplied by. Rare words are often alike by chance."""
    return ((occurrences / (occurrences + _WELL_KNOWN)) ** _DISCOUNT).astype(np.float32)


LEAST_RELIABILITY, GOOD_RELIABILITY = reliability(np.array([5, 100]))
"""Below the first a word gets no class, and below the second that may be for lack of evidence."""


@dataclass(frozen=True)
class Fit:
    vectors: Floats
    reliabilities: Floats
    hierarchy: Hierarchy
    class_likeness: float


def fit(evidence: Evidence, seed: int) -> Fit:
    vectors = word_vectors(evidence, seed)
    if not evidence.are_nouns and len(vectors) >= _ENOUGH_NEIGHBOURS:
        vectors = _towards_nearest(vectors, evidence)
    # Half precision halves a saved model, which must give the same results as this one.
    vectors = vectors.astype(np.float16)
    reliabilities = reliability(_occurrences(evidence))
    discounted = vectors.astype(np.float32) * reliabilities[:, None]
    weights = linkage_weights(evidence.frequencies)
    hierarchy = average_linkage(discounted, weights)
    return Fit(vectors, reliabilities, hierarchy, _class_likeness(discounted, weights))


def word_vectors(evidence: Evidence, seed: int) -> Floats:
    """It uses the evidence's tables up, since they take more memory than all that follows."""
    vectors = joined(_views(evidence, seed), evidence.frequencies)
    vectors = _towards_like_forms(vectors, evidence)
    if not evidence.links:
        return vectors
    return _towards_alternatives(_towards_coordinated(vectors, evidence), evidence)


def _towards_like_forms(vectors: Floats, evidence: Evidence) -> Floats:
    """Letters count as far as a word's uses bear them out, so that a mere rhyme joins nothing."""
    occurrences = _occurrences(evidence)
    taught = np.interp((occurrences >= _WELL_ATTESTED).sum(), _TEACHING_WORDS, (0, 1))
    if not (evidence.words and taught):
        return vectors
    trust = (occurrences / (occurrences + _FORM_OCCURRENCES * taught)).astype(np.float32)
    expected = by_form(evidence.words, vectors, trust)
    agreement = np.einsum("ij,ij->i", vectors, expected).clip(0) / _USUAL_AGREEMENT
    return unit(trust[:, None] * vectors + ((1 - trust) * agreement)[:, None] * expected)


def _towards_coordinated(vectors: Floats, evidence: Evidence) -> Floats:
    links = evidence.links["coordination"]
    rarity = _COORDINATION_OCCURRENCES / (evidence.frequencies + _COORDINATION_OCCURRENCES)
    weights = _COORDINATION_WEIGHT if evidence.are_nouns else rarity
    return _drawn(vectors, sparse.diags_array(weights / (links.sum(axis=1) + _DOUBT)) @ links)


def _towards_alternatives(vectors: Floats, evidence: Evidence) -> Floats:
    """*rot oder blau* names two values of one attribute. That is what unites antonyms."""
    links = evidence.links["disjunction"]
    scale = sparse.diags_array((links.sum(axis=1) + _DOUBT) ** -0.5)
    return _drawn(vectors, _DISJUNCTION_WEIGHT * scale @ links @ scale)


def _towards_nearest(vectors: Floats, evidence: Evidence) -> Floats:
    """A word's nearest neighbours share its meaning, and not its noise. Nouns are too many."""
    roots = np.sqrt(evidence.frequencies, dtype=np.float32)
    vectors = centred(vectors, roots)
    known = largest(roots + 1, _KNOWN_WORDS)
    discounted = vectors[known] * reliability(_occurrences(evidence))[known, None]
    found, cosines = nearest(discounted, vectors, _NEAREST + 1)
    words, others = np.arange(len(vectors)).repeat(_NEAREST + 1), known[found.ravel()]
    entries = cosines.ravel().clip(0) ** 3 * (words != others), (words, others)
    links = sparse.csr_array(entries, shape=(len(vectors), len(vectors)))
    shares = sparse.diags_array(_NEAREST_WEIGHT / (links.sum(axis=1) + _FAINT_LINK)) @ links
    return _drawn(vectors, shares)


def _drawn(vectors: Floats, shares: Csr) -> Floats:
    """Each word takes on these shares of the other words' vectors."""
    return unit(vectors + project(canonical(shares), vectors))


def linkage_weights(frequencies: Floats) -> Floats:
    """Frequent words have the better vectors, and so set where a class lies."""
    return ((frequencies + 1) ** _WEIGHT_POWER).clip(max=1e9)


def _views(evidence: Evidence, seed: int) -> list[View]:
    views: list[View] = []
    for name in list(evidence.tables):
        counts = evidence.tables.pop(name)
        if counts.nnz or not views:
            totals = counts.sum(axis=1)
            genres = evidence.genres.get(name)
            vectors = reduced(counts, genres, evidence.frequencies, _VIEWS[name], seed)
            views.append(View(vectors, totals / (totals + _HALF_TRUSTED)))
    if evidence.pretrained is not None:
        rarity = 1 + _PRETRAINED_OCCURRENCES / (evidence.frequencies + _PRETRAINED_OCCURRENCES)
        vectors = unit(evidence.pretrained)
        known = largest((evidence.frequencies + 1) * vectors.any(axis=1), _KNOWN_WORDS)
        views.append(View(evened(vectors, vectors[known]), _PRETRAINED_WEIGHT * rarity))
    return views


def _occurrences(evidence: Evidence) -> Floats:
    if evidence.pretrained is None:
        return evidence.frequencies
    return evidence.frequencies + _PRETRAINED_OCCURRENCES * evidence.pretrained.any(axis=1)


def _class_likeness(vectors: Floats, weights: Floats) -> float:
    """How alike a frequent word typically is to its third to eighth nearest other ones.

    That sets the granularity of classes. Unlike a number of classes it does not grow with the
    rare words, and unlike a fixed cosine it follows how sharp the evidence is.
    """
    frequent = vectors[largest(weights, _FREQUENT_WORDS)]
    neighbours = min(_NEIGHBOURS, len(frequent) // _NEIGHBOURS + 1)
    likeness = nearest(frequent, frequent, neighbours + 1)[1]
    last = likeness[:, -(2 * neighbours // 3 + 1) :].mean(axis=1)
    most = _SUFFICIENT_COSINE * np.median(np.square(frequent).sum(axis=1))
    return float(max(_LEAST_LIKENESS, min(np.median(last), most)))
