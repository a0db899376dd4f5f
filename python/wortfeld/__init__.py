"""Attribute classes of adjectives, and the compositionality of compounds, from any corpus.

>>> import wortfeld
>>> model = wortfeld.cluster(wortfeld.sample("pairs"))
>>> classes = model.classes()
>>> scores = wortfeld.compositionality(wortfeld.sample("contexts"), ["Löwenzahn", "Apfelbaum"])
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wortfeld.attributes.baseline import Baseline, baseline
    from wortfeld.attributes.clustering import cluster
    from wortfeld.attributes.kept_model import model_of
    from wortfeld.attributes.model import Model
    from wortfeld.base.errors import InputError, MissingExtraError, UnknownWordError, WortfeldError
    from wortfeld.base.runtime import config
    from wortfeld.compositional.method import Method
    from wortfeld.compositional.scores import Scores, compositionality
    from wortfeld.compositional.splitting import split
    from wortfeld.compositional.words import (
        WordVectors,
        cooccurrences,
        similar,
        word_vectors,
        write_cooccurrences,
    )
    from wortfeld.contrast.comparison import Comparison, compare
    from wortfeld.corpus.corpus import Corpus
    from wortfeld.corpus.indexing import annotate, documents, index
    from wortfeld.corpus.inputs import texts
    from wortfeld.corpus.pair_counts import pairs
    from wortfeld.corpus.reading import Reading
    from wortfeld.estimators import (
        BidirectionalClustering,
        GibbsLDA,
        JaccardNeighbors,
        LatentSemanticClasses,
    )
    from wortfeld.evaluation import evaluate
    from wortfeld.experiments.attributes import attribute_experiment
    from wortfeld.experiments.compositionality import compositionality_experiment
    from wortfeld.explorer.report import write_report
    from wortfeld.explorer.server import explore
    from wortfeld.io.tables.table import Table
    from wortfeld.latent.model import LscModel, lsc
    from wortfeld.lookup.concordance import Concordance, concordance
    from wortfeld.lookup.entry import Profile
    from wortfeld.lookup.profile import profile
    from wortfeld.lookup.senses import senses
    from wortfeld.numeric.counts import Counts
    from wortfeld.samples import sample

    __version__: str

# Imported on first use, so that `wortfeld --help` need not wait for SciPy.
_EXPORTS = {
    "attributes.baseline": "Baseline baseline",
    "attributes.clustering": "cluster",
    "attributes.model": "Model",
    "corpus.corpus": "Corpus",
    "corpus.indexing": "annotate documents index",
    "corpus.inputs": "texts",
    "corpus.pair_counts": "pairs",
    "corpus.reading": "Reading",
    "numeric.counts": "Counts",
    "base.errors": "InputError MissingExtraError UnknownWordError WortfeldError",
    "estimators": "BidirectionalClustering GibbsLDA JaccardNeighbors LatentSemanticClasses",
    "evaluation": "evaluate",
    "experiments.attributes": "attribute_experiment",
    "experiments.compositionality": "compositionality_experiment",
    "latent.model": "LscModel lsc",
    "lookup.senses": "senses",
    "attributes.kept_model": "model_of",
    "contrast.comparison": "Comparison compare",
    "explorer.server": "explore",
    "lookup.concordance": "Concordance concordance",
    "lookup.entry": "Profile",
    "lookup.profile": "profile",
    "explorer.report": "write_report",
    "base.runtime": "config",
    "samples": "sample",
    "io.tables.table": "Table",
    "compositional.method": "Method",
    "compositional.scores": "Scores compositionality",
    "compositional.splitting": "split",
    "compositional.words": "WordVectors cooccurrences similar word_vectors write_cooccurrences",
}
_MODULE_OF = {name: module for module, names in _EXPORTS.items() for name in names.split()}

__all__ = [
    "Baseline",
    "BidirectionalClustering",
    "Comparison",
    "Concordance",
    "Corpus",
    "Counts",
    "GibbsLDA",
    "InputError",
    "JaccardNeighbors",
    "LatentSemanticClasses",
    "LscModel",
    "Method",
    "MissingExtraError",
    "Model",
    "Profile",
    "Reading",
    "Scores",
    "Table",
    "UnknownWordError",
    "WordVectors",
    "WortfeldError",
    "annotate",
    "attribute_experiment",
    "baseline",
    "cluster",
    "compare",
    "compositionality",
    "compositionality_experiment",
    "concordance",
    "config",
    "cooccurrences",
    "documents",
    "evaluate",
    "explore",
    "index",
    "lsc",
    "model_of",
    "pairs",
    "profile",
    "sample",
    "senses",
    "similar",
    "split",
    "texts",
    "word_vectors",
    "write_cooccurrences",
    "write_report",
]


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return importlib.import_module("wortfeld._core").VERSION
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'wortfeld' has no attribute {name!r}")
    return getattr(importlib.import_module(f"wortfeld.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
