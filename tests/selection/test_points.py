import numpy as np


def test_a_column_with_three_humps_is_found_among_dozens_of_noise(blobs, quick):
    X, _ = blobs((100, 200, 100), np.pad([[0], [7], [14]], [(0, 0), (0, 50)]))
    assert quick(X / X.std(axis=0)).best_k == 3
