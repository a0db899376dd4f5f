"""Eleven times the text, and a large matrix: `python benches/scale.py DATA WORK [text|matrix]`.

WORK takes 12 GB of files.
"""

import gzip
import lzma
import re
import sys
import zlib
from pathlib import Path

import wortfeld
from harness import Study, command, markdown, seconds, zipfian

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
    return elapsed, f"{seconds(elapsed)}, {peak:,.0f} MB"


def text(study):
    files = sorted(grown_corpus(study).iterdir())
    sizes = {"small": [path for path in files if path.name.startswith("0-")], "large": files}
    results = {}
    for size, paths in sizes.items():
        index = study.work / f"{size}.idx"
        results[size] = {
            "index": cell("index", *paths, "-o", index),
            "pairs": cell("pairs", index),
            "cluster": cell("cluster", index, "-o", study.work / f"{size}.model"),
            "compositionality": cell(
                "compositionality", index, "--items", study.gold("de-compounds")
            ),
        }
        cell("profile", index, "Wein")  # The first computes what is kept.
        results[size] |= {
            "profile": cell("profile", index, "scharf"),
            "concordance": cell("concordance", index, "scharf*"),
        }
        print(size, results[size], file=sys.stderr, flush=True)
    small, large = results.values()
    rows = [
        [f"`{name}`", small[name][1], large[name][1], f"{large[name][0] / small[name][0]:.1f}x"]
        for name in small
    ]
    titles = [
        str(wortfeld.Corpus(study.work / f"{size}.idx")).partition(" in ")[0] for size in sizes
    ]
    print(markdown(["Command", *titles, "Time"], rows), end="\n\n", flush=True)


def matrix(study):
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
        print(f"| `{method}` | {cell(*line, '--method', method)[1]} |", flush=True)


if __name__ == "__main__":
    for part in sys.argv[3:] or ["text", "matrix"]:
        {"text": text, "matrix": matrix}[part](Study(Path(sys.argv[1]), Path(sys.argv[2])))
