"""The methods once more, as plainly as NumPy allows."""

import numpy as np
from scipy.sparse.csgraph import connected_components


def bidirectional(matrix, min_shared=3, share=0.05):
    """For the rows and the columns, each merge as its round and the words under it."""
    matrix = (matrix.toarray() > 0).T
    words = [[[word] for word in range(n)] for n in matrix.shape]
    merges, rounds, idle = [[], []], 0, 0
    while idle < 2:
        side, rounds = rounds % 2, rounds + 1
        labels = _closures(matrix, min_shared, share)
        groups = sorted(np.flatnonzero(labels == label).tolist() for label in set(labels))
        idle = idle + 1 if len(groups) == len(matrix) else 0
        words[side] = [sorted(w for row in group for w in words[side][row]) for group in groups]
        merges[side] += [
            (rounds, w) for w, g in zip(words[side], groups, strict=True) if len(g) > 1
        ]
        matrix = np.array([2 * matrix[group].sum(axis=0) >= len(group) for group in groups]).T
    return merges[1], merges[0]


def _closures(matrix, min_shared, share):
    shared = matrix.astype(np.float32) @ matrix.T
    union = np.diag(shared)[:, None] + np.diag(shared) - shared
    distances = np.where(shared >= min_shared, (union - shared) / np.maximum(union, 1), np.inf)
    np.fill_diagonal(distances, np.inf)
    nearest = distances.min(axis=1)
    candidates = np.isfinite(nearest).sum()
    chosen = np.argsort(nearest, kind="stable")[: min(candidates, max(1, int(candidates * share)))]
    links = np.zeros_like(shared)
    links[chosen, distances.argmin(axis=1)[chosen]] = 1
    return connected_components(links, directed=False)[1]


def lsc_step(weights, classes, targets, features):
    """One iteration of EM, with all responsibilities in memory."""
    joint = classes * targets[:, None, :] * features[None, :, :]
    expected = weights[:, :, None] * joint / joint.sum(axis=2, keepdims=True)
    sizes = expected.sum(axis=(0, 1))
    return sizes / sizes.sum(), expected.sum(axis=1) / sizes, expected.sum(axis=0) / sizes


def lmi(counts):
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    return counts * np.log(np.maximum(counts / expected, 1))


def cosine(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)
