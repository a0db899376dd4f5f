"""A forest of merges over the words of one side, and the ways to cut it into classes."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wortfeld import _core
from wortfeld.base.arrays import Csr, Flags, Floats, Ints
from wortfeld.base.errors import InputError
from wortfeld.base.runtime import job
from wortfeld.numeric.sparse import pattern

JACCARD_NODES = 160


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """Nodes below `n_leaves` are words; the others are merges, each later than its children.

    A cut gives each word the node of its class. A word in no class is its own node.
    """

    n_leaves: int
    parents: Ints
    """Each node's parent, or -1."""
    rounds: Ints
    """The round that made each merge."""
    distances: Floats
    """The distance at which each merge was made."""

    def __post_init__(self) -> None:
        n_nodes, has_parent = len(self.parents), self.parents != -1
        parents = self.parents[has_parent]
        are_later = (np.flatnonzero(has_parent) < parents) & (parents < n_nodes)
        if not (
            n_nodes - self.n_leaves == len(self.rounds) == len(self.distances)
            and (are_later & (parents >= self.n_leaves)).all()
            and (np.bincount(parents, minlength=n_nodes)[self.n_leaves :] >= 2).all()
        ):
            raise InputError("the hierarchy is malformed")

    @classmethod
    def from_merges(
        cls, n_leaves: int, merges: Sequence[tuple[Sequence[int], int, float]]
    ) -> "Hierarchy":
        parents = [-1] * (n_leaves + len(merges))
        for node, (children, _, _) in enumerate(merges, start=n_leaves):
            for child in children:
                parents[child] = node
        rounds = np.array([merge[1] for merge in merges], dtype=np.int32)
        distances = np.array([merge[2] for merge in merges], dtype=np.float32)
        return cls(n_leaves, np.array(parents, dtype=np.int32), rounds, distances)

    @functools.cached_property
    def children(self) -> list[list[int]]:
        """Each node's children; last, the roots."""
        children: list[list[int]] = [[] for _ in range(len(self.parents) + 1)]
        for node, parent in enumerate(self.parents.tolist()):
            children[parent].append(node)
        return children

    @functools.cached_property
    def sizes(self) -> Ints:
        """The words under each node."""
        sizes = [1] * self.n_leaves + [0] * (len(self.rounds) + 1)
        for node, parent in enumerate(self.parents.tolist()):
            sizes[parent] += sizes[node]
        return np.array(sizes[:-1], dtype=np.int64)

    @functools.cached_property
    def _starts(self) -> Ints:
        """Where each node's words start in an order that keeps every node's words together."""
        sizes, starts = self.sizes.tolist(), [0] * (len(self.parents) + 1)
        for node in [-1, *range(len(self.parents) - 1, self.n_leaves - 1, -1)]:
            start = starts[node]
            for child in self.children[node]:
                starts[child] = start
                start += sizes[child]
        return np.array(starts[:-1], dtype=np.int64)

    @functools.cached_property
    def leaf_order(self) -> Ints:
        return np.argsort(self._starts[: self.n_leaves])

    def leaves(self, node: int) -> Ints:
        return self.leaf_order[self._starts[node] : self._starts[node] + self.sizes[node]]

    def ancestors(self, node: int) -> list[int]:
        """From the node's parent up to its root."""
        line = []
        while (node := int(self.parents[node])) >= 0:
            line.append(node)
        return line

    def cluster_around(self, word: int, max_words: int) -> int:
        """The word's largest cluster of at most `max_words`, or else its smallest."""
        line = self.ancestors(word) or [word]
        return max((node for node in line if self.sizes[node] <= max_words), default=line[0])

    def leaf_cut(self) -> Ints:
        """Each word's smallest cluster."""
        return self._cut(np.ones(len(self.rounds), dtype=bool), outermost=False)

    def topmost_cut(self) -> Ints:
        """Each word's largest cluster."""
        return self._cut(np.ones(len(self.rounds), dtype=bool), outermost=True)

    def distance_cut(self, limit: float) -> Ints:
        """The largest clusters that were made at a distance of at most `limit`."""
        return self._cut(self.distances <= limit, outermost=True)

    def jaccard_cut(self, rows: Csr, nodes: int = JACCARD_NODES) -> Ints:
        """The merges whose words' original `rows` are most alike. Of nested ones, the outer."""
        starts, sizes = self._starts[self.n_leaves :], self.sizes[self.n_leaves :]
        runs = list(zip(starts.tolist(), (starts + sizes).tolist(), strict=True))
        means = np.array(
            _core.mean_jaccard(job("comparing rows"), pattern(rows[self.leaf_order]), runs)
        )
        chosen = np.zeros(len(runs), dtype=bool)
        chosen[np.argsort(-means, kind="stable")[:nodes]] = True
        return self._cut(chosen, outermost=True)

    def _cut(self, chosen: Flags, *, outermost: bool) -> Ints:
        parents, is_chosen = self.parents.tolist(), [False] * self.n_leaves + chosen.tolist()
        labels = [-1] * (len(parents) + 1)
        for node in reversed(range(len(parents))):
            above = labels[parents[node]]
            labels[node] = node if is_chosen[node] and not (outermost and above >= 0) else above
        found = np.array(labels[: self.n_leaves], dtype=np.int64)
        return np.where(found >= 0, found, np.arange(self.n_leaves))

    def heights(self) -> list[float]:
        """Distances where they never fall on the way up, as in average linkage; else rounds."""
        above = self.parents[self.n_leaves :] - self.n_leaves
        rising = (self.distances[above[above >= 0]] >= self.distances[above >= 0]).all()
        return [0.0] * self.n_leaves + (self.distances if rising else self.rounds).astype(
            float
        ).tolist()

    def to_linkage(self) -> Floats:
        """SciPy's linkage matrix. A wide merge becomes several; separate trees join at the top."""
        heights, sizes = self.heights(), self.sizes.tolist()
        heights.append(1.05 * max(heights) or 1.0)
        renamed = list(range(len(heights)))
        rows: list[tuple[int, int, float, int]] = []
        for node in sorted(range(self.n_leaves, len(heights)), key=heights.__getitem__):
            first, *others = self.children[node]
            renamed[node], size = renamed[first], sizes[first]
            for child in others:
                size += sizes[child]
                rows.append((renamed[node], renamed[child], heights[node], size))
                renamed[node] = self.n_leaves + len(rows) - 1
        return np.array(rows, dtype=np.float64).reshape(-1, 4)

    def to_newick(self, words: Sequence[str]) -> str:
        """One tree with branch lengths, whose root joins the separate trees."""
        heights = self.heights()
        heights.append(max(heights))
        parts: list[str] = []
        pending: list[int | str] = [";", -1]
        while pending:
            node = pending.pop()
            if isinstance(node, str):
                parts.append(node)
                continue
            length = f":{heights[self.parents[node]] - heights[node]:g}" if node >= 0 else ""
            if 0 <= node < self.n_leaves:
                parts.append("'" + words[node].replace("'", "''") + "'" + length)
            else:
                separated: list[int | str] = [
                    part for c in self.children[node] for part in (c, ",")
                ]
                pending += [")" + length, *reversed(separated[:-1]), "("]
        return "".join(parts)
