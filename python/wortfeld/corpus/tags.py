"""Which tag set a column of tags is of."""

import functools
from collections import Counter
from collections.abc import Iterable

from wortfeld import _core
from wortfeld.base.errors import InputError

TAG_SETS = ("STTS", "UPOS", "Penn", "CLAWS", "RFTagger")

_NOUN = 0
_MIXABLE = TAG_SETS[:3]
_KNOWN_SHARE = 0.85
"""Tag sets share names, as Penn and CLAWS do, so a set must explain nearly all of a column."""
_POS_NAMES = {
    "noun": "noun n nn nc nomen substantiv",
    "verb": "verb v vv pv",
    "adjective": "adjective adj a adjektiv",
}
_UNSTATED = ("", "_")


@functools.lru_cache(maxsize=1 << 14)
def parts_of_speech(tag: str) -> dict[str, int]:
    """What a tag stands for in each set that has it. *Art* is a word, and *art* may be a tag."""
    if tag.istitle() and tag.isalpha() and len(tag) > 1:
        return {}
    return {name: pos for name in TAG_SETS if (pos := _core.tag_pos(tag, name)) is not None}


def is_tag(text: str) -> bool:
    return text == text.upper() and not parts_of_speech(text).keys().isdisjoint(_MIXABLE)


def counted(cells: Iterable[str]) -> Counter[str]:
    tags = Counter(cells)
    for unstated in _UNSTATED:
        del tags[unstated]
    return tags


def set_of(tags: Counter[str]) -> str | None:
    """The set that has most of these tags, if it has enough."""
    is_word = len(tags) < 3 and all(tag.isalpha() and tag.islower() for tag in tags)
    if is_word:
        return None
    by_sets: Counter[frozenset[str]] = Counter()
    for tag, count in tags.items():
        by_sets[frozenset(parts_of_speech(tag))] += count

    def known(*names: str) -> int:
        return sum(count for sets, count in by_sets.items() if not sets.isdisjoint(names))

    families = [_MIXABLE, *((name,) for name in TAG_SETS if name not in _MIXABLE)]
    best = max(families, key=lambda names: known(*names))
    return max(best, key=known) if known(*best) >= _KNOWN_SHARE * tags.total() else None


def is_noun(tag: str, tag_set: str) -> bool:
    found = parts_of_speech(tag)
    return any(
        found.get(name) == _NOUN for name in (_MIXABLE if tag_set in _MIXABLE else [tag_set])
    )


def unknown(tags: Counter[str], column: int) -> str:
    """The complaint about a column of tags that are of no set."""
    strange = [tag for tag, _ in tags.most_common() if not is_tag(tag)] or list(tags)
    return (
        f"column {column + 1} has tags such as {', '.join(strange[:4])}, of a tag set that "
        f"Wortfeld does not read; it reads {', '.join(TAG_SETS)}"
    )


def part_of_speech(given: object, word: str, *, others: bool = False) -> str | None:
    """What a user's table calls the part of speech of `word`. With `others`, any tag will do."""
    if not given:
        return None
    for name, synonyms in _POS_NAMES.items():
        if str(given).lower() in synonyms.split():
            return name
    if others and (given == "other" or is_tag(str(given))):
        found = next(iter(parts_of_speech(str(given)).values()), len(_POS_NAMES))
        return [*_POS_NAMES, "other", "other"][found]
    raise InputError(
        f"the pos of {word} is {given!r}; write noun, verb or adjective{', or other' * others}, "
        "and give each item a line of its own"
    )
