"""The columns of a file with one token a line: as it declares them, or as their content shows."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, zip_longest
from typing import Any

from wortfeld import _core
from wortfeld.base.errors import InputError
from wortfeld.corpus import tags

_SAMPLE_LINES = 300
_JUDGED_LEMMAS = 80
_JUDGED_TAGS = 40
_INFLECTED_ONE_IN = 25
_ANY_WIDTH = 1000
_POSITION = re.compile(r"\w*\d+([-._:]\d+)+|\d+")
"""A token's number or offsets, as in `7`, `4-5` or `s12_3`."""
_DECLARATION = re.compile(r"^#\s*global\.columns\s*=(.*)", re.MULTILINE)
_CONLLU = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_CONLL_2009 = {"LEMMA": (2, 3), "XPOS": (4, 5), "HEAD": (8, 9), "DEPREL": (10, 11)}
"""Each has a column made by hand and one predicted, of which either may be empty."""


@dataclass(frozen=True)
class Tokens:
    """How a file's tokens are read, and the first of them."""

    for_core: Any
    forms: Sequence[str]
    tag_set: str | None
    """`None` if the file has no tags."""
    tags: Counter[str]
    is_parsed: bool = False


class Sample:
    """The first lines of a file, by column."""

    def __init__(self, head: str, name: str) -> None:
        self.name, self._head = name, head
        found = "global.columns" in head and _DECLARATION.search(head, 0, 10_000)
        self.declared = found[1].split() if found else None

    @cached_property
    def lines(self) -> list[str]:
        return self._head.split("\n", _SAMPLE_LINES)[:-1]

    @cached_property
    def rows(self) -> list[list[str]]:
        return [line.split("\t") for line in self.lines if "\t" in line and line[:2] != "# "]

    @cached_property
    def columns(self) -> list[tuple[str, ...]]:
        return list(zip_longest(*self.rows, fillvalue=""))

    def column(self, at: int | None) -> Sequence[str]:
        return self.columns[at] if at is not None and at < len(self.columns) else ()

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.name}, line 1: {cause}")

    def tag_column(self) -> int | None:
        """The first column after the first that holds the tags of a known set."""
        return next(filter(self._has_tags, range(1, len(self.columns))), None)

    def _has_tags(self, *places: int) -> bool:
        filled = (self.column(at) for at in places if self._is_filled(at))
        return any(tags.set_of(tags.counted(column[:_JUDGED_TAGS])) for column in filled)

    def _is_filled(self, at: int) -> bool:
        column = self.column(at)
        return 2 * (column.count("_") + column.count("") + column.count("-1")) < len(column)

    @cached_property
    def conll_places(self) -> dict[str, int] | None:
        """Each column's place, if these are the lines of a CoNLL format."""
        if self.declared:
            return {name.upper(): at for at, name in enumerate(self.declared)}
        numbered = [row for row in self.rows if row[0].lstrip("\ufeff")[:1].isdecimal()]
        if 2 * len(numbered) <= len(self.rows) or (width := self._width()) < len(_CONLLU):
            return None
        standard = {name: at for at, name in enumerate(_CONLLU)}
        if width > 11 and self._has_tags(4, 5):
            places = {
                name: next(filter(self._is_filled, at), at[0]) for name, at in _CONLL_2009.items()
            }
            if self._holds_positions(places["HEAD"]):
                return {"ID": 0, "FORM": 1, **places}
        has_its_width = width == len(_CONLLU) or self._holds_positions(standard["HEAD"])
        has_its_tags = not self._has_tags(2) and (self._has_tags(3, 4) or self.tag_column() is None)
        return standard if has_its_width and has_its_tags else None

    def conll(self) -> Tokens:
        """By `conll_places`, or as CoNLL-U."""
        places = self.conll_places or {name: at for at, name in enumerate(_CONLLU)}
        if "FORM" not in places:
            raise self.error("`# global.columns` names no column FORM")
        stated = [(at, tags.counted(self.column(at))) for at in map(places.get, ("XPOS", "UPOS"))]
        known = [(at, found, name) for at, found in stated if (name := tags.set_of(found))]
        if not known and (odd := [tags.unknown(found, at or 0) for at, found in stated if found]):
            raise self.error(odd[0])
        tag, found, tag_set = known[0] if known else (None, Counter(), None)
        form, lemma = places["FORM"], places.get("LEMMA")
        self._require_lemmas(form, lemma)
        exact = len(self.declared or _CONLLU)
        is_exact = bool(self.declared) or self._width() <= exact
        has_parse = "HEAD" in places and "DEPREL" in places
        columns = {
            "width": (exact, exact if is_exact else _ANY_WIDTH),
            "id": places.get("ID"),
            "form": form,
            "lemma": lemma,
            "tag": tag,
            "tag_set": tag_set or "UPOS",
            "upos": places.get("UPOS") if known and known[-1][2] == "UPOS" else None,
            "parse": (places["HEAD"], places["DEPREL"]) if has_parse else None,
            "declared": " ".join(self.declared) if self.declared else None,
        }
        is_plain = is_exact and tuple(places) == _CONLLU and tag_set in ("STTS", "UPOS", "Penn")
        for_core = "conllu" if is_plain and (tag == 4 or not stated[0][1]) else {"conll": columns}
        return Tokens(for_core, self.column(form), tag_set, found, has_parse)

    def vertical(self, names: Mapping[str, str]) -> Tokens:
        """The columns that `names` numbers, and the others by content."""
        given = {role: names[role] for role in ("form", "tag", "lemma") if role in names}
        if not all(number.isdecimal() and 0 < int(number) < 1000 for number in given.values()):
            raise InputError("a vertical file's columns go by number, as in form=1,tag=2,lemma=3")
        places = {role: int(number) - 1 for role, number in given.items()}
        tag = places.get("tag", self.tag_column())
        if tag is None and self.rows and not given:
            raise self.error(f"{self.complaint()}; name the others as in --columns form=1,lemma=3")
        found = tags.counted(self.column(tag))
        tag_set = tags.set_of(found)
        if tag is not None and not tag_set:
            raise self.error(tags.unknown(found, tag) if found else f"column {tag + 1} is empty")
        first = next((at for at in range(tag or 0) if not self._holds_positions(at)), 0)
        form = places.get("form", first)
        lemma = places["lemma"] if "lemma" in places else self._lemma_column(form, tag)
        self._require_lemmas(form, places.get("lemma"))
        inner = "\n".join(self.lines).strip().split("\n")
        marks = any(not line.strip() or re.match(r"</?(s|sentence)\b", line) for line in inner)
        columns = {"form": form, "tag": tag, "tag_set": tag_set or "UPOS", "lemma": lemma}
        forms = self.column(form) or [line for line in self.lines if not line.startswith("<")]
        return Tokens({"vertical": {**columns, "marks_sentences": marks}}, forms, tag_set, found)

    def complaint(self) -> str:
        """What is wrong with columns that hold no known tags."""
        words = (at for at in range(len(self.columns)) if not self._holds_positions(at))
        form = next(words, 0)
        for at in words:
            alike, unlike = self._resemblances(form, at)
            if unlike > alike and (found := tags.counted(self.columns[at])):
                return tags.unknown(found, at)
        return "these columns are neither a count table nor tokens with their tags"

    def is_frequency_list(self) -> bool:
        """Whether a column of counts falls from top to bottom, as no text's numbers do."""
        numbers = (list(map(int, c)) for c in self.columns if all(map(str.isdecimal, c)))
        return any(n[0] > n[-1] and all(a >= b for a, b in pairwise(n)) for n in numbers if n[2:])

    def _width(self) -> int:
        return sorted(map(len, self.rows))[len(self.rows) // 2] if self.rows else 0

    def _holds_positions(self, at: int) -> bool:
        cells = [cell for cell in self.column(at)[:100] if cell not in ("", "_")]
        return 10 * sum(bool(_POSITION.fullmatch(cell)) for cell in cells) > 9 * len(cells)

    def _resemblances(self, form: int, lemma: int | None) -> tuple[int, int]:
        return _core.resemblances(*(self.column(at)[:_JUDGED_LEMMAS] for at in (form, lemma)))

    def _require_lemmas(self, form: int, lemma: int | None) -> None:
        alike, unlike = self._resemblances(form, lemma)
        if lemma is not None and unlike > max(alike, 1):
            shown = zip(self.column(form), self.column(lemma), strict=True)
            word, cell = max(list(shown)[:_JUDGED_LEMMAS], key=lambda pair: len(pair[0]))
            raise self.error(
                f"the lemmas in column {lemma + 1} do not resemble their forms ({cell} for "
                f"{word}); name the columns, as in --format vertical --columns form=2,tag=4"
            )

    def _lemma_column(self, form: int, tag: int | None) -> int | None:
        """Of the columns that resemble the form, the one with the fewest distinct words.

        A copy of the form, in lower case or in modern spelling, hardly ever has another ending.
        """
        forms = [cell.lower() for cell in self.column(form)]
        ranked = []
        for at in range(self._width()):
            cells = [cell.lower() for cell in self.columns[at]]
            same = sum(map(str.__eq__, forms, cells))
            inflected = sum(a[-1:] != b[-1:] for a, b in zip(forms, cells, strict=False))
            alike, unlike = self._resemblances(form, at)
            resembles = alike >= unlike if alike else 2 * same > len(forms)
            if at != tag and resembles and _INFLECTED_ONE_IN * inflected >= len(forms):
                ranked.append((len(set(cells)), same, at))
        return min(ranked)[2] if ranked else None
