"""Files that are written whole or not at all, and the archive that models are saved in."""

import json
import os
import shutil
import uuid
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from wortfeld import _core
from wortfeld.errors import InputError

StrPath = str | os.PathLike[str]

_MODEL_VERSION = 1
_MANIFEST = "wortfeld-model.json"


def require_writable(path: StrPath) -> None:
    """Refuse a path that cannot become a file, before any work is spent."""
    path = Path(path)
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file to write")
    if not path.absolute().parent.is_dir():
        raise InputError(f"cannot write {path}: its folder does not exist; make it first")


@contextmanager
def replacing(path: StrPath) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is complete and on disk."""
    require_writable(path)
    if Path(path).exists() and not Path(path).is_file():
        with Path(path).open("wb") as device:
            yield device
        return
    target = Path(path).resolve()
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


def write_text(path: StrPath, text: str) -> None:
    require_output(path)
    with replacing(path) as file:
        file.write(text.encode())


def is_model(path: StrPath) -> bool:
    """Whether Wortfeld wrote this file. The first entry's name tells, even in a damaged one."""
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        return file.read(30 + len(_MANIFEST))[30:] == _MANIFEST.encode()


def require_output(path: StrPath) -> None:
    """For any output but a model, which it must not replace."""
    require_writable(path)
    if is_model(path):
        raise InputError(f"{path} is a model, which this would overwrite; choose another name")


def require_replaceable(path: StrPath) -> None:
    require_writable(path)
    if Path(path).exists() and not is_model(path) and Path(path).stat().st_size > 0:
        raise InputError(f"{path} exists and is not a Wortfeld model; choose another name")


def save_model(
    path: StrPath, kind: str, facts: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]
) -> None:
    """Write a ZIP archive of one JSON file and NumPy arrays. Equal models give equal bytes."""
    require_replaceable(path)
    manifest = {"kind": kind, "version": _MODEL_VERSION, "wortfeld": _core.VERSION, **facts}
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        text = json.dumps(manifest, ensure_ascii=False)
        archive.writestr(zipfile.ZipInfo(_MANIFEST), text, zipfile.ZIP_DEFLATED, compresslevel=1)
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as entry:
                np.lib.format.write_array(entry, array, allow_pickle=False)


@contextmanager
def opened_model(
    path: StrPath, kind: str
) -> Iterator[tuple[dict[str, Any], dict[str, NDArray[Any]]]]:
    """A model's facts and arrays. Whatever fails on them inside the block counts as damage."""
    Path(path).stat()
    if not is_model(path):
        raise InputError(f"{path} is not a Wortfeld model; make one with `wortfeld {kind}`")
    try:
        with zipfile.ZipFile(path) as archive:
            if archive.testzip() is not None:
                raise zipfile.BadZipFile
            facts = json.loads(archive.read(_MANIFEST))
            if facts["version"] > _MODEL_VERSION:
                raise _Refused(f"has format {facts['version']}, from a newer Wortfeld; upgrade")
            if facts["kind"] != kind:
                raise _Refused(
                    f"is a model of `wortfeld {facts['kind']}`, not of `wortfeld {kind}`"
                )
            arrays = {
                name.removesuffix(".npy"): np.lib.format.read_array(archive.open(name))
                for name in archive.namelist()[1:]
            }
        yield facts, arrays
    except _Refused as refusal:
        raise InputError(f"{path} {refusal}") from None
    except _DAMAGE as error:
        raise InputError(f"{path}: this model is damaged; make it again") from error


def saved_words(value: Any) -> list[str]:
    if not (isinstance(value, list) and all(isinstance(word, str) for word in value)):
        raise TypeError("these are no words")
    return value


def saved_numbers(array: NDArray[Any], kind: str, dimensions: int = 1) -> NDArray[Any]:
    """`kind` is NumPy's letter: `f` or `i`."""
    if array.dtype.kind != kind or array.ndim != dimensions or not np.isfinite(array).all():
        raise TypeError("these are not the numbers that were saved")
    return array


class _Refused(Exception):
    pass


_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    AttributeError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)
