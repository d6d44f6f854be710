from covey import plot


def test_the_projection_explains_what_r_says(iris):
    assert "73.0%" in plot.projection(iris, "Species").layout.xaxis.title.text
