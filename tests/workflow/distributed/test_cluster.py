from pathlib import Path

import distributed
import psutil
import pytest

from covey.errors import CoveyError
from covey.table.parts import TextPart
from covey.workflow.distributed.cluster import connected, for_each


@pytest.mark.parametrize("n_cells", [0, 10**9], ids=["threads", "processes"])
def test_a_local_cluster_listens_on_loopback_only_and_stops(n_cells):
    def listening():
        processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
        return {
            c.laddr
            for p in processes
            for c in p.net_connections()
            if c.status == psutil.CONN_LISTEN
        }

    before = listening()
    with connected(None, [TextPart(Path(), n_cells)], 1):
        assert distributed.default_client().submit(sum, [1, 2]).result() == 3
        assert {address.ip for address in listening() - before} == {"127.0.0.1"}
    assert listening() <= before


def test_results_come_in_order_and_a_tasks_error_is_raised():
    with connected(None, [], 2):
        assert for_each("Adding", pow, [2, 3, 4], [3, 2, 1]) == [8, 9, 4]
        with pytest.raises(ZeroDivisionError):
            for_each("Dividing", divmod, [1, 1], [1, 0])


def test_work_that_the_scheduler_drops_ends_in_a_message():
    def wait_for_dropped_work():
        client = distributed.default_client()
        never_run = client.submit(sum, [1], resources={"absent": 1})
        never_run.cancel()
        client.gather([never_run])

    with pytest.raises(CoveyError, match="dropped the work"), connected(None, [], 1):
        wait_for_dropped_work()


def test_a_local_cluster_admits_nobody_without_its_key():
    with connected(None, [], 1):
        address = distributed.default_client().scheduler.address
        with pytest.raises(OSError, match=r"connect|TLS"):
            distributed.Client(address, security=True, timeout=1, set_as_default=False)


def test_a_scheduler_with_no_workers_is_named(monkeypatch):
    monkeypatch.setattr("covey.workflow.distributed.cluster._WORKER_SECONDS", 0.2)
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with (
        distributed.LocalCluster(n_workers=0, **local) as empty,
        pytest.raises(CoveyError, match="has no workers"),
        connected(empty.scheduler_address, []),
    ):
        pass


def test_workers_that_keep_dying_are_blamed_on_memory():
    with pytest.raises(CoveyError, match="lack of memory"), connected(None, [], 1):
        raise distributed.KilledWorker("task", None, 3)
