"""Expressions as users list them, each with its constituents."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from wortfeld.corpus.inputs import Reading
from wortfeld.errors import InputError
from wortfeld.tables import schemas
from wortfeld.tables.reading import as_table
from wortfeld.tables.table import Table
from wortfeld.transparency import splitting
from wortfeld.transparency.contexts import Contexts, Target

_POS_NAMES = {
    "noun": "noun n nn nc nomen substantiv",
    "verb": "verb v vv pv",
    "adjective": "adjective adj a adjektiv",
}
_JOINT = re.compile(r"[\s|-]+")


@dataclass(frozen=True)
class Item:
    """A row of the user's list. The constituents are `None` where none were found."""

    row: Mapping[str, Any]
    pos: str
    expression: Target
    modifier: Target | None
    head: Target | None

    @property
    def has_particle(self) -> bool:
        return self.pos == "verb"


def item_table(given: Any, reading: Reading) -> Table:
    """From a path, a table, or a list of expressions or of `(expression, modifier, head)`."""
    if not isinstance(given, str | os.PathLike) and not hasattr(given, "columns"):
        rows = [(item,) if isinstance(item, str) else tuple(item) for item in given]
        given = Table.from_rows(
            ("expression", "modifier", "head"), [(*row, None, None) for row in rows]
        )
    table = as_table(given, schemas.ITEMS, reading.encoding, reading.columns)
    if not len(table) or not all(
        isinstance(text, str) and _JOINT.sub("", text) for text in table["expression"]
    ):
        raise InputError("the list of items is empty, or has an empty expression")
    return table


def resolve(table: Table, contexts: Contexts) -> list[Item]:
    """Normalises the spellings, and finds the constituents that the table does not give."""

    def modern(text: str | None) -> str | None:
        return " ".join(contexts.spelling.normalise(text.split())) if text else None

    rows = list(table)
    requests = [
        splitting.Request(
            modern(row["expression"].replace("|", "")) or "", _pos(row), _marked(row, modern)
        )
        for row in rows
    ]
    items = []
    for row, request, found in zip(
        rows, requests, splitting.split(requests, contexts), strict=True
    ):
        text = request.expression
        outside = text if _JOINT.search(text) else None
        modifier, head = (
            modern(row.get("modifier")) or found.modifier,
            modern(row.get("head")) or found.head,
        )
        items.append(
            Item(
                row,
                found.pos,
                Target(text, found.pos),
                Target(modifier, None, outside) if modifier else None,
                Target(head, found.pos, outside) if head else None,
            )
        )
    return items


def _marked(row: Mapping[str, Any], modern: Any) -> tuple[str, str] | None:
    """The two parts, where the user has shown them: in columns, or by `|`, a space or a hyphen."""
    if row.get("modifier") and row.get("head"):
        return row["modifier"], row["head"]
    text = row["expression"].strip("|- ")
    joints = [j for j in _JOINT.finditer(text) if "|" in j.group() or "|" not in text]
    return (
        (modern(text[: joints[-1].start()].replace("|", "")), modern(text[joints[-1].end() :]))
        if joints
        else None
    )


def _pos(row: Mapping[str, Any]) -> str | None:
    if not (given := row.get("pos")):
        return None
    for name, synonyms in _POS_NAMES.items():
        if str(given).lower() in synonyms.split():
            return name
    raise InputError(f"the pos of {row['expression']} is {given!r}; write noun, verb or adjective")
