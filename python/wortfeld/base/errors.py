"""The exceptions that Wortfeld raises on purpose."""

import difflib
import importlib
from collections.abc import Collection, Iterable
from types import ModuleType


class WortfeldError(Exception):
    """Something that the user can mend. The message names the cause and the remedy."""


class InputError(WortfeldError, ValueError):
    """A file, matrix or setting is unusable."""


class UnknownWordError(InputError):
    """A word was asked for that the model or corpus does not hold."""

    def __init__(self, word: str, known: Iterable[str] = (), where: str = "the model") -> None:
        super().__init__(word, (), where)
        self.word, self.where = word, where
        self.suggestions = difflib.get_close_matches(word, sorted(set(known)), n=3, cutoff=0.7)

    def __str__(self) -> str:
        hint = f"; did you mean {' or '.join(self.suggestions)}?" if self.suggestions else ""
        return f"{self.word} is not in {self.where}{hint}"


class MissingExtraError(WortfeldError, ImportError):
    """An optional dependency is not installed."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"this needs {module}, of the extra '{extra}'; "
            f'in Wortfeld\'s source folder, run: pip install ".[{extra}]"'
        ) from error


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
