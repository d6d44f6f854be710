"""The one list of Covey's methods. It imports none of them, so the command starts quickly."""

from importlib import import_module
from typing import Any, NamedTuple


class Method(NamedTuple):
    """A method's name in prose, and where its estimator lives."""

    title: str
    module: str
    class_name: str

    def estimator_class(self) -> Any:
        return getattr(import_module(self.module), self.class_name)


METHODS = {
    "kmeans": Method("k-means", "covey.methods.kmeans.estimator", "KMeans"),
    "fuzzy": Method("fuzzy c-means", "covey.methods.fuzzy.estimator", "FuzzyCMeans"),
    "kprototypes": Method("k-prototypes", "covey.methods.kprototypes.estimator", "KPrototypes"),
    "kmedoids": Method("k-medoids", "covey.methods.kmedoids.estimator", "KMedoids"),
    "hierarchical": Method(
        "hierarchical clustering", "covey.methods.hierarchical.estimator", "Hierarchical"
    ),
    "som": Method("self-organising map", "covey.methods.som.estimator", "SelfOrganizingMap"),
}


def method_name(estimator: object) -> str | None:
    """Return the key in `METHODS` of an estimator, or None if it is not one of Covey's."""
    homes = {(kind.__module__, kind.__name__) for kind in type(estimator).__mro__}
    return next((key for key, m in METHODS.items() if (m.module, m.class_name) in homes), None)
