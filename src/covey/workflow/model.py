"""What an analysis learned, ready to label new rows."""

import warnings
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from covey.arrays import Bools
from covey.methods.base import Clusterer
from covey.table.encoder import Encoder
from covey.table.files import FilePath
from covey.table.matrix import Matrix
from covey.table.read import as_source
from covey.table.source import Source
from covey.table.wording import counted, listed
from covey.workflow.assignment import assign_rows
from covey.workflow.centers import far_rows
from covey.workflow.method import title
from covey.workflow.outsider import Outsider


@dataclass(eq=False, repr=False)
class Model:
    """The preprocessing, the fitted method and the clusters' names.

    Get one from `Analysis.model` or from `covey.load`.

    Attributes
    ----------
    names : Series
        Each cluster's name.
    roles : dict
        The role of every column in the table that was analysed.
    random_state : int
        The analysis's seed.

    Examples
    --------
    >>> import covey
    >>> model = covey.analyze({"age": [21, 24, 22, 25, 61, 66, 63]}, k=2).model
    >>> model.predict({"name": ["Ana", "Bo"], "age": [64, 23]}).tolist()
    [1, 0]
    """

    encoder: Encoder
    method: Clusterer | Outsider
    names: pd.Series
    encoded_centers: Matrix
    reach: float
    roles: dict[Hashable, str]
    random_state: int
    caveat: str | None = None

    @property
    def k(self) -> int:
        return len(self.names)

    @property
    def features(self) -> list[Hashable]:
        """The columns that new rows must have."""
        return list(self.encoder.features)

    @property
    def centers(self) -> pd.DataFrame:
        """The clusters' centres, in the table's own names, order, units and levels."""
        return self.encoder.decode(self.encoded_centers).rename_axis("cluster")

    @property
    def estimator(self) -> Any:
        """The fitted estimator, which sees scaled values."""
        return self.method.fit.estimator if isinstance(self.method, Outsider) else self.method

    def __repr__(self) -> str:
        columns = listed(self.features)
        return f"<Model: {counted(self.k, 'cluster')} by {title(self.estimator)} on {columns}>"

    def predict(self, data: Any) -> pd.Series:
        """Return the cluster of each row of a table or a file, on the table's index.

        Columns are matched by name. A row with nothing to go on gets an empty label. Unseen levels
        and rows far from every cluster raise a warning, and are in ``attrs["notes"]``.
        """
        return self._assign_and_warn(data)["cluster"]

    def assign(self, data: Any) -> pd.DataFrame:
        """Return each row's `cluster`, `name`, `confidence`, `outlier` and memberships.

        `outlier` marks a row that has an absurd value or is far from every cluster.
        """
        return self._assign_and_warn(data)

    def save(self, path: FilePath) -> None:
        """Write the model as JSON, whole or not at all. `covey.load` reads it back."""
        from covey.workflow.model_file import save  # That module builds on this one.

        if caveat := save(self, path):
            warnings.warn(caveat, stacklevel=2)

    def assign_source(self, source: Source) -> tuple[pd.DataFrame, list[str]]:
        """Do what `assign` does for a table that has been read, and return the notes apart."""
        matrix, absurd, notes = self.encoder.encode(source.table, source.name_row)
        assignment = assign_rows(self.method, matrix)
        far = far_rows(matrix, self.encoded_centers, assignment.labels, self.reach) & ~absurd
        results = assignment.to_frame(self.names, absurd | far, source.table.index)
        return results, [*notes, *_far_note(far, source), *filter(None, [self.caveat])]

    def _assign_and_warn(self, data: Any) -> pd.DataFrame:
        source = as_source(data, self.encoder.expected)
        results, notes = self.assign_source(source)
        if notes:
            warnings.warn(" ".join(notes), stacklevel=3)
        results.attrs["notes"] = [*source.notes, *notes]
        return results


def _far_note(far: Bools, source: Source) -> list[str]:
    if not len(rows := np.flatnonzero(far)):
        return []
    return [
        f"Flagged {counted(len(rows), 'row')} far from every cluster, and gave each the nearest: "
        f"{listed(rows, source.name_row)}."
    ]
