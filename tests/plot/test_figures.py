import json
import re

import pytest
from plotly.graph_objects import Figure

import covey
from covey import plot
from covey.errors import CoveyError
from covey.plot.theme import channels, cluster_color


@pytest.mark.parametrize("name", plot.__all__)
def test_every_figure_takes_an_analysis_and_keeps_each_clusters_colour(name, penguin_analysis):
    figure = getattr(plot, name)(penguin_analysis)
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


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda t: plot.scatter(t, x="petal.length"), "Did you mean 'Petal.Length'"),
        (lambda t: plot.scatter(t, [0, 1]), "one label for each row"),
        (lambda t: plot.scatter(t, facet="Sepal.Length"), "35 different values"),
        (lambda t: plot.scatter(covey.KMeans().fit(t.iloc[:, :4])), "table first"),
        (lambda t: plot.scatter(t, "Species", new_row={"Sepal.Length": "long"}), "'long'"),
        (lambda t: plot.sizes(covey.KMeans()), "Call fit"),
        (lambda t: plot.projection(t, outline="box"), "hull, ellipse, spanning"),
        (lambda t: plot.level_shares(t, columns=["Sepal.Width"]), "not a category"),
        (lambda t: plot.dendrogram(t, k=2, height=1), "one of them"),
    ],
)
def test_bad_input_is_named(call, message, iris):
    with pytest.raises(CoveyError, match=message):
        call(iris)
