import signal
import threading
import time

import pytest
from joblib import effective_n_jobs

from covey import CoveyError
from covey.compute.threads import run_each, thread_count


def test_results_come_in_the_order_of_the_items():
    last_is_done = threading.Event()

    def finish_the_first_last(n):
        if n == 0:
            assert last_is_done.wait(timeout=30)
        if n == 4:
            last_is_done.set()
        return n

    assert run_each(finish_the_first_last, range(5), 3) == [0, 1, 2, 3, 4]


def test_tasks_run_side_by_side_and_nested_ones_stay_on_their_thread():
    both_started = threading.Barrier(2, timeout=30)

    def outer(_):
        both_started.wait()
        return set(run_each(lambda _: threading.get_ident(), range(4), 4))

    first, second = run_each(outer, range(2), 2)
    assert len(first) == len(second) == 1
    assert first != second


def test_a_failure_in_any_thread_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        run_each(lambda n: 1 / n, [1, 2, 0, 3], 2)


@pytest.mark.usefixtures("_ctrl_c")
def test_ctrl_c_stops_the_other_threads_inside_their_nested_work():
    both_started, steps = threading.Barrier(2, timeout=30), []

    def outer(_):
        both_started.wait()
        if threading.current_thread() is threading.main_thread():
            signal.raise_signal(signal.SIGINT)
        run_each(lambda n: steps.append(time.sleep(0.01)), range(3000), 1)

    with pytest.raises(KeyboardInterrupt):
        run_each(outer, range(2), 2)
    assert len(steps) < 3000


def test_n_jobs_counts_as_in_joblib_except_that_none_is_every_core():
    for n_jobs in 1, 7, -1, -2, -1000:
        assert thread_count(n_jobs) == effective_n_jobs(n_jobs)
    assert thread_count(None) == effective_n_jobs(-1)
    with pytest.raises(CoveyError, match="n_jobs=0"):
        thread_count(0)
