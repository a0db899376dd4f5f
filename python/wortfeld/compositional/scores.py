"""Compositionality scores for a list of expressions."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from wortfeld.base.errors import InputError, UnknownWordError
from wortfeld.base.keywords import keywords
from wortfeld.base.options import made_of, refuse_idle
from wortfeld.base.runtime import log
from wortfeld.compositional.discovery import Wanted, discovered
from wortfeld.compositional.item_lists import item_table
from wortfeld.compositional.items import PARTS, Item, resolve
from wortfeld.compositional.method import (
    Method,
    MethodKeywords,
    open_contexts,
)
from wortfeld.compositional.scoring import scored, usual_lexicon
from wortfeld.compositional.transparency import Transparency
from wortfeld.corpus.groups import Groups
from wortfeld.corpus.reading import Reading
from wortfeld.corpus.subcorpus import Subcorpus
from wortfeld.io.schemas import RATING_COLUMNS
from wortfeld.io.tables.table import Table
from wortfeld.space.contexts import Contexts
from wortfeld.space.corpus_contexts import CorpusContexts


class Scores(Table):
    """A row for each item: `expression modifier head modifier_score head_score score`, and more."""

    def explain(self, expression: str | None = None) -> str:
        """One item's scores in words, or all: each part's nearest sense, and what it shares."""
        wanted = expression and expression.replace("|", "")
        rows = [row for row in self if wanted in (None, row["expression"])]
        if not rows:
            raise UnknownWordError(expression or "", self["expression"], "these scores")
        return "\n\n".join(map(_explanation, rows))

    def plot(self) -> Any:
        """Modifier against head, as a Matplotlib figure."""
        from wortfeld.compositional.scatter import scatter

        return scatter(self)


def _explanation(row: Mapping[str, Any]) -> str:
    times = "" if row["frequency"] is None else f" ({row['frequency']:,} times)"
    if row["percentile"] is not None:
        times += f", more literal than {row['percentile']:.0f}% of its kind"
    lines = [row["expression"] + (f" in {row['group']}" if "group" in row else "") + times]
    for part in PARTS:
        if row[f"{part}_score"] is not None:
            sense = f", as in {row[f'{part}_sense']}" if row[f"{part}_sense"] else ""
            score, shared = row[f"{part}_score"], row[f"{part}_shared"] or "nothing"
            lines.append(f"  {row[part]} {score:z.2f}{sense}; shared: {shared}")
    return "\n".join(lines + [f"  {row[key]}" for key in ("reason", "example") if row[key]])


@keywords(Method, Reading)
def compositionality(
    inputs: Any,
    items: Any = None,
    method: str = "weighted",
    *,
    all: bool = False,
    head: str | None = None,
    modifier: str | None = None,
    max_occurrences: int | None = None,
    by: str | None = None,
    bin: float | str | None = None,
    **options: Unpack[MethodKeywords],
) -> Scores:
    """Score how literally each item keeps the meanings of its modifier and its head.

    `items` is a table or a list of expressions; constituents that it lacks are found. In its place,
    take `all` the corpus's compounds and particle verbs, or those with this `head` or `modifier`,
    from `min_occurrences` to `max_occurrences`. They come from literal to opaque.
    `method` is `weighted`, which is ours, or the paper's `window` or `lsc`. With `by` and `bin` as
    for `compare`, each item has a row for each `group` of documents, all scored in one space.
    """
    if (items is not None) + all + (head is not None or modifier is not None) != 1:
        raise InputError("give one of --items, --all, and --head or --modifier")
    settings, reading = made_of(Method, options, method=method), made_of(Reading, options)
    if by is None:
        refuse_idle("--by", bin=bin is not None)
    elif method == "lsc":
        raise InputError("the method lsc would fit other classes to each group; drop it, or --by")
    if items is not None:
        refuse_idle("--all, --head and --modifier", max_occurrences=max_occurrences is not None)
    table = None if items is None else item_table(items, reading)
    contexts = open_contexts(inputs, reading, settings)
    groups = None if by is None else _groups(contexts, by, bin)
    if table is None:
        wanted = Wanted(head, modifier)
        return Scores(discovered(contexts, settings, wanted, max_occurrences, groups).columns)
    scores = _listed(table, contexts, settings, groups)
    rows_each = len(scores) // len(table)
    ratings = {
        name: [rating for rating in table[name] for _ in range(rows_each)]
        for name in RATING_COLUMNS.values()
        if name in table.columns
    }
    return Scores(scores.columns | ratings)


def _groups(contexts: Contexts, by: str, bin: float | str | None) -> Groups:
    if not isinstance(contexts, CorpusContexts):
        raise InputError("--by needs the documents of a corpus, which a table of counts lacks")
    groups = Groups.of(Subcorpus.whole(contexts.corpus), by, bin)
    for note in groups.notes:
        log.warning("%s", note)
    return groups


def _listed(table: Table, contexts: Contexts, method: Method, groups: Groups | None) -> Table:
    """What is kept of the lexicon may have the scores of all the words, or at least their parts."""
    if method.method != "weighted" or not table.columns.keys().isdisjoint(("pos", *PARTS)):
        items = resolve(table, contexts)
        return scored(lambda: items, contexts, method, groups)
    texts = table["expression"]
    known = Transparency.at_hand(contexts) if method == Method() and groups is None else None
    if known and (rows := known.rows(texts)):
        return Table.from_records(rows)
    return scored(lambda: _looked_up(texts, contexts, method), contexts, method, groups)


def _looked_up(texts: Sequence[str], contexts: Contexts, method: Method) -> list[Item]:
    found = usual_lexicon(contexts, method).find(texts)
    lacking = [text for text, item in zip(texts, found, strict=True) if item is None]
    others = iter(resolve(Table({"expression": lacking}), contexts) if lacking else [])
    return [item or next(others) for item in found]
