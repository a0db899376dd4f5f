"""Google Books n-grams."""

import re

from wortfeld.corpus.formats.beginning import Beginning, Format
from wortfeld.corpus.sources import Source

_LINE = re.compile(r"[^\t]+(\t\d{4}(\t\d+){2,3}|(\t\d{4},\d+,\d+)+)\s*")


def _open(file: Beginning) -> Source:
    file.vote.add_words(file.file.name, re.sub(r"_[A-Z]+_?|\t.*", "", file.head).split())
    layout = {"layer": file.reading.ngram_layer, "years": file.reading.years}
    return file.source("ngrams", {"ngrams": layout})


NGRAMS = Format("ngrams", lambda file: file.has_tabs and file.mostly(_LINE), _open)
