"""Judging classes and scores against gold data."""

from typing import Any

from wortfeld.errors import InputError
from wortfeld.evaluation.classes import evaluate_classes
from wortfeld.evaluation.loading import Loader
from wortfeld.evaluation.ratings import evaluate_ratings

RESAMPLES = 1000


def evaluate(
    result: Any,
    gold: Any,
    *,
    against: Any = None,
    cut: str = "auto",
    resolution: float = 1.0,
    side: str | None = None,
    seed: int = 0,
    **reading: Any,
) -> dict[str, Any]:
    """Compare a result with gold classes or ratings, with 95% bootstrap intervals.

    `result` is a model, whose classes `cut`, `resolution` and `side` choose, or a table.
    `against` gives a second system's scores, for a paired test. Each may be a path or an object.
    """
    load = Loader(reading)
    kind, expected = load.gold(gold)
    if kind == "classes":
        if against is not None:
            raise InputError("the paired test compares scores, and the gold data has classes")
        return evaluate_classes(
            load.classes(result, expected, (cut, side, resolution)), expected, RESAMPLES, seed
        )
    rival = None if against is None else load.scores(against, expected)
    return evaluate_ratings(load.scores(result, expected), expected, rival, RESAMPLES, seed)
