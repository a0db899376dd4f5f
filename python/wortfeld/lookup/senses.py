"""The senses of any word: an adjective's by its nouns, and another word's by its contexts."""

from typing import Any, Unpack

import numpy as np

from wortfeld.attributes.clustering import cluster
from wortfeld.attributes.kept_model import (
    curated,
    kept_model,
    refuse_corpus_options,
    saved_model,
    separate,
)
from wortfeld.attributes.model import Model
from wortfeld.attributes.partition import NO_CLASS
from wortfeld.base.keywords import keywords
from wortfeld.base.options import made_of, on_own_behalf, refuse_idle
from wortfeld.compositional.method import Method, VectorKeywords, open_contexts
from wortfeld.compositional.words import described, named
from wortfeld.corpus.reading import Reading
from wortfeld.io.paths import StrPath
from wortfeld.io.tables.curation import optional_curation
from wortfeld.io.tables.table import Table
from wortfeld.space.contexts import Target
from wortfeld.space.corpus_contexts import CorpusContexts
from wortfeld.space.neighbours import Neighbourhood

_COLUMNS = ("word", "sense", "share", "features", "neighbours", "class", "example")
_LISTED = 8
_COUNTING = ("window", "features", "min_frequency", "within_sentence")


@keywords(Method, Reading)
def senses(
    inputs: Any,
    word: str,
    *,
    pretrained: StrPath | None = None,
    curation: Any = None,
    **options: Unpack[VectorKeywords],
) -> Table:
    """A row for each sense of a word: `word sense share features neighbours class example`.

    An adjective has the senses of `cluster` with this `pretrained`, and its features are its nouns.
    `inputs` may be a model too. `curation` is as for `Model.curated`.
    """
    table = optional_curation(curation, reading := made_of(Reading, options))
    if (model := saved_model(inputs := separate(inputs))) is not None:
        refuse_corpus_options(reading, options, pretrained=pretrained is not None)
        side, number = model.find(word)
    else:
        method = made_of(Method, options)
        contexts = open_contexts(inputs, reading, method)
        target = named(contexts, word)
        if not (target.pos == "adjective" and isinstance(contexts, CorpusContexts)):
            refuse_idle(
                "an adjective in a corpus",
                pretrained=pretrained is not None,
                curation=table is not None,
            )
            known = Neighbourhood(contexts, method.counting, method.seed)
            return _by_contexts(known, target)
        method.refuse("a word whose senses come from its contexts, not its nouns", *_COUNTING)
        if pretrained is None:
            model = kept_model(contexts.corpus, method.seed)
        else:
            with on_own_behalf():
                model = cluster(contexts.corpus, seed=method.seed, pretrained=pretrained)
        side, number = model.find(target.text, ["adjectives"])
    return _in_model(curated(model, table), side, number)


def _in_model(model: Model, side: str, word: int) -> Table:
    classes = model.partition(side=side)
    found, words = model.senses(classes, np.array([word])), classes.side.words

    def row(sense: int) -> tuple[Any, ...]:
        label = int(found.labels[sense])
        members = [] if label == NO_CLASS else classes.members[label].tolist()
        neighbours = [words[member] for member in members if member != word][:_LISTED]
        lists = ", ".join(typical := found.typical(sense)), ", ".join(neighbours)
        number, share = int(found.numbers[sense]), round(float(found.shares[sense]), 3)
        return (
            words[word],
            number,
            share,
            *lists,
            classes.name(label),
            found.example(sense, typical),
        )

    return Table.from_rows(_COLUMNS, map(row, found.of_word(word)))


def _by_contexts(known: Neighbourhood, target: Target) -> Table:
    found, rows = known.space.senses(described(known, target)[1])[0], []
    nearest = known.nearest(np.array([sense.vector for sense in found]), target, _LISTED)
    for number, (sense, words) in enumerate(zip(found, nearest, strict=True), start=1):
        features = [known.space.features[feature] for feature in sense.features[:_LISTED]]
        lists = ", ".join(features), ", ".join(word.text for word in words)
        rows.append((target.text, number, round(sense.share, 3), *lists, None, None))
    return Table.from_rows(_COLUMNS, rows)
