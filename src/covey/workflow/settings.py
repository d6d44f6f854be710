"""What the caller asked of `analyze`, and the code that asks for it again."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import numpy as np

from covey.compute.threads import thread_count
from covey.errors import check_count
from covey.methods.checks import make_rng


@dataclass(frozen=True, eq=False)
class Settings:
    """The parameters of `covey.analyze`, which documents them."""

    k: int | Iterable[int] | str = "auto"
    method: Any = "auto"
    columns: Iterable[Hashable] | None = None
    ignore: Iterable[Hashable] | None = None
    roles: Mapping[Any, Any] | None = None
    column_weights: Mapping[Any, float] | None = None
    sample_weight: Any = None
    scale: str = "standard"
    log: Iterable[Hashable] | None = None
    random_state: int = 0
    n_jobs: int | None = None
    reading: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        thread_count(self.n_jobs)  # Refuses a bad value before any slow work.
        for setting in fields(self):
            if isinstance(value := getattr(self, setting.name), Iterator):  # It would run out.
                object.__setattr__(self, setting.name, list(value))

    def as_code(self, file: Path | None) -> str:
        """Write the call that repeats the analysis. Data given in memory shows as a bare name."""
        arguments = ["table" if file is None else repr(file.name)]
        for setting in fields(self):
            value = getattr(self, setting.name)
            if setting.name == "reading":
                arguments += [f"{name}={option!r}" for name, option in value.items()]
            elif setting.name == "sample_weight" and np.ndim(value):
                arguments.append("sample_weight=weights")
            elif repr(value) != repr(setting.default):
                arguments.append(f"{setting.name}={_spell(value)}")
        imports = "".join(f"{line}\n" for line in ["import covey", *_imports(self.method)])
        return f"{imports}\nanalysis = covey.analyze({', '.join(arguments)})"


def as_seed(random_state: Any) -> int:
    """Return a seed that can be written down, drawing one if given None or a generator."""
    if random_state is None or isinstance(
        random_state, np.random.RandomState | np.random.Generator
    ):
        return int(make_rng(random_state).integers(2**31))
    return check_count("random_state", random_state, least=0)


def _spell(value: Any) -> str:
    return repr(value.tolist() if hasattr(value, "tolist") else value)


def _imports(method: Any) -> list[str]:
    """Import an estimator, and any inside it, from the packages that export them."""
    if isinstance(method, str):
        return []
    parts = method, *method.get_params().values()
    kinds = {type(part) for part in parts if hasattr(part, "get_params")}
    return sorted(f"from {_public_home(kind)} import {kind.__name__}" for kind in kinds)


def _public_home(kind: type) -> str:
    return "covey" if kind.__module__.startswith("covey.") else kind.__module__.partition("._")[0]
