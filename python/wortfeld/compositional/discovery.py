"""Choosing what to score from the corpus itself."""

import math
from dataclasses import dataclass

import numpy as np

from wortfeld.base.errors import InputError
from wortfeld.compositional.items import Item
from wortfeld.compositional.lexicon import Lexicon
from wortfeld.compositional.method import Method
from wortfeld.compositional.scoring import scored
from wortfeld.corpus.groups import Groups
from wortfeld.io.tables.table import Table
from wortfeld.languages.spelling import Spelling
from wortfeld.space.contexts import Contexts


@dataclass(frozen=True)
class Wanted:
    """With neither part, all of a lexicon."""

    head: str | None
    modifier: str | None

    def among(self, lexicon: Lexicon, spelling: Spelling, least: int, most: float) -> list[Item]:
        counted = zip(lexicon.items, lexicon.frequencies, strict=True)
        items = [item for item, frequency in counted if least <= frequency <= most]
        for part, word in vars(self).items():
            if word is not None:
                known = {getattr(item.split, part) for item in lexicon.items}
                meant = spelling.meanings(word.strip(" -"))
                lemma = next((own for own in meant if own in known), None)
                items = [item for item in items if getattr(item.split, part) == lemma]
        if not items:
            parts = "".join(f" with the {part} {word}" for part, word in vars(self).items() if word)
            raise InputError(
                f"no compound or particle verb{parts} occurs {max(least, 1)} times; "
                "check the word, or lower --min-occurrences"
            )
        return items


def discovered(
    contexts: Contexts,
    method: Method,
    wanted: Wanted,
    most: int | None = None,
    groups: Groups | None = None,
) -> Table:
    """The rows of the words that are wanted, from literal to opaque."""
    least = method.least_occurrences(contexts.n_words)
    # The user's limits choose the rows, and change no score.
    lowest = min(least, method.least_occurrences(contexts.n_words, by_default=True))

    def listed() -> list[Item]:
        lexicon = Lexicon.of(contexts, lowest)
        return wanted.among(lexicon, contexts.spelling, least, most or math.inf)

    table = scored(listed, contexts, method.with_least(lowest), groups)
    # A word has a row for each group, and these stay together.
    rows = np.arange(len(table)).reshape(-1, len(groups.names) if groups else 1)
    scores = np.array(table["score"], dtype=float)[rows]
    n_scores = np.isfinite(scores).sum(axis=1)
    opacity = np.where(n_scores, -np.nansum(scores, axis=1) / n_scores.clip(1), np.inf)
    order = rows[np.argsort(opacity, kind="stable")].ravel().tolist()
    return Table({name: map(own.__getitem__, order) for name, own in table.columns.items()})
