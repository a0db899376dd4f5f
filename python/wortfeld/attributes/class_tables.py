"""Classes as tables: by word, by sense and by class."""

import numpy as np

from wortfeld.attributes.curated import CuratedPartition, suggestions
from wortfeld.attributes.partition import DISCARDED, NO_CLASS, NO_FIT, Partition
from wortfeld.attributes.senses import Senses
from wortfeld.base.arrays import Ints
from wortfeld.base.errors import InputError
from wortfeld.io.tables.table import Table
from wortfeld.numeric.sparse import plain_numbers

NOT_IN_MODEL = "not in the model"


def chosen_entries(
    classes: Partition, min_frequency: float, min_confidence: float, min_size: int
) -> tuple[Ints, Ints]:
    """Words with their labels, in the order of the classes."""
    if not 0 <= min_confidence <= 1:
        raise InputError("a confidence is between 0 and 1")
    words, labels = classes.entries()
    is_kept = classes.side.frequencies[words] >= min_frequency
    if min_confidence:
        is_kept &= classes.confidences[words] >= min_confidence
    if min_size:
        is_kept &= (labels != NO_CLASS) & (np.bincount(labels + 1, is_kept)[labels + 1] >= min_size)
    return words[is_kept], labels[is_kept]


def by_word(classes: Partition, words: Ints, labels: Ints) -> Table:
    listed = words.tolist()
    return Table(
        {
            "word": [classes.side.words[word] for word in listed],
            "class": list(map(classes.name, labels.tolist())),
            "frequency": plain_numbers(classes.side.frequencies[words]).tolist(),
            "confidence": classes.confidences[words].tolist(),
            "reason": list(map(classes.reason, listed)),
        }
    )


def add_strangers(table: Table, classes: Partition) -> None:
    for word, names in classes.strangers.items():
        for name in names or [""]:
            reason = NOT_IN_MODEL if name else DISCARDED
            row = {"word": word, "class": name or None, "reason": reason}
            for column, values in table.columns.items():
                values.append(row.get(column))


def by_sense(senses: Senses, words: Ints, labels: Ints) -> Table:
    """`confidence` is the word's in its own class."""
    classes = senses.classes
    words = words[labels == classes.labels[words]]
    starts, ends = (np.searchsorted(senses.words, words, side) for side in ("left", "right"))
    own = [
        sense
        for start, end in zip(starts.tolist(), ends.tolist(), strict=True)
        for sense in range(start, end)
    ]
    about = by_word(classes, senses.words[own], senses.labels[own])
    names, typical = about["class"], list(map(senses.typical, own))
    reasons = zip(names, about["reason"], strict=True)
    return Table(
        {
            "word": about["word"],
            "class": names,
            "weight": senses.shares[own].round(3).tolist(),
            "typical": list(map(", ".join, typical)),
            "sense": senses.numbers[own].tolist(),
            "frequency": about["frequency"],
            "confidence": about["confidence"],
            "reason": [None if name else why or NO_FIT for name, why in reasons],
            "example": list(map(senses.example, own, typical)),
        }
    )


def by_class(classes: Partition, words: Ints, of_words: Ints) -> Table:
    words, of_words = words[of_words != NO_CLASS], of_words[of_words != NO_CLASS]
    labels, starts, sizes = np.unique(of_words, return_index=True, return_counts=True)
    frequencies = np.bincount(of_words, classes.side.frequencies[words])[labels]
    members = [
        words[start : start + size].tolist() for start, size in zip(starts, sizes, strict=True)
    ]
    return Table(
        {
            "class": [classes.names[label] for label in labels],
            "size": sizes.tolist(),
            "frequency": plain_numbers(frequencies).tolist(),
            "confidence": classes.class_confidences[labels].tolist(),
            "cohesion": [classes.cohesion[label] for label in labels],
            "typical": [", ".join(classes.typical[label]) for label in labels],
            "words": [", ".join(classes.side.words[word] for word in own) for own in members],
        }
    )


def suggested(classes: CuratedPartition, limit: int) -> Table:
    side, named = classes.side, {name for own in classes.assigned.values() for name in own}
    frequencies = plain_numbers(side.frequencies).tolist()
    rows = (
        (side.words[word], name, likeness, frequencies[word], classes.name(classes.labels[word]))
        for label, name in enumerate(classes.names)
        if name in named
        for word, likeness in suggestions(classes, label, limit)
    )
    return Table.from_rows(("word", "class", "similarity", "frequency", "present_class"), rows)
