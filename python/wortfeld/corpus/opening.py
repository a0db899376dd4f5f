"""Opening an index on a second core, while the first is still importing NumPy."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from wortfeld import _core
from wortfeld.base.runtime import config, job, thread_count
from wortfeld.io.paths import StrPath, is_index

_BEGUN: dict[Path, Future[_core.Index]] = {}


@contextmanager
def opening_early(paths: Sequence[StrPath]) -> Iterator[None]:
    """For a command that is about to read `paths`, and replaces no index."""
    if len(paths) != 1 or not is_index(paths[0]) or (threads := thread_count()) == 1:
        yield
        return
    with config(threads=threads - 1):
        spare = job()
    with ThreadPoolExecutor(1) as beside:
        _BEGUN[Path(paths[0])] = beside.submit(_core.Index, spare, Path(paths[0]))
        try:
            yield
        finally:
            _BEGUN.clear()


def opened(path: StrPath) -> _core.Index:
    if begun := _BEGUN.pop(Path(path), None):
        return begun.result()
    return _core.Index(job("opening the index"), Path(path))
