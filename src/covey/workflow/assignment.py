"""Where rows belong: each one's cluster, with its confidence and any memberships."""

from dataclasses import dataclass, replace
from typing import IO, NamedTuple, Self

import numpy as np
import pandas as pd

from covey.arrays import Bools, Floats, Ints
from covey.methods.base import Clusterer
from covey.table.files import FilePath
from covey.table.matrix import Matrix
from covey.table.source import Source
from covey.table.write import write_labeled
from covey.workflow.outsider import Outsider


@dataclass(frozen=True, eq=False)
class Assignment:
    """A row in no cluster has label -1, and NaN for the rest."""

    labels: Ints
    confidence: Floats
    memberships: Floats | None

    def with_labels(self, rows: Ints, fitted: Ints) -> "Assignment":
        """Keep the fit's own labels for its rows. Where placing disagrees, there is no margin."""
        labels = self.labels.copy()
        labels[rows] = fitted
        confidence = np.where(labels == self.labels, self.confidence, 0)
        return replace(self, labels=labels, confidence=np.where(labels < 0, np.nan, confidence))

    def take(self, rows: slice) -> "Assignment":
        memberships = None if self.memberships is None else self.memberships[rows]
        return Assignment(self.labels[rows], self.confidence[rows], memberships)

    def to_frame(self, names: pd.Series, outliers: Bools, index: pd.Index) -> pd.DataFrame:
        columns = {
            "cluster": label_series(self.labels, index).array,
            "name": pd.Categorical.from_codes(self.labels, names.tolist()),
            "confidence": self.confidence,
            "outlier": outliers,
        }
        if self.memberships is not None:
            columns |= {f"membership_{j}": column for j, column in enumerate(self.memberships.T)}
        return pd.DataFrame(columns, index, copy=False)


class Totals(NamedTuple):
    """Counts over every row of the input: all, those flagged, and those in each cluster."""

    rows: int
    outliers: int
    sizes: Ints

    @classmethod
    def of(cls, results: pd.DataFrame, k: int) -> Self:
        """Count the rows of `Assignment.to_frame`."""
        sizes = np.bincount(results["cluster"].dropna().to_numpy(np.intp), minlength=k)
        return cls(len(results), int(results["outlier"].sum()), sizes)

    def plus(self, other: "Totals") -> "Totals":
        return Totals(
            self.rows + other.rows, self.outliers + other.outliers, self.sizes + other.sizes
        )

    @property
    def unlabeled(self) -> int:
        return self.rows - int(self.sizes.sum())


def assign_rows(method: Clusterer | Outsider, matrix: Matrix) -> Assignment:
    """Place rows. Confidence is the membership, or else the margin to the next cluster.

    The margin is 1 less the ratio of the two distances: 1 on a centre, and 0 on a border.
    """
    labels, distance, next_distance = method.place(matrix)
    memberships = _memberships(method, matrix)
    if memberships is None:
        with np.errstate(divide="ignore", invalid="ignore"):
            confidence = np.fmax(1 - distance / next_distance, 0)
    else:
        memberships = np.where(labels[:, None] < 0, np.nan, memberships)
        confidence = memberships[np.arange(len(labels)), labels]
    return Assignment(labels, np.where(labels < 0, np.nan, confidence), memberships)


def write_results(source: Source, results: pd.DataFrame, to: FilePath | IO[bytes]) -> list[str]:
    """Write the table with its results. Beside the user's columns, "name" would say too little."""
    return write_labeled(source, results.rename(columns={"name": "cluster_name"}), to)


def label_series(labels: Ints, index: pd.Index) -> pd.Series:
    values = pd.arrays.IntegerArray(labels.astype(np.int64), labels < 0)
    return pd.Series(values, index, name="cluster")


def _memberships(method: Clusterer | Outsider, matrix: Matrix) -> Floats | None:
    if isinstance(method, Outsider):
        return method.memberships(matrix)
    return method.predict_proba(matrix) if hasattr(method, "predict_proba") else None
