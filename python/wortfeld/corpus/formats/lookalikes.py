"""Refusing what is no prose. Read as such, it would give counts that look right and are not."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import islice
from typing import Self

from wortfeld.base.errors import InputError
from wortfeld.corpus import tags
from wortfeld.corpus.formats.columns import Sample

LIST = "this is a list or table that Wortfeld cannot read; save it as `adjective noun count`"

_OTHER_MARKUP = "this is markup in a format that Wortfeld does not read; extract its text"
_MARKUP = re.compile(r"\s*(<\?xml|<!doctype|<html|<[^>]* xmlns\b|WEBVTT|\{\\rtf)", re.IGNORECASE)
_JSON = re.compile(r'\s*\[?\s*\{\s*"')
_FIELD = re.compile(
    r"<(?!(?:p|s|seg|l|q|a|b|i|u|em|strong|span|hi|doc|text)\b)([A-Za-z][\w:-]*)[^<>]*>[^<>\n]+</\1>"
    r"|<(script|style|head)\b"
)
"""An element whose content may be data about the text, such as `<author>`."""
_NGRAM = r"([^\s;,]+[ \t]){0,4}[^\s;,]*[^\s;,.!?]"
_COUNTED = re.compile(rf"{_NGRAM}([\t;,]\d[\d.,]*+)+[\s;]*|(\s+\d+ |\d+\t){_NGRAM}\s*")
"""A few words with numbers after them, or before them as from `uniq -c`."""
_RECORD = re.compile(
    r"\s*\d+ \S+ \S+|(\S+ )?\S+[,;][^\s.!?]+|"
    r"\S+ [A-Z$][A-Z.,(]+ \S+|([^\s/]+/[A-Z$][A-Z.,(]+( |$))+"
)
"""A line of `uniq -c`, of a CSV file, or of tokens with their tags. A line or two of prose may
match too."""
_COLUMN_NAME = re.compile(r"[^\W\d][\w.()/#%-]*( [\w.()/#%-]+){0,2}(?<!\.)|")
_SEPARATED = re.compile(r"([^\s;,]*[^\s;,\d][;,]|\d+[;,](?!\d)){2}\S")
_TAG = re.compile(r"[A-Z](?<=[\s;,/_|\"].)[A-Z]{1,6}\b")
"""Capitals after a separator. It is far quicker to seek the capital first."""
_LONGEST_RECORD = 200
_TAGGED_LINES = 20
_RECORDS = 20


class TableError(InputError):
    """A file is a table or a list, and none of counts."""

    @classmethod
    def of(cls, name: str, cause: str) -> Self:
        return cls(f"{name}, line 1: {cause}, or give --format text")


def refuse(head: str, sample: Sample, lines: Sequence[str]) -> None:
    """`lines` are those of `head` that have content."""
    short = [line for line in lines if len(line) < _LONGEST_RECORD]

    def mostly(pattern: re.Pattern[str]) -> bool:
        are_enough = 2 * len(short) > len(lines)
        return are_enough and 2 * len(list(filter(pattern.fullmatch, short))) > len(lines)

    rows = [line for line in lines if "\t" in line]
    has_columns = 2 * len(rows) > len(lines)
    if _JSON.match(head):
        raise TableError.of(sample.name, "JSON is read only with one object a line; convert it")
    if _MARKUP.match(head):
        raise sample.error(f"{_OTHER_MARKUP}, or give --format text")
    if _is_tagged(lines[:_TAGGED_LINES]) and not (has_columns and sample.rows[0][1:]):
        raise sample.error(
            "this is tagged text in a layout that Wortfeld cannot read; save it with one token a "
            "line, tabs between its columns and no quotation marks around them, "
            "or give --format text"
        )
    if mostly(_COUNTED) or (len(lines) > 2 and mostly(_RECORD)):
        raise TableError.of(sample.name, LIST)
    if names := _header(head):
        raise TableError.of(
            sample.name,
            f"this is a table of `{' '.join(names)}`, which Wortfeld cannot read; name its "
            "texts with --text-column, or its `adjective noun count` with --columns",
        )
    if has_columns and 2 * sum(" " in row for row in rows) < len(rows):
        raise sample.error(
            f"{sample.complaint()}; convert the file, or name its columns with --columns"
        )
    if 2 * sum(map(_has_fields, lines[:_RECORDS])) > len(lines[:_RECORDS]):
        raise sample.error(
            "these lines have fields beside their text; cut those off, or give --format text"
        )


def refuse_elements(head: str, name: str) -> None:
    if found := _FIELD.search(head):
        line = head.count("\n", 0, found.start()) + 1
        raise InputError(f"{name}, line {line}: {_OTHER_MARKUP}, or give --format marked")


def _has_fields(row: str) -> bool:
    """Whether a line has more cells than its text and a number, a bullet or a speaker."""
    if _SEPARATED.match(row):
        return True
    cells = [cell for cell in row.split("\t") if cell.strip() and not cell.startswith("<")]
    return len(cells) > 2 or (len(cells) == 2 and cells[0].isalpha())


def _header(head: str) -> list[str] | None:
    """The names in a first line, if the lines after it have a cell for each."""
    first = head.partition("\n")[0]
    for delimiter in "\t,;":
        # In prose, a space follows a comma.
        if delimiter not in first or f"{delimiter} " in first or len(first) > 2000:
            continue
        try:
            names, *rows = islice(csv.reader(io.StringIO(head), delimiter=delimiter), _RECORDS)
        except csv.Error:
            names, rows = first.split(delimiter), []
        widths = [len(row) >= len(names) for row in rows if row]
        is_tokens = delimiter == "\t" and " " not in head[:2000] and "\n.\t" in head
        are_names = sum(map(bool, names)) > 1 and all(map(_COLUMN_NAME.fullmatch, names))
        if are_names and 2 * sum(widths) >= len(widths) and not is_tokens:
            return names
    return None


def _is_tagged(lines: Sequence[str]) -> bool:
    """In capitals, IN and TO would pass for tags, and so would an acronym that keeps coming up."""
    starts = (line[:_LONGEST_RECORD] for line in lines if not line.isupper())
    found = [set(filter(tags.is_tag, _TAG.findall(start))) for start in starts]
    return 2 * sum(map(bool, found)) > len(lines) and len(set().union(*found)) > 2
