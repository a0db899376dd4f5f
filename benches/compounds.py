"""The default compositionality scores: `python benches/compounds.py DATA WORK [PART...]`.

DATA is as for `quality.py`. The parts are `ratings`, which needs spaCy's large German and English
models, and `intervals`.
"""

import sys
from itertools import chain
from pathlib import Path

import numpy as np
from scipy import sparse

import wortfeld
from harness import Study, markdown
from wortfeld.compositional import weighted
from wortfeld.compositional.lexicon import Lexicon
from wortfeld.compositional.method import Method
from wortfeld.numeric.sparse import membership
from wortfeld.numeric.vectors import unit
from wortfeld.space.contexts import Rows
from wortfeld.space.corpus_contexts import CorpusContexts
from wortfeld.space.pretrained import Pretrained

VECTORS = {"de": "spacy:de_core_news_lg", "en": "spacy:en_core_web_lg"}
BY_PEOPLE = [
    "de-compounds-rated",
    "de-particle-verbs-rated",
    "en-open-compounds",
    "en-closed-compounds",
]
MODEL_LABELLED = ["de-compounds", "de-particle-verbs"]
FOLDS = 64


def by_vectors_alone(scores, lang):
    columns = {
        name: [str(word) for word in scores[name]] for name in ("expression", "modifier", "head")
    }
    own, *parts = np.split(
        unit(Pretrained(VECTORS[lang]).vectors([*chain(*columns.values())], lang)), 3
    )
    cosines = ([float(c) or None for c in (own * part).sum(axis=1)] for part in parts)
    names = "expression", "modifier_score", "head_score"
    return wortfeld.Table(dict(zip(names, [scores["expression"], *cosines], strict=True)))


def ratings(study):
    rows = []
    for name in BY_PEOPLE + MODEL_LABELLED:
        lang, gold = name[:2], study.gold(name)
        options = {}, {"pretrained": VECTORS[lang]}
        results = [wortfeld.compositionality(study.corpus(lang), gold, **own) for own in options]
        reports = [
            wortfeld.evaluate(r, gold) for r in (*results, by_vectors_alone(results[0], lang))
        ]
        for part in sorted(reports[0].keys() - {"whole"}):
            found = [report[part] for report in reports]
            cells = [f"{f['rho']:.3f} ({f['coverage']:.0%})" if f["rho"] else "" for f in found]
            rows.append([f"{name}, {part}", *cells])
    print(markdown(["rho (scored)", "Corpus alone", "`--pretrained`", "Those vectors alone"], rows))


class Thinned(CorpusContexts):
    """A corpus in which some words keep only about `kept` occurrences, in whole paragraphs."""

    def __init__(self, corpus, words, kept):
        super().__init__(corpus)
        self.words, self.kept = words, kept

    def _sample(self, window):
        counted, _ = self._count(window, None, self._phrases(self.words)[0], FOLDS)
        by_fold = counted.frequencies.reshape(-1, FOLDS)
        before = by_fold.cumsum(axis=1) - by_fold
        return counted, (before < self.kept).astype(float)

    def count(self, targets, window):
        rows = super().count(targets, window)
        if not set(targets) & set(self.words):
            return rows
        counted, is_kept = self._sample(window)
        sums = membership(np.arange(is_kept.size) // FOLDS, len(is_kept))
        sums = sums.multiply(is_kept.ravel()).tocsr()
        place = {word: len(targets) + at for at, word in enumerate(self.words)}
        chosen = [place.get(target, at) for at, target in enumerate(targets)]
        counts = sparse.vstack([rows.counts, sums @ counted.counts], "csr")
        frequencies = np.concatenate([rows.frequencies, sums @ counted.frequencies])
        return Rows(counts[chosen].sorted_indices(), frequencies[chosen], rows.features)


def intervals(study):
    """Frequent compounds are scored from a sample of their occurrences, and from all."""
    rows, method = [], Method(min_occurrences=1)
    for lang in VECTORS:
        whole = CorpusContexts(corpus := study.corpus(lang))
        lexicon, frequencies = Lexicon(whole, 6), whole.lexicon(6)
        compounds = [item for item in lexicon.items if not item.has_particle]
        for kept, (least, most) in {3: (80, 150), 10: (150, 500), 100: (500, 5000)}.items():
            items = [i for i in compounds if least <= frequencies[i.expression] <= most]
            items = items[:: len(items) // 200 + 1]
            requests = [weighted.Request(i.expression, i.head, weighted.COMPOUND) for i in items]
            thinned = Thinned(corpus, [item.expression for item in items], kept)
            asked = weighted.Requests.of(requests, lexicon.families([(i, "head") for i in items]))
            sampled, full = (method.compare(own, asked, 1) for own in (thinned, whole))
            gaps = sampled.scores - full.scores
            gaps, errors = gaps[~np.isnan(gaps)], sampled.errors[~np.isnan(gaps)]
            covered, width = np.mean(np.abs(gaps) <= 1.96 * errors), 1.96 * errors.mean()
            rows.append(
                [f"{lang}, {kept}", f"{covered:.0%}", f"±{width:.2f}", f"{gaps.mean():+.3f}"]
            )
    print(markdown(["Occurrences", "Covered", "Interval", "Bias"], rows))


if __name__ == "__main__":
    for part in sys.argv[3:] or ["ratings", "intervals"]:
        {"ratings": ratings, "intervals": intervals}[part](
            Study(Path(sys.argv[1]), Path(sys.argv[2]))
        )
