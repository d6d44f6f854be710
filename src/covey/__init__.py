"""Cluster analysis of tables: how many groups, whether they are real, and what sets each apart.

Start with `analyze`. Names load on first use, so importing Covey costs almost nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from covey.methods.registry import METHODS

if TYPE_CHECKING:
    from covey import metrics as metrics
    from covey import plot as plot
    from covey.distance.matrix import distance_matrix as distance_matrix
    from covey.errors import CoveyError as CoveyError
    from covey.explain.describe import describe as describe
    from covey.explain.profile import profile as profile
    from covey.methods.fuzzy.estimator import FuzzyCMeans as FuzzyCMeans
    from covey.methods.hierarchical.estimator import Hierarchical as Hierarchical
    from covey.methods.kmeans.estimator import KMeans as KMeans
    from covey.methods.kmedoids.estimator import KMedoids as KMedoids
    from covey.methods.kprototypes.estimator import KPrototypes as KPrototypes
    from covey.methods.som.estimator import SelfOrganizingMap as SelfOrganizingMap
    from covey.selection.choose import choose_k as choose_k
    from covey.selection.stability import stability as stability
    from covey.table.read import read_table as read_table
    from covey.table.scaler import Scaler as Scaler
    from covey.workflow.analysis import Analysis as Analysis
    from covey.workflow.analyze import analyze as analyze
    from covey.workflow.model import Model as Model
    from covey.workflow.model_file import load as load

__version__ = "0.1.0"

_SUBPACKAGES = ("metrics", "plot")
_HOMES = {
    "Analysis": "covey.workflow.analysis",
    "CoveyError": "covey.errors",
    "Model": "covey.workflow.model",
    "Scaler": "covey.table.scaler",
    "analyze": "covey.workflow.analyze",
    "choose_k": "covey.selection.choose",
    "describe": "covey.explain.describe",
    "distance_matrix": "covey.distance.matrix",
    "load": "covey.workflow.model_file",
    "profile": "covey.explain.profile",
    "read_table": "covey.table.read",
    "stability": "covey.selection.stability",
    **{method.class_name: method.module for method in METHODS.values()},
}
__all__ = [*_HOMES, *_SUBPACKAGES]


def __getattr__(name: str) -> Any:
    if name in _SUBPACKAGES:
        return import_module(f"covey.{name}")
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    raise AttributeError(f"module 'covey' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
