"""What is known of the words of each side, from their pairs and from a corpus."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy import sparse

from wortfeld.base.arrays import Csr, Floats, Ints
from wortfeld.base.runtime import beside
from wortfeld.corpus.corpus import ADJECTIVE, NOUN, OTHER, VERB, Corpus
from wortfeld.numeric.counts import Counts
from wortfeld.numeric.sparse import canonical
from wortfeld.space.genres import genre_shares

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
    genres: dict[str, Floats] = field(default_factory=dict)
    """For each table of a large corpus: columns x genres."""
    are_nouns: bool = False
    pretrained: Floats | None = None


def from_pairs(words: list[str], pairs: Csr, *, are_nouns: bool = False) -> Evidence:
    # Where a table has shares and no counts, the smallest stands for one occurrence.
    pairs = pairs / max(pairs.data.min(initial=1), 1e-9)
    return Evidence(words, pairs.sum(axis=1), {"partners": pairs}, are_nouns=are_nouns)


def relations(corpus: Corpus) -> list[Csr]:
    """What a corpus shows whichever words are kept: each kind of link, and then predications."""
    return corpus.word_pairs(*_LINKS, "predication")


def of_both_sides(counts: Counts, corpus: Corpus | None, related: list[Csr]) -> list[Evidence]:
    """`counts` may hold words of tables too. The corpus's `relations` are used up."""
    pairs = counts.matrix
    sides = [
        from_pairs(counts.rows, pairs),
        from_pairs(counts.columns, pairs.T.tocsr(), are_nouns=True),
    ]
    if corpus is not None:
        numbers = [corpus.numbers(counts.rows, ADJECTIVE), corpus.numbers(counts.columns, NOUN)]
        selections = [_selection(words, corpus) for words in numbers]
        columns = _Columns.of(corpus)

        def add_others() -> None:
            _add_relations(sides, selections, columns.verbs, corpus, related)
            related.clear()
            _add_genres(sides, numbers, columns, corpus)

        with beside(add_others) as others:
            _add_windows(sides, numbers, columns, corpus)
            others()
    return sides


class _Columns(NamedTuple):
    """The corpus's words that serve as contexts."""

    verbs: Ints
    neighbours: Ints
    topics: Ints

    @classmethod
    def of(cls, corpus: Corpus) -> "_Columns":
        content = [NOUN, VERB, ADJECTIVE]
        neighbours, topics = corpus.words_of([*content, OTHER]), corpus.words_of(content)
        return cls(corpus.words_of([VERB]), neighbours[:_FEATURES], topics[:_FEATURES])


def _add_genres(
    sides: list[Evidence], numbers: list[Ints], columns: _Columns, corpus: Corpus
) -> None:
    (adjectives, nouns), sided = sides, np.repeat(columns.neighbours, 2)
    lists = [np.concatenate([numbers[1], columns.verbs]), numbers[0], sided, columns.topics]
    shares = genre_shares(corpus, np.concatenate(lists))
    if shares is not None:
        ends = np.cumsum([len(words) for words in lists])
        of_adjectives, of_nouns, neighbours, topic = np.split(shares, ends[:-1])
        adjectives.genres = {"partners": of_adjectives, "neighbours": neighbours, "topic": topic}
        nouns.genres = {"partners": of_nouns, "neighbours": neighbours}


def _add_relations(
    sides: list[Evidence], selections: list[Csr], verbs: Ints, corpus: Corpus, related: list[Csr]
) -> None:
    *linked, predicated = related
    for relation, pairs in zip(_LINKS, linked, strict=True):
        for side, words in zip(sides, selections, strict=True):
            among = words @ pairs @ words.T
            side.links[relation] = canonical(among + among.T)
    for side, words in zip(sides, selections, strict=True):
        side.frequencies = np.maximum(side.frequencies, words @ corpus.frequencies)
    (adjectives, nouns), predicates = sides, selections[0] @ predicated
    subjects = predicates @ selections[1].T
    with_verbs = [adjectives.tables["partners"] + subjects, predicates[:, verbs]]
    adjectives.tables["partners"] = canonical(sparse.hstack(with_verbs, format="csr"))
    nouns.tables["partners"] = canonical(nouns.tables["partners"] + subjects.T)


def _add_windows(
    sides: list[Evidence], numbers: list[Ints], columns: _Columns, corpus: Corpus
) -> None:
    """Nouns get no topic: their classes are no better for it, and they are many."""
    both = _windows(
        corpus, np.concatenate(numbers), _NEIGHBOUR_WINDOWS, columns.neighbours, sided=True
    )
    (adjectives, nouns), first_noun = sides, len(numbers[0])
    adjectives.tables["neighbours"] = both[:first_noun]
    nouns.tables["neighbours"] = both[first_noun:]
    del both  # It would otherwise last through the next count.
    adjectives.tables["topic"] = _windows(
        corpus, numbers[0], _TOPIC_WINDOWS, columns.topics, sided=False
    )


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
