"""A file as a user names it: on disk, on standard input, in a pipe or in a workbook."""

import codecs
import io
import mimetypes
import re
import shutil
import stat
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any, TypedDict

from wortfeld import _core
from wortfeld.base.errors import InputError, require_choice
from wortfeld.base.options import departures, on_own_behalf, refuse_idle
from wortfeld.base.runtime import job
from wortfeld.io import numbers, schemas, workbooks
from wortfeld.io.paths import StrPath, begins_model, printable, scratch_path

_SIGNATURE_BYTES = 512
_ALWAYS_UNPACKED = 1 << 26
_MOST_COMPRESSION = 200
_XML_ENCODING = re.compile(rb"""<\?xml[^>]*encoding=["']((?i:iso|windows|latin)[\w-]+)""")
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
        # A command may read its tables with several of these, so only this one's values count.
        with on_own_behalf():
            for option, scope in _SCOPES.items():
                if option not in self._used:
                    refuse_idle(scope, **departures(self, option))

    def was_used(self, option: str) -> bool:
        return option in self._used


class FileKeywords(TypedDict, total=False):
    encoding: str | None
    columns: Mapping[str, str]
    sheet: str | None
    decimal: str | None


class NoTextError(InputError):
    """A file is a picture or the like, and so holds no text that anyone could want read."""


@dataclass(frozen=True)
class Member:
    """Where a file lies in an archive. `member.rs` describes the fields."""

    offset: int
    size: int
    is_deflated: bool = False
    checksum: int | None = None


@dataclass(frozen=True)
class TextFile:
    """A regular file that can be read more than once, and what to call it."""

    path: str
    name: str
    encoding: str | None = None
    origin: str | None = None
    """Where it is on disk, unless it came from a pipe or from memory."""
    stamp: tuple[int, int] | None = None
    """The size and the time of change of what is on disk there."""
    signature: bytes = field(default=b"", repr=False)
    """Its first bytes, decompressed."""
    is_workbook: bool = False
    conversion: Any = field(default=None, hash=False)
    """What the core makes lines of it with, if it does not consist of them."""
    member: Member | None = None
    """Set where `path` is an archive."""

    @classmethod
    def at(cls, given: StrPath, options: FileOptions) -> "TextFile":
        return cls.raw(given).decoded(options)

    @classmethod
    def raw(cls, given: StrPath) -> "TextFile":
        """Whatever it holds."""
        if begins_model((file := cls._regular(given)._signed()).signature):
            raise InputError(f"{file.name} is a model, where a text file or table is needed")
        return file

    def inside(self, name: str, path: str, member: Member | None) -> "TextFile":
        """A file of this archive, whose bytes are in `path`."""
        origin = self.origin and f"{self.origin}/{name}"
        file = TextFile(path, f"{self.name}/{name}", None, origin, self.stamp, member=member)
        return file._signed()

    def moved_to(self, path: StrPath) -> "TextFile":
        """The same file to the user, with its content in another."""
        return replace(self, path=str(path), member=None)

    @property
    def size(self) -> int:
        return self.member.size if self.member else Path(self.path).stat().st_size

    def _signed(self) -> "TextFile":
        return replace(self, signature=self.first_bytes(_SIGNATURE_BYTES))

    def decoded(self, options: FileOptions) -> "TextFile":
        """As text: a workbook's sheet, or the file itself in its encoding."""
        start = self.signature
        if start.startswith(workbooks.SIGNATURES):
            options.note_use("sheet")
            content = self.first_bytes(workbooks.MAX_BYTES + 1)
            text = workbooks.as_text(content, self.name, options.sheet)
            return replace(self.moved_to(spool(io.BytesIO(text.encode()))), is_workbook=True)
        if (b"\0" in start or start.lstrip().startswith(b"<")) and (medium := _medium(self.name)):
            raise NoTextError(f"{self.name} is {medium}")
        options.note_use("encoding")
        declared = _XML_ENCODING.match(start)
        return replace(
            self, encoding=_label(options.encoding or (declared and declared[1].decode()))
        )

    def unpacked(self) -> "TextFile":
        """Decompressed and on its own, for a library that needs it so."""
        with Path(self.path).open("rb") as file:
            if not self.member and file.read(len(self.signature)) == self.signature:
                return self
        if not _core.unpack(job(), self.for_core(), path := scratch_path(), self.most_unpacked()):
            path.unlink()
            raise self.too_large()
        return self.moved_to(path)

    def most_unpacked(self) -> int:
        return max(_ALWAYS_UNPACKED, _MOST_COMPRESSION * self.size)

    def too_large(self) -> InputError:
        return InputError(
            f"{self.name} exceeds the limit of {_MOST_COMPRESSION} times its size when it is "
            "unpacked; if it is a corpus, unpack it yourself"
        )

    @classmethod
    def _regular(cls, given: StrPath) -> "TextFile":
        name, path = printable(given), Path(given)
        if name == "-":
            if sys.stdin is None:
                raise InputError("standard input is closed; name a file")
            return cls(spool(sys.stdin.buffer), "standard input")
        origin, stamp, found = None, None, path.stat()
        if stat.S_ISDIR(found.st_mode):
            raise InputError(f"{name} is a folder, where a text file or table is needed")
        if stat.S_ISREG(found.st_mode):
            origin, stamp = printable(path.absolute()), (found.st_size, found.st_mtime_ns)
        if origin == str(path.absolute()):
            return cls(origin, name, None, origin, stamp)
        with path.open("rb") as pipe:
            return cls(spool(pipe), name, None, origin, stamp)

    def for_core(self) -> dict[str, Any]:
        plain = {name: getattr(self, name) for name in ("path", "name", "encoding", "conversion")}
        return {**plain, "member": self.member and vars(self.member)}

    def first_bytes(self, most: int) -> bytes:
        """Decompressed."""
        return _core.first_bytes(self.for_core(), most)

    def head(self) -> str:
        return _core.head(self.for_core())


def _medium(name: str) -> str | None:
    return _MEDIA.get((mimetypes.guess_type(name)[0] or "").partition("/")[0])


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


def spool(stream: IO[bytes]) -> str:
    with (path := scratch_path()).open("wb") as file:
        shutil.copyfileobj(stream, file)
    return str(path)
