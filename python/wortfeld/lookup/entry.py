"""A word's profile, as data and as text."""

import html
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from wortfeld.corpus.citations import as_text

_WIDTH = 100
_UNBROKEN = "\N{NO-BREAK SPACE}"
_SCREEN_ATTRIBUTES, _SCREEN_VALUES = 6, 5


class Profile(dict[str, Any]):
    """Plain data, as JSON has it. The manual's page on the workbench lists its keys."""

    def __str__(self) -> str:
        sections = {
            "Class": self._class(),
            "Senses": (line for sense in self["senses"] for line in _sense(sense)),
            "Partners, by logDice": [
                _listed(
                    f"{p['word']} {p['log_dice']:.1f} ({p['count']:,})" for p in self["partners"]
                )
            ],
            "Frame": map(_attribute, self["frame"][:_SCREEN_ATTRIBUTES]),
            "Transparency": _transparency(self["transparency"]),
            "Family, from literal to opaque": map(_family, self["family"]),
            "Neighbours": [_listed(word["word"] for word in self["neighbours"])],
            "Examples": map(as_text, self["examples"]),
            "Notes": self["notes"],
        }
        blocks = [self._heading()]
        for title, lines in sections.items():
            if wrapped := [_wrapped(line) for line in lines if line]:
                blocks.append("\n".join([title, *wrapped]))
        return "\n\n".join(blocks)

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(str(self))}</pre>"

    def _heading(self) -> str:
        also = "".join(f"; also {own['frequency']:,} times as {own['pos']}" for own in self["also"])
        evenness = "" if self["evenness"] is None else f", evenness {self['evenness']:.2f}"
        return (
            f"{self['word']} ({self['pos']}{also})\n"
            f"  {self['frequency']:,} time{'s' * (self['frequency'] != 1)}, "
            f"{self['per_million']:,g} per million words, "
            f"in {self['documents']:,} of {self['all_documents']:,} documents{evenness}"
        )

    def _class(self) -> Iterator[str]:
        if self["classes"]:
            confidence = (
                "" if self["confidence"] is None else f" (confidence {self['confidence']:.2f})"
            )
            yield from ("; ".join(self["classes"]) + confidence, _listed(self["classmates"]))
        elif self["pos"] in ("adjective", "noun"):
            yield f"none: {self['reason']}"


def _listed(entries: Iterable[str]) -> str:
    return ", ".join(entry.replace(" ", _UNBROKEN) for entry in entries)


def _wrapped(line: str) -> str:
    text = textwrap.fill(
        line, _WIDTH, initial_indent="  ", subsequent_indent="      ", break_on_hyphens=False
    )
    return text.replace(_UNBROKEN, " ")


def _sense(sense: Mapping[str, Any]) -> Iterator[str]:
    like = sense["class"]
    yield f"{sense['sense']}. {sense['share']:.0%}: {_listed(sense['features'])}" + (
        f"; like {like}" if like else ""
    )
    yield from ("   " + as_text(example) for example in sense.get("examples", []))


def _attribute(attribute: Mapping[str, Any]) -> str:
    values = attribute["values"][:_SCREEN_VALUES]
    return f"{attribute['class']}: " + _listed(f"{v['adjective']} ({v['count']:,})" for v in values)


def _transparency(row: Mapping[str, Any] | None) -> Iterator[str]:
    if row is None:
        return
    rank = (
        ""
        if row["percentile"] is None
        else f", more literal than {row['percentile']:.0f}% of its kind"
    )
    yield f"{row['modifier']} + {row['head']}: " + (row["reason"] or f"{row['score']:z.2f}{rank}")
    for part in ("modifier", "head"):
        if (score := row[f"{part}_score"]) is not None:
            interval = f"{row[f'{part}_low']:z.2f} to {row[f'{part}_high']:z.2f}"
            shared = row[f"{part}_shared"] or "nothing"
            yield f"{row[part]} {score:z.2f} ({interval}); shared: {shared}"


def _family(family: Mapping[str, Any]) -> str:
    members = (f"{own['expression']} {own['score']:z.2f}" for own in family["members"])
    return f"{family['size']:,} with the {family['part']} {family['word']}: {_listed(members)}"
