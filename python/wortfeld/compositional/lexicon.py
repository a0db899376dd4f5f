"""The compounds and particle verbs that a corpus has, and their families."""

import functools
import math
import zlib
from collections.abc import Mapping, Sequence, Set

import numpy as np

from wortfeld.base.arrays import Ints
from wortfeld.base.runtime import steps
from wortfeld.compositional.items import PARTS, Item
from wortfeld.compositional.splitting import Split, splits
from wortfeld.compositional.weighted import Families
from wortfeld.io.snapshots import Postponed
from wortfeld.io.tables.table import Table
from wortfeld.languages.profiles import Profile
from wortfeld.numeric.sparse import renumbered
from wortfeld.numeric.word_column import NOWHERE, WordColumn
from wortfeld.space.contexts import Contexts, Target

_LEAST_CONFIDENCE = 0.99
_PART_FREQUENCY = 0.5e-6
_PART_SHARE = 0.3
"""How frequent a part must be, relative to the corpus and to its compound."""
_COMMON_PART = 200
"""So many occurrences suffice in any case."""
_LEAD_OVER_ADJECTIVE, _LEAD_OVER_NOUN = 2, 10
"""A word is derived from a compound only if that is so many times as frequent, since many a word
can be read either way: *Bau|arbeiter*, *Bauarbeit-er*."""
_FAMILY = 12
"""The most frequent of its members stand for a family."""
_REFERENCE = 1000
_ROLES = ("expression", *PARTS)
_SPLIT_TEXTS = ("modifier", "head", "pos", "verdict")


class Lexicon:
    """Those that occur `least` times and are surely split, most frequent first.

    It is held as columns, which open from the cache far sooner than objects would.
    """

    @classmethod
    def of(cls, contexts: Contexts, least: int) -> "Lexicon":
        return contexts.keep("lexicon", lambda: cls(contexts, least), least)

    def __init__(self, contexts: Contexts, least: int) -> None:
        frequencies = contexts.lexicon(min(least, _least_part(contexts)))
        words = [word for word, n in frequencies.items() if n >= least and word.text.isalpha()]
        table = Table({"expression": [w.text for w in words], "pos": [w.pos for w in words]})
        found = zip(words, splits(table, contexts.spelling, contexts), strict=True)
        cut = {word: split for word, split in found if split.head}
        likely = _likely(cut, frequencies, _least_part(contexts))
        sure = contexts.without_names(likely)
        derivations = _Derivations(words, set(sure), frequencies, contexts.spelling.profile)
        sure = [w for w in steps(sure, "finding derivations") if not derivations.has(w, cut[w])]
        unlikely = sorted(cut.keys() - likely, key=lambda word: (frequencies[word], repr(word)))
        self.doubtful = Postponed({w.text: f"{cut[w].modifier}|{cut[w].head}" for w in unlikely})
        """Each word that may be a compound, with the parts that it would have."""
        self.frequencies = np.array([frequencies[word] for word in sure])
        self._texts = WordColumn(word.text for word in sure)
        self._splits = {
            name: WordColumn(getattr(cut[word], name) for word in sure) for name in _SPLIT_TEXTS
        }
        self._keys = WordColumn(
            _key(role, text, cut[word].pos)
            for word in sure
            for role, text in zip(
                _ROLES, (word.text, cut[word].modifier, cut[word].head), strict=True
            )
        )
        self._confidences = np.array([cut[word].confidence for word in sure])

    @functools.cached_property
    def items(self) -> list[Item]:
        return list(map(self._item, range(len(self._texts))))

    def find(self, texts: Sequence[str]) -> list[Item | None]:
        """For each text, the commonest of those that are spelled so."""
        found = steps(self._texts.places_of_all(texts), "finding the items")
        return [self._item(places.item(0)) if len(places) else None for places in found]

    def families(self, asked: Sequence[tuple[Item, str]]) -> Families:
        """For each item and part, the other words that have this part in the same place."""
        places = self._commonest_like(asked, _FAMILY + 1)
        itself = self._commonest_like([(item, "expression") for item, _ in asked], 1)
        is_member = (places != NOWHERE) & (places != itself)
        is_member &= is_member.cumsum(axis=1) <= _FAMILY
        used, members = renumbered(places[is_member])
        words = [Target(self._texts[at], self._splits["pos"][at]) for at in used.tolist()]
        return Families(words, members, is_member.sum(axis=1))

    def _commonest_like(self, asked: Sequence[tuple[Item, str]], most: int) -> Ints:
        """For each item and role, the places of the words that are like it in that role."""
        keys = (_key(role, getattr(item, role).text, item.split.pos) for item, role in asked)
        places = self._keys.first_places(keys, most)
        return np.where(places == NOWHERE, NOWHERE, places // len(_ROLES))

    def reference(self, pos: str) -> list[Item]:
        """A fixed sample of one part of speech, among which any item is ranked."""
        items = [item for item in self.items if item.split.pos == pos]
        return sorted(items, key=lambda item: zlib.crc32(item.expression.text.encode()))[
            :_REFERENCE
        ]

    def _item(self, at: int) -> Item:
        modifier, head, pos, verdict = (self._splits[name][at] for name in _SPLIT_TEXTS)
        text = self._texts[at]
        split = Split(modifier, head, pos, verdict, self._confidences.item(at))
        return Item(
            {"expression": text}, split, Target(text, pos), Target(modifier), Target(head, pos)
        )


def _key(role: str, text: str | None, pos: str) -> str:
    return f"{text} {role} {pos}"


def _likely(
    cut: Mapping[Target, Split], frequencies: Mapping[Target, float], least_part: float
) -> list[Target]:
    """Chance finds rare words in many a common one: *Pluralis|mus*, *Manu|skript*."""
    uses: dict[str | None, float] = {word.text: n for word, n in reversed([*frequencies.items()])}

    def is_likely(word: Target, split: Split) -> bool:
        needed = max(least_part, min(_PART_SHARE * frequencies[word], _COMMON_PART), 1)
        has_parts = min(uses.get(split.modifier, 0), uses.get(split.head, 0)) >= needed
        return split.pos == "verb" or (has_parts and split.confidence >= _LEAST_CONFIDENCE)

    return [word for word in steps(list(cut), "judging splits") if is_likely(word, cut[word])]


class _Derivations:
    """Words that consist of another word and a suffix: *Salzburg-er*, *steinzeit-lich*."""

    def __init__(
        self,
        words: Sequence[Target],
        compounds: Set[Target],
        frequencies: Mapping[Target, float],
        profile: Profile,
    ) -> None:
        self._frequencies, self._suffixes = frequencies, set(profile.suffixes)
        self._feminine = tuple(profile.feminine_endings)
        self._simple, self._compound = (
            {w.text.lower(): frequencies[w] for w in reversed(words) if (w in compounds) == are}
            for are in (False, True)
        )

    def has(self, word: Target, split: Split) -> bool:
        if split.pos == "verb":
            return False
        text, frequency = word.text.lower(), self._frequencies[word]
        cuts = range(len(text) - len(split.head or "") + 1, len(text))
        bases = [text[:at] for at in cuts if text[at:] in self._suffixes]
        lead: float = _LEAD_OVER_ADJECTIVE if split.pos == "adjective" else _LEAD_OVER_NOUN
        if text.endswith(self._feminine):
            lead = math.inf  # It has the parts of its base.
        return any(
            self._simple.get(base, 0) >= _PART_SHARE * frequency
            or self._compound.get(base, 0) >= lead * frequency
            for base in bases
        )


def _least_part(contexts: Contexts) -> float:
    return min(contexts.n_words * _PART_FREQUENCY, _COMMON_PART)
