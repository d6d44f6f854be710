def test_no_index_votes_for_a_k_that_was_not_tried(rng, quick):
    for _ in range(3):
        assert set(quick(rng.standard_normal((90, 3)), ks=[2, 5, 9]).votes) <= {2, 5, 9}
