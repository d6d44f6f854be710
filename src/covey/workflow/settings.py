"""What the caller asked of `analyze`, and the code that asks for it again."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, fields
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

    def __post_init__(self) -> None:
        thread_count(self.n_jobs)

    def as_code(self, file: Path | None) -> str:
        """Write the call that repeats the analysis. Data given in memory shows as a bare name."""
        arguments = ["table" if file is None else repr(file.name)]
        for field in fields(self):
            value = getattr(self, field.name)
            if field.name == "sample_weight" and np.ndim(value):
                arguments.append("sample_weight=weights")
            elif repr(value) != repr(field.default):
                arguments.append(f"{field.name}={_spell(value)}")
        return f"import covey\n\nanalysis = covey.analyze({', '.join(arguments)})"


def as_seed(random_state: Any) -> int:
    """Return a seed that can be written down, drawing one if given None or a generator."""
    if random_state is None or isinstance(
        random_state, np.random.RandomState | np.random.Generator
    ):
        return int(make_rng(random_state).integers(2**31))
    return check_count("random_state", random_state, least=0)


def _spell(value: Any) -> str:
    if type(value).__module__.startswith("covey."):
        return f"covey.{value!r}"
    return repr(value.tolist() if hasattr(value, "tolist") else value)
