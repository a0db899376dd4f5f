"""The kernels beside their fastest peers, at equal threads and with the answers compared."""

import functools
import statistics
import warnings

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

import wortfeld
from harness import Row, seconds, timed, using, zipfian
from wortfeld.numeric.kernels import Lda, Lsc, Partners
from wortfeld.numeric.sparse import canonical
from wortfeld.numeric.vectors import average_linkage, unit
from wortfeld.space.contexts import Window
from wortfeld.space.corpus_contexts import CorpusContexts

MIN_SHARED = 3
ROUNDS = 3


def on_all_paths(work, ours, peer, target, unit=seconds):
    """`ours` returns its time and answer; `peer` is a name, a time and a judge of that answer."""
    name, theirs, judge = peer
    times = {path: [] for path in ((2, "best"), (1, "best"), (1, "avx2"), (1, "portable"))}
    # The paths take turns, so that a busy moment or fresh memory counts against none of them.
    for path in list(times) * ROUNDS:
        with using(*path):
            time, answer = ours()
        times[path].append(time)
    two, best, avx2, portable = map(statistics.median, times.values())
    paths = f"AVX2 {theirs / avx2:.1f}x, portable {theirs / portable:.1f}x"
    notes = f"{paths}; two threads {best / two:.2f}x one; {judge(answer)}"
    return Row(work, unit(best), f"{name} {unit(theirs)}", theirs / best, target, notes)


@functools.cache
def shared_matrix(study):
    """Nouns x adjectives, binary, as the table has them."""
    matrix = wortfeld.pairs(study.pair_table, normalise=False).matrix.T.tocsr()
    matrix.data[:] = 1
    return matrix


def nearest_in(shared, sizes):
    """Each row's least Jaccard distance, from a sparse table of shared columns."""
    shared = shared.tocoo()
    kept = (shared.data >= MIN_SHARED) & (shared.row != shared.col)
    rows, both = shared.row[kept], shared.data[kept]
    nearest = np.full(len(sizes), np.inf)
    np.minimum.at(nearest, rows, 1 - both / (sizes[rows] + sizes[shared.col[kept]] - both))
    return nearest


def jaccard_peers(matrix):
    """Only their products are timed, not the search for each row's best in them."""
    import numkong
    from sparse_dot_topn import sp_matmul_topn

    single = matrix.astype(np.float32)
    transposed = single.T.tocsr()
    times = {}
    times["SciPy"], product = timed(lambda: single @ transposed, 1)
    left, right = sparse.csr_matrix(single), sparse.csr_matrix(transposed)
    times["sparse_dot_topn"] = timed(
        lambda: sp_matmul_topn(left, right, 2, threshold=MIN_SHARED - 0.5)
    )[0]
    if matrix.nnz > 0.002 * np.prod(matrix.shape):
        bits = np.packbits(matrix.astype(bool).toarray(), axis=1)
        times["NumKong"] = timed(lambda: numkong.jaccards_symmetric(bits, dtype="uint1"), 10)[0]
    expected = nearest_in(product, np.diff(matrix.indptr))
    fastest = min(times, key=times.get)
    return (
        fastest,
        times[fastest],
        lambda found: "same distances" if np.allclose(found[0][:, 0], expected) else "DIFFERENT",
    )


def jaccard(study):
    random = np.random.default_rng(0)
    shapes = {
        "the pair table": (shared_matrix(study), "3x"),
        "Zipfian 19,849 × 12,616, 82,022 ones": (zipfian(19_849, 12_616, 82_022), "3x"),
        "dense 4,000 × 2,000": (canonical(random.random((4000, 2000)) < 0.3), "2x"),
        "uniform 100,000 × 50,000": (
            canonical(sparse.random_array((100_000, 50_000), density=2e-4, rng=random).sign()),
            "2x",
        ),
    }
    for name, (matrix, target) in shapes.items():
        ours = functools.partial(timed, functools.partial(Partners(1, MIN_SHARED).find, matrix), 10)
        yield on_all_paths(f"nearest partners, {name}", ours, jaccard_peers(matrix), target)


def lda(study):
    cases = [
        ("the pair table", shared_matrix(study), 15, 200, "5x"),
        ("the pair table", shared_matrix(study), 100, 30, "2x"),
        ("Zipfian 19,849 × 12,616", zipfian(19_849, 12_616, 300_000), 15, 60, "2x"),
    ]
    for name, matrix, topics, sweeps, target in cases:
        ours = functools.partial(timed, functools.partial(Lda(topics, sweeps=sweeps).fit, matrix))
        per_draw = functools.partial(
            lambda time, draws: f"{time / draws * 1e9:.1f} ns", draws=sweeps * matrix.nnz
        )
        yield on_all_paths(
            f"LDA draw, K = {topics}, {name}",
            ours,
            tomotopy_peer(matrix, topics, sweeps),
            target,
            per_draw,
        )


def tomotopy_peer(matrix, topics, sweeps):
    import tomotopy

    model = tomotopy.LDAModel(k=topics, alpha=50 / topics, eta=0.1, seed=1)
    model.optim_interval = 0
    for row in range(matrix.shape[0]):
        model.add_doc(
            [str(word) for word in matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]]
        )
    model.train(0, workers=1)
    time = timed(lambda: model.train(sweeps, workers=1), 1)[0]
    theirs = model.ll_per_word * matrix.nnz
    return "tomotopy", time, lambda found: f"log-likelihood {found[2] / theirs - 1:+.2%} of its"


def lsc(study):
    counted = CorpusContexts(study.corpus("de")).vocabulary(1500, Window())[1]
    real = counted.weights()[1500 - 686 : 1500]
    shapes = [(real, 20, "25x"), (real, 200, "2x"), (zipfian(50_000, 50_000, 1_000_000), 20, "2x")]
    for weights, classes, target in shapes:

        def ours(weights=weights, classes=classes):
            (short, _), (long, fit) = (
                timed(functools.partial(Lsc(classes, n, 0).fit, weights)) for n in (2, 22)
            )
            return (long - short) / 20, fit

        shape = "{:,} × {:,}".format(*weights.shape)
        work = f"LSC iteration, {classes} classes, {shape}, {weights.nnz / 1e6:.1f}M entries"
        yield on_all_paths(work, ours, plsa_peer(weights, classes), target)


def plsa_peer(weights, classes):
    import numba
    from enstop.plsa import plsa_fit
    from sklearn.decomposition import NMF

    numba.set_num_threads(1)
    matrix, iterations = sparse.csr_matrix(weights, dtype=np.float32), 22 if classes <= 20 else 3

    def enstop(n):
        return plsa_fit(
            matrix,
            classes,
            np.ones(matrix.shape[0], np.float32),
            n_iter=n,
            n_iter_per_test=1000,
            tolerance=0,
            random_state=0,
        )

    def nmf(n):
        with warnings.catch_warnings(action="ignore"), threadpool_limits(1):
            return NMF(
                classes, beta_loss="kullback-leibler", solver="mu", init="random", max_iter=n, tol=0
            ).fit(matrix)

    # With 200 classes, enstop's responsibilities alone would take several gigabytes.
    times = {"KL-NMF": (timed(lambda: nmf(2), 1)[0] - timed(lambda: nmf(1), 1)[0])}
    if classes > 20:
        return "KL-NMF", times["KL-NMF"], lambda _: "objective not compared"
    short, (long, (given_row, given_class)) = (
        timed(lambda: enstop(2), 2)[0],
        timed(lambda: enstop(iterations), 1),
    )
    times["enstop"] = (long - short) / (iterations - 2)
    entries = weights.tocoo()
    joint = sum(given_row[entries.row, c] * given_class[c, entries.col] for c in range(classes))
    theirs = np.average(
        np.log(joint * (weights.sum(axis=1) / weights.sum())[entries.row]), weights=entries.data
    )
    fastest = min(times, key=times.get)
    return (
        fastest,
        times[fastest],
        lambda fit: f"objective {fit.log_likelihoods[-1] / theirs - 1:+.2%} of enstop's",
    )


def linkage(_study):
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import squareform

    random = np.random.default_rng(0)
    points = unit(
        random.normal(size=(500, 256))[random.integers(500, size=8000)]
        + random.normal(size=(8000, 256))
    )

    def by_scipy():
        with threadpool_limits(1):
            return hierarchy.linkage(squareform(1 - points @ points.T, checks=False), "average")[
                :, 2
            ]

    time, heights = timed(by_scipy, 1)

    def judge(tree):
        return (
            "same heights"
            if np.allclose(np.sort(tree.distances), heights[heights < 1], atol=1e-4)
            else "DIFFERENT"
        )

    ours = functools.partial(timed, lambda: average_linkage(points, np.ones(len(points))))
    yield on_all_paths("average linkage, 8,000 × 256", ours, ("BLAS and SciPy", time, judge), "2x")
