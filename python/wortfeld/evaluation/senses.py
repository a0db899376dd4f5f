"""Whether each adjective's phrases are grouped into senses as people grouped them."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np

from wortfeld.base.errors import InputError
from wortfeld.evaluation.classes import rand_index
from wortfeld.evaluation.intervals import interval, resample_counts

Phrases = Mapping[tuple[str, str], str]
"""For an adjective and a noun, their sense or attribute."""


def evaluate_senses(found: Phrases, gold: Phrases, resamples: int, seed: int) -> dict[str, Any]:
    """The mean ARI of the adjectives that have several attributes, weighted by their phrases."""
    answered = defaultdict(list)
    for phrase in gold.keys() & found.keys():
        answered[phrase[0]].append((found[phrase], gold[phrase]))
    several = [own for _, own in sorted(answered.items()) if len({label for _, label in own}) > 1]
    if not several:
        raise InputError(
            "no adjective has a sense for phrases of two gold attributes; check the language"
        )
    scores = np.array([rand_index(*zip(*own, strict=True)) for own in several])
    sizes, items = np.array(list(map(len, several))), sum(map(len, answered.values()))
    drawn = resample_counts(len(several), resamples, seed)
    return {
        "ari": float(np.average(scores, weights=sizes)),
        "items": items,
        "coverage": items / len(gold),
        "intervals": {"ari": interval([np.average(scores, weights=sizes * n) for n in drawn])},
    }
