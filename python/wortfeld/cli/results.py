"""The commands that judge and present results."""

import json
from pathlib import Path
from typing import Any

import click

import wortfeld
from wortfeld.cli import options as opt
from wortfeld.cli.attributes import thinning


@opt.command
@click.argument("result", type=opt.PATH)
@click.argument("gold", type=opt.PATH)
@opt.flag("--json", "as_json", help="Print one JSON object.")
@click.option("--against", type=opt.PATH, help="Test the scores against these of a second system.")
@opt.cutting
@click.option(
    "--side",
    type=opt.choice("adjectives", "nouns"),
    help="Judge this side of a model.  [default: the gold's]",
)
@opt.seed
@opt.spelling
@opt.table_reading
def evaluate(result: str, gold: str, as_json: bool = False, **options: Any) -> None:
    """Judge classes, senses or scores by gold data.

    \b
    Examples:
      wortfeld evaluate model gold.tsv --cut leaf
      wortfeld evaluate scores.tsv ratings.tsv --against window-scores.tsv
    """
    from wortfeld.evaluation.summary import as_table

    report = wortfeld.evaluate(result, gold, **options)
    if as_json:
        click.echo(json.dumps(report))
    else:
        as_table(report).write()


@click.group()
def experiment() -> None:
    """Make the papers' tables and figures for your own corpora."""


_experiment = opt.group(
    opt.inputs,
    click.option(
        "--gold", required=True, type=opt.PATH, help="Judge by these gold classes or rated items."
    ),
    click.option(
        "-o",
        "--output",
        required=True,
        type=opt.Output("folder"),
        metavar="DIR",
        help="Write the tables and figures into this folder.",
    ),
    opt.seed,
)


@opt.command
@_experiment
@opt.flag("--no-baseline", "baseline", value=False, help="Leave out word2vec, which takes longest.")
@thinning
@opt.pair_reading
@opt.reading
def attributes(inputs: tuple[str, ...], gold: str, output: str, **options: Any) -> None:
    """Petersen & Hellwig's Tables 1 to 3 and Figure 1, for each input and for all merged.

    An interrupted run resumes when you repeat it.

    \b
    Example:
      wortfeld experiment attributes news/ wiki/ --gold attributes.tsv -o results
    """
    for name, table in wortfeld.attribute_experiment(inputs, gold, output, **options).items():
        opt.note(f"\n{name}\n{table.aligned()}")


def _numbers(_context: click.Context, _option: click.Parameter, text: str | None) -> Any:
    return text and [opt.POSITIVE(part) for part in text.split(",")]


@opt.command
@_experiment
@click.option(
    "--windows",
    callback=_numbers,
    metavar="N,...",
    help="Try these window sizes.  [default: 1,2,5,10,20]",
)
@click.option(
    "--classes",
    callback=_numbers,
    metavar="K,...",
    help="Try these numbers of classes.  [default: 10,20,50,100,200]",
)
@opt.reading
def compositionality(inputs: tuple[str, ...], gold: str, output: str, **options: Any) -> None:
    """Bott & Schulte im Walde's sweeps, as tables and as plots like their Figures 1 to 4.

    An interrupted run resumes when you repeat it.

    \b
    Example:
      wortfeld experiment compositionality corpus --gold ratings.tsv -o results
    """
    tables = wortfeld.compositionality_experiment(inputs, gold, output, **options)
    opt.note(f"wrote {', '.join(tables)} as tables and plots to {output}")


experiment.add_command(attributes)
experiment.add_command(compositionality)


@opt.command
@click.argument("result", metavar="CORPUS|MODEL|SCORES", type=opt.PATH)
@click.option(
    "-o",
    "--output",
    required=True,
    type=opt.Output("file"),
    metavar="FILE.html",
    help="Write the page to this file.",
)
@click.option("--gold", type=opt.PATH, help="Plot the scores against these ratings.")
@opt.curation
@opt.cutting
@opt.table_reading
def report(result: str, output: str, **options: Any) -> None:
    """Write classes or scores as one web page, to mail.

    \b
    Example:
      wortfeld report model -o classes.html
    """
    wortfeld.write_report(result, output, **options)
    opt.note(f"open {output} in a browser")


@opt.command
@click.option(
    "-o",
    "--output",
    type=opt.Output("folder"),
    metavar="DIR",
    help="Write the results into this folder.  [default: wortfeld-demo]",
)
def demo(output: str = "wortfeld-demo") -> None:
    """Try Wortfeld on small bundled counts of German.

    \b
    Example:
      wortfeld demo
    """
    from wortfeld.samples.demo import run

    for text in run(Path(output)):
        click.echo(text)


COMMANDS = [evaluate, experiment, report, demo]
