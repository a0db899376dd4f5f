"""Lists of expressions, as users bring them."""

import os
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

from wortfeld.base.errors import InputError
from wortfeld.corpus.reading import Reading
from wortfeld.io import schemas
from wortfeld.io.files import TextFile
from wortfeld.io.tables.layout import with_header
from wortfeld.io.tables.parsing import as_table
from wortfeld.io.tables.table import Table


def item_table(given: Any, reading: Reading) -> Table:
    """From a path, a table, or a list of expressions or of `(expression, modifier, head)`."""
    if isinstance(given, str | os.PathLike):
        given = TextFile.at(given, reading)
    table = as_table(given, schemas.ITEMS, reading)
    if not len(table):
        raise InputError("the list of items is empty")
    for text in table["expression"]:
        if not (isinstance(text, str) and any(map(str.isalnum, text))):
            raise InputError(f"the list of items has {text!r}, which is no expression; delete it")
    if isinstance(given, TextFile) and not with_header(
        given.head(), schemas.ITEMS, reading.columns
    ):
        for row in table:
            _require_words(row, given.name)
    return table


def _require_words(row: Mapping[str, Any], file: str) -> None:
    """Without a header, a column of numbers or of other words would pass for constituents."""
    expression = row["expression"]
    parts = [str(row[part]) for part in ("modifier", "head") if row.get(part)]
    letters = set(_letter_pairs(expression))
    is_foreign = len(parts) == 2 and not any(letters & set(_letter_pairs(p)) for p in parts)
    if is_foreign or not all(any(map(str.isalpha, word)) for word in (expression, *parts)):
        raise InputError(
            f"{file}: {' / '.join([expression, *parts])} is not an expression with its parts; "
            "list one item a line, under a header such as `expression modifier head rating`"
        )


def _letter_pairs(word: str) -> Iterator[tuple[str, str]]:
    return pairwise(word.casefold())
