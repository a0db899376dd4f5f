"""Count the bundled samples: `python scripts/make_samples.py GERMAN_CORPUS`."""

import lzma
import sys
import tempfile
from pathlib import Path

import wortfeld
from wortfeld.compositional.item_lists import item_table
from wortfeld.compositional.items import resolve
from wortfeld.space.contexts import Target, Window
from wortfeld.space.corpus_contexts import CorpusContexts
from wortfeld.space.table_contexts import as_counts

# These keep both files together under 3 MB.
MIN_PARTNERS = 32
WINDOW = Window(sizes=(10,), max_features=3000)
BACKGROUND_RANKS = slice(2000, 6000, 32)


def write(table: wortfeld.Table, sample: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        table.write(plain := Path(folder) / "table.tsv")
        wortfeld.sample(sample).write_bytes(lzma.compress(plain.read_bytes(), preset=9))


def main(path: str) -> None:
    corpus = wortfeld.index(path)
    write(corpus.pairs().thinned(1, MIN_PARTNERS).table(("adjective", "noun", "count")), "pairs")

    contexts = CorpusContexts(corpus)
    items = resolve(item_table(wortfeld.sample("items"), wortfeld.Reading()), contexts)
    targets = {
        t.text: t for item in items for t in (item.modifier, item.head, item.expression) if t
    }
    background = contexts.vocabulary(BACKGROUND_RANKS.stop, Window((1,), max_features=1))[0]
    targets |= {word.text: word for word in background[BACKGROUND_RANKS]}
    listed: list[Target] = list(targets.values())
    counts = as_counts(listed, contexts.count(listed, WINDOW), corpus.n_words)
    write(counts.table(("target", "feature", "count")), "contexts")


if __name__ == "__main__":
    main(sys.argv[1])
