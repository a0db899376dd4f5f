"""Single words: their contexts, vectors and neighbours."""

from dataclasses import dataclass
from itertools import chain
from operator import attrgetter, methodcaller
from typing import Any, Unpack

import numpy as np

from wortfeld.base.arrays import Csr, Floats
from wortfeld.base.errors import InputError, UnknownWordError
from wortfeld.base.keywords import keywords
from wortfeld.base.options import made_of, refuse_idle
from wortfeld.compositional.comparison import rounded
from wortfeld.compositional.item_lists import item_table
from wortfeld.compositional.items import resolve
from wortfeld.compositional.method import (
    CountingKeywords,
    Method,
    MethodKeywords,
    VectorKeywords,
    open_contexts,
)
from wortfeld.compositional.weighted import Request, Requests
from wortfeld.corpus.reading import Reading
from wortfeld.io import schemas
from wortfeld.io.paths import StrPath
from wortfeld.io.tables import writing
from wortfeld.io.tables.parsing import as_table
from wortfeld.io.tables.table import Table
from wortfeld.numeric.counts import Counts
from wortfeld.numeric.sparse import row_runs, unit_rows
from wortfeld.numeric.vectors import write_word2vec
from wortfeld.space.contexts import Contexts, Rows, Target, Window
from wortfeld.space.neighbours import VOCABULARY, Neighbourhood, nearest_words
from wortfeld.space.table_contexts import as_counts, counts_in_parts, label

_NEIGHBOURS = 20


@dataclass(frozen=True, eq=False)
class WordVectors:
    words: list[str]
    """Lemmas with their part of speech: `Essen/noun`."""
    vectors: Floats

    def write(self, path: StrPath) -> None:
        """In word2vec's text format."""
        write_word2vec(path, self.words, self.vectors)


@keywords(Method, Reading)
def cooccurrences(inputs: Any, items: Any = None, **options: Unpack[CountingKeywords]) -> Counts:
    """Window counts for items and their constituents, or for the whole vocabulary."""
    contexts, targets, window = _to_count(inputs, items, options)
    if targets is None:
        return as_counts(*contexts.vocabulary(None, window), contexts.n_words)
    return as_counts(targets, contexts.count(targets, window), contexts.n_words)


@keywords(Method, Reading)
def write_cooccurrences(
    inputs: Any,
    output: StrPath | None = None,
    *,
    items: Any = None,
    **options: Unpack[CountingKeywords],
) -> None:
    """Write `cooccurrences` as the table `target feature count`, a part of the words at a time."""
    contexts, targets, window = _to_count(inputs, items, options)
    parts = (
        contexts.vocabulary_in_parts(window)
        if targets is None
        else [(targets, contexts.count(targets, window))]
    )
    names = list(schemas.COOCCURRENCES.columns)
    # Unlike a loop's variable, `map` lets go of each part before the next is counted.
    tables = map(methodcaller("as_rows", names), counts_in_parts(parts, contexts.n_words))
    writing.write(
        writing.Rows(names, chain.from_iterable(map(attrgetter("batches"), tables))), output
    )


def _to_count(
    inputs: Any, items: Any, options: CountingKeywords
) -> tuple[Contexts, list[Target] | None, Window]:
    method, reading = made_of(Method, options, method="window"), made_of(Reading, options)
    table = None if items is None else item_table(items, reading)
    contexts = open_contexts(inputs, reading, method)
    if table is None:
        return contexts, None, method.counting
    resolved = resolve(table, contexts)
    words = [t for item in resolved for t in (item.expression, item.modifier, item.head) if t]
    # A word that is a head here and a modifier there gets one row, with the head's part of speech.
    words.sort(key=lambda word: word.pos or "")
    by_text = {word.text: Target(word.text, word.pos) for word in words}
    return contexts, list(by_text.values()), method.counting


@keywords(Method, Reading)
def word_vectors(
    inputs: Any, size: int = VOCABULARY, **options: Unpack[VectorKeywords]
) -> WordVectors:
    """The dense vectors of the `size` most frequent nouns, verbs and adjectives."""
    method = made_of(Method, options)
    contexts = open_contexts(inputs, made_of(Reading, options), method)
    known = Neighbourhood(contexts, method.counting, method.seed, size)
    return WordVectors(list(map(label, known.texts, known.pos)), known.vectors.copy())


@keywords(Method, Reading)
def similar(
    inputs: Any,
    word: str | None = None,
    *,
    pairs: Any = None,
    limit: int = _NEIGHBOURS,
    method: str = "weighted",
    **options: Unpack[MethodKeywords],
) -> Table:
    """The neighbours of `word`, or a score for each of `pairs`.

    With `method="lsc"`, a pair is compared only in the senses that both words have.
    """
    if (word is None) == (pairs is None):
        raise InputError("give either a word or a table of pairs")
    settings = made_of(Method, options, method=method)
    if word is None:
        refuse_idle("a word's neighbours", limit=limit != _NEIGHBOURS)
        return _score_pairs(inputs, pairs, settings, made_of(Reading, options))
    settings.refuse("scores", "min_occurrences", "pretrained")
    if settings.method == "lsc":
        raise InputError(
            "the method lsc compares pairs; for a word's neighbours by sense, use `senses`"
        )
    contexts = open_contexts(inputs, made_of(Reading, options), settings)
    target = named(contexts, word)
    if settings.method == "weighted":
        known = Neighbourhood(contexts, settings.counting, settings.seed)
        [nearest] = known.nearest(described(known, target)[0], target, limit)
    else:
        words, rows = contexts.vocabulary(VOCABULARY, settings.counting)
        if not (own := contexts.count([target], settings.counting)).counts.nnz:
            raise _too_rare(target)
        names = [word.text for word in words], [word.pos for word in words]
        [nearest] = nearest_words(_sparse_cosines(own, rows, settings)[None], names, target, limit)
    counts = contexts.frequencies([word.text for word in nearest])
    found = (
        (word.text, word.pos, round(cosine, 4), round(counts[word.text][word.pos or ""]))
        for word, cosine in nearest.items()
    )
    return Table.from_rows(("word", "pos", "similarity", "frequency"), found)


def named(contexts: Contexts, word: str) -> Target:
    """The lemma that a user means, with its commonest part of speech."""
    text = contexts.modern(word)
    for lemma in contexts.spelling.meanings(text):
        if by_pos := contexts.frequencies([lemma])[lemma]:
            return Target(lemma, max(by_pos, key=by_pos.__getitem__) or None)
    if not contexts.occurrences([Target(text)])[Target(text)]:
        raise UnknownWordError(word, contexts.common_lemmas(), "the corpus")
    return Target(text)


def described(known: Neighbourhood, target: Target) -> tuple[Floats, Csr]:
    if not (found := known.description(target))[0].any():
        raise _too_rare(target)
    return found


def _too_rare(target: Target) -> InputError:
    return InputError(f"{target.text} has no contexts in the corpus; it is too rare")


def _sparse_cosines(own: Rows, rows: Rows, method: Method) -> Floats:
    def weights(rows: Rows) -> Csr:
        return unit_rows(rows.weights(method.association, method.min_pair_count))

    mine = weights(own).toarray()[0]
    runs = (Rows(run, rows.frequencies[at], rows.features) for at, run in row_runs(rows.counts))
    return np.concatenate([np.zeros(0), *(weights(run) @ mine for run in runs)])


def _score_pairs(inputs: Any, pairs: Any, method: Method, reading: Reading) -> Table:
    table = as_table(pairs, schemas.WORD_PAIRS, reading)
    contexts = open_contexts(inputs, reading, method)
    first, second = (
        [Target(w) for w in contexts.spelling.normalise(list(map(str, table[role])))]
        for role in ("word1", "word2")
    )
    found = method.compare(contexts, Requests.of(list(map(Request, first, second))))
    frequencies = contexts.occurrences(first + second)
    return Table(
        {
            **table.select("word1", "word2").columns,
            "score": rounded(found.scores),
            "frequency1": [round(frequencies[target]) for target in first],
            "frequency2": [round(frequencies[target]) for target in second],
            "reason": found.reasons,
            "sense": found.senses,
            "shared": found.shared,
        }
    )
