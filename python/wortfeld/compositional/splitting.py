"""Finding the constituents of a compound or particle verb.

Each cut proposes lemmas for its two parts. Of the pairs that the lexicon knows, the one whose
words are most frequent in the corpus wins (after Koehn & Knight 2003).
"""

import functools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from wortfeld.languages.spelling import Spelling
from wortfeld.space.contexts import Contexts

_LONGEST_WORD = 80
_UNSEEN_FREQUENCY = 0.1
_CHANGE_COST = 1.0
"""In units of log frequency: what a linking element or a restored ending has to make up for."""
_SHORT_PART_COST = {2: 4.0, 3: 1.0}
"""Short words turn up inside longer ones by chance."""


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
    modifier: str | None = None
    head: str | None = None
    cost: float = 0.0


def split(requests: Sequence[Request], contexts: Contexts) -> list[Split]:
    proposals = [list(_proposals(request, contexts.spelling)) for request in requests]
    words = {word for listed in proposals for s in listed for word in (s.modifier, s.head) if word}
    frequencies = contexts.frequencies(sorted(words))
    return [
        max(
            listed,
            key=functools.partial(_rank, request, frequencies),
            default=_unsplit(request, contexts.spelling),
        )
        for request, listed in zip(requests, proposals, strict=True)
    ]


def _likely_pos(request: Request, spelling: Spelling) -> str:
    if request.pos:
        return request.pos
    language, text = spelling.profile, request.expression
    is_verb = text.endswith(tuple(language.infinitive_endings))
    if not language.capitalises_nouns:
        return "verb" if is_verb and text.startswith(tuple(language.particles)) else "noun"
    return "noun" if not text.split()[-1].islower() else "verb" if is_verb else "adjective"


def _unsplit(request: Request, spelling: Spelling) -> Split:
    pos = _likely_pos(request, spelling)
    modifier, head = request.parts or (None, None)
    return Split(pos, modifier, head and _cased(head, pos, spelling))


def _rank(
    request: Request, frequencies: Mapping[str, Mapping[str, float]], proposal: Split
) -> tuple[bool, float]:
    parts = zip(request.given, (proposal.modifier, proposal.head), strict=True)
    agrees = all(given.lower() == (found or "").lower() for given, found in parts if given)
    return agrees, _merit(proposal, frequencies)


def _merit(proposal: Split, frequencies: Mapping[str, Mapping[str, float]]) -> float:
    modifier, head = frequencies[proposal.modifier or ""], frequencies[proposal.head or ""]
    in_role = head.get(proposal.pos, 0) + head.get("", 0)
    if proposal.pos == "verb":
        # The longest particle wins: *herab|sinken*, not *her|absinken*.
        return 100 + len(proposal.modifier or "") + 10 * bool(head)
    as_content = sum(n if pos != "other" else min(n, 1) for pos, n in modifier.items())
    return (
        math.log((as_content or _UNSEEN_FREQUENCY) * (in_role or _UNSEEN_FREQUENCY)) - proposal.cost
    )


def _proposals(request: Request, spelling: Spelling) -> Iterator[Split]:
    text = request.expression
    verb, _, particle = text.rpartition(" ")
    if (
        not spelling.profile.separates_particles
        and request.pos in (None, "verb")
        and verb
        and particle in spelling.profile.particles
    ):
        yield Split("verb", particle, verb)
    pos = _likely_pos(request, spelling)
    places = range(2, len(text) - 1) if len(text) <= _LONGEST_WORD else ()
    for first, last in [request.parts] if request.parts else [(text[:n], text[n:]) for n in places]:
        yield from _at_cut(first, last, pos, spelling)
        # *knochentrocken* only looks like an infinitive.
        if pos == "verb" and request.pos is None and _is_adjective(last, spelling):
            yield from _at_cut(first, last, "adjective", spelling)


def _at_cut(first: str, last: str, pos: str, spelling: Spelling) -> Iterator[Split]:
    lexicon = spelling.annotator()
    if (lemma := lexicon.lemma(cased := _cased(last, pos, spelling))) is None:
        return
    head = _cased(spelling.normalise([lemma])[0], pos, spelling)
    if pos == "verb":
        if first in spelling.profile.particles:
            # The lexicon takes *essen* and *fallen* for forms of other words where it can.
            yield Split(
                pos,
                first,
                cased if cased.endswith(tuple(spelling.profile.infinitive_endings)) else head,
            )
        return
    cost = sum(_SHORT_PART_COST.get(len(part), 0) for part in (first, last))
    for modifier, change in _modifiers(first, spelling):
        if lexicon.lemma(modifier) is not None:
            yield Split(pos, spelling.normalise([modifier])[0], head, cost + change)


def _cased(head: str, pos: str, spelling: Spelling) -> str:
    return (
        head[:1].upper() + head[1:]
        if pos == "noun" and spelling.profile.capitalises_nouns
        else head.lower()
    )


def _modifiers(first: str, spelling: Spelling) -> Iterator[tuple[str, float]]:
    """What the first part may stand for: *Löwen* for *Löwe*, *Schreib* for *schreiben*."""
    language, lexicon = spelling.profile, spelling.annotator()
    lower, noun = first.lower(), _cased(first, "noun", spelling)
    if not language.closes_compounds:
        yield lower, 0
        # Only the lexicon tells a plural from *news*.
        yield lexicon.lemma(lower) or lower, _CHANGE_COST
        return
    yield lexicon.lemma(noun) or noun, 0
    if _is_adjective(lower, spelling):
        yield lower, 0
    stems = [noun.removesuffix(link) for link in language.linking_elements if noun.endswith(link)]
    for word in (*stems, *(noun + ending for ending in language.dropped_endings)):
        if len(word) > 2 and lexicon.lemma(word) == word:
            yield word, _CHANGE_COST
    for end, ending in (rule.split("+") for rule in language.stem_to_infinitive):
        if lower.endswith(end) and lexicon.lemma(verb := lower + ending) == verb:
            yield verb, 2 * _CHANGE_COST


def _is_adjective(word: str, spelling: Spelling) -> bool:
    declension = spelling.profile.declension
    return bool(declension and spelling.annotator().lemma(word + declension["probes"][0]) == word)
