"""Project Gutenberg's plain texts."""

import re

from wortfeld.corpus.formats import prose
from wortfeld.corpus.formats.beginning import Beginning, Format
from wortfeld.corpus.sources import Source

_START = re.compile(r"\n\*{3} ?START OF[^\n]*PROJECT GUTENBERG", re.IGNORECASE)


def _start(file: Beginning) -> re.Match[str] | None:
    return _START.search("\n" + file.head) if "***" in file.head else None


def _open(file: Beginning) -> Source:
    header = file.head[: start.start()] if (start := _start(file)) else ""
    stated = re.findall(r"(?m)^(Title|Author): *(.+(?:\n[ \t]+\S.*)*)", header)
    book = file.converted(
        "gutenberg", **{name.lower(): " ".join(text.split()) for name, text in stated}
    )
    # Nearly all are wrapped, even where verse or a title page hides that.
    is_wrapped = max(map(len, book.lines), default=0) <= prose.WIDEST_PAGE
    return book.plain("gutenberg", "wrapped" if is_wrapped else "text")


GUTENBERG = Format("gutenberg", _start, _open)
