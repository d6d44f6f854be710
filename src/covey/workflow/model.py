"""What an analysis learned, ready to label new rows."""

import warnings
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from covey.arrays import Bools
from covey.compute.lazy import is_lazy
from covey.methods.base import Clusterer
from covey.table.encoder import Encoder
from covey.table.files import FilePath
from covey.table.matrix import Matrix
from covey.table.source import Source
from covey.table.wording import Alert, counted, listed
from covey.workflow.assignment import assign_rows
from covey.workflow.centers import far_rows
from covey.workflow.inputs import open_table, record_as_row, without_spare_columns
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
    >>> model.predict({"age": 64}).tolist()
    [1]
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
        """The number of clusters."""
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

    def predict(self, data: Any, **reading: Any) -> pd.Series:
        """Return the cluster of each row, on the table's index.

        `data` is a table, one record, or a path with any options of `read_table`. A Dask dataframe
        gives a lazy result. Columns are matched by name, and a row with nothing to go on gets an
        empty label. ``attrs["notes"]`` has every note. Those on something amiss, such as an unseen
        level or a row far from every cluster, also raise a warning.
        """
        return self._assign_and_warn(data, reading)["cluster"]

    def assign(self, data: Any, **reading: Any) -> pd.DataFrame:
        """Like `predict`, with each row's `cluster`, `name`, `confidence`, `outlier`, memberships.

        `outlier` marks a row that has an absurd value or is far from every cluster.
        """
        return self._assign_and_warn(data, reading)

    def save(self, path: FilePath) -> None:
        """Write the model as JSON, whole or not at all. `covey.load` reads it back."""
        from covey.workflow.model_file import save  # That module builds on this one.

        if caveat := save(self, path):
            warnings.warn(caveat, stacklevel=2)

    def assign_source(self, source: Source) -> tuple[pd.DataFrame, list[str]]:
        """Do what `assign` does for a table that has been read, and return the notes apart."""
        matrix, absurd, notes = self.encoder.encode(source.table, source.name_row)
        # Methods refuse a table of no rows, so there the centres show the results' form.
        placed = matrix if len(matrix) else self.encoded_centers
        assignment = assign_rows(self.method, placed).take(slice(len(matrix)))
        far = far_rows(matrix, self.encoded_centers, assignment.labels, self.reach) & ~absurd
        results = assignment.to_frame(self.names, absurd | far, source.table.index)
        caveats = [Alert(self.caveat)] if self.caveat else []
        return results, [*notes, *_far_note(far, source), *caveats]

    def _assign_and_warn(self, data: Any, reading: Mapping[str, Any]) -> pd.DataFrame:
        if is_lazy(data) and hasattr(data, "map_partitions"):
            return self._assign_lazily(data, reading)
        expected = self.encoder.expected
        rows = without_spare_columns(record_as_row(data, self.features), expected)
        source = open_table(rows, reading, expected)
        results, notes = self.assign_source(source)
        notes = [*source.notes, *notes]
        if alerts := [note for note in notes if isinstance(note, Alert)]:
            warnings.warn(" ".join(alerts), stacklevel=3)
        results.attrs["notes"] = list(map(str, notes))
        return results

    def _assign_lazily(self, table: Any, reading: Mapping[str, Any]) -> Any:
        from dask.dataframe.utils import make_meta

        no_rows = self.assign(make_meta(table), **reading)  # Refuses an absent column at once.
        return table.map_partitions(self.assign, meta=no_rows)


def _far_note(far: Bools, source: Source) -> list[str]:
    if not len(rows := np.flatnonzero(far)):
        return []
    flagged = f"Flagged {counted(len(rows), 'row')} far from every cluster"
    return [Alert(f"{flagged}, and gave each the nearest: {listed(rows, source.name_row)}.")]
