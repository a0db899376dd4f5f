"""A dictionary entry for any word, from all that the methods know of it."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np

from wortfeld.attributes.kept_model import corpus_model
from wortfeld.attributes.model import Model
from wortfeld.attributes.partition import DISCARDED, THIN
from wortfeld.base.arrays import Ints
from wortfeld.base.keywords import keywords
from wortfeld.compositional.method import Method
from wortfeld.compositional.transparency import Transparency
from wortfeld.corpus.citations import good_examples
from wortfeld.corpus.corpus import ADJECTIVE, NOUN, OTHER, POS_NAMES, VERB, Corpus
from wortfeld.corpus.headwords import Headword, meant
from wortfeld.corpus.hits import Hits
from wortfeld.corpus.pair_places import PairPlaces
from wortfeld.corpus.reading import Reading, TextKeywords
from wortfeld.corpus.subcorpus import Subcorpus
from wortfeld.io.tables.curation import optional_curation
from wortfeld.lookup.entry import Profile
from wortfeld.lookup.partners import Data, Partners, brief_frame
from wortfeld.lookup.word_formation import families, why_unscored
from wortfeld.space.contexts import Target
from wortfeld.space.corpus_contexts import CorpusContexts
from wortfeld.space.neighbours import Neighbourhood

_SIDES = {ADJECTIVE: "adjectives", NOUN: "nouns"}
_CLASSMATES = 12
_SENSE_FEATURES = 8
_NEIGHBOURS = 12
_EXAMPLES = 5
_OTHER_READING = 0.05
"""A rarer part of speech of the same lemma is mostly the tagger's slip."""
_USES_FOR_NEIGHBOURS = 20
_USES_FOR_SENSES = 1000
"""The contexts of a rarer noun or verb fall into groups by the texts that it happens to be in."""


@keywords(Reading)
def profile(
    inputs: Any,
    word: str,
    *,
    pos: str | None = None,
    curation: Any = None,
    **reading: Unpack[TextKeywords],
) -> Profile:
    """The entry of a word, given in any inflection. Print it, or use it as a dict.

    By default `pos` is the word's commonest part of speech. With `where`, counts, partners, the
    frame and examples are those of the chosen documents. Classes, senses, neighbours and
    transparency are always the whole corpus's.
    """
    table = optional_curation(curation, options := Reading(**reading))
    within = Subcorpus.open(inputs, options)
    readings = meant(within.corpus, word, pos)
    has_pairs = len(PairPlaces.of(within.corpus).starts) > 0
    return entry(within, readings, corpus_model(within.corpus, table) if has_pairs else None)


def entry(within: Subcorpus, readings: Sequence[Headword], model: Model | None) -> Profile:
    """Of the first of a lemma's parts of speech."""
    (word, *others), contexts = readings, CorpusContexts(within.corpus)
    target = Target(word.lemma, POS_NAMES[word.pos])
    hits = within.own(Hits.of(within.corpus, word.types))
    usual = (other for other in others if other.frequency >= _OTHER_READING * word.frequency)
    found = Profile(word=word.lemma, pos=target.pos, **_spread(within, hits))
    found["also"] = [{"pos": POS_NAMES[other.pos], "frequency": other.frequency} for other in usual]
    found |= _class(word, model)
    found |= {key: [] for key in ("senses", "partners", "frame", "neighbours", "notes")}
    if word.pos != OTHER:
        found |= _by_contexts(contexts, target, word.frequency)
        found |= _by_pairs(within, word, model)
    known = Transparency.of(contexts)
    found["transparency"] = own = known.row(target)
    found["family"] = families(known, target, own)
    found["notes"] += [] if own else why_unscored(known, target, word.frequency, contexts)
    found["examples"] = good_examples(within, hits, _EXAMPLES)
    return found


def prepare(corpus: Corpus) -> None:
    """Brings to hand all that entries need beside the model, so that the first is quick too."""
    contexts = CorpusContexts(corpus)
    contexts.count([Target("")], _neighbourhood(contexts).space.window)
    _ = Transparency.of(contexts), PairPlaces.of(corpus), PairPlaces.of(corpus, VERB)
    corpus.spelling.annotator(vocabulary=True)


def _spread(within: Subcorpus, hits: Hits) -> Data:
    sizes = within.sizes
    counts = np.bincount(within.documents_at(hits.starts), minlength=len(sizes))
    n_words, n_documents = max(int(sizes.sum()), 1), int(np.count_nonzero(sizes))
    return {
        "frequency": len(hits),
        "per_million": round(1e6 * len(hits) / n_words, 2),
        "documents": int(np.count_nonzero(counts)),
        "all_documents": n_documents,
        "evenness": round(_evenness(counts, sizes), 2) if len(hits) and n_documents > 1 else None,
    }


def _evenness(counts: Ints, sizes: Ints) -> float:
    """The share of a word's uses that lie where the documents' sizes would have them (after Gries
    2008), over the share that would if the uses were scattered by chance."""
    expected = counts.sum() * sizes / sizes.sum()
    # Half the mean deviation of a Poisson count: exact below 1, and close above.
    astray = np.where(expected < 1, expected * np.exp(-expected), np.sqrt(expected / (2 * np.pi)))
    return min(float(np.minimum(counts, expected).sum() / (expected - astray).sum()), 1)


def _class(word: Headword, model: Model | None) -> Data:
    def none(reason: str | None) -> Data:
        return {
            "class": None,
            "classes": [],
            "confidence": None,
            "reason": reason,
            "classmates": [],
        }

    if word.pos not in _SIDES:
        return none("only adjectives and nouns have classes")
    if model is None:
        return none(THIN)
    classes = model.partition(side=_SIDES[word.pos])
    number = classes.side.numbers.get(word.lemma)
    if not (names := classes.classes_of(word.lemma)):
        if number is None:
            return none(DISCARDED if word.lemma in classes.strangers else THIN)
        return none(classes.reason(number))
    mates = [member for member in classes.words_in(names[0]) if member != word.lemma]
    return {
        "class": names[0],
        "classes": names,
        "confidence": None if number is None else float(classes.confidences[number]),
        "reason": None,
        "classmates": mates[:_CLASSMATES],
    }


def _by_contexts(contexts: CorpusContexts, word: Target, frequency: int) -> Data:
    if frequency < _USES_FOR_NEIGHBOURS:
        return {"notes": ["It is too rare for its neighbours to be told."]}
    known = _neighbourhood(contexts)
    vector, typical = known.description(word)
    [nearest] = known.nearest(vector, word, _NEIGHBOURS)
    has_groups = word.pos != "adjective" and frequency >= _USES_FOR_SENSES
    senses = []
    for number, sense in enumerate(known.space.senses(typical)[0] if has_groups else [], start=1):
        features = [known.space.features[at] for at in sense.features[:_SENSE_FEATURES]]
        senses.append(
            {"sense": number, "share": round(sense.share, 3), "class": None, "features": features}
        )
    neighbours = [{"word": w.text, "similarity": round(cosine, 2)} for w, cosine in nearest.items()]
    return {"neighbours": neighbours, "senses": senses}


def _neighbourhood(contexts: CorpusContexts) -> Neighbourhood:
    return Neighbourhood(contexts, (method := Method()).counting, method.seed)


def _by_pairs(within: Subcorpus, word: Headword, model: Model | None) -> Data:
    partners = Partners(within, word)
    found = {"partners": partners.strongest()}
    if model and word.pos == NOUN:
        found["frame"] = brief_frame(partners.values(model))
    elif model and word.pos == ADJECTIVE and word.lemma in model.adjectives.numbers:
        found["senses"] = partners.senses(model)
    return found
