"""The sense and the attribute that an adjective has with a noun, attested together or not."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from wortfeld.attributes.finding import Finder
from wortfeld.attributes.partition import NO_CLASS, NO_FIT, Partition
from wortfeld.attributes.senses import UNCLEAR, Senses
from wortfeld.attributes.side import Side
from wortfeld.base.arrays import Csr, Ints
from wortfeld.io.tables.table import Table
from wortfeld.numeric.sparse import log_dice, plain_numbers

SensesOf = Callable[[Ints, Csr], Senses]

_COLUMNS = (
    "adjective",
    "noun",
    "class",
    "sense",
    "share",
    "typical",
    "count",
    "log_dice",
    "reason",
)


def phrase_table(
    phrases: Sequence[tuple[str, str]],
    classes: Partition,
    nouns: Side,
    finder: Finder,
    senses_of: SensesOf,
) -> Table:
    """A row for each phrase. A noun that the model lacks is judged by its head, if it has one."""
    adjectives = [finder.number(adjective, classes.side) for adjective, _ in phrases]
    own = [finder.number(noun, nouns) for _, noun in phrases]
    heads = finder.heads(
        {noun for (_, noun), found in zip(phrases, own, strict=True) if found is None}, nouns
    )
    partners = [
        heads.get(noun) if found is None else found
        for (_, noun), found in zip(phrases, own, strict=True)
    ]
    pairs = list(zip(adjectives, partners, strict=True))
    answers = _answers(
        {(a, n) for a, n in pairs if a is not None and n is not None}, classes, nouns, senses_of
    )
    rows = []
    for (adjective, noun), pair, is_own in zip(phrases, pairs, own, strict=True):
        lacking = adjective if pair[0] is None else noun
        row = answers.get(pair) or {"reason": f"{lacking} is too rare to be in the model"}
        if is_own is None:
            row = row | {"count": None, "log_dice": None}
        rows.append([adjective, noun, *map(row.get, _COLUMNS[2:])])
    return Table.from_rows(_COLUMNS, rows)


def _answers(
    pairs: set[tuple[int, int]], classes: Partition, nouns: Side, senses_of: SensesOf
) -> dict[tuple[int | None, int | None], dict[str, Any]]:
    if not pairs:
        return {}
    adjectives, partners = np.array(listed := list(pairs)).T
    words, rows = np.unique(adjectives, return_inverse=True)
    asked = sparse.csr_array((np.ones(len(rows)), (rows, partners)), (len(words), len(nouns.words)))
    senses = senses_of(words, asked)
    at = senses.pairs_at(adjectives, partners)
    counts = senses.pair_counts[at]
    dice = log_dice(
        counts.clip(1e-300), classes.side.totals[adjectives] + 1e-300, nouns.totals[partners]
    )
    facts = senses.pair_senses[at], senses.pair_labels[at], plain_numbers(counts), dice
    answers: dict[tuple[int | None, int | None], dict[str, Any]] = {}
    for pair, sense, label, count, score in zip(
        listed, *(own.tolist() for own in facts), strict=True
    ):
        row = {"class": classes.name(label), "count": count, "log_dice": score if count else None}
        if sense == UNCLEAR:
            row["reason"] = "the noun fits two senses about as well"
        else:
            row["sense"] = int(senses.numbers[sense])
            row["share"] = round(float(senses.shares[sense]), 2)
            row["typical"] = ", ".join(senses.typical(sense)) or None
            if label == NO_CLASS:
                row["reason"] = classes.reason(pair[0]) or NO_FIT
        answers[pair] = row
    return answers
