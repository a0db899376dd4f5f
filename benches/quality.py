"""All methods on all gold sets: `python benches/quality.py DATA WORK`.

DATA holds `corpus-de/`, `corpus-en/`, `de-adjective-noun.tsv.xz` and `gold/`. Indexes and finished
rows are kept in WORK. A last argument runs only the methods that it names, as in `bin,lda`.
"""

import functools
import json
import sys
from pathlib import Path

import wortfeld
from harness import Study, markdown
from wortfeld.attributes import baseline

PAIR_TABLE = "pair table"
CLASS_SETS = {
    "de adjectives, pair table": (PAIR_TABLE, "de-adjective-attributes", "adjectives"),
    "de adjectives": ("de", "de-adjective-attributes", "adjectives"),
    "de nouns": ("de", "de-noun-classes", "nouns"),
    "en adjectives": ("en", "en-adjective-attributes", "adjectives"),
}
CLASS_METHODS = ["baseline", "weighted auto"] + [
    f"{method} {cut}" for method in ("bin", "lda") for cut in ("leaf", "topmost", "jaccard")
]
RATING_SETS = {
    "de compounds": "de-compounds",
    "de verbs": "de-particle-verbs",
    "en open": "en-open-compounds",
    "en closed": "en-closed-compounds",
    "de word pairs": "de-relatedness",
}
RATING_METHODS = {
    "weighted": {},
    "window": {"method": "window"},
    "lsc average": {"method": "lsc"},
    "lsc highest": {"method": "lsc", "combine": "highest"},
}


class Quality(Study):
    def __init__(self, data: Path, work: Path, only: list[str]):
        super().__init__(data, work)
        self.only = only
        self.model = functools.lru_cache(maxsize=1)(self._model)
        self.vectors = functools.lru_cache(maxsize=1)(self._vectors)

    def source(self, name):
        return self.pair_table if name == PAIR_TABLE else self.corpus(name)

    def _model(self, source, method):
        return wortfeld.cluster(self.source(source), method)

    def _vectors(self, lang):
        return baseline.train(self.source(lang), seed=0, repeatable=True)

    def kept(self, title, method, measure):
        path = self.work / f"{title} {method}.json"
        if not path.exists() and (not self.only or method.split()[0] in self.only):
            path.write_text(json.dumps(measure()))
        return json.loads(path.read_text()) if path.exists() else None

    def classes(self, title, method):
        source, gold, side = CLASS_SETS[title]
        if method != "baseline":
            method, cut = method.split()
            return wortfeld.evaluate(
                self.model(source, method), self.gold(gold), cut=cut, side=side
            )
        if source == PAIR_TABLE:
            return None
        found = baseline.from_vectors(self.source(source), self.vectors(source), side, None, 0)
        return wortfeld.evaluate(found.classes(), self.gold(gold)) | {
            "k": int(found.labels.max()) + 1
        }

    def ratings(self, title, method):
        corpus, gold = self.source(title[:2]), self.gold(RATING_SETS[title])
        if title == "de word pairs":
            return wortfeld.evaluate(
                wortfeld.similar(corpus, pairs=gold, **RATING_METHODS[method]), gold
            )
        return wortfeld.evaluate(
            wortfeld.compositionality(corpus, gold, **RATING_METHODS[method]), gold
        )


def cell(value, interval, coverage):
    return f"{value:z.3f} [{interval[0]:z.2f}, {interval[1]:z.2f}] {coverage:.0%}"


def main(data, work, only=""):
    study = Quality(Path(data), Path(work), only.split(",") if only else [])
    columns = {"ARI": CLASS_METHODS}
    for title in CLASS_SETS:
        found = [
            study.kept(title, m, functools.partial(study.classes, title, m)) for m in CLASS_METHODS
        ]
        columns[title] = [
            cell(f["ari"], f["intervals"]["ari"], f["coverage"]) if f else "" for f in found
        ]
    print(markdown(list(columns), zip(*columns.values(), strict=True)), end="\n\n")
    rows = []
    for title in RATING_SETS:
        found = [
            study.kept(title, m, functools.partial(study.ratings, title, m)) or {}
            for m in RATING_METHODS
        ]
        for part in dict.fromkeys(part for parts in found for part in parts):
            cells = (
                cell(*(f[part][k] for k in ("rho", "interval", "coverage"))) if f else ""
                for f in found
            )
            rows.append([f"{title}, {part}", *cells])
    print(markdown(["rho", *RATING_METHODS], rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
