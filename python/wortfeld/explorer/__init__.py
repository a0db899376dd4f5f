"""One HTML file that holds a result and the means to explore it, and needs no network."""

import base64
import hashlib
import json
import os
from pathlib import Path
from string import Template
from typing import Any, Unpack

from wortfeld.attributes.model import Model
from wortfeld.base.errors import InputError
from wortfeld.base.keywords import keywords
from wortfeld.corpus.reading import Reading
from wortfeld.evaluation.loading import refuse_cut
from wortfeld.explorer.data import model_data, score_data
from wortfeld.io.files import FileKeywords, FileOptions
from wortfeld.io.outputs import require_output, write_text
from wortfeld.io.paths import StrPath, is_model

_SCRIPTS = {
    "model": ("dom", "lexicon", "curation", "panels", "editing", "tree", "heatmap", "explorer"),
    "scores": ("dom", "scatter", "scores"),
}


@keywords(FileOptions)
def write_report(
    result: Any,
    path: StrPath,
    *,
    gold: Any = None,
    cut: str = "auto",
    resolution: float = 1.0,
    **options: Unpack[FileKeywords],
) -> None:
    """Write the explorer for a model or for scores, given as objects or as paths.

    `cut` and `resolution` choose a model's classes. `gold` has ratings to plot scores against.
    """
    require_output(path)
    if isinstance(result, str | os.PathLike) and is_model(result):
        result = Model.load(result)
    reading = Reading(**options)
    if not isinstance(result, Model):
        refuse_cut(cut, resolution)
        data = score_data(result, gold, reading)
        reading.refuse_unused()
        write_text(path, _page("scores", "Compositionality", data))
    elif gold is not None:
        raise InputError("ratings go with scores; to judge a model, use `evaluate`")
    else:
        reading.refuse_unused()
        write_text(path, _page("model", "Attribute classes", model_data(result, cut, resolution)))


def _page(kind: str, title: str, data: dict[str, Any]) -> str:
    def asset(name: str) -> str:
        return (Path(__file__).with_name("assets") / name).read_text(encoding="utf-8")

    # With no "<" in the data, no word can end the element that holds it.
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    script = '"use strict";\n' + "\n".join(asset(f"{name}.js") for name in _SCRIPTS[kind])
    return Template(asset("page.html")).substitute(
        title=title,
        style=asset("style.css"),
        data=text,
        key=hashlib.sha256(text.encode()).hexdigest()[:16],
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
