"""The model of whatever a user names: a saved one, or a corpus's own, which is made only once."""

import os
from collections.abc import Iterable
from typing import Any, Unpack

from wortfeld.attributes.clustering import cluster
from wortfeld.attributes.model import SIDES, Model
from wortfeld.base.errors import InputError
from wortfeld.base.keywords import keywords
from wortfeld.base.options import refuse_idle
from wortfeld.base.runtime import log
from wortfeld.corpus.corpus import Corpus
from wortfeld.corpus.indexing import indexed
from wortfeld.corpus.inputs import gather, listed
from wortfeld.corpus.kept import kept
from wortfeld.corpus.reading import Reading, TextKeywords
from wortfeld.io.files import FileKeywords
from wortfeld.io.paths import is_model
from wortfeld.io.snapshots import Postponed
from wortfeld.io.tables.curation import optional_curation
from wortfeld.io.tables.table import Table


@keywords(Reading)
def model_of(inputs: Any, *, curation: Any = None, **reading: Unpack[TextKeywords]) -> Model:
    """The model that `cluster` makes of a corpus by default. That of an index is kept.

    `inputs` may be a model too, or the path of one. `curation` is as for `Model.curated`.
    """
    options, inputs = Reading(**reading), separate(inputs)
    table = optional_curation(curation, options)
    if (model := saved_model(inputs)) is not None:
        refuse_corpus_options(options, reading)
    elif (given := gather(inputs, options)).tables or given.ngrams or given.counts:
        name = given.tables[0].name if given.tables else "a table of counts"
        raise InputError(
            f"{name} is not a Wortfeld model or a corpus; make a model with `wortfeld cluster`"
        )
    else:
        model = kept_model(indexed(given))
    return curated(model, table)


def refuse_corpus_options(reading: Reading, given: Iterable[str], **further: bool) -> None:
    """With a saved model, only the options for reading a curation have any use."""
    idle = {name: True for name in given if name not in FileKeywords.__annotations__}
    refuse_idle("a corpus", **further, **idle)
    reading.refuse_unused()


def corpus_model(corpus: Corpus, curation: Table | None) -> Model:
    return curated(kept_model(corpus), curation)


def curated(model: Model, curation: Table | None) -> Model:
    if curation is None:
        return model
    if unknown := [
        e.word
        for e in model.curation_entries(curation)
        if e and e.word not in model.side(e.side).numbers
    ]:
        log.info("curated words that the model lacks: %d, such as %s", len(unknown), unknown[0])
    return model.curated(curation)


def separate(inputs: Any) -> list[Any]:
    return [inputs] if isinstance(inputs, Model) else listed(inputs)


def saved_model(inputs: list[Any]) -> Model | None:
    first, *others = inputs or [None]
    if isinstance(first, Model):
        return first
    is_saved = not others and isinstance(first, str | os.PathLike) and is_model(first)
    return Model.load(first) if is_saved else None


def kept_model(corpus: Corpus, seed: int = 0) -> Model:
    def make() -> Model:
        log.info("clustering the corpus's adjectives and nouns")
        model = cluster(corpus, seed=seed)
        # What any look-up needs is kept with it.
        _ = model.senses().pair_labels, [model.partition(side=side).confidences for side in SIDES]
        for side in map(model.side, SIDES):
            side.examples, side.example_partners = map(
                Postponed, (side.examples, side.example_partners)
            )
        return model

    return kept(corpus, "model", make, seed)
