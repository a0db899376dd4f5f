"""The user's table of classes, to which each edit is saved at once."""

import io
import shutil
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wortfeld.attributes.curation import read_curation
from wortfeld.attributes.model import SIDES, Model
from wortfeld.base.errors import InputError
from wortfeld.base.runtime import log
from wortfeld.io.files import FileOptions
from wortfeld.io.outputs import locked, require_output
from wortfeld.io.tables.table import Table
from wortfeld.io.tables.writing import writer_for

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
            rows = []
            former: dict[tuple[str, str], list[dict[str, Any]]] = {}
            for row, entry in zip(table, fitted.curation_entries(table), strict=True):
                if entry and entry[:2] in wanted:
                    former.setdefault(entry[:2], []).append(row)
                else:
                    rows.append(row)
            for (side, word), names in wanted.items():
                rows += _rows(side, word, names, former.get((side, word), []), fitted)
            columns = dict.fromkeys(
                [*_FIRST_COLUMNS, *table.columns, *(name for row in rows for name in row)]
            )
            self._keep_original(table)
            Table({name: [row.get(name) for row in rows] for name in columns}).write(self.path)
            self._options = FileOptions()  # It is UTF-8 now, whatever it was.

    def _keep_original(self, table: Table) -> None:
        """A file may hold more than its table does: a title, or a column without a name."""
        names = dict.fromkeys([*_FIRST_COLUMNS, *table.columns])
        writer_for(self.path)(table.select(*names).columns, written := io.BytesIO())
        if self.path.exists() and (content := self.path.read_bytes()) not in (
            b"",
            written.getvalue(),
        ):
            copy = self.path.with_stem(f"{self.path.stem}-original-{zlib.crc32(content):08x}")
            shutil.copy2(self.path, copy)
            log.info("%s is saved in another layout; the original is now %s", self.path, copy)


def _rows(
    side: str, word: str, names: list[str] | None, former: list[dict[str, Any]], fitted: Model
) -> list[dict[str, Any]]:
    """A class that stays keeps its row. The user's notes on the others go to the new ones."""
    staying = {row["class"]: row for row in former if row["class"] in (names or [])}
    spare = (row for row in former if row["class"] not in staying)
    is_clear = [word in fitted.side(own).numbers for own in SIDES] == [own == side for own in SIDES]
    said = {"word": word} | ({} if is_clear else {"pos": side.removesuffix("s")})
    classes: Sequence[str | None] = [] if names is None else names or [None]
    return [staying.get(name) or next(spare, {}) | said | {"class": name} for name in classes]
