"""Judging classes and scores against gold data."""

from typing import Any, Unpack

from wortfeld.base.errors import InputError
from wortfeld.base.keywords import keywords
from wortfeld.base.options import refuse_idle, require_whole
from wortfeld.corpus.reading import Reading, TableKeywords
from wortfeld.evaluation.classes import evaluate_classes
from wortfeld.evaluation.loading import Loader, refuse_cut
from wortfeld.evaluation.ratings import evaluate_ratings
from wortfeld.evaluation.senses import evaluate_senses

RESAMPLES = 1000


@keywords(Reading)
def evaluate(
    result: Any,
    gold: Any,
    *,
    against: Any = None,
    cut: str = "auto",
    resolution: float = 1.0,
    side: str | None = None,
    seed: int = 0,
    **reading: Unpack[TableKeywords],
) -> dict[str, Any]:
    """Compare a result with gold classes, senses or ratings, with 95% bootstrap intervals.

    `result` is a table, a model or an index. `cut`, `resolution` and `side` choose the classes.
    `against` gives a second system's scores, for a paired test. Each may be a path or an object.
    """
    require_whole(seed=seed)
    options = Reading(**reading)
    load = Loader(options)
    kind, expected = load.gold(gold)
    if kind != "ratings" and against is not None:
        raise InputError(f"the paired test compares scores, and the gold data has {kind}")
    if kind == "senses":
        refuse_idle(
            "a model's classes",
            cut=cut != "auto",
            resolution=resolution != 1,
            side=side is not None,
        )
        senses = load.senses(result, expected)
        options.refuse_unused()
        return evaluate_senses(senses, expected, RESAMPLES, seed)
    if kind == "classes":
        classes = load.classes(result, expected, (cut, side, resolution))
        options.refuse_unused()
        return evaluate_classes(classes, expected, RESAMPLES, seed)
    refuse_cut(cut, resolution, side)
    scores = load.scores(result, expected)
    rival = None if against is None else load.scores(against, expected)
    options.refuse_unused()
    return evaluate_ratings(scores, expected, rival, RESAMPLES, seed)
