"""ZIP and tar archives, which are read as folders are."""

import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from wortfeld.base.errors import InputError
from wortfeld.corpus.folders import is_clutter
from wortfeld.io.files import TextFile
from wortfeld.io.paths import printable, scratch_path

MAX_DEPTH = 3

_TAR_MARK = slice(257, 262)
_OF_DOCUMENTS = {"[Content_Types].xml", "mimetype", "xl/workbook.xml"}
"""Office files are ZIP archives too."""
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, RuntimeError)


def is_archive(file: TextFile) -> bool:
    if file.signature[_TAR_MARK] == b"ustar":
        return True
    if not (file.signature.startswith(b"PK") and zipfile.is_zipfile(file.path)):
        return False
    with zipfile.ZipFile(file.path) as archive:
        return _OF_DOCUMENTS.isdisjoint(archive.namelist())


def members(archive: TextFile) -> list[TextFile]:
    """Each regular file, unpacked under a name of ours. The archive's names are only labels."""
    room, files = archive.most_unpacked(), []
    try:
        for name, size, stream in _entries(archive):
            parts = [part for part in PurePosixPath(printable(name)).parts if part != "/"]
            if any(is_clutter(Path(part)) for part in parts):
                continue
            if (room := room - size) < 0:
                raise archive.too_large()
            with (path := scratch_path()).open("wb") as file:
                shutil.copyfileobj(stream, file)
            files.append(archive.member("/".join(parts), path))
    except _DAMAGE as error:
        raise InputError(
            f"{archive.name}: this archive cannot be read ({error}); get a whole copy, or unpack it"
        ) from None
    return sorted(files, key=lambda file: file.name)


def _entries(archive: TextFile) -> Iterator[tuple[str, int, IO[bytes]]]:
    if archive.signature.startswith(b"PK"):
        with zipfile.ZipFile(archive.path) as zipped:
            for entry in (entry for entry in zipped.infolist() if not entry.is_dir()):
                with zipped.open(entry) as stream:
                    yield entry.filename, entry.file_size, stream
        return
    unpacked = archive.unpacked()
    with tarfile.open(unpacked.path, "r:") as tar:
        for member in tar:
            if member.isfile() and (content := tar.extractfile(member)):
                yield member.name, member.size, content
    if unpacked.path != archive.path:
        Path(unpacked.path).unlink()
