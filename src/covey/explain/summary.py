"""A summary that prints as text and shows as tables in a notebook."""

from dataclasses import dataclass, field
from html import escape
from typing import Any

import pandas as pd

_MOST_SHOWN = {"max_rows": 60, "max_cols": 40}


@dataclass(frozen=True, repr=False, eq=False)
class Summary:
    """A title, single facts, tables and closing sentences. ``summary[heading]`` gives one item."""

    title: str
    facts: dict[str, Any] = field(default_factory=dict)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def __getitem__(self, heading: str) -> Any:
        return {**self.facts, **self.tables}[heading]

    def __repr__(self) -> str:
        width = max(map(len, self.facts), default=0)
        facts = "\n".join(f"{name:{width}}  {_show(value)}" for name, value in self.facts.items())
        tables = [
            f"{heading}\n{table.to_string(float_format=_show, **_MOST_SHOWN)}"
            for heading, table in self.tables.items()
        ]
        return "\n\n".join(filter(None, [self.title, facts, *tables, "\n".join(self.notes)]))

    def _repr_html_(self) -> str:
        facts = "".join(
            f"<tr><th>{escape(name)}</th><td>{escape(_show(value))}</td></tr>"
            for name, value in self.facts.items()
        )
        tables = "".join(
            f"<h4>{escape(heading)}</h4>{table.to_html(float_format=_show, **_MOST_SHOWN)}"
            for heading, table in self.tables.items()
        )
        notes = "".join(f"<p>{escape(note)}</p>" for note in self.notes)
        return f"<h3>{escape(self.title)}</h3><table>{facts}</table>{tables}{notes}"


def _show(value: object) -> str:
    """Write seven digits, as R does, but no exponent for a sum of money."""
    if not isinstance(value, float):
        return str(value)
    return f"{value:.0f}" if 1e6 <= abs(value) < 1e12 else f"{value:.7g}"
