"""The types of arrays. Only a type checker loads NumPy for them."""

from typing import TYPE_CHECKING, Any, TypeAlias

Csr: TypeAlias = Any
"""A `scipy.sparse.csr_array`."""

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Array: TypeAlias = NDArray[Any]
    Flags: TypeAlias = NDArray[np.bool_]
    Floats: TypeAlias = NDArray[np.floating[Any]]
    Ints: TypeAlias = NDArray[np.integer[Any]]
else:
    Array = Flags = Floats = Ints = Any
