"""From files, folders and archives to the sources that they hold."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from wortfeld.base.errors import InputError
from wortfeld.base.runtime import steps
from wortfeld.corpus import archives, folders
from wortfeld.corpus.formats import records
from wortfeld.corpus.formats.beginning import Beginning
from wortfeld.corpus.formats.lookalikes import LIST, TableError
from wortfeld.corpus.formats.registry import source_of
from wortfeld.corpus.reading import Reading
from wortfeld.corpus.sources import Source
from wortfeld.io.files import NoTextError, TextFile
from wortfeld.io.outputs import format_of
from wortfeld.languages.guessing import Vote

_TABLE_SUFFIXES = (".csv", ".xlsx", ".xlsm", ".xls", ".ods")


class Recogniser:
    """`vote` is told of the words of each corpus file, and `passed_over` names what is none."""

    def __init__(self, reading: Reading, vote: Vote) -> None:
        self.reading, self.vote = reading, vote
        self.passed_over: list[str] = []

    def beginning(self, file: TextFile) -> Beginning:
        return Beginning(file, self.reading, self.vote)

    def file(self, file: TextFile, depth: int = 0) -> list[Source]:
        if not archives.is_archive(file):
            return [source_of(self.beginning(file), self.reading.format)]
        if depth == archives.MAX_DEPTH:
            raise InputError(f"{file.name} exceeds the limit of {depth} nested archives; unpack it")
        return self.collection(archives.members(file), depth + 1)

    def collection(self, files: Sequence[TextFile], depth: int = 0) -> list[Source]:
        """Beside a corpus, a table is about that corpus or made from it, and is no part of it."""
        found: list[Source] = []
        refused: dict[str, InputError] = {}
        for file in steps(files, "looking at the files"):
            try:
                is_named_table = format_of(file.name) in _TABLE_SUFFIXES
                found += self.file(file, depth) if not is_named_table else self._table(file)
            except NoTextError as error:
                self.passed_over.append(str(error))
            except TableError as error:
                refused[file.name] = error
        if not (corpus := [source for source in found if source.format != "table"]):
            if refused:
                raise next(iter(refused.values()))
            return found
        tables = [*refused, *(source.file.name for source in found if source.format == "table")]
        self.passed_over += [f"{name} is a table" for name in tables]
        return corpus

    def _table(self, file: TextFile) -> list[Source]:
        """A file that is named like a table is no prose, whatever else it may be."""
        beginning = Beginning(file, self.reading, Vote(is_needed=False))
        try:
            source = source_of(beginning, self.reading.format)
        except InputError as error:
            if "head" in vars(beginning) and records.CSV.shows(beginning):
                raise
            raise TableError(str(error)) from None
        if source.format in ("text", "wrapped") and not self.reading.format:
            raise TableError.of(file.name, LIST)
        # Only now that it is known to be a corpus may it vote on the language.
        return [source] if source.format == "table" else self.file(file)


def corpus_files(folder: Path, reading: Reading) -> Iterator[Path]:
    """The files of a folder that hold text to be counted, as far as they can be read."""
    recogniser = Recogniser(reading, Vote(is_needed=False))
    for path in folders.walk(folder, set(), []):
        try:
            sources = recogniser.file(TextFile.raw(path))
        except InputError:
            continue
        if any(source.format != "table" for source in sources):
            yield path
