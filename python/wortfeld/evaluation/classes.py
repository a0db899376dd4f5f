"""How well classes agree with gold classes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from wortfeld.base.arrays import Csr, Floats, Ints
from wortfeld.base.errors import InputError
from wortfeld.evaluation.intervals import interval, resample_counts

Classes = Mapping[str, Sequence[str]]


def evaluate_classes(found: Classes, gold: Classes, resamples: int, seed: int) -> dict[str, Any]:
    """B-cubed takes all of a word's classes; the other measures take its first."""
    words = sorted(found.keys() & gold.keys())
    sizes = Counter(name for names in found.values() for name in names)
    if len(words) < 2:
        raise InputError(
            f"only {len(words)} of the {len(gold)} gold words are in the result; "
            "check the side and the language"
        )
    ours, theirs = (_Memberships([classes[word] for word in words]) for classes in (found, gold))
    agreement = _Agreement(ours, theirs)
    measures = agreement.measures(np.ones(len(words)))
    samples = [
        agreement.measures(counts) for counts in resample_counts(len(words), resamples, seed)
    ]
    return {
        **measures,
        **mate_measures(found, gold),
        "items": len(words),
        "coverage": len(words) / len(gold),
        "singleton_share": float(np.mean([sizes[found[word][0]] == 1 for word in words])),
        "intervals": {
            name: interval([s[name] for s in samples], centre=value)
            for name, value in measures.items()
        },
    }


def mate_measures(found: Classes, gold: Classes) -> dict[str, float | None]:
    """How many of a word's classmates are its mates in the gold data too, and the reverse.

    They are means over the gold words, which suits sets of synonyms. A word that has no classmate
    among them has a recall of 0 and no precision.
    """
    ours, theirs = (
        _Memberships([classes.get(word) or [no_class(word)] for word in gold]).mates()
        for classes in (found, gold)
    )
    shared = ours.multiply(theirs).sum(axis=1)
    precision, recall = (
        float(np.mean(shared[sizes > 0] / sizes[sizes > 0])) if sizes.any() else None
        for sizes in (ours.sum(axis=1), theirs.sum(axis=1))
    )
    both = 2 * precision * recall / (precision + recall) if precision and recall else 0.0
    return {"mate_precision": precision, "mate_recall": recall, "mate_f": both}


def no_class(word: str) -> str:
    """A word that has no class counts as alone in one."""
    return f"\0{word}"


def rand_index(ours: Sequence[Any], theirs: Sequence[Any]) -> float:
    """Adjusted, for two lists of labels."""
    sides = ours, theirs, list(zip(ours, theirs, strict=True))
    sizes = [np.array(list(Counter(labels).values())) for labels in sides]
    return _rand_indexes(sizes, np.ones(len(ours)))[0]


class _Memberships:
    def __init__(self, classes: Sequence[Sequence[str]]) -> None:
        number: dict[str, int] = {}
        entries = [
            (at, number.setdefault(name, len(number)))
            for at, names in enumerate(classes)
            for name in names
        ]
        self.main: Ints = np.array([number[names[0]] for names in classes])
        self.matrix: Csr = sparse.csr_array((np.ones(len(entries)), tuple(np.array(entries).T)))

    def mates(self) -> Csr:
        """Words x words, with a one for two that share a class."""
        shared = (self.matrix @ self.matrix.T).sign()
        return shared - sparse.eye_array(shared.shape[0])


class _Agreement:
    """The measures for a sample in which each word is drawn some number of times.

    Two draws of one word are no pair: they would agree whatever the classes.
    """

    def __init__(self, ours: _Memberships, theirs: _Memberships) -> None:
        cells = np.unique(ours.main * (theirs.main.max() + 1) + theirs.main, return_inverse=True)[1]
        self._partitions = ours.main, theirs.main, cells
        # Words with the same classes on both sides are alike, which keeps the pair tables small.
        both = sparse.hstack([ours.matrix, theirs.matrix], format="csr")
        kinds: dict[bytes, int] = {}
        keys = (
            both.indices[start:end].tobytes()
            for start, end in zip(both.indptr, both.indptr[1:], strict=False)
        )
        self._kinds = np.array([kinds.setdefault(key, len(kinds)) for key in keys])
        first = np.unique(self._kinds, return_index=True)[1]
        self._shared = [(side.matrix[first] @ side.matrix[first].T) for side in (ours, theirs)]
        common = self._shared[0].minimum(self._shared[1])
        self._correct = [common.multiply(shared.power(-1)) for shared in self._shared]
        self._related = [shared.sign() for shared in self._shared]

    def measures(self, counts: Floats) -> dict[str, float]:
        sizes = [np.bincount(labels, counts) for labels in self._partitions]
        precision, recall = self._bcubed(np.bincount(self._kinds, counts))
        ari, ri = _rand_indexes(sizes, counts)
        return {
            "ari": ari,
            "ri": ri,
            "v_measure": _v_measure(sizes),
            "bcubed": 2 * precision * recall / (precision + recall),
            "bcubed_precision": precision,
            "bcubed_recall": recall,
        }

    def _bcubed(self, counts: Any) -> list[float]:
        """Extended B-cubed (Amigó et al. 2009), which for hard classes is plain B-cubed."""
        return [
            float(np.average((correct @ counts) / np.maximum(related @ counts, 1), weights=counts))
            for correct, related in zip(self._correct, self._related, strict=True)
        ]


def _rand_indexes(sizes: Sequence[Any], counts: Floats) -> tuple[float, float]:
    def pairs_within(groups: Any) -> float:
        """Without those of two draws of one word."""
        return float((groups**2).sum() - (counts**2).sum()) / 2

    ours, theirs, both = map(pairs_within, sizes)
    pairs = pairs_within(counts.sum())
    if ours == theirs == both:
        return 1.0, 1.0
    chance = ours * theirs / pairs
    return (both - chance) / ((ours + theirs) / 2 - chance), 1 - (ours + theirs - 2 * both) / pairs


def _v_measure(sizes: Sequence[Any]) -> float:
    shares = (n[n > 0] / n.sum() for n in sizes)
    ours, theirs, joint = (-float((p * np.log(p)).sum()) for p in shares)
    return 2 * (ours + theirs - joint) / (ours + theirs) if ours + theirs else 1.0
