"""The figure of some items across groups: a line with its interval where these are in order."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from wortfeld.corpus.groups import Groups
from wortfeld.io.figures import blank
from wortfeld.io.tables.table import Table

_MOST_TICKS = 14


def figure(courses: Mapping[str, Table], groups: Groups, unit: str) -> Figure:
    drawn = blank(8, 4.5)
    axes, marks = drawn.subplots(), []
    places = np.array(groups.places or range(len(groups.names)), dtype=float)
    for number, course in enumerate(courses.values()):
        rates, lows, highs = (
            np.array(course[name], dtype=float) for name in ("rate", "low", "high")
        )
        if groups.places:
            marks += axes.plot(places, rates, marker="o", markersize=3)
            axes.fill_between(
                places, lows, highs, color=marks[-1].get_color(), alpha=0.15, linewidth=0
            )
        else:
            shifted = places + 0.6 * ((number + 0.5) / len(courses) - 0.5)
            marks += axes.plot(shifted, rates, "o")
            axes.vlines(shifted, lows, highs, color=marks[-1].get_color())
    step = -(-len(places) // _MOST_TICKS) if groups.places else 1
    axes.set_xticks(places[::step], list(map(str, groups.names[::step])), rotation=30, ha="right")
    axes.set(xlabel=groups.field, ylabel=unit, ylim=(0, None))
    legend = axes.legend(marks, list(courses), frameon=False)
    for text in (*legend.get_texts(), *axes.get_xticklabels(), axes.xaxis.label, axes.yaxis.label):
        text.set_parse_math(False)
    return drawn
