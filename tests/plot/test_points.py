import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import covey
from covey import plot
from covey.plot.theme import cluster_color
from tests.reference import EXAMPLE_DATA
from tests.workflow.tables import numbers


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


@pytest.mark.filterwarnings("ignore:Flagged 1 row")
def test_an_analysis_places_a_new_row_by_every_column_and_not_only_those_shown():
    analysis = covey.analyze(numbers()[0], k=3)
    # Cluster 0 is the nearest on these axes, but it lies at z=10.
    figure = plot.scatter(analysis, x="x", y="y", new_row={"x": 4, "y": 0, "z": 0})
    assert figure.data[-1].marker.color == cluster_color(1)


def test_the_centres_of_k_medoids_are_its_medoids():
    table = pd.DataFrame({"x": [0, 1, 5.5, 20, 21, 29.5], "y": [0, 1, 3.5, 20, 21, 27.5]})
    figure = plot.scatter(table, covey.KMedoids(2, random_state=0).fit(table))
    assert sorted((t.x[0], t.y[0]) for t in figure.data if not t.showlegend) == [(1, 1), (21, 21)]


def test_the_smoother_follows_each_clusters_own_trend():
    x, labels = np.linspace(0, 1, 60), np.arange(60) % 2
    table = {"x": x, "y": np.where(labels, 9 - x, 2 * x)}
    figure = plot.scatter(table, labels, smoother=True)
    slopes = [np.polyfit(t.x, t.y, 1)[0] for t in figure.data if t.mode == "lines"]
    assert_allclose(slopes, [2, -1], rtol=1e-3)
