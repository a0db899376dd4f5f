"""The named ways to turn a hierarchy into classes."""

from wortfeld.base.arrays import Csr, Ints
from wortfeld.base.errors import InputError, require_choice
from wortfeld.base.options import refuse_idle
from wortfeld.numeric.hierarchy import JACCARD_NODES, Hierarchy

CUTS = ("auto", "leaf", "topmost", "jaccard")


def cut_hierarchy(
    tree: Hierarchy, rows: Csr, class_cosine: float | None, cut: str, resolution: float
) -> Ints:
    """Each word's class, as a node of the tree. A higher `resolution` gives finer classes.

    `class_cosine` is how alike the words of a class are in a weighted model, and `None` in others.
    """
    require_choice("the cut", cut, CUTS)
    if not 0.01 <= resolution <= 100:
        raise InputError("the resolution must be between 0.01 and 100")
    if cut == "jaccard":
        return tree.jaccard_cut(rows, round(JACCARD_NODES / resolution))
    if cut == "auto" and class_cosine is not None:
        return tree.distance_cut(1 - class_cosine ** (1 / resolution))
    refuse_idle("the jaccard cut, and auto in a weighted model", resolution=resolution != 1)
    return tree.topmost_cut() if cut == "topmost" else tree.leaf_cut()
