"""Petersen & Hellwig's Tables 1 to 3 and Figure 1, with our default and the baseline."""

import copy
import os
from pathlib import Path
from typing import Any, Unpack

from wortfeld.attributes import baseline as word2vec
from wortfeld.attributes.clustering import METHODS, cluster
from wortfeld.base.errors import import_extra
from wortfeld.base.keywords import keywords
from wortfeld.corpus.corpus import Corpus
from wortfeld.corpus.inputs import Inputs, listed
from wortfeld.corpus.pair_counts import require_relation
from wortfeld.corpus.reading import Reading, ReadingKeywords
from wortfeld.evaluation import evaluate
from wortfeld.evaluation.loading import Loader
from wortfeld.experiments import plots
from wortfeld.experiments.workspace import Workspace, fingerprint
from wortfeld.io import schemas
from wortfeld.io.paths import StrPath
from wortfeld.io.tables.parsing import as_table
from wortfeld.io.tables.table import Table


@keywords(Reading)
def attribute_experiment(
    inputs: Any,
    gold: Any,
    output: StrPath,
    *,
    baseline: bool = True,
    min_count: int | None = None,
    min_partners: int | None = None,
    relation: str = "adjacent",
    seed: int = 0,
    **options: Unpack[ReadingKeywords],
) -> dict[str, Table]:
    """Cluster each input, and all of them merged, by every method. Writes and returns the tables.

    `baseline` adds word2vec. `min_count`, `min_partners` and `relation` are as in `cluster`.
    """
    settings = {
        "seed": seed,
        "min_count": min_count,
        "min_partners": min_partners,
        "relation": relation,
    }
    reading = Reading(**options)
    gold = as_table(gold, schemas.CLASSES, reading)
    items = listed(inputs)
    corpora = {
        _name(item, number): Inputs(item, reading) for number, item in enumerate(items, start=1)
    }
    together = _merged(list(corpora.values()))
    together.refuse_idle_options()
    require_relation(together, relation)
    if baseline := baseline and any(given.has_text for given in corpora.values()):
        import_extra("gensim", "baseline")
    workspace = Workspace(output)
    corpora = {name: given.with_corpus(workspace.corpus(given)) for name, given in corpora.items()}
    everything = _merged(list(corpora.values()))
    everything = everything.with_corpus(workspace.corpus(everything))
    if len(corpora) > 1:
        corpora["merged"] = everything

    runs = [(name, method) for name in corpora for method in METHODS]
    tasks = {
        workspace.step(name, method, fingerprint(corpora[name]), gold.columns, settings): (
            corpora[name],
            method,
            gold,
            settings,
        )
        for name, method in runs
    }
    results = dict(zip(runs, workspace.results(_cluster, tasks, "clustering"), strict=True))
    sizes = [{"corpus": name, **results[name, "bin"]["statistics"]} for name in corpora]
    scores = [
        {"corpus": name, "method": method, **row}
        for (name, method), found in results.items()
        for row in found["scores"]
    ]
    tables = {"table1": Table.from_records(sizes), "table3": Table.from_records(scores)}
    figures = {}
    if baseline:
        step = workspace.step("baseline", fingerprint(everything), gold.columns, seed)
        task = everything.indexes[0], gold, results[runs[-1]]["side"], seed
        found = workspace.results(_baseline, {step: task}, "baseline")[0]
        tables |= {"table2": Table.from_records(found["scores"]), "figure1": Table(found["gaps"])}
        figures["figure1"] = plots.gap_statistic(tables["figure1"])
    workspace.save(tables := dict(sorted(tables.items())), figures)
    return tables


def _name(item: Any, number: int) -> str:
    return str(Path(item)) if isinstance(item, str | os.PathLike) else f"input {number}"


def _merged(parts: list[Inputs]) -> Inputs:
    merged = copy.copy(parts[0])
    for kind in ("sources", "indexes", "ngrams", "tables", "counts"):
        setattr(merged, kind, [item for part in parts for item in getattr(part, kind)])
    return merged


def _scores(result: Any, gold: Table, seed: int, **choice: Any) -> dict[str, Any]:
    found = evaluate(result, gold, seed=seed, **choice)
    low, high = found["intervals"]["ari"]
    values = {"ri": found["ri"], "ari": found["ari"], "ari_low": low, "ari_high": high}
    return {name: round(v, 4) for name, v in (values | {"coverage": found["coverage"]}).items()}


def _cluster(task: tuple[Inputs, str, Table, dict[str, Any]]) -> dict[str, Any]:
    given, method, gold, settings = task
    own = {name: value for name, value in settings.items() if given.has_text or name != "relation"}
    model = cluster(given, method, **own)
    load = Loader(Reading())
    cuts = ["auto"] if method == "weighted" else ["topmost", "jaccard", "leaf"]
    return {
        "statistics": model.counts.statistics(),
        "side": load.side(model, load.gold(gold)[1]),
        "scores": [{"cut": cut, **_scores(model, gold, settings["seed"], cut=cut)} for cut in cuts],
    }


def _baseline(task: tuple[Corpus, Table, str, int]) -> dict[str, Any]:
    corpus, gold, side, seed = task
    found = word2vec.baseline(corpus, side=side, seed=seed)
    scores = {
        "method": "k-means",
        "k": int(found.labels.max()) + 1,
        **_scores(found.classes(), gold, seed),
    }
    return {"scores": [scores], "gaps": found.gaps.columns}
