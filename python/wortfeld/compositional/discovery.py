"""Choosing what to score from the corpus itself."""

from collections.abc import Iterator
from dataclasses import dataclass

from wortfeld.base.errors import InputError
from wortfeld.compositional.items import Item
from wortfeld.compositional.lexicon import Lexicon
from wortfeld.languages.spelling import Spelling


@dataclass(frozen=True)
class Wanted:
    """With neither part, all of a lexicon."""

    head: str | None
    modifier: str | None

    def among(self, lexicon: Lexicon, spelling: Spelling, least: int) -> list[Item]:
        items = lexicon.items
        for part, word in vars(self).items():
            if word is not None:
                known = {getattr(item.split, part) for item in lexicon.items}
                lemma = next((own for own in _lemmas(word, spelling) if own in known), None)
                items = [item for item in items if getattr(item.split, part) == lemma]
        if not items:
            parts = "".join(f" with the {part} {word}" for part, word in vars(self).items() if word)
            raise InputError(
                f"no compound or particle verb{parts} occurs {max(least, 1)} times; "
                "check the word, or lower --min-occurrences"
            )
        return items


def _lemmas(word: str, spelling: Spelling) -> Iterator[str]:
    modern = spelling.normalise([word.strip(" -")])[0]
    yield from (modern, modern.capitalize(), modern.lower())
    yield from spelling.lemmas_of(modern)
