"""The speed table: `python benches/speed.py DATA WORK [GROUP...]`.

DATA is as for `quality.py`, with `formats/de_gsd-ud-dev.conllu` too. WORK takes 4 GB of files.
A full run takes about forty minutes.
"""

import sys
from pathlib import Path

import commands
import corpora
import interrupts
import kernels
import workbench
from harness import Study, markdown

GROUPS = [
    kernels.jaccard,
    kernels.lda,
    kernels.lsc,
    kernels.linkage,
    corpora.indexing,
    corpora.file_sizes,
    corpora.splitting,
    corpora.annotating,
    corpora.other_languages,
    corpora.tagged_pairs,
    corpora.windows,
    commands.paper,
    commands.warm_starts,
    commands.defaults,
    commands.others,
    commands.long_lists,
    workbench.searching,
    workbench.looking_up,
    workbench.exploring,
    workbench.comparing,
    interrupts.interrupts,
]


def main(data, work, *names):
    study = Study(Path(data), Path(work))
    by_name = {group.__name__: group for group in GROUPS}
    print(markdown(["Work", "Wortfeld", "Peer", "Lead", "Target", "Notes"], []))
    for group in [by_name[name] for name in names] or GROUPS:
        for row in group(study):
            print(f"| {' | '.join(row.cells())} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
