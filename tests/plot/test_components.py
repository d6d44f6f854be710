from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from covey import plot


def test_each_axis_gives_the_share_that_its_component_of_the_scaled_table_explains(iris):
    first, second = PCA(2).fit(scale(iris.iloc[:, :4])).explained_variance_ratio_
    layout = plot.projection(iris, "Species").layout
    assert f"{first:.1%}" in layout.xaxis.title.text
    assert f"{second:.1%}" in layout.yaxis.title.text
