"""What the benchmarks share: timing, generated matrices, and the table that they print."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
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
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def command(*arguments):
    """The seconds and the peak megabytes of one run of the CLI."""
    # A child's peak would start from this process's own, so a small one in between runs it.
    launcher = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    line = [sys.executable, "-c", launcher, sys.executable, "-m", "wortfeld", *map(str, arguments)]
    elapsed, peak = subprocess.run(line, check=True, stdout=subprocess.PIPE).stdout.split()
    return float(elapsed), int(peak) / 1024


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

    @property
    def cache(self):
        return self.work / "cache"

    def gold(self, name):
        return self.data / "gold" / f"{name}.tsv"

    def corpus(self, lang):
        path = self.work / f"{lang}.idx"
        return (
            wortfeld.Corpus(path)
            if path.exists()
            else wortfeld.index(self.data / f"corpus-{lang}", path)
        )
