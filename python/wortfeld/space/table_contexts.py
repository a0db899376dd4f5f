"""Contexts as a table `target feature count`.

A word may carry its part of speech, as in `Essen/noun`. Rows with `*` keep what a table of a few
targets would lose: `target * n` is a target's frequency, `* feature n` the rest of a feature's
total over the corpus, and `* * n` the size of the corpus.
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from scipy import sparse

from wortfeld.base.arrays import Csr, Floats
from wortfeld.corpus.corpus import POS_NAMES
from wortfeld.languages.spelling import Spelling
from wortfeld.numeric.counts import Counts
from wortfeld.numeric.sparse import canonical, ones_at, row_runs, stacked
from wortfeld.space.contexts import Contexts, Features, Rows, Target, Window

_REST = "*"


def as_counts(targets: Sequence[Target], rows: Rows, n_words: float) -> Counts:
    """The rows with their marginals as a last column and a last row."""
    own, rest = counts_in_parts([(targets, rows)], n_words)
    parts = itertools.chain((run for _, run in row_runs(own.matrix)), [rest.matrix])
    matrix = stacked(parts, own.matrix.nnz + rest.matrix.nnz, len(own.columns))
    return Counts(matrix, own.rows + rest.rows, own.columns)


def counts_in_parts(
    parts: Iterable[tuple[Sequence[Target], Rows]], n_words: float
) -> Iterator[Counts]:
    """Each part's rows with their frequencies, and last the row that completes the features'."""
    rest: Floats = np.zeros(0)
    columns: list[str] = []
    for targets, rows in parts:
        if not columns:
            rest = rows.features.totals
            columns = [*map(label, rows.features.lemmas, rows.features.pos), _REST]
        rest = rest - rows.counts.sum(axis=0)
        runs = (
            sparse.hstack([run, canonical(rows.frequencies[span, None])])
            for span, run in row_runs(rows.counts)
        )
        matrix = stacked(runs, rows.counts.nnz + len(targets), len(columns))
        del rows, runs
        yield Counts(matrix, [label(target.text, target.pos) for target in targets], columns)
        del matrix  # It would otherwise last through the next count.
    yield Counts(canonical(np.append(rest.clip(0), n_words)[None]), [_REST], columns)


def label(lemma: str, pos: str | None) -> str:
    return f"{lemma}/{pos}" if pos else lemma


def _parsed(labels: Sequence[str], spelling: Spelling) -> list[Target]:
    parts = [label.rpartition("/") for label in labels]
    words = [
        (lemma, pos) if lemma and pos in POS_NAMES else (lemma + slash + pos, None)
        for lemma, slash, pos in parts
    ]
    return list(
        map(Target, spelling.normalise([lemma for lemma, _ in words]), (pos for _, pos in words))
    )


class TableContexts(Contexts):
    """The table fixed its window, so of a `Window` only the choice of features applies."""

    absence = "is not in the table"

    def __init__(self, counts: Counts, spelling: Spelling) -> None:
        self.spelling = spelling
        counts = counts.restricted(
            *([w for w in words if w != _REST] + [_REST] for words in (counts.rows, counts.columns))
        )
        matrix, frequencies = counts.matrix[:-1, :-1], counts.matrix[:-1, [-1]].toarray().ravel()
        totals = counts.matrix.sum(axis=0)[:-1]
        order = np.argsort(-totals, kind="stable")
        self._frequencies = np.where(frequencies > 0, frequencies, matrix.sum(axis=1))
        self.n_words = counts.matrix[-1, -1] or self._frequencies.sum()
        self._matrix = canonical(matrix[:, order])
        self._targets = _parsed(counts.rows[:-1], spelling)
        features = _parsed([counts.columns[at] for at in order], spelling)
        self._features = Features(
            [f.text for f in features], [f.pos for f in features], totals[order]
        )
        self.has_parts_of_speech = any(self._features.pos)
        self._rows_of: dict[str, list[int]] = {}
        for number, target in enumerate(self._targets):
            self._rows_of.setdefault(_key(target.text), []).append(number)

    def count(self, targets: Sequence[Target], window: Window) -> Rows:
        sums = ones_at(list(map(self._find, targets)), len(self._targets))
        return self._limited(canonical(sums @ self._matrix), sums @ self._frequencies, window)

    def lexicon(self, least: float) -> dict[Target, float]:
        order = np.argsort(-self._frequencies, kind="stable").tolist()
        found = ((self._targets[at], float(self._frequencies[at])) for at in order)
        return {word: frequency for word, frequency in found if frequency >= least}

    def vocabulary(self, size: int | None, window: Window) -> tuple[list[Target], Rows]:
        order = np.argsort(-self._frequencies, kind="stable")[:size]
        return [self._targets[at] for at in order], self._limited(
            self._matrix[order], self._frequencies[order], window
        )

    def frequencies(self, lemmas: Sequence[str]) -> dict[str, dict[str, float]]:
        def by_pos(lemma: str) -> dict[str, float]:
            numbers = (
                n for n in self._rows_of.get(_key(lemma), []) if self._targets[n].text == lemma
            )
            return {self._targets[n].pos or "": float(self._frequencies[n]) for n in numbers}

        return {lemma: by_pos(lemma) for lemma in lemmas}

    def common_lemmas(self) -> list[str]:
        return [target.text for target in self._targets]

    def _find(self, target: Target) -> list[int]:
        numbers = self._rows_of.get(_key(target.text), [])
        numbers = [n for n in numbers if self._targets[n].pos == target.pos] or numbers
        return [n for n in numbers if self._targets[n].text == target.text] or numbers

    def _limited(self, counts: Csr, frequencies: Floats, window: Window) -> Rows:
        columns = slice(window.max_features)
        features = Features(
            self._features.lemmas[columns],
            self._features.pos[columns],
            self._features.totals[columns],
        )
        return Rows(counts[:, columns], frequencies, features).with_features(window.features)


def _key(text: str) -> str:
    return text.lower().replace("-", " ").replace("_", " ")
