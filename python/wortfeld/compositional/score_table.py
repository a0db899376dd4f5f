"""The table of scored items: what the corpus has of each, its scores and their intervals."""

from collections.abc import Sequence
from typing import Any

from wortfeld.base.runtime import beside
from wortfeld.compositional.comparison import Comparisons, rounded
from wortfeld.compositional.items import PARTS, Item, targets_of
from wortfeld.compositional.method import Method
from wortfeld.compositional.plan import Plan
from wortfeld.io.tables.table import Table
from wortfeld.space.contexts import Contexts, Target

_COLUMNS = (
    *("expression", "modifier", "head", "modifier_score", "head_score", "score", "pos"),
    *("frequency", "modifier_frequency", "head_frequency", "reason"),
    *("modifier_low", "modifier_high", "head_low", "head_high", "low", "high"),
    *("modifier_sense", "modifier_shared", "head_sense", "head_shared"),
    *("example", "split_confidence"),
)
_NORMAL_QUANTILE = 1.96


def look_up(plan: Plan, contexts: Contexts) -> None:
    """It is slow, and a corpus remembers it. Both threads of `score_table` would do it."""
    contexts.remember([*targets_of(plan.items), *plan.requests.pairs.targets])


def score_table(plan: Plan, contexts: Contexts, method: Method) -> Table:
    with beside(lambda: _descriptions(plan.items, contexts)) as described:
        found = plan.by_item(method.compare(contexts, plan.requests))
        columns = _scores(found["whole"], "") | {"reason": found["whole"].reasons}
        for part in PARTS:
            columns |= _scores(found[part], f"{part}_")
            columns |= {f"{part}_sense": found[part].senses, f"{part}_shared": found[part].shared}
        columns |= described()
    return Table({name: columns[name] for name in _COLUMNS})


def _descriptions(items: Sequence[Item], contexts: Contexts) -> dict[str, Any]:
    occurrences = contexts.occurrences(targets_of(items))

    def frequency(target: Target | None) -> int | None:
        return round(occurrences[target]) if target and target in occurrences else None

    columns: dict[str, Any] = {
        "expression": [item.row["expression"].replace("|", "").strip() for item in items],
        "pos": [item.split.pos for item in items],
        "frequency": [frequency(item.expression) for item in items],
        "example": contexts.examples([item.expression for item in items]),
        "split_confidence": [item.split.confidence for item in items],
    }
    for part in PARTS:
        targets = [getattr(item, part) for item in items]
        columns[f"{part}_frequency"] = list(map(frequency, targets))
        columns[part] = [
            item.row.get(part) or (target and target.text)
            for item, target in zip(items, targets, strict=True)
        ]
    return columns


def _scores(found: Comparisons, prefix: str) -> dict[str, Any]:
    margins = _NORMAL_QUANTILE * found.errors
    return {
        f"{prefix}score": rounded(found.scores),
        f"{prefix}low": rounded(found.scores - margins),
        f"{prefix}high": rounded(found.scores + margins),
    }
