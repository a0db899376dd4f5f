"""The user's cache: what has been computed once, in a folder for each thing that it came from."""

import functools
import hashlib
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from wortfeld.base.runtime import log
from wortfeld.io import snapshots
from wortfeld.io.paths import package_file

Result = TypeVar("Result")

_PACKAGE = Path(__file__).parents[1]
_ORIGIN = "origin"
_SUFFIX = ".kept"
_MOST_FILES = 24
"""In one folder. Each other setting of a window or a seed adds some."""


@dataclass(frozen=True)
class Shelf:
    """What is kept of one `origin`, for as long as that exists and its `state` stays the same."""

    origin: Path
    state: object = None

    def get(self, key: str) -> Any:
        """`None` if it is not there, or damaged."""
        with suppress(OSError):
            return snapshots.load(self._file(key))
        return None

    def put(self, key: str, value: object) -> None:
        """A cache that cannot be written costs only time."""
        try:
            folder = (file := self._file(key)).parent
            folder.parent.mkdir(parents=True, exist_ok=True)
            folder.mkdir(mode=0o700, exist_ok=True)
            _require_private(folder)
            (folder / _ORIGIN).write_bytes(os.fsencode(self.origin))
            snapshots.save(value, file)
        except OSError as error:
            log.debug("cannot keep %s for the next time: %s", key, error)
            return
        with suppress(OSError):
            _prune(folder, self._edition)

    @functools.cached_property
    def _edition(self) -> str:
        return digest((self.state, _installation()))

    def _file(self, key: str) -> Path:
        _require_private(folder := cache_folder() / digest(self.origin))
        return folder / f"{key}-{self._edition}{_SUFFIX}"


def installed(key: str, make: Callable[[], Result]) -> Result:
    """What `make` gives, which depends on nothing but this installation."""
    if (value := (shelf := Shelf(_PACKAGE)).get(key)) is None:
        shelf.put(key, value := make())
    return value


def cache_folder() -> Path:
    if chosen := os.environ.get("WORTFELD_CACHE"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("wortfeld", appauthor=False)


def _prune(folder: Path, edition: str) -> None:
    """Drops what belongs to an earlier state of this origin, or to an origin that is gone."""
    newest = sorted(folder.glob(f"*{_SUFFIX}"), key=lambda file: -file.stat().st_mtime)
    for rank, file in enumerate(newest):
        if rank >= _MOST_FILES or not file.stem.endswith(edition):
            file.unlink()
    for place in folder.parent.glob(f"*/{_ORIGIN}"):
        origin = Path(os.fsdecode(place.read_bytes()))
        # Only its name proves a folder ours, since the cache may have been put among a user's own.
        if place.parent.name == digest(origin) and not origin.exists():
            shutil.rmtree(place.parent)


def _require_private(folder: Path) -> None:
    if hasattr(os, "getuid") and folder.exists() and folder.stat().st_uid != os.getuid():
        raise PermissionError(f"{folder} belongs to another user")


@functools.cache
def _installation() -> object:
    """Changes with any upgrade, after which results or their layout may differ."""
    # Loading them just to ask for their versions would slow every quick command.
    stats = [*_stats(_PACKAGE), package_file("numpy").stat(), package_file("scipy").stat()]
    return sys.version, sorted((own.st_size, own.st_mtime_ns) for own in stats)


def _stats(folder: Path | os.DirEntry[str]) -> Iterator[os.stat_result]:
    for entry in os.scandir(folder):
        if entry.name != "__pycache__":
            yield from _stats(entry) if entry.is_dir() else [entry.stat()]


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]
