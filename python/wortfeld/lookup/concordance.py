"""Every hit of a word, pair or phrase, in its sentence and with its document."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from wortfeld.base.errors import InputError, require_choice
from wortfeld.base.keywords import keywords
from wortfeld.base.options import refuse_idle, require_whole
from wortfeld.corpus import queries
from wortfeld.corpus.corpus import Corpus
from wortfeld.corpus.headwords import headword, headwords
from wortfeld.corpus.hits import Hits
from wortfeld.corpus.pair_places import PairPlaces
from wortfeld.corpus.reading import Reading, TextKeywords
from wortfeld.corpus.subcorpus import Subcorpus
from wortfeld.io.tables.curation import optional_curation
from wortfeld.io.tables.table import Table

if TYPE_CHECKING:
    from wortfeld.attributes.model import Model

ORDERS = ("corpus", "left", "match", "right")

_COLUMNS = ("left", "match", "right")
_MOST_LINES = 2_000_000
_ACCENTS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"\w+")


class Concordance(Table):
    """`left match right document`, and then the documents' fields."""

    hits: int
    """How many there are in all, of which the rows may be a sample."""


@keywords(Reading)
def concordance(
    inputs: Any,
    query: str,
    *,
    limit: int | None = None,
    sort: str = "corpus",
    seed: int = 0,
    as_written: bool = False,
    pos: str | None = None,
    partner: str | None = None,
    sense: int | None = None,
    of_class: str | None = None,
    curation: Any = None,
    **reading: Unpack[TextKeywords],
) -> Concordance:
    """All hits of a query, or a sample of `limit`, sorted by `left`, `match` or `right` context.

    Each word of the query matches as a lemma or a form, and `*` stands for any letters. A phrase
    is found in every inflection, unless it is wanted `as_written`.

    The other keywords give the sentences behind a count, and take the query as one lemma: that with
    this `pos`, in its pairs with a `partner`, an adjective in one `sense`, or a word in the pairs
    that set the attribute `of_class`. With the last, the query `*` finds all the class's words.
    """
    require_choice("the order", sort, ORDERS)
    require_whole(limit=limit, seed=seed, sense=sense)
    search = Search(query, as_written, pos, partner, sense, of_class)
    if of_class is None and sense is None:
        refuse_idle("--class and --sense", curation=curation is not None)
    table = optional_curation(curation, options := Reading(**reading))
    within = Subcorpus.open(inputs, options)

    def model() -> "Model":
        # A plain search need not wait for SciPy.
        from wortfeld.attributes.kept_model import corpus_model

        return corpus_model(within.corpus, table)

    return lines(within, search.hits(within, model), limit, sort, seed)


@dataclass(frozen=True)
class Search:
    """`concordance` describes the fields."""

    query: str
    as_written: bool = False
    pos: str | None = None
    partner: str | None = None
    sense: int | None = None
    of_class: str | None = None

    def __post_init__(self) -> None:
        words = queries.words_of(self.query)
        if self._is_narrowed:
            refuse_idle("a query alone", as_written=self.as_written)
            if len(words) > 1 or ("*" in self.query and not self._is_whole_class):
                raise InputError(
                    "--pos, --partner, --sense and --class narrow one word; give it without *"
                )

    @property
    def _is_narrowed(self) -> bool:
        return any(own is not None for own in (self.pos, self.partner, self.sense, self.of_class))

    @property
    def _is_whole_class(self) -> bool:
        others = self.pos, self.partner, self.sense
        return self.query.strip() == "*" and self.of_class is not None and others == (None,) * 3

    def hits(self, within: Subcorpus, model: "Callable[[], Model]") -> Hits:
        corpus = within.corpus
        if not self._is_narrowed:
            return within.own(queries.search(corpus, self.query, as_written=self.as_written))
        if self._is_whole_class:
            return within.own(
                Hits.of(corpus, _types_of_class(corpus, model(), self.of_class or ""))
            )
        word = headword(corpus, self.query, self.pos or ("adjective" if self.sense else None))
        if (self.partner, self.sense, self.of_class) == (None,) * 3:
            return within.own(Hits.of(corpus, word.types))
        uses = PairPlaces.of(corpus, word.pos).uses(word, within)
        is_kept = np.ones(len(uses.lemmas), dtype=bool)
        if self.partner is not None:
            meant = (
                [self.partner]
                if self.partner in uses.lemmas
                else [w.lemma for w in headwords(corpus, self.partner)]
            )
            is_kept &= np.array([lemma in meant for lemma in uses.lemmas], dtype=bool)
        if self.sense is not None or self.of_class is not None:
            from wortfeld.lookup.pair_classes import pairs_that_fit

            is_kept &= pairs_that_fit(model(), uses, self.sense, self.of_class)
        return uses.hits[is_kept[uses.partners]]


def _types_of_class(corpus: Corpus, model: "Model", name: str) -> list[int]:
    from wortfeld.lookup.pair_classes import members

    words, pos = members(model, name)
    found = corpus.find(words).items()
    return sorted(m.type for word, own in found for m in own if (m.lemma, m.pos) == (word, pos))


def lines(within: Subcorpus, hits: Hits, limit: int | None, sort: str, seed: int) -> Concordance:
    shown = hits.sample(limit, seed)
    if len(shown) > _MOST_LINES:
        raise InputError(
            f"{len(shown):,} hits are more than {_MOST_LINES:,} lines; give --limit or --where"
        )
    texts = within.corpus.lines(shown.starts, shown.ends)
    columns = {name: [line[at].strip() for line in texts] for at, name in enumerate(_COLUMNS)}
    documents = within.documents_at(shown.starts).tolist()
    for name, values in within.documents.columns.items():
        if name != "words":
            columns[f"{name}_field" if name in _COLUMNS else name] = [
                values[at] for at in documents
            ]
    if sort != "corpus":
        keys = [_sort_key(text, is_backwards=sort == "left") for text in columns[sort]]
        order = sorted(range(len(keys)), key=keys.__getitem__)
        columns = {name: [values[at] for at in order] for name, values in columns.items()}
    table = Concordance(columns)
    table.hits = len(hits)
    return table


def _sort_key(text: str, is_backwards: bool) -> list[str]:
    """Word by word from the match outwards, with *ä* beside *a*."""
    words = _WORD.findall(_ACCENTS.sub("", unicodedata.normalize("NFD", text.casefold())))
    return words[::-1] if is_backwards else words
