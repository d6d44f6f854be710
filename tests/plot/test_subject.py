import numpy as np

from covey import plot


def test_a_sample_keeps_a_tiny_cluster_and_says_that_it_is_one():
    labels = np.r_[np.zeros(50_000, int), np.ones(10, int)]
    table = np.random.default_rng(0).normal(size=(len(labels), 2)) + 20 * labels[:, None]
    for draw in (plot.scatter, plot.projection):
        figure = draw(table, labels)
        assert [len(trace.x) for trace in figure.data if trace.showlegend] == [2990, 10]
        assert "3,000 of 50,010 rows" in figure.layout.title.subtitle.text
