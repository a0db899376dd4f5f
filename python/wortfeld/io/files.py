"""A file as a user names it: on disk, on standard input, in a pipe or in a workbook."""

import codecs
import io
import json
import mimetypes
import shutil
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO

from wortfeld import _core
from wortfeld.base.errors import InputError, require_choice
from wortfeld.base.options import departures, refuse_idle
from wortfeld.io import numbers, schemas, workbooks
from wortfeld.io.paths import StrPath, is_model, printable, scratch_path

_SIGNATURE_BYTES = 64
_MEDIA = {"image": "an image", "audio": "a recording", "video": "a film", "font": "a font"}
_SCOPES = {
    "encoding": "text files",
    "columns": "tables and vertical files",
    "sheet": "workbooks",
    "decimal": "tables with numbers",
}


@dataclass(frozen=True, kw_only=True)
class FileOptions:
    """How the files and tables of one call are read."""

    encoding: str | None = None
    """Of every text file that has no byte-order mark. By default UTF-8."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """A column's header or number for each role, as in `{"count": "Belege"}`."""
    sheet: str | None = None
    """Which sheet of a workbook is read, where it has several."""
    decimal: str | None = None
    """`point` or `comma`: the decimal mark of a number such as 1.125, where no other shows it."""
    _used: set[str] = field(default_factory=set, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        require_choice("the decimal mark", self.decimal or "point", numbers.MARKS)
        for role in self.columns:
            require_choice("a column's role", role, schemas.ROLES)

    def for_own_tables(self) -> "FileOptions":
        """Wortfeld's tables have their own headers, whatever a user's beside them have."""
        options = FileOptions(encoding=self.encoding, sheet=self.sheet, decimal=self.decimal)
        object.__setattr__(options, "_used", self._used)
        return options

    def note_use(self, option: str) -> None:
        self._used.add(option)

    def refuse_unused(self) -> None:
        """To be called once all files are open."""
        for option, scope in _SCOPES.items():
            if option not in self._used:
                refuse_idle(scope, **departures(self, option))


class NoTextError(InputError):
    """A file is a picture or the like, and so holds no text that anyone could want read."""


@dataclass(frozen=True)
class TextFile:
    """A regular file that can be read more than once, and what to call it."""

    path: str
    name: str
    encoding: str | None = None
    origin: str | None = None
    """Where it is on disk, unless it came from a pipe or from memory."""
    is_workbook: bool = False

    @classmethod
    def at(cls, given: StrPath, options: FileOptions) -> "TextFile":
        file = cls._regular(given)
        start = _core.first_bytes(file.as_json(), _SIGNATURE_BYTES)
        if start.startswith(workbooks.SIGNATURES):
            options.note_use("sheet")
            content = _core.first_bytes(file.as_json(), workbooks.MAX_BYTES + 1)
            text = workbooks.as_text(content, file.name, options.sheet)
            return replace(file, path=_spool(io.BytesIO(text.encode())), is_workbook=True)
        medium = (mimetypes.guess_type(file.name)[0] or "").partition("/")[0]
        if medium in _MEDIA and (b"\0" in start or start.lstrip().startswith(b"<")):
            raise NoTextError(f"{file.name} is {_MEDIA[medium]}")
        options.note_use("encoding")
        return replace(file, encoding=_label(options.encoding))

    @classmethod
    def _regular(cls, given: StrPath) -> "TextFile":
        name, path = printable(given), Path(given)
        if name == "-":
            if sys.stdin is None:
                raise InputError("standard input is closed; name a file")
            return cls(_spool(sys.stdin.buffer), "standard input")
        if path.is_dir() or is_model(path):
            kind = "a folder" if path.is_dir() else "a model"
            raise InputError(f"{name} is {kind}, where a text file or table is needed")
        origin = printable(path.absolute()) if path.is_file() else None
        if origin == str(path.absolute()):
            return cls(origin, name, origin=origin)
        with path.open("rb") as pipe:
            return cls(_spool(pipe), name, origin=origin)

    def as_json(self) -> str:
        return json.dumps(vars(self))

    def head(self) -> str:
        return _core.head(self.as_json())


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
