"""The linkages by name, SciPy's and R's."""

from typing import NamedTuple

# Kernels take a rule as a number, since a function passed to one would defeat Numba's cache.
SINGLE, GENIE, COMPLETE, AVERAGE, WEIGHTED, WARD, CENTROID, MEDIAN = range(8)


class Linkage(NamedTuple):
    """A rule for the distance between clusters, and whether it applies to squared distances."""

    rule: int
    on_squares: bool = False

    @property
    def follows_spanning_tree(self) -> bool:
        return self.rule in (SINGLE, GENIE)

    @property
    def can_invert(self) -> bool:
        """Whether a merge can be lower than one before it."""
        return self.rule in (CENTROID, MEDIAN)


LINKAGES = {
    "ward": Linkage(WARD, on_squares=True),
    "single": Linkage(SINGLE),
    "complete": Linkage(COMPLETE),
    "average": Linkage(AVERAGE),
    "weighted": Linkage(WEIGHTED),
    "centroid": Linkage(CENTROID, on_squares=True),
    "median": Linkage(MEDIAN, on_squares=True),
    "genie": Linkage(GENIE),
    "ward.D": Linkage(WARD),
    "ward.D2": Linkage(WARD, on_squares=True),
    "mcquitty": Linkage(WEIGHTED),
}
