"""Modules that take long to load, and that a quick command may never come to."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING, Any

__all__ = ["PostponedModule", "np", "sparse"]


class PostponedModule(ModuleType):
    """Stands in for a module until it is used. Python 3.11's `LazyLoader` is unsafe on threads."""

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, value := getattr(importlib.import_module(self.__name__), name))
        return value


sparse = PostponedModule("scipy.sparse")
if TYPE_CHECKING:
    import numpy as np
else:
    np = PostponedModule("numpy")
