"""What the commands share: their common options, and how each is run.

An option that is left out is not passed on, so that its default stands once, in the API.
"""

import functools
import logging
import os
import re
import sys
from collections.abc import Callable
from typing import Any

import click

from wortfeld.cli import outputs
from wortfeld.cli.help import Command

Decorator = Callable[[Any], Any]


Output = outputs.Output
PATH = click.Path(allow_dash=True)
POSITIVE = click.IntRange(1, 2**32 - 1)
NATURAL = click.IntRange(0, 2**32 - 1)


def choice(*names: str) -> click.Choice[str]:
    return click.Choice(names)


def group(*decorators: Decorator) -> Decorator:
    return lambda function: functools.reduce(lambda f, add: add(f), reversed(decorators), function)


def flag(*names: str, help: str, value: Any = True) -> Decorator:
    def given(_context: click.Context, _option: click.Parameter, is_set: bool) -> Any:
        return value if is_set else None

    return click.option(*names, is_flag=True, callback=given, help=help)


def _columns(_context: click.Context, _option: click.Parameter, text: str | None) -> Any:
    if text and not re.fullmatch(r"\w+=[^,=]+(,\s*\w+=[^,=]+)*", text):
        raise click.BadParameter("write it as role=column, as in adjective=Adj,count=3")
    return text and dict(part.strip().split("=") for part in text.split(","))


def _years(_context: click.Context, _option: click.Parameter, text: str | None) -> Any:
    if text is None:
        return None
    found = re.fullmatch(r"(\d{4})?(-?)(\d{4})?", text)
    if not found or not (found[1] or found[3]):
        raise click.BadParameter("write it as 1950-2000, 1950- or -2000")
    years = int(found[1] or 0), int(found[3] or (9999 if found[2] else found[1]))
    if years[0] > years[1]:
        raise click.BadParameter("the first year is after the last")
    return years


inputs = click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=PATH)
seed = click.option(
    "--seed", type=NATURAL, help="Make the random choices from this seed.  [default: 0]"
)
pretrained = click.option(
    "--pretrained",
    type=click.Path(),
    metavar="FILE|spacy:MODEL",
    help="Add vectors from outside: a text file of word2vec or fastText, or a spaCy model.",
)
curation = click.option(
    "--curation", type=PATH, metavar="TABLE", help="Let your table `word class` win over the model."
)
bin = click.option(
    "--bin", metavar="WIDTH|year|month", help="Join the values of --by in bins of numbers or dates."
)
where = click.option(
    "--where",
    multiple=True,
    metavar="CONDITION",
    help="Count only these documents, as in 'year>=2020'. May be repeated.",
)
table_output = click.option(
    "-o",
    "--output",
    type=Output("table"),
    help="Write the table to this .tsv, .csv, .xlsx or .json file.  [default: standard output]",
)
table_reading = group(
    click.option(
        "--encoding",
        help="Read all files in this encoding, such as windows-1252.  [default: utf-8]",
    ),
    click.option(
        "--columns",
        callback=_columns,
        metavar="ROLE=NAME,...",
        help="Name other headers or column numbers, as in count=Belege or form=1,tag=2,lemma=6.",
    ),
    click.option("--sheet", help="Read this sheet of a workbook that has several."),
    click.option(
        "--decimal",
        metavar="point|comma",
        help="Take this as the decimal mark, where 1.125 could be read in two ways.",
    ),
)
spelling = group(
    click.option(
        "--lang",
        metavar="CODE",
        help="Read the input in this language, such as de or fr.  [default: what the input is in]",
    ),
    flag("--no-normalise", "normalise", value=False, help="Keep old spellings."),
    click.option("--spellings", type=PATH, help="Respell words by your table `old new`."),
)
reading = group(
    spelling,
    click.option(
        "--format",
        help="Read the files in this format, such as tei or text.  [default: by content]",
    ),
    click.option(
        "--text-column",
        metavar="NAME",
        help="Take the texts of a table from this column.  [default: text]",
    ),
    click.option(
        "--metadata",
        type=PATH,
        metavar="TABLE",
        help="Give further fields to the files that the first column of this table names.",
    ),
    where,
    click.option(
        "--lemmas",
        type=PATH,
        metavar="TABLE",
        help="Correct lemmas by your table `form lemma [pos]`.",
    ),
    click.option(
        "--annotator",
        metavar="fast|hanta|spacy:MODEL",
        help="Tag raw text with this tagger.  [default: fast]",
    ),
    table_reading,
    flag("--skip-bad-lines", help="Count malformed corpus lines and go on."),
    flag("--deduplicate", help="Drop each paragraph that has stood before."),
    click.option("--scheduler", metavar="ADDRESS", help="Spread the work over a Dask cluster."),
)
pair_reading = group(
    click.option(
        "--relation",
        type=choice("adjacent", "stacked", "amod"),
        help="Pair a noun with the adjective before it, with all of them, or by a parse.  "
        "[default: adjacent]",
    ),
    click.option(
        "--years", callback=_years, metavar="FROM-TO", help="Count only the n-grams of these years."
    ),
    click.option(
        "--ngram-layer",
        type=choice("any", "pattern", "tagged"),
        help="Count only this listing of the n-grams.  [default: any]",
    ),
)
cutting = group(
    click.option(
        "--cut",
        type=choice("auto", "leaf", "topmost", "jaccard"),
        help="Cut the tree into classes in this way.  [default: auto; leaf for bin and lda]",
    ),
    click.option(
        "--resolution",
        type=float,
        help="Make the classes finer above 1, and coarser below.  [default: 1]",
    ),
)
side = click.option(
    "--side",
    type=choice("adjectives", "nouns"),
    help="Take the classes of adjectives or of nouns.  [default: adjectives]",
)


_COUNTING = ("cluster", "cooccurrences", "pairs")
"""These need all of an index's words. Other commands may find their answer kept."""


def command(function: Callable[..., None]) -> click.Command:
    """Make a command that has `--threads` and `--quiet`, and guards its output."""

    @functools.wraps(function)
    def run(quiet: bool, threads: int | None, scheduler: str | None = None, **options: Any) -> None:
        # BLAS does nothing heavy here, and its idle threads would spin against ours.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        from wortfeld.base.options import typed
        from wortfeld.base.runtime import config, log
        from wortfeld.corpus.opening import opening_early

        log.addHandler(_Notes())
        log.setLevel(logging.WARNING if quiet else logging.INFO)
        given = {
            name: value
            for name, value in options.items()
            if value is not None and (value or name != "where")
        }
        paths = [given["corpus"]] if "corpus" in given else given.get("inputs", ())
        opening = opening_early(
            () if made.name == "index" else paths, with_words=made.name in _COUNTING
        )
        try:
            with config(threads=threads), opening:
                outputs.require_safe(made, given)
                with config(progress=not quiet, scheduler=scheduler), typed(given):
                    function(**given)
            if sys.stdout:
                sys.stdout.flush()
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    made = click.command(function.__name__, cls=Command)(run)
    made.params += [
        click.Option(
            ["--threads"],
            type=click.IntRange(1, 1024),
            help="Use so many threads.  [default: all cores]",
        ),
        click.Option(["-q", "--quiet"], is_flag=True, help="Show no progress and no summary."),
    ]
    return made


class _Notes(logging.Handler):
    """Writes to whatever standard error is now, which a progress bar may have taken over."""

    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)


def note(text: object) -> None:
    logging.getLogger("wortfeld").info("%s", text)
