"""The senses of any word: an adjective's by its nouns, and another word's by its contexts."""

import os
from typing import Any, Unpack

import numpy as np

from wortfeld.attributes.clustering import cluster
from wortfeld.attributes.model import Model
from wortfeld.attributes.partition import NO_CLASS
from wortfeld.base.keywords import keywords
from wortfeld.base.options import made_of, refuse_idle
from wortfeld.compositional.method import Method, VectorKeywords, open_contexts
from wortfeld.compositional.words import VOCABULARY, counted, nearest_words
from wortfeld.corpus.inputs import listed
from wortfeld.corpus.reading import Reading
from wortfeld.io.paths import StrPath, is_model
from wortfeld.io.tables.table import Table
from wortfeld.numeric.vectors import dot_rows
from wortfeld.space.contexts import Contexts, Rows, Target
from wortfeld.space.corpus_contexts import CorpusContexts
from wortfeld.space.space import Space

_COLUMNS = ("word", "sense", "share", "features", "neighbours", "class", "example")
_LISTED = 8
_COUNTING = ("window", "features", "min_frequency", "within_sentence")


@keywords(Method, Reading)
def senses(
    inputs: Any, word: str, *, pretrained: StrPath | None = None, **options: Unpack[VectorKeywords]
) -> Table:
    """A row for each sense of a word: `word sense share features neighbours class example`.

    An adjective has the senses of `cluster` with this `pretrained`, and its features are its nouns.
    `inputs` may be a model too.
    """
    first, *others = [inputs] if isinstance(inputs, Model) else listed(inputs)
    if not others and isinstance(first, str | os.PathLike) and is_model(first):
        first = Model.load(first)
    if isinstance(first, Model):
        refuse_idle("a corpus", pretrained=pretrained is not None, **dict.fromkeys(options, True))
        return _in_model(first, *first.find(word))
    method = made_of(Method, options)
    contexts = open_contexts([first, *others], made_of(Reading, options), method)
    target, own = counted(contexts, word, method)
    if target.pos == "adjective" and isinstance(contexts, CorpusContexts):
        method.refuse("a word whose senses come from its contexts, not its nouns", *_COUNTING)
        model = cluster(contexts.corpus, seed=method.seed, pretrained=pretrained)
        return _in_model(model, *model.find(target.text, ["adjectives"]))
    refuse_idle("an adjective in a corpus", pretrained=pretrained is not None)
    return _by_contexts(contexts, target, own, method)


def _in_model(model: Model, side: str, word: int) -> Table:
    classes = model.partition(side=side)
    found, words = model.senses(classes, np.array([word])), classes.side.words

    def row(sense: int, label: int) -> tuple[Any, ...]:
        members = [] if label == NO_CLASS else classes.members[label].tolist()
        neighbours = [words[member] for member in members if member != word][:_LISTED]
        lists = ", ".join(found.typical(sense)), ", ".join(neighbours)
        share, example = round(float(found.shares[sense]), 3), found.example(sense)
        return words[word], sense + 1, share, *lists, classes.name(label), example

    return Table.from_rows(_COLUMNS, (row(*sense) for sense in enumerate(found.labels.tolist())))


def _by_contexts(contexts: Contexts, target: Target, own: Rows, method: Method) -> Table:
    space = Space(contexts, method.counting, method.seed, VOCABULARY)
    words, vectors, rows = space.words, space.vectors(space.rows.counts), []
    for number, sense in enumerate(space.senses(own.weights(), [target.text])[0], start=1):
        features = [own.features.lemmas[feature] for feature in sense.features[:_LISTED]]
        cosines = dot_rows(sense.vector[None], vectors)[0]
        neighbours = [words[at].text for at in nearest_words(cosines, words, target, _LISTED)]
        lists = ", ".join(features), ", ".join(neighbours)
        rows.append((target.text, number, round(sense.share, 3), *lists, None, None))
    return Table.from_rows(_COLUMNS, rows)
