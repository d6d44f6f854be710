"""The rows and clusters that a figure is about, in whichever form the caller holds them."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from covey.arrays import Bools, Floats, Ints
from covey.errors import CoveyError
from covey.explain.profile import Profile, profile_typed
from covey.explain.variables import Variable, as_variable
from covey.metrics.sampling import cluster_rows, sample_within
from covey.plot.analysis import AnalysisLike
from covey.plot.text import label
from covey.plot.theme import SLATE, Part, cluster_color, cluster_symbol
from covey.table.frames import check_columns
from covey.table.matrix import Matrix, as_matrix
from covey.table.roles import Role, RoleKind
from covey.table.wording import counted

MOST_ROWS = 20_000
"""The most rows behind any estimate in a figure. Far fewer are drawn as points."""

MOST_CLUSTERS = 30


@dataclass(frozen=True)
class Cluster:
    """A cluster as figures show it. Its number is -1 for rows in none, and None for all rows."""

    number: int | None
    short: str
    name: str = ""

    @property
    def title(self) -> str:
        return f"{self.number} · {self.name}" if self.name else self.short

    @property
    def is_numbered(self) -> bool:
        """Whether the cluster goes by its number, and not by a label of the caller's."""
        return self.short == f"Cluster {self.number}"

    @property
    def tick(self) -> str:
        """The shortest label that tells the cluster from the others."""
        return str(self.number) if self.is_numbered else label(self.short, 12)

    @property
    def color(self) -> str:
        return SLATE if self.number is None else cluster_color(self.number)

    @property
    def is_group(self) -> bool:
        """Whether these rows belong together, so that a centre or an outline means something."""
        return self.number != -1

    def trace(self, *, legend: bool = False, **parts: Any) -> Part:
        """Return a trace that a click on the cluster's entry in the legend shows or hides."""
        return {
            "type": "scatter",
            "name": label(self.title),
            "legendgroup": "all rows" if self.number is None else f"cluster {self.number}",
            "showlegend": legend and self.number is not None,
            **parts,
        }

    def marker(self, **parts: Any) -> Part:
        return {"color": self.color, "symbol": cluster_symbol(self.number or 0), **parts}


ALL_ROWS = Cluster(None, "All rows")
UNLABELED = Cluster(-1, "No cluster")


def spell_rows(names: pd.Index) -> list[str]:
    """Say what a bare number counts, as notes do: "line 9", "row 7" or "CustomerID 12"."""
    prefix = f"{names.name or 'row'} " if names.dtype.kind in "iu" else ""
    return [f"{prefix}{name}" for name in names.tolist()]


@dataclass(frozen=True, eq=False)
class Subject:
    """A table in its own units, with each row's cluster if it has been clustered.

    `far` marks rows that would flatten every axis. No mark that shows a column's values may
    stand for fewer than `least_rows` rows, which is above 1 where individuals must not appear;
    `rare_levels` then lists the levels of each category that are too rare to be named.
    """

    table: pd.DataFrame
    roles: Mapping[Hashable, Role]
    features: list[Hashable]
    row_names: pd.Index
    labels: Ints
    clusters: dict[int, Cluster]
    estimator: Any = None
    analysis: AnalysisLike | None = None
    memberships: Floats | None = None
    far: Bools | None = None
    least_rows: int = 1
    rare_levels: Mapping[Hashable, set[Any]] = field(default_factory=dict)
    _samples: dict[int, "Sample"] = field(default_factory=dict, init=False)

    @property
    def shows_rows(self) -> bool:
        return self.least_rows == 1

    @property
    def is_clustered(self) -> bool:
        return self.clusters.get(0) != ALL_ROWS

    @property
    def n_rows(self) -> int:
        """The number of rows that were analysed, of which `table` is a sample on Dask."""
        return len(self.labels) if self.analysis is None else self.analysis.totals.rows

    @property
    def fit_rows(self) -> Ints:
        """The positions of the rows that the estimator was fitted on."""
        return np.arange(len(self.labels)) if self.analysis is None else self.analysis.fit_rows

    @cached_property
    def sizes(self) -> Ints:
        """The number of rows in each cluster, by its number."""
        if self.analysis is not None:
            return self.analysis.profile.sizes.to_numpy()
        return np.bincount(self.labels + 1, minlength=max(self.clusters, default=-1) + 2)[1:]

    @cached_property
    def profile(self) -> Profile:
        if self.analysis is not None:
            return self.analysis.profile
        return profile_typed(self.table, self.roles, self.labels, pd.RangeIndex(len(self.sizes)))

    @property
    def shown_clusters(self) -> list[Cluster]:
        """The clusters whose statistics may be shown, as many as can be read side by side."""
        large = [c for j, c in self.clusters.items() if self.sizes[j] >= self.least_rows]
        return large[:MOST_CLUSTERS]

    @property
    def clusters_note(self) -> str:
        """Say if there are too many clusters to be read side by side."""
        count = len(self.clusters)
        return f"The first {MOST_CLUSTERS} of {count:,} clusters." if count > MOST_CLUSTERS else ""

    def clustered(self) -> "Subject":
        """Return the subject itself, for a figure that means nothing without clusters."""
        if not self.is_clustered or not self.clusters:
            raise CoveyError(
                "This figure shows clusters, but no row has one. Give an Analysis, or a table "
                "and its labels."
            )
        return self

    def kind(self, name: Hashable) -> RoleKind:
        """Say how a column is drawn: as a "number", "date", "category" or "ordered"."""
        role, stored = self.roles[name].kind, self.table[name].dtype.kind
        if role in ("number", "category", "ordered") or (role, stored) == ("date", "M"):
            return role
        return "number" if stored in "iuf" else "category"

    def choose(
        self, columns: Iterable[Hashable] | None, most: int, kinds: tuple[str, ...]
    ) -> tuple[list[Hashable], str]:
        """Return the named columns or else the most telling features, and a note on the rest."""
        if columns is not None:
            chosen: list[Hashable] = [columns] if isinstance(columns, str | int) else list(columns)
            check_columns(chosen, self.table.columns, "columns")
            if not chosen:
                raise CoveyError("columns is empty. Name at least one, or leave it out.")
            return chosen, ""
        suited = self.ranked(self.features, kinds) or self.ranked(self.table.columns, kinds)
        if not suited:
            raise CoveyError(f"This figure needs a {kinds[0]} column, but the table has none.")
        if len(suited) <= most:
            return suited, ""
        which = "most telling" if self.analysis else "first"
        return suited[:most], f"The {which} {most} of {len(suited):,} columns."

    def ranked(self, names: Iterable[Hashable], kinds: tuple[str, ...]) -> list[Hashable]:
        """List the columns of some kinds: for an analysis, by how well they separate clusters."""
        suited = [name for name in names if self.roles[name].kind in kinds]
        if self.analysis is None:
            return suited
        importance = self.analysis.profile.importance.to_dict()
        return sorted(suited, key=lambda name: -importance.get(name, 0))

    def sample(self, size: int = MOST_ROWS) -> "Sample":
        """Return at most `size` rows, drawn within each cluster, and the same ones every time."""
        if size not in self._samples:
            if size >= MOST_ROWS:
                rows = self._drawn(self._strata, size)
            else:
                pool = self.sample().positions
                rows = pool[self._drawn(self._strata[pool], size)]
            self._samples[size] = Sample(self, rows)
        return self._samples[size]

    @cached_property
    def n_drawable(self) -> int:
        return int(np.count_nonzero(self._strata >= 0))

    @cached_property
    def _strata(self) -> Ints:
        """Group rows by cluster, those in none as well; -1 marks a row that is never drawn."""
        strata = self.labels + 1 if self.far is None else np.where(self.far, -1, self.labels + 1)
        if self.shows_rows:
            return strata
        return np.where(np.bincount(strata + 1)[strata + 1] < self.least_rows, -1, strata)

    @staticmethod
    def _drawn(strata: Ints, size: int) -> Ints:
        return sample_within(strata, size, np.random.default_rng(0))


@dataclass(frozen=True, eq=False)
class Sample:
    """Some of a subject's rows, by their positions in its table."""

    subject: Subject
    positions: Ints

    def __len__(self) -> int:
        return len(self.positions)

    @cached_property
    def labels(self) -> Ints:
        return self.subject.labels[self.positions]

    @cached_property
    def groups(self) -> list[tuple[Cluster, Ints]]:
        """Each cluster that has rows here, with their positions in the sample."""
        unlabeled, *labeled = cluster_rows(self.labels + 1) or [self.positions]
        groups = [(self.subject.clusters[j], rows) for j, rows in enumerate(labeled) if len(rows)]
        return [*groups, (UNLABELED, unlabeled)] if len(unlabeled) else groups

    @cached_property
    def row_names(self) -> Any:
        """Each row's name as an array of labels."""
        names = spell_rows(self.subject.row_names.take(self.positions))
        return np.array(list(map(label, names)), dtype=object)

    @cached_property
    def matrix(self) -> Matrix:
        """The features as the method saw them: scaled by `analyze`, and otherwise as given."""
        subject = self.subject
        if subject.analysis is not None:
            return subject.analysis.matrix.take(self.positions)
        frame = subject.table[subject.features].take(self.positions)
        columns = getattr(subject.estimator, "columns_", ())
        return Matrix.encode(frame, columns) if len(columns) == frame.shape[1] else as_matrix(frame)

    @property
    def note(self) -> str:
        """Say which rows are missing from the figure."""
        subject, notes = self.subject, []
        left_out = len(subject.labels) - subject.n_drawable
        if len(self) < (total := subject.n_rows - left_out):
            how = "within each cluster" if subject.is_clustered else "at random"
            notes.append(f"Based on {len(self):,} of {total:,} rows, drawn {how}.")
        if left_out:
            why = "with far-off values" + ("" if subject.shows_rows else " or in tiny clusters")
            notes.append(f"Leaves out {counted(left_out, 'row')} {why}.")
        return " ".join(notes)

    def variable(self, name: Hashable) -> Variable:
        subject = self.subject
        cells = subject.table[name].take(self.positions)
        variable = as_variable(cells, replace(subject.roles[name], kind=subject.kind(name)))
        assert variable is not None  # `kind` gives only those that convert.
        return variable
