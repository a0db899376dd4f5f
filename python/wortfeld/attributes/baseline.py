"""The paper's baseline: word2vec, k-means, and the gap statistic to choose k."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Unpack

import numpy as np

from wortfeld.attributes.model import SIDES
from wortfeld.attributes.thinning import thinned_counts
from wortfeld.base.arrays import Floats, Ints
from wortfeld.base.errors import InputError, import_extra, require_choice
from wortfeld.base.keywords import keywords
from wortfeld.base.options import require_whole
from wortfeld.base.runtime import log, steps, thread_count
from wortfeld.corpus.corpus import ADJECTIVE, NOUN, Corpus
from wortfeld.corpus.indexing import index
from wortfeld.corpus.reading import Reading, TextKeywords
from wortfeld.io.paths import StrPath
from wortfeld.io.tables.table import Table
from wortfeld.numeric.vectors import unit, write_word2vec

CLASS_COUNTS = tuple(range(40, 301, 10))
MIN_FREQUENCY = 20
_GAP_COLUMNS = ("k", "gap", "error", "criterion")
_REFERENCES = 5
_EPOCHS = 5
_LONGEST_TEXT = 10_000
"""gensim silently drops what comes after so many tokens of one text."""


@dataclass(frozen=True, repr=False, eq=False)
class Baseline:
    words: list[str]
    vectors: Floats
    labels: Ints
    gaps: Table
    """`k gap error criterion`. The chosen k is the first whose criterion is not negative."""

    def classes(self) -> Table:
        order = np.argsort(self.labels, kind="stable").tolist()
        return Table(
            {"word": [self.words[w] for w in order], "class": (self.labels[order] + 1).tolist()}
        )

    def write_vectors(self, path: StrPath) -> None:
        write_word2vec(path, self.words, self.vectors)

    def __repr__(self) -> str:
        return f"<Baseline of {len(self.words):,} words in {self.labels.max() + 1} classes>"


@keywords(Reading)
def baseline(
    inputs: Any,
    *,
    side: str = "adjectives",
    classes: int | None = None,
    repeatable: bool = True,
    seed: int = 0,
    **reading: Unpack[TextKeywords],
) -> Baseline:
    """Cluster the words that `cluster` keeps by their word2vec vectors.

    `classes` fixes k. gensim repeats its result only on one thread; `repeatable=False` uses all.
    """
    require_choice("the side", side, SIDES)
    require_whole(seed=seed)
    import_extra("gensim", "baseline")
    corpus = index(inputs, **reading)
    return from_vectors(corpus, train(corpus, seed, repeatable), side, classes, seed)


def train(corpus: Corpus, seed: int, repeatable: bool) -> Any:
    """CBOW over lemmas with their part of speech, keyed by word number."""
    frequent = np.flatnonzero(corpus.frequencies >= MIN_FREQUENCY)
    if not np.isin(corpus.pos[frequent], [ADJECTIVE, NOUN]).any():
        raise InputError(
            f"no adjective or noun occurs {MIN_FREQUENCY} times; the corpus is too small"
        )
    model = import_extra("gensim.models", "baseline").Word2Vec(
        vector_size=300, window=6, min_count=MIN_FREQUENCY, sg=0, seed=seed,
        workers=1 if repeatable else thread_count(),
    )  # fmt: skip
    # gensim passes over all rare words alike, so they need no keys of their own.
    keys = np.full(len(corpus.pos), "rare", dtype=object)
    keys[frequent] = [f"w{word}" for word in frequent.tolist()]
    model.build_vocab_from_freq(
        dict(zip(keys[frequent], corpus.frequencies[frequent].tolist(), strict=True))
    )

    def texts() -> Iterator[list[str]]:
        for words in corpus.paragraphs():
            for start in range(0, len(words), _LONGEST_TEXT):
                yield keys[words[start : start + _LONGEST_TEXT]].tolist()

    rates = np.linspace(model.alpha, model.min_alpha, _EPOCHS + 1)
    for epoch in steps(range(_EPOCHS), "training word2vec"):
        model.train(
            texts(),
            total_words=corpus.n_words,
            epochs=1,
            start_alpha=rates[epoch],
            end_alpha=rates[epoch + 1],
        )
    return model.wv


def from_vectors(
    corpus: Corpus, trained: Any, side: str, classes: int | None, seed: int
) -> Baseline:
    nouns = set(thinned_counts(corpus.pairs(), None, None)[0].columns if side == "nouns" else [])
    numbers = corpus.words_of([ADJECTIVE if side == "adjectives" else NOUN], MIN_FREQUENCY)
    words = {
        lemma: word
        for lemma, word in zip(corpus.lemmas(numbers), numbers, strict=True)
        if (lemma in nouns if side == "nouns" else lemma[:1].isalpha())
    }
    if len(words) < max(classes or 0, 3):
        raise InputError(f"only {len(words)} {side} occur {MIN_FREQUENCY} times; that is too few")
    # Lengths tell frequency rather than meaning, and would lead k-means astray.
    vectors = unit(trained[[f"w{word}" for word in words.values()]])
    tried = [k for k in CLASS_COUNTS if 2 * k <= len(words)] or [max(2, len(words) // 4)]
    gaps = gap_statistic(vectors, [] if classes else tried, seed)
    if classes is None:
        passing = (
            row["k"] for row in gaps if row["criterion"] is not None and row["criterion"] >= 0
        )
        classes = next(passing, tried[-1])
        log.info("the gap statistic chooses %d classes", classes)
    return Baseline(list(words), vectors, _k_means(vectors, classes, seed, starts=5).labels_, gaps)


def gap_statistic(vectors: Floats, class_counts: Sequence[int], seed: int) -> Table:
    """Tibshirani, Walther & Hastie (2001), with references uniform in the principal axes' box."""
    if not class_counts:
        return Table.from_rows(_GAP_COLUMNS, [])
    centred = vectors - vectors.mean(axis=0)
    rotated = centred @ np.linalg.svd(centred, full_matrices=False)[2].T
    random = np.random.Generator(np.random.PCG64(seed))
    box = rotated.min(axis=0), rotated.max(axis=0), rotated.shape
    samples = [rotated, *(random.uniform(*box).astype(np.float32) for _ in range(_REFERENCES))]
    found = []
    for k in steps(class_counts, "choosing the number of classes"):
        observed, *references = (_k_means(sample, k, seed, starts=1).inertia_ for sample in samples)
        found.append((k, *gap(observed, references)))
    criteria = [a[1] - (b[1] - b[2]) for a, b in pairwise(found)]
    rows = ((*row, criterion) for row, criterion in zip(found, [*criteria, None], strict=False))
    return Table.from_rows(_GAP_COLUMNS, rows)


def gap(observed: float, references: Sequence[float]) -> tuple[float, float]:
    """The gap between dispersions, and its error. It is the mean of logs, not the log of a mean."""
    logs = np.log(references)
    error = logs.std() * np.sqrt(1 + 1 / len(logs))
    return float(logs.mean() - np.log(max(observed, 1e-12))), float(error)


def _k_means(vectors: Floats, k: int, seed: int, starts: int) -> Any:
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    # On several threads, scikit-learn sums in the order of arrival.
    with threadpool_limits(1):
        return KMeans(k, n_init=starts, random_state=seed).fit(vectors)
