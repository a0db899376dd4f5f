"""What a page needs to know of a model or of scores."""

from typing import Any

import numpy as np

from wortfeld.attributes.frames import pair_values
from wortfeld.attributes.model import SIDES, Model
from wortfeld.attributes.partition import Partition
from wortfeld.base.errors import InputError
from wortfeld.corpus.reading import Reading
from wortfeld.evaluation.loading import Loader
from wortfeld.io import schemas
from wortfeld.io.tables.parsing import as_table
from wortfeld.numeric.sparse import strongest, where

_ADJECTIVES_PER_NOUN = 30
_NOUNS_PER_ADJECTIVE = 15
_NOUNS_PER_SENSE = 8


def model_data(model: Model, cut: str, resolution: float) -> dict[str, Any]:
    partitions = [model.partition(cut, side, resolution) for side in SIDES]
    shown = _strongest_pairs(model)
    pairs = where(model.adjectives.counts, shown)
    labels, strengths = pair_values(partitions[0], model.senses(partitions[0]))
    senses = model.senses(partitions[0]).of(range(len(model.adjectives.words)))
    return {
        "summary": model.summary(0),
        **{name: _side_data(partition) for name, partition in zip(SIDES, partitions, strict=True)},
        "pairs": {
            "offsets": pairs.indptr.tolist(),
            "nouns": pairs.indices.tolist(),
            "counts": _compact(pairs.data),
            "classes": labels[shown].tolist(),
            "strengths": _compact(strengths[shown].round(2)),
        },
        "senses": {
            word: [
                [sense.label, round(sense.weight, 2), sense.partners[:_NOUNS_PER_SENSE].tolist()]
                for sense in found
            ]
            for word, found in enumerate(senses)
            if len(found) > 1
        },
    }


def _compact(values: Any) -> list[float]:
    return [int(value) if value.is_integer() else round(value, 3) for value in values.tolist()]


def _side_data(classes: Partition) -> dict[str, Any]:
    side = classes.side
    return {
        "words": side.words,
        "frequencies": _compact(side.frequencies),
        "labels": classes.labels.tolist(),
        "parents": side.hierarchy.parents.tolist(),
        "distances": _compact(side.hierarchy.distances),
        "examples": [side.examples.get(word, []) for word in side.words],
        "names": classes.names,
        "cohesion": classes.cohesion,
        "stability": classes.stability,
    }


def _strongest_pairs(model: Model) -> Any:
    """Which entries are each word's most typical pairs. All of them would be too much to mail."""
    adjectives, nouns = model.adjectives, model.nouns
    width = len(nouns.words)
    kept = [
        a * width + strongest(adjectives.associations, a, _NOUNS_PER_ADJECTIVE).astype(np.int64)
        for a in range(len(adjectives.words))
    ]
    kept += [
        strongest(nouns.associations, n, _ADJECTIVES_PER_NOUN).astype(np.int64) * width + n
        for n in range(width)
    ]
    entries = adjectives.counts.tocoo()
    return np.isin(entries.row.astype(np.int64) * width + entries.col, np.concatenate(kept))


def score_data(scores: Any, gold: Any, reading: Reading) -> dict[str, Any]:
    table = as_table(scores, schemas.SCORES, reading.for_own_tables())
    if "head_score" not in table.columns:
        raise InputError("this is neither a model nor a table with the column head_score")
    items = list(table)
    if gold is not None:
        rated = Loader(reading).ratings_of(table["expression"], gold)
        for item, ratings in zip(items, rated, strict=True):
            item |= {name: ratings.get(part) for part, name in schemas.RATING_COLUMNS.items()}
    return {"items": items}
