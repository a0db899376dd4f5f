"""Expressions as users list them, each with its constituents."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from wortfeld.base.errors import InputError
from wortfeld.compositional import splitting
from wortfeld.corpus.reading import Reading
from wortfeld.io import schemas
from wortfeld.io.files import TextFile
from wortfeld.io.tables.layout import with_header
from wortfeld.io.tables.parsing import as_table
from wortfeld.io.tables.table import Table
from wortfeld.languages.spelling import Spelling
from wortfeld.space.contexts import Contexts, Target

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
    if isinstance(given, str | os.PathLike):
        given = TextFile.at(given, reading)
    table = as_table(given, schemas.ITEMS, reading)
    if not len(table):
        raise InputError("the list of items is empty")
    for text in table["expression"]:
        if not (isinstance(text, str) and any(map(str.isalnum, text))):
            raise InputError(f"the list of items has {text!r}, which is no expression; delete it")
    if isinstance(given, TextFile) and not with_header(
        given.head(), schemas.ITEMS, reading.columns
    ):
        for row in table:
            _require_words(row, given.name)
    return table


def _require_words(row: Mapping[str, Any], file: str) -> None:
    """Without a header, a column of numbers or of other words would pass for constituents."""
    expression = row["expression"]
    parts = [str(row[part]) for part in ("modifier", "head") if row.get(part)]
    letters = set(_letter_pairs(expression))
    is_foreign = len(parts) == 2 and not any(letters & set(_letter_pairs(p)) for p in parts)
    if is_foreign or not all(any(map(str.isalpha, word)) for word in (expression, *parts)):
        raise InputError(
            f"{file}: {' / '.join([expression, *parts])} is not an expression with its parts; "
            "list one item a line, under a header such as `expression modifier head rating`"
        )


def _letter_pairs(word: str) -> Iterator[tuple[str, str]]:
    return pairwise(word.casefold())


def resolve(table: Table, contexts: Contexts) -> list[Item]:
    """Normalises the spellings, and finds the constituents that the table does not give."""

    def modern(text: str | None) -> str | None:
        return " ".join(contexts.spelling.normalise(text.strip("-").split())) if text else None

    rows = list(table)
    requests = [
        splitting.Request(
            _recased(modern(row["expression"].replace("|", "")) or "", contexts.spelling),
            _pos(row),
            _marked(row, modern),
            (modern(row.get("modifier")), modern(row.get("head"))),
        )
        for row in rows
    ]
    items = []
    for row, request, found in zip(
        rows, requests, splitting.split(requests, contexts), strict=True
    ):
        text = request.expression
        outside = text if _JOINT.search(text) else None
        modifier, head = request.given[0] or found.modifier, request.given[1] or found.head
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


def _recased(word: str, spelling: Spelling) -> str:
    """A noun that was typed in one case, with its capital."""
    if not spelling.profile.capitalises_nouns or not (word.islower() or word.isupper()):
        return word
    is_listed = spelling.annotator().lemma
    return next((w for w in (word, word.lower(), word.capitalize()) if is_listed(w)), word)


def _marked(row: Mapping[str, Any], modern: Any) -> tuple[str, str] | None:
    """The two parts, where the user has shown them: in columns, or by `|`, a space or a hyphen."""
    if row.get("modifier") and row.get("head"):
        return row["modifier"], row["head"]
    text = row["expression"].strip().strip("|- ")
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
    raise InputError(
        f"the pos of {row['expression']} is {given!r}; write noun, verb or adjective, "
        "and give each item a line of its own"
    )
