"""The tables that users bring, and the names that their columns go by."""

import functools
import re
from dataclasses import dataclass, replace

RATING_COLUMNS = {"modifier": "modifier_rating", "head": "head_rating", "whole": "rating"}
SCORE_COLUMNS = {"modifier": "modifier_score", "head": "head_score", "whole": "score"}

_NO_LETTER = re.compile(r"[\W_]+")


@dataclass(frozen=True)
class Schema:
    """`columns` maps each role to its synonyms, in the order that a table with no header has."""

    title: str
    columns: dict[str, str]
    required: int
    """How many of the first columns a table must have."""
    numeric: tuple[str, ...] = ()
    may_be_blank: tuple[str, ...] = ()
    """The required columns that need not be filled in."""

    @property
    def required_roles(self) -> list[str]:
        return list(self.columns)[: self.required]

    @property
    def filled_roles(self) -> list[str]:
        return [role for role in self.required_roles if role not in self.may_be_blank]

    def role_of(self, header: str) -> tuple[int, str] | None:
        """The role that a header names, after how good a name it is: 0 for the role's own."""
        return self._names.get(_letters(header))

    @functools.cached_property
    def _names(self) -> dict[str, tuple[int, str]]:
        return {
            name: (rank, role)
            for role, synonyms in reversed(self.columns.items())
            for rank, name in enumerate([role.replace("_", ""), *synonyms.split()])
        }


@functools.lru_cache(maxsize=1 << 14)
def _letters(header: str) -> str:
    """The first lines of every text file are tried as headers, and their words recur."""
    return _NO_LETTER.sub("", header.casefold())


_COUNT = "freq frequency counts n f weight occurrences häufigkeit anzahl frequenz gewicht"
_WORD = "wort lemma adjective adjektiv noun nomen substantiv item term lexem lexeme words wörter"
_RATING = "gold mean judgement judgment bewertung mittelwert"
_EXPRESSION = {
    "expression": "compound mwe particleverb compounds expressions kompositum komposita "
    "partikelverb partikelverben begriff ausdruck word wort verb item words wörter verbs verben "
    "items noun nouns nomen substantiv substantive adjective adjectives adjektiv adjektive lemma "
    "lemmas lemmata lexem lexeme term terms stimulus stimuli target targets zielwort zielwörter "
    "stichwort testwort "
    "testwörter wortliste wordlist nominalkompositum nominalkomposita nouncompound",
    "modifier": "particle modifikator partikel bestimmungswort erstglied mod c1",
    "head": "base baseverb kopf basisverb grundwort zweitglied c2",
}

PAIRS = Schema(
    "pair counts",
    {
        "adjective": "adj adjektiv adjectives a",
        "noun": "nomen substantiv nouns nn",
        "count": _COUNT,
    },
    required=3,
    numeric=("count",),
)
PHRASES = Schema(
    "phrases",
    {role: PAIRS.columns[role] for role in ("adjective", "noun")}
    | {"attribute": "attribut", "sense": "lesart"},
    required=2,
)
COOCCURRENCES = Schema(
    "co-occurrence counts",
    {
        "target": "word wort adjective adj adjektiv verb row word1",
        "feature": "context kontext merkmal collocate noun nomen substantiv column word2",
        "count": _COUNT,
    },
    required=3,
    numeric=("count",),
)
ITEMS = Schema(
    "items",
    {
        **_EXPRESSION,
        "pos": "partofspeech wortart",
        "modifier_rating": "modrating ratingmodifier ratingc1",
        "head_rating": "ratinghead ratingc2 baserating",
        "rating": f"wholerating compositionality {_RATING} score",
    },
    required=1,
    numeric=tuple(RATING_COLUMNS.values()),
)
CLASSES = Schema(
    "classes",
    {
        "word": _WORD,
        "class": "attribute cluster category label group gruppe klasse attribut kategorie "
        "field feld wortfeld",
        "weight": "",
    },
    required=2,
    numeric=("weight",),
)
FOUND_CLASSES = replace(CLASSES, columns=CLASSES.columns | {"reason": ""}, may_be_blank=("class",))
CURATION = replace(
    FOUND_CLASSES,
    columns={role: CLASSES.columns[role] for role in ("word", "class")}
    | {"pos": "partofspeech wortart"},
    numeric=(),
)
WORD_PAIRS = Schema(
    "word pairs",
    {
        "word1": "w1 wort1 term1",
        "word2": "w2 wort2 term2",
        "rating": f"similarity relatedness {_RATING} score",
    },
    required=2,
    numeric=("rating",),
)
_SCORE_NUMBERS = tuple(
    prefix + name
    for name in ("score", "low", "high", "frequency", "rating")
    for prefix in ("modifier_", "head_", "")
)
SCORES = Schema(
    "scores",
    _EXPRESSION | dict.fromkeys([*_SCORE_NUMBERS, "percentile"], ""),
    required=1,
    numeric=(*_SCORE_NUMBERS, "percentile"),
)
PAIR_SCORES = Schema(
    "scored word pairs",
    {"word1": "", "word2": "", "score": "similarity"},
    required=2,
    numeric=("score",),
)
SPELLINGS = Schema(
    "spellings",
    {"old": "from alt variant original", "new": "to neu standard modern normalised normalisiert"},
    required=2,
)
LEMMAS = Schema(
    "lemmas",
    {"form": "word wordform token wort wortform", "lemma": "grundform", "pos": "upos tag wortart"},
    required=2,
)
TRIPLES = Schema("test triples", {"word": "v", "feature": "n", "other": "v2"}, required=3)


def is_column_name(cell: str) -> bool:
    return any(
        s.role_of(cell) for s in (PAIRS, COOCCURRENCES, ITEMS, CLASSES, WORD_PAIRS, SPELLINGS)
    )


ROLES = sorted(
    {"form", "tag", "lemma"}.union(
        *(s.columns for s in (PAIRS, COOCCURRENCES, ITEMS, CLASSES, WORD_PAIRS))
    )
)
"""What `--columns` can name."""
