from sklearn.metrics import silhouette_score

from covey import plot


def test_the_silhouette_mean_is_scikit_learns(iris):
    expected = silhouette_score(iris.iloc[:, :4], iris["Species"])
    assert plot.silhouette(iris, "Species").layout.annotations[0].text == f"mean {expected:.2f}"
