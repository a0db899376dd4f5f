"""What all the estimators share."""

from contextlib import AbstractContextManager
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from wortfeld.base.arrays import Csr
from wortfeld.base.runtime import config, thread_count
from wortfeld.numeric.sparse import canonical, require_well_formed


class CountEstimator(BaseEstimator):
    """Takes non-negative matrices. `n_jobs=None` uses all cores, as threads change no result."""

    n_jobs: int | None

    def _checked(self, X: Any, *, fitting: bool) -> Csr:
        if not fitting:
            check_is_fitted(self)
        require_well_formed(X)
        X = validate_data(
            self, X, accept_sparse="csr", dtype=[np.float64, np.float32], reset=fitting
        )
        check_non_negative(X, type(self).__name__)
        return canonical(X)

    def _threads(self) -> AbstractContextManager[None]:
        if self.n_jobs is not None and self.n_jobs < 0:
            return config(threads=max(1, thread_count() + 1 + self.n_jobs))
        return config(threads=self.n_jobs)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = True
        return tags


def seed_from(random_state: Any) -> int:
    """An integer is the seed itself, so that it means the same as `--seed`."""
    if isinstance(random_state, int | np.integer):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31))
