"""The dendrogram."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from covey.arrays import Floats, Ints
from covey.errors import CoveyError, check_count
from covey.methods.registry import METHODS
from covey.plot.axes import names_down, titled, xy
from covey.plot.chart import Chart, sentences
from covey.plot.geometry import joined
from covey.plot.inputs import fitted_with, numbered
from covey.plot.marks import MOST_POINTS
from covey.plot.subject import UNLABELED, Cluster, spell_rows
from covey.plot.text import label
from covey.plot.theme import MUTED, Part, translucent
from covey.table.wording import counted

_MIXED = -1


@dataclass(frozen=True, eq=False)
class _Tree:
    """Merges in SciPy's form, with each row's name (unless hidden) and its cluster."""

    merges: Floats
    names: pd.Index | None
    labels: Ints
    clusters: dict[int, Cluster]
    is_cut: bool
    note: str = ""

    @property
    def n_rows(self) -> int:
        return len(self.merges) + 1

    def size(self, node: int) -> int:
        return 1 if node < self.n_rows else int(self.merges[node - self.n_rows, 3])

    def children(self, node: int) -> list[int]:
        return [int(child) for child in self.merges[node - self.n_rows, :2]]

    def cluster_under(self, node: int) -> int:
        """Return the commonest cluster of a node's rows."""
        # Under a cut, one row speaks for all, and the smaller child leads to one in few steps.
        while self.is_cut and node >= self.n_rows:
            node = min(self.children(node), key=self.size)
        rows, waiting = [], [node]
        while waiting:
            if (node := waiting.pop()) < self.n_rows:
                rows.append(node)
            else:
                waiting += self.children(node)
        return int(np.bincount(self.labels[rows] + 1).argmax()) - 1


@dataclass(frozen=True)
class _Branch:
    """A drawn node: its height, its line, the lines of its first and last leaf, and its cluster."""

    height: float
    line: float
    span: tuple[int, int]
    cluster: int


def dendrogram(
    data: Any,
    labels: Any = None,
    *,
    k: int | None = None,
    height: float | None = None,
    max_leaves: int = 40,
) -> Chart:
    """Draw a tree with named leaves, branches in their cluster's colour and a box around each.

    This also takes a fitted `Hierarchical`. For other clusters, or none, it grows Ward's tree.

    Parameters
    ----------
    k, height : optional
        Cut into this many clusters, or at this height, instead of showing the fitted clusters.
    max_leaves : int
        With more rows than this, only the top of the tree is drawn. Every cluster keeps a leaf.

    Examples
    --------
    >>> from covey import plot
    >>> table = {"name": ["Ann", "Bob", "Cy", "Di"], "age": [21, 60, 24, 66]}
    >>> plot.dendrogram(table, k=2).layout.yaxis.ticktext
    ('Ann', 'Cy', 'Bob', 'Di')
    """
    tree = _tree_of(data, labels, k, height)
    n_leaves = max(check_count("max_leaves", max_leaves, 2), len(tree.clusters) * tree.is_cut)
    n_leaves = min(n_leaves, tree.n_rows)
    first_drawn = 2 * tree.n_rows - n_leaves
    leaves = _leaves(tree, first_drawn)
    branches = {
        node: _Branch(0, line, (line, line), tree.cluster_under(node))
        for line, node in enumerate(leaves)
    }
    paths: dict[int, list[Floats]] = {}
    whole = [] if len(leaves) > 1 else list(branches.values())
    for node in range(first_drawn, 2 * tree.n_rows - 1):
        upper, lower = pair = [branches[child] for child in tree.children(node)]
        cluster = upper.cluster if upper.cluster == lower.cluster else _MIXED
        top = float(tree.merges[node - tree.n_rows, 2])
        middle = (upper.line + lower.line) / 2
        branches[node] = _Branch(top, middle, (upper.span[0], lower.span[1]), cluster)
        for child in pair:
            corner = [[child.height, child.line], [top, child.line], [top, middle]]
            paths.setdefault(child.cluster, []).append(np.array(corner))
        whole += [child for child in pair if cluster == _MIXED and child.cluster != _MIXED]
    tallest = max(branch.height for branch in branches.values()) or 1
    layout = {
        "xaxis": titled("Height of the merge", range=[-0.015 * tallest, 1.03 * tallest]),
        "yaxis": names_down([_leaf_name(tree, node) for node in leaves]),
        "shapes": [_box(tree, branch, whole, tallest) for branch in whole] if tree.is_cut else [],
    }
    traces = [_lines(tree, cluster, paths[cluster]) for cluster in sorted(paths)]
    cropped = f"The top of a tree of {tree.n_rows:,} rows." if n_leaves < tree.n_rows else ""
    note = sentences(cropped, tree.note)
    return Chart("Dendrogram", traces, layout, note, height=max(16 * n_leaves + 70, 260))


def _tree_of(data: Any, labels: Any, k: int | None, height: float | None) -> _Tree:
    if k is not None and height is not None:
        raise CoveyError(f"Both k={k} and height={height} were given. Cut by one of them.")
    fitted, subject = fitted_with("linkage_matrix_", data, labels)
    note, is_cut = "", True
    if subject is None:
        given, own = fitted.leaf_names_, fitted.labels_[fitted.leaf_rows_]
        names = pd.Index(fitted.leaf_rows_ if given is None else given)
        clusters = numbered(own)
    else:
        if fitted is None:
            sample = subject.sample(MOST_POINTS)
            fitted = METHODS["hierarchical"].estimator_class()(1).fit(sample.matrix.filled())
            rows, is_cut, note = sample.positions, False, sentences("Ward's linkage.", sample.note)
        else:
            rows = subject.fit_rows
        rows = rows[fitted.leaf_rows_]  # A blank or weightless row has no leaf.
        names = subject.row_names.take(rows) if subject.shows_rows else None
        own, clusters = subject.labels[rows], subject.clusters
    if k is not None or height is not None:
        own, is_cut = fitted.cut(n_clusters=k, height=height)[fitted.leaf_rows_], True
        clusters = numbered(own)
    return _Tree(fitted.linkage_matrix_, names, own, clusters, is_cut, note)


def _leaves(tree: _Tree, first_drawn: int) -> list[int]:
    """List, from top to bottom, the nodes that hang from the merges that are drawn."""
    leaves, waiting = [], [2 * tree.n_rows - 2]
    while waiting:
        if (node := waiting.pop()) < first_drawn:
            leaves.append(node)
        else:
            waiting += reversed(tree.children(node))
    return leaves


def _leaf_name(tree: _Tree, node: int) -> str:
    if node < tree.n_rows and tree.names is not None:
        return label(spell_rows(tree.names[[node]])[0], 26)
    return f"({counted(tree.size(node), 'row')})"


def _lines(tree: _Tree, number: int, paths: list[Floats]) -> Part:
    cluster = tree.clusters.get(number, UNLABELED)
    return cluster.trace(
        legend=cluster.is_group,
        mode="lines",
        line={"color": cluster.color if cluster.is_group else MUTED, "width": 1.6},
        hovertemplate="Height %{x:,.4~r}<extra></extra>",
        **xy(joined(paths), 5),
    )


def _box(tree: _Tree, branch: _Branch, whole: list[_Branch], tallest: float) -> Part:
    color = tree.clusters[branch.cluster].color
    return {
        "type": "rect",
        "layer": "below",
        "x0": -0.01 * tallest,
        "x1": max(other.height for other in whole) + 0.015 * tallest,
        "y0": branch.span[0] - 0.42,
        "y1": branch.span[1] + 0.42,
        "line": {"color": translucent(color, 0.45), "width": 1},
        "fillcolor": translucent(color, 0.07),
    }
