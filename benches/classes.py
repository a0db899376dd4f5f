"""The default classes and senses: `python benches/classes.py DATA WORK`.

DATA is as for `quality.py`. spaCy's large German and English models must be installed.
"""

import lzma
import sys
from pathlib import Path

import numpy as np

import wortfeld
from harness import Study, markdown

VECTORS = "spacy:de_core_news_lg"
SAMPLE_WORDS = (100_000, 1_000_000, 10_000_000)


def gold_rows(study, model):
    def judged(result, gold):
        return wortfeld.evaluate(result, study.gold(gold))

    def synonyms(result):
        found = judged(result, "de-adjective-synonyms")
        return f"{found['mate_precision']:.3f}; {found['mate_f']:.3f}"

    yield "synonyms: precision; F", "0.25; 0.15", synonyms(model)
    with_vectors = wortfeld.cluster(study.corpus("de"), pretrained=VECTORS)
    yield "the same with `--pretrained`", "0.28; 0.18", synonyms(with_vectors)
    senses = judged(model, "de-phrase-attributes")
    yield (
        "senses of phrases: ARI; answered",
        "0.33; 85%",
        "{ari:.3f}; {coverage:.0%}".format(**senses),
    )
    for title, target, result, gold in [
        ("German adjectives", "0.48", model, "de-adjective-attributes"),
        ("the same with `--pretrained`", "", with_vectors, "de-adjective-attributes"),
        ("pair table", "0.39", wortfeld.cluster(study.pair_table), "de-adjective-attributes"),
        ("German nouns", "0.76", model, "de-noun-classes"),
        ("English", "0.21", wortfeld.cluster(study.corpus("en")), "en-adjective-attributes"),
    ]:
        yield f"attribute ARI, {title}", target, f"{judged(result, gold)['ari']:.3f}"


def sample(study, n_words):
    """The first paragraphs of each file."""
    files = sorted((study.data / "corpus-de").glob("*.xz"))
    for path in files:
        with lzma.open(path, "rt", encoding="utf-8") as lines:
            left = n_words / len(files)
            while left > 0 and (line := next(lines, None)):
                left -= line.count(" ") + 1
                yield line


def size_rows(study, model):
    """The same frequent adjectives in each model. One with no class has the confidence 0."""
    frequent = model.adjectives.frequencies >= 5000
    words = [word for word, is_so in zip(model.adjectives.words, frequent, strict=True) if is_so]
    smaller = (wortfeld.cluster(wortfeld.texts(sample(study, n)), lang="de") for n in SAMPLE_WORDS)
    for size, found in zip(
        [*map("{:,}".format, SAMPLE_WORDS), "all"], [*smaller, model], strict=True
    ):
        table = found.classes()
        confidence = dict(zip(table["word"], table["confidence"], strict=True))
        yield (
            size,
            f"{len(found.partition()):,}",
            f"{np.mean([confidence.get(w, 0) for w in words]):.2f}",
        )


def confidence_rows(study):
    """Whether the first two words of a class in half of the files are classmates in the rest."""
    files = sorted((study.data / "corpus-de").glob("*.xz"))
    first, second = (wortfeld.cluster(files[half::2]) for half in (0, 1))
    table, classes = second.classes(), first.partition()
    other = dict(zip(table["word"], table["class"], strict=True))
    judged = []
    for members, confidence in zip(classes.members, classes.class_confidences, strict=True):
        one, two = (other.get(first.adjectives.words[word]) for word in members[:2])
        judged.append((confidence, one is not None and one == two))
    for quarter in np.array_split(np.array(sorted(judged, key=lambda row: row[0])), 4):
        confidences, recur = quarter.T
        yield f"{confidences.min():.2f} to {confidences.max():.2f}", f"{recur.mean():.0%}"


def main(data, work):
    study = Study(Path(data), Path(work))
    model = wortfeld.cluster(study.corpus("de"))
    print(markdown(["Measure", "Target", "Wortfeld"], gold_rows(study, model)), end="\n\n")
    print(markdown(["Words", "Classes", "Confidence"], size_rows(study, model)), end="\n\n")
    print(markdown(["Confidence", "Found again"], confidence_rows(study)))


if __name__ == "__main__":
    main(*sys.argv[1:])
