"""Adjective-noun counts from any mix of inputs."""

from typing import Any

from wortfeld import _core
from wortfeld.corpus.corpus import Corpus
from wortfeld.corpus.indexing import indexed, note_skipped, prepared
from wortfeld.corpus.inputs import Inputs, Source, gather
from wortfeld.counts import Counts
from wortfeld.errors import InputError, require_choice
from wortfeld.language.spelling import Spelling, language_of_words
from wortfeld.runtime import distribute, job, log, worker_count
from wortfeld.tables import schemas
from wortfeld.tables.reading import read_columns

RELATIONS = ("adjacent", "stacked", "amod")


def pairs(inputs: Any, *, min_count: int = 1, relation: str = "adjacent", **reading: Any) -> Counts:
    """Count adjective-noun pairs, and add up those of several inputs.

    `adjacent` takes the adjective right before a noun, as Petersen & Hellwig do; `stacked` also
    those before that one; `amod` follows a dependency parse.
    """
    given = gather(inputs, reading)
    corpus = indexed(given) if given.indexes else None
    return count_pairs(given, corpus, relation).thinned(min_count)


def count_pairs(given: Inputs, corpus: Corpus | None, relation: str) -> Counts:
    """`corpus`, if there is one, stands for all the running text among the inputs."""
    require_choice("the relation", relation, RELATIONS)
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
        raise InputError(
            "the relation amod needs a parse, and the input has none; "
            "give parsed CoNLL-U, or --annotator spacy:MODEL"
        )
    if given.sources and not any(part.matrix.nnz for part in parts):
        source = given.sources[0]
        kind = source["format"] if isinstance(source["format"], str) else "vertical"
        log.info(
            "no pairs in %s, read as %s (%s)", source["file"]["name"], kind, given.spelling.lang
        )
    for table in given.tables if parts else []:
        log.info("adding the counts of %s to those of the text", table.name)
    tables = table_counts(given, schemas.PAIRS)
    return Counts.merge(parts + [_respelled(table, given.spelling) for table in tables])


def table_counts(given: Inputs, schema: schemas.Schema) -> list[Counts]:
    """The tables among the inputs. Where there is nothing else, their words set the language."""
    first, second, count = schema.columns
    tables = list(given.counts)
    for file in given.tables:
        if schema is schemas.PAIRS and file.head().startswith("target\tfeature\t"):
            raise InputError(
                f"{file.name} holds co-occurrences, and adjective-noun pairs are needed"
            )
        table = read_columns(file, schema, given.reading.columns)
        values = table.numbers(count, "count" if schema is schemas.PAIRS else "weight")
        tables.append(Counts.from_codes(table.words(first), table.words(second), values))
    if tables and not given.knows_language:
        words = (word.partition("/")[0] for word in tables[0].columns)
        given.spelling = given.reading.spelling(language_of_words(words))
    return tables


def _count_files(task: tuple[list[Source], str, Spelling, str]) -> tuple[Counts, int]:
    sources, annotator, spelling, relation = task
    described, tagger = prepared(sources, annotator, spelling)
    lemmas, (adjectives, nouns, counts), skipped = _core.count_files(
        job("counting pairs"), described, tagger, relation
    )
    return Counts.from_codes((lemmas, adjectives), (lemmas, nouns), counts), skipped


def _respelled(counts: Counts, spelling: Spelling) -> Counts:
    entries = counts.matrix.tocoo()
    rows, columns = spelling.normalise(counts.rows), spelling.normalise(counts.columns)
    return Counts.from_codes((rows, entries.row), (columns, entries.col), entries.data)
