"""Beside version 0.2.0, in one run: `python benches/earlier.py DATA WORK EARLIER`.

EARLIER is a folder into which that version's wheel has been unpacked. Each version works on its own
index and model.
"""

import itertools
import lzma
import shutil
import sys
from pathlib import Path

from harness import Command, Study, command, in_turns, markdown, of_earlier_version, seconds

SMALL_LINES = 60


def lines(study, version):
    index, model = (study.work / f"{version}.{kind}" for kind in ("idx", "model"))
    shutil.rmtree(index, ignore_errors=True)
    return {
        "`index` of raw corpus-de": ("index", study.data / "corpus-de", "-o", index),
        "`cluster` from that index": ("cluster", index, "-o", model),
        "`classes --overlap`": ("classes", model, "--overlap"),
        "`frames` of all nouns": ("frames", model),
        "`report`": ("report", model, "-o", study.work / "page.html"),
        "`pairs` of 3,000 raw words": ("pairs", study.work / "small.txt"),
    }


def main(data, work, earlier):
    study, rows = Study(Path(data), Path(work)), []
    with lzma.open(min((study.data / "corpus-de").glob("klexikon*"))) as file:
        (study.work / "small.txt").write_bytes(b"".join(itertools.islice(file, SMALL_LINES)))
    command("pairs", study.work / "small.txt", "--quiet")  # The first fills the cache.
    versions = (lines(study, version).items() for version in ("present", "alone", "earlier"))
    for (title, line), (_, alone), (_, old) in zip(*versions, strict=True):
        runs = [
            in_turns(
                Command((*line, "--threads", 2, "--quiet")),
                Command((*alone, "--threads", 1, "--quiet"), turn=2),
                of_earlier_version(old, earlier),
            )
            for _ in range(1 if line[0] in ("index", "cluster") else 3)
        ]
        (now, peak), (alone, _), (before, _) = map(min, zip(*runs, strict=True))
        ratios = (f"{other / now:.2f}x" for other in (before, alone))
        rows.append([title, f"{seconds(now)}, {peak:,.0f} MB", seconds(before), *ratios])
    print(markdown(["Work", "Now", "0.2.0", "Gain", "From the second thread"], rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
