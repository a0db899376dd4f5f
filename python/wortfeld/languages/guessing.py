"""Telling the language of the input: one that has a profile, or another.

A library names the language of running text. Where it is unsure, as of a few words or a list, or
names a foreign one, the lexicons are asked.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from wortfeld import _core
from wortfeld.base.errors import InputError
from wortfeld.base.runtime import log
from wortfeld.languages.profiles import NO_LANGUAGE, PROFILES, name_of
from wortfeld.languages.spelling import Spelling

_OF_TAG_SETS = {name: code for code, profile in PROFILES.items() for name in profile.tag_sets}
_SNIPPETS = 8
_SNIPPET_LETTERS = 400
_WORD = re.compile(r"\b[^\W\d_]{2,64}\b")
_LISTED_WORDS = 1000
_TELLING_WORDS = 20
"""Fewer words of another language are a title or a quotation."""
_FEWEST_WORDS = 8
"""Of fewer, half may be unknown by chance."""
_KNOWN_SHARE = 0.7
_MANY_FILES = 100
_STRAY_SHARE = 0.02
"""Among many files, a few are bibliographies or songs, as a few lines of one large file are."""
_CLEAR_SHARE = 0.75
"""A preface, a licence or quotations in another language stay within the rest."""


@dataclass(frozen=True)
class _Verdict:
    language: str | None
    words: int
    is_strange: bool = False
    """Whether too few of the words are in our lexicons."""


class Vote:
    """Snippets from the beginning of each file decide."""

    def __init__(self, *, is_needed: bool) -> None:
        self.is_needed = is_needed
        self._letters: Counter[str] = Counter()
        self._wholly_in: dict[str, str] = {}
        self._unclear: list[str] = []
        self._first = ""
        self._files = 0
        self._strange_letters = 0
        self._of_tags: set[str] = set()

    def add_statement(self, name: str, code: str) -> None:
        """For a file that says what its language is."""
        if self.is_needed:
            self._letters[code] += _SNIPPETS * _SNIPPET_LETTERS
            self._wholly_in.setdefault(code, name)

    def add_words(self, name: str, words: Sequence[str]) -> None:
        if self.is_needed:
            self._first = self._first or name
            self._unclear += _spread(words, _LISTED_WORDS)

    def add_text(self, name: str, text: str, tag_set: str | None = None) -> None:
        if not self.is_needed:
            return
        self._first = self._first or name
        language_of_tags = _OF_TAG_SETS.get(tag_set or "")
        self._of_tags |= {language_of_tags} if language_of_tags else set()
        self._files += 1
        if self._files > _MANY_FILES and self._letters:
            # By now one snippet is enough to see that a file is like the others.
            usual, middle = self._letters.most_common(1)[0][0], len(text) // 2
            if _detected(text[middle : middle + _SNIPPET_LETTERS]).language == usual:
                self._letters[usual] += len(text)
                return
        self._add_snippets(name, text, language_of_tags)

    def _add_snippets(self, name: str, text: str, language_of_tags: str | None) -> None:
        count = min(_SNIPPETS, len(text) // _SNIPPET_LETTERS)
        starts = (len(text) * n // count for n in range(count))
        snippets = [text[at : at + _SNIPPET_LETTERS] for at in starts] or [text]
        verdicts = list(map(_detected, snippets))
        if 4 * sum(not verdict.language for verdict in verdicts) > len(verdicts):
            verdicts = [
                verdict if verdict.language else _looked_up(snippet, language_of_tags)
                for verdict, snippet in zip(verdicts, snippets, strict=True)
            ]
        for verdict, snippet in zip(verdicts, snippets, strict=True):
            if verdict.language:
                self._letters[verdict.language] += len(text) // len(snippets)
            elif len(self._unclear) < _LISTED_WORDS:
                self._strange_letters += verdict.is_strange * len(text) // len(snippets)
                self._unclear += _WORD.findall(snippet)
        clear = [verdict for verdict in verdicts if verdict.language]
        is_unanimous = len({v.language for v in clear}) == 1 and 2 * len(clear) > len(verdicts)
        if is_unanimous and sum(verdict.words for verdict in clear) >= _TELLING_WORDS:
            self._wholly_in.setdefault(clear[0].language or "", name)

    def decide(self) -> str:
        """The language of the input, which must be clear."""
        if self._letters.total() > self._strange_letters:
            self.require(winner := self._letters.most_common(1)[0][0])
            return winner
        words = [word for word in self._unclear if _WORD.fullmatch(word)]
        if (found := _by_lexicons(words)[0]) or not words:
            return found or next(iter(PROFILES))
        if len(self._of_tags) == 1:
            return self._of_tags.pop()
        code, _ = _core.detect_language(" ".join(words)) or ("", False)
        guess = f" (it may be {name_of(code)})" * bool(code and len(words) >= _TELLING_WORDS)
        raise InputError(
            f"{self._first}, line 1: the words do not show their language{guess}; "
            f"give its code, as in --lang {code if guess else next(iter(PROFILES))}"
        )

    def require(self, lang: str) -> None:
        """Refuses input of which a file, or a good part, is not in this language."""
        others = self._letters.total() - self._letters[lang]
        are_stray = self._files > _MANY_FILES and others < _STRAY_SHARE * self._letters.total()
        for other, name in self._wholly_in.items():
            called = other if other in PROFILES else name_of(other)
            complaint = f"{name} is in another language ({called}) than the rest of the input"
            if other != lang and not are_stray:
                raise InputError(
                    f"{complaint}; leave it out, or give --lang {lang} to read it all the same"
                )
            if other != lang:
                log.warning("%s, and is read as %s too", complaint, name_of(lang))
        if others >= max(_SNIPPET_LETTERS, (1 - _CLEAR_SHARE) * self._letters.total()):
            named = " and ".join(map(name_of, sorted({lang, *self._letters})))
            raise InputError(f"the input mixes {named}; give --lang {lang} to read it all the same")


def language_of_words(words: Sequence[str]) -> str:
    """Of a table or a list. It may be `NO_LANGUAGE`, to which no rule applies."""
    return _by_lexicons(_spread(words, _LISTED_WORDS))[0] or NO_LANGUAGE


def _spread(words: Sequence[str], most: int) -> list[str]:
    return list(words[:: len(words) // most + 1])


def _detected(text: str) -> _Verdict:
    """A language with a profile, if the library is sure of it."""
    if (words := text.count(" ") + 1) < _TELLING_WORDS:
        return _Verdict(None, words)
    code, is_sure = _core.detect_language(text) or ("", False)
    return _Verdict(code if is_sure and code in PROFILES else None, words)


def _looked_up(text: str, language_of_tags: str | None) -> _Verdict:
    words = _WORD.findall(text)
    ours, known_share = _by_lexicons(words)
    if ours or known_share >= _KNOWN_SHARE or len(words) < _FEWEST_WORDS:
        return _Verdict(ours or language_of_tags, len(words))
    code, is_sure = _core.detect_language(text) or ("", False)
    return _Verdict(code if is_sure and code not in PROFILES else None, len(words), is_strange=True)


def _by_lexicons(words: Sequence[str]) -> tuple[str | None, float]:
    """The language that clearly has these words, and the largest share that any has."""
    words = [word for word in words if _WORD.fullmatch(word)]
    known = {lang: Spelling(lang).knows(words) for lang in PROFILES}
    best = max(PROFILES, key=lambda lang: (sum(known[lang]), PROFILES[lang].capitalises_nouns))
    share = sum(known[best]) / max(len(words), 1)

    likeliest, _ = _core.detect_language(" ".join(words)) or ("", False)

    def beats(rival: str) -> bool:
        # A word that both have, such as *Winter*, tells nothing but by its capital.
        telling = [
            own for own, other in zip(known[best], known[rival], strict=True) if own != other
        ]
        if not telling and PROFILES[best].capitalises_nouns:
            return any(
                own and word.istitle() for word, own in zip(words[1:], known[best][1:], strict=True)
            )
        is_ahead = 2 * sum(telling) > len(telling)
        return is_ahead and (sum(telling) >= _CLEAR_SHARE * len(telling) or best == likeliest)

    is_covered = share >= (_KNOWN_SHARE if len(words) >= _FEWEST_WORDS else 0.5)
    return best if is_covered and all(map(beats, PROFILES.keys() - {best})) else None, share
