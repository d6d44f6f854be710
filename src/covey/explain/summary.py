"""A summary that prints as text and shows as tables in a notebook."""

from dataclasses import dataclass, field
from html import escape
from typing import Any

import pandas as pd

_MOST_SHOWN = {"max_rows": 60, "max_cols": 40}
# Without these classes, a notebook sets whatever lies between two dollar signs as mathematics.
_NO_MATH = "tex2jax_ignore mathjax_ignore"


@dataclass(frozen=True, repr=False, eq=False)
class Summary:
    """A title, the `lead` under it, facts, tables and notes. ``summary[heading]`` gives one."""

    title: str
    facts: dict[str, Any] = field(default_factory=dict)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    lead: str = ""

    def __getitem__(self, heading: str) -> Any:
        return {**self.facts, **self.tables}[heading]

    def __repr__(self) -> str:
        width = max(map(len, self.facts), default=0)
        facts = "\n".join(f"{name:{width}}  {_show(value)}" for name, value in self.facts.items())
        tables = [
            f"{heading}\n{table.to_string(float_format=_show, **_MOST_SHOWN)}"
            for heading, table in self.tables.items()
        ]
        parts = self.title, self.lead, facts, *tables, "\n".join(self.notes)
        return "\n\n".join(filter(None, parts))

    def _repr_html_(self) -> str:
        facts = "".join(
            f"<tr><th>{escape(name)}</th><td>{escape(_show(value))}</td></tr>"
            for name, value in self.facts.items()
        )
        tables = "".join(
            f"<h4>{escape(heading)}</h4>{_as_html(table)}" for heading, table in self.tables.items()
        )
        notes = "".join(f"<li>{escape(note)}</li>" for note in self.notes)
        return (
            f'<div class="{_NO_MATH}"><h3>{escape(self.title)}</h3><p>{escape(self.lead)}</p>'
            f"<table>{facts}</table>{tables}<ul>{notes}</ul></div>"
        )


def _as_html(table: pd.DataFrame) -> str:
    if table.index.name and not any(table.columns.names):  # Saves a second row of headings.
        table = table.rename_axis(index=None, columns=table.index.name)
    return table.to_html(float_format=_show, na_rep="", **_MOST_SHOWN)


def _show(value: object) -> str:
    """Write seven digits, as R does, but no exponent for a sum of money."""
    if not isinstance(value, float):
        return str(value)
    return f"{value:.0f}" if 1e6 <= abs(value) < 1e12 else f"{value:.7g}"
