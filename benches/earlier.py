"""Beside version 0.2.0, in one run: `python benches/earlier.py DATA WORK EARLIER`.

EARLIER is a folder into which that version's wheel has been unpacked. Each version works on its own
index and model.
"""

import itertools
import lzma
import os
import shutil
import sys
from pathlib import Path
from unittest.mock import patch

from commands import run
from harness import Study, command, markdown, seconds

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
    old_lines = lines(study, "earlier")
    for title, line in lines(study, "present").items():
        repeats = range({"index": 1, "cluster": 2}.get(line[0], 5))
        with patch.dict(os.environ, PYTHONPATH=earlier, PYTHONSAFEPATH="1"):
            before = min(run(*old_lines[title])[0] for _ in repeats)
        now, peak = min(run(*line) for _ in repeats)
        alone = command(*line, "--threads", 1, "--quiet")[0]
        ratios = (f"{other / now:.1f}x" for other in (before, alone))
        rows.append([title, f"{seconds(now)}, {peak:,.0f} MB", seconds(before), *ratios])
    print(markdown(["Work", "Now", "0.2.0", "Gain", "From the second thread"], rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
