"""Reading a user's table `word class`."""

from collections.abc import Mapping
from typing import Any

from wortfeld.io import schemas
from wortfeld.io.files import FileOptions
from wortfeld.io.tables.parsing import as_table
from wortfeld.io.tables.table import Table


def read_curation(given: Any, options: FileOptions) -> Table:
    """From a path, a table, or a mapping from words to a class, to several, or to `None`."""
    if isinstance(given, Mapping):
        own = (
            (w, names if isinstance(names, list | tuple) else [names]) for w, names in given.items()
        )
        given = [(word, name) for word, names in own for name in names or [None]]
    return as_table(given, schemas.CURATION, options)


def optional_curation(given: Any, options: FileOptions) -> Table | None:
    """To be read before the corpus is, so that a faulty one is refused at once."""
    return None if given is None else read_curation(given, options)
