"""PDF files that have a layer of text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing

from wortfeld.base.errors import InputError, import_extra
from wortfeld.corpus.formats.beginning import Beginning, Format
from wortfeld.corpus.sources import Source

_FULL_LINE = 0.7
"""A line with less of the usual width ends its paragraph."""
_BROKEN_WORD = re.compile("[\x02\ufffe]")
"""What PDFium puts for a hyphen at the end of a line, whose two halves it has joined."""


def _open(file: Beginning) -> Source:
    pdfium = import_extra("pypdfium2", "documents")
    try:
        with closing(pdfium.PdfDocument(file.raw.unpacked().path)) as document:
            facts = document.get_metadata_dict()
            texts = [page.get_textpage().get_text_range() for page in document]
    except pdfium.PdfiumError as error:
        raise InputError(f"{file.raw.name}: this PDF cannot be read ({error})") from None
    pages = [[line.strip() for line in text.splitlines() if line.strip()] for text in texts]
    if not any(pages):
        raise InputError(f"{file.raw.name} has pictures of pages and no text; run OCR on it first")
    fields = {name.lower(): facts.get(name) or None for name in ("Title", "Author")}
    return file.rewritten(_wrapped(_without_running_heads(pages)), **fields).plain("pdf", "wrapped")


def _without_running_heads(pages: Sequence[Sequence[str]]) -> list[str]:
    """A page's first or last line is one if it is a number, or recurs but for its numbers."""

    def key(line: str) -> str:
        return re.sub(r"[\W\d]+", "", line)

    edges = Counter(key(line) for page in pages for line in {*page[:1], *page[-1:]})
    heads = {"", *(text for text, count in edges.items() if count > max(2, len(pages) // 4))}
    return [
        line
        for page in pages
        for at, line in enumerate(page)
        if not (at in (0, len(page) - 1) and key(line) in heads)
    ]


def _wrapped(lines: Sequence[str]) -> Iterator[str]:
    width = sorted(map(len, lines))[len(lines) * 3 // 4] if lines else 0
    for line in lines:
        yield _BROKEN_WORD.sub("-\n", line)
        if len(line) < _FULL_LINE * width and not line.endswith(("-", ",")):
            yield ""


PDF = Format("pdf", lambda file: file.raw.signature.startswith(b"%PDF"), _open)
