"""A word's tree as text, after Petersen & Hellwig's Figure 2."""

import numpy as np

from wortfeld.attributes.side import Side
from wortfeld.numeric.sparse import largest, with_values

_SHARED_PARTNERS = 5
_WORDS_IN_FOLDED_NODE = 6


def tree_text(side: Side, word: int, max_words: int) -> str:
    """The largest cluster of at most `max_words` around a word, and a line for each above it."""
    tree = side.hierarchy
    line = tree.ancestors(word)
    if not line:
        return f"{side.words[word]} was never merged with another word."
    top = tree.cluster_around(word, max_words)
    above = line[line.index(top) + 1 :]
    lines, depth = [], min(len(above), 2)
    if above:
        lines.append(_folded(side, above[-1]) + _marks(above[-1], line))
    if len(above) > 2:
        lines.append(f"  ... {len(above) - 2} merges between ...")
    if len(above) > 1:
        lines.append("  " + _folded(side, above[0]))
    pending = [(top, depth)]
    while pending:
        node, depth = pending.pop()
        words = [side.words[child] for child in tree.children[node] if child < tree.n_leaves]
        partners = ", ".join(side.partners[p] for p in shared_partners(side, node))
        parts = [
            f"{'  ' * depth}{node}",
            *words,
            f"({_made(side, node)}; shared: {partners or 'none'})",
        ]
        lines.append(" ".join(parts) + _marks(node, line))
        pending += [(child, depth + 1) for child in tree.children[node] if child >= tree.n_leaves]
    return "\n".join(lines)


def shared_partners(side: Side, node: int) -> list[int]:
    """The partners behind a merge: typical of at least two of its children, and of half of them."""
    children = [side.associations[side.hierarchy.leaves(c)] for c in side.hierarchy.children[node]]
    means = np.sort(
        [with_values(rows, np.sqrt(rows.data)).mean(axis=0) for rows in children], axis=0
    )
    return largest(means[-max(2, (len(children) + 1) // 2)], _SHARED_PARTNERS).tolist()


def _made(side: Side, node: int) -> str:
    merge = node - side.hierarchy.n_leaves
    distance = f"distance {side.hierarchy.distances[merge]:.2f}"
    return (
        f"round {side.hierarchy.rounds[merge]}, {distance}"
        if side.fitted_vectors is None
        else distance
    )


def _folded(side: Side, node: int) -> str:
    leaves = side.hierarchy.leaves(node)
    frequent = leaves[largest(side.frequencies[leaves] + 1, _WORDS_IN_FOLDED_NODE)]
    words = ", ".join(side.words[word] for word in frequent)
    return f"{node} [{len(leaves):,} words: {words}, ...] ({_made(side, node)})"


def _marks(node: int, line: list[int]) -> str:
    return " « leaf" * (node == line[0]) + " « topmost" * (node == line[-1])
