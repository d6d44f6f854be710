"""From a table to explained clusters, in one call."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from covey.compute.lazy import is_lazy
from covey.compute.progress import stage
from covey.errors import CoveyError
from covey.explain.profile import Profile, profile_typed
from covey.methods.base import Clusterer
from covey.selection.fitting import Fit
from covey.selection.result import Selection
from covey.selection.stability import stability
from covey.table.columnwise import table_threads
from covey.table.source import Source
from covey.workflow.analysis import Analysis
from covey.workflow.assignment import Assignment, Totals, assign_rows
from covey.workflow.centers import find_centers, measure_reach
from covey.workflow.inputs import open_table
from covey.workflow.method import title
from covey.workflow.model import Model
from covey.workflow.notes import result_notes
from covey.workflow.outsider import Outsider
from covey.workflow.plan import Plan, make_plan
from covey.workflow.settings import Settings, as_seed
from covey.workflow.shares import column_shares


def analyze(
    data: Any,
    *,
    k: int | Iterable[int] | str = "auto",
    method: Any = "auto",
    columns: Iterable[Hashable] | None = None,
    ignore: Iterable[Hashable] | None = None,
    roles: Mapping[Any, Any] | None = None,
    column_weights: Mapping[Any, float] | None = None,
    sample_weight: Any = None,
    scale: str = "standard",
    log: Iterable[Hashable] | None = None,
    random_state: Any = 0,
    n_jobs: int | None = None,
    **reading: Any,
) -> Analysis:
    """Find a table's clusters: how many, whether they are real, and what sets each apart.

    Identifiers, dates, free text and unrelated columns of levels stay out of the distance, and rows
    with absurd values stay out of the fit. The result's `notes` give every such decision.

    Parameters
    ----------
    data : DataFrame, path, polars or Arrow table, or array
    k : int, range or "auto"
        "auto" tries 2 to 15, and further while the best is the largest tried.
    method : str or estimator
        "auto" (k-means, or k-prototypes if there are categories), "kmeans", "fuzzy",
        "kprototypes", "kmedoids", "hierarchical" or "som". An estimator gives a method its own
        options, and may be any scikit-learn clusterer or mixture. `k` replaces its `n_clusters`,
        and its `init` centres are in the table's own units.
    columns, ignore : list of names, optional
        The only columns to cluster, or columns not to cluster.
    roles : dict, optional
        By column name: "number", "category", "ordered", "date", "identifier" or "text", or a
        list of levels from lowest to highest.
    column_weights : dict, optional
        By column name, a factor on the column's term in the distance.
    sample_weight : array or column name, optional
        A row of weight 3 counts as three copies. A Series on the table's index is matched by it.
    scale : {"standard", "robust", "range", "none"}
    log : list of names, optional
        Skewed columns to transform before scaling.
    random_state : int, generator or None
        The seed. With None or a generator, one is drawn and kept in the model.
    n_jobs : int, optional
        The number of threads, which never changes the result. None is every core allowed.
    **reading
        For a path, the options of `read_table`, such as `sheet` and `decimal`.

    Examples
    --------
    >>> analysis = analyze("examples/data/customers.csv")
    >>> analysis.k, analysis.verdict
    (4, 'strong')
    >>> analysis.centers[["age", "plan"]].round()
              age     plan
    cluster
    0        40.0     Plus
    1        24.0    Basic
    2        35.0  Premium
    3        68.0    Basic
    """
    if is_lazy(data):
        raise CoveyError(
            "analyze needs the table in memory. Give it a sample, such as table.sample(frac=0.01)"
            ".compute(), and label every row with analysis.model.predict(table). To fit on every "
            "row, save the table with to_parquet and run 'covey analyze' on that folder."
        )
    settings = Settings(
        k=k,
        method=method,
        columns=columns,
        ignore=ignore,
        roles=roles,
        column_weights=column_weights,
        sample_weight=sample_weight,
        scale=scale,
        log=log,
        random_state=as_seed(random_state),
        n_jobs=n_jobs,
        reading=reading,
    )
    with stage("Analysing"), table_threads(n_jobs):
        return analyze_source(open_table(data, reading), settings)


def analyze_source(source: Source, settings: Settings) -> Analysis:
    plan = make_plan(source, settings)
    return explain_selection(source, plan, plan.select())


def explain_selection(source: Source, plan: Plan, selection: Selection) -> Analysis:
    """Label every row by the chosen fit, explain the clusters, and test them under resampling."""
    prepared, settings = plan.prepared, plan.settings
    method = _as_method(selection.fit)
    assignment = assign_rows(method, prepared.matrix).with_labels(plan.fit_rows, method.labels_)
    profile = _explain(plan, assignment, _count_clusters(method))
    model = _build_model(plan, method, profile.names)
    steadiness = stability(
        plan.fit_matrix,
        selection.estimator,
        labels=method.labels_,
        sample_weight=plan.fit_weights,
        random_state=settings.random_state,
        n_jobs=settings.n_jobs,
    )
    shares = column_shares(plan.fit_matrix, selection.estimator)
    general_notes = [
        *plan.notes,
        *result_notes(plan, selection, method, shares),
        *steadiness.notes,
    ]
    return Analysis(
        source=source,
        table=prepared.table,
        roles=prepared.roles,
        matrix=prepared.matrix,
        fit_rows=plan.fit_rows,
        assignment=assignment,
        outliers=pd.Series(prepared.outliers, source.table.index, name="outlier"),
        totals=Totals(len(prepared.table), int(prepared.outliers.sum()), profile.sizes.to_numpy()),
        shares=shares,
        model=model,
        profile=profile,
        selection=selection,
        stability=steadiness,
        notes=[*source.notes, *prepared.notes, *general_notes],
        general_notes=general_notes,
        reproduce=settings.as_code(source.path),
    )


def _as_method(fit: Fit) -> Clusterer | Outsider:
    if not fit.n_clusters:
        raise CoveyError(
            f"{title(fit.estimator)} left every row out of its clusters. Loosen its parameters, "
            "which apply to the scaled table, or use another method."
        )
    return fit.estimator if isinstance(fit.estimator, Clusterer) else Outsider(fit)


def _count_clusters(method: Clusterer | Outsider) -> int:
    """Count a centre that is nearest to no row too, since a new row may fall to it."""
    return max(int(method.labels_.max()) + 1, len(getattr(method, "cluster_centers_", ())))


def _explain(plan: Plan, assignment: Assignment, k: int) -> Profile:
    prepared = plan.prepared
    weights = np.zeros(len(prepared.matrix))
    weights[plan.fit_rows] = 1 if plan.fit_weights is None else plan.fit_weights
    return profile_typed(
        prepared.table,
        prepared.roles,
        assignment.labels,
        pd.RangeIndex(k),
        features=set(prepared.matrix.names),
        weights=weights,
        confidence=assignment.confidence,
        n_jobs=plan.settings.n_jobs,
    )


def _build_model(plan: Plan, method: Clusterer | Outsider, names: pd.Series) -> Model:
    matrix, labels = plan.fit_matrix, method.labels_
    centers = find_centers(method, matrix, labels, plan.fit_weights, len(names))
    return Model(
        encoder=plan.prepared.encoder,
        method=method,
        names=names,
        encoded_centers=centers,
        reach=measure_reach(matrix, centers, labels),
        roles={name: role.kind for name, role in plan.prepared.roles.items()},
        random_state=plan.settings.random_state,
    )
