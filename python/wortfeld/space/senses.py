"""A word's senses are the groups that its typical partners fall into, by their own vectors."""

from dataclasses import dataclass

import numpy as np

from wortfeld import _core
from wortfeld.base.arrays import Csr, Floats, Ints
from wortfeld.base.runtime import job
from wortfeld.numeric.sparse import pattern, renumbered


@dataclass(frozen=True)
class Grouping:
    """The core's `Senses` describes the fields."""

    typical: int = 200
    likeness: float = 0.85
    least_share: float = 0.03
    least_partners: int = 3

    def senses(self, associations: Csr, vectors: Floats) -> tuple[Ints, Ints, Floats]:
        """For each entry of words x partners: the nearest of its word's senses, the next nearest,
        and how much nearer the first is. A partner whose association is 0 shapes no sense.
        """
        used, columns = renumbered(associations.indices)
        offsets = pattern(associations)[0]
        # With the root, many partners outweigh one fixed phrase.
        weights = np.sqrt(associations.data, dtype=np.float32)
        partners = np.ascontiguousarray(vectors[used], dtype=np.float32)
        own = offsets, columns.astype(np.uint32), len(used)
        return _core.find_senses(job("finding senses"), own, weights, partners, self)
