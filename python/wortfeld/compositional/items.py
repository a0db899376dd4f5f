"""Expressions as users list them, each with its constituents."""

import functools
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from wortfeld.compositional.splitting import Split, splits
from wortfeld.io.tables.table import Table
from wortfeld.space.contexts import Contexts, Target

PARTS = ("modifier", "head")

_JOINT = re.compile(r"[\s-]")


@dataclass(frozen=True)
class Item:
    """A row of the user's list. The constituents are `None` where none were found."""

    row: Mapping[str, Any]
    split: Split
    expression: Target
    modifier: Target | None
    head: Target | None

    @property
    def has_particle(self) -> bool:
        return self.split.pos == "verb"

    @property
    def scored_parts(self) -> tuple[str, ...]:
        """A particle has too many uses to have a meaning here."""
        return ("head",) if self.has_particle else PARTS

    @functools.cached_property
    def constituents(self) -> dict[str, Target]:
        """Those that the expression is compared with."""
        return {part: own for part in self.scored_parts if (own := getattr(self, part))}


def targets_of(items: Iterable[Item]) -> list[Target]:
    return [target for item in items for target in (item.expression, *item.constituents.values())]


def resolve(table: Table, contexts: Contexts) -> list[Item]:
    """Normalises the spellings, and finds the constituents that the table does not give."""
    spelling = contexts.spelling

    def modern(text: str) -> str:
        return " ".join(spelling.normalise(text.strip("-").split()))

    items = []
    for row, found in zip(table, splits(table, spelling, contexts), strict=True):
        typed = spelling.unparted(row["expression"]).replace("|", "")
        text = spelling.annotator().recased(modern(typed))
        outside = text if _JOINT.search(text) else None
        modifier = Target(modern(found.modifier), None, outside) if found.modifier else None
        head = Target(modern(found.head), found.pos, outside) if found.head else None
        items.append(Item(row, found, Target(text, found.pos), modifier, head))
    return items
