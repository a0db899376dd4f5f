"""The rows of scored items: each part's score and interval, and the whole's percentile."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from wortfeld.base.runtime import beside, steps
from wortfeld.compositional import weighted
from wortfeld.compositional.comparison import Comparison
from wortfeld.compositional.items import Item, targets_of
from wortfeld.compositional.lexicon import Lexicon
from wortfeld.compositional.method import Method
from wortfeld.compositional.weighted import Request, Requests
from wortfeld.corpus.groups import Groups
from wortfeld.space.contexts import Contexts, Target
from wortfeld.space.corpus_contexts import CorpusContexts

_COLUMNS = (
    *("expression", "modifier", "head", "modifier_score", "head_score", "score", "pos"),
    *("frequency", "modifier_frequency", "head_frequency", "reason"),
    *("modifier_low", "modifier_high", "head_low", "head_high", "low", "high"),
    *("modifier_sense", "modifier_shared", "head_sense", "head_shared"),
    *("example", "split_confidence", "percentile"),
)
_NOTHING = Comparison()
_LEAST_PEERS = 2
_NORMAL_QUANTILE = 1.96


def usual_lexicon(contexts: Contexts, method: Method) -> Lexicon:
    """The one that gives families and percentiles, whatever limits a user has set."""
    return Lexicon.of(contexts, method.least_occurrences(contexts.n_words, by_default=True))


def scored(
    find_items: Callable[[], Sequence[Item]],
    contexts: Contexts,
    method: Method,
    groups: Groups | None,
) -> list[list[dict[str, Any]]]:
    """Each item's rows: one for each group, or else one."""
    is_weighted = method.method == "weighted"

    def plan() -> tuple[Sequence[Item], Requests]:
        items = find_items()
        requests = _requests(items, usual_lexicon(contexts, method) if is_weighted else None)
        if groups is None:
            _look_up(items, requests, contexts)
        return items, requests

    # Planning is Python's work and preparing the core's, so each fills the other's pauses.
    with beside(plan) as planned:
        method.prepare(contexts)
        items, requests = planned()
    if groups is None:
        by_group = [_rows(items, requests, contexts, method)]
    else:
        by_group = []
        for number, name in enumerate(groups.names):
            own = CorpusContexts(groups.within.corpus, groups.subcorpus(number))
            _look_up(items, requests, own)
            rows = _rows(items, requests, own, method)
            by_group.append([{"expression": None, "group": name, **row} for row in rows])
    ranked = [row for rows in by_group for row in rows if row["score"] is not None]
    at_hand = {} if groups else dict(zip(map(_identity, items), by_group[0], strict=True))
    for pos in sorted({row["pos"] for row in ranked}) if is_weighted else []:
        _rank([row for row in ranked if row["pos"] == pos], _scale(contexts, method, pos, at_hand))
    return list(map(list, zip(*by_group, strict=True)))


def _requests(items: Sequence[Item], lexicon: Lexicon | None) -> Requests:
    """One for each constituent of each item."""
    listed = []
    for item in steps(items, "finding families"):
        mix = weighted.PARTICLE_VERB if item.has_particle else weighted.COMPOUND
        for part, constituent in item.constituents.items():
            family = lexicon.family(item, part) if lexicon else ()
            listed.append(Request(item.expression, constituent, mix, family))
    return Requests.of(listed)


def _look_up(items: Sequence[Item], requests: Requests, contexts: Contexts) -> None:
    """It is slow, and a corpus remembers it. Both threads of `_rows` would otherwise do it."""
    contexts.occurrences([*targets_of(items), *requests.pairs.targets])


def _rows(
    items: Sequence[Item], requests: Requests, contexts: Contexts, method: Method
) -> list[dict[str, Any]]:
    with beside(lambda: _unscored_rows(items, contexts)) as begun:
        found = method.compare(contexts, requests)
        rows = begun()
    for row, item, parts in zip(rows, items, _by_part(items, found), strict=True):
        row |= _scores(item, parts)
    return rows


def _by_part(items: Sequence[Item], found: Sequence[Comparison]) -> Iterator[dict[str, Comparison]]:
    answers = iter(found)
    return ({part: next(answers) for part in item.constituents} for item in items)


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
        for parts in _by_part(others, method.compare(contexts, _requests(others, lexicon), 1)):
            scores.append(_rounded(_whole(list(parts.values())).score))
        return sorted(score for score in scores if score is not None)

    if method.pretrained is not None:
        return make()  # Its file may change.
    return contexts.keep("scale", make, method, pos)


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


def _unscored_rows(items: Sequence[Item], contexts: Contexts) -> list[dict[str, Any]]:
    frequencies, blank = contexts.occurrences(targets_of(items)), dict.fromkeys(_COLUMNS)
    examples = contexts.examples([item.expression for item in items])

    def frequency(target: Target | None) -> int | None:
        return None if not target or (count := frequencies.get(target)) is None else round(count)

    def row(item: Item, example: str | None) -> dict[str, Any]:
        return blank | {
            "expression": item.row["expression"].replace("|", "").strip(),
            "modifier": item.row.get("modifier") or (item.modifier and item.modifier.text),
            "head": item.row.get("head") or (item.head and item.head.text),
            "pos": item.split.pos,
            "frequency": frequency(item.expression),
            "modifier_frequency": frequency(item.modifier),
            "head_frequency": frequency(item.head),
            "example": example,
            "split_confidence": item.split.confidence,
        }

    return list(map(row, steps(items, "listing words"), examples))


def _scores(item: Item, found: Mapping[str, Comparison]) -> dict[str, Any]:
    own = [found.get(part) or _unsplit(item) for part in item.scored_parts]
    modifier, head, whole = (
        found.get("modifier", _NOTHING),
        found.get("head", _NOTHING),
        _whole(own),
    )
    row: dict[str, Any] = {
        "modifier_score": _rounded(modifier.score),
        "head_score": _rounded(head.score),
        "score": _rounded(whole.score),
        "reason": "; ".join(dict.fromkeys([c.reason for c in own if c.reason])) or None,
        "modifier_sense": modifier.sense,
        "modifier_shared": modifier.shared,
        "head_sense": head.sense,
        "head_shared": head.shared,
    }
    row["modifier_low"], row["modifier_high"] = _interval(modifier)
    row["head_low"], row["head_high"] = _interval(head)
    row["low"], row["high"] = _interval(whole)
    return row


def _unsplit(item: Item) -> Comparison:
    kind = item.split.verdict
    return Comparison(
        reason=f"no constituents were found: the word is {kind}; if it has some, cut it with |"
    )


def _whole(parts: Sequence[Comparison]) -> Comparison:
    """The mean of the parts. Their errors are averaged too, since they rest on the same text."""
    return Comparison(_mean([c.score for c in parts]), error=_mean([c.error for c in parts]))


def _mean(values: list[Any]) -> float | None:
    return None if None in values else math.fsum(values) / len(values)


def _interval(found: Comparison) -> tuple[float | None, float | None]:
    if found.score is None or found.error is None:
        return None, None
    margin = _NORMAL_QUANTILE * found.error
    return _rounded(found.score - margin), _rounded(found.score + margin)


def _rounded(score: float | None) -> float | None:
    return None if score is None else round(score, 6)
