"""What a page needs to know of a model or of scores."""

from typing import Any

import numpy as np

from wortfeld.attributes.curated import CuratedPartition
from wortfeld.attributes.frames import strength
from wortfeld.attributes.model import SIDES, Model
from wortfeld.attributes.partition import REASONS, Partition
from wortfeld.base.errors import InputError
from wortfeld.corpus.reading import Reading
from wortfeld.evaluation.loading import Loader
from wortfeld.io import schemas
from wortfeld.io.tables.parsing import as_table
from wortfeld.numeric.sparse import strongest_of_all, values_at, where

_ADJECTIVES_PER_NOUN = 30
_NOUNS_PER_ADJECTIVE = 15
_NOUNS_PER_SENSE = 8


def model_data(model: Model, cut: str, resolution: float) -> dict[str, Any]:
    """All that a page needs which has no server to ask."""
    data = outline(model, cut, resolution)
    senses = model.senses(model.partition(cut, "adjectives", resolution))
    by_word: dict[int, list[Any]] = {}
    for sense in np.flatnonzero(senses.is_one_of_several).tolist():
        nouns = senses.pair_partners[senses.typical_pairs[sense][:_NOUNS_PER_SENSE]].tolist()
        share = round(float(senses.shares[sense]), 2)
        entry = (
            int(senses.labels[sense]),
            share,
            nouns,
            senses.example_number(sense, [model.nouns.words[n] for n in nouns]),
        )
        by_word.setdefault(int(senses.words[sense]), []).append(entry)
    for name in SIDES:
        data[name] |= _descriptions(model.partition(cut, name, resolution))
    return data | {"senses": by_word}


def outline(model: Model, cut: str = "auto", resolution: float = 1.0) -> dict[str, Any]:
    """The words, their classes and hierarchies, and the strongest pairs."""
    partitions = [model.partition(cut, side, resolution) for side in SIDES]
    senses, shown = model.senses(partitions[0]), _strongest_pairs(model)
    pairs = where(model.adjectives.counts, shown)
    totals = model.nouns.totals[senses.pair_partners[shown]]
    strengths = strength(pairs.data, senses.pair_words[shown], totals, model.adjectives)
    return {
        "summary": model.summary(0),
        "headers": {role: [role, *own.split()] for role, own in schemas.CURATION.columns.items()}
        | {"reason": ["reason"]},
        **{name: _side_data(partition) for name, partition in zip(SIDES, partitions, strict=True)},
        "pairs": {
            "offsets": pairs.indptr.tolist(),
            "nouns": pairs.indices.tolist(),
            "counts": _compact(pairs.data),
            "classes": senses.pair_labels[shown].tolist(),
            "strengths": _compact(strengths.round(1)),
        },
    }


def class_data(classes: Partition) -> dict[str, Any]:
    assigned = classes.assigned if isinstance(classes, CuratedPartition) else {}
    members = [own.tolist() for own in classes.members]
    return {"names": classes.names, "members": members, "assigned": list(assigned.items())}


def _compact(values: Any) -> list[float]:
    """Without the `.0` of whole numbers."""
    compact, is_whole = values.astype(float).round(3).astype(object), values == values.round()
    compact[is_whole] = values[is_whole].astype(np.int64).astype(object)
    return compact.tolist()


def _side_data(classes: Partition) -> dict[str, Any]:
    side = classes.side
    return {
        "words": side.words,
        "frequencies": _compact(side.frequencies),
        "parents": side.hierarchy.parents.tolist(),
        "distances": _compact(side.hierarchy.distances),
        "classes": class_data(classes),
    }


def _descriptions(classes: Partition) -> dict[str, Any]:
    side, reasons = classes.side, [None, *REASONS]
    numbers = {word: number for number, word in enumerate(side.partners)}
    return {
        "examples": [side.examples.get(word, []) for word in side.words],
        "confidence": classes.class_confidences.tolist(),
        "typical": [[numbers[word] for word in own] for own in classes.typical],
        "confidences": _compact(classes.confidences),
        "reasons": reasons,
        "reason": [reasons.index(classes.reason(word)) for word in range(len(side.words))],
    }


def _strongest_pairs(model: Model) -> Any:
    """Which entries are each word's most typical pairs. All of them would be too much to mail."""
    entries = model.adjectives.counts.tocoo()
    weights = values_at(model.adjectives.associations, entries.row, entries.col)
    is_kept = np.zeros(len(weights), dtype=bool)
    # What is seen once says little of a noun, but may be all that is known of an adjective.
    for words, count, own in (
        (entries.row, _NOUNS_PER_ADJECTIVE, weights),
        (entries.col, _ADJECTIVES_PER_NOUN, weights * (entries.data > entries.data.min(initial=1))),
    ):
        is_kept[strongest_of_all(words, own, words.max() + 1, count).values] = True
    return is_kept


def score_data(scores: Any, gold: Any, reading: Reading) -> dict[str, Any]:
    table = as_table(scores, schemas.SCORES, reading.for_own_tables())
    if "head_score" not in table.columns:
        raise InputError(
            "this is neither a model nor a table with the column head_score; index a corpus first"
        )
    items = list(table)
    if gold is not None:
        rated = Loader(reading).ratings_of(table["expression"], gold)
        for item, ratings in zip(items, rated, strict=True):
            item |= {name: ratings.get(part) for part, name in schemas.RATING_COLUMNS.items()}
    return {"items": items}
