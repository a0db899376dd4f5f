"""Sentences that are fit to be quoted: whole, short, and from different documents."""

import re
from typing import Any

from wortfeld.corpus.documents import cited
from wortfeld.corpus.hits import Hits
from wortfeld.corpus.subcorpus import Subcorpus

_CANDIDATES = 60
_IDEAL_WORDS = range(7, 19)
_WHOLE = re.compile(r"[^\W\d_].*\w[.!?]")
_CLUTTER = re.compile(r"[\d()\[\]|/*=_…:;–—\"„“”»«]")


def good_examples(within: Subcorpus, hits: Hits, count: int) -> list[dict[str, Any]]:
    """Each has `left`, `match`, `right`, `document`, its `fields`, and a brief `source`."""
    hits = hits.sample(_CANDIDATES + 4 * count)
    lines = within.corpus.lines(hits.starts, hits.ends)
    documents = within.documents_at(hits.starts).tolist()
    left = sorted(zip(lines, documents, strict=True), key=lambda own: _flaws("".join(own[0])))
    chosen: list[tuple[tuple[str, str, str], int]] = []
    while left and len(chosen) < count:
        quoted = [document for _, document in chosen]
        chosen.append(min(left, key=lambda own: quoted.count(own[1])))
        left = [own for own in left if "".join(own[0]) != "".join(chosen[-1][0])]
    return [_citation(within, *own) for own in chosen]


def _flaws(sentence: str) -> float:
    n_words = len(sentence.split())
    is_whole = _WHOLE.fullmatch(sentence) and not sentence[0].islower()
    awkwardness = max(_IDEAL_WORDS[0] - n_words, (n_words - _IDEAL_WORDS[-1]) / 4, 0)
    return (
        5 * (not is_whole)
        + awkwardness
        + min(len(_CLUTTER.findall(sentence)), 4)
        + sentence.count(",") / 4
    )


def _citation(within: Subcorpus, line: tuple[str, str, str], document: int) -> dict[str, Any]:
    fields = {name: values[document] for name, values in within.documents.columns.items()}
    name, _ = fields.pop("document"), fields.pop("words")
    known = {field: value for field, value in fields.items() if value not in (None, name)}
    parts = dict(zip(("left", "match", "right"), line, strict=True))
    return parts | {"document": name, "fields": known, "source": cited(name, fields)}


def as_text(example: dict[str, Any]) -> str:
    return "{left}[{match}]{right} ({source})".format(**example)
