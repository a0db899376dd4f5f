"""Figures. Each is a Matplotlib `Figure` of its own, so no global state is touched."""

from matplotlib.figure import Figure

INK = "#1f5f8b"


def blank(width: float, height: float) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")
