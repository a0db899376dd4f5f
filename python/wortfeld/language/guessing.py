"""Telling German from English."""

from collections import Counter
from collections.abc import Iterable

from wortfeld.errors import InputError
from wortfeld.language.spelling import LANGUAGES, Spelling

_FUNCTION_WORDS = {
    "de": set("der die das und ist nicht ein eine mit von zu den sie ich".split()),  # noqa: SIM905
    "en": {"the", "and", "of", "is", "with", "that", "to", "for", "it", "are"},
}
_SNIPPETS = 25
_SNIPPET_LETTERS = 200
_ENOUGH_WORDS = 20
_PURE_SHARE = 0.95
_CLEAR_SHARE = 0.75
"""A preface, a licence or quotations in the other language stay within the rest."""


class Vote:
    """The function words of each file's first lines decide."""

    def __init__(self) -> None:
        self._total: Counter[str] = Counter()
        self._purely_in: dict[str, str] = {}

    def add(self, name: str, text: str) -> None:
        # Snippets from all over the text tell as much as the whole.
        step = max(_SNIPPET_LETTERS, len(text) // _SNIPPETS)
        words = "".join(
            text[at : at + _SNIPPET_LETTERS] for at in range(0, len(text), step)
        ).split()
        found = {lang: sum(map(_FUNCTION_WORDS[lang].__contains__, words)) for lang in LANGUAGES}
        for lang, count in found.items():
            self._total[lang] += count * step // _SNIPPET_LETTERS
            if count >= max(_ENOUGH_WORDS, _PURE_SHARE * sum(found.values())):
                self._purely_in.setdefault(lang, name)

    @property
    def winner(self) -> str:
        return "en" if self._total["en"] > self._total["de"] else "de"

    def require(self, lang: str) -> None:
        """Refuses input of which a file, or a good part, is not in this language."""
        other = next(other for other in LANGUAGES if other != lang)
        if other in self._purely_in:
            raise InputError(
                f"{self._purely_in[other]} is in another language ({other}) than the rest of the "
                f"input; leave it out, or give --lang {lang} to read it all the same"
            )
        if self._total[other] >= max(_ENOUGH_WORDS, (1 - _CLEAR_SHARE) * self._total.total()):
            raise InputError("the input mixes German and English; give --lang de or --lang en")


def language_of_words(words: Iterable[str]) -> str:
    """English if most of the words are in its lexicon and few are capitalised, else German."""
    listed = list(words)
    sample = listed[:: len(listed) // 500 + 1]
    english = Spelling("en").annotator()
    known = sum(word.islower() and english.lemma(word) is not None for word in sample)
    return "en" if 2 * known > len(sample) else "de"
