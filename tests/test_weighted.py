"""Both default methods against plain twins: dense arrays, an exact SVD, and `docs/methods.md`."""

import numpy as np
import pytest
from scipy import sparse
from scipy.cluster.hierarchy import cophenet, linkage

import wortfeld
from toy import random_matrix
from wortfeld.attributes import embedding


def unit(rows):
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-20)


def pmi(counts, totals, smoothing=1.0):
    expected = np.outer(counts.sum(axis=1), totals**smoothing) / (totals**smoothing).sum()
    return np.log(np.maximum(counts / np.maximum(expected, 1e-300), 1))


def plain_view(counts):
    """With so few words, all dimensions are kept, and the SVD only turns the rows."""
    rows = unit(pmi(counts, counts.sum(axis=0), 0.75))
    return unit(rows - rows.sum(axis=0) / (len(rows) + 1))


def plain_attribute_vectors(pairs, views, alternatives):
    vectors = unit(np.hstack([plain_view(pairs), *(0.5 * plain_view(view) for view in views)]))
    scale = (alternatives.sum(axis=1) + 3) ** -0.5
    return unit(vectors + (scale[:, None] * alternatives * scale) @ vectors)


@pytest.mark.parametrize("seed", range(5))
def test_attribute_vectors_match_the_twin(seed):
    pairs = random_matrix(20, 30, 0.5, seed)
    contexts = []
    for size in pairs.shape:
        links = random_matrix(size, size, 0.1, seed + 1)
        contexts.append(
            embedding.Context([random_matrix(size, 15, 0.7, seed + 2)], links + links.T)
        )
    fits = embedding.fit(pairs, contexts, seed)
    for fit, counts, context in zip(fits, (pairs, pairs.T), contexts, strict=True):
        views = [view.toarray() for view in context.views]
        twin = plain_attribute_vectors(counts.toarray(), views, context.alternatives.toarray())
        np.testing.assert_allclose(fit.vectors @ fit.vectors.T, twin @ twin.T, atol=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_attribute_classes_of_equally_frequent_words_match_scipy(seed):
    counts = random_matrix(20, 30, 0.5, seed).toarray()
    counts *= 100 / counts.sum(axis=1, keepdims=True)
    fit = embedding.fit(sparse.csr_array(counts), None, seed)[0]
    heights = cophenet(linkage(plain_view(counts), "average", "cosine"))
    related = heights < 0.999
    found = cophenet(fit.hierarchy.to_linkage())
    np.testing.assert_allclose(found[related], heights[related], atol=1e-3)


def plain_score(counts, first, second, is_verb):
    totals, frequencies = counts.sum(axis=0), counts.sum(axis=1)
    left, values, _ = np.linalg.svd(pmi(counts, totals, 0.75), full_matrices=False)
    vectors = unit(left * values**0.5)
    vectors = unit(vectors - vectors.sum(axis=0) / (len(vectors) + 1))
    cosine = vectors[first] @ vectors[second]
    logs = np.log((frequencies + 1) / (counts.sum() * 50e-6 + 1))
    if is_verb:
        return cosine - 0.03 * logs[first]
    typical, favoured = (counts * pmi(counts, totals))[first], pmi(counts, totals)[second]
    inclusion = typical @ np.minimum(favoured, 1) / typical.sum()
    return 0.65 * cosine + 0.35 * inclusion + 0.03 * logs[second]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("pos", ["noun", "verb"])
def test_compositionality_matches_the_twin(seed, pos):
    counts = random_matrix(12, 40, 0.5, seed)
    words = [f"w{letter}" for letter in "abcdefghijkl"]
    table = wortfeld.Counts(counts, words, [f"f{number}" for number in range(40)])
    items = [(words[n], words[11], words[n + 1], pos) for n in range(10)]
    expected = [plain_score(counts.toarray(), n, n + 1, pos == "verb") for n in range(10)]
    assert wortfeld.compositionality(table, items)["head_score"] == pytest.approx(
        expected, abs=1e-3
    )
