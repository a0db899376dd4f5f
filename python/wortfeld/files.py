"""The files behind what a user names: folders, standard input, pipes and workbooks."""

import atexit
import codecs
import functools
import io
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
from wortfeld.tables import workbooks

INDEX_MANIFEST = "wortfeld-index.json"
PARTIAL_INDEX_SUFFIX = ".wortfeld-partial"

_CLUTTER = ("thumbs.db", "desktop.ini", "__macosx", "readme", "license", "licence", "copying")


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
        if path.suffix.lower() in workbooks.SUFFIXES:
            return cls(_spool(io.BytesIO(workbooks.first_sheet(path).encode())), name)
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


def walk(path: Path, seen: set[Path]) -> Iterator[Path]:
    """A file or an index itself; of a folder, all that it holds but for hidden files and notes.

    What is in `seen`, under whatever name or link, is passed over.
    """
    if (real := path.resolve()) in seen:
        return
    seen.add(real)
    if not path.is_dir() or is_index(path):
        yield path
        return
    if path.name.endswith(PARTIAL_INDEX_SUFFIX) or (path / "tokens.u32").exists():
        raise InputError(f"{path} is an unfinished or damaged index; run `wortfeld index` again")
    for child in sorted(path.iterdir()):
        leads_up = child.is_symlink() and child.resolve() in real.parents
        if not (leads_up or _is_clutter(child) or _is_ours(child)):
            yield from walk(child, seen)


def _is_clutter(path: Path) -> bool:
    name = path.name.lower()
    return name.startswith((".", "~$")) or name in _CLUTTER or path.stem.lower() in _CLUTTER


def _is_ours(path: Path) -> bool:
    """What Wortfeld wrote beside a corpus is not part of it."""
    return is_index(path) or is_model(path) or path.name.endswith(PARTIAL_INDEX_SUFFIX)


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
