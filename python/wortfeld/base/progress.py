"""Progress on standard error: a bar in a terminal or notebook, a line now and then in a log."""

import sys
import time
from collections.abc import Callable
from typing import Any, Self

_QUIET_SECONDS = 0.3
_SECONDS_BETWEEN_LINES = 5.0


class Bars:
    """One bar, which shows whatever step reported last."""

    def __init__(self) -> None:
        self._interactive = sys.stderr.isatty() or "ipykernel" in sys.modules
        self._display: Any = None
        self._task: Any = None
        self._last_line = time.monotonic() - _SECONDS_BETWEEN_LINES + 1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._display is not None:
            self._display.stop()

    def reporter(self, label: str) -> Callable[[int, int], None]:
        started = time.monotonic()

        def report(done: int, total: int) -> None:
            now = time.monotonic()
            if now - started < _QUIET_SECONDS:
                return
            if self._interactive:
                self._draw(label, done, total)
            elif now - self._last_line >= _SECONDS_BETWEEN_LINES:
                self._last_line = now
                share = f" {min(done / total, 1):.0%}" if total else ""
                print(f"{label} ...{share}", file=sys.stderr, flush=True)

        return report

    def _draw(self, label: str, done: int, total: int) -> None:
        if self._display is None:
            from rich import console, progress

            self._display = progress.Progress(
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                progress.TaskProgressColumn(),
                console=console.Console(stderr=True),
                transient=True,
                redirect_stdout=False,
            )
            self._task = self._display.add_task(label)
            self._display.start()
        self._display.update(self._task, description=label, completed=done, total=total or None)
