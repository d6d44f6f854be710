"""The result of `analyze`."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from covey.arrays import Ints
from covey.explain.describe import Description, describe_typed
from covey.explain.profile import Profile
from covey.explain.shown import Summarized
from covey.explain.summary import Summary
from covey.selection.result import Selection
from covey.selection.stability import Stability
from covey.table.files import FilePath, check_not_input, replacing
from covey.table.matrix import Matrix
from covey.table.roles import Role
from covey.table.source import Source
from covey.table.wording import counted
from covey.workflow.assignment import Assignment, Totals, label_series, write_results
from covey.workflow.method import title
from covey.workflow.model import Model


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(Summarized):
    """A table's clusters, the evidence for them, and the model that labels new rows.

    Attributes
    ----------
    outliers : Series of bool
        Rows with an absurd value, which were kept out of the fit but are still labelled.
    shares : Series
        Each clustered column's share of the distance between rows.
    profile, selection, stability
        The results of `covey.profile`, `covey.choose_k` and `covey.stability`.
    notes : list of str
        A sentence for every decision taken. `general_notes` has those that name no row or cell.
    table, roles
        The typed table, with all its columns, and each column's role.
    matrix, fit_rows
        Every row as the method sees it, and the positions of those that it was fitted on.
    totals
        The numbers of `rows`, `outliers` and `unlabeled` rows, and the clusters' `sizes`.
    reproduce : str
        The code or the command that repeats the analysis.
    """

    source: Source
    table: pd.DataFrame
    roles: dict[Hashable, Role]
    matrix: Matrix
    fit_rows: Ints
    assignment: Assignment
    outliers: pd.Series
    totals: Totals
    shares: pd.Series
    model: Model
    profile: Profile
    selection: Selection
    stability: Stability
    notes: list[str]
    general_notes: list[str]
    reproduce: str

    @property
    def k(self) -> int:
        """The number of clusters."""
        return self.model.k

    @property
    def verdict(self) -> str:
        """How real the clusters are: "strong", "fair", "weak" or "none"."""
        return self.selection.verdict

    @cached_property
    def labels(self) -> pd.Series:
        """Each row's cluster, or an empty label if it has none."""
        return label_series(self.assignment.labels, self.table.index)

    @cached_property
    def confidence(self) -> pd.Series:
        """From 0 to 1: each row's membership, or else its margin to the next cluster."""
        return pd.Series(self.assignment.confidence, self.table.index, name="confidence")

    @cached_property
    def memberships(self) -> pd.DataFrame | None:
        """Rows by clusters for a fuzzy method or a mixture; None for the others."""
        if self.assignment.memberships is None:
            return None
        return pd.DataFrame(self.assignment.memberships, self.table.index, self.names.index)

    @property
    def names(self) -> pd.Series:
        """Each cluster's name."""
        return self.model.names

    @property
    def features(self) -> list[Hashable]:
        """The columns that were clustered. The others are still profiled."""
        return self.model.features

    @property
    def centers(self) -> pd.DataFrame:
        """The clusters' centres, in the table's own names, order, units and levels."""
        return self.model.centers

    @property
    def estimator(self) -> Any:
        """The fitted estimator, which sees scaled values."""
        return self.model.estimator

    @property
    def method(self) -> str:
        """The method's name in prose."""
        return title(self.estimator)

    @property
    def clusters(self) -> pd.DataFrame:
        """A row for each cluster: its name, size, stability and rule."""
        parts = [self.names, self.profile.sizes, self.profile.shares]
        parts += [self.stability.jaccard, self.stability.words, self.profile.rules]
        return pd.concat(parts, axis="columns").rename_axis("cluster")

    @cached_property
    def description(self) -> Description:
        """The result of `covey.describe`."""
        return describe_typed(self.table, self.roles)

    @cached_property
    def row_names(self) -> pd.Index:
        """The first identifier column, or else each row's number in the file, or the index."""
        identifiers = [name for name, role in self.roles.items() if role.kind == "identifier"]
        if identifiers:
            return pd.Index(self.table[identifiers[0]])
        return self.table.index if self.source.row_numbers is None else self.source.row_numbers

    @property
    def source_name(self) -> str | None:
        """The name of the file that was read, if one was."""
        return self.source.path.name if self.source.path else None

    def summary(self) -> Summary:
        """Return the main results, which print as text and show as tables in a notebook."""
        facts = {"Verdict": self.verdict, "Method": self.method, "Rows": self.totals.rows}
        clusters = self.clusters.round(2)
        importance = self.profile.importance
        columns = pd.concat([importance, self.shares], axis="columns").round(2)
        tables = {
            "Clusters": clusters.loc[:, "name":"stability"],
            "Rules": clusters.loc[:, "rule":],
            "Centres": self.centers,
            "Columns": columns.astype(object).fillna("not clustered"),
        }
        lead = f"{self.selection.verdict_reason} {self.selection.reason}"
        where = f" in {self.source_name}" if self.source_name else ""
        return Summary(counted(self.k, "cluster") + where, facts, tables, self.notes, lead)

    def to_html(self, path: FilePath, include_rows: bool = True) -> None:
        """Write the report, as one file that works offline, with or without individual rows."""
        from covey.report.page import render  # Plotly and Jinja load only when they are needed.

        check_not_input(path, self.source.path)
        page = render(self, include_rows=include_rows)
        with replacing(path) as (draft,):
            draft.write_text(page, encoding="utf-8")

    def write_labeled(self, path: FilePath) -> list[str]:
        """Write every row and cell as given, then each row's results, as CSV, xlsx or Parquet.

        Returns a note if a result had to take another name to spare one of the table's columns.
        """
        results = self.assignment.to_frame(self.names, self.outliers.to_numpy(), self.table.index)
        return write_results(self.source, results, path)
