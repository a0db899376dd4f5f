"""What is known of the words of each side, from their pairs and from a corpus."""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from wortfeld.base.arrays import Csr, Floats, Ints
from wortfeld.corpus.corpus import ADJECTIVE, NOUN, OTHER, VERB, Corpus
from wortfeld.numeric.counts import Counts
from wortfeld.numeric.sparse import canonical

_LINKS = ("coordination", "disjunction")
_OCCURRENCES = 500
"""So many of a word's occurrences show its contexts well enough."""
_NEIGHBOUR_WINDOWS = (1, 3)
_NEIGHBOUR_FEATURES = 10_000
_TOPIC_WINDOW = 7
_TOPIC_FEATURES = 5000


@dataclass
class Evidence:
    """Each table has a row for each word."""

    words: list[str]
    """Empty for a matrix whose rows have no names."""
    frequencies: Floats
    tables: dict[str, Csr]
    """Counts of `partners`, and from a corpus of `neighbours` and of the `topic`."""
    links: dict[str, Csr] = field(default_factory=dict)
    """Words x words: how often two stand in a `coordination` or a `disjunction`."""
    are_nouns: bool = False
    pretrained: Floats | None = None


def from_pairs(words: list[str], pairs: Csr) -> Evidence:
    # Where a table has shares and no counts, the smallest stands for one occurrence.
    pairs = pairs / max(pairs.data.min(initial=1), 1e-9)
    return Evidence(words, pairs.sum(axis=1), {"partners": pairs})


def of_both_sides(counts: Counts, corpus: Corpus | None) -> list[Evidence]:
    """`counts` may hold words of tables too."""
    pairs = counts.matrix
    sides = [from_pairs(counts.rows, pairs), from_pairs(counts.columns, pairs.T.tocsr())]
    sides[1].are_nouns = True
    if corpus is not None:
        numbers = [corpus.numbers(counts.rows, ADJECTIVE), corpus.numbers(counts.columns, NOUN)]
        _add_relations(sides, [_selection(words, corpus) for words in numbers], corpus)
        _add_windows(sides, numbers, corpus)
    return sides


def _add_relations(sides: list[Evidence], selections: list[Csr], corpus: Corpus) -> None:
    *linked, predicated = corpus.word_pairs(*_LINKS, "predication")
    for relation, pairs in zip(_LINKS, linked, strict=True):
        for side, words in zip(sides, selections, strict=True):
            among = words @ pairs @ words.T
            side.links[relation] = canonical(among + among.T)
    for side, words in zip(sides, selections, strict=True):
        side.frequencies = np.maximum(side.frequencies, words @ corpus.frequencies)
    (adjectives, nouns), predicates = sides, selections[0] @ predicated
    subjects, verbs = predicates @ selections[1].T, predicates[:, corpus.words_of([VERB])]
    with_verbs = [adjectives.tables["partners"] + subjects, verbs]
    adjectives.tables["partners"] = canonical(sparse.hstack(with_verbs, format="csr"))
    nouns.tables["partners"] = canonical(nouns.tables["partners"] + subjects.T)


def _add_windows(sides: list[Evidence], numbers: list[Ints], corpus: Corpus) -> None:
    attested = np.concatenate([words[words >= 0] for words in numbers])
    content = [NOUN, VERB, ADJECTIVE]
    for name, sizes, features in (
        (
            "neighbours",
            _NEIGHBOUR_WINDOWS,
            corpus.words_of([*content, OTHER])[:_NEIGHBOUR_FEATURES],
        ),
        ("topic", [_TOPIC_WINDOW], corpus.words_of(content)[:_TOPIC_FEATURES]),
    ):
        is_sided = name == "neighbours"
        counts = corpus.windows(sizes, features, attested, sided=is_sided, most=_OCCURRENCES).counts
        start = 0
        for side, words in zip(sides, numbers, strict=True):
            offsets = counts.indptr[start + np.cumsum([0, *(words >= 0)])]
            span = slice(offsets[0], offsets[-1])
            own = counts.data[span].astype(np.float32), counts.indices[span], offsets - offsets[0]
            side.tables[name] = sparse.csr_array(own, shape=(len(words), counts.shape[1]))
            start += (words >= 0).sum()
        del counts  # It would otherwise last through the next count.


def _selection(numbers: Ints, corpus: Corpus) -> Csr:
    """These words x all of the corpus."""
    rows = np.flatnonzero(numbers >= 0)
    entries = np.ones(len(rows)), (rows, numbers[rows])
    return sparse.csr_array(entries, shape=(len(numbers), len(corpus.pos)))
