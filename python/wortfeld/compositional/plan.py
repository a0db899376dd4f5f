"""What is compared for a list of items, and how the answers make each item's scores."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wortfeld.base.arrays import Flags, Ints
from wortfeld.base.runtime import steps
from wortfeld.compositional import weighted
from wortfeld.compositional.comparison import NO_PAIR, Comparisons
from wortfeld.compositional.items import PARTS, Item
from wortfeld.compositional.lexicon import Lexicon
from wortfeld.compositional.weighted import Request, Requests


@dataclass(frozen=True)
class Plan:
    items: Sequence[Item]
    requests: Requests
    """One for each constituent of each item."""
    places: dict[str, Ints]
    """For each part, each item's request, or `NO_PAIR`."""

    @classmethod
    def of(cls, items: Sequence[Item], lexicon: Lexicon | None = None) -> "Plan":
        """Without a `lexicon`, no word has a family."""
        listed: list[Request] = []
        asked: list[tuple[Item, str]] = []
        places = {part: np.full(len(items), NO_PAIR) for part in PARTS}
        for at, item in enumerate(steps(items, "finding families")):
            mix = weighted.PARTICLE_VERB if item.has_particle else weighted.COMPOUND
            for part, constituent in item.constituents.items():
                places[part][at] = len(listed)
                listed.append(Request(item.expression, constituent, mix))
                asked.append((item, part))
        return cls(items, Requests.of(listed, lexicon.families(asked) if lexicon else None), places)

    @functools.cached_property
    def has_particle(self) -> Flags:
        return np.array([item.has_particle for item in self.items], dtype=bool)

    def by_item(self, found: Comparisons) -> dict[str, Comparisons]:
        """The answers to the requests, for each part and for the `whole`.

        That is the mean of the parts. Their errors are averaged too, since they rest on one text.
        """
        modifier, head = (found.at(self.places[part]) for part in PARTS)
        scores, errors = (
            np.where(self.has_particle, of_head, (of_modifier + of_head) / 2)
            for of_modifier, of_head in (
                (modifier.scores, head.scores),
                (modifier.errors, head.errors),
            )
        )
        reasons = np.full(len(scores), None)
        for at in np.flatnonzero(np.isnan(scores)).tolist():
            reasons[at] = self._reason(at, found)
        return {
            "modifier": modifier,
            "head": head,
            "whole": Comparisons.of(scores, errors, reasons),
        }

    def _reason(self, at: int, found: Comparisons) -> str:
        item = self.items[at]
        unsplit = (
            f"no constituents were found: the word is {item.split.verdict}; "
            "if it has some, cut it with |"
        )
        reasons = (
            found.reasons[self.places[part][at]] if part in item.constituents else unsplit
            for part in item.scored_parts
        )
        return "; ".join(dict.fromkeys(filter(None, reasons)))
