"""One HTML file that holds a result and the means to explore it, and needs no network."""

import os
from pathlib import Path
from typing import Any, Unpack

from wortfeld.attributes.kept_model import model_of
from wortfeld.attributes.model import Model
from wortfeld.base.errors import InputError
from wortfeld.base.keywords import keywords
from wortfeld.base.options import refuse_idle
from wortfeld.corpus.corpus import Corpus
from wortfeld.corpus.reading import Reading
from wortfeld.evaluation.loading import refuse_cut
from wortfeld.explorer.data import model_data, score_data
from wortfeld.explorer.page import page
from wortfeld.io.files import FileKeywords, FileOptions
from wortfeld.io.outputs import require_output, write_text
from wortfeld.io.paths import StrPath, is_model
from wortfeld.io.tables.curation import read_curation


@keywords(FileOptions)
def write_report(
    result: Any,
    path: StrPath,
    *,
    gold: Any = None,
    curation: Any = None,
    cut: str = "auto",
    resolution: float = 1.0,
    **options: Unpack[FileKeywords],
) -> None:
    """Write the explorer for an index, a model or scores, given as objects or as paths.

    `cut`, `resolution` and `curation` choose a model's classes. `gold` has ratings to plot scores
    against.
    """
    require_output(path)
    is_path = isinstance(result, str | os.PathLike)
    if isinstance(result, Corpus) or (is_path and (is_model(result) or Path(result).is_dir())):
        result = model_of(result)
    reading = Reading(**options)
    if not isinstance(result, Model):
        refuse_cut(cut, resolution)
        refuse_idle("classes, not scores", curation=curation is not None)
        data = score_data(result, gold, reading)
        reading.refuse_unused()
        write_text(path, page("scores", "Compositionality", data))
    elif gold is not None:
        raise InputError("ratings go with scores; to judge a model, use `evaluate`")
    else:
        if curation is not None:
            result = result.curated(read_curation(curation, reading))
        reading.refuse_unused()
        write_text(path, page("model", "Attribute classes", model_data(result, cut, resolution)))
