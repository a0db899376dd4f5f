"""The one guard on where Wortfeld writes, and files that are written whole or not at all."""

import bz2
import functools
import gzip
import hashlib
import json
import lzma
import os
import shutil
import sys
import tempfile
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, Literal

from wortfeld.base.errors import InputError
from wortfeld.base.runtime import log
from wortfeld.io.paths import INDEX_FILES, StrPath, is_index, is_model, is_partial_index, real

Kind = Literal["file", "model", "index", "folder"]

_COMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": lambda file, mode: gzip.GzipFile("", mode, compresslevel=6, fileobj=file, mtime=0),
    ".bz2": bz2.open,
    ".xz": functools.partial(lzma.open, preset=2),
}
_LEDGER = ".wortfeld-written"


def require_output(path: StrPath, kind: Kind = "file") -> None:
    """Refuse, before any work is spent, a place that cannot or must not take this output.

    A model replaces only a model, an index only an index, and nothing else replaces either.
    """
    path, target = Path(path), real(path)
    with suppress(FileNotFoundError):
        path.stat()
    if kind in ("file", "model") and path.exists() and not (path.is_file() or path.is_dir()):
        return
    for folder in [target, *target.parents] if kind == "folder" else target.parents:
        if is_index(folder) or is_partial_index(folder):
            raise InputError(f"{path} is in the index {folder.name}; write to another folder")
    if kind != "folder" and not target.parent.is_dir():
        raise InputError(f"cannot write {path}: its folder does not exist; make it first")
    if path.exists() and (obstacle := _obstacle(path, kind)):
        raise InputError(f"{path} {obstacle}; choose another name")
    folders = [target, *target.parents] if kind == "folder" else [target.parent]
    try:
        # Permissions do not tell of a read-only disk, or of a network's rules.
        tempfile.TemporaryFile(dir=next(filter(Path.exists, folders))).close()
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}; choose another folder") from None


def _obstacle(path: Path, kind: Kind) -> str | None:
    if not os.access(path, os.W_OK):
        return "is write-protected"
    if kind == "folder":
        return None if path.is_dir() else "is a file, where a folder is needed"
    if kind == "index":
        names = {child.name for child in path.iterdir()} if path.is_dir() else None
        is_free = names is not None and (not names or (is_index(path) and names <= INDEX_FILES))
        return None if is_free else "exists and is not just a Wortfeld index"
    if path.is_dir():
        return "is a folder"
    if kind == "model":
        is_free = is_model(path) or not path.stat().st_size
        return None if is_free else "exists and is not a Wortfeld model"
    return "is a model, which this would overwrite" if is_model(path) else None


def format_of(path: StrPath) -> str:
    """The suffix that names a file's format: `.tsv` for `pairs.tsv.gz`."""
    path = Path(path)
    return (path.with_suffix("") if path.suffix.lower() in _COMPRESSORS else path).suffix.lower()


@contextmanager
def written(path: StrPath) -> Iterator[IO[bytes]]:
    """As `replacing`, for anything but a model, and compressed if its name says so."""
    require_output(path)
    with replacing(path) as file:
        if compressor := _COMPRESSORS.get(Path(path).suffix.lower()):
            with compressor(file, "wb") as compressed:
                yield compressed
        else:
            yield file


def write_pieces(path: StrPath, pieces: Iterable[bytes]) -> None:
    """Text in UTF-8, whatever the terminal's encoding. `-` is standard output."""
    if str(path) != "-":
        with written(path) as file:
            file.writelines(pieces)
        return
    sys.stdout.flush()
    if hasattr(sys.stdout, "buffer"):
        sys.stdout.buffer.writelines(pieces)
    else:
        sys.stdout.writelines(map(bytes.decode, pieces))
    sys.stdout.flush()


def write_text(path: StrPath, text: str) -> None:
    with written(path) as file:
        file.write(text.encode())


@contextmanager
def replacing(path: StrPath) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is complete and on disk."""
    if Path(path).exists() and not Path(path).is_file():
        with Path(path).open("wb") as device:
            yield device
        return
    target = real(path)
    partial = target.with_name(f".{target.name[:100]}.{uuid.uuid4().hex[:8]}.partial")
    try:
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def filling(folder: Path, names: Sequence[str]) -> Iterator[None]:
    """For files whose names the user did not choose. They replace only what they left before."""
    require_output(folder, "folder")
    ledger = folder / _LEDGER

    def digests() -> dict[str, str]:
        present = (name for name in names if (folder / name).exists())
        return {name: hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in present}

    known = ledger.read_text(encoding="utf-8") if ledger.is_file() else ""
    for name, digest in digests().items():
        if digest not in known:
            raise InputError(
                f"{folder / name} is yours, or has been edited, and this would overwrite it; "
                "move it, or choose another folder with -o"
            )
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield
    finally:
        write_text(ledger, json.dumps(digests()))


@contextmanager
def locked(index: Path) -> Iterator[None]:
    """Makes the writers of one index take turns. The system frees the lock of one that dies."""
    from filelock import FileLock, Timeout

    lock = FileLock(path := index.with_name(f".{index.name[:100]}.wortfeld-lock"))
    try:
        lock.acquire(timeout=0)
    except Timeout:
        log.warning("waiting for another run that is writing %s", index.name)
        lock.acquire()
    try:
        yield
    finally:
        # Whoever waits sees that its file is gone, and makes another. Windows keeps the file.
        with suppress(OSError):
            path.unlink()
        lock.release()
