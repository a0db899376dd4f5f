"""Eleven times the text, and a large matrix: `python benches/scale.py DATA WORK EARLIER [PART...]`.

EARLIER is as for `earlier.py`. WORK takes 16 GB of files.
"""

import gzip
import lzma
import re
import shutil
import sys
import zlib
from pathlib import Path

import wortfeld
from harness import Study, command, in_turns, markdown, of_earlier_version, seconds, zipfian

COPIES = 11
RENAMED_SHARE = 3
"""In each further copy, one in so many of the long words is new, so words and pairs grow."""


def grown_corpus(study):
    folder = study.work / "grown"
    folder.mkdir(exist_ok=True)
    for path in sorted((study.data / "corpus-de").iterdir()):
        targets = [folder / f"{copy}-{path.stem}.gz" for copy in range(COPIES)]
        if targets[-1].exists():
            continue
        parts = re.split(r"(\b\w{9,}\b)", lzma.decompress(path.read_bytes()).decode())
        words = set(parts[1::2])
        for copy, target in enumerate(targets):
            mark = "q" + chr(ord("a") + copy)
            new = {
                word: word[:2] + mark + word[2:]
                for word in words
                if copy and zlib.crc32(f"{copy}{word}".encode()) % RENAMED_SHARE == 0
            }
            target.write_bytes(gzip.compress("".join(map(new.get, parts, parts)).encode(), 1))
    return folder


def cell(*arguments):
    elapsed, peak = command(*arguments, "--threads", 2, "--quiet")
    return f"{seconds(elapsed)}, {peak:,.0f} MB"


def to_classes(study, earlier):
    corpus, rows = grown_corpus(study), []
    steps = {
        "index": lambda name: (corpus, "-o", f"{name}.idx"),
        "cluster": lambda name: (f"{name}.idx", "-o", f"{name}.model"),
    }
    for name in ("large", "large-earlier"):
        shutil.rmtree(study.work / f"{name}.idx", ignore_errors=True)
    for step, arguments in steps.items():
        own, old = ((step, *arguments(study.work / name)) for name in ("large", "large-earlier"))
        runs = in_turns(study.afresh(own, 2), of_earlier_version(old, earlier))
        cells = (f"{seconds(elapsed)}, {peak:,.0f} MB" for elapsed, peak in runs)
        rows.append([f"`{step}`", *cells, f"{runs[1][0] / runs[0][0]:.2f}x"])
    print(markdown(["Command", "Now", "0.2.0", "Gain"], rows), end="\n\n", flush=True)


def look_ups(study, _earlier):
    """On the index that `to_classes` has made."""
    index = study.work / "large.idx"
    print(markdown([str(wortfeld.Corpus(index)).partition(" in ")[0], "Now"], []))
    cell("concordance", index, "Wein")  # This brings the index back from the disk.
    for title, (name, *line) in {
        "`concordance` of `scharf*`": ("concordance", "scharf*"),
        "the first `profile`": ("profile", "Wein"),
        "`profile` of an adjective": ("profile", "scharf"),
        "`similar --word`": ("similar", "--word", "Blatt"),
        "`senses` of an adjective": ("senses", "--word", "scharf"),
    }.items():
        print(f"| {title} | {cell(name, index, *line)} |", flush=True)


def matrix(study, _earlier):
    table = study.work / "zipfian.tsv"
    if not table.exists():
        ones = zipfian(50_000, 200_000, 10_000_000)
        wortfeld.Counts(
            ones,
            *(
                [f"{side}{n}" for n in range(size)]
                for side, size in zip("aN", ones.shape, strict=True)
            ),
        ).write(table, ("adjective", "noun", "count"))
    line = (
        "cluster",
        table,
        "--min-count",
        1,
        "--min-partners",
        1,
        "-o",
        study.work / "zipfian.model",
    )
    print(markdown(["50,000 × 200,000, 10M ones", "`cluster`"], []))
    for method in ("bin", "lda", "weighted"):
        print(f"| `{method}` | {cell(*line, '--method', method)} |", flush=True)


def main(data, work, earlier, *names):
    parts = {part.__name__: part for part in (to_classes, look_ups, matrix)}
    for name in names or parts:
        parts[name](Study(Path(data), Path(work)), earlier)


if __name__ == "__main__":
    main(*sys.argv[1:])
