import pytest

from benchmarks.cluster import running_cluster


@pytest.fixture(scope="session")
def cluster():
    """A real scheduler and two single-threaded worker processes, on loopback."""
    with running_cluster() as started:
        yield started
