"""Small tables of real German counts. `SOURCES.md` beside them says where they are from."""

from pathlib import Path

from wortfeld.base.errors import require_choice

_FILES = {"pairs": "pairs.tsv.xz", "contexts": "contexts.tsv.xz", "items": "items.txt"}


def sample(name: str) -> Path:
    """The path of `pairs`, of `contexts`, or of the `items` that those contexts cover."""
    require_choice("the sample", name, _FILES)
    return Path(__file__).with_name(_FILES[name])
