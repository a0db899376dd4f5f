"""ZIP and tar archives, which are read as folders are. Their files stay where they lie."""

import struct
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from wortfeld.base.errors import InputError
from wortfeld.corpus.folders import is_clutter
from wortfeld.io.files import Member, TextFile, spool
from wortfeld.io.paths import printable

MAX_DEPTH = 3

_TAR_MARK = slice(257, 262)
_OF_DOCUMENTS = {"[Content_Types].xml", "mimetype", "xl/workbook.xml"}
"""Office files are ZIP archives too."""
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, struct.error, EOFError, RuntimeError)
_LOCAL_HEADER = struct.Struct("<26xHH")
"""Before a ZIP's file stands this, with the lengths of the two fields that follow it."""
_ENCRYPTED = 1

_Entry = tuple[str, str, Member | None]
"""A name, the file that has the bytes, and where it has them."""


def zipped_names(file: TextFile) -> list[str] | None:
    """`None` if this is no ZIP archive."""
    if not (file.signature.startswith(b"PK") and zipfile.is_zipfile(path := file.unpacked().path)):
        return None
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.namelist()
    except _DAMAGE:
        return []  # `members` says what is wrong with it.


def is_archive(file: TextFile) -> bool:
    if file.signature[_TAR_MARK] == b"ustar":
        return True
    return (names := zipped_names(file)) is not None and _OF_DOCUMENTS.isdisjoint(names)


def members(archive: TextFile) -> list[TextFile]:
    """Each regular file. The archive's names are only labels, and nothing is written under them."""
    entries = _zip_entries if archive.signature.startswith(b"PK") else _tar_entries
    try:
        files = [archive.inside(*entry) for entry in entries(archive)]
    except _DAMAGE as error:
        raise InputError(
            f"{archive.name}: this archive cannot be read ({error}); get a whole copy, or unpack it"
        ) from None
    # An inner ZIP, be it a Word file, is looked into several times, and by a library.
    files = [file.unpacked() if file.signature.startswith(b"PK") else file for file in files]
    return sorted(files, key=lambda file: file.name)


def _label(name: str) -> str | None:
    """`None` for clutter."""
    parts = [part for part in PurePosixPath(printable(name)).parts if part != "/"]
    return None if any(is_clutter(Path(part)) for part in parts) else "/".join(parts)


def _zip_entries(archive: TextFile) -> Iterator[_Entry]:
    path = archive.unpacked().path
    with Path(path).open("rb") as file, zipfile.ZipFile(file) as zipped:
        wanted = [
            (name, e) for e in zipped.infolist() if not e.is_dir() and (name := _label(e.filename))
        ]
        if sum(entry.file_size for _, entry in wanted) > archive.most_unpacked():
            raise archive.too_large()
        for name, entry in wanted:
            is_deflated = entry.compress_type == zipfile.ZIP_DEFLATED
            if entry.flag_bits & _ENCRYPTED or not (
                is_deflated or entry.compress_type == zipfile.ZIP_STORED
            ):
                with zipped.open(entry) as stream:
                    yield name, spool(stream), None
                continue
            file.seek(entry.header_offset)
            lengths = _LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size))
            yield (
                name,
                path,
                Member(file.tell() + sum(lengths), entry.file_size, is_deflated, entry.CRC),
            )


def _tar_entries(archive: TextFile) -> Iterator[_Entry]:
    """A compressed tar cannot be entered in the middle, and so is decompressed first."""
    path = archive.unpacked().path
    with tarfile.open(path, "r:") as tar:
        for entry in tar:
            if entry.isfile() and not entry.issparse() and (name := _label(entry.name)):
                yield name, path, Member(entry.offset_data, entry.size)
            elif entry.issparse():
                raise tarfile.TarError(f"{entry.name} is a sparse file")
