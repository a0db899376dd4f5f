"""What is known of the words of each side, from their pairs and from a corpus."""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from wortfeld.base.arrays import Csr, Floats, Ints
from wortfeld.base.runtime import beside
from wortfeld.corpus.corpus import ADJECTIVE, NOUN, OTHER, VERB, Corpus
from wortfeld.numeric.counts import Counts
from wortfeld.numeric.sparse import canonical

_LINKS = ("coordination", "disjunction")
_OCCURRENCES = 500
"""So many of a word's occurrences show its contexts well enough."""
_NEIGHBOUR_WINDOWS = (1, 3)
_TOPIC_WINDOWS = (2, 7)
_FEATURES = 10_000


@dataclass
class Evidence:
    """Each table has a row for each word."""

    words: list[str]
    """Empty for a matrix whose rows have no names."""
    frequencies: Floats
    tables: dict[str, Csr]
    """Counts of `partners`, and from a corpus of `neighbours` and of an adjective's `topic`."""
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
        selections = [_selection(words, corpus) for words in numbers]
        with beside(lambda: _add_relations(sides, selections, corpus)) as relations:
            _add_windows(sides, numbers, corpus)
            relations()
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
    """Nouns get no topic: their classes are no better for it, and they are many."""
    content = [NOUN, VERB, ADJECTIVE]
    neighbours = corpus.words_of([*content, OTHER])[:_FEATURES]
    both = _windows(corpus, np.concatenate(numbers), _NEIGHBOUR_WINDOWS, neighbours, sided=True)
    (adjectives, nouns), first_noun = sides, len(numbers[0])
    adjectives.tables["neighbours"] = both[:first_noun]
    nouns.tables["neighbours"] = both[first_noun:]
    del both  # It would otherwise last through the next count.
    topics = corpus.words_of(content)[:_FEATURES]
    adjectives.tables["topic"] = _windows(corpus, numbers[0], _TOPIC_WINDOWS, topics, sided=False)


def _windows(
    corpus: Corpus, words: Ints, sizes: tuple[int, ...], features: Ints, *, sided: bool
) -> Csr:
    """A word that the corpus lacks gets an empty row."""
    counts = corpus.windows(
        sizes, features, words[words >= 0], sided=sided, most=_OCCURRENCES
    ).counts
    offsets = counts.indptr[np.cumsum([0, *(words >= 0)])]
    entries = counts.data.astype(np.float32), counts.indices, offsets
    return sparse.csr_array(entries, shape=(len(words), counts.shape[1]))


def _selection(numbers: Ints, corpus: Corpus) -> Csr:
    """These words x all of the corpus."""
    rows = np.flatnonzero(numbers >= 0)
    entries = np.ones(len(rows)), (rows, numbers[rows])
    return sparse.csr_array(entries, shape=(len(numbers), len(corpus.pos)))
