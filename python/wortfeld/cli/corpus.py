"""The commands that read and count."""

from typing import Any

import click

import wortfeld
from wortfeld.cli import options as opt
from wortfeld.cli.compositional import counting


@opt.command
@opt.inputs
@click.option(
    "-o",
    "--output",
    required=True,
    type=opt.Output("index"),
    metavar="CORPUS",
    help="Save the index as this folder.",
)
@opt.flag("--add", help="Add the input to the index that is already there.")
@opt.flag("--replace", help="Replace the index that is there, though it holds other files.")
@opt.reading
def index(inputs: tuple[str, ...], output: str, **options: Any) -> None:
    """Tag a corpus once, so that later commands take seconds.

    An interrupted run resumes when you repeat it.

    \b
    Examples:
      wortfeld index novels/ dewiki.xml.bz2 -o corpus
      wortfeld index more.conllu -o corpus --add
    """
    wortfeld.index(inputs, output, **options)


@opt.command
@opt.inputs
@opt.table_output
@opt.reading
def documents(inputs: tuple[str, ...], output: str | None = None, **options: Any) -> None:
    """List a corpus's documents, with their fields.

    The columns are `document words`, and then the fields that --where can choose by.

    \b
    Examples:
      wortfeld documents corpus
      wortfeld documents speeches.jsonl --where 'party=SPD' --where 'year>=2020'
    """
    wortfeld.documents(inputs, **options).write(output)


@opt.command
@opt.inputs
@click.option(
    "-o",
    "--output",
    type=opt.Output("text"),
    help="Write to this file.  [default: standard output]",
)
@opt.reading
def annotate(inputs: tuple[str, ...], output: str = "-", **options: Any) -> None:
    """Write the lemmas and tags as CoNLL-U, to check or correct them.

    \b
    Examples:
      wortfeld annotate novel.txt -o novel.conllu
      wortfeld annotate corpus --where 'year>=2020' | less
    """
    wortfeld.annotate(inputs, output, **options)


@opt.command
@opt.inputs
@opt.table_output
@click.option("--min-count", type=opt.NATURAL, help="Drop rarer pairs.  [default: keep all]")
@opt.pair_reading
@opt.reading
def pairs(inputs: tuple[str, ...], output: str | None = None, **options: Any) -> None:
    """Count adjective-noun pairs.

    The columns are `adjective noun count log_dice`.

    \b
    Examples:
      wortfeld pairs corpus/ --min-count 5 -o pairs.tsv
      wortfeld pairs googlebooks-ger-*.gz --years 1950-2000
    """
    counts = wortfeld.pairs(inputs, **options)
    opt.note(counts)
    counts.write(output)


@opt.command
@opt.inputs
@click.option("--items", type=opt.PATH, help="Count just these expressions and their constituents.")
@opt.table_output
@counting
@opt.reading
def cooccurrences(inputs: tuple[str, ...], output: str | None = None, **options: Any) -> None:
    """Count the words around each word.

    The table `target feature count` can stand in for the corpus in `compositionality`, `similar`
    and `senses`.

    \b
    Example:
      wortfeld cooccurrences corpus --items compounds.txt --window 5 -o counts.tsv.gz
    """
    wortfeld.write_cooccurrences(inputs, output, **options)


COMMANDS = [index, documents, annotate, pairs, cooccurrences]
