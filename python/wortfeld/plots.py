"""Figures. Each is a Matplotlib `Figure` of its own, so no global state is touched."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from wortfeld.attributes.side import Side
from wortfeld.tables.table import Table

_INK = "#1f5f8b"
_LABELLED_POINTS = 60
_AXIS_TITLES = {"window": "window size", "features": "features", "classes": "latent classes"}


def dendrogram(side: Side, word: int, max_words: int) -> Figure:
    tree = side.hierarchy
    top = tree.cluster_around(word, max_words)
    leaves, heights = tree.leaves(top).tolist(), tree.heights()
    figure = Figure(figsize=(7, 1 + 0.25 * len(leaves)), layout="constrained")
    axes = figure.subplots()
    places = {leaf: float(at) for at, leaf in enumerate(leaves)}
    for node in sorted(
        {above for leaf in leaves for above in tree.ancestors(leaf) if above <= top}
    ):
        below = [places[child] for child in tree.children[node]]
        places[node] = sum(below) / len(below)
        axes.hlines(below, [heights[child] for child in tree.children[node]], heights[node], _INK)
        axes.vlines(heights[node], min(below), max(below), _INK)
    axes.set_yticks(range(len(leaves)), [side.words[leaf] for leaf in leaves], parse_math=False)
    axes.set(xlim=(0, None), xlabel="round" if side.fitted_vectors is None else "cosine distance")
    axes.invert_yaxis()
    axes.spines[["top", "right", "left"]].set_visible(False)
    return figure


def scatter(scores: Table) -> Figure:
    figure = Figure(figsize=(7, 6), layout="constrained")
    axes = figure.subplots()
    rows = [row for row in scores if row["score"] is not None]
    has_modifiers = any(row["modifier_score"] is not None for row in rows)
    across = "modifier_score" if has_modifiers else "frequency"
    rows = [row for row in rows if row[across] is not None]
    axes.scatter([row[across] for row in rows], [row["head_score"] for row in rows], 14, _INK)
    for row in rows if len(rows) <= _LABELLED_POINTS else []:
        place = row[across], row["head_score"]
        axes.annotate(
            row["expression"],
            place,
            (3, 3),
            textcoords="offset points",
            fontsize=8,
            parse_math=False,
        )
    axes.set(
        xlabel=across.replace("_", " "),
        ylabel="head score",
        xscale="linear" if has_modifiers else "log",
    )
    return figure


def gap_statistic(gaps: Table) -> Figure:
    """Petersen & Hellwig's Figure 1."""
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    axes.axhline(0, color="grey", linewidth=0.8)
    axes.plot(gaps["k"], np.array(gaps["criterion"], dtype=float), "o-", color=_INK)
    axes.set(xlabel="classes k", ylabel="Gap(k) − (Gap(k′) − s(k′))")
    return figure


def sweep(results: Table, setting: str) -> Figure:
    """Bott & Schulte im Walde's Figures 1 to 3: rho over one setting, a line for each model."""
    figure = Figure(layout="constrained")
    for axes, rows in _panels(figure, results):
        for model in dict.fromkeys(row["model"] for row in rows):
            own = [row for row in rows if row["model"] == model]
            rhos = np.array([row["rho"] for row in own], dtype=float)
            axes.plot(
                [str(row[setting]) for row in own],
                rhos,
                "ks--" if model == "window" else "o-",
                label=model,
            )
        axes.set(xlabel=_AXIS_TITLES[setting], ylabel="Spearman's ρ")
        axes.legend(frameon=False)
    return figure


def thresholds(results: Table) -> Figure:
    """Their Figure 4, for the average of the classes, with the coverage under each rho."""
    figure = Figure(layout="constrained")
    for axes, rows in _panels(figure, results):
        rows = [row for row in rows if row["model"] == "average"]
        ts, fs = (sorted({row[name] for row in rows}) for name in ("t_threshold", "f_threshold"))
        grid = np.full((len(ts), len(fs)), np.nan)
        for row in (row for row in rows if row["rho"] is not None):
            t, f = ts.index(row["t_threshold"]), fs.index(row["f_threshold"])
            grid[t, f] = row["rho"]
            axes.text(
                f,
                t,
                f"{row['rho']:.2f}\n{row['coverage']:.0%}",
                ha="center",
                va="center",
                fontsize=7,
            )
        if grid.size:
            axes.imshow(grid, cmap="Blues", vmin=0, vmax=1.3, origin="lower")
        axes.set_xticks(range(len(fs)), [f"{f:g}" for f in fs])
        axes.set_yticks(range(len(ts)), [f"{t:g}" for t in ts])
        axes.set(xlabel="f-threshold × features", ylabel="t-threshold × targets")
    return figure


def _panels(figure: Figure, results: Table) -> Iterator[tuple[Any, list[dict[str, Any]]]]:
    parts = list(dict.fromkeys(results["part"]))
    figure.set_size_inches(4.8 * len(parts), 4.2)
    for axes, part in zip(figure.subplots(1, len(parts), squeeze=False)[0], parts, strict=True):
        axes.set_title(part)
        yield axes, [row for row in results if row["part"] == part]
