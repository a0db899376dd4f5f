"""Figures. Each is a Matplotlib `Figure` of its own, so no global state is touched."""

from matplotlib.figure import Figure

from wortfeld.io.outputs import format_of, written
from wortfeld.io.paths import StrPath

INK = "#1f5f8b"


def blank(width: float, height: float) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")


def save(figure: Figure, path: StrPath) -> None:
    """In the format that its name asks for."""
    with written(path) as file:
        figure.savefig(file, format=format_of(path).lstrip("."), dpi=150)
