"""Which tokens of a corpus are a target."""

from collections.abc import Sequence
from dataclasses import dataclass

from wortfeld.base.runtime import steps
from wortfeld.corpus.corpus import (
    NOUN,
    POS_NAMES,
    PUNCTUATION,
    VERB,
    Corpus,
    Match,
    Phrase,
    lemmas_among,
)
from wortfeld.space.contexts import Target

_SLIPS = 0.02
"""So many of a noun's forms may have another lemma by the tagger's fault."""


@dataclass(frozen=True)
class Occurrences:
    added: list[Phrase]
    subtracted: list[Phrase]


class TargetFinder:
    """It remembers what it has looked up, since each search passes over all types."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.spelling = corpus, corpus.spelling
        self._matches: dict[str, list[Match]] = {}
        self._inflections: dict[str, list[int]] = {}
        self._found: dict[Target, Occurrences] = {}

    def frequencies(self, lemmas: Sequence[str]) -> dict[str, dict[str, float]]:
        self._look_up(lemmas)
        found: dict[str, dict[str, float]] = {lemma: {} for lemma in lemmas}
        for lemma, by_pos in found.items():
            for match in self._matches[lemma]:
                if match.lemma == lemma:
                    by_pos[POS_NAMES[match.pos]] = (
                        by_pos.get(POS_NAMES[match.pos], 0) + match.frequency
                    )
        return found

    def _look_up(self, texts: Sequence[str]) -> None:
        if new := sorted(set(texts) - self._matches.keys()):
            found = self.corpus.find(new).items()
            self._matches |= {
                text: [m for m in matches if m.pos != PUNCTUATION] for text, matches in found
            }

    def occurrences(self, targets: Sequence[Target]) -> list[Occurrences]:
        if new := [target for target in targets if target not in self._found]:
            self._found.update(zip(new, self._find(new), strict=True))
        return [self._found[target] for target in targets]

    def _find(self, targets: Sequence[Target]) -> list[Occurrences]:
        texts = list({t.text for t in targets} | {t.outside for t in targets if t.outside})
        self._look_up(
            [word for text in texts for word in (*_words_in(text), *_single_tokens(text))]
        )
        phrases = (words for words in map(_words_in, texts) if len(words) > 1)
        if new := {word for words in phrases for word in words} - self._inflections.keys():
            self._inflections |= self.corpus.inflections(sorted(new))
        # An inflected target stands for its lemma, whose other forms have to be found too.
        lemmas = {text: self._lemma_of_form(text) or text for text in steps(texts, "finding words")}
        self._look_up([lemmas[target.text] for target in targets])
        return [self._occurrences_of(t, lemmas[t.text]) for t in steps(targets, "finding forms")]

    def _occurrences_of(self, target: Target, lemma: str) -> Occurrences:
        words = _words_in(target.text)
        if len(words) > 1:
            matches = (m for token in _single_tokens(target.text) for m in self._matches[token])
            # A *takeoff* is no use of the verb.
            joined = sorted({m.type for m in matches if target.pos != "verb" or m.pos == VERB})
            return Occurrences([(self._slots(words), 0, len(words)), ([joined], 0, 1)], [])
        types = self._types(lemma, target.pos)
        slots = self._slots(_words_in(target.outside)) if target.outside else []
        inside = [
            ([*slots[:at], own, *slots[at + 1 :]], at, at + 1)
            for at, slot in enumerate(slots)
            if (own := sorted(set(slot) & set(types)))
        ]
        return Occurrences([([types], 0, 1)], inside)

    def _slots(self, words: list[str]) -> list[list[int]]:
        return [self._inflections[word] for word in words] if len(words) > 1 else []

    def _lemma_of_form(self, text: str) -> str | None:
        """The commonest lemma of a text that is no lemma itself."""
        matches = self._matches.get(text, [])
        is_lemma = any(m.lemma.lower() == text.lower() for m in matches)
        if is_lemma or not matches or self.spelling.is_lemma(text):
            return None
        return lemmas_among(matches)[0]

    def _types(self, lemma: str, pos: str | None) -> list[int]:
        """The types of one word. Part of speech, and a noun's capital, decide where they can."""
        matches = self._matches.get(lemma, [])
        matches = [m for m in matches if POS_NAMES[m.pos] == pos] or matches
        if self.spelling.profile.capitalises_nouns:
            matches = [
                m for m in matches if m.lemma[:1] == lemma[:1] or m.lemma.lower() != lemma.lower()
            ] or matches
        own = [m for m in matches if m.lemma.lower() == lemma.lower()]
        if not self.spelling.profile.capitalises_nouns:
            # There a capital marks a name, and *Robinson* is no use of *robinson*.
            own = [m for m in own if m.lemma == lemma] or own
        others = [m for m in matches if m not in own and m.pos == NOUN and m.form[:1] == lemma[:1]]
        # A plural that is a word of its own (*Kosten*) may be counted under a singular. A noun that
        # only looks like a form of another (*Falle*) is not.
        are_many = sum(m.frequency for m in others) > _SLIPS * sum(m.frequency for m in own)
        if are_many and self.spelling.annotator(vocabulary=True).is_plural(lemma):
            own += others
        return sorted(m.type for m in own)


def _words_in(text: str) -> list[str]:
    return text.replace("-", " ").split() or [text]


def _single_tokens(text: str) -> list[str]:
    """How else an open or hyphenated compound is written."""
    return [text, *(joint.join(_words_in(text)) for joint in ("-", ""))]
