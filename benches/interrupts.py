"""How long Ctrl-C takes, at many moments of each long command."""

import shutil
import signal
import subprocess
import sys
import time

from commands import command_lines
from harness import Row, seconds

MOMENTS = (0.7, 1.2, 2, 3.3, 5.5, 9, 15)
"""Seconds after the start."""


def delay(line, moment):
    """From the signal to the exit, or `None` if the command had finished."""
    arguments = [sys.executable, "-m", "wortfeld", *map(str, line), "--threads", "2", "--quiet"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    # A shell's background jobs would hand down their deafness to Ctrl-C.
    with subprocess.Popen(
        arguments, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **quiet
    ) as process:
        try:
            if process.wait(moment):
                raise RuntimeError(f"{line} failed")
            return None
        except subprocess.TimeoutExpired:
            sent = time.perf_counter()
            process.send_signal(signal.SIGINT)
            process.wait()
            return time.perf_counter() - sent


def interrupts(study):
    index, scratch = study.corpus("de").path, study.work / "interrupted"
    output = "-o", scratch / "output"
    classes, ratings = (study.gold(name) for name in ("de-adjective-attributes", "de-compounds"))
    lines = {title: line for title, line in command_lines(study).items() if "demo" not in title} | {
        "`index`": ("index", study.data / "corpus-de", *output),
        "`cluster --method lda`": ("cluster", index, "--method", "lda", *output),
        "`profile`": ("profile", index, "Wein"),
        "`concordance`": ("concordance", index, "und", *output),
        "`compare`": ("compare", index, "--by", "document", "--classes"),
        "`baseline`": ("baseline", index),
        "`experiment attributes`": ("experiment", "attributes", index, "--gold", classes, *output),
        "`experiment compositionality`": (
            "experiment",
            "compositionality",
            index,
            "--gold",
            ratings,
            *output,
        ),
    }
    delays = []
    for title, line in lines.items():
        for moment in MOMENTS:
            shutil.rmtree(scratch, ignore_errors=True)
            shutil.rmtree(study.cache, ignore_errors=True)
            scratch.mkdir()
            if (found := delay(line, moment)) is None:
                break
            delays.append((found, title))
    worst, title = max(delays)
    notes = (
        f"in {title}; {len(delays)} signals, median {seconds(sorted(delays)[len(delays) // 2][0])}"
    )
    yield Row("from Ctrl-C to the exit, at worst", seconds(worst), target="1 s", notes=notes)
