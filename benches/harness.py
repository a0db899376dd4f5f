"""What the benchmarks share: timing, generated matrices, and the table that they print."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy import sparse

import wortfeld


@dataclass
class Row:
    work: str
    ours: str
    peer: str = ""
    ratio: float | None = None
    target: str = ""
    notes: str = ""

    def cells(self):
        return [
            self.work,
            self.ours,
            self.peer,
            f"{self.ratio:.{1 if self.ratio >= 1 else 2}f}x" if self.ratio else "",
            self.target,
            self.notes,
        ]


def markdown(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def timed(function, repeats=3):
    """The least time of several calls, and the last result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - start)
    return min(times), result


def seconds(value):
    if value >= 999.5:
        return f"{value:,.0f} s"
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


# A child's peak would start from this process's own, so a small one in between runs it.
LAUNCHER = (
    "import resource, subprocess, sys, time; start = time.monotonic();"
    "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
    "print(start, time.monotonic(), resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


@dataclass
class Command:
    """One run of the CLI. Among others, it runs for a `turn` of so many seconds at a time."""

    arguments: tuple
    environment: dict = field(default_factory=dict)
    turn: float = 1.0
    process: subprocess.Popen | None = None
    moments: list = field(default_factory=list)
    """When it was paused and resumed, by turns."""

    def proceed(self, most):
        """Its seconds and peak megabytes, or `None` if it had to be paused."""
        if self.process is None:
            line = [sys.executable, "-c", LAUNCHER, sys.executable, "-m", "wortfeld"]
            self.process = subprocess.Popen(
                [*line, *map(str, self.arguments)],
                stdout=subprocess.PIPE,
                env=os.environ | self.environment,
                process_group=0,
            )
        else:
            self.moments.append(time.monotonic())
            os.killpg(self.process.pid, signal.SIGCONT)
        try:
            printed, _ = self.process.communicate(timeout=most)
        except subprocess.TimeoutExpired:
            os.killpg(self.process.pid, signal.SIGSTOP)
            self.moments.append(time.monotonic())
            return None
        if self.process.returncode:
            raise RuntimeError(f"{self.arguments} failed")
        start, end, peak = map(float, printed.split())
        pauses = np.diff(np.clip(self.moments, start, end))[::2].sum()
        return end - start - pauses, peak / 1024


def command(*arguments):
    """The seconds and the peak megabytes of one run of the CLI."""
    return Command(arguments).proceed(None)


def in_turns(*commands):
    """Each one's seconds and megabytes. A machine's speed drifts from minute to minute, so commands
    that are compared take turns, and meet the same conditions."""
    results = [None] * len(commands)
    while None in results:
        for at, own in enumerate(commands):
            results[at] = results[at] or own.proceed(own.turn)
    return results


@contextmanager
def using(threads, vectors="best"):
    os.environ["WORTFELD_VECTORS"] = vectors
    try:
        with wortfeld.config(threads=threads):
            yield
    finally:
        del os.environ["WORTFELD_VECTORS"]


def zipfian(rows, columns, ones, seed=0):
    """A binary matrix whose row and column sizes both follow Zipf's law, with no empty row."""
    random = np.random.default_rng(seed)

    def drawn(size, count):
        weights = 1 / np.arange(1, size + 1)
        return random.choice(size, count, p=weights / weights.sum())

    cells = np.arange(rows) * columns + drawn(columns, rows)
    while len(cells) < ones:
        cells = np.append(cells, drawn(rows, ones) * columns + drawn(columns, ones))
        cells = cells[np.sort(np.unique(cells, return_index=True)[1])][:ones]
    entries = (
        np.ones(len(cells)),
        tuple(part.astype(np.int32) for part in np.divmod(cells, columns)),
    )
    return sparse.csr_array(entries, shape=(rows, columns))


class Study:
    """The data that is measured on, and a folder for what is made of it."""

    def __init__(self, data: Path, work: Path):
        self.data, self.work = data, work
        self.pair_table = data / "de-adjective-noun.tsv.xz"
        self.treebank = data / "formats" / "de_gsd-ud-dev.conllu"
        work.mkdir(exist_ok=True)
        os.environ["WORTFELD_CACHE"] = str(self.cache)
        # An installed package has its bytecode, and a clone must not be kept from writing it.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

    @property
    def cache(self):
        return self.work / "cache"

    def afresh(self, line, threads):
        """A command with a cache of its own, in which nothing is kept."""
        shutil.rmtree(cache := self.work / f"cache-{threads}", ignore_errors=True)
        environment = {"WORTFELD_CACHE": str(cache)}
        return Command((*line, "--threads", threads, "--quiet"), environment, turn=2 / threads)

    def gold(self, name):
        return self.data / "gold" / f"{name}.tsv"

    def corpus(self, lang):
        path = self.work / f"{lang}.idx"
        return (
            wortfeld.Corpus(path)
            if path.exists()
            else wortfeld.index(self.data / f"corpus-{lang}", path)
        )


def of_earlier_version(line, site):
    """`site` is a folder into which that version's wheel has been unpacked."""
    environment = {"PYTHONPATH": str(site), "PYTHONSAFEPATH": "1"}
    return Command((*line, "--threads", 2, "--quiet"), environment, turn=2)
