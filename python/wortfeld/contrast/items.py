"""What is compared, counted in each document: adjectives, classes, partners or senses."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from scipy import sparse

from wortfeld.base.arrays import Csr, Ints
from wortfeld.corpus.corpus import ADJECTIVE, POS_NAMES
from wortfeld.corpus.headwords import Headword
from wortfeld.corpus.pair_places import PairPlaces
from wortfeld.corpus.subcorpus import Subcorpus
from wortfeld.numeric.sparse import ones_at

if TYPE_CHECKING:
    from wortfeld.attributes.model import Model

_NOUNS_IN_NAME = 3


class Items(NamedTuple):
    names: list[str]
    counts: Csr
    """Documents x items."""
    sizes: Ints
    """Each document's chances of having an item: its words, or its pairs of the word."""
    searches: list[dict[str, Any]]
    """For each item, the keywords with which `concordance` finds what was counted."""


def of_corpus(within: Subcorpus, model: "Model | None") -> Items:
    """All adjectives, or with a model their classes. A word counts for each class that it has."""
    corpus = within.corpus
    words = corpus.words_of([ADJECTIVE])
    lemmas, counts = corpus.lemmas(words), corpus.by_span(corpus.document_ends, words)
    if model is None:
        return Items(
            lemmas, counts, within.sizes, [{"query": w, "pos": "adjective"} for w in lemmas]
        )
    names, merging = _merging(list(map(model.partition().classes_of, lemmas)))
    return Items(
        names, counts @ merging, within.sizes, [{"query": "*", "of_class": n} for n in names]
    )


def of_word(within: Subcorpus, word: Headword, model: "Model | None") -> Items:
    """A word's partners. With a model, a noun's attributes, or an adjective's senses."""
    uses = PairPlaces.of(within.corpus, word.pos).uses(word, within)
    documents, n_documents = within.documents_at(uses.hits.starts), len(within.sizes)
    entries = np.ones(len(documents)), (documents, uses.partners)
    counts = sparse.csr_array(entries, shape=(n_documents, len(uses.lemmas)))
    narrowings: list[dict[str, Any]]
    if model is None:
        names, narrowings = uses.lemmas, [{"partner": lemma} for lemma in uses.lemmas]
    else:
        from wortfeld.lookup.pair_classes import pair_classes, senses_of

        found, senses = pair_classes(model, uses), model.senses()
        if word.pos == ADJECTIVE:
            labels = {
                s: f"{n}: {', '.join(senses.typical(s)[:_NOUNS_IN_NAME])}"
                for n, s in enumerate(senses_of(model, uses), 1)
            }
            names, merging = _merging(
                [[labels[s]] if s in labels else [] for s in found.senses.tolist()]
            )
            narrowings = [{"sense": int(name.partition(":")[0])} for name in names]
        else:
            names, merging = _merging([[name] if name else [] for name in found.names])
            narrowings = [{"of_class": name} for name in names]
        counts = counts @ merging
    searches = [{"query": word.lemma, "pos": POS_NAMES[word.pos], **own} for own in narrowings]
    return Items(names, counts, np.bincount(documents, minlength=n_documents), searches)


def _merging(memberships: list[list[str]]) -> tuple[list[str], Csr]:
    """The distinct names, and columns x names."""
    numbers: dict[str, int] = {}
    columns = [[numbers.setdefault(name, len(numbers)) for name in own] for own in memberships]
    return list(numbers), ones_at(columns, len(numbers))
