"""An experiment's folder, with the finished steps that a repeated run need not do again."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from wortfeld import _core
from wortfeld.base.errors import InputError
from wortfeld.base.options import on_own_behalf
from wortfeld.base.runtime import distribute, log
from wortfeld.corpus.corpus import Corpus, read_manifest
from wortfeld.corpus.indexing import index, indexed
from wortfeld.corpus.inputs import Inputs
from wortfeld.io.figures import save as save_figure
from wortfeld.io.outputs import require_output, write_text
from wortfeld.io.paths import StrPath, is_index
from wortfeld.io.tables.table import Table

_STEPS_FOLDER = ".wortfeld-steps"


class Workspace:
    def __init__(self, folder: StrPath) -> None:
        require_output(folder, "folder")
        self.folder = Path(folder).absolute()
        self._steps = self.folder / _STEPS_FOLDER
        if self.folder.exists() and not self._steps.is_dir() and any(self.folder.iterdir()):
            raise InputError(f"{folder} holds other files; name a new or empty folder")
        self._steps.mkdir(parents=True, exist_ok=True)

    def step(self, *facts: Any) -> Path:
        """Where the result of the step with these facts belongs."""
        text = json.dumps([_core.VERSION, facts], sort_keys=True, default=str)
        return self._steps / hashlib.sha256(text.encode()).hexdigest()[:20]

    def corpus(self, given: Inputs) -> Corpus | None:
        """The running text among the inputs, indexed at most once."""
        if not given.has_text or given.is_one_index:
            return indexed(given) if given.indexes else None
        path = self.step("index", fingerprint(given))
        return Corpus(path) if is_index(path) else index(given.only_text(), path)

    def results(
        self, function: Callable[[Any], Any], tasks: Mapping[Path, Any], label: str
    ) -> list[Any]:
        """The JSON results of `function` for each step's task. Only missing ones are computed."""
        missing = [path for path in tasks if not path.exists()]
        if len(missing) < len(tasks):
            log.info("resuming: %d of %d steps are done", len(tasks) - len(missing), len(tasks))
        # A step has settings of its own, whatever the command's options are called.
        with on_own_behalf():
            results = distribute(function, [tasks[path] for path in missing], label)
            for path, result in zip(missing, results, strict=True):
                write_text(path, json.dumps(result))
        return [json.loads(path.read_text(encoding="utf-8")) for path in tasks]

    def save(self, tables: Mapping[str, Table], figures: Mapping[str, Any]) -> None:
        for name, table in tables.items():
            table.write(self.folder / f"{name}.tsv")
        for name, figure in figures.items():
            save_figure(figure, self.folder / f"{name}.png")


def fingerprint(given: Inputs) -> Sequence[Any]:
    """Changes when the input or the way it is read does."""
    files = [source.file for source in given.sources + given.ngrams] + given.tables
    # What was unpacked or converted has another path in every run.
    stats: list[Any] = [(file.name, file.origin, file.stamp or file.path) for file in files]
    stats += [(str(path), read_manifest(path).fingerprint) for path in given.index_paths]
    counts = [hashlib.sha256(repr(c.table().columns).encode()).hexdigest() for c in given.counts]
    return [
        stats,
        counts,
        given.metadata and given.metadata.columns,
        repr(given.reading),
        vars(given.spelling),
    ]
