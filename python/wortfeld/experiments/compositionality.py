"""Bott & Schulte im Walde's sweeps. Each varies one setting, with the others at their defaults."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from wortfeld import plots
from wortfeld.corpus.inputs import Inputs, Reading
from wortfeld.errors import InputError
from wortfeld.evaluation.ratings import spearman
from wortfeld.experiments.workspace import Workspace, fingerprint
from wortfeld.kernels import Lsc
from wortfeld.saving import StrPath, replacing
from wortfeld.sparse import Floats
from wortfeld.tables.table import Table
from wortfeld.transparency.comparison import (
    COMBINATIONS,
    F_THRESHOLD,
    T_THRESHOLD,
    ClassCosines,
    Pairs,
    by_window,
)
from wortfeld.transparency.contexts import FEATURE_SETS, Features, Rows, Window
from wortfeld.transparency.corpus_contexts import CorpusContexts
from wortfeld.transparency.items import item_table, resolve
from wortfeld.transparency.scores import constituent_pairs

_THRESHOLDS = (1e-6, 1e-4, 1e-2, 1e-1, 1.0, 10.0)
"""As multiples of the uniform probability."""
_COLUMNS = (
    "part",
    "window",
    "features",
    "classes",
    "t_threshold",
    "f_threshold",
    "model",
    "rho",
    "items",
    "coverage",
)


@dataclass(frozen=True)
class _Fit:
    counts: Path
    setting: dict[str, Any]
    seed: int
    sweeps_thresholds: bool
    pairs: Pairs
    ratings: dict[str, list[float]]
    """For each part, a rating for each pair, or NaN."""
    rated: dict[str, int]


def compositionality_experiment(
    inputs: Any,
    gold: Any,
    output: StrPath,
    *,
    windows: Sequence[int] = (1, 2, 5, 10, 20),
    classes: Sequence[int] = (10, 20, 50, 100, 200),
    seed: int = 0,
    **options: Any,
) -> dict[str, Table]:
    """Sweep window size, feature set, classes and thresholds. Writes and returns the tables."""
    reading = Reading(**options)
    table, given = item_table(gold, reading), Inputs(inputs, reading)
    if given.ngrams or given.tables or given.counts:
        raise InputError("the sweeps count windows of several sizes, and need running text")
    if not any(
        value is not None
        for part in ("modifier", "head")
        for value in table.columns.get(f"{part}_rating", [])
    ):
        raise InputError("the gold table has no ratings; add modifier_rating or head_rating")
    workspace = Workspace(output)
    corpus = workspace.corpus(given)
    assert corpus is not None
    contexts = CorpusContexts(corpus)
    items = resolve(table, contexts)
    wanted = constituent_pairs(items)
    pairs, ratings, rated = Pairs.of(list(wanted.values())), {}, {}
    for part, title in (
        ("head", "noun head"),
        ("modifier", "noun modifier"),
        ("head", "verb head"),
    ):
        values = {
            at: item.row.get(f"{part}_rating")
            for at, item in enumerate(items)
            if item.has_particle == title.startswith("verb")
        }
        if n_rated := sum(value is not None for value in values.values()):
            listed = (values.get(at) if own == part else None for at, own in wanted)
            ratings[title], rated[title] = [math.nan if v is None else v for v in listed], n_rated

    base: dict[str, Any] = {
        "window": max(windows),
        "features": "all",
        "classes": Lsc.classes if Lsc.classes in classes else classes[0],
    }
    swept: dict[str, Sequence[Any]] = {
        "window": windows,
        "features": list(FEATURE_SETS),
        "classes": classes,
    }
    tasks = {}
    for setting in ({**base, name: value} for name, values in swept.items() for value in values):
        facts = fingerprint(given), table.columns
        counts = workspace.step("counts", facts, setting["window"])
        if not counts.exists():
            _save_rows(counts, contexts.count(pairs.targets, Window((setting["window"],))))
        task = _Fit(counts, setting, seed, setting == base, pairs, ratings, rated)
        tasks[workspace.step("fit", facts, setting, seed, setting == base)] = task
    rows = [
        dict(zip(_COLUMNS, row, strict=True))
        for found in workspace.results(_sweep, tasks, "sweeping")
        for row in found
    ]

    defaults = base | {"t_threshold": T_THRESHOLD, "f_threshold": F_THRESHOLD}
    tables = {name: _varying(rows, defaults, {name}) for name in swept}
    tables["thresholds"] = _varying(rows, defaults, {"t_threshold", "f_threshold"})
    figures = {name: plots.sweep(tables[name], name) for name in swept}
    workspace.save(tables, figures | {"thresholds": plots.thresholds(tables["thresholds"])})
    return tables


def _varying(rows: list[dict[str, Any]], defaults: dict[str, Any], free: set[str]) -> Table:
    kept = (
        row for row in rows if all(row[name] == defaults[name] for name in defaults.keys() - free)
    )
    return Table.from_rows(
        _COLUMNS,
        (
            list(row.values())
            for row in sorted(
                kept, key=lambda row: (row["part"], *(row[name] for name in sorted(free)))
            )
        ),
    )


def _save_rows(path: Path, rows: Rows) -> None:
    counts, features = rows.counts, rows.features
    with replacing(path) as file:
        np.savez(
            file,
            counts.data,
            counts.indices,
            counts.indptr,
            rows.frequencies,
            features.totals,
            np.array(features.pos),
        )


def _load_rows(path: Path) -> Rows:
    with np.load(path) as saved:
        *entries, frequencies, totals, pos = saved.values()
    counts = sparse.csr_array(tuple(entries), shape=(len(frequencies), len(totals)))
    return Rows(counts, frequencies, Features([""] * len(totals), pos.tolist(), totals))


def _sweep(task: _Fit) -> list[tuple[Any, ...]]:
    return [
        (
            part,
            *task.setting.values(),
            *thresholds,
            model,
            *_judged(np.array(scores, dtype=float), np.array(ratings), task.rated[part]),
        )
        for thresholds, model, scores in _models(task)
        for part, ratings in task.ratings.items()
    ]


def _models(task: _Fit) -> Iterator[tuple[tuple[float, float], str, Any]]:
    """Every threshold and combination is read from one fit."""
    rows = _load_rows(task.counts).with_features(task.setting["features"])
    weights, pairs, defaults = rows.weights(), task.pairs, (T_THRESHOLD, F_THRESHOLD)
    usable = np.diff(weights.indptr) > 0
    cosines = [found.score for found in by_window(pairs, weights, rows.features.lemmas)]
    yield (
        defaults,
        "window",
        np.where(
            usable[pairs.first] & usable[pairs.second], np.array(cosines, dtype=float), np.nan
        ),
    )
    if not weights.nnz:
        return
    fit = Lsc(task.setting["classes"], seed=task.seed).fit(weights)
    n_targets, n_features = len(pairs.targets), np.count_nonzero(rows.features.totals)
    for t, f in (
        [(t, f) for t in _THRESHOLDS for f in _THRESHOLDS] if task.sweeps_thresholds else [defaults]
    ):
        in_classes = ClassCosines(
            pairs, weights, fit, min(t / n_targets, 0.99), min(f / n_features, 0.99)
        )
        yield from (
            ((t, f), combination, in_classes.scores(combination)) for combination in COMBINATIONS
        )


def _judged(scores: Floats, ratings: Floats, rated: int) -> tuple[float | None, int, float]:
    both = np.isfinite(scores + ratings)
    rho = spearman(scores[both], ratings[both])
    return (
        None if math.isnan(rho) else round(rho, 4),
        int(both.sum()),
        round(float(both.sum() / rated), 4),
    )
