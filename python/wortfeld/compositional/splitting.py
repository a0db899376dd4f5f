"""The core's splitter, with the frequencies of a corpus or table."""

from collections.abc import Sequence
from dataclasses import dataclass

from wortfeld.space.contexts import Contexts


@dataclass(frozen=True)
class Request:
    expression: str
    pos: str | None
    parts: tuple[str, str] | None
    """As they stand in the expression, if it is known where to cut."""
    given: tuple[str | None, str | None]
    """The modifier and the head, as far as the user has named them."""


@dataclass(frozen=True)
class Split:
    pos: str
    modifier: str | None
    head: str | None


def split(requests: Sequence[Request], contexts: Contexts) -> list[Split]:
    def frequencies(lemmas: list[str]) -> dict[str, list[tuple[str | None, float]]]:
        found = contexts.frequencies(lemmas).items()
        return {word: [(pos or None, float(n)) for pos, n in own.items()] for word, own in found}

    found = contexts.spelling.annotator().split(list(map(vars, requests)), frequencies)
    return [Split(**parts) for parts in found]
