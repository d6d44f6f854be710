"""A fitted estimator from outside Covey: its clusters renumbered, and a stand-in to save."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from covey.arrays import Floats, Ints
from covey.errors import CoveyError
from covey.methods.base import Clusterer, Placement
from covey.methods.numbering import largest_first, renumber
from covey.methods.registry import METHODS
from covey.selection.fitting import Fit
from covey.table.matrix import Matrix

LEAST_AGREEMENT = 0.9


@dataclass(frozen=True, eq=False)
class Outsider:
    """Places rows as `fit` does, with clusters numbered from the largest."""

    fit: Fit

    @property
    def name(self) -> str:
        return type(self.fit.estimator).__name__

    @cached_property
    def order(self) -> Ints:
        """The estimator's own number for each cluster."""
        sizes = np.bincount(self.fit.labels + 1, self.fit.weights)[1:]
        return largest_first(sizes)

    @property
    def labels_(self) -> Ints:
        return renumber(self.fit.labels, self.order)

    def place(self, matrix: Matrix) -> Placement:
        placement = self.fit.place(matrix)
        return placement._replace(labels=renumber(placement.labels, self.order))

    def memberships(self, matrix: Matrix) -> Floats | None:
        shares = self.fit.memberships(matrix)
        return None if shares is None else shares[:, self.order]

    def stand_in(self) -> tuple[Clusterer, str]:
        """Return a method that a model file can hold, and a sentence on what is lost.

        It gives a row to the nearest cluster mean. Clusters of other shapes are refused.
        """
        obstacle = f"A model file holds no code, so it cannot keep the {self.name} itself."
        means = self.fit.centers()[self.order]
        agreement, nearest = 0.0, METHODS["kmeans"].estimator_class()(len(means), init=means)
        if not np.isnan(means).any() and len(np.unique(means, axis=0)) == len(means):
            nearest.fit(Matrix(means, self.fit.matrix.take(slice(1)).euclidean().columns))
            agrees = nearest.predict(self.fit.matrix) == self.labels_
            agreement = float(agrees[self.labels_ >= 0].mean())
        outcome = f"The nearest mean gives {agreement:.1%} of the clustered rows their own cluster."
        if agreement < LEAST_AGREEMENT:
            raise CoveyError(
                f"{obstacle} It could keep each cluster's mean, but that is too little. {outcome} "
                "Pickle the model instead, or use one of Covey's methods."
            )
        return nearest, (
            f"{obstacle} It keeps the preprocessing, the names and each cluster's mean, and the "
            f"loaded model gives every row to the nearest mean. {outcome}"
        )
