"""Which of the files at hand an index holds already."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath

from wortfeld import _core
from wortfeld.base.errors import InputError
from wortfeld.base.runtime import log
from wortfeld.corpus.corpus import Corpus, read_manifest
from wortfeld.corpus.inputs import Inputs, checksums
from wortfeld.corpus.sources import Source
from wortfeld.io.paths import printable, real


def placed(source: Source, index: Path) -> Source:
    """With its path, and with that from the index, which holds when both are moved together."""
    if source.file.origin is None:
        return source
    places = [place := printable(real(source.file.origin))]
    with suppress(ValueError):  # Windows has no path from one drive to another.
        places.append(printable(os.path.relpath(place, index.parent)))
    return replace(source, places=tuple(places))


def new_sources(sources: Sequence[Source], indexes: Sequence[Path]) -> list[Source]:
    """Leaves out the files that one of the indexes has whole, and refuses one that has changed."""
    held = _Held([entry for path in indexes for entry in read_manifest(path).sources])
    names = {PurePath(entry.name).name for entry in held.entries}
    doubtful = [s for s in sources if held.at(s) or PurePath(s.file.name).name in names]
    texts = {(PurePath(entry.name).name, entry.checksum) for entry in held.entries}
    whole = {entry.checksum for entry in held.entries if not entry.is_partial}
    known = set()
    for source, checksum in zip(doubtful, checksums([s.file for s in doubtful]), strict=True):
        earlier = [entry.checksum for entry in held.at(source)]
        if checksum in earlier or (PurePath(source.file.name).name, checksum) in texts:
            if checksum in whole:
                log.info("%s is in the index already", source.file.name)
                known.add(source.file)
        elif earlier:
            raise InputError(
                f"{source.file.name} has changed since it was indexed; build the index anew, "
                "or rename the file if it is another one"
            )
    return [source for source in sources if source.file not in known]


def require_nothing_lost(index: Path, given: Inputs, sources: Sequence[Source]) -> None:
    """An index is replaced only by one of the same files, in whatever state, or of more."""
    try:
        held = _Held(read_manifest(index).sources)
    except InputError as error:
        if ": this index is damaged (" in str(error):
            return
        raise InputError(f"{error}, or give --replace") from None
    kept = {id(entry) for source in sources for entry in held.at(source)}
    taken_whole = [] if given.reading.where else given.index_paths
    texts = {e.checksum for path in taken_whole for e in read_manifest(path).sources}
    if partial := held_in_part(taken_whole):
        taken = {d.identity for path in taken_whole for d in Corpus(path).document_list()}
        dropped = (d for d in Corpus(index).document_list() if d.identity not in taken)
        texts -= partial & {document.file_checksum for document in dropped}
    lost = [e for e in held.entries if id(e) not in kept and e.checksum not in texts]
    sizes = {entry.bytes for entry in lost}
    moved = set(checksums([s.file for s in sources if s.file.size in sizes]))
    if lost := [entry for entry in lost if entry.checksum not in moved]:
        others = f" and {len(lost) - 1:,} more" * (len(lost) > 1)
        raise InputError(
            f"the index {index.name} holds {lost[0].name}{others}, which this would drop; "
            "give --add to keep what it has, or --replace to start anew"
        )


def held_in_part(indexes: Sequence[Path]) -> set[int]:
    """The checksums of the files of which an index has only some documents."""
    return {e.checksum for path in indexes for e in read_manifest(path).sources if e.is_partial}


def refuse_repeats(indexes: Sequence[Path], shards: Sequence[Path]) -> None:
    """No whole file may come from two indexes, or from an index and a file."""
    # A file is known by its checksum with its tokens, which compression leaves alone, or with its
    # bytes, which deduplication leaves alone. The bytes are negated to keep the two apart.
    known: dict[tuple[int, int], str] = {}
    partial = held_in_part(indexes)
    for group in [*([path] for path in indexes), shards]:
        entries = [entry for path in group for entry in read_manifest(path).sources]
        texts = {
            (e.checksum, n): e.name
            for e in entries
            for n in (e.tokens, -e.bytes)
            if e.tokens > 1 and e.checksum not in partial
        }
        for text, name in texts.items():
            if text in known:
                raise InputError(f"{name} is in the index already, as {known[text]}; leave it out")
        known |= texts


class _Held:
    def __init__(self, entries: Sequence[_core.SourceEntry]) -> None:
        self.entries = entries
        self._at: dict[str, list[_core.SourceEntry]] = {}
        self._ending_in: dict[tuple[str, ...], list[_core.SourceEntry]] = {}
        for entry in entries:
            for place in entry.places:
                self._at.setdefault(place, []).append(entry)
            if not entry.places:
                parts = tuple(part for part in PurePath(entry.name).parts if part != "..")
                self._ending_in.setdefault(parts, []).append(entry)

    def at(self, source: Source) -> list[_core.SourceEntry]:
        """What was in this file's place. An index of 0.2.0 knows only how the path ended."""
        parts = PurePath(source.file.origin or "").parts
        endings = (self._ending_in.get(parts[start:], []) for start in range(len(parts)))
        exact = (self._at.get(place, []) for place in source.places)
        return [entry for found in (*exact, *endings) for entry in found]
