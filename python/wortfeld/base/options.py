"""Options: their way into the dataclasses that hold them, and the refusal of idle ones."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import MISSING, fields
from numbers import Integral
from typing import Any, TypeVar

from wortfeld.base.errors import InputError

Settings = TypeVar("Settings")

_typed: ContextVar[frozenset[str]] = ContextVar("typed", default=frozenset())


def made_of(kind: type[Settings], options: Mapping[str, Any], **own: Any) -> Settings:
    """A dataclass, from those of `options` that are its fields."""
    given = {field.name: options[field.name] for field in fields(kind) if field.name in options}  # type: ignore[arg-type]
    return kind(**given, **own)


def require_whole(**values: Any) -> None:
    """Each is `None`, or a number that the core can take as a count or a seed."""
    for name, value in values.items():
        if value is not None and not (isinstance(value, Integral) and 0 <= int(value) < 2**32):
            raise InputError(f"{name} must be a whole number from 0 to {2**32 - 1}, not {value!r}")


def refuse_idle(scope: str, **is_set: bool) -> None:
    """Refuses options that apply only to `scope`. It is called where that is not at hand.

    An option is set if it departs from its default, or if it was typed on the command line.
    """
    for name, departs in is_set.items():
        if departs or name in _typed.get():
            raise InputError(
                f"--{name.replace('_', '-')} applies only to {scope}, "
                "and would do nothing here; drop it"
            )


def departures(settings: Any, *names: str) -> dict[str, bool]:
    """For these fields of a dataclass, whether each departs from its default."""
    defaults = {field.name: field.default for field in fields(settings)}
    return {name: _departs(getattr(settings, name), defaults[name]) for name in names}


def _departs(own: Any, usual: Any) -> bool:
    if usual is None:
        return own is not None
    return bool(own) if usual in (MISSING, ()) else own != usual


@contextmanager
def typed(names: Iterable[str]) -> Iterator[None]:
    """Within the block, these options count as set whatever their values."""
    token = _typed.set(frozenset(names))
    try:
        yield
    finally:
        _typed.reset(token)


def on_own_behalf() -> AbstractContextManager[None]:
    """For calls that Wortfeld makes itself, and that a user's typed options were not meant for."""
    return typed(())
