"""Where work runs and how it is shown: threads, machines, progress and notes."""

import functools
import itertools
import logging
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from wortfeld import _core
from wortfeld.base.errors import InputError, import_extra, require_choice

log = logging.getLogger("wortfeld")

Task = TypeVar("Task")
Result = TypeVar("Result")

_CONNECT_SECONDS = 10
_SECONDS_FOR_FIRST_WORKER = 3
_SECONDS_FOR_NEW_WORKER = 30
_POLL_SECONDS = 0.5
_TASKS_AHEAD = 3
"""For each thread."""


@dataclass(frozen=True)
class _Settings:
    threads: int = 0
    bars: Any = None
    client: Any = None
    is_abandoned: threading.Event | None = None
    """For work `beside` the main thread, which Ctrl-C does not reach."""

    def stop_if_abandoned(self, *_progress: float) -> None:
        if self.is_abandoned and self.is_abandoned.is_set():
            raise CancelledError


_settings = ContextVar("settings", default=_Settings())  # noqa: B039 (it is frozen)


@contextmanager
def config(
    *, threads: int | None = None, progress: bool = False, scheduler: str | None = None
) -> Iterator[None]:
    """Set how the calls in a `with` block run. No setting changes a result.

    `threads` defaults to one a core. `progress` shows bars on standard error. `scheduler` is the
    address of a Dask cluster whose workers see the same files under the same paths.
    """
    settings = _settings.get()
    if threads is not None:
        if threads < 1:
            raise InputError("the number of threads must be at least 1")
        settings = replace(settings, threads=threads)
    with ExitStack() as stack:
        if progress:
            from wortfeld.base.progress import Bars

            settings = replace(settings, bars=stack.enter_context(Bars()))
        if scheduler is not None:
            settings = replace(settings, client=stack.enter_context(_connect(scheduler)))
        stack.callback(_settings.reset, _settings.set(settings))
        yield


@contextmanager
def _connect(scheduler: str) -> Iterator[Any]:
    distributed = import_extra("distributed", "dask")
    try:
        client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {scheduler}; check the address") from error
    # Dask would log, with tracebacks, what the one message says.
    chatter = logging.getLogger("distributed.client")
    was_disabled, chatter.disabled = chatter.disabled, True
    try:
        _await_worker(client, _SECONDS_FOR_FIRST_WORKER)
        yield client
    finally:
        with suppress(OSError):
            client.close(timeout=_POLL_SECONDS * 4)
        chatter.disabled = was_disabled


def _await_worker(client: Any, seconds: float) -> None:
    if _workers(client):
        return
    log.warning("the Dask scheduler has no worker; waiting %d seconds for one", seconds)
    deadline = time.monotonic() + seconds
    while not _workers(client):
        if time.monotonic() > deadline:
            raise InputError("the Dask scheduler has no worker; start one with `dask worker`")
        time.sleep(_POLL_SECONDS)


def _workers(client: Any) -> int:
    try:
        if client.status == "running":
            return len(client.nthreads(callback_timeout=_CONNECT_SECONDS))
    except (OSError, AttributeError, CancelledError):
        pass
    raise _stopped()


def _stopped() -> InputError:
    return InputError("the Dask scheduler has stopped; start it again, and repeat the command")


def _result(future: Any, client: Any) -> Any:
    """Waits for it only as long as there is a cluster that could compute it."""
    from distributed import KilledWorker

    while True:
        try:
            return future.result(timeout=_POLL_SECONDS)
        except TimeoutError:
            _await_worker(client, _SECONDS_FOR_NEW_WORKER)
        except CancelledError:
            raise _stopped() from None
        except KilledWorker:
            raise InputError(
                "every worker that took one of the tasks has died; give the workers more memory"
            ) from None


def thread_count() -> int:
    return _settings.get().threads or _cores()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def job(label: str | None = None) -> _core.Job:
    """How the next call into the core is to run. With a label, its progress is shown."""
    settings = _settings.get()
    vectors = os.environ.get("WORTFELD_VECTORS", "best")
    require_choice("WORTFELD_VECTORS", vectors, ("best", "avx2", "portable"))
    report = settings.bars.reporter(label) if settings.bars and label else None
    if settings.is_abandoned:
        settings.stop_if_abandoned()
        report = settings.stop_if_abandoned
    return _core.Job(settings.threads, vectors, report)


@contextmanager
def beside(work: Callable[[], Result]) -> Iterator[Callable[[], Result]]:
    """Does `work` on the cores that the block leaves idle, and gives a call that awaits its result.

    Under a limit on threads, or on a cluster, that call does the work.
    """
    settings = _settings.get()
    if thread_count() < max(_cores(), 2) or settings.client is not None:
        yield work
        return
    is_abandoned, context = threading.Event(), copy_context()
    context.run(_settings.set, replace(settings, bars=None, is_abandoned=is_abandoned))
    with ThreadPoolExecutor(1) as thread:
        try:
            yield thread.submit(context.run, work).result
        finally:
            is_abandoned.set()


def one_ahead(
    function: Callable[[Task], Result], tasks: Sequence[Task]
) -> Generator[Result, None, None]:
    """The results in order. Each but the first is made `beside` the use of the one before."""
    ready = [function(task) for task in tasks[:1]]
    for task in tasks[1:]:
        with beside(functools.partial(function, task)) as following:
            yield ready.pop()
            ready.append(following())
    yield from ready


def steps(items: Sequence[Task], label: str) -> Iterator[Task]:
    """The items, with the progress of a Python loop over them shown."""
    settings = _settings.get()
    for item in settings.bars.steps(items, label) if settings.bars and len(items) > 1 else items:
        settings.stop_if_abandoned()
        yield item


def end_progress() -> None:
    """For a call that goes on after its work is done."""
    if bars := _settings.get().bars:
        bars.finish()


def on_threads(function: Callable[[Task], Result], tasks: Iterable[Task]) -> list[Result]:
    """For short tasks that spend their time in NumPy, SciPy or the core. Each gets one thread."""
    return list(streamed_on_threads(function, tasks))


def streamed_on_threads(
    function: Callable[[Task], Result], tasks: Iterable[Task]
) -> Iterator[Result]:
    """As `on_threads`, but only a few results exist at a time."""
    settings, threads = _settings.get(), thread_count()

    def alone(task: Task) -> Result:
        settings.stop_if_abandoned()
        with config(threads=1):
            return function(task)

    pool = ThreadPoolExecutor(threads)
    try:
        submitted = (pool.submit(alone, task) for task in tasks)
        pending = deque(itertools.islice(submitted, _TASKS_AHEAD * threads))
        while pending:
            yield pending.popleft().result()
            pending.extend(itertools.islice(submitted, 1))
    finally:
        pool.shutdown(cancel_futures=True)


def worker_count() -> int:
    """The workers of the cluster, or 0 in a local run."""
    client = _settings.get().client
    return 0 if client is None else max(1, _workers(client))


def distribute(
    function: Callable[[Task], Result], tasks: Sequence[Task], label: str
) -> Iterator[Result]:
    """The results of `function` in the order of `tasks`, from the cluster if there is one.

    A task must be safe to run twice, since that is how the cluster makes up for a lost worker.
    """
    client = _settings.get().client
    if client is None:
        yield from map(function, steps(tasks, label))
        return
    _await_worker(client, _SECONDS_FOR_NEW_WORKER)
    futures = client.map(_run_on_worker, [(function, task) for task in tasks], pure=False)
    try:
        for future in steps(futures, label):
            yield _result(future, client)
            future.release()
    finally:
        if client.status == "running":
            with suppress(OSError):
                client.cancel(futures)


def _run_on_worker(call: tuple[Callable[[Task], Result], Task]) -> Result:
    function, task = call
    return function(task)
