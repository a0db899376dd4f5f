"""Scoring items in a corpus or in each of its groups, and ranking them among their kind."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from wortfeld.base.runtime import beside
from wortfeld.compositional.comparison import rounded
from wortfeld.compositional.items import Item
from wortfeld.compositional.lexicon import Lexicon
from wortfeld.compositional.method import Method
from wortfeld.compositional.plan import Plan
from wortfeld.compositional.score_table import look_up, score_table
from wortfeld.corpus.groups import Groups
from wortfeld.io.tables.table import Table
from wortfeld.space.contexts import Contexts
from wortfeld.space.corpus_contexts import CorpusContexts

_LEAST_PEERS = 2

_KnownScores = Mapping[object, float | None]
"""By the `_identity` of an item."""


def usual_lexicon(contexts: Contexts, method: Method) -> Lexicon:
    """The one that gives families and percentiles, whatever limits a user has set."""
    return Lexicon.of(contexts, method.least_occurrences(contexts.n_words, by_default=True))


def scored(
    find_items: Callable[[], Sequence[Item]],
    contexts: Contexts,
    method: Method,
    groups: Groups | None,
) -> Table:
    """Item by item, a row for each group, or else one."""
    is_weighted = method.method == "weighted"

    def make_plan() -> Plan:
        plan = Plan.of(find_items(), usual_lexicon(contexts, method) if is_weighted else None)
        if groups is None:
            look_up(plan, contexts)
        return plan

    # Planning is Python's work and preparing the core's, so each fills the other's pauses.
    with beside(make_plan) as planned:
        method.prepare(contexts)
        plan = planned()
    if groups is None:
        table = score_table(plan, contexts, method)
        known = dict(zip(map(_identity, plan.items), table["score"], strict=True))
    else:
        table, known = _by_group(plan, groups, method), {}
    ranks = _percentiles(table, contexts, method, known) if is_weighted else [None] * len(table)
    return Table(table.columns | {"percentile": ranks})


def _by_group(plan: Plan, groups: Groups, method: Method) -> Table:
    tables = []
    for number in range(len(groups.names)):
        contexts = CorpusContexts(groups.within.corpus, groups.subcorpus(number))
        look_up(plan, contexts)
        tables.append(score_table(plan, contexts, method))
    return Table.from_records(
        [
            {"expression": row["expression"], "group": name, **row}
            for rows in zip(*tables, strict=True)
            for name, row in zip(groups.names, rows, strict=True)
        ]
    )


def _percentiles(
    table: Table, contexts: Contexts, method: Method, known: _KnownScores
) -> list[float | None]:
    scores, kinds = np.array(table["score"], dtype=float), np.array(table["pos"])
    percentiles = np.full(len(table), None)
    for pos in np.unique(kinds[~np.isnan(scores)]).tolist():
        if len(scale := _scale(contexts, method, pos, known)) >= _LEAST_PEERS:
            own = (kinds == pos) & ~np.isnan(scores)
            below = np.searchsorted(scale, scores[own], "left")
            up_to = np.searchsorted(scale, scores[own], "right")
            shares = 50 * (below + up_to) / len(scale)
            percentiles[own] = [round(share, 1) for share in shares.tolist()]
    return percentiles.tolist()


def _scale(contexts: Contexts, method: Method, pos: str, known: _KnownScores) -> list[float]:
    """The ascending scores of a fixed sample of the corpus's words."""
    usual = method.least_occurrences(contexts.n_words, by_default=True)
    if method.least_occurrences(contexts.n_words) != usual:
        known = {}
    method = method.with_least(usual)

    def make() -> list[float]:
        sample = (lexicon := usual_lexicon(contexts, method)).reference(pos)
        scores = [known[own] for own in map(_identity, sample) if own in known]
        plan = Plan.of([item for item in sample if _identity(item) not in known], lexicon)
        scores += rounded(plan.by_item(method.compare(contexts, plan.requests, 1))["whole"].scores)
        return sorted(score for score in scores if score is not None)

    if method.pretrained is not None:
        return make()  # Its file may change.
    return contexts.keep("scale", make, method, pos)


def _identity(item: Item) -> object:
    return item.expression, item.modifier, item.head
