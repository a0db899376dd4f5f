"""The scores of a corpus's whole lexicon, kept so that any word and its family are at hand."""

import json
from typing import Any

import numpy as np

from wortfeld.base.runtime import log
from wortfeld.compositional.discovery import Wanted
from wortfeld.compositional.items import PARTS
from wortfeld.compositional.method import Method
from wortfeld.compositional.scores import discovered
from wortfeld.compositional.scoring import usual_lexicon
from wortfeld.io.tables.table import Table
from wortfeld.numeric.sparse import Runs
from wortfeld.space.contexts import Contexts, Target

_FOUND_BY = ("expression", *PARTS)


class Transparency:
    """From literal to opaque. Words and rows are held in arrays, which open without being read."""

    @classmethod
    def of(cls, contexts: Contexts) -> "Transparency":
        return contexts.keep("transparency", lambda: cls(contexts))

    def __init__(self, contexts: Contexts) -> None:
        log.info("scoring the corpus's compounds and particle verbs")
        lexicon = usual_lexicon(contexts, method := Method())
        self.doubtful, self.least = lexicon.doubtful, method.least_occurrences(contexts.n_words)
        scores = Table({name: [] for name in (*_FOUND_BY, "pos")})
        if lexicon.items:
            scores = discovered(contexts, method, Wanted(None, None))
        self._words = {
            name: np.array([own.encode() for own in scores[name]], dtype=bytes)
            for name in (*_FOUND_BY, "pos")
        }
        self._frequencies = np.array([row["frequency"] for row in scores])
        rows = [json.dumps(list(row.values()), ensure_ascii=False).encode() for row in scores]
        self._names = list(scores.columns)
        self._rows = Runs.of_sizes(
            np.frombuffer(b"".join(rows), np.uint8), np.array(list(map(len, rows)))
        )

    def row(self, word: Target) -> dict[str, Any] | None:
        return next(iter(self.having("expression", word, 1)[0]), None)

    def having(self, part: str, word: Target, limit: int) -> tuple[list[dict[str, Any]], int]:
        """The rows of the commonest words with this part, and how many there are in all.

        A word's part of speech is that of the whole, and may be left open.
        """
        at = np.flatnonzero(self._words[part] == word.text.encode())
        if word.pos:
            at = at[self._words["pos"][at] == word.pos.encode()]
        commonest = np.sort(at[np.argsort(-self._frequencies[at], kind="stable")[:limit]])
        rows = (json.loads(self._rows[number].tobytes()) for number in commonest)
        return [dict(zip(self._names, row, strict=True)) for row in rows], len(at)
