"""A dictionary entry for any word, from all that the methods know of it."""

from typing import Any, Unpack

import numpy as np

from wortfeld.attributes.frames import Values, nested
from wortfeld.attributes.kept_model import corpus_model
from wortfeld.attributes.model import Model
from wortfeld.attributes.partition import NO_CLASS, REASONS
from wortfeld.attributes.senses import UNCLEAR
from wortfeld.base.arrays import Ints
from wortfeld.base.keywords import keywords
from wortfeld.compositional.method import Method
from wortfeld.compositional.splitting import splits
from wortfeld.compositional.transparency import Transparency
from wortfeld.corpus.citations import good_examples
from wortfeld.corpus.corpus import ADJECTIVE, NOUN, OTHER, POS_NAMES, VERB, Corpus
from wortfeld.corpus.headwords import Headword, headword, headwords
from wortfeld.corpus.hits import Hits
from wortfeld.corpus.pair_places import PairPlaces, Uses
from wortfeld.corpus.reading import Reading, TextKeywords
from wortfeld.corpus.subcorpus import Subcorpus
from wortfeld.io.tables.curation import optional_curation
from wortfeld.io.tables.table import Table
from wortfeld.lookup.entry import Profile
from wortfeld.lookup.pair_classes import PairClasses, pair_classes, senses_of
from wortfeld.space.contexts import Target
from wortfeld.space.corpus_contexts import CorpusContexts
from wortfeld.space.neighbours import Neighbourhood

_SIDES = {ADJECTIVE: "adjectives", NOUN: "nouns"}
_PARTNERS = 20
_FEW_PARTNERS = 8
"""Pairs that are seen once fill a list up to so many."""
_CLASSMATES = 12
_SENSE_FEATURES = 8
_ATTRIBUTES, _VALUES = 10, 8
_NEIGHBOURS = 12
_FAMILY = 12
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
    entry = Entry(within, word, pos)
    has_pairs = len(PairPlaces.of(within.corpus).starts) > 0
    return entry.profile(corpus_model(within.corpus, table) if has_pairs else None)


class Entry:
    def __init__(self, within: Subcorpus, text: str, pos: str | None) -> None:
        self._within, self._corpus = within, within.corpus
        self._readings = headwords(self._corpus, text, pos) or [headword(self._corpus, text, pos)]
        self._word: Headword = self._readings[0]
        self._target = Target(self._word.lemma, POS_NAMES[self._word.pos])
        self._contexts = CorpusContexts(self._corpus)
        self._notes: list[str] = []

    def profile(self, model: Model | None) -> Profile:
        word, hits = self._word, self._within.own(Hits.of(self._corpus, self._word.types))
        others = (w for w in self._readings[1:] if w.frequency >= _OTHER_READING * word.frequency)
        entry = Profile(word=word.lemma, pos=self._target.pos, **self._spread(hits))
        entry["also"] = [{"pos": POS_NAMES[w.pos], "frequency": w.frequency} for w in others]
        entry |= self._class(model) | {"senses": [], "partners": [], "frame": []}
        entry |= self._by_contexts()
        if word.pos in (*_SIDES, VERB):
            entry |= self._by_pairs(model)
        entry |= self._word_formation()
        entry |= {"examples": good_examples(self._within, hits, _EXAMPLES), "notes": self._notes}
        return entry

    def _spread(self, hits: Hits) -> dict[str, Any]:
        sizes = self._within.sizes
        counts = np.bincount(self._within.documents_at(hits.starts), minlength=len(sizes))
        n_words, n_documents = max(int(sizes.sum()), 1), int(np.count_nonzero(sizes))
        return {
            "frequency": len(hits),
            "per_million": round(1e6 * len(hits) / n_words, 2),
            "documents": int(np.count_nonzero(counts)),
            "all_documents": n_documents,
            "evenness": _evenness(counts, sizes) if len(hits) and n_documents > 1 else None,
        }

    def _class(self, model: Model | None) -> dict[str, Any]:
        blank: dict[str, Any] = {
            "class": None,
            "classes": [],
            "confidence": None,
            "reason": None,
            "classmates": [],
        }
        if self._word.pos not in _SIDES:
            return blank | {"reason": "only adjectives and nouns have classes"}
        if model is None:
            return blank | {"reason": REASONS[0]}
        classes = model.partition(side=_SIDES[self._word.pos])
        names, number = (
            classes.classes_of(self._word.lemma),
            classes.side.numbers.get(self._word.lemma),
        )
        if not names:
            is_discarded = self._word.lemma in classes.strangers
            return blank | {
                "reason": REASONS[-is_discarded] if number is None else classes.reason(number)
            }
        label = classes.label_of_name.get(names[0])
        mates = [] if label is None else classes.members[label][: _CLASSMATES + 1].tolist()
        return blank | {
            "class": names[0],
            "classes": names,
            "confidence": None if number is None else float(classes.confidences[number]),
            "classmates": [classes.side.words[mate] for mate in mates if mate != number][
                :_CLASSMATES
            ],
        }

    def _by_contexts(self) -> dict[str, Any]:
        if self._word.pos == OTHER:
            return {"neighbours": []}
        if self._word.frequency < _USES_FOR_NEIGHBOURS:
            self._notes.append("It is too rare for its neighbours to be told.")
            return {"neighbours": []}
        known = neighbourhood(self._contexts)
        vector, typical = known.description(self._target)
        [nearest] = known.nearest(vector, self._target, _NEIGHBOURS)
        found: dict[str, Any] = {
            "neighbours": [{"word": w.text, "similarity": round(n, 2)} for w, n in nearest.items()]
        }
        if self._word.pos in (NOUN, VERB) and self._word.frequency >= _USES_FOR_SENSES:
            senses = known.space.senses(typical)[0]
            found["senses"] = [
                {"sense": number, "share": round(sense.share, 3), "class": None}
                | {
                    "features": [
                        known.space.features[at] for at in sense.features[:_SENSE_FEATURES]
                    ]
                }
                for number, sense in enumerate(senses, start=1)
            ]
        return found

    def _by_pairs(self, model: Model | None) -> dict[str, Any]:
        places = PairPlaces.of(self._corpus, self._word.pos)
        uses = places.uses(self._word, self._within)
        counts, dice = uses.counts, places.log_dice(uses, self._within)
        # A pair that is seen once has a high logDice if its other word is rare.
        shown = np.clip(np.count_nonzero(counts > 1), _FEW_PARTNERS, _PARTNERS)
        ranked = np.lexsort((-counts, -dice, counts < 2))[:shown].tolist()
        partners = [
            {"word": uses.lemmas[at], "count": int(counts[at]), "log_dice": float(dice[at])}
            for at in ranked
        ]
        found = {"partners": partners}
        if model and self._word.pos == NOUN:
            found["frame"] = nested_frame(
                frame(model, uses, places, self._within, _ATTRIBUTES, _VALUES)
            )
        elif model and self._word.pos == ADJECTIVE and self._word.lemma in model.adjectives.numbers:
            classes = pair_classes(model, uses)
            found["senses"] = [
                self._sense(model, uses, classes, sense) for sense in senses_of(model, uses)
            ]
        return found

    def _sense(self, model: Model, uses: Uses, classes: PairClasses, sense: int) -> dict[str, Any]:
        senses, typical = model.senses(), model.senses().typical(sense)
        hits = uses.hits[classes.senses[uses.partners] == sense]
        own_share = len(hits) / max(uses.counts[classes.senses != UNCLEAR].sum(), 1)
        shown = uses.hits[
            np.isin(uses.partners, [uses.lemmas.index(n) for n in typical[:3] if n in uses.lemmas])
        ]
        return {
            "sense": int(senses.numbers[sense]),
            "share": round(float(senses.shares[sense] if self._within.is_whole else own_share), 3),
            "class": senses.classes.name(int(senses.labels[sense])),
            "features": typical,
            "count": len(hits),
            "examples": good_examples(self._within, shown or hits, 1),
        }

    def _word_formation(self) -> dict[str, Any]:
        known, word = Transparency.of(self._contexts), self._target
        if (row := known.row(word)) is None:
            self._note_unscored(known)
        parts = [("head", word), ("modifier", Target(word.text))]
        if row is not None:
            # The verbs of one particle have too little in common.
            modifiers = [] if word.pos == "verb" else [("modifier", Target(row["modifier"]))]
            parts = [("head", Target(row["head"], word.pos)), *modifiers, *parts]
        families = []
        for part, shared in parts:
            rows, size = known.having(part, shared, _FAMILY)
            members = [
                {key: own[key] for key in ("expression", "pos", "frequency", "score", "percentile")}
                for own in rows
                if own["score"] is not None
            ]
            if len(members) > (shared.text != word.text):
                families.append(
                    {"part": part, "word": shared.text, "size": size, "members": members}
                )
        return {"transparency": row, "family": families}

    def _note_unscored(self, known: Transparency) -> None:
        if parts := known.doubtful.get(self._word.lemma):
            self._notes.append(f"It may be {parts}, but that split is too unsure for a score.")
        elif self._word.frequency < known.least and self._word.pos in (*_SIDES, VERB):
            table = Table({"expression": [self._word.lemma], "pos": [self._target.pos]})
            if (split := splits(table, self._corpus.spelling, self._contexts)[0]).head:
                self._notes.append(
                    f"It may be {split.modifier}|{split.head}, and is too rare for a score."
                )


def prepare(corpus: Corpus) -> None:
    """Brings to hand all that entries need beside the model, so that the first is quick too."""
    contexts = CorpusContexts(corpus)
    contexts.count([Target("")], neighbourhood(contexts).space.window)
    _ = Transparency.of(contexts), PairPlaces.of(corpus), PairPlaces.of(corpus, VERB)
    corpus.spelling.annotator(vocabulary=True)


def _evenness(counts: Ints, sizes: Ints) -> float:
    """The share of a word's uses that lie where the documents' sizes would have them (after Gries
    2008), over the share that would if the uses were scattered by chance."""
    expected = counts.sum() * sizes / sizes.sum()
    # Half the mean deviation of a Poisson count: exact below 1, and close above.
    by_chance = np.where(
        expected < 1, expected * np.exp(-expected), np.sqrt(expected / (2 * np.pi))
    )
    return round(
        min(float(np.minimum(counts, expected).sum() / (expected - by_chance).sum()), 1), 2
    )


def neighbourhood(contexts: CorpusContexts) -> Neighbourhood:
    return Neighbourhood(contexts, (method := Method()).counting, method.seed)


def frame(
    model: Model,
    uses: Uses,
    places: PairPlaces,
    within: Subcorpus,
    attributes: int | None,
    values: int | None,
) -> Table:
    """As `Model.frames` gives it, for any noun and in any part of the corpus."""
    found, totals = pair_classes(model, uses), np.zeros(len(model.adjectives.words))
    at = np.flatnonzero(found.labels != NO_CLASS)
    totals[found.adjectives[at]] = places.totals(ADJECTIVE, within)[uses.types[at]]
    entries = (
        np.zeros_like(at),
        found.labels[at].astype(np.int64),
        found.adjectives[at],
        uses.counts[at],
    )
    own = Values(model.partition(), entries, (np.array([len(uses.hits)]), totals))
    return own.table([uses.word.lemma], attributes, values)


def nested_frame(table: Table) -> list[dict[str, Any]]:
    return [attribute for noun in nested(table) for attribute in noun["attributes"]]
