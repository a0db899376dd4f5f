"""From a word as a user types it to a word of a model."""

from collections.abc import Collection
from dataclasses import dataclass

from wortfeld.attributes.side import Side
from wortfeld.base.runtime import job
from wortfeld.languages.spelling import Spelling


@dataclass(frozen=True)
class Finder:
    spelling: Spelling

    def number(self, word: str, side: Side) -> int | None:
        return next(
            (side.numbers[s] for s in self.spelling.meanings(word) if s in side.numbers), None
        )

    def heads(self, nouns: Collection[str], side: Side) -> dict[str, int]:
        """For those that are compounds, the number of their head."""
        if not nouns:
            return {}
        requests = [(noun, "noun", None, None) for noun in nouns]
        splits = self.spelling.annotator(vocabulary=True).split(job(), requests, None)
        heads = zip(nouns, (split[3] for split in splits), strict=True)
        return {noun: side.numbers[head] for noun, head in heads if head and head in side.numbers}
