"""Word's docx files: the paragraphs of the body, without headers, notes and tables."""

import zipfile
import zlib

from wortfeld.base.errors import InputError, import_extra
from wortfeld.corpus.formats.beginning import Beginning, Format
from wortfeld.corpus.sources import Source

_READ = (
    "(.//w:t | .//w:r/w:tab | .//w:br | .//w:cr | .//w:noBreakHyphen)"
    "[not(ancestor::w:txbxContent or ancestor::w:moveFrom)]"
)
"""Unlike a paragraph's `text`, this has what was inserted or moved with changes tracked."""
_STANDS_FOR = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}


def _open(file: Beginning) -> Source:
    docx = import_extra("docx", "documents")
    try:
        document = docx.Document(file.raw.unpacked().path)
    except (KeyError, SyntaxError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{file.raw.name}: this Word file cannot be read ({error})") from None
    paragraphs = (
        "".join(
            _STANDS_FOR.get(part.tag.rpartition("}")[2]) or part.text or ""
            for part in p.xpath(_READ)
        )
        for p in document.element.body.xpath("./w:p | ./w:sdt//w:p")
    )
    facts = document.core_properties
    fields = {"title": facts.title or None, "author": facts.author or None}
    return file.rewritten(paragraphs, **fields).plain("docx", "text")


WORD = Format("docx", lambda file: file.holds("word/document.xml"), _open)
