"""Compositionality scores for a list of expressions."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any, Unpack

from wortfeld.base.errors import InputError, UnknownWordError
from wortfeld.base.keywords import keywords
from wortfeld.base.options import made_of, refuse_idle
from wortfeld.compositional import weighted
from wortfeld.compositional.comparison import Comparison
from wortfeld.compositional.discovery import Wanted
from wortfeld.compositional.item_lists import item_table
from wortfeld.compositional.items import PARTS, Item, resolve
from wortfeld.compositional.lexicon import Lexicon
from wortfeld.compositional.method import (
    Method,
    MethodKeywords,
    open_contexts,
)
from wortfeld.compositional.weighted import Request
from wortfeld.corpus.reading import Reading
from wortfeld.io.schemas import RATING_COLUMNS
from wortfeld.io.tables.table import Table
from wortfeld.space.contexts import Contexts, Target

_NOTHING = Comparison()
_LEAST_PEERS = 2
_NORMAL_QUANTILE = 1.96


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
    lines = [row["expression"] + times]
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
    **options: Unpack[MethodKeywords],
) -> Scores:
    """Score how literally each item keeps the meanings of its modifier and its head.

    `items` is a table or a list of expressions; constituents that it lacks are found. In its place,
    take `all` the corpus's compounds and particle verbs, or those with this `head` or `modifier`,
    from `min_occurrences` to `max_occurrences`. They come from literal to opaque.
    `method` is `weighted`, which is ours, or the paper's `window` or `lsc`.
    """
    if (items is not None) + all + (head is not None or modifier is not None) != 1:
        raise InputError("give one of --items, --all, and --head or --modifier")
    settings, reading = made_of(Method, options, method=method), made_of(Reading, options)
    if items is None:
        contexts = open_contexts(inputs, reading, settings)
        return _discovered(contexts, settings, Wanted(head, modifier), max_occurrences)
    refuse_idle("--all, --head and --modifier", max_occurrences=max_occurrences is not None)
    table = item_table(items, reading)
    contexts = open_contexts(inputs, reading, settings)
    columns = _scored(resolve(table, contexts), contexts, settings).columns
    ratings = {name: table[name] for name in RATING_COLUMNS.values() if name in table.columns}
    return Scores(columns | ratings)


def _discovered(contexts: Contexts, method: Method, wanted: Wanted, most: int | None) -> Scores:
    least = method.least_occurrences(contexts.n_words)
    lexicon = Lexicon(contexts, least, most)
    items = wanted.among(lexicon, contexts.spelling, least)
    # The user's limits choose the rows, and change no score.
    usual = method.least_occurrences(contexts.n_words, by_default=True)
    scoring = method.with_least(min(least, usual))
    table = _scored(items, contexts, scoring, lexicon if (least, most) == (usual, None) else None)
    order = sorted(
        range(len(table)),
        key=[-math.inf if s is None else s for s in table["score"]].__getitem__,
        reverse=True,
    )
    return Scores({name: [column[at] for at in order] for name, column in table.columns.items()})


def _scored(
    items: Sequence[Item], contexts: Contexts, method: Method, lexicon: Lexicon | None = None
) -> Table:
    if method.method != "weighted":
        lexicon = None
    elif lexicon is None:
        lexicon = Lexicon(contexts, method.least_occurrences(contexts.n_words, by_default=True))
    kinds = sorted({item.split.pos for item in items if item.constituents})
    peers = [peer for pos in kinds for peer in lexicon.reference(pos)] if lexicon else []
    requests = [_request(item, part, lexicon) for item in items for part in item.constituents]
    # Peers only set a scale, for which they need no family.
    scale = [_request(peer, part, None) for peer in peers for part in peer.constituents]
    answers = iter(method.compare(contexts, requests + scale, len(requests)))
    found, of_peers = (
        [{part: next(answers) for part in item.constituents} for item in own]
        for own in (items, peers)
    )
    targets = [
        target for item in items for target in (item.expression, *item.constituents.values())
    ]
    frequencies = contexts.occurrences(targets)
    examples = contexts.examples([item.expression for item in items])
    rows = list(map(_row, items, found, repeat(frequencies), examples))
    for pos in kinds:
        wholes = (
            _whole(list(own.values()))
            for peer, own in zip(peers, of_peers, strict=True)
            if peer.split.pos == pos
        )
        _rank([row for row in rows if row["pos"] == pos], wholes)
    return Table.from_records(rows)


def _request(item: Item, part: str, lexicon: Lexicon | None) -> Request:
    mix = weighted.PARTICLE_VERB if item.has_particle else weighted.COMPOUND
    family = lexicon.family(item, part) if lexicon else ()
    return Request(item.expression, item.constituents[part], mix, family)


def _rank(rows: Sequence[dict[str, Any]], peers: Iterable[Comparison]) -> None:
    scores = sorted(_rounded(peer.score) or 0 for peer in peers if peer.score is not None)
    for row in rows if len(scores) >= _LEAST_PEERS else []:
        if row["score"] is not None:
            below = bisect_left(scores, row["score"]) + bisect_right(scores, row["score"])
            row["percentile"] = round(50 * below / len(scores), 1)


def constituent_pairs(items: Sequence[Item]) -> dict[tuple[int, str], tuple[Target, Target]]:
    """What is compared, by item and part."""
    return {
        (at, part): (item.expression, constituent)
        for at, item in enumerate(items)
        for part, constituent in item.constituents.items()
    }


def _row(
    item: Item,
    found: Mapping[str, Comparison],
    frequencies: Mapping[Target, float],
    example: str | None,
) -> dict[str, Any]:
    kind = item.split.verdict
    unsplit = Comparison(
        reason=f"no constituents were found: the word is {kind}; if it has some, cut it with |"
    )
    scored = [found.get(part, unsplit) for part in item.scored_parts]
    parts = {part: found.get(part, _NOTHING) for part in PARTS}
    whole = _whole(scored)
    targets = {"modifier": item.modifier, "head": item.head}

    def frequency(target: Target | None) -> int | None:
        return round(frequencies[target]) if target and target in frequencies else None

    return {
        "expression": item.row["expression"].replace("|", "").strip(),
        **{
            part: item.row.get(part) or (target and target.text) for part, target in targets.items()
        },
        **{f"{part}_score": _rounded(parts[part].score) for part in PARTS},
        "score": _rounded(whole.score),
        "pos": item.split.pos,
        "frequency": frequency(item.expression),
        **{f"{part}_frequency": frequency(target) for part, target in targets.items()},
        "reason": "; ".join(dict.fromkeys(c.reason for c in scored if c.reason)) or None,
        **{
            key: value
            for part in PARTS
            for key, value in _interval(f"{part}_", parts[part]).items()
        },
        **_interval("", whole),
        **{
            f"{part}_{key}": getattr(parts[part], key)
            for part in PARTS
            for key in ("sense", "shared")
        },
        "example": example,
        "split_confidence": item.split.confidence,
        "percentile": None,
    }


def _whole(parts: Sequence[Comparison]) -> Comparison:
    """The mean of the parts. Their errors are averaged too, since they rest on the same text."""
    scores, errors = [c.score for c in parts], [c.error for c in parts]

    def mean(values: Sequence[float | None]) -> float | None:
        return None if None in values else math.fsum(v or 0 for v in values) / len(values)

    return Comparison(mean(scores), error=mean(errors))


def _interval(prefix: str, found: Comparison) -> dict[str, float | None]:
    if found.score is None or found.error is None:
        return {f"{prefix}low": None, f"{prefix}high": None}
    margin = _NORMAL_QUANTILE * found.error
    return {
        f"{prefix}low": _rounded(found.score - margin),
        f"{prefix}high": _rounded(found.score + margin),
    }


def _rounded(score: float | None) -> float | None:
    return None if score is None else round(score, 6)
