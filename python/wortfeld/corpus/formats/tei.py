"""TEI P5, as plain text or with its words tagged."""

import re

from wortfeld.corpus.formats.beginning import Beginning, Format
from wortfeld.corpus.sources import Source

_START = re.compile(
    r"\s*+(<\?.*?\?>\s*+|<!--.*?-->\s*+|<!DOCTYPE[^\[>]*+(\[.*?\])?\s*+>\s*+)*+<(\w+:)?(TEI|teiCorpus)\b",
    re.DOTALL,
)
_TAGGED_WORD = re.compile(r"<(\w+:)?w\s[^<>]*\b(lemma|pos)=")
_SEARCHED_BYTES = 1 << 19
_TAG = re.compile(r"<[^<>]*>")


def _shows(file: Beginning) -> bool:
    """The first bytes mostly tell, and spare a file of one endless line the limit on lines."""
    return bool(
        _START.match(file.raw.signature.decode("utf-8-sig", "ignore")) or _START.match(file.head)
    )


def _open(file: Beginning) -> Source:
    # Tagged files often have all their text on one line, which is then not in the head.
    start = file.raw.first_bytes(_SEARCHED_BYTES).replace(b"\0", b"").decode(errors="ignore")
    # An editor may have tagged a word here and there, and left the others plain.
    first = _TAGGED_WORD.search(start)
    body = start[first.start() :] if first else ""
    if first and 2 * len(_TAGGED_WORD.findall(body)) >= len(_TAG.sub(" ", body).split()):
        tokens = file.converted("tei-tokens")
        return tokens.tokenised("tei", tokens.sample.conll())
    return file.converted("tei").marked_up("tei", "documents")


TEI = Format("tei", _shows, _open)
