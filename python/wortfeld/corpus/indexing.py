"""Building an index in shards, which survive an interruption and can be spread over machines."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wortfeld import _core
from wortfeld.corpus import formats
from wortfeld.corpus.corpus import Corpus, read_manifest
from wortfeld.corpus.inputs import Inputs, Source, gather, listed
from wortfeld.errors import InputError
from wortfeld.files import INDEX_MANIFEST, PARTIAL_INDEX_SUFFIX, is_index, scratch_path
from wortfeld.language import taggers
from wortfeld.language.spelling import Spelling
from wortfeld.runtime import distribute, job, log, worker_count
from wortfeld.saving import StrPath

_SHARD_BYTES = 128 << 20
_COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
_TYPICAL_COMPRESSION = 4
_NAMELESS = ("standard input", "texts")
_INDEX_FILES = {INDEX_MANIFEST, "tokens.u32", "types.tsv", "counts.u64", ".DS_Store"}


def index(
    inputs: Any, output: StrPath | None = None, *, add: bool = False, **reading: Any
) -> Corpus:
    """Index corpora into the folder `output`, or into a temporary one.

    With `add`, the index at `output` keeps what it has. An interrupted run resumes when repeated.
    """
    if output is not None:
        _restore(Path(output).resolve())
    if add and not (output and is_index(output)):
        raise InputError(f"{output} is not an index to add to; make it first, without --add")
    if add:
        inputs = [output, *listed(inputs)]
    given = gather(inputs, reading)
    names = [table.name for table in given.tables] + [s["file"]["name"] for s in given.ngrams]
    if names or given.counts:
        raise InputError(
            f"{names[0] if names else 'an input'} is a table, but running text is needed here; "
            "leave it out, by naming the other files or moving it"
        )
    return indexed(given) if output is None else _build(given, Path(output))


def indexed(given: Inputs) -> Corpus:
    """All the running text among the inputs, as one corpus."""
    if len(given.indexes) == 1 and not given.sources:
        only = given.indexes[0]
        return only if isinstance(only, Corpus) else Corpus(only)
    return _build(given, scratch_path())


def _build(given: Inputs, output: Path) -> Corpus:
    _require_replaceable(output)
    output = output.resolve()
    work = _work_folder(output)
    old = [path.absolute() for path in given.index_paths]
    sources = _new_sources(given.sources, old)
    settings = {**vars(given.spelling), "annotator": given.reading.annotator}
    shards = [(group, settings, work / _shard_name(group, settings)) for group in _groups(sources)]
    pending = [shard for shard in shards if not is_index(shard[2])]
    if len(pending) < len(shards):
        log.info("resuming: %d of %d shards are done", len(shards) - len(pending), len(shards))
    work.mkdir(exist_ok=True)
    try:
        labels = [f"indexing ({n} of {len(pending)})" for n in range(1, len(pending) + 1)]
        tasks = [(*shard, label) for shard, label in zip(pending, labels, strict=True)]
        for _ in distribute(_build_shard, tasks, "indexing"):
            pass
        parts = [folder for _, _, folder in shards]
        _refuse_repeats(old, parts)
        _install(parts[0] if len(parts) == 1 and not old else _merged(old + parts, work), output)
    except BaseException:
        if not any(map(is_index, work.iterdir())):
            shutil.rmtree(work, ignore_errors=True)
        raise
    shutil.rmtree(work, ignore_errors=True)
    corpus = Corpus(output)
    log.info("indexed %s", corpus)
    note_skipped(corpus.manifest["skipped_lines"])
    return corpus


def note_skipped(lines: int) -> None:
    if lines:
        log.warning("skipped %d bad line%s", lines, "s" * (lines > 1))


def _require_replaceable(output: Path) -> None:
    if not output.absolute().parent.is_dir():
        raise InputError(f"cannot write {output}: its folder does not exist; make it first")
    if not output.exists():
        return
    names = {child.name for child in output.iterdir()} if output.is_dir() else None
    if names is None or (names and not (is_index(output) and names <= _INDEX_FILES)):
        raise InputError(f"{output} exists and is not just a Wortfeld index; choose another name")


def _new_sources(sources: list[Source], indexes: Sequence[Path]) -> list[Source]:
    """Leaves out the files that one of the indexes has already."""
    if not indexes:
        return sources
    held = [source for path in indexes for source in read_manifest(path)["sources"]]
    known = {(_place(source), source["checksum"]) for source in held}
    places = {_place(source) for source in held if source["name"] not in _NAMELESS}
    namesakes = [source["file"] for source in sources if _place(source["file"]) in places]
    checksums = _core.checksums(job("comparing files"), json.dumps(namesakes))
    for file, checksum in zip(namesakes, checksums, strict=True):
        if (_place(file), checksum) not in known:
            raise InputError(
                f"{file['name']} has changed since it was indexed; build the index anew, "
                "or rename the file if it is another one"
            )
        log.info("%s is in the index already", file["name"])
    return [source for source in sources if _place(source["file"]) not in places]


def _place(file: dict[str, Any]) -> str:
    return os.path.realpath(file["name"])


def _refuse_repeats(old: Sequence[Path], shards: Sequence[Path]) -> None:
    """No text may come from two indexes, or from an index and a file."""
    known: dict[tuple[int, int], str] = {}
    for group in [*([path] for path in old), shards]:
        sources = [source for path in group for source in read_manifest(path)["sources"]]
        texts = {(s["checksum"], s["tokens"]): s["name"] for s in sources if s["tokens"] > 1}
        for text, name in texts.items():
            if text in known:
                raise InputError(f"{name} is in the index already, as {known[text]}; leave it out")
        known |= texts


def _groups(sources: list[Source]) -> list[list[Source]]:
    def text_bytes(source: Source) -> int:
        path = Path(source["file"]["path"])
        return path.stat().st_size * (
            _TYPICAL_COMPRESSION if path.suffix in _COMPRESSED_SUFFIXES else 1
        )

    sizes = list(map(text_bytes, sources))
    limit = (
        min(_SHARD_BYTES, sum(sizes) // (4 * worker_count())) if worker_count() else _SHARD_BYTES
    )
    groups: list[list[Source]] = []
    filled = 0
    for source, size in zip(sources, sizes, strict=True):
        if not groups or filled >= limit:
            groups.append([])
            filled = 0
        groups[-1].append(source)
        filled += size
    return groups


def _shard_name(sources: list[Source], settings: dict[str, Any]) -> str:
    """Changes with whatever would change the shard."""
    stats = [Path(source["file"]["path"]).stat() for source in sources]
    facts = [_core.VERSION, sources, settings, [(s.st_size, s.st_mtime_ns) for s in stats]]
    return "shard-" + hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16]


def prepared(
    sources: list[Source], annotator: str, spelling: Spelling
) -> tuple[str, _core.Annotator]:
    """The sources and annotator for the core, after any outside tagger has done its work."""
    if annotator != "fast":
        sources = [
            taggers.tagged(source, annotator, spelling)
            if source["format"] in formats.UNTAGGED
            else source
            for source in sources
        ]
    needs_tagger = any(s["format"] in formats.UNTAGGED or "ngrams" in s["format"] for s in sources)
    return json.dumps(sources), spelling.annotator(tagger=needs_tagger)


def _build_shard(task: tuple[list[Source], dict[str, Any], Path, str]) -> None:
    sources, settings, folder, label = task
    described, annotator = prepared(sources, settings["annotator"], Spelling.from_facts(settings))
    draft = folder.parent / f"draft-{uuid.uuid4().hex}" / "index"
    draft.mkdir(parents=True)
    try:
        _core.build_index(job(label), described, annotator, json.dumps(settings), draft)
        _sync(draft)
        # A worker that was given up for lost may have finished this shard meanwhile.
        if not is_index(folder):
            draft.rename(folder)
    finally:
        shutil.rmtree(draft.parent, ignore_errors=True)


def _merged(parts: list[Path], work: Path) -> Path:
    shutil.rmtree(merged := work / "merged", ignore_errors=True)
    merged.mkdir()
    try:
        _core.merge_indexes(job("merging shards"), parts, merged)
        _sync(merged)
    except BaseException:
        shutil.rmtree(merged)
        raise
    return merged


def _sync(folder: Path) -> None:
    for path in folder.iterdir():
        with path.open("r+b") as file:
            os.fsync(file.fileno())


def _work_folder(output: Path) -> Path:
    return output.with_name(output.name + PARTIAL_INDEX_SUFFIX)


def _install(finished: Path, output: Path) -> None:
    """A folder cannot replace another in one step, so the old one is set aside first."""
    shutil.rmtree(previous := _work_folder(output) / "previous", ignore_errors=True)
    try:
        if output.exists():
            output.rename(previous)
        finished.rename(output)
    finally:
        _restore(output)


def _restore(output: Path) -> None:
    """Puts back an index that was set aside for one that never took its place."""
    if not output.exists() and is_index(previous := _work_folder(output) / "previous"):
        previous.rename(output)
