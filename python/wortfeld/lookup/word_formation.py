"""The parts of an entry that come from the corpus's compounds: transparency and family."""

from collections.abc import Mapping
from typing import Any

from wortfeld.compositional.splitting import splits
from wortfeld.compositional.transparency import Transparency
from wortfeld.io.tables.table import Table
from wortfeld.space.contexts import Contexts, Target

_FAMILY = 12
_OF_MEMBERS = ("expression", "pos", "frequency", "score", "percentile")


def families(
    known: Transparency, word: Target, own: Mapping[str, Any] | None
) -> list[dict[str, Any]]:
    """The compounds that share a part with a word, whose row is `own`, or have it as a part."""
    parts = [("head", word), ("modifier", Target(word.text))]
    if own is not None:
        # The verbs of one particle have too little in common.
        modifiers = [] if word.pos == "verb" else [("modifier", Target(own["modifier"]))]
        parts = [("head", Target(own["head"], word.pos)), *modifiers, *parts]
    found = []
    for part, shared in parts:
        rows, size = known.having(part, shared, _FAMILY)
        members = [
            {key: row[key] for key in _OF_MEMBERS} for row in rows if row["score"] is not None
        ]
        if any(member["expression"] != word.text for member in members):
            found.append({"part": part, "word": shared.text, "size": size, "members": members})
    return found


def why_unscored(
    known: Transparency, word: Target, frequency: int, contexts: Contexts
) -> list[str]:
    """A note, if the word may be a compound."""
    if parts := known.doubtful.get(word.text):
        return [f"It may be {parts}, but that split is too unsure for a score."]
    if frequency >= known.least or word.pos == "other":
        return []
    table = Table({"expression": [word.text], "pos": [word.pos]})
    [split] = splits(table, contexts.spelling, contexts)
    return (
        [f"It may be {split.modifier}|{split.head}, and is too rare for a score."]
        if split.head
        else []
    )
