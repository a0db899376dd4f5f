"""Bott & Schulte im Walde's sweeps. Each varies one setting, with the others at their defaults."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np

from wortfeld.base.errors import InputError
from wortfeld.base.keywords import keywords
from wortfeld.compositional.comparison import NO_PAIR
from wortfeld.compositional.item_lists import item_table
from wortfeld.compositional.items import PARTS, resolve
from wortfeld.compositional.plan import Plan
from wortfeld.corpus.inputs import gather
from wortfeld.corpus.reading import Reading, TextKeywords
from wortfeld.experiments import plots
from wortfeld.experiments.sweep_step import DEFAULT_THRESHOLDS, Gold, Step, save_rows
from wortfeld.experiments.workspace import Workspace, fingerprint
from wortfeld.io.paths import StrPath
from wortfeld.io.tables.table import Table
from wortfeld.numeric.kernels import Lsc
from wortfeld.space.contexts import FEATURE_SETS, Window
from wortfeld.space.corpus_contexts import CorpusContexts

_JUDGED = {
    "noun head": (False, "head"),
    "noun modifier": (False, "modifier"),
    "verb head": (True, "head"),
}
"""For each line of a plot: whether its items are particle verbs, and the part that is rated."""


@keywords(Reading)
def compositionality_experiment(
    inputs: Any,
    gold: Any,
    output: StrPath,
    *,
    windows: Sequence[int] = (1, 2, 5, 10, 20),
    classes: Sequence[int] = (10, 20, 50, 100, 200),
    seed: int = 0,
    **options: Unpack[TextKeywords],
) -> dict[str, Table]:
    """Sweep window size, feature set, classes and thresholds. Writes and returns the tables."""
    reading = Reading(**options)
    table, given = item_table(gold, reading), gather(inputs, reading)
    if given.ngrams or given.tables or given.counts:
        raise InputError("the sweeps count windows of several sizes, and need running text")
    ratings = (value for part in PARTS for value in table.columns.get(f"{part}_rating", []))
    if all(value is None for value in ratings):
        raise InputError("the gold table has no ratings; add modifier_rating or head_rating")
    counting = {size: Window((size,)) for size in windows}
    workspace = Workspace(output)
    corpus = workspace.corpus(given)
    assert corpus is not None
    contexts = CorpusContexts(corpus)
    plan = Plan.of(resolve(table, contexts))
    pairs, rated = plan.requests.pairs, _gold(plan)

    usual = Lsc.classes if Lsc.classes in classes else classes[0]
    base: dict[str, Any] = {"window": max(windows), "features": "all", "classes": usual}
    swept: dict[str, Any] = {"window": windows, "features": FEATURE_SETS, "classes": classes}
    facts, steps = (fingerprint(given), table.columns), {}
    for setting in ({**base, name: value} for name, values in swept.items() for value in values):
        counts = workspace.step("counts", facts, setting["window"])
        if not counts.exists():
            save_rows(counts, contexts.count(pairs.targets, counting[setting["window"]]))
        step = Step(counts, corpus.n_words, setting, seed, setting == base, pairs, rated)
        steps[workspace.step("fit", facts, setting, seed, setting == base)] = step
    rows = [row for found in workspace.results(Step.run, steps, "sweeping") for row in found]

    defaults = base | DEFAULT_THRESHOLDS
    tables = {name: _varying(rows, defaults, {name}) for name in swept}
    figures = {name: plots.sweep(tables[name], name) for name in swept}
    tables["thresholds"] = _varying(rows, defaults, set(DEFAULT_THRESHOLDS))
    workspace.save(tables, figures | {"thresholds": plots.thresholds(tables["thresholds"])})
    return tables


def _gold(plan: Plan) -> dict[str, Gold]:
    found = {}
    for title, (has_particle, part) in _JUDGED.items():
        ratings = np.array([item.row.get(f"{part}_rating") for item in plan.items], dtype=float)
        is_rated = (plan.has_particle == has_particle) & ~np.isnan(ratings)
        if is_rated.any():
            by_pair = np.full(len(plan.requests), np.nan)
            is_paired = is_rated & (plan.places[part] != NO_PAIR)
            by_pair[plan.places[part][is_paired]] = ratings[is_paired]
            found[title] = Gold(by_pair, int(is_rated.sum()))
    if not found:
        raise InputError("a particle is not scored, so these verbs need a head_rating")
    return found


def _varying(rows: list[dict[str, Any]], defaults: dict[str, Any], free: set[str]) -> Table:
    """The rows in which all settings but the `free` ones have their defaults."""
    kept = [row for row in rows if all(row[n] == defaults[n] for n in defaults.keys() - free)]
    kept.sort(key=lambda row: (row["part"], *(row[name] for name in sorted(free))))
    return Table.from_records(kept)
