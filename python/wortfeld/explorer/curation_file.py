"""The user's table of classes, to which each edit is saved at once."""

import codecs
import io
import shutil
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wortfeld.attributes.model import SIDES, Model
from wortfeld.base.errors import InputError
from wortfeld.base.runtime import log
from wortfeld.io.files import FileOptions
from wortfeld.io.outputs import locked, replacing, require_output
from wortfeld.io.schemas import CURATION
from wortfeld.io.tables.curation import read_curation
from wortfeld.io.tables.edges import may_be_total
from wortfeld.io.tables.table import Table
from wortfeld.io.tables.writing import Rows, write_csv, writer_for

Change = tuple[str, str, list[str] | None]
"""A side, a word, and its classes from now on. With `None` the model decides again."""


_FIRST_COLUMNS = ("word", "class")


class CurationFile:
    """It may be edited elsewhere meanwhile. Its other rows and columns stay as they are."""

    def __init__(self, path: Path, options: FileOptions) -> None:
        if path.suffix.lower() not in (".tsv", ".csv", ".txt", ".tab", "") or str(path) == "-":
            raise InputError(
                f"edits cannot be saved to {path} without loss; give the table as .tsv or .csv"
            )
        require_output(path)
        self.path, self._options = path, options
        # By its byte-order mark, a saved file is read rightly though the option is given again.
        self._mark = codecs.BOM_UTF8 if options.encoding else b""
        self._known: tuple[object, Model] | None = None
        self.read()

    def read(self) -> Table:
        if not (self.path.exists() and self.path.stat().st_size):
            return Table({"word": [], "class": []})
        return read_curation(self.path, self._options)

    def applied(self, fitted: Model) -> Model:
        found = self.path.stat() if self.path.exists() else None
        stamp = found and (found.st_ino, found.st_mtime_ns, found.st_size)
        if self._known is None or self._known[0] != stamp:
            self._known = stamp, fitted.curated(self.read())
        return self._known[1]

    def save(self, changes: Sequence[Change], fitted: Model) -> None:
        with locked(self.path):
            table, wanted = self.read(), {(side, word): names for side, word, names in changes}
            # Each word's new rows take the place of its first old one.
            places: dict[object, list[dict[str, Any]]] = {}
            entries = fitted.curation_entries(table)
            for number, (row, entry) in enumerate(zip(table, entries, strict=True)):
                place = entry and (entry.side, entry.word)
                places.setdefault(place if place in wanted else number, []).append(row)
            for (side, word), names in wanted.items():
                places[side, word] = _rows(side, word, names, places.get((side, word), []), fitted)
            self._keep_original(table)
            content = self._content([row for rows in places.values() for row in rows], table)
            with replacing(self.path) as file:
                file.write(content)
            self._options = FileOptions()  # It is UTF-8 now, whatever it was.

    def _content(self, rows: list[dict[str, Any]], former: Table) -> bytes:
        names = [*_FIRST_COLUMNS, *former.columns, *(name for row in rows for name in row)]
        table = Rows.of({name: [row.get(name) for row in rows] for name in dict.fromkeys(names)})
        content = io.BytesIO()
        # Where spreadsheets save with semicolons, they open nothing else.
        has_semicolons = self.path.exists() and b";" in self.path.read_bytes().partition(b"\n")[0]
        if has_semicolons and self.path.suffix.lower() == ".csv":
            write_csv(table, content, ";")
        else:
            writer_for(self.path)(table, content)
        saved = content.getvalue()
        return saved if saved.startswith(self._mark) else self._mark + saved

    def _keep_original(self, table: Table) -> None:
        """A file may hold more than its table does: a title, or a column without a name."""
        content = self.path.read_bytes() if self.path.exists() else b""
        if content and content != self._content(list(table), table):
            copy = self.path.with_stem(f"{self.path.stem}-original-{zlib.crc32(content):08x}")
            shutil.copy2(self.path, copy)
            log.warning("%s is saved in another layout; the original is now %s", self.path, copy)


def _rows(
    side: str, word: str, names: list[str] | None, former: list[dict[str, Any]], fitted: Model
) -> list[dict[str, Any]]:
    """No note is lost: a row that has one gets a new class, or else stays without any."""

    def has_notes(row: dict[str, Any]) -> bool:
        return any(
            value is not None for name, value in row.items() if name not in (*_FIRST_COLUMNS, "pos")
        )

    if names is None and not any(map(has_notes, former)):
        return []
    sides = [own for own in SIDES if word in fitted.side(own).numbers]
    # Without its `pos`, a last row such as `Summe 2` would be refused as a total.
    is_clear = sides == [side] and not any(may_be_total([word, n], CURATION) for n in names or [])
    said = {"word": word} | ({} if is_clear else {"pos": side.removesuffix("s")})
    rows, spare = [], list(former)
    names = fitted.partition(side=side).classes_of(word) if names is None else names
    for name in names:
        # A class that stays keeps its row, and a new one takes a row that is free.
        fitting = [row for row in spare if row["class"] == name]
        fitting += [row for row in spare if row["class"] not in names]
        taken = spare.pop(spare.index(fitting[0])) if fitting else {}
        rows.append(taken | said | {"class": name})
    rows += [row | said | {"class": None} for row in spare if has_notes(row)]
    return rows or [said | {"class": None}]
