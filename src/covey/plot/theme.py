"""The colours, marks and type that every figure shares."""

from typing import Any, TypeAlias

Part: TypeAlias = dict[str, Any]
"""A trace, an axis or any other piece of a figure, in Plotly's JSON form."""

# Six colours of Okabe and Ito and two of Paul Tol. Each of the rest is the farthest from all
# before it, under normal vision and under simulated protanopia, deuteranopia and tritanopia.
PALETTE = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#332288", "#882255"),
    *("#553300", "#DDBB77", "#446633", "#8899FF", "#99CCAA", "#663377", "#77AA44"),
)
# Paul Tol's light scheme and three greys: for columns, which must not pass for clusters.
COLUMN_PALETTE = (
    *("#77AADD", "#EE8866", "#EEDD88", "#FFAABB", "#99DDFF", "#44BB99", "#BBCC33", "#4A5461"),
    *("#AAAA00", "#C9CDD3", "#868E99", "#1F2630"),
)
SYMBOLS = ("circle", "diamond", "square", "cross")
_CLUSTERS_PER_SYMBOL = 5

INK = "#1F2630"
MUTED = "#5F6875"
SLATE = "#566981"
NO_CLUSTER = "#A8ADB4"
RULE = "#D5D9DF"
GRID = "#EDEFF2"
PAPER = "#FFFFFF"
SEQUENTIAL = ("#F4F1EA", "#C5CFD3", "#8AA1B4", "#546D8D", "#27365A")
DIVERGING = ("#5B8DBE", "#B4CCE2", "#F7F6F3", "#F0C3A6", "#D9794F")
FONT = 'system-ui, -apple-system, "Segoe UI", Roboto, "Liberation Sans", Arial, sans-serif'

_AXIS: Part = {
    "automargin": True,
    "gridcolor": GRID,
    "linecolor": RULE,
    "zeroline": False,
    "ticks": "",
    "tickfont": {"size": 11, "color": MUTED},
    "ticklabelstandoff": 4,
    "title": {"font": {"size": 12}, "standoff": 10},
}
TEMPLATE: Part = {
    "layout": {
        "font": {"family": FONT, "size": 12, "color": INK},
        "colorway": PALETTE,
        "paper_bgcolor": PAPER,
        "plot_bgcolor": PAPER,
        # Room for the usual labels: when margins must grow, ticks can change and never settle.
        "margin": {"l": 62, "r": 16, "t": 12, "b": 52},
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": PAPER, "font": {"family": FONT, "color": INK}, "align": "left"},
        "legend": {"itemsizing": "constant", "tracegroupgap": 2},
        # Plotly's own toolbar offers to upload the figure, rows and all.
        "modebar": {"remove": ["sendChartToCloud", "select", "lasso"]},
    }
}
HIDDEN_AXIS: Part = {"visible": False, "fixedrange": True}


def cluster_color(cluster: int) -> str:
    """Return the colour that a cluster has in every figure. Rows without a cluster, -1, are grey.

    Examples
    --------
    >>> cluster_color(0)
    '#0072B2'
    """
    return PALETTE[cluster % len(PALETTE)] if cluster >= 0 else NO_CLUSTER


def cluster_symbol(cluster: int) -> str:
    """Return a cluster's mark. With its colour, that tells sixty clusters apart."""
    return SYMBOLS[max(cluster, 0) // _CLUSTERS_PER_SYMBOL % len(SYMBOLS)]


def channels(color: str) -> tuple[int, ...]:
    """Split #RRGGBB into red, green and blue, from 0 to 255."""
    return tuple(bytes.fromhex(color[1:]))


def translucent(color: str, opacity: float) -> str:
    return "rgba({},{},{},{})".format(*channels(color), opacity)


def ink_on(color: str) -> str:
    """Return the colour of text that is legible on `color`."""
    red, green, blue = channels(color)
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > 125 else PAPER


def color_scale(colors: tuple[str, ...]) -> list[tuple[float, str]]:
    return [(step / (len(colors) - 1), color) for step, color in enumerate(colors)]


def color_bar(title: str) -> Part:
    return {
        "title": {"text": title, "side": "right", "font": {"size": 11, "color": MUTED}},
        "tickfont": {"size": 10, "color": MUTED},
        "thickness": 9,
        "outlinewidth": 0,
        "len": 0.8,
    }
