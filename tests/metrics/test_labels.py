import pandas as pd
import pytest

from covey import stability
from covey.metrics import indices, silhouette_score

TABLE = pd.DataFrame({"x": [0, 1, 2, 10, 11, 12]})
LABELS = pd.Series([0, 0, 0, 1, 1, 1], dtype="Int64")
ORDER = [3, 0, 4, 1, 5, 2]


@pytest.mark.parametrize(
    "score",
    [
        silhouette_score,
        lambda X, labels: indices(X, labels)["ch"],
        lambda X, labels: stability(X, labels=labels, n_resamples=3).jaccard.mean(),
    ],
    ids=["silhouette", "indices", "stability"],
)
def test_labels_follow_a_reordered_table_by_its_index(score):
    assert score(TABLE.loc[ORDER], LABELS) == pytest.approx(score(TABLE, LABELS))


def test_an_array_takes_labels_in_the_order_given():
    found = silhouette_score(TABLE.loc[ORDER].to_numpy(), LABELS[ORDER])
    assert found == pytest.approx(silhouette_score(TABLE, LABELS))
