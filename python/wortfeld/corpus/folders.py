"""The files in a folder that a user means when naming it."""

from collections.abc import Iterator
from pathlib import Path

from wortfeld.base.errors import InputError
from wortfeld.io.paths import (
    is_damaged_index,
    is_index,
    is_model,
    is_partial_index,
    printable,
    real,
)

_CLUTTER = ("thumbs.db", "desktop.ini", "__macosx", "readme", "license", "licence", "copying")


def is_folder(path: Path) -> bool:
    return path.is_dir() and not is_index(path)


def walk(folder: Path, seen: set[Path], passed_over: list[str]) -> Iterator[Path]:
    """All the files that it holds, but for hidden ones, notes, and what Wortfeld wrote.

    What is in `seen`, under whatever name or link, is left out too. `passed_over` is told of what
    looks like a file and is none.
    """
    if is_partial_index(folder) or is_damaged_index(folder):
        raise InputError(f"{folder} is an unfinished or damaged index; run `wortfeld index` again")
    home = real(folder)
    above = set(home.parents)
    for child in sorted(folder.iterdir(), key=lambda path: path.name):
        place = real(child) if child.is_symlink() else home / child.name
        if place in seen or place in above or is_clutter(child) or _is_ours(child):
            continue
        seen.add(place)
        if child.is_file():
            yield child
        elif child.is_dir():
            yield from walk(child, seen, passed_over)
        else:
            what = "no regular file" if child.exists() else "a link that leads nowhere"
            passed_over.append(f"{printable(child)} is {what}")


def is_clutter(path: Path) -> bool:
    name = path.name.lower()
    return name.startswith((".", "~$")) or name in _CLUTTER or path.stem.lower() in _CLUTTER


def _is_ours(path: Path) -> bool:
    """What Wortfeld wrote beside a corpus is not part of it."""
    return is_index(path) or is_model(path) or is_partial_index(path)
