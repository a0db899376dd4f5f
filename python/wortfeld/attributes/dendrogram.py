"""The figure of a word's tree."""

from matplotlib.figure import Figure

from wortfeld.attributes.side import Side
from wortfeld.io.figures import INK, blank


def dendrogram(side: Side, word: int, max_words: int) -> Figure:
    tree = side.hierarchy
    top = tree.cluster_around(word, max_words)
    leaves, heights = tree.leaves(top).tolist(), tree.heights()
    figure = blank(7, 1 + 0.25 * len(leaves))
    axes = figure.subplots()
    places = {leaf: float(at) for at, leaf in enumerate(leaves)}
    for node in sorted(
        {above for leaf in leaves for above in tree.ancestors(leaf) if above <= top}
    ):
        below = [places[child] for child in tree.children[node]]
        places[node] = sum(below) / len(below)
        axes.hlines(below, [heights[child] for child in tree.children[node]], heights[node], INK)
        axes.vlines(heights[node], min(below), max(below), INK)
    axes.set_yticks(range(len(leaves)), [side.words[leaf] for leaf in leaves], parse_math=False)
    axes.set(xlim=(0, None), xlabel="round" if side.fitted_vectors is None else "cosine distance")
    axes.invert_yaxis()
    axes.spines[["top", "right", "left"]].set_visible(False)
    return figure
