"""The scores of a corpus's whole lexicon, kept so that any word and its family are at hand."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import orjson

from wortfeld.base.runtime import log
from wortfeld.compositional.discovery import Wanted, discovered
from wortfeld.compositional.items import PARTS
from wortfeld.compositional.method import Method
from wortfeld.compositional.scoring import usual_lexicon
from wortfeld.corpus.kept import at_hand
from wortfeld.io.tables.table import Table
from wortfeld.numeric.sparse import Runs
from wortfeld.numeric.word_column import WordColumn
from wortfeld.space.contexts import Contexts, Target
from wortfeld.space.corpus_contexts import CorpusContexts

_SEARCHED = ("expression", *PARTS, "pos")


class Transparency:
    """From literal to opaque. Words and rows are held in arrays, which open without being read."""

    @classmethod
    def of(cls, contexts: Contexts) -> "Transparency":
        return contexts.keep("transparency", lambda: cls(contexts))

    @staticmethod
    def at_hand(contexts: Contexts) -> "Transparency | None":
        found = isinstance(contexts, CorpusContexts) and at_hand(contexts.corpus, "transparency")
        return found if isinstance(found, Transparency) else None

    def __init__(self, contexts: Contexts) -> None:
        log.info("scoring the corpus's compounds and particle verbs")
        lexicon = usual_lexicon(contexts, method := Method())
        self.doubtful, self.least = lexicon.doubtful, method.least_occurrences(contexts.n_words)
        scores = Table({name: [] for name in (*_SEARCHED, "frequency")})
        if lexicon.items:
            scores = discovered(contexts, method, Wanted(None, None))
        self._words = {name: WordColumn(scores[name]) for name in _SEARCHED}
        self._frequencies = np.array(scores["frequency"])
        rows = list(map(orjson.dumps, zip(*scores.columns.values(), strict=True)))
        self._names = list(scores.columns)
        self._rows = Runs.of_sizes(
            np.frombuffer(b"".join(rows), np.uint8), np.array(list(map(len, rows)))
        )

    def row(self, word: Target) -> dict[str, Any] | None:
        return next(iter(self.having("expression", word, 1)[0]), None)

    def rows(self, texts: Sequence[str]) -> list[dict[str, Any]] | None:
        """Of the commonest word that is spelled like each, unless one is lacking."""
        found = self._words["expression"].places_of_all(texts)
        if not all(map(len, found)):
            return None
        return [self._row(at[self._frequencies[at].argmax()]) for at in found]

    def having(self, part: str, word: Target, limit: int) -> tuple[list[dict[str, Any]], int]:
        """The rows of the commonest words with this part, and how many there are in all.

        A word's part of speech is that of the whole, and may be left open.
        """
        at = self._words[part].places(word.text)
        if word.pos:
            at = at[[self._words["pos"][own] == word.pos for own in at]]
        commonest = np.sort(at[np.argsort(-self._frequencies[at], kind="stable")[:limit]])
        return list(map(self._row, commonest.tolist())), len(at)

    def _row(self, number: int) -> dict[str, Any]:
        return dict(zip(self._names, orjson.loads(self._rows[number].tobytes()), strict=True))
