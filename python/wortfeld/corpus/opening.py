"""Opening an index on a second core, while the first is still importing NumPy."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from wortfeld import _core
from wortfeld.base.runtime import beside, config, job, thread_count
from wortfeld.io.paths import StrPath, is_index

_BEGUN: dict[Path, Callable[[], _core.Index]] = {}


@contextmanager
def opening_early(paths: Sequence[StrPath], *, with_words: bool) -> Iterator[None]:
    """For a command that is about to read `paths`, and replaces no index."""
    if len(paths) != 1 or not is_index(paths[0]) or (threads := thread_count()) == 1:
        yield
        return

    def open_it() -> _core.Index:
        with config(threads=threads - 1):
            index = _core.Index(job(), Path(paths[0]))
        if with_words:
            index.find_words()
        return index

    with beside(open_it) as awaited:
        _BEGUN[Path(paths[0])] = awaited
        try:
            yield
        finally:
            _BEGUN.clear()


def opened(path: StrPath) -> _core.Index:
    if begun := _BEGUN.pop(Path(path), None):
        return begun()
    return _core.Index(job("opening the index"), Path(path))
