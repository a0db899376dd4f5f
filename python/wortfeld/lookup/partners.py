"""The parts of an entry that come from a word's pairs: partners, senses and the frame."""

from typing import Any

import numpy as np

from wortfeld.attributes.frames import Values, nested
from wortfeld.attributes.model import Model
from wortfeld.attributes.partition import NO_CLASS
from wortfeld.attributes.senses import UNCLEAR
from wortfeld.corpus.citations import good_examples
from wortfeld.corpus.corpus import ADJECTIVE
from wortfeld.corpus.headwords import Headword
from wortfeld.corpus.pair_places import PairPlaces
from wortfeld.corpus.subcorpus import Subcorpus
from wortfeld.lookup.pair_classes import pair_classes, senses_of

Data = dict[str, Any]

_PARTNERS = 20
_FEW_PARTNERS = 8
"""Pairs that are seen once fill a list up to so many."""
_ATTRIBUTES, _VALUES = 10, 8
_QUOTED_NOUNS = 3
"""A sense's example has one of its most typical."""


class Partners:
    def __init__(self, within: Subcorpus, word: Headword) -> None:
        self._within, self._places = within, PairPlaces.of(within.corpus, word.pos)
        self._uses = self._places.uses(word, within)

    def strongest(self) -> list[Data]:
        counts, dice = self._uses.counts, self._places.log_dice(self._uses, self._within)
        # A pair that is seen once has a high logDice if its other word is rare.
        ranked = np.lexsort((-counts, -dice, counts < 2))
        shown = np.clip(np.count_nonzero(counts > 1), _FEW_PARTNERS, _PARTNERS)
        return [
            {"word": self._uses.lemmas[at], "count": int(counts[at]), "log_dice": float(dice[at])}
            for at in ranked[:shown].tolist()
        ]

    def senses(self, model: Model) -> list[Data]:
        """Of an adjective that the model has."""
        uses, senses = self._uses, model.senses()
        of_hits = pair_classes(model, uses).senses[uses.partners]
        n_clear = max(int(np.count_nonzero(of_hits != UNCLEAR)), 1)

        def described(sense: int) -> Data:
            hits, nouns = uses.hits[of_hits == sense], senses.typical(sense)
            quoted = [at for at, noun in enumerate(uses.lemmas) if noun in nouns[:_QUOTED_NOUNS]]
            telling = uses.hits[np.isin(uses.partners, quoted)]
            share = senses.shares[sense] if self._within.is_whole else len(hits) / n_clear
            return {
                "sense": int(senses.numbers[sense]),
                "share": round(float(share), 3),
                "class": senses.classes.name(int(senses.labels[sense])),
                "features": nouns,
                "count": len(hits),
                "examples": good_examples(self._within, telling or hits, 1),
            }

        return list(map(described, senses_of(model, uses)))

    def values(self, model: Model) -> Values:
        """What a noun's frame consists of, as in `Model.frames`, but in any part of the corpus."""
        uses, found = self._uses, pair_classes(model, self._uses)
        at = np.flatnonzero(found.labels != NO_CLASS)
        adjectives, labels = found.adjectives[at], found.labels[at].astype(np.int64)
        totals = np.zeros(len(model.adjectives.words))
        totals[adjectives] = self._places.totals(ADJECTIVE, self._within)[uses.types[at]]
        entries = np.zeros_like(at), labels, adjectives, uses.counts[at]
        return Values(model.partition(), entries, (np.array([len(uses.hits)]), totals))


def brief_frame(values: Values) -> list[Data]:
    """The strongest attributes of one bearer, each with its strongest values."""
    table = values.table([""], _ATTRIBUTES, _VALUES)
    return [attribute for bearer in nested(table) for attribute in bearer["attributes"]]
