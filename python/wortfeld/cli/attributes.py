"""The commands for attribute classes."""

import json
from typing import Any

import click

import wortfeld
from wortfeld.cli import options as opt

_FOR_TABLES = ("encoding", "columns", "sheet", "decimal")
_FOR_NOUNS = ("of_class", "limit", "values")

_model = opt.group(click.argument("model", metavar="CORPUS|MODEL", type=opt.PATH), opt.where)
_vectors = click.option(
    "--vectors", type=opt.Output("file"), help="Also write the vectors, as word2vec text."
)
thinning = opt.group(
    click.option(
        "--min-count", type=opt.NATURAL, help="Drop rarer pairs.  [default: by the input's size]"
    ),
    click.option(
        "--min-partners",
        type=opt.NATURAL,
        help="Drop words with fewer partners.  [default: by the input's size]",
    ),
)


def _opened(model: str, options: dict[str, Any], *, has_items: bool = False) -> "wortfeld.Model":
    """Takes the options that choose the model out of the others."""
    from wortfeld.io.paths import is_index, is_model

    own: dict[str, Any] = {
        name: options.pop(name) for name in ("curation", "where") if name in options
    }
    if not has_items:
        own |= {name: options.pop(name) for name in _FOR_TABLES if name in options}
    elif "encoding" in options and ("curation" in own or not (is_model(model) or is_index(model))):
        own["encoding"] = options["encoding"]
    return wortfeld.model_of(model, **own)


@opt.command
@opt.inputs
@click.option(
    "-o",
    "--output",
    required=True,
    type=opt.Output("model"),
    metavar="MODEL",
    help="Save the model in this file.",
)
@click.option(
    "--method",
    type=opt.choice("weighted", "bin", "lda"),
    help="Use Wortfeld's own method, or one of the paper's two.  [default: weighted]",
)
@thinning
@opt.pretrained
@click.option(
    "--min-shared",
    type=opt.POSITIVE,
    help="For bin and lda, merge only words that share so many partners (the paper's t_J).  "
    "[default: 3]",
)
@click.option(
    "--top-share",
    type=float,
    help="For bin and lda, merge this share of the nearest pairs in a round.  [default: 0.05]",
)
@click.option("--max-rounds", type=opt.NATURAL, help="For bin and lda, stop after so many rounds.")
@click.option(
    "--max-diversity",
    type=float,
    help="For bin and lda, allow no cluster a higher mean Jaccard distance.",
)
@click.option("--topics", type=opt.POSITIVE, help="For lda, use so many topics (K).  [default: 15]")
@click.option(
    "--alpha", type=float, help="For lda, set the prior on a word's topics.  [default: 50 / K]"
)
@click.option(
    "--beta", type=float, help="For lda, set the prior on a topic's partners.  [default: 0.1]"
)
@click.option(
    "--sweeps",
    type=opt.NATURAL,
    help="For lda, sweep so often from a random start.  [default: 200; 2000 with --cold-start]",
)
@opt.flag("--cold-start", help="For lda, start each round at random, as the paper does.")
@opt.seed
@opt.pair_reading
@opt.reading
def cluster(inputs: tuple[str, ...], output: str, **options: Any) -> None:
    """Make a model of classes, with settings of your own.

    Adjectives are clustered by their nouns, and nouns by their adjectives.

    \b
    Examples:
      wortfeld cluster corpus/ -o model
      wortfeld cluster pairs.tsv --method bin --min-count 5 --min-partners 20 -o model
    """
    from wortfeld.base.runtime import beside

    model = wortfeld.cluster(inputs, **options)
    with beside(model.summary) as summary:
        model.save(output)
        opt.note(summary())


@opt.command
@_model
@opt.cutting
@opt.side
@opt.flag("--overlap", help="List a word under each of its senses, with its share and its nouns.")
@opt.flag(
    "--describe",
    help="Give a row for each class, with its size, confidence, typical partners and words.",
)
@opt.curation
@opt.table_reading
@opt.flag("--suggest", help="List further members for each class of --curation.")
@click.option("--min-frequency", type=opt.NATURAL, help="Leave out rarer words.")
@click.option("--min-confidence", type=click.FloatRange(0, 1), help="Leave out less sure words.")
@click.option("--min-size", type=opt.NATURAL, help="Leave out classes with fewer words left.")
@opt.table_output
@_vectors
def classes(
    model: str,
    output: str | None = None,
    vectors: str | None = None,
    describe: bool = False,
    suggest: bool = False,
    **options: Any,
) -> None:
    """List the classes of adjectives or nouns.

    The columns are `word class frequency confidence reason`.
    A word of which too little is known has no class, and a reason.

    \b
    Examples:
      wortfeld classes corpus --curation my-classes.tsv --suggest
      wortfeld classes model --min-frequency 20 --min-size 3
      wortfeld classes model --describe -o classes.xlsx
      wortfeld classes model --side nouns --resolution 1.5
    """
    if describe and options.get("overlap"):
        raise click.UsageError(
            "--describe lists classes and --overlap lists words; give one of them"
        )
    if suggest and (
        describe or options.keys() & {"overlap", "min_frequency", "min_confidence", "min_size"}
    ):
        raise click.UsageError(
            "--suggest lists only suggestions; drop the options that choose rows"
        )
    loaded = _opened(model, options)
    listing = loaded.suggestions if suggest else loaded.class_table if describe else loaded.classes
    listing(**options).write(output)
    if vectors:
        loaded.side(options.get("side", "adjectives")).write_vectors(vectors)


@opt.command
@_model
@click.argument("word")
@click.option(
    "--side",
    type=opt.choice("adjectives", "nouns"),
    help="Look for the word on this side.  [default: the one that has it]",
)
@click.option(
    "--max-words",
    type=opt.POSITIVE,
    help="Show a cluster of up to so many words in full.  [default: 30]",
)
def show(model: str, word: str, **options: Any) -> None:
    """Print a word's tree, with the partners behind each merge.

    \b
    Example:
      wortfeld show model heiß
    """
    click.echo(_opened(model, options).show(word, **options))


@opt.command
@_model
@click.argument("queries", metavar="[NOUN]...", nargs=-1)
@opt.flag("--of-class", help="Give the frame of each noun's class.")
@click.option("--limit", type=opt.POSITIVE, help="Give so many attributes for each noun.")
@click.option("--values", type=opt.POSITIVE, help="Give so many values for each attribute.")
@opt.flag("--all", "everything", help="Print more than a screenful. A file always gets all.")
@click.option(
    "--items", type=opt.PATH, help="Give the sense of each row of a table `adjective noun`."
)
@opt.curation
@opt.cutting
@opt.table_reading
@opt.flag("--json", "as_json", help="Nest the values under attributes and nouns.")
@opt.table_output
def frames(
    model: str,
    queries: tuple[str, ...],
    output: str | None = None,
    as_json: bool = False,
    everything: bool = False,
    items: str | None = None,
    **options: Any,
) -> None:
    """List a noun's attributes and their values, strongest first.

    For a phrase, give the attribute that it most likely sets.

    \b
    Examples:
      wortfeld frames model Haar --limit 5
      wortfeld frames model "süßer Wein" "süßes Kind"
      wortfeld frames model --items phrases.tsv -o senses.tsv
    """
    from wortfeld.attributes.frames import nested, screenful
    from wortfeld.base.options import refuse_idle
    from wortfeld.io.outputs import format_of, write_text

    if items:
        if queries:
            raise click.UsageError("give either nouns or --items")
        refuse_idle("nouns", json=as_json, all=everything, **{n: n in options for n in _FOR_NOUNS})
        _opened(model, options, has_items=True).phrases(items, **options).write(output)
        return
    suffix = format_of(output or "-")
    if as_json and suffix in (".tsv", ".csv", ".xlsx"):
        raise click.UsageError(f"--json would write JSON to {output}; name a .json file")
    table = _opened(model, options).frames(*queries, **options)
    if queries and not (output or as_json or everything or options.keys() & {"limit", "values"}):
        rows, table = len(table), screenful(table)
        if len(table) < rows:
            opt.note(f"showing the strongest {len(table)} of {rows:,} rows; --all shows them all")
    if not (as_json or suffix == ".json"):
        table.write(output)
        return
    text = json.dumps(nested(table), ensure_ascii=False, indent=1)
    if output in (None, "-"):
        click.echo(text)
    else:
        write_text(output, text)


@opt.command
@opt.inputs
@opt.side
@click.option(
    "--classes", type=opt.POSITIVE, help="Make so many classes.  [default: by the gap statistic]"
)
@opt.table_output
@_vectors
@opt.seed
@opt.reading
def baseline(
    inputs: tuple[str, ...], output: str | None = None, vectors: str | None = None, **options: Any
) -> None:
    """Run the paper's baseline, word2vec and k-means.

    \b
    Example:
      wortfeld baseline corpus -o baseline.tsv
    """
    result = wortfeld.baseline(inputs, **options)
    result.classes().write(output)
    if vectors:
        result.write_vectors(vectors)


COMMANDS = [cluster, classes, show, frames, baseline]
