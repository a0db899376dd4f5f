"""Both default methods against plain twins: dense arrays, an exact SVD, and `docs/methods.md`."""

import numpy as np
import pytest
from scipy import sparse
from scipy.cluster.hierarchy import cophenet, fcluster, linkage
from sklearn.metrics import adjusted_rand_score

import wortfeld
from toy import random_matrix
from wortfeld.attributes import embedding, evidence
from wortfeld.numeric import vectors
from wortfeld.numeric.sparse import strongest_in_rows
from wortfeld.space.senses import Grouping


def unit(rows):
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-20)


def pmi(counts, totals, smoothing=1.0):
    expected = np.outer(counts.sum(axis=1), totals**smoothing) / (totals**smoothing).sum()
    return np.log(np.maximum(counts / np.maximum(expected, 1e-300), 1))


def plain_view(counts):
    """With so few words, all dimensions are kept, and the SVD only turns the rows."""
    rows = unit(pmi(counts, counts.sum(axis=0), 0.75) * counts / (counts + 1))
    return unit(rows - rows.sum(axis=0) / (len(rows) + 1))


def plain_forms(words, vectors, trust):
    runs = [{f"<{word}>"[at : at + 4] for at in range(len(word) - 1)} for word in words]
    found = np.zeros_like(vectors)
    for word, own in enumerate(runs):
        for run in own:
            others = [at for at, theirs in enumerate(runs) if run in theirs and at != word]
            rarity = np.log(len(words) / (len(others) + 1)) ** 2
            found[word] += rarity * (trust[others] @ vectors[others]) / (trust[others].sum() + 1)
    return unit(found)


def plain_attribute_vectors(known):
    tables, f = [t.toarray() for t in known.tables.values()], known.frequencies
    sizes = [t.sum(axis=1, keepdims=True) for t in tables]
    parts = [plain_view(t) * np.sqrt(n / (n + 5)) for t, n in zip(tables, sizes, strict=True)]
    vectors, trust = unit(np.hstack(parts)), f / (f + 15)
    forms = plain_forms(known.words, vectors, trust)
    agreement = np.maximum((vectors * forms).sum(axis=1), 0) / 0.2
    vectors = unit(trust[:, None] * vectors + ((1 - trust) * agreement)[:, None] * forms)
    links, alternatives = (known.links[name].toarray() for name in ("coordination", "disjunction"))
    pull = (1.5 if known.are_nouns else 100 / (f + 100)) / (links.sum(axis=1) + 5)
    vectors = unit(vectors + pull[:, None] * (links @ vectors))
    scale = (alternatives.sum(axis=1) + 5) ** -0.5
    return unit(vectors + 0.7 * (scale[:, None] * alternatives * scale) @ vectors)


@pytest.mark.parametrize("seed", range(6))
def test_attribute_vectors_match_the_twin(seed, monkeypatch):
    monkeypatch.setattr(embedding, "_TEACHING_WORDS", (-2, -1))
    words = ["".join(letters) for letters in np.random.default_rng(seed).choice([*"abü"], (20, 6))]
    known = evidence.from_pairs(words, random_matrix(20, 30, 0.5, seed))
    known.are_nouns = seed % 2 == 0
    for at, name in enumerate(["neighbours", "topic"]):
        known.tables[name] = random_matrix(20, 25, 0.7, seed + 10 + at)
    for at, name in enumerate(["coordination", "disjunction"]):
        links = random_matrix(20, 20, 0.1, seed + 20 + at)
        known.links[name] = links + links.T
    twin, found = plain_attribute_vectors(known), embedding.word_vectors(known, seed)
    np.testing.assert_allclose(found @ found.T, twin @ twin.T, atol=2e-3)


@pytest.mark.parametrize("seed", range(3))
def test_an_adjective_is_drawn_towards_its_nearest(seed, monkeypatch):
    known, same = (evidence.from_pairs([], random_matrix(20, 30, 0.5, seed)) for _ in range(2))
    roots, twin = np.sqrt(known.frequencies), embedding.word_vectors(same, seed)
    twin = unit(twin - roots @ twin / (roots.sum() + 1))
    cosines = twin @ twin.T * (known.frequencies / (known.frequencies + 1000)) ** 0.1
    np.fill_diagonal(cosines, 0)
    links = np.maximum(cosines, 0) ** 3 * (cosines >= np.sort(cosines)[:, [-3]])
    twin = unit(twin + 0.2 * links / (links.sum(axis=1, keepdims=True) + 0.05) @ twin)
    monkeypatch.setattr(embedding, "_ENOUGH_NEIGHBOURS", 20)
    np.testing.assert_allclose(embedding.fit(known, seed).vectors, twin, atol=1e-3)


def test_outside_vectors_are_half_whitened():
    sample = np.random.default_rng(0).normal(size=(200, 5)) * [9, 4, 2, 1, 1] + 3
    centred = sample - sample.sum(axis=0) / 201
    left, values, _ = np.linalg.svd(centred, full_matrices=False)
    twin = unit(left * values**0.5)
    *found, missing = vectors.evened(np.vstack([sample, np.zeros(5)]), sample)
    np.testing.assert_allclose(found @ np.transpose(found), twin @ twin.T, atol=1e-4)
    assert not missing.any()


@pytest.mark.parametrize("seed", range(5))
def test_attribute_classes_of_equally_frequent_words_match_scipy(seed):
    counts = random_matrix(20, 30, 0.5, seed).toarray()
    counts *= 1000 / counts.sum(axis=1, keepdims=True)
    fit = embedding.fit(evidence.from_pairs([], sparse.csr_array(counts)), seed)
    cosines = 1 - cophenet(linkage(plain_view(counts), "average", "cosine"))
    related = cosines > 0.005
    found = 1 - cophenet(fit.hierarchy.to_linkage())
    np.testing.assert_allclose(found[related], cosines[related] * 0.5**0.2, atol=2e-3)


@pytest.mark.parametrize("seed", range(5))
def test_a_grafted_word_joins_where_a_weightless_one_would(seed, monkeypatch):
    random = np.random.default_rng(seed)
    points = unit(random.normal(size=(6, 20))[np.arange(61) % 6] + random.normal(size=(61, 20)) / 2)
    weights = np.append(random.uniform(1, 3, 60), 1e-6)
    whole = vectors.average_linkage(points, weights)
    monkeypatch.setattr(vectors, "_MOST_LINKED", 60)
    grafted = vectors.average_linkage(points, weights)
    np.testing.assert_allclose(*(cophenet(t.to_linkage()) for t in (grafted, whole)), atol=1e-4)


@pytest.mark.parametrize("seed", range(8))
def test_senses_match_scipy(seed):
    points = unit(np.random.default_rng(seed).normal(size=(40, 6)) + 0.4)
    least = 0.85 * np.square(points.mean(axis=0)).sum()
    groups = fcluster(linkage(points, "average", "cosine"), 1 - least, "distance")
    kept = [group for group in set(groups) if (groups == group).sum() >= 3]
    cosines = points @ unit(np.array([points[groups == g].sum(axis=0) for g in kept])).T
    senses, _, margins = Grouping().senses(sparse.csr_array(np.ones((1, 40))), points)
    assert adjusted_rand_score(senses, cosines.argmax(axis=1)) == 1
    if len(kept) > 1:
        np.testing.assert_allclose(margins, np.diff(np.sort(cosines))[:, -1], atol=2e-4)


def plain_score(counts, first, second, is_verb):
    totals, frequencies = counts.sum(axis=0), counts.sum(axis=1)
    left, values, _ = np.linalg.svd(pmi(counts, totals) * counts / (counts + 2), False)
    vectors = unit(left * values**0.5)
    vectors = unit(vectors - vectors.sum(axis=0) / (len(vectors) + 1))
    n = frequencies[first]

    def shrunk(signal, usual):
        own = n / (n + 5) * (1 if is_verb else 0.75)
        return own * signal + (1 - own) * usual

    cosine = shrunk(min(vectors[first] @ vectors[second] * (1 + 10 / n) ** 0.5, 1), 0.25)
    logs = np.log((frequencies + 1) / (counts.sum() * 50e-6 + 1))
    typical, favoured = (counts * pmi(counts, totals))[first], pmi(counts, totals)[second]
    inclusion = typical @ np.minimum(favoured, 1) / typical.sum()
    if is_verb:
        return 0.65 * cosine + 0.35 * shrunk(inclusion, 0.3) - 0.06 * logs[first]
    return 0.75 * cosine + 0.25 * shrunk(inclusion, 0.3) + 0.045 * logs[second]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("pos", ["noun", "verb"])
def test_compositionality_matches_the_twin(seed, pos):
    counts = random_matrix(12, 40, 0.5, seed)
    words = [f"w{letter}" for letter in "abcdefghijkl"]
    table = wortfeld.Counts(counts, words, [f"f{number}" for number in range(40)])
    items = [(words[n], words[11], words[n + 1], pos) for n in range(10)]
    expected = [plain_score(counts.toarray(), n, n + 1, pos == "verb") for n in range(10)]
    assert wortfeld.compositionality(table, items)["head_score"] == pytest.approx(
        expected, abs=3e-3
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("pos", ["noun", "verb"])
def test_scores_with_pretrained_vectors_match_the_twin(seed, pos, write):
    counts = random_matrix(12, 40, 0.5, seed).toarray()
    words, features = [f"w{letter}" for letter in "abcdefghijkl"], [f"f{n}" for n in range(40)]
    given = unit(np.random.default_rng(seed).normal(size=(52, 20)))
    lines = (" ".join([w, *map(str, v)]) for w, v in zip(words + features, given, strict=True))
    outside = unit(given - given[12:].sum(axis=0) / 41)
    weights = pmi(counts, counts.sum(axis=0)) * counts / (counts + 2)
    surroundings, frequencies = unit(weights @ outside[12:]), counts.sum(axis=1)

    def twin(first, second):
        own, n = plain_score(counts, first, second, pos == "verb"), frequencies[first]
        cosine, share = outside[first] @ outside[second], 0.75 * n / (n + 5)
        if pos == "verb":
            return (own + cosine) / 2
        around = surroundings[first] @ outside[second] * (1 + 10 / n) ** 0.5
        log = np.log((frequencies[second] + 1) / (counts.sum() * 50e-6 + 1))
        return 0.4 * (own + cosine) + 0.2 * (share * around + (1 - share) * 0.2) + 0.015 * log

    table = wortfeld.Counts(sparse.csr_array(counts), words, features)
    items = [(words[n], words[11], words[n + 1], pos) for n in range(10)]
    found = wortfeld.compositionality(table, items, pretrained=write("own.vec", "\n".join(lines)))
    assert found["head_score"] == pytest.approx([twin(n, n + 1) for n in range(10)], abs=3e-3)


@pytest.mark.parametrize("seed", range(10))
def test_the_strongest_of_each_row_match_a_sort(seed):
    matrix = random_matrix(9, 12, 0.25, seed)
    matrix.data -= 2
    expected = [
        [*(at for at in np.argsort(-row, kind="stable") if row[at] > 0), -1, -1, -1][:3]
        for row in matrix.toarray()
    ]
    assert strongest_in_rows(matrix, 3).tolist() == expected


def test_no_queries_have_no_neighbours():
    rows, similarities = vectors.nearest(np.ones((4, 3), "f"), np.ones((0, 3), "f"), 1)
    assert len(rows) == len(similarities) == 0
