"""Refusing what is no prose. Read as such, it would give counts that look right and are not."""

import re
from collections.abc import Sequence

from wortfeld import _core
from wortfeld.errors import InputError

_MARKUP = re.compile(
    r"\s*(<\?xml|<!doctype|<html|<TEI|<[^>]* xmlns\b|%PDF|\{\\rtf|\[?\s*\{\s*\")", re.IGNORECASE
)
_NGRAM = r"([^\s;,]+[ \t]){0,4}[^\s;,]*[^\s;,.!?]"
_COUNTED = re.compile(rf"{_NGRAM}([\t;,]\d[\d.,]*+)+[\s;]*|(\s+\d+ |\d+\t){_NGRAM}\s*")
"""A few words with numbers after them, or before them as from `uniq -c`."""
_RECORD = re.compile(
    r"\s*\d+ \S+ \S+|(\S+ )?\S+[,;][^\s.!?]+|"
    r"\S+ [A-Z$][A-Z.,(]+ \S+|([^\s/]+/[A-Z$][A-Z.,(]+( |$))+"
)
"""A line of `uniq -c`, of a CSV file, or of tokens with their tags. A line or two of prose may
match too."""
_TAG = re.compile(r"(?<=[\s;,/_\"])[A-Z]{2,7}\b")
_LONGEST_RECORD = 200
_TAGGED_LINES = 20


def refuse(head: str, name: str, lines: Sequence[str]) -> None:
    """`lines` are those of `head` that have content."""

    def mostly(pattern: re.Pattern[str]) -> bool:
        short = (line for line in lines if len(line) < _LONGEST_RECORD)
        return 2 * sum(bool(pattern.fullmatch(line)) for line in short) > len(lines)

    rows = [line for line in lines if "\t" in line]
    if _MARKUP.match(head):
        cause = "this is markup in a format that Wortfeld does not read; extract its text"
    elif _is_tagged(lines[:_TAGGED_LINES]):
        cause = (
            "this is tagged text in a layout that Wortfeld cannot read; save it with one token a "
            "line, tabs between its columns and no quotation marks around them"
        )
    elif 2 * len(rows) > len(lines) and 2 * sum(" " in row for row in rows) < len(rows):
        cause = (
            "these columns are neither a count table nor tokens with STTS, UPOS or Penn tags; "
            "name them with --format and --columns"
        )
    elif mostly(_COUNTED) or (len(lines) > 2 and mostly(_RECORD)):
        cause = (
            "this is a list or table that Wortfeld cannot read; save it as `adjective noun count`"
        )
    else:
        return
    raise InputError(f"{name}, line 1: {cause}, or give --format text")


def _is_tagged(lines: Sequence[str]) -> bool:
    """In capitals, IN and TO would pass for tags, and so would an acronym that keeps coming up."""
    starts = (line[:_LONGEST_RECORD] for line in lines if not line.isupper())
    tags = [set(filter(_core.is_tag, _TAG.findall(start))) for start in starts]
    return 2 * sum(map(bool, tags)) > len(lines) and len(set().union(*tags)) > 2
