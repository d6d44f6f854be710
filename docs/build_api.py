"""Builds api.md from the docstrings of the public names."""

import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

import covey

INTRODUCTION = "# API reference\n\nBuilt from the docstrings by `make api`.\n"
# A model file is how a user saves a fit; these are its inner workings.
INTERNAL = {"assign_source", "continuation", "export_state", "import_state", "takes_categories"}


def build() -> str:
    parts = [INTRODUCTION]
    for module in covey, covey.metrics, covey.plot:
        parts.append(f"## {module.__name__}\n")
        for name in sorted(module.__all__, key=str.lower):
            if not isinstance(item := getattr(module, name), ModuleType):
                parts += _entry(f"{module.__name__}.{name}", item)
    return "\n".join(parts)


def _entry(name: str, item: Any) -> Iterator[str]:
    yield f"### {name}\n"
    is_result = inspect.isclass(item) and not hasattr(item, "fit")
    call = "" if is_result else f"{item.__name__}{_signature(item)}\n\n"
    yield f"```text\n{call}{_docstring(item)}\n```\n"
    if inspect.isclass(item) and (members := list(_members(item))):
        yield "\n".join(members) + "\n"


def _members(kind: type) -> Iterator[str]:
    own = [base for base in kind.__mro__ if base.__module__.startswith("covey.")]
    for name in sorted({name for base in own for name in vars(base)} - INTERNAL):
        member = inspect.getattr_static(kind, name)
        is_property = isinstance(member, property | cached_property)
        is_ours = inspect.isfunction(member) and member.__module__.startswith("covey.")
        if (
            not name.startswith("_")
            and (is_property or is_ours)
            and (text := _docstring(getattr(kind, name)))
        ):
            yield f"- `{name}{'' if is_property else _signature(member)}`: {text.splitlines()[0]}"


def _signature(item: Any) -> str:
    given = inspect.signature(item).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in given if each.name != "self"]
    return re.sub(r" at 0x\w+", "", str(inspect.Signature(bare)))


def _docstring(item: Any) -> str:
    return re.sub(r"(\[\d+\])_", r"\1", inspect.getdoc(item) or "").replace(".. [", "[")


if __name__ == "__main__":
    Path(__file__).with_name("api.md").write_text(build(), encoding="utf-8")
