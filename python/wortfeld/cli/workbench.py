"""The commands that lead from a claim to its evidence."""

import json
from typing import Any

import click

import wortfeld
from wortfeld.cli import options as opt

_corpus = click.argument("corpus", type=opt.PATH)
_pos = click.option(
    "--pos",
    type=opt.choice("adjective", "noun", "verb", "other"),
    help="Take the word as this part of speech.",
)


@opt.command
@_corpus
@click.argument("query", nargs=-1, required=True)
@click.option("--limit", type=opt.NATURAL, help="Give a random sample of so many hits.")
@click.option(
    "--sort",
    type=opt.choice("corpus", "left", "match", "right"),
    help="Order the lines by a context, from the match outwards.  [default: corpus]",
)
@opt.flag("--as-written", help="Match these forms only, and no other inflections.")
@_pos
@click.option("--partner", metavar="WORD", help="Keep the word's pairs with this partner.")
@click.option("--sense", type=opt.POSITIVE, help="Keep an adjective's pairs in this sense.")
@click.option(
    "--class",
    "of_class",
    metavar="NAME",
    help="Keep the word's pairs in this class; with the query '*', find all its words.",
)
@opt.curation
@opt.table_output
@opt.seed
@opt.reading
def concordance(
    corpus: str, query: tuple[str, ...], output: str | None = None, **options: Any
) -> None:
    """List every hit of a word or phrase in its sentence.

    The columns are `left match right document`, and then the document's fields.
    Each word of the query matches as a lemma or a form, and * stands for any letters.

    \b
    Examples:
      wortfeld concordance corpus 'scharf*' --sort right
      wortfeld concordance corpus 'kalter Krieg' --where 'year>=2020' -o hits.xlsx
      wortfeld concordance corpus scharf --sense 2 --limit 20
    """
    table = wortfeld.concordance(corpus, " ".join(query), **options)
    table.write(output)
    opt.note(
        f"{len(table):,} of " * (len(table) < table.hits)
        + f"{table.hits:,} hit{'s' * (table.hits != 1)}"
    )


@opt.command
@_corpus
@click.argument("word")
@_pos
@opt.curation
@opt.flag("--json", "as_json", help="Print one JSON object.")
@opt.reading
def profile(corpus: str, word: str, as_json: bool = False, **options: Any) -> None:
    """Print a word's entry, with its senses, partners and examples.

    The first profile of an index computes what all later ones need.

    \b
    Examples:
      wortfeld profile corpus scharf
      wortfeld profile corpus Frau --where genre=novel --json
    """
    entry = wortfeld.profile(corpus, word, **options)
    click.echo(json.dumps(entry, ensure_ascii=False, indent=1) if as_json else str(entry))


def _figure(_context: click.Context, _option: click.Parameter, path: str | None) -> str | None:
    if path and not path.lower().endswith((".png", ".svg", ".pdf")):
        raise click.BadParameter("name a .png, .svg or .pdf file")
    return path


@opt.command
@_corpus
@click.option("--by", required=True, metavar="FIELD", help="Group the documents by this field.")
@opt.bin
@click.option("--word", help="Compare this word's partners.")
@_pos
@opt.flag(
    "--classes", help="Compare classes; with --word, a noun's attributes or an adjective's senses."
)
@opt.curation
@opt.table_output
@click.option(
    "--plot",
    type=opt.Output("file"),
    callback=_figure,
    help="Draw items across the groups, as .png, .svg or .pdf.",
)
@click.option(
    "--item",
    "items",
    multiple=True,
    help="Draw this item. May be repeated.  [default: the first five]",
)
@opt.reading
def compare(
    corpus: str,
    output: str | None = None,
    plot: str | None = None,
    items: tuple[str, ...] = (),
    **options: Any,
) -> None:
    """Find how groups or periods differ.

    Each group is set against the rest: `item group count per_million log_ratio low high q`.
    A log_ratio of 1 is twice as often. A q below 0.05 is a finding; it is tested by documents, and
    corrected for the number of tests.

    \b
    Examples:
      wortfeld compare speeches --by party --word Politik
      wortfeld compare speeches --by year --classes --plot years.png
      wortfeld compare novels --by year --bin 25 --word toll --classes
    """
    if items and not plot:
        raise click.UsageError("--item applies only to --plot")
    table = wortfeld.compare(corpus, **options)
    if plot:
        from wortfeld.io.figures import save

        save(table.plot(items), plot)
    table.write(output)


@opt.command
@_corpus
@click.option(
    "--curation",
    type=opt.Output("table"),
    help="Read your classes from this table, and save edits to it.  [default: CORPUS-curation.tsv]",
)
@click.option(
    "--port", type=click.IntRange(0, 65535), help="Listen on this port.  [default: a free one]"
)
@opt.flag("--no-browser", "browser", value=False, help="Only print the address.")
@opt.reading
def explore(corpus: str, **options: Any) -> None:
    """Look up, compare and correct in a browser.

    Only this computer can reach the page, and only by the address that is printed. Ctrl-C stops it.

    \b
    Example:
      wortfeld explore corpus --curation my-classes.tsv
    """
    wortfeld.explore(corpus, **options)


COMMANDS = [concordance, profile, compare, explore]
