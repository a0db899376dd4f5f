"""Google Books n-grams."""

import re

from wortfeld.corpus.formats.beginning import Beginning, Format
from wortfeld.corpus.sources import Source

_LINE = re.compile(r"[^\t]+(\t\d{4}(\t\d+){2,3}|(\t\d{4},\d+,\d+)+)\s*")
_SEARCHED_BYTES, _STRIDE = 16 << 20, 16 << 10
_ENOUGH_WORDS = 200


def _words(lines: str) -> list[str]:
    words = re.sub(r"_[A-Z]+_?|\t.*", "", lines).split()
    return list(dict.fromkeys(filter(str.isalpha, words)))


def _telling_words(file: Beginning) -> list[str]:
    """The files are sorted and may have a line a year, so their head can be all one n-gram."""
    if len(words := _words(file.head)) >= _ENOUGH_WORDS:
        return words
    start = file.raw.first_bytes(_SEARCHED_BYTES)
    pieces = (start[at : at + _STRIDE].split(b"\n", 2) for at in range(0, len(start), _STRIDE))
    lines = b"\n".join(piece[1] for piece in pieces if len(piece) > 2)
    return list(dict.fromkeys(words + _words(lines.decode(errors="ignore"))))


def _open(file: Beginning) -> Source:
    if file.vote.is_needed:
        file.vote.add_words(file.file.name, _telling_words(file))
    layout = {"layer": file.reading.ngram_layer, "years": file.reading.years}
    return file.source("ngrams", {"ngrams": layout})


NGRAMS = Format("ngrams", lambda file: file.has_tabs and file.mostly(_LINE), _open)
