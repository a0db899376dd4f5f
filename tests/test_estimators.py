import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.cluster import DBSCAN
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from toy import field_counts
from wortfeld import BidirectionalClustering, GibbsLDA, JaccardNeighbors, LatentSemanticClasses

ESTIMATORS = [
    JaccardNeighbors(),
    GibbsLDA(3, max_iter=5),
    LatentSemanticClasses(3, max_iter=5),
    BidirectionalClustering(),
    BidirectionalClustering("bin"),
]


def not_applicable(estimator):
    is_clusterer = isinstance(estimator, BidirectionalClustering)
    return (
        {"check_clustering": "its blobs have negative coordinates, and are no counts"}
        if is_clusterer
        else {}
    )


@parametrize_with_checks(ESTIMATORS, expected_failed_checks=not_applicable)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "labeller",
    [
        lambda X: BidirectionalClustering().fit_predict(X),
        lambda X: make_pipeline(
            JaccardNeighbors(3), DBSCAN(0.5, min_samples=2, metric="precomputed")
        ).fit_predict(X),
        lambda X: (
            pickle.loads(pickle.dumps(GibbsLDA(3, alpha=0.1, max_iter=200).fit(X)))
            .transform(X)
            .argmax(axis=1)
        ),
        lambda X: LatentSemanticClasses(3, n_init=3).fit_transform(X).argmax(axis=1),
    ],
)
@pytest.mark.parametrize(
    "container", [sparse.coo_matrix, lambda matrix: pd.DataFrame(matrix.toarray())]
)
def test_each_estimator_separates_clear_fields(labeller, container):
    matrix = field_counts().matrix
    labels = labeller(container(matrix))
    assert ((labels[:, None] == labels) == ((matrix @ matrix.T).toarray() > 0)).all()


@pytest.mark.parametrize("estimator", ESTIMATORS)
@pytest.mark.parametrize(
    ("layout", "part", "values"),
    [
        ("csr", "indices", [0, 1, 99]),
        ("csc", "indices", [0, -1, 2]),
        ("csr", "indptr", [0, 3, 1, 3]),
        ("coo", "row", [0, 1, 99]),
    ],
)
def test_malformed_matrices_are_refused(estimator, layout, part, values):
    matrix = sparse.eye_array(3, format=layout)
    setattr(matrix, part, np.array(values, dtype=np.int32))
    with pytest.raises(ValueError, match="malformed"):
        estimator.fit(matrix)


@pytest.mark.parametrize(
    "estimator",
    [GibbsLDA(10**9), LatentSemanticClasses(10**9), GibbsLDA(-1), JaccardNeighbors(10**9)],
)
def test_settings_that_would_exhaust_memory_are_refused(estimator):
    with pytest.raises(ValueError, match=r"limit|whole number"):
        estimator.fit_transform(np.ones((3, 3)))


@pytest.mark.parametrize(
    "model", [GibbsLDA(alpha=0.1, max_iter=200), LatentSemanticClasses(n_init=3)]
)
def test_a_grid_search_finds_the_number_of_fields(model):
    search = GridSearchCV(
        model, {"n_components": [1, 3]}, cv=KFold(4, shuffle=True, random_state=1)
    )
    assert search.fit(field_counts().matrix).best_params_ == {"n_components": 3}


def test_neighbours_serve_a_classifier_though_a_row_has_too_few():
    rows = np.kron(np.eye(3), np.ones((2, 2)))
    classifier = KNeighborsClassifier(3, metric="precomputed")
    pipeline = make_pipeline(JaccardNeighbors(3), classifier).fit(rows, list("aabbcc"))
    assert list(pipeline.predict(rows)) == list("aabbcc")
    nearest = JaccardNeighbors(1).fit(rows).kneighbors(return_distance=False)
    assert nearest.ravel().tolist() == [1, 0, 3, 2, 5, 4]
