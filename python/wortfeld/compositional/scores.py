"""Compositionality scores for a list of expressions."""

import math
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, Unpack

from wortfeld.base.errors import UnknownWordError
from wortfeld.base.keywords import keywords
from wortfeld.base.options import made_of
from wortfeld.compositional import signals
from wortfeld.compositional.comparison import Comparison
from wortfeld.compositional.item_lists import item_table
from wortfeld.compositional.items import Item, resolve
from wortfeld.compositional.method import (
    Method,
    MethodKeywords,
    open_contexts,
)
from wortfeld.corpus.reading import Reading
from wortfeld.io.schemas import RATING_COLUMNS
from wortfeld.io.tables.table import Table
from wortfeld.space.contexts import Target

PARTS = ("modifier", "head")


class Scores(Table):
    """A row for each item: `expression modifier head modifier_score head_score score`, and more."""

    def explain(self, expression: str | None = None) -> str:
        """One item's scores in words, or all: the sense that decided, and what is shared there."""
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
    lines = [row["expression"] + times]
    for part in PARTS:
        if row[f"{part}_score"] is not None:
            sense = f", as in {row[f'{part}_sense']}" if row[f"{part}_sense"] else ""
            score, shared = row[f"{part}_score"], row[f"{part}_shared"] or "nothing"
            lines.append(f"  {row[part]} {score:z.2f}{sense}; shared: {shared}")
    return "\n".join(lines + [f"  {row[key]}" for key in ("reason", "example") if row[key]])


@keywords(Method, Reading)
def compositionality(
    inputs: Any, items: Any, method: str = "weighted", **options: Unpack[MethodKeywords]
) -> Scores:
    """Score how literally each item keeps the meanings of its modifier and its head.

    `items` is a table or a list of expressions; constituents that it lacks are found.
    `method` is `weighted`, which is ours, or the paper's `window` or `lsc`.
    """
    settings = made_of(Method, options, method=method)
    table = item_table(items, reading := made_of(Reading, options))
    contexts = open_contexts(inputs, reading, settings)
    resolved = resolve(table, contexts)
    wanted = constituent_pairs(resolved)
    mixes = [
        signals.PARTICLE_VERB if resolved[at].has_particle else signals.COMPOUND for at, _ in wanted
    ]
    comparisons = dict(
        zip(wanted, settings.compare(contexts, list(wanted.values()), mixes), strict=True)
    )
    frequencies = contexts.occurrences(
        chain((item.expression for item in resolved), *wanted.values())
    )
    examples = contexts.examples([item.expression for item in resolved])
    rows = [
        _row(item, {part: comparisons.get((at, part)) for part in PARTS}, frequencies, example)
        for at, (item, example) in enumerate(zip(resolved, examples, strict=True))
    ]
    names = [*rows[0], *(name for name in RATING_COLUMNS.values() if name in table.columns)]
    return Scores(
        {name: [row[name] for row in rows] if name in rows[0] else table[name] for name in names}
    )


def constituent_pairs(items: Sequence[Item]) -> dict[tuple[int, str], tuple[Target, Target]]:
    """What is compared, by item and part. A particle has too many uses to have a meaning here."""
    return {
        (at, part): (item.expression, getattr(item, part))
        for at, item in enumerate(items)
        for part in (("head",) if item.has_particle else PARTS)
        if getattr(item, part) is not None
    }


def _row(
    item: Item,
    found: Mapping[str, Comparison | None],
    frequencies: Mapping[Target, float],
    example: str | None,
) -> dict[str, Any]:
    kind = item.split.verdict
    unsplit = Comparison(
        reason=f"no constituents were found: the word is {kind}; if it has some, cut it with |"
    )
    scored = [found[part] or unsplit for part in (("head",) if item.has_particle else PARTS)]
    parts = {part: found[part] or Comparison() for part in PARTS}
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
    margin = signals.T_QUANTILE * found.error
    return {
        f"{prefix}low": _rounded(found.score - margin),
        f"{prefix}high": _rounded(found.score + margin),
    }


def _rounded(score: float | None) -> float | None:
    return None if score is None else round(score, 6)
