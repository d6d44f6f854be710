"""Tables as aligned text, and as JSON records."""

import math
from typing import Any

import pandas as pd
from rich.cells import cell_len

from covey.cli.terminal import inert, show

_DIGITS = 4


def show_table(heading: str, table: pd.DataFrame) -> None:
    """Print a table under a heading, with numbers to the right. An empty one prints nothing."""
    if table.empty:
        return
    columns = [_aligned(table.index.name or "", table.index.to_series())]
    columns += [_aligned(name, cells) for name, cells in table.items()]
    show(f"\n{heading}", bold=True)
    show("\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True)))


def records(table: pd.DataFrame) -> list[dict[Any, Any]]:
    """Return a dict for each row, with None for the blanks and infinities that JSON lacks."""
    return [
        {name: None if _is_undefined(value) else value for name, value in row.items()}
        for row in table.to_dict("records")
    ]


def _aligned(name: Any, cells: pd.Series) -> list[str]:
    texts = [inert(text.replace("\n", " ")) for text in (str(name), *map(_spell, cells))]
    # Korean and Chinese letters take two cells each, so `len` would not line them up.
    width = max(map(cell_len, texts))
    padding = [" " * (width - cell_len(text)) for text in texts]
    is_numeric = cells.dtype.kind in "iuf"
    return [
        pad + text if is_numeric else text + pad for text, pad in zip(texts, padding, strict=True)
    ]


def _spell(value: Any) -> str:
    if pd.isna(value):
        return "-"
    if isinstance(value, float):
        return f"{value:,.0f}" if 1e3 <= abs(value) < 1e15 else f"{value + 0:.{_DIGITS}g}"
    return str(value)


def _is_undefined(value: Any) -> bool:
    return pd.isna(value) or (isinstance(value, float) and math.isinf(value))
