"""The figures of the two papers."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from wortfeld.io.figures import INK, blank
from wortfeld.io.tables.table import Table

_AXIS_TITLES = {"window": "window size", "features": "features", "classes": "latent classes"}


def gap_statistic(gaps: Table) -> Figure:
    """Petersen & Hellwig's Figure 1."""
    figure = blank(7, 4)
    axes = figure.subplots()
    axes.axhline(0, color="grey", linewidth=0.8)
    axes.plot(gaps["k"], np.array(gaps["criterion"], dtype=float), "o-", color=INK)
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
