"""Building an index in shards, which survive an interruption and can be spread over machines."""

import hashlib
import itertools
import json
import logging
import os
import shutil
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any, Unpack

from wortfeld import _core
from wortfeld.base.errors import InputError
from wortfeld.base.keywords import keywords
from wortfeld.base.options import refuse_idle
from wortfeld.base.runtime import distribute, job, log, worker_count
from wortfeld.corpus import held, taggers
from wortfeld.corpus.conditions import chosen
from wortfeld.corpus.corpus import Corpus, read_manifest, set_aside_open
from wortfeld.corpus.documents import add_fields, as_table
from wortfeld.corpus.inputs import Inputs, gather, listed
from wortfeld.corpus.reading import Reading, TextKeywords
from wortfeld.corpus.sources import Source, note_skipped
from wortfeld.io.outputs import locked, require_output, write_pieces
from wortfeld.io.paths import PARTIAL_INDEX_SUFFIX, StrPath, is_index, real, scratch_path
from wortfeld.io.tables.table import Table
from wortfeld.languages.spelling import Spelling

_SHARD_BYTES = 512 << 20
_COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
_TYPICAL_COMPRESSION = 4
_REPORTED_RESPELLINGS = 12


@keywords(Reading)
def index(
    inputs: Any,
    output: StrPath | None = None,
    *,
    add: bool = False,
    replace: bool = False,
    **reading: Unpack[TextKeywords],
) -> Corpus:
    """Index corpora into the folder `output`, or into a temporary one.

    With `add`, an index at `output` keeps what it has; only with `replace` may it lose any of its
    files. An interrupted run resumes when repeated.
    """
    if add or output is None:
        refuse_idle("an index that is built anew in a folder", replace=replace)
    options = Reading(**reading)
    if output is None:
        refuse_idle("an index in a folder", add=add)
        return indexed(running_text(inputs, options))
    require_output(output, "index")
    with locked(folder := real(output)):
        _restore(folder)
        if add and not is_index(folder):
            raise InputError(f"{output} is not an index to add to; make it first, without --add")
        given = running_text([output, *listed(inputs)] if add else inputs, options)
        return _build(given, folder, add=add, replace=replace)


@keywords(Reading)
def documents(inputs: Any, **reading: Unpack[TextKeywords]) -> Table:
    """A row for each document: `document words`, then the fields that `where` can choose by."""
    given = running_text(inputs, Reading(**reading))
    if len(given.indexes) > 1 or given.sources or given.reading.deduplicate:
        return indexed(given).documents()
    # Nothing is counted, so no index of the chosen ones is needed.
    found = Corpus(given.index_paths[0]).document_list()
    if given.metadata is not None:
        add_fields(found, given.metadata)
    is_chosen = chosen(as_table(found), given.reading.conditions)
    return as_table(list(itertools.compress(found, is_chosen)))


@keywords(Reading)
def annotate(
    inputs: Any, output: StrPath | None = None, **reading: Unpack[TextKeywords]
) -> str | None:
    """What is counted, as CoNLL-U: into the file `output`, or else as a string.

    The file can be corrected and given as an input again. `-` is standard output.
    """
    if output is not None and str(output) != "-":
        require_output(output)
    pieces = indexed(running_text(inputs, Reading(**reading))).conllu()
    if output is None:
        return "".join(pieces)
    write_pieces(output, map(str.encode, pieces))
    return None


def running_text(inputs: Any, reading: Reading) -> Inputs:
    given = gather(inputs, reading)
    names = [table.name for table in given.tables] + [s.file.name for s in given.ngrams]
    if names or given.counts:
        raise InputError(
            f"{names[0] if names else 'an input'} is a table, but running text is needed here; "
            "leave it out, by naming the other files or moving it"
        )
    return given


def indexed(given: Inputs) -> Corpus:
    """All the running text among the inputs, as one corpus."""
    if given.is_one_index:
        return only if isinstance(only := given.indexes[0], Corpus) else Corpus(only)
    return _build(given, scratch_path())


def _build(given: Inputs, output: Path, *, add: bool = False, replace: bool = False) -> Corpus:
    sources = [held.placed(source, output) for source in given.sources]
    if is_index(output) and not (add or replace):
        held.require_nothing_lost(output, given, sources)
    work = _work_folder(output)
    old = [path.absolute() for path in given.index_paths]
    sources = held.new_sources(sources, old) if old else sources
    # An index without the setting `lemmas` predates the present lemmatiser.
    is_dated = any("lemmas" not in read_manifest(path).settings for path in old)
    if is_dated and any(source.needs_tagger for source in sources):
        log.warning("an earlier release lemmatised the index; for one lemma a word, build it anew")
    settings = {**vars(given.spelling), "annotator": given.reading.annotator}
    deduplicate = given.reading.deduplicate or (
        bool(old) and read_manifest(old[0]).settings.get("deduplicate", False)
    )
    shards = [(group, settings, work / _shard_name(group, settings)) for group in _groups(sources)]
    pending = [shard for shard in shards if not _is_done(shard[2])]
    if len(pending) < len(shards):
        log.info("resuming: %d of %d shards are done", len(shards) - len(pending), len(shards))
    work.mkdir(exist_ok=True)
    try:
        for _ in distribute(_build_shard, pending, "indexing"):
            pass
        parts = [folder for _, _, folder in shards]
        held.refuse_repeats(old, parts)
        partial = held.held_in_part(old) if len(old + parts) > 1 else set()
        is_revised = given.reading.revises_documents or bool(partial)
        is_copied = deduplicate or is_revised
        whole = old[0] if len(old) == 1 and not parts and is_copied else _merged(old + parts, work)
        if is_revised:
            whole = _revised(whole, given, old[0] if add else None, partial, work)
        _install(_deduplicated(whole, work) if deduplicate else whole, output)
    except BaseException:
        if not any(map(is_index, work.iterdir())):
            shutil.rmtree(work, ignore_errors=True)
        raise
    shutil.rmtree(work, ignore_errors=True)
    corpus = Corpus(output)
    if sources:
        _report(corpus, has_repeats=not deduplicate)
    else:
        log.info("the corpus has %s", corpus)
    return corpus


def _report(corpus: Corpus, *, has_repeats: bool) -> None:
    note_skipped(corpus.manifest.skipped_lines)
    if not log.isEnabledFor(logging.INFO):
        return
    log.info("indexed %s", corpus)
    if changes := corpus.respellings()[:_REPORTED_RESPELLINGS]:
        listed = ", ".join(f"{old} → {new} ({count:,})" for old, new, count in changes)
        log.info("respelled most often: %s", listed)
    if has_repeats and (repeated := corpus.repeated_words()):
        log.info(
            "%.3g%% of the words (%s) are in repeated paragraphs; --deduplicate drops them",
            100 * repeated / corpus.n_words,
            f"{repeated:,}",
        )


def _groups(sources: list[Source]) -> list[list[Source]]:
    def text_bytes(source: Source) -> int:
        is_compressed = source.file.name.endswith(_COMPRESSED_SUFFIXES)
        return source.file.size * (_TYPICAL_COMPRESSION if is_compressed else 1)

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
    files = [
        # What was unpacked or converted has another path in every run.
        {
            **s.for_core(),
            "file": [
                s.file.name,
                s.places,
                s.file.stamp or s.file.path,
                s.file.encoding,
                s.file.conversion,
                s.head_hash,
            ],
        }
        for s in sources
    ]
    facts = [_core.VERSION, files, settings]
    return "shard-" + hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16]


def prepared(
    sources: list[Source], annotator: str, spelling: Spelling
) -> tuple[list[dict[str, Any]], _core.Annotator]:
    """The sources and annotator for the core, after any outside tagger has done its work."""
    if annotator != "fast":
        sources = [
            taggers.tagged(s, annotator, spelling) if s.needs_tagger and s.format != "ngrams" else s
            for s in sources
        ]
    tagger = spelling.annotator(tagger=any(s.needs_tagger for s in sources), vocabulary=True)
    return [source.for_core() for source in sources], tagger


def _build_shard(task: tuple[list[Source], dict[str, Any], Path]) -> None:
    sources, settings, folder = task
    described, annotator = prepared(sources, settings["annotator"], Spelling.from_facts(settings))
    draft = folder.parent / f"draft-{uuid.uuid4().hex}" / "index"
    draft.mkdir(parents=True)
    try:
        _core.build_shard(job("indexing"), described, annotator, settings, draft)
        # A worker that was given up for lost may have finished this shard meanwhile.
        if not is_index(folder):
            draft.rename(folder)
    finally:
        shutil.rmtree(draft.parent, ignore_errors=True)


def _is_done(shard: Path) -> bool:
    """Shards are not synced, so one that a power cut has damaged is cleared away."""
    if shard.exists() and not _core.is_sound_shard(job("checking shards"), shard):
        shutil.rmtree(shard)
    return shard.exists()


def _merged(parts: list[Path], work: Path) -> Path:
    return _made(
        work / "merged", lambda to: _core.merge_indexes(job("writing the index"), parts, to)
    )


def _revised(
    whole: Path, given: Inputs, added_to: Path | None, partial: set[int], work: Path
) -> Path:
    """With the user's fields, and just the chosen documents and those that are added to.

    Parts of one file may overlap, and a document that several of them have is kept once.
    """
    found = Corpus(whole).document_list()
    if given.metadata is not None:
        add_fields(found, given.metadata)
    safe = {d.identity for d in Corpus(added_to).document_list()} if added_to else set()
    fits = chosen(as_table(found), given.reading.conditions)
    kept, seen = [], set()
    for number, document in enumerate(found):
        is_repeat = document.file_checksum in partial and document.identity in seen
        if (fits[number] or document.identity in safe) and not is_repeat:
            kept.append((number, list(document.fields.items())))
            seen.add(document.identity)
    if given.reading.where:
        log.info("%s of %s documents are chosen", f"{len(kept):,}", f"{len(found):,}")
    return _made(
        work / "chosen",
        lambda to: _core.select_documents(job("choosing documents"), whole, kept, to),
    )


def _deduplicated(whole: Path, work: Path) -> Path:
    label = "dropping repeated paragraphs"
    return _made(work / "deduplicated", lambda to: _core.deduplicate_index(job(label), whole, to))


def _made(folder: Path, fill: Callable[[Path], None]) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    try:
        fill(folder)
        _sync(folder)
    except BaseException:
        shutil.rmtree(folder)
        raise
    return folder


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
            _move_away(output, previous)
        finished.rename(output)
    finally:
        _restore(output)


def _move_away(index: Path, to: Path) -> None:
    """Windows does not rename a folder of which a file is mapped."""
    try:
        index.rename(to)
    except PermissionError:
        set_aside_open(index)
        try:
            index.rename(to)
        except PermissionError:
            raise InputError(
                f"{index.name} is open in another program; close that, and repeat the command"
            ) from None


def _restore(output: Path) -> None:
    """Puts back an index that was set aside for one that never took its place."""
    if not output.exists() and is_index(previous := _work_folder(output) / "previous"):
        previous.rename(output)
