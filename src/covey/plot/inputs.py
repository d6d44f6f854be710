"""Reads what a figure is given: an analysis, a fitted result, or a table and its labels."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from covey.arrays import Floats, Ints
from covey.errors import CoveyError
from covey.metrics.labels import align_labels
from covey.plot.analysis import AnalysisLike, is_analysis
from covey.plot.subject import ALL_ROWS, Cluster, Subject
from covey.selection.result import Selection
from covey.table.frames import check_columns
from covey.table.read import as_source
from covey.table.roles import Role, assign_roles
from covey.table.source import Source

_MOST_LABELS = 10_000


def subject_of(data: Any, labels: Any = None) -> Subject:
    """Return the rows and clusters of a figure's first two arguments."""
    if isinstance(data, Subject):
        return data
    if is_analysis(data):
        if labels is None:
            return _of_analysis(data)
        return replace(_of_table(data.table, labels), row_names=data.row_names)
    if isinstance(data, Selection):
        return _of_table(data.fit.matrix.to_frame(), data)
    if is_estimator(data):
        raise CoveyError(
            f"This figure shows rows, which a fitted {type(data).__name__} does not keep. "
            "Give the table first and the estimator second."
        )
    return _of_table(data, labels)


def fitted_with(attribute: str, data: Any, labels: Any) -> tuple[Any, Subject | None]:
    """Return the estimator that has `attribute`, if there is one, and the rows, if given."""
    if is_estimator(data) and hasattr(data, attribute):
        return data, None
    subject = subject_of(data, labels)
    return (subject.estimator if hasattr(subject.estimator, attribute) else None), subject


def labels_only(data: Any, labels: Any) -> Subject:
    """Return the clusters for a figure that shows no column, and so can do without the table."""
    if is_estimator(data):
        _check_fitted(data)
        return _of_table(pd.DataFrame({"cluster": data.labels_}), data)
    return subject_of(data, labels).clustered()


def numbered(labels: Ints) -> dict[int, Cluster]:
    """Give a cluster, with no name, for each label that is in use."""
    in_use = np.flatnonzero(np.bincount(labels + 1)[1:]).tolist()
    return {number: Cluster(number, f"Cluster {number}") for number in in_use}


def _of_analysis(analysis: AnalysisLike) -> Subject:
    labels = analysis.labels.to_numpy(dtype=np.intp, na_value=-1)
    memberships = analysis.memberships
    return Subject(
        table=analysis.table,
        roles=analysis.roles,
        features=list(analysis.features),
        row_names=analysis.row_names,
        labels=labels,
        clusters={j: Cluster(j, f"Cluster {j}", analysis.names[j]) for j in numbered(labels)},
        estimator=analysis.estimator,
        analysis=analysis,
        memberships=None if memberships is None else memberships.to_numpy(dtype=np.float64),
        far=analysis.outliers.to_numpy(dtype=bool),
    )


def _of_table(data: Any, labels: Any) -> Subject:
    source = as_source(data)
    table = source.table
    estimator, label_column = None, None
    if isinstance(labels, Selection):
        estimator, labels = labels.estimator, labels.fit.labels
    elif is_estimator(labels):
        estimator, labels = labels, _labels_from(labels, table)
    elif isinstance(labels, str | int):
        check_columns([labels], table.columns, "labels")
        label_column, labels = labels, table[labels]
    codes, clusters = _read_labels(labels, table.index)
    # What a method was fitted on is a measurement, whatever it looks like.
    fitted = _fitted_columns(estimator, table)
    roles = assign_roles(table, {c: "number" for c in fitted if _is_number(estimator, table[c])})
    usable = [name for name in table if roles[name].is_feature and name != label_column]
    return Subject(
        table=table,
        roles=roles,
        features=fitted or usable,
        row_names=_row_names(source, {name: roles[name] for name in table if name not in fitted}),
        labels=codes,
        clusters=clusters,
        estimator=estimator,
        memberships=_memberships(estimator),
    )


def _row_names(source: Source, roles: dict[Hashable, Role]) -> pd.Index:
    """Name rows by an identifier, by text that never repeats, or else by where they are."""
    table = source.table
    naming = [name for name, role in roles.items() if role.kind == "identifier"] or [
        name for name, role in roles.items() if role.kind == "text" and table[name].is_unique
    ]
    if naming:
        return pd.Index(table[naming[0]])
    return table.index if source.row_numbers is None else source.row_numbers


def _read_labels(labels: Any, index: pd.Index) -> tuple[Ints, dict[int, Cluster]]:
    """Keep whole numbers as they are, so that colours match. Number anything else in order."""
    if labels is None:
        return np.zeros(len(index), dtype=np.intp), {0: ALL_ROWS}
    cells = align_labels(labels, index).convert_dtypes()
    if cells.dtype.kind in "iu" and cells.dropna().between(-1, _MOST_LABELS).all():
        codes = cells.to_numpy(dtype=np.intp, na_value=-1)
        return codes, numbered(codes)
    codes, found = cells.factorize(sort=True)
    if len(found) > _MOST_LABELS:
        raise CoveyError(f"labels has {len(found):,} different values, which are too many to draw.")
    return codes, {j: Cluster(j, str(name)) for j, name in enumerate(found)}


def is_estimator(data: Any) -> bool:
    return hasattr(type(data), "fit") and hasattr(type(data), "get_params")


def _check_fitted(estimator: Any) -> None:
    if not hasattr(estimator, "labels_"):
        raise CoveyError(f"This {type(estimator).__name__} has no labels_ yet. Call fit first.")


def _labels_from(estimator: Any, table: pd.DataFrame) -> Any:
    if not hasattr(estimator, "labels_") and (columns := _fitted_columns(estimator, table)):
        return estimator.predict(table[columns])
    _check_fitted(estimator)
    return estimator.labels_


def _fitted_columns(estimator: Any, table: pd.DataFrame) -> list[Hashable]:
    names = list(getattr(estimator, "feature_names_in_", ()))
    if names and all(name in table for name in names):
        return names
    return list(table) if getattr(estimator, "n_features_in_", None) == table.shape[1] else []


def _is_number(estimator: Any, cells: pd.Series) -> bool:
    columns = getattr(estimator, "columns_", ())
    is_category = any(c.name == cells.name and c.kind != "number" for c in columns)
    return cells.dtype.kind in "iuf" and not is_category


def _memberships(estimator: Any) -> Floats | None:
    found = getattr(estimator, "memberships_", None)
    return None if found is None else np.asarray(found)
