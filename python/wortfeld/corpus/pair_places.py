"""Every occurrence of a pair, so that each count leads to its sentences."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from wortfeld.base.arrays import Floats, Ints
from wortfeld.base.errors import InputError
from wortfeld.corpus.corpus import ADJECTIVE, NOUN, VERB, Corpus
from wortfeld.corpus.headwords import Headword
from wortfeld.corpus.hits import Hits
from wortfeld.corpus.kept import kept
from wortfeld.corpus.subcorpus import Subcorpus
from wortfeld.numeric.sparse import log_dice

PARTNER_POS = {ADJECTIVE: NOUN, NOUN: ADJECTIVE, VERB: NOUN}


@dataclass(frozen=True)
class Uses:
    """The pairs that one word stands in."""

    word: Headword
    hits: Hits
    partners: Ints
    """For each hit, the number of its partner among the `lemmas`."""
    lemmas: list[str]
    types: Ints
    """The lowest type of each of them."""

    @property
    def counts(self) -> Ints:
        return np.bincount(self.partners, minlength=len(self.lemmas))


@dataclass(frozen=True)
class PairPlaces:
    """In the order of the text. A word goes by the lowest of its types."""

    words: dict[int, Ints]
    """By part of speech: the adjective or the verb of each occurrence, and the noun."""
    starts: Ints
    lengths: Ints
    in_all: dict[int, Ints]
    """By part of speech, how many pairs each word stands in."""

    @classmethod
    def of(cls, corpus: Corpus, pos: int = ADJECTIVE) -> "PairPlaces":
        """Those of nouns with the adjective before them, or for `VERB` with their clause's verb."""
        if pos not in PARTNER_POS:
            raise InputError("only adjectives, nouns and verbs have partners; name one of these")
        relation, first = ("clause", VERB) if pos == VERB else ("adjacent", ADJECTIVE)

        def make() -> PairPlaces:
            others, nouns, (starts, ends) = corpus.pair_places(relation)
            words = {first: others, NOUN: nouns}
            totals: dict[int, Ints] = {pos: np.bincount(own) for pos, own in words.items()}
            return cls(words, starts, (ends - starts).astype(np.uint8), totals)

        return kept(corpus, "pairs", make, relation)

    def uses(self, word: Headword, within: Subcorpus) -> Uses:
        at = np.flatnonzero(self.words[word.pos] == word.types[0])
        at = at[within.holds(self.starts[at])]
        types, partners = np.unique(self.words[PARTNER_POS[word.pos]][at], return_inverse=True)
        return Uses(word, self._hits(at), partners, within.corpus.type_lemmas(types), types)

    def between(self, adjectives: Collection[int], nouns: Collection[int]) -> Hits:
        """The pairs of any of these words."""
        at = np.flatnonzero(np.isin(self.words[ADJECTIVE], list(adjectives), kind="sort"))
        return self._hits(at[np.isin(self.words[NOUN][at], list(nouns))])

    def log_dice(self, uses: Uses, within: Subcorpus) -> Floats:
        """Of each partner."""
        totals = self.totals(PARTNER_POS[uses.word.pos], within)[uses.types]
        return log_dice(uses.counts, totals, len(uses.hits))

    def totals(self, pos: int, within: Subcorpus) -> Ints:
        """How many pairs each word stands in."""
        if within.is_whole:
            return self.in_all[pos]
        ends = np.searchsorted(self.starts, within.corpus.document_ends)
        is_chosen = np.repeat(within.is_chosen, np.diff(ends, prepend=0))
        return np.bincount(self.words[pos][is_chosen], minlength=len(self.in_all[pos]))

    def _hits(self, at: Ints) -> Hits:
        return Hits(self.starts[at], self.starts[at] + self.lengths[at])
