"""The compounds and particle verbs that a corpus has, and their families."""

import zlib
from collections import defaultdict
from collections.abc import Sequence

from wortfeld.compositional.items import Item
from wortfeld.compositional.splitting import Split, splits
from wortfeld.io.tables.table import Table
from wortfeld.space.contexts import Contexts, Target

_LEAST_CONFIDENCE = 0.99
_PART_FREQUENCY = 0.5e-6
_PART_SHARE = 0.3
"""How frequent a part must be, relative to the corpus and to its compound."""
_COMMON_PART = 200
"""So many occurrences suffice in any case."""
_FAMILY = 12
"""The most frequent of its members stand for a family."""
_REFERENCE = 1000


class Lexicon:
    """Those that occur `least` to `most` times and are surely split, most frequent first."""

    def __init__(self, contexts: Contexts, least: int, most: int | None = None) -> None:
        frequencies = contexts.lexicon(min(least, _least_part(contexts)))
        words = [
            w for w, n in frequencies.items() if least <= n <= (most or n) and w.text.isalpha()
        ]
        table = Table({"expression": [w.text for w in words], "pos": [w.pos for w in words]})
        uses: dict[str | None, float] = {word.text: n for word, n in reversed(frequencies.items())}

        def is_sure(word: Target, split: Split) -> bool:
            # Chance finds rare words in many a common one: *Pluralis|mus*, *Manu|skript*.
            needed = max(_least_part(contexts), min(_PART_SHARE * frequencies[word], _COMMON_PART))
            has_parts = min(uses.get(split.modifier, 0), uses.get(split.head, 0)) >= max(needed, 1)
            return split.pos == "verb" or (has_parts and split.confidence >= _LEAST_CONFIDENCE)

        found = dict(zip(words, splits(table, contexts.spelling, contexts), strict=True))
        sure = [word for word, split in found.items() if split.head and is_sure(word, split)]
        self.items = [_item(word.text, found[word]) for word in contexts.without_names(sure)]
        self._families: dict[tuple[str, str, str], list[Target]] = defaultdict(list)
        for item in self.items:
            for part, constituent in item.constituents.items():
                self._families[part, constituent.text, item.split.pos].append(item.expression)

    def family(self, item: Item, part: str) -> Sequence[Target]:
        """The other words that have this part of an item in the same place."""
        members = self._families.get((part, item.constituents[part].text, item.split.pos), [])
        return [word for word in members[: _FAMILY + 1] if word != item.expression][:_FAMILY]

    def reference(self, pos: str) -> list[Item]:
        """A fixed sample of one part of speech, among which any item is ranked."""
        items = [item for item in self.items if item.split.pos == pos]
        return sorted(items, key=lambda item: zlib.crc32(item.expression.text.encode()))[
            :_REFERENCE
        ]


def _least_part(contexts: Contexts) -> float:
    return min(contexts.n_words * _PART_FREQUENCY, _COMMON_PART)


def _item(text: str, split: Split) -> Item:
    parts = Target(split.modifier or ""), Target(split.head or "", split.pos)
    return Item({"expression": text}, split, Target(text, split.pos), *parts)
