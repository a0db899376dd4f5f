"""The `wortfeld` command: a thin skin on the Python API, which it imports only when needed."""

import gc
import os
import signal
import sys

import click

from wortfeld.base.errors import WortfeldError
from wortfeld.base.postponed import PostponedModule
from wortfeld.cli import attributes, compositional, corpus, results, workbench
from wortfeld.cli.help import Group

_BAD_INPUT = 2
_UNUSED_OF_NUMPY = {"f2py", "testing", "polynomial", "ma", "random", "fft"}


@click.group(
    cls=Group, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="wortfeld")
def wortfeld() -> None:
    """Attribute classes of adjectives, and the compositionality of compounds, from any corpus.

    An INPUT or a CORPUS is a file, a folder, - for standard input, or an index.

    \b
    Examples:
      wortfeld index texts/ -o corpus
      wortfeld explore corpus
      wortfeld profile corpus scharf
    """


for _module in (attributes, corpus, results, compositional, workbench):
    for _command in _module.COMMANDS:
        wortfeld.add_command(_command)


@wortfeld.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that completes commands in a shell.

    \b
    Example:
      eval "$(wortfeld completion bash)"
    """
    from click.shell_completion import get_completion_class

    script = get_completion_class(shell)
    assert script is not None
    click.echo(script(wortfeld, {}, "wortfeld", "_WORTFELD_COMPLETE").source())


def main() -> None:
    # Leaving by an exception, unlike being killed, clears away temporary and partial files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # Tables are millions of small objects without cycles, which the collector would walk in vain.
    gc.set_threshold(1_000_000)
    # A thread between two NumPy calls would wait five milliseconds for one that runs plain Python.
    sys.setswitchinterval(0.0005)
    sys.meta_path.insert(0, _BeforeScipy())
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        wortfeld.main(prog_name="wortfeld", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except click.Abort:
        _fail("interrupted", 128 + signal.SIGINT)
    except WortfeldError as error:
        _fail(str(error), _BAD_INPUT)
    except OSError as error:
        _fail(f"{error.filename or 'output'}: {error.strerror or error}", _BAD_INPUT)
    except MemoryError:
        _fail(
            "out of memory; keep fewer words or pairs, by the command's --min-* options", _BAD_INPUT
        )
    _spare_the_teardown()


class _BeforeScipy:
    """SciPy touches all of NumPy's names, and loading these takes a third of a quick command."""

    def find_spec(self, module: str, *_: object, **__: object) -> None:
        if module.startswith("scipy."):
            import numpy

            for name in _UNUSED_OF_NUMPY - vars(numpy).keys():
                setattr(numpy, name, PostponedModule(f"numpy.{name}"))


def _spare_the_teardown() -> None:
    """Python would free every object on its way out, but for those that a frozen cycle holds."""
    everything = gc.get_objects()
    everything.append(everything)
    gc.freeze()


def _fail(message: str, status: int) -> None:
    click.echo(f"wortfeld: {message}", err=True)
    # What could not be written would otherwise fail again when Python exits.
    if sys.stdout:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
