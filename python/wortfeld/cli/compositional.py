"""The commands for compositionality, similarity and latent classes."""

from typing import Any

import click

import wortfeld
from wortfeld.cli import options as opt

counting = opt.group(
    click.option(
        "--window",
        type=opt.POSITIVE,
        help="Count so many words to each side.  [default: 20; for weighted 2, 5 and 20]",
    ),
    click.option(
        "--features",
        type=opt.choice("all", "nouns", "verbs", "adjectives"),
        help="Count these words as context.  [default: all]",
    ),
    click.option(
        "--min-frequency",
        type=opt.POSITIVE,
        help="Count a word as context only if it occurs so often.  [default: 6]",
    ),
    opt.flag("--within-sentence", help="End windows at the sentence, not the paragraph."),
)
_fitting = opt.group(
    click.option(
        "--classes",
        type=opt.POSITIVE,
        help="Fit so many latent classes.  [default: 20, or fewer for a short list]",
    ),
    click.option(
        "--iterations",
        type=opt.NATURAL,
        help="Stop the fit after so many iterations.  [default: 50]",
    ),
    click.option(
        "--restarts",
        type=opt.POSITIVE,
        help="Fit from so many random starts, and keep the best.  [default: 1]",
    ),
    opt.seed,
)
_comparing = opt.group(
    click.option(
        "--method",
        type=opt.choice("weighted", "window", "lsc"),
        help="Use Wortfeld's own method, or one of the paper's two.  [default: weighted]",
    ),
    counting,
    click.option(
        "--min-occurrences",
        type=opt.POSITIVE,
        help="Leave rarer words unscored, or do not find them.  [default: 1 to 10, by the corpus]",
    ),
    opt.pretrained,
    click.option(
        "--association",
        type=opt.choice("lmi", "ppmi"),
        help="For window and lsc, weight the counts by this measure.  [default: lmi]",
    ),
    click.option(
        "--min-pair-count",
        type=opt.POSITIVE,
        help="For window and lsc, drop rarer pairs.  [default: 1]",
    ),
    click.option(
        "--t-threshold",
        type=float,
        help="For lsc, put a word in a class above this p(t|c).  [default: 0.0001 / targets]",
    ),
    click.option(
        "--f-threshold",
        type=float,
        help="For lsc, put a feature in a class above this p(f|c).  [default: 0.01 / features]",
    ),
    click.option(
        "--combine",
        type=opt.choice("average", "highest", "lowest"),
        help="For lsc, combine the classes' cosines in this way.  [default: average]",
    ),
    _fitting,
)


@opt.command
@opt.inputs
@click.option(
    "--items",
    type=opt.PATH,
    help="Score a list of expressions, or a table `expression modifier head`.",
)
@opt.flag("--all", help="Find and score all the corpus's compounds and particle verbs.")
@click.option("--head", metavar="WORD", help="Find and score those with this head or base verb.")
@click.option(
    "--modifier", metavar="WORD", help="Find and score those with this modifier or particle."
)
@click.option(
    "--max-occurrences", type=opt.POSITIVE, help="Of the words found, leave out commoner ones."
)
@click.option("--by", metavar="FIELD", help="Score each group of documents, all in one space.")
@opt.bin
@opt.table_output
@opt.flag("--explain", help="Print each score's evidence in words.")
@_comparing
@opt.reading
def compositionality(
    inputs: tuple[str, ...],
    items: str | None = None,
    output: str | None = None,
    explain: bool = False,
    **options: Any,
) -> None:
    """Score how literal compounds and particle verbs are.

    \b
    Examples:
      wortfeld compositionality corpus --items compounds.txt -o scores.tsv
      wortfeld compositionality corpus --head Haus --min-occurrences 20
      echo Löwenzahn | wortfeld compositionality corpus --items - --explain
    """
    scores = wortfeld.compositionality(inputs, items, **options)
    if output or not explain:
        scores.write(output)
    if explain:
        click.echo(scores.explain())
    opt.note(f"scored {sum(score is not None for score in scores['score'])} of {len(scores)} items")


@opt.command
@click.argument("words", metavar="[WORD]...", nargs=-1)
@click.option("--items", type=opt.PATH, help="Split the words of this list or table.")
@opt.table_output
@opt.spelling
@opt.table_reading
def split(
    words: tuple[str, ...], items: str | None = None, output: str | None = None, **options: Any
) -> None:
    """Find the parts of words, or say that they have none.

    \b
    Examples:
      wortfeld split Löwenzahn Verbraucher aufhören
      wortfeld split --items nouns.txt -o splits.tsv
    """
    if bool(words) == bool(items):
        raise click.UsageError("give either words or --items")
    wortfeld.split(items or list(words), **options).write(output)


@opt.command
@opt.inputs
@click.option("--word", help="List this word's neighbours.")
@click.option("--items", type=opt.PATH, help="Score the pairs of a table `word1 word2`.")
@click.option("--limit", type=opt.POSITIVE, help="List so many neighbours.  [default: 20]")
@opt.table_output
@_comparing
@opt.reading
def similar(
    inputs: tuple[str, ...], items: str | None = None, output: str | None = None, **options: Any
) -> None:
    """List a word's neighbours, or score pairs of words.

    With --method lsc a pair is compared sense by sense, and with window as a whole.

    \b
    Examples:
      wortfeld similar corpus --word Blatt
      wortfeld similar corpus --items pairs.tsv --method lsc
    """
    if ("word" in options) == (items is not None):
        raise click.UsageError("give either --word or --items")
    wortfeld.similar(inputs, pairs=items, **options).write(output)


@opt.command
@opt.inputs
@click.option("--word", required=True, help="List the senses of this word or open compound.")
@opt.table_output
@counting
@opt.pretrained
@opt.curation
@opt.seed
@opt.reading
def senses(inputs: tuple[str, ...], output: str | None = None, **options: Any) -> None:
    """List a word's senses, with their features and neighbours.

    An adjective's features are its nouns, and each of its senses has a class and an example.
    INPUT may be a model too.

    \b
    Examples:
      wortfeld senses corpus --word Blatt
      wortfeld senses model --word scharf
    """
    wortfeld.senses(inputs, **options).write(output)


@opt.command
@click.argument("table", type=opt.PATH)
@click.option(
    "-o", "--output", type=opt.Output("model"), metavar="MODEL", help="Save the fit in this file."
)
@_fitting
@click.option("--test", type=opt.PATH, help="Give the perplexity of this table.")
@click.option(
    "--triples",
    type=opt.PATH,
    help="Test whether the fit prefers v to v' in each of these rows `v n v'`.",
)
@click.option(
    "--distributions", type=opt.Output("table"), help="Write p(c), p(t|c) and p(f|c) as a table."
)
@opt.table_reading
def lsc(
    table: str,
    output: str | None = None,
    test: str | None = None,
    triples: str | None = None,
    distributions: str | None = None,
    **options: Any,
) -> None:
    """Fit Latent Semantic Classes to weighted pairs, and list them.

    TABLE is `target feature count`, or in the format of Schmid's LSC, or a saved fit.

    \b
    Examples:
      wortfeld lsc verb-object.tsv --classes 35 -o fit
      wortfeld lsc fit --test held-out.tsv --triples triples.tsv
    """
    from wortfeld.base.options import refuse_idle
    from wortfeld.io.files import FileKeywords, FileOptions
    from wortfeld.io.paths import is_model
    from wortfeld.latent.model import read_triples, read_weights

    reading = FileOptions(
        **{name: options.pop(name) for name in FileKeywords.__annotations__ if name in options}
    )
    if is_model(table):
        refuse_idle("a table that is yet to be fitted", **dict.fromkeys(options, True))
    held_out = read_weights(test, reading) if test else None
    rivals = read_triples(triples, reading) if triples else None
    weights = None if is_model(table) else read_weights(table, reading)
    reading.refuse_unused()
    model = wortfeld.LscModel.load(table) if weights is None else wortfeld.lsc(weights, **options)
    opt.note(model)
    if output:
        model.save(output)
    if distributions:
        model.distributions().write(distributions)
    results = {
        "perplexity": test and model.perplexity(held_out),
        "accuracy": triples and model.disambiguate(rivals),
    }
    rows = [(name, found[name], found["coverage"]) for name, found in results.items() if found]
    (
        wortfeld.Table.from_rows(("measure", "value", "coverage"), rows)
        if rows
        else model.classes()
    ).write()


COMMANDS = [compositionality, split, similar, senses, lsc]
