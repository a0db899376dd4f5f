"""Checks on where a command is to write, made before it does any work."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wortfeld.errors import InputError

_READ = ("items", "gold", "spellings", "table", "result", "against", "model", "test", "triples")
_WRITTEN = ("output", "distributions", "vectors")


def require_safe(options: Mapping[str, Any]) -> None:
    """No output may replace an input, or another output."""
    from wortfeld.saving import is_model, require_output

    read = [Path(path) for path in (*options.get("inputs", ()), *_given(options, _READ))]
    written = [Path(path) for path in _given(options, _WRITTEN) if path != "-"]
    if len({path.resolve() for path in written}) < len(written):
        raise InputError(f"two outputs are named {written[-1]}; give each its own name")
    for output in filter(Path.is_file, written):
        for path in read:
            if path.is_file() and output.samefile(path):
                raise InputError(
                    f"{output} is an input, which this would overwrite; choose another name"
                )
            if path.resolve() in output.resolve().parents and not is_model(output):
                raise InputError(f"{output} is part of the input {path}; write to another folder")
    if "vectors" in options:
        require_output(options["vectors"])


def require_table(output: str | None) -> None:
    from wortfeld.tables.writing import writer_for

    if output not in (None, "-"):
        writer_for(output)


def _given(options: Mapping[str, Any], names: tuple[str, ...]) -> list[str]:
    return [options[name] for name in names if name in options]
