"""The files behind what a user names: folders, standard input, pipes and workbooks."""

import atexit
import codecs
import functools
import json
import os
import shutil
import sys
import tempfile
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from wortfeld import _core
from wortfeld.errors import InputError
from wortfeld.saving import StrPath, is_model

INDEX_MANIFEST = "wortfeld-index.json"
PARTIAL_INDEX_SUFFIX = ".wortfeld-partial"

_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
_CLUTTER = ("thumbs.db", "desktop.ini", "__macosx", "readme", "license", "licence")


@dataclass(frozen=True)
class TextFile:
    """A regular file that can be read more than once, and what to call it."""

    path: str
    name: str
    encoding: str | None = None

    @classmethod
    def at(cls, given: StrPath, encoding: str | None = None) -> "TextFile":
        name, path = printable(given), Path(given)
        if name == "-":
            return cls(_spool(sys.stdin.buffer), "standard input", _label(encoding))
        if path.is_dir() or is_model(path):
            kind = "a folder" if path.is_dir() else "a model"
            raise InputError(f"{name} is {kind}, where a text file or table is needed")
        if path.suffix.lower() in _WORKBOOK_SUFFIXES:
            return cls(_sheet_as_text(path), name)
        if path.is_file() and name == str(given):
            return cls(str(path.absolute()), name, _label(encoding))
        with path.open("rb") as pipe:
            return cls(_spool(pipe), name, _label(encoding))

    def as_json(self) -> str:
        return json.dumps(vars(self))

    def head(self) -> str:
        return _core.head(self.as_json())


def printable(path: StrPath) -> str:
    return os.fsencode(path).decode(errors="replace")


def is_index(path: StrPath) -> bool:
    return (Path(path) / INDEX_MANIFEST).is_file()


def walk(path: Path) -> Iterator[Path]:
    """A file or an index itself; of a folder, all that it holds but for hidden files and notes."""
    if not path.is_dir() or is_index(path):
        yield path
        return
    if path.name.endswith(PARTIAL_INDEX_SUFFIX) or (path / "tokens.u32").exists():
        raise InputError(f"{path} is an unfinished or damaged index; run `wortfeld index` again")
    for child in sorted(path.iterdir()):
        name = child.name.lower()
        is_clutter = (
            name.startswith((".", "~$")) or name in _CLUTTER or child.stem.lower() in _CLUTTER
        )
        # What Wortfeld wrote beside a corpus is not part of it.
        is_ours = is_index(child) or is_model(child) or name.endswith(PARTIAL_INDEX_SUFFIX)
        if not (
            is_clutter
            or is_ours
            or (child.is_symlink() and child.resolve() in path.resolve().parents)
        ):
            yield from walk(child)


def scratch_path() -> Path:
    """A new name in a folder that is deleted when this process ends."""
    return _scratch_folder(os.getpid()) / uuid.uuid4().hex


@functools.cache
def _scratch_folder(process: int) -> Path:
    folder = Path(tempfile.mkdtemp(prefix="wortfeld-"))

    @atexit.register
    def remove() -> None:
        # A forked child inherits this handler, and must leave its parent's files alone.
        if os.getpid() == process:
            shutil.rmtree(folder, ignore_errors=True)

    return folder


def _label(encoding: str | None) -> str | None:
    """Python's many names for an encoding, as one that the core knows."""
    if encoding is None:
        return None
    try:
        name = codecs.lookup(encoding).name
    except LookupError:
        raise InputError(
            f"the encoding {encoding} is unknown; try windows-1252 or utf-16"
        ) from None
    renamed = {"utf-8-sig": "utf-8", "mac-roman": "macintosh"}
    return renamed.get(name, name.replace("utf-16-", "utf-16"))


def _spool(stream: IO[bytes]) -> str:
    with (path := scratch_path()).open("wb") as file:
        shutil.copyfileobj(stream, file)
    return str(path)


def _sheet_as_text(path: Path) -> str:
    """The first sheet that holds anything, as TSV with the sheet's own row numbers."""
    from python_calamine import CalamineError, CalamineWorkbook

    def text(cell: object) -> str:
        if isinstance(cell, float):
            # A fourth decimal tells 1.2340 from a thousand.
            return (
                str(int(cell)) if cell.is_integer() else f"{cell!r}{'0' * ('e' not in repr(cell))}"
            )
        return '"' + " ".join(str(cell).split()).replace('"', '""') + '"'

    path.stat()
    try:
        workbook = CalamineWorkbook.from_path(path)
        sheets = (
            workbook.get_sheet_by_name(name, load_merged_cells=False)
            for name in workbook.sheet_names
        )
        rows = next(filter(None, (sheet.to_python(skip_empty_area=False) for sheet in sheets)), [])
    except CalamineError as error:
        raise InputError(
            f"{path}: this workbook cannot be read ({error}); save it again"
        ) from error
    lines = "".join("\t".join(map(text, row)) + "\n" for row in rows)
    (converted := scratch_path()).write_bytes(lines.encode())
    return str(converted)
