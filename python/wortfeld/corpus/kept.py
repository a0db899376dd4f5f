"""What is derived from an index is computed once, and kept in the user's cache.

The index itself is never written to, so it may be read-only or shared.
"""

import functools
import hashlib
import os
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import numpy as np
import scipy

from wortfeld.base.runtime import log
from wortfeld.corpus.corpus import Corpus
from wortfeld.io import snapshots
from wortfeld.io.paths import is_index, is_scratch, real

Result = TypeVar("Result")

_PLACE = "index-path"
_SUFFIX = ".kept"
_MOST_FILES = 24
"""For one index. Each other setting of a window or a seed adds some."""


def kept(corpus: Corpus, name: str, make: Callable[[], Result], *settings: object) -> Result:
    """What `make` gives. `settings` are all else that it depends on, and go by their `repr`."""
    key = _key(name, settings)
    if at_hand(corpus, name, *settings) is None:
        corpus.derived[key] = make()
        if not is_scratch(corpus.path):
            try:
                _save(corpus, key)
            except OSError as error:
                log.info("cannot keep the %s for the next time: %s", name, error)
    return corpus.derived[key]


def at_hand(corpus: Corpus, name: str, *settings: object) -> object:
    """What `kept` would give without computing it, or `None`."""
    if (key := _key(name, settings)) not in corpus.derived:
        with suppress(OSError):
            corpus.derived[key] = snapshots.load(_file(corpus, key))
    return corpus.derived.get(key)


def cache_folder() -> Path:
    if chosen := os.environ.get("WORTFELD_CACHE"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("wortfeld", appauthor=False)


def _save(corpus: Corpus, key: str) -> None:
    path = _file(corpus, key)
    path.parent.parent.mkdir(parents=True, exist_ok=True)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    _require_private(path.parent)
    path.with_name(_PLACE).write_bytes(os.fsencode(real(corpus.path)))
    snapshots.save(corpus.derived[key], path)
    with suppress(OSError):
        _prune(path.parent, _edition(corpus))


def _prune(folder: Path, edition: str) -> None:
    """Drops what belongs to another state of this index, or to an index that is gone."""
    newest = sorted(folder.glob(f"*{_SUFFIX}"), key=lambda file: -file.stat().st_mtime)
    for rank, file in enumerate(newest):
        if rank >= _MOST_FILES or not file.stem.endswith(edition):
            file.unlink()
    for place in folder.parent.glob(f"*/{_PLACE}"):
        if not is_index(os.fsdecode(place.read_bytes())):
            shutil.rmtree(place.parent)


def _require_private(folder: Path) -> None:
    if hasattr(os, "getuid") and folder.exists() and folder.stat().st_uid != os.getuid():
        raise PermissionError(f"{folder} belongs to another user")


def _file(corpus: Corpus, key: str) -> Path:
    _require_private(folder := cache_folder() / _digest(real(corpus.path)))
    return folder / f"{key}-{_edition(corpus)}{_SUFFIX}"


def _key(name: str, settings: tuple[object, ...]) -> str:
    return f"{name}-{_digest(settings)}"


def _edition(corpus: Corpus) -> str:
    return _digest((corpus.manifest.fingerprint, corpus.n_words, _installation()))


@functools.cache
def _installation() -> object:
    """Changes with any upgrade, after which results or their layout may differ."""
    walk = os.walk(Path(__file__).parents[1])
    files = (Path(at, name) for at, _, names in walk if "__pycache__" not in at for name in names)
    stamps = sorted((own.st_size, own.st_mtime_ns) for own in map(Path.stat, files))
    return sys.version, np.__version__, scipy.__version__, stamps


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]
