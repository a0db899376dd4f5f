"""Telling Wortfeld's own files and folders from a user's."""

import atexit
import functools
import importlib.util
import os
import shutil
import tempfile
import uuid
from pathlib import Path

from wortfeld import _core

StrPath = str | os.PathLike[str]

MODEL_MANIFEST = "wortfeld-model.json"
INDEX_MANIFEST, *_INDEX_DATA = _core.INDEX_FILES
INDEX_FILES = {*_core.INDEX_FILES, ".DS_Store"}
PARTIAL_INDEX_SUFFIX = ".wortfeld-partial"

_FIRST_NAME = 30
"""Where a ZIP archive names its first entry."""
_SCRATCH_PREFIX = "wortfeld-scratch-"


def real(path: StrPath) -> Path:
    """Unlike `Path.resolve`, this leaves a loop of links for the system to complain of."""
    return Path(os.path.realpath(path))


def package_file(name: str) -> Path:
    """The `__init__.py` of a dependency, which is not loaded for it."""
    package = importlib.util.find_spec(name)
    assert package is not None and package.origin is not None
    return Path(package.origin)


def printable(path: StrPath) -> str:
    return os.fsencode(path).decode(errors="replace")


def is_index(path: StrPath) -> bool:
    return Path(path, INDEX_MANIFEST).is_file()


def is_damaged_index(folder: Path) -> bool:
    """Whether it has the text of an index and lacks the manifest."""
    return (folder / _INDEX_DATA[0]).exists() and not is_index(folder)


def is_partial_index(path: Path) -> bool:
    return path.name.endswith(PARTIAL_INDEX_SUFFIX)


def is_model(path: StrPath) -> bool:
    if not (path := Path(path)).is_file():
        return False
    with path.open("rb", buffering=0) as file:
        return begins_model(file.read(_FIRST_NAME + len(MODEL_MANIFEST)))


def begins_model(start: bytes) -> bool:
    """The name of the archive's first entry tells, even in a damaged one."""
    return start.startswith(MODEL_MANIFEST.encode(), _FIRST_NAME)


def scratch_path() -> Path:
    """A new name in a folder that is deleted when this process ends."""
    return _scratch_folder(os.getpid()) / uuid.uuid4().hex


def is_scratch(path: Path) -> bool:
    return path.parent.name.startswith(_SCRATCH_PREFIX) and real(path.parent.parent) == real(
        tempfile.gettempdir()
    )


@functools.cache
def _scratch_folder(process: int) -> Path:
    folder = Path(tempfile.mkdtemp(prefix=_SCRATCH_PREFIX))

    @atexit.register
    def remove() -> None:
        # A forked child inherits this handler, and must leave its parent's files alone.
        if os.getpid() == process:
            shutil.rmtree(folder, ignore_errors=True)

    return folder
