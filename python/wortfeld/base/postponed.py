"""Modules that take long to load, and that a quick command may never come to."""

import importlib
from types import ModuleType
from typing import Any


class PostponedModule(ModuleType):
    """Stands in for a module until it is used. Python 3.11's `LazyLoader` is unsafe on threads."""

    def __getattr__(self, name: str) -> Any:
        return getattr(importlib.import_module(self.__name__), name)


sparse = PostponedModule("scipy.sparse")
