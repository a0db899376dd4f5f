"""The constituents of words, or the verdict that they have none."""

from typing import Any, NamedTuple, Unpack

from wortfeld import _core
from wortfeld.base.errors import InputError
from wortfeld.base.keywords import keywords
from wortfeld.base.runtime import job
from wortfeld.compositional.item_lists import item_table
from wortfeld.corpus.corpus import POS_NAMES
from wortfeld.corpus.reading import Reading, TableKeywords
from wortfeld.corpus.tags import part_of_speech
from wortfeld.io.tables.table import Table
from wortfeld.languages.guessing import language_of_words
from wortfeld.languages.profiles import NO_LANGUAGE
from wortfeld.languages.spelling import Spelling, vocabulary_of
from wortfeld.space.contexts import Contexts

VERDICTS = ("compound", "particle verb", "derived", "simple")
_SAMPLE = 2000


class Split(NamedTuple):
    modifier: str | None
    head: str | None
    pos: str
    verdict: str
    confidence: float


@keywords(Reading)
def split(items: Any, **reading: Unpack[TableKeywords]) -> Table:
    """A row for each word: `expression modifier head pos verdict confidence`.

    `items` is as for `compositionality`. A word that is `simple` or `derived` has no parts.
    """
    options = Reading(**reading)
    table = item_table(items, options)
    expressions = [text.replace("|", "").strip() for text in table["expression"]]
    spelling = options.spelling(
        options.lang or language_of_words(expressions[:: len(expressions) // _SAMPLE + 1])
    )
    options.refuse_unused()
    if spelling.lang == NO_LANGUAGE:
        raise InputError("the language of these words cannot be told; give --lang")
    columns = zip(*splits(table, spelling), strict=True)
    return Table({"expression": expressions, **dict(zip(Split._fields, columns, strict=True))})


def splits(table: Table, spelling: Spelling, contexts: Contexts | None = None) -> list[Split]:
    """The parts that the table names stay as they are."""
    blank = [None] * len(table)
    expressions = map(spelling.unparted, table["expression"])
    pos, modifiers, heads = (table.columns.get(name, blank) for name in ("pos", "modifier", "head"))
    requests = [
        (text, kind and part_of_speech(kind, text), modifier or None, head or None)
        for text, kind, modifier, head in zip(expressions, pos, modifiers, heads, strict=True)
    ]
    own = contexts and not vocabulary_of(spelling.lang) and _vocabulary(contexts)
    found = spelling.annotator(vocabulary=True).split(job("splitting"), requests, own or None)
    return [
        Split(
            given[2] or modifier,
            given[3] or head,
            POS_NAMES[kind],
            VERDICTS[verdict],
            round(confidence, 3),
        )
        for given, (kind, verdict, modifier, head, confidence) in zip(requests, found, strict=True)
    ]


def _vocabulary(contexts: Contexts) -> _core.Vocabulary:
    """The corpus's own words, for a language that comes with none."""
    counted = contexts.frequencies([word for word in contexts.common_lemmas() if word.isalpha()])
    lines = (
        f"{lemma}\t{pos or 'noun'}\t{count}\n"
        for lemma, by_pos in counted.items()
        for pos, count in by_pos.items()
        if pos != "other"
    )
    return _core.Vocabulary(_core.packed_vocabulary("".join(lines), contexts.spelling.lang))
