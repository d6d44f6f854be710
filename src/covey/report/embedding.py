"""Figures as JSON that is safe inside a script element."""

import json
import math
from typing import Any

import numpy as np
from markupsafe import Markup

from covey.plot.chart import Chart


def as_json(value: Any) -> Markup:
    """Write compact JSON with null for NaN, and with no "<" that could close the element."""
    text = json.dumps(_plain(value), ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return Markup(text.replace("<", "\\u003c"))


def chart_data(chart: Chart) -> dict[str, Any]:
    """Return what the page's script needs to draw a chart. The page itself draws the legend."""
    return {
        "data": chart.data,
        "layout": {**chart.layout, "showlegend": False},
        "height": chart.height,
        "leastWidth": chart.least_width,
        "aspect": chart.aspect,
    }


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [item if type(item) is str else _plain(item) for item in value]
    if isinstance(value, np.ndarray):
        if value.dtype.kind == "f" and not (finite := np.isfinite(value)).all():
            value = np.where(finite, value, np.array(None))
        return value.tolist()
    if isinstance(value, np.generic):
        value = value.item()
    return None if isinstance(value, float) and not math.isfinite(value) else value
