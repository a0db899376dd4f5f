"""What a word's letters say of it: *rubinrot* is likely to be used as *blutrot* is."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from wortfeld.base.arrays import Csr, Floats
from wortfeld.numeric.sparse import canonical, per_entry, with_values
from wortfeld.numeric.vectors import project, unit

_LETTERS = 4
_EDGE = "\0"


def by_form(words: Sequence[str], vectors: Floats, trust: Floats) -> Floats:
    """For each word, where the other words lie that share runs of letters with it.

    They count by their `trust`, and a run the more the rarer it is. A word that shares none gets 0.
    """
    runs = letter_runs(words)
    sizes, trusted = runs.sum(axis=0), runs.T @ trust
    others = trusted[runs.indices] - per_entry(runs, trust)
    rarity = np.log(len(words) / sizes[runs.indices]) ** 2
    weights = with_values(runs, rarity / (others + 1))
    sums = project(with_values(runs, per_entry(runs, trust)).T.tocsr(), vectors)
    found = project(weights, sums)
    found -= vectors * (weights.sum(axis=1) * trust).astype(np.float32)[:, None]
    return unit(found) * (weights.sum(axis=1) > 0)[:, None]


def letter_runs(words: Sequence[str]) -> Csr:
    """Words x the runs that several of them have. A word's edges count as letters."""
    padded = [f"{_EDGE}{word.lower()}{_EDGE}" for word in words]
    letters = np.frombuffer("".join(padded).encode("utf-32-le", "replace"), dtype=np.uint32)
    owners = np.repeat(np.arange(len(words)), [len(word) for word in padded])
    starts = np.flatnonzero(owners[: 1 - _LETTERS] == owners[_LETTERS - 1 :])
    codes = sum(letters[starts + at].astype(np.uint64) << 16 * at for at in range(_LETTERS))
    distinct, columns = np.unique(codes, return_inverse=True)
    entries = np.ones(len(starts)), (owners[starts], columns)
    runs = sparse.csr_array(entries, shape=(len(words), len(distinct) + 1)).sign()
    is_shared = runs.sum(axis=0) > 1
    is_shared[-1] = True  # A matrix needs a column.
    return canonical(runs[:, is_shared])
