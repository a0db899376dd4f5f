"""Progress on standard error: a bar in a terminal or notebook, a line now and then in a log."""

import functools
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Self, TypeVar

Item = TypeVar("Item")
Report = Callable[[float, float], None]
"""Takes the work that is done, and all the work."""

_QUIET_SECONDS = 0.3
_SECONDS_BETWEEN_LINES = 4.0


class Bars:
    """One bar for the step that reported last. Steps are numbered, and each only moves forward."""

    def __init__(self) -> None:
        self._interactive = sys.stderr.isatty() or "ipykernel" in sys.modules
        self._display: Any = None
        self._task: Any = None
        self._steps, self._line = 0, ""
        self._within: Report | None = None
        self._started, self._finished = time.monotonic(), threading.Event()

    def __enter__(self) -> Self:
        if not self._interactive:
            threading.Thread(target=self._write_lines, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.finish()

    def finish(self) -> None:
        self._finished.set()
        if self._display is not None:
            self._display.stop()

    def steps(self, items: Sequence[Item], label: str) -> Iterator[Item]:
        """The items. Whatever reports while one is worked on fills that item's part of the bar."""
        report, outer = self.reporter(label), self._within
        try:
            for number, item in enumerate(items):
                report(number, len(items))
                self._within = functools.partial(_report_part, report, number, len(items))
                yield item
        finally:
            self._within = outer

    def reporter(self, label: str) -> Report:
        if self._within is not None:
            return self._within
        started, title, share = time.monotonic(), "", 0.0

        def report(done: float, total: float) -> None:
            nonlocal title, share
            if time.monotonic() - started < _QUIET_SECONDS or self._finished.is_set():
                return
            if not title:
                self._steps += 1
                title = f"step {self._steps}: {label}"
            share = max(share, _share(done, total))
            self._line = f"{title} ..." + f" {share:.0%}" * bool(total)
            if self._interactive:
                self._draw(title, share)

        return report

    def _write_lines(self) -> None:
        """Also between steps, where only the clock shows that the work goes on."""
        while not self._finished.wait(_SECONDS_BETWEEN_LINES):
            if self._line:
                print(
                    f"{self._line} ({time.monotonic() - self._started:.0f} s)",
                    file=sys.stderr,
                    flush=True,
                )

    def _draw(self, title: str, share: float) -> None:
        if self._display is None:
            from rich import console, progress

            self._display = progress.Progress(
                progress.SpinnerColumn(),
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                progress.TaskProgressColumn(),
                progress.TimeElapsedColumn(),
                console=console.Console(stderr=True),
                transient=True,
                redirect_stdout=False,
            )
            self._task = self._display.add_task(title, total=1)
            self._display.start()
        # Rich would stop the clock of a task that is complete.
        self._display.update(self._task, description=title, completed=min(share, 0.999))


def _report_part(report: Report, number: int, parts: int, done: float, total: float) -> None:
    report(number + _share(done, total), parts)


def _share(done: float, total: float) -> float:
    return min(done / total, 1) if total else 0
