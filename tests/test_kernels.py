import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist
from scipy.special import gammaln
from sklearn.decomposition import NMF

import twins
import wortfeld
import wortfeld.numeric.sparse
from toy import random_matrix
from wortfeld.numeric import vectors
from wortfeld.numeric.kernels import Bidirectional, Lda, Lsc, Partners

seeds = st.integers(0, 10_000)


def merges_of(tree):
    nodes = range(tree.n_leaves, len(tree.parents))
    return [(int(tree.rounds[n - tree.n_leaves]), sorted(tree.leaves(n).tolist())) for n in nodes]


@given(
    st.integers(2, 70),
    st.integers(2, 70),
    st.floats(0.05, 0.6),
    seeds,
    st.sampled_from([0.05, 0.3]),
)
def test_merges_match_the_twin(rows, columns, density, seed, share):
    matrix = random_matrix(rows, columns, density, seed)
    found = Bidirectional(top_share=share).fit(matrix)
    assert (merges_of(found.rows), merges_of(found.columns)) == twins.bidirectional(
        matrix, 3, share
    )


def test_partners_match_scipy():
    rows, queries = random_matrix(200, 50, 0.3, 1), random_matrix(30, 50, 0.3, 2)
    expected = np.sort(cdist(queries.toarray() > 0, rows.toarray() > 0, "jaccard"))[:, :4]
    np.testing.assert_allclose(Partners(4).find(rows, queries)[0], expected, rtol=1e-6)


def test_many_sparse_rows_need_no_dense_table():
    rows = np.repeat(np.arange(100_000), 3)
    matrix = sparse.csr_array(
        (np.ones(len(rows)), (rows, rows // 2 * 3 + np.tile([0, 1, 2], 100_000)))
    )
    assert (Partners(1, 3).find(matrix)[1].ravel() == np.arange(100_000) ^ 1).all()


def test_nothing_to_merge():
    found = Bidirectional().fit(sparse.eye_array(3, format="csr"))
    assert (found.rows.leaf_cut().tolist(), found.stop) == ([0, 1, 2], "no_candidates")


def test_a_chain_merges_into_an_empty_row():
    chain = sparse.diags_array([1.0] * 4, offsets=range(4), shape=(10, 13)).tocsr()
    found = Bidirectional(top_share=0.5).fit(chain.T.tocsr())
    assert merges_of(found.columns) == twins.bidirectional(chain.T, 3, 0.5)[1] != []


def test_limits_on_rounds_and_diversity():
    matrix = random_matrix(60, 60, 0.3, 3)
    assert Bidirectional(max_rounds=5).fit(matrix).rounds == 5
    found = Bidirectional(max_diversity=0.65).fit(matrix)
    diversities = [
        pdist(matrix[words].toarray() > 0, "jaccard").mean() for _, words in merges_of(found.rows)
    ]
    assert found.stop == "too_diverse" and 0 < max(diversities) <= 0.65 + 1e-6


def test_jaccard_cut_takes_the_most_alike_nodes():
    matrix = random_matrix(50, 60, 0.3, 4)
    tree = Bidirectional().fit(matrix).rows
    nodes = sorted(
        (w for _, w in merges_of(tree)),
        key=lambda w: pdist(matrix[w].toarray() > 0, "jaccard").mean(),
    )[:8]
    outermost = [w for w in nodes if not any(set(w) < set(other) for other in nodes)]
    labels = tree.jaccard_cut(matrix, 8)
    found = [np.flatnonzero(labels == node).tolist() for node in set(labels) if node >= 50]
    assert sorted(found) == sorted(outermost)


@pytest.mark.parametrize("cold_start", [False, True])
def test_lda_reweighting_keeps_blocks_apart_and_changes_the_order(cold_start):
    matrix = sparse.block_diag([random_matrix(25, 25, 0.5, seed) for seed in (1, 2)], format="csr")
    found = Bidirectional("lda", topics=4, sweeps=30, cold_start=cold_start).fit(matrix).rows
    assert all(max(words) < 25 or min(words) >= 25 for _, words in merges_of(found))
    assert merges_of(found) != merges_of(Bidirectional().fit(matrix).rows)


def test_lda_likelihood_is_that_of_its_counts():
    counts, model = random_matrix(30, 20, 0.4, 5), Lda(3, alpha=0.5, sweeps=10)
    theta, words, likelihood = model.fit(counts)
    documents = np.round(theta * (counts.sum(axis=1)[:, None] + 1.5) - 0.5)

    def evidence(table, prior):
        mass = prior * table.shape[1]
        return (gammaln(table + prior) - gammaln(prior)).sum() + (
            gammaln(mass) - gammaln(table.sum(axis=1) + mass)
        ).sum()

    assert likelihood == pytest.approx(
        evidence(documents, 0.5) + evidence(words.T.astype(float), 0.1)
    )


@given(st.integers(2, 40), st.integers(2, 90), st.sampled_from([1, 3, 20, 37]), seeds)
def test_each_lsc_step_matches_the_twin(rows, columns, classes, seed):
    assert_lsc_matches_the_twin(rows, columns, 0.9, classes, seed)


@pytest.mark.parametrize(
    ("rows", "columns", "density"),
    [(40, 9000, 0.9), (900, 1400, 0.03), (1400, 900, 0.03)],
    ids=["waves of tallies", "a pass for each side", "the same, transposed"],
)
def test_lsc_in_blocks_matches_the_twin(rows, columns, density):
    with wortfeld.config(threads=2):
        assert_lsc_matches_the_twin(rows, columns, density, 3, 0)


def assert_lsc_matches_the_twin(rows, columns, density, classes, seed):
    weights = random_matrix(rows, columns, density, seed).toarray() + np.eye(rows, columns)
    weights[:, 0] += 1
    weights[0] += 1
    for done in range(3):
        before, after = (
            Lsc(classes, n, 0, seed=seed).fit(sparse.csr_array(weights)) for n in (done, done + 1)
        )
        sizes, targets, features = twins.lsc_step(
            weights, before.classes, before.targets, before.features
        )
        joint = (after.targets * after.classes) @ after.features.T
        np.testing.assert_allclose(joint, (targets * sizes) @ features.T, rtol=1e-4)
        np.testing.assert_allclose(after.classes, np.sort(sizes)[::-1], rtol=1e-4)
        assert after.log_likelihoods[-1] == pytest.approx(
            np.average(np.log(joint), weights=weights), abs=1e-4
        )


def test_lsc_reaches_the_objective_of_kl_nmf():
    weights = random_matrix(60, 80, 0.3, 6)
    nmf = NMF(
        5, beta_loss="kullback-leibler", solver="mu", init="random", max_iter=1000, random_state=0
    )
    joint = nmf.fit_transform(weights) @ nmf.components_
    theirs = np.average(np.log(joint[weights.nonzero()] / joint.sum()), weights=weights.data)
    fit = Lsc(5, 1000, restarts=3).fit(weights)
    assert fit.converged and fit.log_likelihoods[-1] == pytest.approx(theirs, rel=0.003)


def test_lsc_survives_extreme_weights():
    fit = Lsc(5, 100, 0).fit(sparse.csr_array([[1e9, 0], [0, 1e-30]]))
    assert np.isfinite([*fit.targets.ravel(), *fit.features.ravel(), *fit.log_likelihoods]).all()
    assert np.diff(fit.log_likelihoods).min() > -1e-6
    with pytest.raises(wortfeld.InputError, match="negative"):
        Lsc().fit(sparse.csr_array([[1.0, -1.0]]))


@given(st.integers(2, 300), st.integers(3, 40), seeds)
def test_average_linkage_matches_scipy(n, width, seed):
    points = vectors.unit(np.random.default_rng(seed).normal(size=(n, width)))
    expected = hierarchy.linkage(points, "average", "cosine")[:, 2]
    found = vectors.average_linkage(points, np.ones(n))
    np.testing.assert_allclose(np.sort(found.distances), expected[expected < 1], atol=1e-5)


@given(st.integers(5, 100), st.integers(1, 41), st.sampled_from([1e-6, 1, 1e6]), seeds)
def test_the_nearest_vectors_match_numpy(n, width, scale, seed):
    points, queries = np.random.default_rng(seed).normal(size=(2, n, width))
    rows, products = vectors.nearest(points, queries * scale, 5)
    exact = queries @ points.T
    np.testing.assert_allclose(products / scale, np.take_along_axis(exact, rows, 1), atol=1e-4)
    np.testing.assert_allclose(products / scale, -np.sort(-exact)[:, :5], atol=5e-3)


def test_a_weight_counts_like_repeated_vectors():
    points, weights = vectors.unit(np.random.default_rng(0).random((30, 5))), np.arange(30) % 4 + 1
    repeated = vectors.average_linkage(np.repeat(points, weights, axis=0), np.ones(weights.sum()))
    weighted = vectors.average_linkage(points, weights)
    np.testing.assert_allclose(
        np.sort(repeated.distances)[-29:], np.sort(weighted.distances), atol=1e-5
    )


def test_equal_vectors_pair_off():
    assert (
        vectors.average_linkage(vectors.unit(np.ones((2000, 4))), np.ones(2000)).rounds.max() < 40
    )


def test_svd_matches_numpy():
    matrix = random_matrix(90, 70, 0.3, 7)
    found = vectors.project(matrix, vectors.svd_basis(matrix, 60, 0, power=1))
    expected = np.linalg.svd(matrix.toarray(), compute_uv=False)[:60]
    np.testing.assert_allclose(np.linalg.norm(found, axis=0), expected, rtol=1e-3)


@pytest.mark.parametrize(("threads", "instructions"), [(1, "avx2"), (3, "portable")])
def test_one_seed_gives_one_result(threads, instructions, monkeypatch):
    matrix, wide = random_matrix(300, 400, 0.3, 8), random_matrix(5000, 6000, 0.002, 8)

    def results():
        fits = [Lsc(20, 5).fit(weights) for weights in (matrix, wide)]
        options = {"lda": {"sweeps": 3, "warm_sweeps": 1, "max_rounds": 12}, "weighted": {}}
        trees = [
            wortfeld.BidirectionalClustering(m, **o).fit(matrix).row_hierarchy_
            for m, o in options.items()
        ]
        factors = [side for fit in fits for side in (fit.targets, fit.features)]
        return [array.tobytes() for array in (*factors, *(tree.distances for tree in trees))]

    expected = results()
    monkeypatch.setenv("WORTFELD_VECTORS", instructions)
    with wortfeld.config(threads=threads):
        assert results() == expected


@pytest.mark.parametrize("density", [0, 0.05, 0.6])
def test_work_in_runs_of_rows_equals_work_on_the_whole(monkeypatch, density):
    monkeypatch.setattr(wortfeld.numeric.sparse, "_RUN_ENTRIES", 5)
    monkeypatch.setattr(wortfeld.numeric.sparse, "_RUN_SUMS", 2)
    counts = random_matrix(30, 20, density, 0)
    groups = wortfeld.numeric.sparse.membership(np.arange(30) % 7, 7)
    sums = wortfeld.numeric.sparse.summed_rows(groups, counts)
    assert sums.has_canonical_format and (sums.toarray() == groups @ counts.toarray()).all()
    with np.errstate(all="ignore"):
        expected = np.nan_to_num(twins.lmi(counts.toarray()))
    np.testing.assert_allclose(wortfeld.numeric.sparse.lmi(counts).toarray(), expected)
