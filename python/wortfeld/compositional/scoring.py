"""The rows of scored items: each part's score and interval, and the whole's percentile."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import Any

from wortfeld.compositional import weighted
from wortfeld.compositional.comparison import Comparison
from wortfeld.compositional.items import PARTS, Item, targets_of
from wortfeld.compositional.lexicon import Lexicon
from wortfeld.compositional.method import Method
from wortfeld.compositional.weighted import Request
from wortfeld.corpus.groups import Groups
from wortfeld.space.contexts import Contexts, Target
from wortfeld.space.corpus_contexts import CorpusContexts

_NOTHING = Comparison()
_LEAST_PEERS = 2
_NORMAL_QUANTILE = 1.96


def usual_lexicon(contexts: Contexts, method: Method) -> Lexicon:
    """The one that gives families and percentiles, whatever limits a user has set."""
    return Lexicon.of(contexts, method.least_occurrences(contexts.n_words, by_default=True))


def scored(
    items: Sequence[Item], contexts: Contexts, method: Method, groups: Groups | None
) -> list[list[dict[str, Any]]]:
    """Each item's rows: one for each group, or else one."""
    lexicon = usual_lexicon(contexts, method) if method.method == "weighted" else None
    if groups is None:
        by_group = [_rows(items, contexts, method, lexicon)]
    else:
        by_group = []
        for number, name in enumerate(groups.names):
            own = CorpusContexts(groups.within.corpus, groups.subcorpus(number))
            rows = _rows(items, own, method, lexicon)
            by_group.append([{"expression": None, "group": name, **row} for row in rows])
    ranked = [row for rows in by_group for row in rows if row["score"] is not None]
    at_hand = {} if groups else dict(zip(map(_identity, items), by_group[0], strict=True))
    for pos in sorted({row["pos"] for row in ranked}) if lexicon else []:
        _rank([row for row in ranked if row["pos"] == pos], _scale(contexts, method, pos, at_hand))
    return list(map(list, zip(*by_group, strict=True)))


def _rows(
    items: Sequence[Item], contexts: Contexts, method: Method, lexicon: Lexicon | None
) -> list[dict[str, Any]]:
    found = _compared(items, contexts, method, lexicon)
    frequencies = contexts.occurrences(targets_of(items))
    examples = contexts.examples([item.expression for item in items])
    return list(map(_row, items, found, repeat(frequencies), examples))


def _compared(
    items: Sequence[Item],
    contexts: Contexts,
    method: Method,
    lexicon: Lexicon | None,
    n_explained: int | None = None,
) -> list[dict[str, Comparison]]:
    requests = [_request(item, part, lexicon) for item in items for part in item.constituents]
    answers = iter(method.compare(contexts, requests, n_explained))
    return [{part: next(answers) for part in item.constituents} for item in items]


def _identity(item: Item) -> object:
    return item.expression, item.modifier, item.head


def _scale(
    contexts: Contexts, method: Method, pos: str, at_hand: Mapping[object, Mapping[str, Any]]
) -> list[float]:
    """The ascending scores of a fixed sample of the corpus's words. Some have rows `at_hand`."""
    usual = method.least_occurrences(contexts.n_words, by_default=True)
    if method.least_occurrences(contexts.n_words) != usual:
        at_hand = {}
    method = method.with_least(usual)

    def make() -> list[float]:
        sample = (lexicon := usual_lexicon(contexts, method)).reference(pos)
        scores = [at_hand[own]["score"] for own in map(_identity, sample) if own in at_hand]
        others = [item for item in sample if _identity(item) not in at_hand]
        for parts in _compared(others, contexts, method, lexicon, 1):
            scores.append(_rounded(_whole(list(parts.values())).score))
        return sorted(score for score in scores if score is not None)

    if method.pretrained is not None:
        return make()  # Its file may change.
    return contexts.keep("scale", make, method, pos)


def _request(item: Item, part: str, lexicon: Lexicon | None) -> Request:
    mix = weighted.PARTICLE_VERB if item.has_particle else weighted.COMPOUND
    family = lexicon.family(item, part) if lexicon else ()
    return Request(item.expression, item.constituents[part], mix, family)


def _rank(rows: Sequence[dict[str, Any]], scale: Sequence[float]) -> None:
    for row in rows if len(scale) >= _LEAST_PEERS else []:
        below = bisect_left(scale, row["score"]) + bisect_right(scale, row["score"])
        row["percentile"] = round(50 * below / len(scale), 1)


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
    own = [found.get(part, unsplit) for part in item.scored_parts]
    parts = {part: found.get(part, _NOTHING) for part in PARTS}
    whole = _whole(own)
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
        "reason": "; ".join(dict.fromkeys(c.reason for c in own if c.reason)) or None,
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
