"""From any input to a model, in one call."""

from typing import Any, Unpack

from wortfeld.attributes import embedding
from wortfeld.attributes.model import Model
from wortfeld.attributes.side import Side
from wortfeld.base.errors import InputError, require_choice
from wortfeld.base.keywords import keywords
from wortfeld.base.options import departures, made_of, refuse_idle, require_whole
from wortfeld.corpus.corpus import ADJECTIVE, NOUN, Corpus
from wortfeld.corpus.indexing import indexed
from wortfeld.corpus.inputs import gather
from wortfeld.corpus.pair_counts import count_pairs, require_relation
from wortfeld.corpus.reading import Reading, ReadingKeywords
from wortfeld.numeric.counts import Counts
from wortfeld.numeric.kernels import Bidirectional
from wortfeld.numeric.sparse import strongest

METHODS = ("weighted", "bin", "lda")

_RESAMPLES = 3
_FOR_BOTH = ("min_shared", "top_share", "max_rounds", "max_diversity")
_FOR_LDA = ("topics", "alpha", "beta", "sweeps", "warm_sweeps", "cold_start")
_MIN_COUNTS = ((50e6, 5), (15e6, 2), (0, 1))
"""By the number of pair occurrences. The paper's 5 suits a billion words or more."""
_MIN_PARTNERS = (20, 10, 5, 3, 2)
_KEPT_SHARE = 0.75
_LEAST_OCCURRENCES = 5
_MOST_ADJECTIVES = 20_000
_EXAMPLES_PER_ADJECTIVE = 2
_EXAMPLES_PER_NOUN = 1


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
    resamples: int = _RESAMPLES,
    seed: int = 0,
    **options: Unpack[ClusterKeywords],
) -> Model:
    """Cluster the adjectives and nouns of corpora, indexes and pair tables.

    `min_count` and `min_partners` thin the counts; by default they follow the size of the input.
    `resamples` serves the stability scores of `weighted`. `relation` is as in `pairs`.
    """
    require_choice("the method", method, METHODS)
    require_whole(seed=seed, resamples=resamples)
    paper = made_of(
        Bidirectional, options, method="bin" if method == "weighted" else method, seed=seed
    )
    _refuse_idle_settings(method, paper, resamples)
    algorithm = None if method == "weighted" else paper
    given = gather(inputs, made_of(Reading, options))
    require_relation(given, relation)
    corpus = indexed(given) if given.has_text else None
    counts, thinning = thinned_counts(
        count_pairs(given, corpus, relation), corpus, method, min_count, min_partners
    )
    settings = {
        "method": method,
        "seed": seed,
        "relation": relation,
        **thinning,
        **vars(given.spelling),
        **({"where": list(map(str, given.reading.conditions))} if given.reading.where else {}),
    }
    sides = (
        (counts.rows, counts.columns, counts.matrix),
        (counts.columns, counts.rows, counts.matrix.T.tocsr()),
    )
    if algorithm is None:
        contexts = embedding.contexts_in(corpus, counts) if corpus else None
        redraw = None
        if (
            resamples
            and corpus
            and corpus.resampled_documents
            and not (given.tables or given.ngrams or given.counts)
        ):
            redraw = embedding.document_resampler(corpus, counts, relation)
        fits = embedding.fit(counts.matrix, contexts, seed, resamples, redraw)
        found = [
            Side(*side, fit.hierarchy, fit.replicas, fit.vectors, fit.class_cosine)
            for side, fit in zip(sides, fits, strict=True)
        ]
        settings |= {"resamples": resamples, "stop": "unrelated"}
    else:
        result = algorithm.fit(counts.matrix)
        found = [Side(*sides[0], result.rows), Side(*sides[1], result.columns)]
        settings |= {**vars(algorithm), "rounds": result.rounds, "stop": result.stop}
    model = Model(found[0], found[1], settings)
    if corpus is not None:
        _add_examples(model, corpus)
    return model


def _refuse_idle_settings(method: str, paper: Bidirectional, resamples: int) -> None:
    if method == "weighted":
        refuse_idle("the methods bin and lda", **departures(paper, *_FOR_BOTH))
        refuse_idle("lda, of the methods bin and lda", **departures(paper, *_FOR_LDA))
        return
    refuse_idle("the method weighted", resamples=resamples != _RESAMPLES)
    if method == "bin":
        refuse_idle("the method lda", **departures(paper, *_FOR_LDA))
    elif paper.cold_start:
        refuse_idle("lda without --cold-start", **departures(paper, "warm_sweeps"))


def thinned_counts(
    counts: Counts,
    corpus: Corpus | None,
    method: str,
    min_count: int | None,
    min_partners: int | None,
) -> tuple[Counts, dict[str, int]]:
    """The counts to cluster, and the thresholds that were used."""
    if not counts.matrix.nnz:
        raise InputError("the input has no adjective-noun pairs; check --lang and --format")
    if min_count is None:
        weights_are_counts = counts.matrix.data.min() >= 1
        min_count = (
            next(n for size, n in _MIN_COUNTS if counts.matrix.sum() >= size)
            if weights_are_counts
            else 0
        )
    frequent = counts.thinned(min_count)
    if min_partners is not None:
        kept = frequent.thinned(0, min_partners)
    else:
        candidates = ((n, frequent.thinned(0, n)) for n in _MIN_PARTNERS)
        enough = (c for c in candidates if c[1].matrix.sum() >= _KEPT_SHARE * frequent.matrix.sum())
        min_partners, kept = next(enough, (1, frequent))
        if corpus is not None and method == "weighted":
            kept = frequent.restricted(
                sorted({*kept.rows, *_attested_adjectives(corpus)}), kept.columns
            )
    if not kept.matrix.nnz:
        raise InputError(
            f"nothing is left of {counts} with --min-count {min_count} and "
            f"--min-partners {min_partners}; lower them"
        )
    return kept, {"min_count": min_count, "min_partners": min_partners}


def _attested_adjectives(corpus: Corpus) -> list[str]:
    """With its contexts, an adjective can be placed even if it seldom stands before a noun."""
    words = corpus.words_of([ADJECTIVE], _LEAST_OCCURRENCES)[:_MOST_ADJECTIVES]
    return [lemma for lemma in corpus.lemmas(words) if lemma[:1].isalpha()]


def _add_examples(model: Model, corpus: Corpus) -> None:
    """A sentence for each of a word's most typical pairs."""
    adjectives, nouns = model.adjectives, model.nouns
    adjective_types = corpus.types_of(corpus.numbers(adjectives.words, ADJECTIVE))
    noun_types = corpus.types_of(corpus.numbers(nouns.words, NOUN))
    wanted = [
        (side, word, (word, partner) if side is adjectives else (partner, word))
        for side, count in ((adjectives, _EXAMPLES_PER_ADJECTIVE), (nouns, _EXAMPLES_PER_NOUN))
        for word in range(len(side.words))
        for partner in strongest(side.associations, word, count).tolist()
    ]
    phrases = [
        ([adjective_types[adjective], noun_types[noun]], 0, 2) for _, _, (adjective, noun) in wanted
    ]
    for (side, word, _), found in zip(wanted, corpus.sentences_with(phrases, 1), strict=True):
        for example in found:
            side.examples.setdefault(side.words[word], []).append(str(example))
