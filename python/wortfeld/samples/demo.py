"""Both jobs, on the bundled counts."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from wortfeld.attributes.clustering import cluster
from wortfeld.compositional.scores import compositionality
from wortfeld.explorer.report import write_report
from wortfeld.io.outputs import filling
from wortfeld.io.tables.table import Table
from wortfeld.lookup.senses import senses
from wortfeld.samples import sample

_ADJECTIVES = ("heiß", "blau", "steigend", "hölzern")
_NOUN = "Haar"
_AMBIGUOUS = "scharf"
_HEAD = "Zahn"
_EXPLAINED = "Fingerhut"
_OUTPUTS = ("model", "classes.tsv", "classes.html", "scores.tsv", "scores.html")


def run(folder: Path) -> Iterator[str]:
    """Fills `folder`, and yields what there is to tell."""
    with filling(folder, _OUTPUTS):
        yield from _both_jobs(*(folder / name for name in _OUTPUTS))


def _both_jobs(
    model_path: Path, classes_table: Path, classes_page: Path, scores_table: Path, scores_page: Path
) -> Iterator[str]:
    model = cluster(sample("pairs"))
    model.save(model_path)
    model.classes().write(classes_table)
    classes = model.partition()
    yield f"Attribute classes, from {model.counts}"
    for label in (classes.labels[model.find(word)[1]] for word in _ADJECTIVES):
        words = ", ".join(model.adjectives.words[word] for word in classes.members[label][:7])
        yield f"  {words}  |  {', '.join(classes.typical[label][:3])}"
    yield f"\nThe frame of {_NOUN}"
    for _, values in groupby(model.frames(_NOUN, limit=3), key=lambda row: row["class"]):
        yield f"  {{{', '.join(row['adjective'] for row in list(values)[:7])}}}"

    yield f"\nThe senses of {_AMBIGUOUS}"
    for sense in senses(model, _AMBIGUOUS):
        yield f"  {sense['share']:4.0%} {', '.join(sense['features'].split(', ')[:5])}"

    scores = compositionality(sample("contexts"), sample("items"))
    scores.write(scores_table)
    columns = ("expression", "modifier", "head", "modifier_score", "head_score")
    ranked = sorted(scores, key=lambda row: (row["pos"], -(row["score"] or 0)))
    nouns = [[row[name] for name in columns] for row in ranked if row["pos"] == "noun"]
    yield f"\nThe most and the least literal of {len(nouns)} compounds"
    yield from (
        f"  {line}"
        for line in Table.from_rows(columns, nouns[:3] + nouns[-3:]).aligned().splitlines()
    )
    yield "\n" + scores.explain(_EXPLAINED)
    family = (row for row in ranked if row["head"] == _HEAD)
    yield f"\nThe family of {_HEAD}, from literal to opaque"
    yield "  " + ", ".join(f"{row['expression']} {row['score']:z.2f}" for row in family)

    write_report(model, classes_page)
    write_report(scores, scores_page)
    yield f"\nOpen {classes_page} and {scores_page} in a browser."
