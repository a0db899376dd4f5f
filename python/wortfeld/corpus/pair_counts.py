"""Adjective-noun counts from any mix of inputs."""

import functools
import importlib
from typing import Any, Unpack

from wortfeld import _core
from wortfeld.base.errors import InputError, require_choice
from wortfeld.base.keywords import keywords
from wortfeld.base.options import refuse_idle
from wortfeld.base.runtime import beside, distribute, job, worker_count
from wortfeld.corpus.corpus import Corpus
from wortfeld.corpus.indexing import indexed, prepared
from wortfeld.corpus.inputs import Inputs, gather
from wortfeld.corpus.reading import Reading, ReadingKeywords
from wortfeld.corpus.sources import Source, note_skipped
from wortfeld.io import schemas
from wortfeld.languages.spelling import Spelling
from wortfeld.numeric.counts import Counts

RELATIONS = ("adjacent", "stacked", "amod")

_NO_PARSE = (
    "the relation amod needs a parse, and the input has none; "
    "give parsed CoNLL-U, or --annotator spacy:MODEL"
)


@keywords(Reading)
def pairs(
    inputs: Any,
    *,
    min_count: int = 0,
    relation: str = "adjacent",
    **reading: Unpack[ReadingKeywords],
) -> Counts:
    """Count adjective-noun pairs, and add up those of several inputs.

    `adjacent` takes the adjective right before a noun, as Petersen & Hellwig do; `stacked` also
    those before that one; `amod` follows a dependency parse.
    """
    given = gather(inputs, Reading(**reading))
    require_relation(given, relation)
    needs_index = given.indexes or given.reading.deduplicate or given.reading.revises_documents
    corpus = indexed(given) if needs_index else None
    counts = count_pairs(given, corpus, relation)
    return counts.thinned(min_count) if min_count else counts


def count_pairs(given: Inputs, corpus: Corpus | None, relation: str) -> Counts:
    """`corpus`, if there is one, stands for all the running text among the inputs."""
    parts = [] if corpus is None else [corpus.pairs(relation)]
    sources = given.sources if corpus is None else []
    shares = max(1, 2 * worker_count())
    # The views of a pair are spread over n-gram files, so those are counted together.
    groups = [sources[share::shares] for share in range(shares)] + [given.ngrams]
    tasks = [
        (group, given.reading.annotator, given.spelling, relation) for group in groups if group
    ]
    for counts, skipped in distribute(_count_files, tasks, "counting pairs"):
        parts.append(counts)
        note_skipped(skipped)
    if relation == "amod" and given.has_text and not any(part.matrix.nnz for part in parts):
        raise InputError(_NO_PARSE)
    tables = given.table_counts(schemas.PAIRS)
    return Counts.merge(parts + [_respelled(table, given.spelling) for table in tables])


def require_relation(given: Inputs, relation: str) -> None:
    """Fail now rather than after tagging."""
    require_choice("the relation", relation, RELATIONS)
    if not given.has_text:
        refuse_idle("running text", relation=relation != "adjacent")
    may_be_parsed = given.indexes or given.reading.annotator.startswith("spacy")
    if (
        relation == "amod"
        and given.sources
        and not may_be_parsed
        and not any(source.is_parsed for source in given.sources)
    ):
        raise InputError(_NO_PARSE)


def _count_files(task: tuple[list[Source], str, Spelling, str]) -> tuple[Counts, int]:
    sources, annotator, spelling, relation = task
    # Only the counts need NumPy, so it loads while the core reads.
    with beside(functools.partial(importlib.import_module, "numpy")):
        described, tagger = prepared(sources, annotator, spelling)
        lemmas, (adjectives, nouns, counts), skipped = _core.count_files(
            job("counting pairs"), described, tagger, relation
        )
    return Counts.from_codes((lemmas, adjectives), (lemmas, nouns), counts), skipped


def _respelled(counts: Counts, spelling: Spelling) -> Counts:
    entries = counts.matrix.tocoo()
    words = spelling.normalise(counts.rows + counts.columns)
    rows, columns = words[: len(counts.rows)], words[len(counts.rows) :]
    return Counts.from_codes((rows, entries.row), (columns, entries.col), entries.data)
