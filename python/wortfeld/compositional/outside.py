"""What pretrained vectors say of some targets, and of the features around them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wortfeld.base.arrays import Floats
from wortfeld.compositional.comparison import Pairs
from wortfeld.numeric.vectors import evened, paired_dots, unit
from wortfeld.space.contexts import Target
from wortfeld.space.pretrained import Pretrained

_CENTRE_WORDS = 5000


@dataclass(frozen=True)
class Outside:
    """Unit vectors, and zeros for a word that has none."""

    targets: Floats
    features: Floats

    @classmethod
    def of(
        cls, source: Pretrained, targets: Sequence[Target], features: Sequence[str], lang: str
    ) -> "Outside":
        """The commonest features set the scale."""
        vectors = unit(source.vectors([*(target.text for target in targets), *features], lang))
        common = vectors[len(targets) :][:_CENTRE_WORDS]
        return cls(*np.split(evened(vectors, common[common.any(axis=1)]), [len(targets)]))

    def cosines(self, pairs: Pairs, expressions: Floats) -> Floats:
        """Of these vectors with the constituents'; NaN where either is missing."""
        cosines = paired_dots(expressions, pairs.first, self.targets, pairs.second)
        known, known_targets = (
            np.count_nonzero(own, axis=1) for own in (expressions, self.targets)
        )
        is_known = known[pairs.first] * known_targets[pairs.second] > 0
        return np.where(is_known, cosines, np.nan)
