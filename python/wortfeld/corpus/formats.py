"""Telling a file's format from its first lines."""

import itertools
import re
from collections.abc import Mapping, Sequence
from typing import Any

from wortfeld import _core
from wortfeld.corpus import lookalikes, vertical
from wortfeld.tables import layout, schemas

FORMATS = ("text", "wrapped", "conllu", "conllx", "vertical", "wiki", "ngrams", "table")
UNTAGGED = ("text", "wrapped", "doublespaced", "wiki")
PARSED = ("conllu", "conlluplus")

_SAMPLE_LINES = 2000
_MATCHED_LINES = 100
_ROW_WORDS = 10
_PLUS_HEADER = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC "
_CONLL = re.compile(r"\d+([-._]\d+)?(\t[^\t]*){9}")
_CONLL_PLUS = re.compile(r"\d+(\t[^\t]*){5}\t\d+(\t[^\t]*){4,}")
"""The head's place tells it from CoNLL-2009."""
_WIKI = re.compile(r"\s*(<[?!][^>]*>\s*)*<(mediawiki|page)\b")
_NGRAM = re.compile(r"[^\t]+(\t\d{4}(\t\d+){2,3}|(\t\d{4},\d+,\d+)+)\s*")
_NUMBER = re.compile(r"[-+−]?[\d.,\s'’]*\d([eE][-+]?\d+)?")


def detect(head: str, name: str, names: Mapping[str, str]) -> str:
    lines = [line for line in _first_lines(head) if line.strip()]
    content = [line for line in lines if not _is_annotation(line)]

    def mostly(pattern: re.Pattern[str]) -> bool:
        sample = content[:: len(content) // _MATCHED_LINES + 1]
        matches = sum(bool(pattern.fullmatch(line)) for line in sample)
        return matches > 0 and 2 * matches >= len(sample)

    if _WIKI.match(head):
        return "wiki"
    has_tabs = "\t" in head
    if has_tabs and (mostly(_CONLL) or _is_conllu_plus(head)):
        return "conllu"
    if has_tabs and mostly(_NGRAM):
        return "ngrams"
    if any(layout.with_header(head, s, names) for s in (schemas.PAIRS, schemas.COOCCURRENCES)):
        return "table"
    rows = [line.split("\t") for line in content if "\t" in line]
    if rows and 2 * len(rows) >= len(content) and vertical.tag_column(rows) is not None:
        return "vertical"
    if (has_tabs or not _is_prose(content[:_MATCHED_LINES])) and _is_headless_table(head):
        return "table"
    lookalikes.refuse(head, name, content)
    return "wrapped" if _is_wrapped(lines) else "text"


def described(kind: str, head: str, name: str, names: Mapping[str, str]) -> Any:
    """A format as the core takes it, with the details that the first lines show."""
    if kind == "vertical":
        return {kind: vertical.columns_of(head, name, names)}
    if kind in ("conllu", "conllx"):
        return "conlluplus" if _is_conllu_plus(head) else "conllu"
    return "doublespaced" if kind == "wrapped" and _is_double_spaced(head) else kind


def _first_lines(head: str) -> list[str]:
    return head.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]


def _is_annotation(line: str) -> bool:
    return line.startswith(("#", "<")) and "\t" not in line


def _is_prose(lines: Sequence[str]) -> bool:
    """Whether most lines have more words than two cells and a count could."""
    return 2 * sum(len(line.split(None, _ROW_WORDS)) > _ROW_WORDS for line in lines) > len(lines)


def _is_headless_table(head: str) -> bool:
    found = layout.without_header(head, schemas.PAIRS, {})
    if found is None or "count" not in found.roles:
        return False
    lines = head.split("\n", 100)[found.first_line - 1 : 100]
    rows = [_core.split_line(line, found.delimiter) for line in lines if line.strip()]
    if sum(
        row[found.roles["noun"]].isdecimal() for row in rows if len(row) == found.width
    ) * 2 > len(rows):
        return False
    counted = [
        row
        for row in rows
        if len(row) == found.width and _NUMBER.fullmatch(row[found.roles["count"]])
    ]
    return (found.delimiter == "\t" or found.width <= 4) and 2 * len(counted) >= len(rows)


def _is_wrapped(lines: Sequence[str]) -> bool:
    """Whether lines end where the page does, rather than where a paragraph or sentence does."""
    lengths = sorted(map(len, lines))
    width = lengths[len(lengths) * 9 // 10] if lines else 0
    full = [line.rstrip() for line in lines[:-1] if len(line) >= 0.75 * width]
    unfinished = sum(line[-1].isalnum() or line[-1] in ",-\u00ad‐¬⸗" for line in full)
    return 30 <= width <= 130 and 3 * len(full) >= len(lines) and 2 * unfinished > len(full)


def _is_double_spaced(head: str) -> bool:
    """Unlike a list of headlines, such text has sentences that begin and end within lines."""
    every = [line.strip() for line in _first_lines(head)]
    lines = list(filter(None, every))
    return (
        not any(map(all, itertools.pairwise(every)))
        and _is_wrapped(lines)
        and 4 * sum(line[0].islower() for line in lines) >= len(lines)
        and 10 * sum(". " in line for line in lines) >= len(lines)
    )


def _is_conllu_plus(head: str) -> bool:
    """Whether CoNLL-U's ten columns come first, and more after them."""
    if head.startswith(_PLUS_HEADER):
        return True
    words = (line for line in head.split("\n", _MATCHED_LINES)[:-1] if re.match(r"\d+\t", line))
    if not _CONLL_PLUS.fullmatch(first := next(words, "")):
        return False
    lemma, upos, xpos = map(_core.is_tag, first.split("\t")[2:5])
    return (upos or xpos) and not lemma
