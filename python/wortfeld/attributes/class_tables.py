"""Classes as tables: by word, by sense and by class."""

import numpy as np

from wortfeld.attributes.partition import NO_CLASS, Partition
from wortfeld.attributes.senses import Senses
from wortfeld.base.arrays import Ints
from wortfeld.base.errors import InputError
from wortfeld.io.tables.table import Table
from wortfeld.numeric.sparse import plain_numbers


def chosen_words(
    classes: Partition, min_frequency: float, min_confidence: float, min_size: int
) -> Ints:
    """In the order of the classes."""
    if not 0 <= min_confidence <= 1:
        raise InputError("a confidence is between 0 and 1")
    words = classes.word_order
    words = words[classes.side.frequencies[words] >= min_frequency]
    if min_confidence:
        words = words[classes.confidences[words] >= min_confidence]
    if min_size:
        words = words[classes.labels[words] != NO_CLASS]
        words = words[np.bincount(classes.labels[words])[classes.labels[words]] >= min_size]
    return words


def by_word(classes: Partition, words: Ints) -> Table:
    listed = words.tolist()
    return Table(
        {
            "word": [classes.side.words[word] for word in listed],
            "class": list(map(classes.name, classes.labels[words].tolist())),
            "frequency": plain_numbers(classes.side.frequencies[words]).tolist(),
            "confidence": classes.confidences[words].tolist(),
            "reason": list(map(classes.reason, listed)),
        }
    )


def by_sense(senses: Senses, words: Ints) -> Table:
    """`confidence` is the word's in its own class."""
    classes = senses.classes
    starts, ends = (np.searchsorted(senses.words, words, side) for side in ("left", "right"))
    own = [
        sense
        for start, end in zip(starts.tolist(), ends.tolist(), strict=True)
        for sense in range(start, end)
    ]
    about = by_word(classes, senses.words[own])
    names = list(map(classes.name, senses.labels[own].tolist()))
    reasons = zip(names, about["reason"], strict=True)
    return Table(
        {
            "word": about["word"],
            "class": names,
            "weight": senses.shares[own].round(3).tolist(),
            "typical": [", ".join(senses.typical(sense)) for sense in own],
            "sense": senses.numbers[own].tolist(),
            "frequency": about["frequency"],
            "confidence": about["confidence"],
            "reason": [
                None if name else why or "no class fits this sense" for name, why in reasons
            ],
            "example": list(map(senses.example, own)),
        }
    )


def by_class(classes: Partition, words: Ints) -> Table:
    words = words[classes.labels[words] != NO_CLASS]
    labels, starts, sizes = np.unique(classes.labels[words], return_index=True, return_counts=True)
    frequencies = np.bincount(classes.labels[words], classes.side.frequencies[words])[labels]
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
