"""The model file: versioned JSON, checked in full on loading. docs/model-file.md is its schema."""

import json
from collections.abc import Hashable
from math import isfinite
from pathlib import Path
from typing import Any, NoReturn, get_args

import numpy as np
import pandas as pd

import covey
from covey.errors import CoveyError
from covey.methods.base import Clusterer
from covey.methods.registry import METHODS, method_name
from covey.table.encoder import Encoder
from covey.table.files import FilePath, replacing
from covey.table.limits import Limit
from covey.table.matrix import Matrix
from covey.table.roles import RoleKind
from covey.table.saved import Saved, to_json
from covey.workflow.model import Model
from covey.workflow.outsider import Outsider

FILE_NAME = "model.json"
FORMAT = "covey-model"
VERSION = 1
MODEL_BYTES = Limit(2 * 10**9, "bytes", "Check that it is a model file.")
_USE_A_MODEL = f"Use the {FILE_NAME} of an analysis."


def save(model: Model, path: FilePath) -> str | None:
    """Write a model. Return a sentence on what the file could not keep, if anything."""
    method, caveat = model.method, model.caveat
    if isinstance(method, Outsider):
        method, caveat = method.stand_in()
    if not model.names.is_unique:
        raise CoveyError(f"Two clusters have the same name: {model.names.tolist()}. Change one.")
    document = {
        "format": FORMAT,
        "version": VERSION,
        "covey_version": covey.__version__,
        "random_state": model.random_state,
        "names": list(map(str, model.names)),
        "caveat": caveat,
        "roles": [{"name": str(name), "role": role} for name, role in model.roles.items()],
        "preprocessing": model.encoder.export_state(),
        "centers": model.encoded_centers.values,
        "reach": model.reach,
        "method": {
            "name": method_name(method),
            "parameters": _recordable(method),
            "state": method.export_state(),
        },
    }
    with replacing(path) as (draft,):
        draft.write_text(_lay_out(to_json(document)), encoding="utf-8")
    return caveat


def load(path: FilePath) -> Model:
    """Read a model that `Model.save` or ``covey analyze`` wrote, from its file or its folder.

    The file is data and never code. A damaged one, or one from a newer Covey, is refused.

    Examples
    --------
    >>> import covey, pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "model.json")
    ...     covey.analyze({"age": [21, 24, 22, 25, 61, 66, 63]}, k=2).model.save(path)
    ...     covey.load(path)
    <Model: 2 clusters by k-means on 'age'>
    """
    path = Path(path).expanduser()
    saved = _open(path / FILE_NAME if path.is_dir() else path)
    encoder = Encoder.import_state(saved.part("preprocessing"))
    names = _read_names(saved)
    centers = _read_centers(saved, encoder, len(names))
    return Model(
        encoder=encoder,
        method=_read_method(saved.part("method"), centers),
        names=names,
        encoded_centers=centers,
        reach=saved.number("reach", least=0),
        roles=_read_roles(saved),
        random_state=saved.value("random_state", int),
        caveat=saved.value("caveat", str) if saved.has("caveat") else None,
    )


def _recordable(method: Clusterer) -> dict[str, Any]:
    """Return the parameters but for tables, which may be training rows, and the thread count."""
    return {
        name: value
        for name, value in method.get_params().items()
        if name != "n_jobs" and _is_plain(value)
    }


def _is_plain(value: object) -> bool:
    items = value if isinstance(value, list | tuple) else [value]
    return all(
        item is None or isinstance(item, str | int) or (isinstance(item, float) and isfinite(item))
        for item in items
    )


def _lay_out(document: dict[str, Any]) -> str:
    """Give each top-level key a line. Indenting throughout would give every number one."""
    lines = [
        f'  "{key}": {json.dumps(value, ensure_ascii=False, allow_nan=False)}'
        for key, value in document.items()
    ]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _parse(path: Path) -> Any:
    try:
        MODEL_BYTES.check(path.stat().st_size, str(path))
        raw = path.read_bytes()
    except OSError as error:
        raise CoveyError(
            f"Cannot read the model {path}: {error.strerror}. {_USE_A_MODEL}"
        ) from None
    try:
        content = json.loads(raw.decode("utf-8-sig"), parse_constant=_refuse_constant)
        if b"\\u" in raw:  # An escape can spell half a character, which no output could hold.
            json.dumps(content, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        raise CoveyError(
            f"{path} is damaged, or is not a Covey model: {error}. {_USE_A_MODEL}"
        ) from None
    return content


def _refuse_constant(word: str) -> NoReturn:
    raise ValueError(f"JSON has no {word}")


def _open(path: Path) -> Saved:
    content = _parse(path)
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise CoveyError(f"{path} is not a Covey model. {_USE_A_MODEL}")
    saved = Saved(content)
    version = saved.value("version", int)
    if version > VERSION:
        raise CoveyError(
            f"{path} has format version {version}, from a newer Covey, but Covey "
            f"{covey.__version__} reads up to version {VERSION}. Upgrade Covey."
        )
    if version < 1:
        saved.refuse("version", "1 or more")
    return saved


def _read_names(saved: Saved) -> pd.Series:
    names = saved.value("names", list)
    if (
        not names
        or not all(isinstance(name, str) for name in names)
        or len(set(names)) < len(names)
    ):
        saved.refuse("names", "a different text for each cluster")
    return pd.Series(names, name="name").rename_axis("cluster")


def _read_roles(saved: Saved) -> dict[Hashable, str]:
    return {
        part.value("name", str): part.choice("role", get_args(RoleKind))
        for part in saved.parts("roles")
    }


def _read_centers(saved: Saved, encoder: Encoder, k: int) -> Matrix:
    columns = tuple(part.encoded_column for part in encoder.parts)
    values = saved.floats("centers", (k, len(columns)), blanks=True)
    for column, cells in zip(columns, values.T, strict=True):
        codes = cells[~np.isnan(cells)]
        if column.kind == "category" and not np.isin(codes, range(len(column.levels))).all():
            saved.refuse("centers", f"positions in the levels of {column.name!r}")
    return Matrix(values, columns)


def _read_method(saved: Saved, centers: Matrix) -> Clusterer:
    method = METHODS[saved.choice("name", METHODS)].estimator_class()()
    # The parameters are only a record: the state, which is checked, has all that placing reads.
    recorded = saved.value("parameters", dict)
    method.set_params(**{name: recorded[name] for name in _recordable(method) if name in recorded})
    method.import_state(saved.part("state"))
    if method.columns_ != (centers if method.takes_categories else centers.euclidean()).columns:
        saved.refuse("state", "fitted on the columns that the preprocessing gives")
    if method.n_clusters != len(centers):
        saved.refuse("state", f"fitted with {len(centers)} clusters, one for each name")
    return method
