"""Turns `method` and `k`, as the caller gave them, into an estimator and the k to try."""

import inspect
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from covey.errors import CoveyError, check_choice, check_count
from covey.methods.base import Clusterer
from covey.methods.registry import METHODS, method_name
from covey.selection.estimators import (
    check_estimator,
    configure,
    default_estimator,
    k_parameter,
    last_step,
)
from covey.table.encoder import Encoder
from covey.table.matrix import Matrix

MOST_CLUSTERS = 1000


def check_method(method: Any) -> None:
    if isinstance(method, str):
        check_choice("method", method, ["auto", *METHODS])
    else:
        check_estimator(method)


def read_ks(k: Any) -> int | list[int] | None:
    """Return one k, several to choose from, or None to leave the range open."""
    if isinstance(k, str) and k == "auto":
        return None
    if isinstance(k, str) or not isinstance(k, Iterable):
        return _check_k(k)
    ks = sorted({_check_k(each) for each in k})
    if not ks:
        raise CoveyError(
            f"k={k!r} is empty. Give a number, a range such as range(2, 9), or 'auto'."
        )
    return ks


def _check_k(k: Any) -> int:
    if check_count("k", k) > MOST_CLUSTERS:
        raise CoveyError(
            f"k={k} is over the limit of {MOST_CLUSTERS:,} clusters that an analysis explains. "
            "Ask for fewer, or fit an estimator such as covey.KMeans directly."
        )
    return int(k)


def title(estimator: Any) -> str:
    """Name a method in prose."""
    name = method_name(estimator)
    return type(estimator).__name__ if name is None else METHODS[name].title


def roles_implied(method: Any, columns: pd.Index) -> dict[Hashable, str]:
    """Honour an estimator's `categorical`, which lists columns by name or by position."""
    given = getattr(method, "categorical", None)
    keys = [] if given is None else [given] if isinstance(given, str) else list(given)
    by_position: dict[Any, Hashable] = dict(enumerate(columns))
    return {key if key in columns else by_position.get(key, key): "category" for key in keys}


def is_tied_to_columns(method: Any) -> bool:
    """Tell whether an estimator has a value for each column, so that none may be dropped."""
    parameters = {} if isinstance(method, str) else method.get_params(deep=False)
    per_column = "init", "gamma", "column_weights", "means_init"
    return any(pd.api.types.is_list_like(parameters.get(name)) for name in per_column)


def choose_method(
    method: Any, ks: int | list[int] | None, matrix: Matrix, encoder: Encoder
) -> tuple[Any, int | list[int] | None, list[str]]:
    """Return an unfitted estimator, the k to try it with, and notes on both."""
    if isinstance(method, str) and method == "auto":
        estimator = default_estimator(matrix)
        why = "include categories" if matrix.is_category.any() else "are all numbers"
        return estimator, ks, [f"Used {title(estimator)}, since the clustered columns {why}."]
    if isinstance(method, str):
        return METHODS[method].estimator_class()(), ks, []
    if (parameter := k_parameter(method)) is None:
        if ks is not None:
            raise CoveyError(f"k={ks}, but {title(method)} finds k itself. Leave k as 'auto'.")
        return method, None, [f"{title(method)} finds the number of clusters itself."]
    if np.ndim(starts := getattr(method, "init", "")) == 2 and method_name(method) != "som":
        return _from_given_centers(method, starts, ks, encoder)
    return method, ks, [] if ks is not None else _unused_k_notes(last_step(method), parameter)


def _unused_k_notes(method: Any, parameter: str) -> list[str]:
    own = method.get_params()[parameter]
    declared = inspect.signature(type(method)).parameters.get(parameter)
    if declared and own == declared.default:
        return []
    return [f"k was chosen from the data, despite {parameter}={own}. Set k={own} to fix it."]


def _from_given_centers(
    method: Any, starts: Any, ks: int | list[int] | None, encoder: Encoder
) -> tuple[Any, int, list[str]]:
    """Scale starting centres as the table was, since the caller never sees the scaled values."""
    k, features = len(starts), list(encoder.features)
    if ks not in (None, k, [k]):
        raise CoveyError(f"k={ks}, but init gives {k} centres. Leave k as 'auto'.")
    if not isinstance(starts, pd.DataFrame):
        if np.shape(starts)[1] != len(features):
            raise CoveyError(f"init must have a value for each clustered column: {features}.")
        starts = pd.DataFrame(starts, columns=features)
    encoded = encoder.encode(starts)[0]
    takes_categories = isinstance(method, Clusterer) and method.takes_categories
    init = encoded.to_frame() if takes_categories else encoded.euclidean().values
    note = f"Started from the {k} given centres, read in the table's own units."
    return configure(method, init=init), k, [note]
