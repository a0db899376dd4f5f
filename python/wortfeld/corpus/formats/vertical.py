"""One token a line."""

import re

from wortfeld.corpus.formats.beginning import Beginning, Format
from wortfeld.corpus.formats.lookalikes import LIST, TableError
from wortfeld.corpus.sources import Source

_TOKEN = re.compile(r"\S+")


def _has_tags(file: Beginning) -> bool:
    if not file.has_tabs or 2 * sum("\t" in line for line in file.content) < len(file.content):
        return False
    if not ({"form", "tag"} & file.reading.columns.keys() or file.sample.tag_column() is not None):
        return False
    if file.sample.is_frequency_list():
        raise TableError.of(file.file.name, LIST)
    return True


def _has_only_forms(file: Beginning) -> bool:
    """Unlike a list of words, these have sentences."""
    return (
        not file.has_tabs and file.mostly(_TOKEN) and bool({".", "<s>", "</s>"} & set(file.lines))
    )


def _open(file: Beginning) -> Source:
    file.reading.note_use("columns")
    return file.tokenised("vertical", file.sample.vertical(file.reading.columns))


TAGGED = Format("vertical", _has_tags, _open)
UNTAGGED = Format("vertical", _has_only_forms, _open)
