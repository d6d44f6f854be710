import html
import json
import re

import numpy as np
import pytest
from plotly.graph_objects import Figure

import covey
from covey import plot
from covey.errors import CoveyError
from covey.plot.theme import channels, cluster_color
from tests.workflow.tables import mixed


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
        (lambda t: plot.scatter(np.arange(10_001), np.arange(10_001) / 2), "too many to draw"),
        (lambda t: plot.pairs(t, columns=[]), "columns is empty"),
        (lambda t: plot.densities(t[["Species"]]), "needs a number column"),
        (lambda t: plot.map_column(t.assign(k="a"), column="k"), "has no shade"),
        (lambda t: plot.kmeans_steps(t[:3], k=4), "only 3 distinct rows"),
        (lambda t: plot.index_by_k(covey.choose_k(t[:9], ks=1)), "undefined at every k"),
        (lambda t: plot.scatter(t[["Species"]][:50]), "Name x and y"),
        (lambda t: plot.projection(t[["Species"]][:50]), "nothing to project"),
        (lambda t: plot.importance(t[["Species"]][:50], [0, 1] * 25), "nothing to compare"),
    ],
)
def test_bad_input_is_named(call, message, iris):
    with pytest.raises(CoveyError, match=message):
        call(iris)


def drawn_texts(node):
    """Yield a figure's strings, except its hover labels, where Plotly ignores inline TeX."""
    if isinstance(node, dict):
        node = [value for key, value in node.items() if not key.startswith("hover")]
    if isinstance(node, str):
        yield node
    elif isinstance(node, list):
        for value in node:
            yield from drawn_texts(value)


@pytest.mark.parametrize("form", ["${}$", "{} ($)"])
def test_no_figure_draws_the_two_dollars_that_mathjax_would_typeset(form):
    table = mixed()[0]
    table[["id", "city"]] = table[["id", "city"]].map(form.format)
    analysis = covey.analyze(table.rename(columns=form.format), k=range(2, 5))
    figures = [json.loads(getattr(plot, name)(analysis).to_json()) for name in plot.__all__]
    texts = set(drawn_texts(figures))
    assert {form.format("x"), form.format("Huế")} <= set(map(html.unescape, texts))
    assert [text for text in texts if text.count("$") > 1] == []
