"""The figure of modifier scores against head scores."""

from matplotlib.figure import Figure

from wortfeld.io.figures import INK, blank
from wortfeld.io.tables.table import Table

_LABELLED_POINTS = 60


def scatter(scores: Table) -> Figure:
    figure = blank(7, 6)
    axes = figure.subplots()
    rows = [row for row in scores if row["score"] is not None]
    has_modifiers = any(row["modifier_score"] is not None for row in rows)
    across = "modifier_score" if has_modifiers else "frequency"
    rows = [row for row in rows if row[across] is not None]
    axes.scatter([row[across] for row in rows], [row["head_score"] for row in rows], 14, INK)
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
