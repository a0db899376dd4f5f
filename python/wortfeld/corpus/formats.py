"""Telling a file's format from its first lines."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from wortfeld import _core
from wortfeld.errors import InputError
from wortfeld.tables import layout, schemas

FORMATS = ("text", "wrapped", "conllu", "conllx", "vertical", "wiki", "ngrams", "table")
UNTAGGED = ("text", "wrapped", "wiki")

_SAMPLE_LINES = 2000
_MATCHED_LINES = 100
_ROW_WORDS = 10
_CONLL = re.compile(r"\d+([-.]\d+)?(\t[^\t]*){9}")
_NGRAM = re.compile(r"[^\t]+(\t\d{4}(\t\d+){2,3}|(\t\d{4},\d+,\d+)+)\s*")
_RECORD = re.compile(
    r"\s*\d+ \S+ \S+|(\S+ )?\S+[,;][^\s.!?]+|"
    r"\S+ [A-Z$][A-Z.,(]+ \S+|([^\s/]+/[A-Z$][A-Z.,(]+( |$))+"
)
"""A line of `uniq -c`, of a CSV file, or of tokens with their tags."""
_NUMBER = re.compile(r"[-+−]?[\d.,\s'’]*\d([eE][-+]?\d+)?")


def detect(head: str, name: str, names: Mapping[str, str]) -> str:
    lines = [line for line in head.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES] if line.strip()]
    content = [line for line in lines if not _is_annotation(line)]

    def mostly(pattern: re.Pattern[str]) -> bool:
        sample = content[:: len(content) // _MATCHED_LINES + 1]
        matches = sum(bool(pattern.fullmatch(line)) for line in sample)
        return matches > 0 and 2 * matches >= len(sample)

    if re.match(r"\s*(<\?xml[^>]*>\s*)?<(mediawiki|page)\b", head):
        return "wiki"
    has_tabs = "\t" in head
    if has_tabs and mostly(_CONLL):
        return "conllu"
    if has_tabs and mostly(_NGRAM):
        return "ngrams"
    if any(layout.with_header(head, s, names) for s in (schemas.PAIRS, schemas.COOCCURRENCES)):
        return "table"
    rows = [line.split("\t") for line in content if "\t" in line]
    if rows and 2 * len(rows) >= len(content) and _tag_column(rows) is not None:
        return "vertical"
    if (has_tabs or not _is_prose(content[:_MATCHED_LINES])) and _is_headless_table(head):
        return "table"
    _refuse_other_formats(head, name, content, rows)
    return "wrapped" if _is_wrapped(lines) else "text"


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


def _refuse_other_formats(head: str, name: str, content: list[str], rows: list[list[str]]) -> None:
    """Read as prose, these would give counts that look right and are not."""
    if re.match(
        r"\s*(<\?xml|<!doctype|<html|<TEI|%PDF|\{\\rtf|\[?\s*\{\s*\")", head, re.IGNORECASE
    ):
        cause = "this is markup in a format that Wortfeld does not read; extract its text"
    elif 2 * len(rows) > len(content) and sum(" " in "".join(row) for row in rows) * 2 < len(rows):
        cause = (
            "these columns are neither a count table nor tokens with STTS, UPOS or Penn tags; "
            "name them with --format and --columns"
        )
    elif len(content) > 2 and sum(
        len(line) < 200 and bool(_RECORD.fullmatch(line)) for line in content
    ) * 2 > len(content):
        cause = (
            "this is a list or table that Wortfeld cannot read; save it as `adjective noun count`"
        )
    else:
        return
    raise InputError(f"{name}, line 1: {cause}, or give --format text")


def _is_wrapped(lines: Sequence[str]) -> bool:
    """Whether lines end where the page does, rather than where a paragraph or sentence does."""
    lengths = sorted(map(len, lines))
    width = lengths[len(lengths) * 9 // 10] if lines else 0
    full = [line.rstrip() for line in lines[:-1] if len(line) >= 0.75 * width]
    unfinished = sum(line[-1].isalnum() or line[-1] in ",-" for line in full)
    return 30 <= width <= 130 and 3 * len(full) >= len(lines) and 2 * unfinished > len(full)


def _tag_column(rows: Sequence[Sequence[str]]) -> int | None:
    """The first column after the first that mostly holds known tags."""
    for column in range(1, max(map(len, rows))):
        if 2 * sum(_core.is_tag(row[column]) for row in rows if len(row) > column) >= len(rows):
            return column
    return None


def vertical_columns(head: str, name: str, names: Mapping[str, str]) -> dict[str, Any]:
    """The columns of a vertical file: those that `names` numbers, and the others by content."""
    lines = head.split("\n", _SAMPLE_LINES)[:-1]
    rows = [line.split("\t") for line in lines if "\t" in line] or [[""]]
    given = {role: names[role] for role in ("form", "tag", "lemma") if role in names}
    if not all(number.isdecimal() and 0 < int(number) < 1000 for number in given.values()):
        raise InputError("a vertical file's columns go by number, as in form=1,tag=2,lemma=3")
    columns = {role: int(number) - 1 for role, number in given.items()}
    is_numbered = all(row[0].isdecimal() for row in rows) and len(rows[0]) > 3
    form, tag = columns.get("form", int(is_numbered)), columns.get("tag", _tag_column(rows))
    if tag is None:
        raise InputError(
            f"{name}, line 1: no column holds STTS, UPOS or Penn tags; "
            "give them as in --columns form=1,tag=2,lemma=3"
        )
    inner_blank = any(not line.strip() for line in "\n".join(lines).strip().split("\n"))
    return {
        "form": form,
        "tag": tag,
        "lemma": columns.get("lemma", _lemma_column(rows, form, tag)),
        "marks_sentences": inner_blank
        or any(re.match(r"</?(s|sentence)\b", line) for line in lines),
    }


def _lemma_column(rows: Sequence[Sequence[str]], form: int, tag: int) -> int | None:
    """Of the columns that resemble the form, the one with the fewest distinct words."""
    width = sorted(map(len, rows))[len(rows) // 2]
    rows = [row for row in rows if len(row) >= width > form]
    others = [column for column in range(width) if column not in (form, tag)]
    if width == 3 and not all(_core.is_tag(row[others[0]]) for row in rows):
        return others[0]

    def resembles_form(column: int) -> bool:
        alike = sum(row[column][:2].lower() == row[form][:2].lower() for row in rows)
        return 2 * alike >= len(rows)

    def distinct_words(column: int) -> tuple[int, int]:
        unchanged = sum(row[column].lower() == row[form].lower() for row in rows)
        return len({row[column].lower() for row in rows}), unchanged

    return min(filter(resembles_form, others), key=distinct_words, default=None)
