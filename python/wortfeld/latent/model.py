"""Latent Semantic Classes of any weighted pair table, as Schmid's LSC program offers them."""

import os
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np

from wortfeld.base.arrays import Floats
from wortfeld.base.errors import InputError
from wortfeld.base.keywords import keywords
from wortfeld.base.options import made_of
from wortfeld.io import schemas
from wortfeld.io.files import FileKeywords, FileOptions, TextFile
from wortfeld.io.paths import StrPath
from wortfeld.io.saving import opened_model, save_model, saved_numbers, saved_words
from wortfeld.io.tables.layout import Layout
from wortfeld.io.tables.parsing import as_table, read_columns, read_layout
from wortfeld.io.tables.table import Table
from wortfeld.numeric.counts import Counts, numbered
from wortfeld.numeric.kernels import Lsc, LscFit
from wortfeld.numeric.sparse import largest, per_entry

_DISTRIBUTIONS = ("classes", "targets", "features")


@dataclass(frozen=True, repr=False, eq=False)
class LscModel:
    """`fit` holds p(c), p(t|c) and p(f|c), whose rows are `targets` and `features`."""

    targets: list[str]
    features: list[str]
    fit: LscFit
    settings: dict[str, Any]

    def classes(self, words: int = 10) -> Table:
        """Each class with its probability and its likeliest targets and features."""

        def listed(names: list[str], distribution: Floats) -> list[str]:
            # What is left at the floor of the distribution is not in the class.
            best = (largest(np.where(p > 1e-6 * p.max(), p, 0), words) for p in distribution.T)
            return [", ".join(names[at] for at in found) for found in best]

        return Table(
            {
                "class": range(1, len(self.fit.classes) + 1),
                "probability": self.fit.classes.tolist(),
                "targets": listed(self.targets, self.fit.targets),
                "features": listed(self.features, self.fit.features),
            }
        )

    def distributions(self, least: float = 1e-9) -> Table:
        """All three as `class side word probability`, without what is less likely than `least`."""
        parts: list[tuple[str, list[Any], Floats]] = [
            ("class", [None], self.fit.classes[None]),
            ("target", self.targets, self.fit.targets),
            ("feature", self.features, self.fit.features),
        ]
        table = Table({name: [] for name in ("class", "side", "word", "probability")})
        for side, words, distributions in parts:
            for number, p in enumerate(distributions.T, start=1):
                kept = np.flatnonzero(p >= (0 if side == "class" else least)).tolist()
                table["class"].extend([number] * len(kept))
                table["side"].extend([side] * len(kept))
                table["word"].extend(map(words.__getitem__, kept))
                table["probability"].extend(p[kept].tolist())
        return table

    def probabilities(self, targets: list[str], features: list[str]) -> Floats:
        """p(t, f) for each pair; NaN where a word is unknown."""
        rows, columns = numbered(targets, self.targets), numbered(features, self.features)
        joint = np.zeros(len(rows))
        for size, p_target, p_feature in zip(
            self.fit.classes, self.fit.targets.T, self.fit.features.T, strict=True
        ):
            joint += float(size) * p_target[rows].astype(np.float64) * p_feature[columns]
        return np.where((rows >= 0) & (columns >= 0), joint, np.nan)

    @keywords(FileOptions)
    def perplexity(self, table: Any = None, **reading: Unpack[FileKeywords]) -> dict[str, float]:
        """Of the pairs that were fitted, or of another table's. Unknown words lower `coverage`."""
        if table is None:
            return {"perplexity": float(np.exp(-self.fit.log_likelihoods[-1])), "coverage": 1.0}
        counts = read_weights(table, FileOptions(**reading))
        matrix, rows = counts.matrix, np.array(counts.rows, dtype=object)
        joint = self.probabilities(
            per_entry(matrix, rows).tolist(), [counts.columns[c] for c in matrix.indices]
        )
        if not (known := np.isfinite(joint)).any():
            raise InputError("the model knows no pair of the test table")
        entropy = -np.average(np.log(joint[known]), weights=matrix.data[known])
        return {
            "perplexity": float(np.exp(entropy)),
            "coverage": float(matrix.data[known].sum() / matrix.sum()),
        }

    @keywords(FileOptions)
    def disambiguate(self, triples: Any, **reading: Unpack[FileKeywords]) -> dict[str, float]:
        """On rows `v n v'`: how often p(n|v) exceeds p(n|v'). A tie counts half."""
        table = read_triples(triples, FileOptions(**reading))
        marginals = (self.fit.targets.astype(np.float64) * self.fit.classes).sum(axis=1)
        seen, other = (
            self.probabilities(table[role], table["feature"])
            / marginals[numbered(table[role], self.targets)]
            for role in ("word", "other")
        )
        if not (known := np.isfinite(seen + other)).any():
            raise InputError("the model knows the words of no test triple")
        wins = np.where(np.isclose(seen, other, rtol=1e-6, atol=0), 0.5, seen > other)[known]
        return {"accuracy": float(wins.mean()), "items": len(wins), "coverage": float(known.mean())}

    def __repr__(self) -> str:
        iterations = len(self.fit.log_likelihoods) - 1
        return (
            f"{len(self.fit.classes)} classes of {len(self.targets):,} targets "
            f"and {len(self.features):,} features, "
            f"{'converged' if self.fit.converged else 'stopped'} after {iterations} iterations "
            f"at perplexity {self.perplexity()['perplexity']:,.1f}"
        )

    def _repr_html_(self) -> str:
        return self.classes()._repr_html_()

    def save(self, path: StrPath) -> None:
        facts = {"targets": self.targets, "features": self.features, "settings": self.settings}
        progress = {"log_likelihoods": self.fit.log_likelihoods, "converged": self.fit.converged}
        save_model(
            path,
            "lsc",
            facts | progress,
            {name: getattr(self.fit, name) for name in _DISTRIBUTIONS},
        )

    @classmethod
    def load(cls, path: StrPath) -> "LscModel":
        with opened_model(path, "lsc") as (facts, arrays):
            words = [saved_words(facts[side]) for side in ("targets", "features")]
            classes = saved_numbers(arrays["classes"], "f")
            targets, features = (saved_numbers(arrays[s], "f", 2) for s in ("targets", "features"))
            likelihoods = [float(value) for value in facts["log_likelihoods"]]
            shapes = [(len(side), len(classes)) for side in words]
            if [targets.shape, features.shape] != shapes or not likelihoods:
                raise ValueError("the distributions do not fit the words")
            fit = LscFit(classes, targets, features, likelihoods, facts["converged"])
            return cls(words[0], words[1], fit, facts["settings"])


class LscKeywords(FileKeywords, total=False):
    iterations: int
    tolerance: float
    restarts: int
    seed: int


@keywords(Lsc, FileOptions)
def lsc(table: Any, classes: int = Lsc.classes, **options: Unpack[LscKeywords]) -> LscModel:
    """Fit `classes` latent classes to a table `target feature count`, or to Schmid's format."""
    settings = made_of(Lsc, options, classes=classes)
    counts = read_weights(table, reading := made_of(FileOptions, options))
    reading.refuse_unused()
    return LscModel(counts.rows, counts.columns, settings.fit(counts.matrix), vars(settings))


def read_triples(given: Any, reading: FileOptions) -> Table:
    return as_table(given, schemas.TRIPLES, reading.for_own_tables())


def read_weights(given: Any, reading: FileOptions) -> Counts:
    """Without the marginals that `cooccurrences` adds, which are no pairs."""
    counts = _as_counts(given, reading)
    if "*" not in counts.rows or "*" not in counts.columns:
        return counts
    rows, columns = ([w for w in words if w != "*"] for words in (counts.rows, counts.columns))
    return counts.restricted(rows, columns).thinned(0)


def _as_counts(given: Any, reading: FileOptions) -> Counts:
    if isinstance(given, Counts):
        return given
    if not isinstance(given, str | os.PathLike):
        table = as_table(given, schemas.COOCCURRENCES, reading)
        return Counts.from_rows(zip(table["target"], table["feature"], table["count"], strict=True))
    file = TextFile.at(given, reading)
    first_line = (head := file.head()).partition("\n")[0].strip()
    if first_line == "2":
        delimiter, roles = "\t" if "\t" in head else " ", {"count": 0, "target": 1, "feature": 2}
        columns = read_layout(file, Layout(delimiter, 2, 3, roles, None), reading)
    elif first_line.isdecimal():
        raise InputError(
            f"{file.name}, line 1: only pairs can be fitted, not tuples of {first_line}"
        )
    else:
        columns = read_columns(file, schemas.COOCCURRENCES, reading)
    counts = Counts.from_codes(
        columns.words("target"), columns.words("feature"), columns.numbers("count", "weight")
    )
    if not counts.matrix.nnz:
        raise InputError(f"{file.name} has no pair with a weight above 0")
    return counts
