"""From any input to a model, in one call."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np

from wortfeld.attributes import embedding, evidence
from wortfeld.attributes.examples import add_examples
from wortfeld.attributes.model import Model
from wortfeld.attributes.side import Side
from wortfeld.attributes.thinning import thinned_counts, with_attested_words
from wortfeld.base.errors import require_choice
from wortfeld.base.keywords import keywords
from wortfeld.base.options import departures, made_of, refuse_idle, require_whole
from wortfeld.base.runtime import beside
from wortfeld.corpus.indexing import indexed
from wortfeld.corpus.inputs import gather
from wortfeld.corpus.pair_counts import count_pairs, require_relation
from wortfeld.corpus.reading import Reading, ReadingKeywords
from wortfeld.io.paths import StrPath
from wortfeld.numeric.counts import Counts
from wortfeld.numeric.hierarchy import Hierarchy
from wortfeld.numeric.kernels import Bidirectional
from wortfeld.space.pretrained import Pretrained

METHODS = ("weighted", "bin", "lda")

_FOR_BOTH = ("min_shared", "top_share", "max_rounds", "max_diversity")
_FOR_LDA = ("topics", "alpha", "beta", "sweeps", "warm_sweeps", "cold_start")


class ClusterKeywords(ReadingKeywords, total=False):
    min_shared: int
    top_share: float
    max_rounds: int | None
    max_diversity: float | None
    topics: int
    alpha: float | None
    beta: float
    sweeps: int | None
    warm_sweeps: int
    cold_start: bool


@keywords(Bidirectional, Reading)
def cluster(
    inputs: Any,
    method: str = "weighted",
    *,
    min_count: int | None = None,
    min_partners: int | None = None,
    relation: str = "adjacent",
    pretrained: StrPath | None = None,
    seed: int = 0,
    **options: Unpack[ClusterKeywords],
) -> Model:
    """Cluster the adjectives and nouns of corpora, indexes and pair tables.

    `min_count` and `min_partners` thin the counts; by default they follow the size of the input.
    `relation` is as in `pairs`. `pretrained` adds vectors from outside to `weighted`: a text file
    of word2vec or fastText, or `spacy:MODEL`.
    """
    require_choice("the method", method, METHODS)
    require_whole(seed=seed)
    paper = made_of(
        Bidirectional, options, method="bin" if method == "weighted" else method, seed=seed
    )
    _refuse_idle_settings(method, paper, pretrained is not None)
    outside = None if pretrained is None else Pretrained(pretrained)
    algorithm = None if method == "weighted" else paper
    given = gather(inputs, made_of(Reading, options))
    require_relation(given, relation)
    if outside and given.has_text:
        outside.require_language(given.spelling.lang)
    corpus = indexed(given) if given.has_text else None
    pairs = count_pairs(given, corpus, relation)
    contexts = corpus if method == "weighted" else None
    with beside(lambda: evidence.relations(contexts) if contexts else []) as related:
        counts, thinning = thinned_counts(pairs, min_count, min_partners)
        if contexts and min_partners is None:
            counts = with_attested_words(
                counts, pairs, thinning["min_count"], contexts, bool(outside)
            )
        del pairs  # It would otherwise last through the clustering.
        relations = related()
    settings = {
        "method": method,
        "seed": seed,
        "relation": relation,
        **thinning,
        **vars(given.spelling),
        **({"where": list(map(str, given.reading.conditions))} if given.reading.where else {}),
    }
    if algorithm is None:
        known = evidence.of_both_sides(counts, corpus, relations)
        sides = _weighted_sides(counts, known, outside, given.spelling.lang, seed)
        del known
        settings |= {"pretrained": outside and outside.name, "stop": "unrelated"}
    else:
        result = algorithm.fit(counts.matrix)
        sides = _sides(counts, (result.rows, result.columns))
        settings |= {**vars(algorithm), "rounds": result.rounds, "stop": result.stop}
    model = Model(sides[0], sides[1], settings)
    if corpus is not None and algorithm is None:
        # A weighted model is saved with its senses' classes.
        senses = model.senses()
        with beside(lambda: senses.labels) as labelled:
            add_examples(model, corpus)
            labelled()
    elif corpus is not None:
        add_examples(model, corpus)
    return model


def _sides(counts: Counts, trees: Sequence[Hierarchy]) -> list[Side]:
    words, matrices = (counts.rows, counts.columns), (counts.matrix, counts.matrix.T.tocsr())
    return [
        Side(words[at], words[1 - at], matrix, trees[at], counts.totals[at], matrix.sum(axis=1))
        for at, matrix in enumerate(matrices)
    ]


def _weighted_sides(
    counts: Counts, known: list[evidence.Evidence], outside: Pretrained | None, lang: str, seed: int
) -> list[Side]:
    if outside:
        vectors = outside.vectors(counts.rows + counts.columns, lang)
        known[0].pretrained, known[1].pretrained = np.split(vectors, [len(counts.rows)])
    with beside(lambda: embedding.fit(known[0], seed)) as of_adjectives:
        of_nouns = embedding.fit(known[1], seed)
        fits = [of_adjectives(), of_nouns]
    sides = _sides(counts, [fit.hierarchy for fit in fits])
    for side, own, fit in zip(sides, known, fits, strict=True):
        side.frequencies, side.reliabilities = own.frequencies, fit.reliabilities
        side.fitted_vectors, side.class_cosine = fit.vectors, fit.class_likeness
    if links := known[0].links:
        sides[0].coordinations = links["coordination"] + links["disjunction"]
    return sides


def _refuse_idle_settings(method: str, paper: Bidirectional, has_pretrained: bool) -> None:
    if method == "weighted":
        refuse_idle("the methods bin and lda", **departures(paper, *_FOR_BOTH))
        refuse_idle("the method lda", **departures(paper, *_FOR_LDA))
        return
    refuse_idle("the method weighted", pretrained=has_pretrained)
    if method == "bin":
        refuse_idle("the method lda", **departures(paper, *_FOR_LDA))
    elif paper.cold_start:
        refuse_idle("lda without --cold-start", **departures(paper, "warm_sweeps"))
