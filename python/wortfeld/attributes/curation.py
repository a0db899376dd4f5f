"""A user's table `word class`, and the words of a model that its rows are about."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from wortfeld.attributes.finding import Finder
from wortfeld.attributes.partition import NO_FIT, THIN, UNLIKE
from wortfeld.attributes.side import Side
from wortfeld.base.errors import InputError
from wortfeld.corpus.tags import part_of_speech
from wortfeld.io.tables.table import Table

Assignments = dict[str, list[str]]
"""Each word's classes, the main one first. A word with none is discarded."""

_ABSTENTIONS = (THIN, UNLIKE, NO_FIT)
_NO_NAMES = ("", "-", "–")


class Entry(NamedTuple):
    side: str
    word: str
    name: str | None


def class_key(name: str) -> str:
    """People type *Farbe* and *farbe* for one class. Short codes such as A and a may be two."""
    return name.casefold() if len(name) > 2 else name


def entries(table: Table, sides: Mapping[str, Side], finder: Finder) -> list[Entry | None]:
    """One for each row, but none where the row only repeats that the model has no class."""
    rows = list(table)
    spelled: dict[str, str] = {}
    names = [name and spelled.setdefault(class_key(name), name) for name in map(_name, rows)]
    known = [_known(str(row["word"]).strip(), _side(row), sides, finder) for row in rows]
    # A word that both sides have, or neither, goes with the rest of its class.
    votes: dict[str | None, Counter[str]] = defaultdict(Counter)
    for name, found in zip(names, known, strict=True):
        votes[name].update(list(found) if len(found) == 1 and name else ())

    def entry(row: Mapping[str, Any], name: str | None, found: dict[str, str]) -> Entry | None:
        if name is None and row.get("reason") in _ABSTENTIONS:
            return None
        word = str(row["word"]).strip()
        by_capital = ["nouns", "adjectives"] if word[:1].isupper() else ["adjectives", "nouns"]
        # Where the votes are equal, `max` takes the first.
        side = _side(row) or max(found or by_capital, key=votes[name].__getitem__)
        return Entry(side, found.get(side, word), name)

    return list(map(entry, rows, names, known))


def assignments(found: list[Entry | None], side: str) -> Assignments:
    assigned: Assignments = {}
    for entry in found:
        if entry and entry.side == side:
            names = assigned.setdefault(entry.word, [])
            names += [entry.name] if entry.name and entry.name not in names else []
    return assigned


def _name(row: Mapping[str, Any]) -> str | None:
    name = " ".join(str("" if row["class"] is None else row["class"]).split())
    return None if name in _NO_NAMES else name


def _side(row: Mapping[str, Any]) -> str | None:
    pos = part_of_speech(row.get("pos"), str(row["word"]))
    if pos not in (None, "adjective", "noun"):
        raise InputError(
            f"the curation has {row['word']} as a {pos}; only adjectives and nouns have classes"
        )
    return pos and f"{pos}s"


def _known(
    word: str, side: str | None, sides: Mapping[str, Side], finder: Finder
) -> dict[str, str]:
    """How each side that has a word spells it, the closest first.

    A spreadsheet gives a word a capital by itself, so *Deutsch* may be the adjective too.
    """
    allowed = {name: own for name, own in sides.items() if side in (None, name)}
    for spelling in finder.spelling.meanings(word):
        if any(spelling in own.numbers for own in allowed.values()):
            found: dict[str, str] = {}
            for case in spelling, spelling.lower():
                for name, own in allowed.items():
                    if case in own.numbers:
                        found.setdefault(name, case)
            return found
    return {}
