"""The kernels as scikit-learn estimators, for any sparse matrix, array or DataFrame."""

from wortfeld.estimators.clustering import BidirectionalClustering
from wortfeld.estimators.neighbors import JaccardNeighbors
from wortfeld.estimators.topics import GibbsLDA, LatentSemanticClasses

__all__ = ["BidirectionalClustering", "GibbsLDA", "JaccardNeighbors", "LatentSemanticClasses"]
