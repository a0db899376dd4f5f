"""MediaWiki's XML dumps."""

import re

from wortfeld.corpus.formats.beginning import Beginning, Format
from wortfeld.corpus.sources import Source

_START = re.compile(r"\s*(<[?!][^>]*>\s*)*<(mediawiki|page)\b")


def _open(file: Beginning) -> Source:
    if named := re.search(r'<mediawiki[^>]* xml:lang="(\w+)', file.head):
        file.vote.add_statement(file.file.name, named[1])
        return file.source("wiki")
    return file.marked_up("wiki")


WIKI = Format("wiki", lambda file: _START.match(file.head), _open)
