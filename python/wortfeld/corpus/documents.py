"""The documents of a corpus: their table, a user's further fields, and the choice among them."""

import fnmatch
import operator
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from wortfeld.base.errors import InputError
from wortfeld.base.runtime import log
from wortfeld.io.tables.table import Table

_OWN_COLUMNS = ("document", "words")
_CONDITION = re.compile(r"\s*([^=!<>]+?)\s*(==?|!=|<=|>=|<|>)\s*([^=<>].*?|)\s*")
_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")
_DATE = re.compile(r"\d{4}(-\d\d){0,2}")
_DOTTED_DATE = re.compile(r"(\d\d?)\. ?(\d\d?)\. ?(\d{4})")
_UNCLEAR_DATE = re.compile(r"\d\d?([-/.])\d\d?\1\d\d(\d\d)?\b")
_LISTED = 6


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
    return Table({name: [row.get(name) for row in rows] for name in names})


def add_fields(documents: Sequence[Document], metadata: Table) -> None:
    """The first column names files, patterns of them, or documents. A later row wins."""
    key, *names = metadata.columns
    called = defaultdict(list)
    for document in documents:
        for name in {document.name, *_names_of(document.file)}:
            called[name].append(document)
    unmatched = []
    for row in metadata:
        pattern = str(row[key]).replace("\\", "/").removeprefix("./")
        found = [pattern] if pattern in called else []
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


def _names_of(file: str) -> set[str]:
    """Its path from any of its folders on, with and without its suffixes."""
    parts = PurePosixPath(file.replace("\\", "/")).parts
    paths = [PurePosixPath(*parts[start:]) for start in range(len(parts))]
    once = [path.with_suffix("") for path in paths if path.suffix]
    return set(map(str, [*paths, *once, *(path.with_suffix("") for path in once if path.suffix)]))


@dataclass(frozen=True)
class Condition:
    field: str
    relation: str
    value: str

    @classmethod
    def parse(cls, text: str) -> "Condition":
        if not (isinstance(text, str) and (found := _CONDITION.fullmatch(text))):
            raise InputError(f"--where {text!r} is no condition; write it as 'year>=2020'")
        value = found[3][1:-1] if re.fullmatch(r"""(["']).*\1""", found[3]) else found[3]
        return cls(found[1], found[2].replace("==", "="), value)

    def __str__(self) -> str:
        return self.field + self.relation + self.value

    def holds(self, value: Any) -> bool:
        """A document without the field has only the empty value, and is in no order."""
        text = "" if value is None else field_text(value)
        own: Any = year_first(text)
        wanted: Any = self.value.lower() if isinstance(value, bool) else year_first(self.value)
        if self.relation in _ORDERS and (
            unclear := _UNCLEAR_DATE.match(own) or _UNCLEAR_DATE.match(wanted)
        ):
            raise InputError(
                f"the date {unclear[0]} can be read in more than one way; "
                "write dates as 2020-06-30, in the condition or with --metadata"
            )
        if NUMBER.fullmatch(own) and NUMBER.fullmatch(wanted):
            own, wanted = (float(n) if "." in n else int(n) for n in (own, wanted))
        elif _DATE.fullmatch(wanted) and re.match(r"\d{4}-\d\d", own):
            own = own[: len(wanted)]
        elif self.relation in _ORDERS and text and NUMBER.fullmatch(wanted):
            raise InputError(
                f"the {self.field} {text!r} is no number, and cannot be compared with {wanted}; "
                "give it another with --metadata"
            )
        if self.relation in _ORDERS:
            return bool(text) and _ORDERS[self.relation](own, wanted)
        return bool(own == wanted) == (self.relation == "=")


def field_text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def year_first(text: str) -> str:
    """With full stops, the day always comes before the month."""
    if not (date := _DOTTED_DATE.match(text)):
        return text
    return f"{date[3]}-{date[2]:0>2}-{date[1]:0>2}{text[date.end() :]}"


def require_field(documents: Table, field: str) -> None:
    if field not in documents.columns:
        raise InputError(
            f"no document has the field {field}; there are "
            f"{', '.join(documents.columns)}, and --metadata adds others"
        )


def chosen(table: Table, conditions: Sequence[Condition]) -> list[bool]:
    """All conditions must hold, but of several with `=` on one field, any."""
    groups = defaultdict(list)
    for number, condition in enumerate(conditions):
        require_field(table, condition.field)
        groups[condition.field, None if condition.relation == "=" else number].append(condition)
    kept = [True] * len(table)
    for (field, _), group in groups.items():
        fits = {value: any(c.holds(value) for c in group) for value in set(table[field])}
        kept = [is_kept and fits[value] for is_kept, value in zip(kept, table[field], strict=True)]
        if not any(kept):
            common = Counter(value for value in table[field] if value is not None).most_common(
                _LISTED
            )
            raise InputError(
                f"--where leaves no document; the commonest values of {field} are "
                + ", ".join(str(value) for value, _ in common)
            )
    return kept
