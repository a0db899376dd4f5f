"""Checks on where a command is to write, made before it does any work."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from wortfeld.base.errors import InputError

_OWN_HEADERS = (
    *("adjective\tnoun", "target\tfeature", "expression\tmodifier", "word\t", "word1\t"),
    *("document\twords", "left\tmatch", "item\tgroup"),
    *("noun\tclass\tadjective", "class\tsize", "expression\tgroup"),
)


class Output(click.Path):
    """A path that a command writes. `kind` is `table`, or one that `require_output` knows."""

    def __init__(self, kind: str) -> None:
        super().__init__(allow_dash=kind in ("table", "text"), readable=False)
        self.kind = kind

    def convert(self, value: Any, *where: Any) -> Any:
        if value == "-" and not self.allow_dash:
            self.fail("this cannot go to standard output; give it a name", *where)
        return super().convert(value, *where)


def require_safe(command: click.Command, options: Mapping[str, Any]) -> None:
    """Every output must be writable, and must not replace or become an input or another output."""
    from wortfeld.io.outputs import require_output
    from wortfeld.io.paths import real
    from wortfeld.io.tables.writing import writer_for

    read: list[Path] = []
    written: list[tuple[Path, Any]] = []
    for parameter in command.params:
        given = options.get(parameter.name or "", ())
        paths = (
            [Path(path) for path in ([given] if isinstance(given, str) else given)]
            if isinstance(parameter.type, click.Path)
            else []
        )
        if isinstance(parameter.type, Output):
            written += [(path, parameter.type.kind) for path in paths if str(path) != "-"]
        else:
            read += paths
    is_silent = "output" in options and options["output"] != "-" and not options.get("explain")
    if sys.stdout is None and not is_silent:
        raise InputError("standard output is closed, so the result would be lost")
    if len({real(path) for path, _ in written}) < len(written):
        raise InputError(f"two outputs are named {written[-1][0]}; give each its own name")
    for output, kind in written:
        for path in read:
            _require_apart(output, kind, path, options)
        require_output(output, "file" if kind in ("table", "text") else kind)
        if kind == "table":
            writer_for(output)


def _require_apart(output: Path, kind: str, path: Path, options: Mapping[str, Any]) -> None:
    from wortfeld.corpus.corpus import read_manifest
    from wortfeld.corpus.folders import is_folder
    from wortfeld.io.paths import is_index, real

    if path.is_file() and output.is_file() and output.samefile(path):
        raise InputError(f"{output} is an input, which this would overwrite; choose another name")
    if output.is_file() and is_index(path):
        entries = read_manifest(path).sources
        places = {place for entry in entries for place in entry.places or [entry.name]}
        if str(real(output)) in places or str(output) in places:
            raise InputError(f"{output} is a text of the index {path}; choose another name")
    is_inside = is_folder(path) and real(path) in real(output).parents
    # A folder's models and indexes are never read as part of it.
    if (
        is_inside
        and kind not in ("model", "index")
        and not (kind == "table" and _is_passed_over(output, path, options))
    ):
        raise InputError(f"{output} would be part of the input {path}; write to another folder")


def _is_passed_over(table: Path, folder: Path, options: Mapping[str, Any]) -> bool:
    """Whether the folder is a corpus, and the table replaces none of its files."""
    from wortfeld.corpus.reading import Reading
    from wortfeld.corpus.recognising import corpus_files
    from wortfeld.io.outputs import format_of

    if "format" in options or format_of(table) == ".json":
        return False
    files = corpus_files(folder, Reading(encoding=options.get("encoding")))
    if not table.exists():
        return next(files, None) is not None
    listed = list(files)
    return bool(listed) and not any(map(table.samefile, listed)) and _is_own_table(table)


def _is_own_table(path: Path) -> bool:
    from wortfeld.io.files import FileOptions, TextFile

    try:
        return (
            TextFile.at(path, FileOptions())
            .head()
            .replace(",", "\t")
            .replace('"', "")
            .startswith(_OWN_HEADERS)
        )
    except InputError:
        return False
