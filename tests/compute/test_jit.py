from covey.compute.jit import kernel


def test_a_kernel_runs_with_nowhere_to_write_a_cache(monkeypatch):
    monkeypatch.setattr("numba.core.caching.CacheImpl._locator_classes", [])

    @kernel
    def twice(x):
        return 2 * x

    assert twice(21) == 42
    assert twice.stats.cache_path is None
