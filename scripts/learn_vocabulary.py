"""Learns a language's vocabulary from a large raw corpus: `learn_vocabulary.py CORPUS LANG`.

The corpus is tagged twice: with no vocabulary, and then with the one that this gave.
"""

import lzma
import sys

import wortfeld
from wortfeld import _core
from wortfeld.base.runtime import job
from wortfeld.languages import spelling


def main(corpus, lang):
    (path := spelling.VOCABULARIES / f"{lang}.tsv.xz").unlink(missing_ok=True)
    for _ in range(2):
        index = wortfeld.index(corpus, lang=lang)
        table = _core.Index(job(), index.path).learn_vocabulary(
            job(), index.spelling.annotator(vocabulary=True)
        )
        path.write_bytes(lzma.compress(table.encode(), preset=9 | lzma.PRESET_EXTREME))
        spelling.vocabulary_of.cache_clear()
        spelling._annotator.cache_clear()


if __name__ == "__main__":
    main(*sys.argv[1:])
