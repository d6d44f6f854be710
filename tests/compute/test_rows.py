import numpy as np
import pytest
from numpy.testing import assert_array_equal

from covey.compute.lanes import WIDTH
from covey.compute.rows import LocalRows, block_spans


def column_sums(block):
    return ((block.values * block.weights[:, None]).sum(axis=0),)


@pytest.mark.parametrize("n_rows", [1, WIDTH, WIDTH + 1, 99_999, 3_000_001])
@pytest.mark.parametrize("work_per_row", [1, 300, 1_000_000])
def test_blocks_cover_every_row_once_in_whole_tiles(n_rows, work_per_row):
    spans = block_spans(n_rows, work_per_row)
    assert [span.start for span in spans] == [0, *(span.stop for span in spans[:-1])]
    assert spans[-1].stop == n_rows
    assert all(span.start % WIDTH == 0 for span in spans)


def test_sums_have_the_same_bits_on_any_number_of_threads():
    values = np.random.default_rng(0).normal(size=(50_000, 3))
    rows = [LocalRows(values, work_per_value=100, n_jobs=n_jobs) for n_jobs in (1, 2, 7)]
    assert len(rows[0].blocks) > 7
    assert len({each.add_up(column_sums)[0].tobytes() for each in rows}) == 1
    assert_array_equal(rows[2].per_row(lambda block: (block.values,))[0], values)
    assert values.flags.writeable


def test_one_pass_gives_both_results_for_each_row_and_sums():
    values = np.random.default_rng(0).normal(size=(50_000, 3))
    rows = LocalRows(values, work_per_value=50, n_jobs=2)
    assert len(rows.blocks) > 1

    (joined,), (summed,) = rows.per_row_and_sums(lambda b: ((b.values,), (b.values.sum(),)))

    assert_array_equal(joined, values)
    assert (
        summed == rows.add_up(lambda block: (block.values.sum(),))[0] == pytest.approx(values.sum())
    )
