"""The sentences that a model keeps, so that it can be checked without its corpus."""

import numpy as np

from wortfeld.attributes.model import Model
from wortfeld.attributes.senses import Senses
from wortfeld.attributes.side import Side
from wortfeld.base.arrays import Ints
from wortfeld.corpus.corpus import ADJECTIVE, NOUN, Corpus
from wortfeld.numeric.sparse import entry_rows, strongest_of_all

_FOR_ONE_SENSE = 2
"""Of an adjective that has no other."""
_NOUNS = 15_000
"""The most frequent, which get a sentence each."""

_Pairs = tuple[list[int], list[int]]
"""Words, and a partner of each."""


def add_examples(model: Model, corpus: Corpus) -> None:
    """A sentence for the most typical pair of each sense of an adjective, and of each noun."""
    adjectives, nouns = model.adjectives, model.nouns
    of_adjectives, of_nouns = _sense_pairs(model.senses()), _noun_pairs(nouns)
    adjective_words = corpus.numbers(adjectives.words, ADJECTIVE)[[*of_adjectives[0], *of_nouns[1]]]
    noun_words = corpus.numbers(nouns.words, NOUN)[[*of_adjectives[1], *of_nouns[0]]]
    sentences = iter(corpus.pair_examples(model.settings["relation"], adjective_words, noun_words))
    for side, (words, partners) in ((adjectives, of_adjectives), (nouns, of_nouns)):
        examples: dict[str, list[str]] = {}
        shown: dict[str, list[str]] = {}
        for word, partner, example in zip(words, partners, sentences, strict=False):
            if example:
                examples.setdefault(side.words[word], []).append(str(example))
                shown.setdefault(side.words[word], []).append(side.partners[partner])
        side.examples, side.example_partners = examples, shown


def _sense_pairs(senses: Senses) -> _Pairs:
    wanted = np.where(senses.is_one_of_several, 1, _FOR_ONE_SENSE)
    pairs = [own[:count] for own, count in zip(senses.typical_pairs, wanted.tolist(), strict=True)]
    return _chosen(np.concatenate(pairs), senses.pair_words, senses.pair_partners)


def _noun_pairs(nouns: Side) -> _Pairs:
    frequent = np.argsort(-nouns.totals, kind="stable")[:_NOUNS]
    weights = nouns.associations[frequent]
    rows = entry_rows(weights)
    strongest = strongest_of_all(rows, weights.data, len(frequent), 1)
    return _chosen(strongest.values, frequent[rows], weights.indices)


def _chosen(at: Ints, words: Ints, partners: Ints) -> _Pairs:
    return words[at].tolist(), partners[at].tolist()
