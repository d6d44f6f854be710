import json
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from plotly.graph_objects import Figure
from scipy.cluster import hierarchy
from sklearn.metrics import silhouette_score

import covey
from covey import plot
from covey.errors import CoveyError
from covey.methods.som.grid import Grid
from covey.plot.cells import Cells
from covey.plot.theme import NO_CLUSTER, channels, cluster_color
from tests.reference import EXAMPLE_DATA


@pytest.fixture(scope="module")
def penguins():
    return covey.analyze(EXAMPLE_DATA / "penguins.csv", k=range(2, 5))


@pytest.fixture(scope="module")
def iris():
    return pd.read_csv(EXAMPLE_DATA / "iris.csv")


def points_of(figure):
    return [trace for trace in figure.data if trace.showlegend]


@pytest.mark.parametrize("name", plot.__all__)
def test_every_figure_takes_an_analysis_and_keeps_each_clusters_colour(name, penguins):
    figure = getattr(plot, name)(penguins)
    assert isinstance(figure, Figure)
    traces = json.loads(figure.to_json())["data"]
    assert traces
    for trace in traces:
        found = re.fullmatch(r"cluster (\d+)", trace.get("legendgroup", ""))
        if found and trace.get("marker") != {"opacity": 0}:
            color, text = cluster_color(int(found[1])), json.dumps(trace)
            assert color in text or "{},{},{}".format(*channels(color)) in text


@pytest.mark.parametrize("name", plot.__all__)
@pytest.mark.parametrize("labels", [None, [0, 0, 2, 2, -1, 1]])
def test_every_figure_draws_or_plainly_refuses_an_awkward_table(name, labels):
    table = {"x": [1, 2.5, None, 9, 8, 30], "same": [1] * 6, "kind": [*"aabb", None, "a"]}
    needs_labels = {"importance", "profile_heatmap", "silhouette", "sizes", "stability"}
    if name == "memberships" or (labels is None and name in needs_labels):
        with pytest.raises(CoveyError, match="Give"):
            getattr(plot, name)(table, labels)
    else:
        assert getattr(plot, name)(table, labels).data


def test_a_scatter_shows_the_rows_in_their_own_units_and_names_them():
    table = pd.read_csv(EXAMPLE_DATA / "utilities.csv")
    (trace,) = plot.scatter(table, x="Sales", y="Fuel_Cost").data
    assert_allclose([trace.x, trace.y], table[["Sales", "Fuel_Cost"]].T)
    assert list(trace.text) == table["Company"].tolist()


def test_centres_are_in_the_units_shown_even_if_the_fit_was_scaled(iris):
    numbers = iris.iloc[:, :4]
    fitted = covey.KMeans(3, random_state=0).fit(covey.Scaler().fit_transform(numbers))
    centers = [(t.x[0], t.y[0]) for t in plot.scatter(iris, fitted).data if not t.showlegend]
    assert_allclose(centers, numbers.iloc[:, :2].groupby(fitted.labels_).mean(), atol=1e-3)


def test_a_new_row_is_joined_to_its_nearest_centre():
    table = {"x": [0, 2, 10, 12.5], "y": [0, 2, 10, 12.5]}
    *_, line, star = plot.scatter(table, [0, 0, 1, 1], new_row={"x": 9, "y": 8}).data
    assert_allclose([line.x, line.y], [[9, 11.25], [8, 11.25]])
    assert star.marker.color == cluster_color(1)


def test_facets_share_out_the_rows(iris):
    figure = plot.scatter(iris, facet="Species")
    assert [(t.xaxis, len(t.x)) for t in figure.data] == [("x", 50), ("x2", 50), ("x3", 50)]


def test_a_sample_keeps_a_tiny_cluster_and_says_that_it_is_one():
    labels = np.r_[np.zeros(50_000, int), np.ones(10, int)]
    table = np.random.default_rng(0).normal(size=(len(labels), 2)) + 20 * labels[:, None]
    for draw in (plot.scatter, plot.projection):
        figure = draw(table, labels)
        assert [len(trace.x) for trace in points_of(figure)] == [2990, 10]
        assert "3,000 of 50,010 rows" in figure.layout.title.subtitle.text


def test_labels_follow_the_index_and_blanks_are_grey():
    table = pd.DataFrame({"x": [1.5, 2.5, 9.5], "y": [1.5, 3.5, 8.5]}, index=[*"abc"])
    traces = points_of(plot.scatter(table, pd.Series({"c": 1, "b": None, "a": 0})))
    expected = [("a", cluster_color(0)), ("c", cluster_color(1)), ("b", NO_CLUSTER)]
    assert [(trace.text[0], trace.marker.color) for trace in traces] == expected


def test_the_projection_explains_what_r_says(iris):
    assert "73.0%" in plot.projection(iris, "Species").layout.xaxis.title.text


def test_the_silhouette_mean_is_scikit_learns(iris):
    expected = silhouette_score(iris.iloc[:, :4], iris["Species"])
    assert plot.silhouette(iris, "Species").layout.annotations[0].text == f"mean {expected:.2f}"


def test_leaves_come_in_scipys_order_with_a_box_for_each_cluster():
    table = pd.read_csv(EXAMPLE_DATA / "utilities.csv", index_col=0)
    tree = covey.Hierarchical(3).fit(table)
    layout = plot.dendrogram(tree).layout
    expected = table.index[hierarchy.leaves_list(tree.linkage_matrix_)]
    assert [name[:12] for name in layout.yaxis.ticktext] == [name[:12] for name in expected]
    assert sorted(round(b.y1 - b.y0) for b in layout.shapes) == sorted(np.bincount(tree.labels_))


def test_a_blank_row_does_not_shift_the_leaves():
    table = pd.DataFrame({"x": [None, 1, 2.5, 20, 22]}, index=[*"abcde"])
    tree = covey.Hierarchical(2).fit(table)
    for figure in (plot.dendrogram(tree), plot.dendrogram(table, tree, k=2)):
        assert figure.layout.yaxis.ticktext == ("b", "c", "d", "e")
        assert len(figure.layout.shapes) == 2


def test_a_deep_tree_is_truncated():
    tree = covey.Hierarchical(2, linkage="single").fit(np.arange(3000.0)[:, None] ** 2)
    ticks = plot.dendrogram(tree).layout.yaxis.ticktext
    assert len(ticks) == 40
    assert "(2,961 rows)" in ticks


@pytest.mark.parametrize(("topology", "shared"), [("rectangular", 22), ("hexagonal", 30)])
def test_cells_share_an_edge_with_each_neighbour(topology, shared):
    borders = Cells.of(Grid((5, 3), topology, False)).borders(np.arange(15))
    assert np.isfinite(borders["x"]).sum() == 2 * shared


def test_the_last_step_of_kmeans_is_the_fit():
    rows = [[1, 1], [2, 1], [4, 3], [5, 4]]
    fitted = covey.KMeans(2, init=[[1, 1], [2, 1]], trace=True).fit(rows)
    points, _, *centers = plot.kmeans_steps(rows, fitted).frames[-1].data
    assert list(points.marker.color) == [cluster_color(j) for j in fitted.labels_]
    assert_allclose([(c.x[0], c.y[0]) for c in centers], fitted.cluster_centers_)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda t: plot.scatter(t, x="petal.length"), "Did you mean 'Petal.Length'"),
        (lambda t: plot.scatter(t, [0, 1]), "one label for each row"),
        (lambda t: plot.scatter(t, facet="Sepal.Length"), "35 different values"),
        (lambda t: plot.scatter(covey.KMeans().fit(t.iloc[:, :4])), "table first"),
        (lambda t: plot.sizes(covey.KMeans()), "Call fit"),
        (lambda t: plot.projection(t, outline="box"), "hull, ellipse, spanning"),
        (lambda t: plot.level_shares(t, columns=["Sepal.Width"]), "not a category"),
        (lambda t: plot.dendrogram(t, k=2, height=1), "one of them"),
    ],
)
def test_bad_input_is_named(call, message, iris):
    with pytest.raises(CoveyError, match=message):
        call(iris)
