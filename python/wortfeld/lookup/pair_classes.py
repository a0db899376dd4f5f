"""The senses and classes of the pairs that a word stands in, in any part of its corpus."""

from typing import NamedTuple

import numpy as np

from wortfeld.attributes.model import SIDES, Model
from wortfeld.attributes.partition import NO_CLASS
from wortfeld.attributes.senses import UNCLEAR
from wortfeld.base.arrays import Flags, Ints
from wortfeld.base.errors import InputError
from wortfeld.corpus.corpus import ADJECTIVE, NOUN
from wortfeld.corpus.pair_places import Uses


class PairClasses(NamedTuple):
    """Each has an entry for each partner."""

    adjectives: Ints
    """The pair's adjective in the model, or -1."""
    senses: Ints
    """Among those of the model, or `UNCLEAR`."""
    labels: Ints
    names: list[str | None]


def pair_classes(model: Model, uses: Uses) -> PairClasses:
    """A pair that is too rare for the model has a class only if its adjective has one sense."""
    if uses.word.pos not in (ADJECTIVE, NOUN):
        raise InputError(f"{uses.word.lemma} is no adjective or noun, so its pairs have no classes")
    senses, is_noun = model.senses(), uses.word.pos == NOUN
    if is_noun:
        own, other = model.nouns, model.adjectives
        of_words, of_partners = senses.pair_partners, senses.pair_words
    else:
        own, other = model.adjectives, model.nouns
        of_words, of_partners = senses.pair_words, senses.pair_partners
    word = own.numbers.get(uses.word.lemma, -1)
    partners = np.array([other.numbers.get(lemma, -1) for lemma in uses.lemmas], dtype=np.int64)
    adjectives = partners if is_noun else np.full(len(partners), word)

    pair_with, at = np.full(len(other.words) + 1, -1), np.flatnonzero(of_words == word)
    pair_with[of_partners[at]] = at
    pairs = pair_with[partners]

    first, end = (np.searchsorted(senses.words, adjectives, side) for side in ("left", "right"))
    only = np.where(end - first == 1, first, UNCLEAR)
    numbers = np.where(pairs >= 0, senses.pair_senses[pairs], only)
    labels = np.where(
        pairs >= 0, senses.pair_labels[pairs], np.append(senses.labels, NO_CLASS)[only]
    )
    strangers = senses.classes.strangers
    texts = uses.lemmas if is_noun else [uses.word.lemma] * len(labels)
    names = [
        senses.classes.name(label) or next(iter(strangers.get(text, [])), None)
        for label, text in zip(labels.tolist(), texts, strict=True)
    ]
    return PairClasses(adjectives, numbers, labels, names)


def pairs_that_fit(model: Model, uses: Uses, sense: int | None, name: str | None) -> Flags:
    """For each partner, whether the pair has this sense of the adjective, and this class."""
    found, fits = pair_classes(model, uses), np.ones(len(uses.lemmas), dtype=bool)
    if name is not None:
        if members(model, name)[1] == NOUN:
            raise InputError(f"{name} is a class of nouns, and no attribute; give the query '*'")
        fits &= np.array([own == name for own in found.names], dtype=bool)
    if sense is not None:
        own = senses_of(model, uses)
        if not 1 <= sense <= len(own):
            raise InputError(
                f"{uses.word.lemma} has no sense {sense}; `wortfeld senses` lists its {len(own)}"
            )
        fits &= found.senses == own[sense - 1]
    return fits


def senses_of(model: Model, uses: Uses) -> range:
    word = model.adjectives.numbers.get(uses.word.lemma)
    if uses.word.pos != ADJECTIVE or word is None:
        raise InputError(
            f"{uses.word.lemma} is no adjective of the model, and its pairs have no senses"
        )
    return model.senses().of_word(word)


def members(model: Model, name: str) -> tuple[list[str], int]:
    """The words of a class, and their part of speech."""
    for side, pos in zip(SIDES, (ADJECTIVE, NOUN), strict=True):
        classes = model.partition(side=side)
        strangers = [word for word, names in classes.strangers.items() if name in names]
        if words := classes.words_in(name) + strangers:
            return words, pos
    raise InputError(f"there is no class {name}; `wortfeld classes` lists them")
