"""The documents of a corpus: their table, a user's further fields, and how they are cited."""

import fnmatch
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

from wortfeld.base.errors import InputError
from wortfeld.base.runtime import log
from wortfeld.corpus.fields import without_marks
from wortfeld.io.tables.table import Table

_OWN_COLUMNS = ("document", "words")
_CITED_FIELDS, _LONGEST_CITED = 3, 40


@dataclass
class Document:
    file: str
    file_checksum: int
    number: int
    """Within its file, from 1, or 0 if it is the whole file."""
    words: int
    fields: dict[str, Any]

    @property
    def identity(self) -> tuple[int, int]:
        """The same in every index that has this document."""
        return self.file_checksum, self.number

    @property
    def name(self) -> str:
        for field in ("id", "ID", "Id"):
            if self.fields.get(field) not in (None, ""):
                return str(self.fields[field])
        return f"{self.file}#{self.number}" if self.number else self.file

    def conllu_comments(self) -> str:
        fields = {f"meta::{name}": value for name, value in self.fields.items() if name != "id"}
        named = {"newdoc id": self.name, **fields}.items()
        lines = (f"# {name} = {value}" for name, value in named if value is not None)
        return "".join(" ".join(line.split()) + "\n" for line in lines)

    def row(self) -> dict[str, Any]:
        fields = {
            f"{name}_field" if name in _OWN_COLUMNS else name: value
            for name, value in self.fields.items()
        }
        return {"document": self.name, "words": self.words, **fields}


def as_table(documents: Sequence[Document]) -> Table:
    rows = [document.row() for document in documents]
    names = dict.fromkeys([*_OWN_COLUMNS, *(name for row in rows for name in row)])
    return Table({name: without_marks([row.get(name) for row in rows]) for name in names})


def add_fields(documents: Sequence[Document], metadata: Table) -> None:
    """The first column names files, patterns of them, or documents. A later row wins."""
    key, *names = metadata.columns
    called = defaultdict(list)
    for document in documents:
        for name in {document.name, *_names_of(document.file)}:
            called[unicodedata.normalize("NFC", name)].append(document)
    files, unmatched = {document.file.replace("\\", "/") for document in documents}, []
    for row in metadata:
        pattern = unicodedata.normalize("NFC", str(row[key])).replace("\\", "/").removeprefix("./")
        found = [pattern] if pattern in called else _files_at_the_end(pattern, files)
        if not found and not set(pattern).isdisjoint("*?["):
            found = [name for name in called if fnmatch.fnmatchcase(name, pattern)]
        unmatched += [] if found else [pattern]
        for document in (document for name in found for document in called[name]):
            document.fields |= {name: row[name] for name in names if row[name] is not None}
    if len(unmatched) == len(metadata):
        raise InputError(
            f"no row of the metadata names a file of the corpus, such as {documents[0].file}; "
            f"its first column, `{key}`, must hold their names or patterns"
        )
    if unmatched:
        log.warning(
            "%d rows of the metadata name no file, such as %s", len(unmatched), unmatched[0]
        )


def _files_at_the_end(path: str, files: Set[str]) -> list[str]:
    """A table may have the whole path of a file that the corpus knows by its end."""
    parts = path.split("/") if PureWindowsPath(path).anchor else []
    return [end for at in range(len(parts)) if (end := "/".join(parts[at:])) in files][:1]


def _names_of(file: str) -> set[str]:
    """Its path from any of its folders on, with and without its suffixes."""
    parts = PurePosixPath(file.replace("\\", "/")).parts
    paths = [PurePosixPath(*parts[start:]) for start in range(len(parts))]
    once = [path.with_suffix("") for path in paths if path.suffix]
    return set(map(str, [*paths, *once, *(path.with_suffix("") for path in once if path.suffix)]))


def require_field(documents: Table, field: str) -> None:
    if field not in documents.columns:
        raise InputError(
            f"no document has the field {field}; there are "
            f"{', '.join(documents.columns)}, and --metadata adds others"
        )


def cited(name: str, fields: Mapping[str, Any]) -> str:
    """A document's name and its first short fields. Of a path, the end is enough."""
    values = [str(value) for value in fields.values() if value is not None]
    brief = [value for value in values if value != name and len(value) <= _LONGEST_CITED]
    # A year says nothing beside its date.
    brief = [own for own in brief if not any(other.startswith(f"{own}-") for other in brief)]
    called = name if name in values else PureWindowsPath(name).name
    return ", ".join([called, *brief[:_CITED_FIELDS]])
