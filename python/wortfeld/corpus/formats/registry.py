"""All formats, in the order in which they are asked whether a file is theirs."""

from wortfeld.base.errors import require_choice
from wortfeld.corpus.formats import (
    conll,
    gutenberg,
    lookalikes,
    marked,
    ngrams,
    numbered,
    pdf,
    prose,
    records,
    table,
    tei,
    vertical,
    wiki,
    word,
)
from wortfeld.corpus.formats.beginning import Beginning
from wortfeld.corpus.sources import Source

_DISTINCT = (
    *(pdf.PDF, word.WORD, records.PARQUET, tei.TEI, wiki.WIKI, records.JSON_LINES),
    *(conll.CONLLU, conll.CONLLX, ngrams.NGRAMS, table.WITH_HEADER, records.CSV),
    *(gutenberg.GUTENBERG, vertical.TAGGED, table.WITHOUT_HEADER, vertical.UNTAGGED),
)
_PROSE = (numbered.NUMBERED, marked.MARKED, prose.WRAPPED, prose.TEXT)
"""Nearly anything passes for these, so what only looks like prose is refused first."""
_BY_NAME = {format.name: format for format in _DISTINCT + _PROSE}

NAMES = sorted(_BY_NAME)


def source_of(file: Beginning, stated: str | None) -> Source:
    """A file in the format that is `stated`, or that it shows."""
    if stated:
        require_choice("the format", stated, NAMES)
        return _BY_NAME[stated].open(file)
    found = next((format for format in _DISTINCT if format.shows(file)), None)
    if found is None:
        lookalikes.refuse(file.head, file.sample, file.content)
        found = next(format for format in _PROSE if format.shows(file))
    return found.open(file)
