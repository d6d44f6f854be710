import pandas as pd
import pytest
from numpy.testing import assert_allclose

import covey
from covey.table.parts import find_parts
from covey.workflow.distributed.analyze import analyze_parts
from covey.workflow.distributed.cluster import connected
from covey.workflow.distributed.sample import draw_sample
from covey.workflow.settings import Settings
from tests.workflow.tables import write_parts


@pytest.mark.parametrize("scale", ["standard", "range", "none"])
def test_scaling_centres_and_profile_use_every_row(scale, tmp_path, monkeypatch):
    monkeypatch.setattr("covey.workflow.distributed.sample._SAMPLE_ROWS", 600)
    table = write_parts(tmp_path / "parts")
    parts = find_parts(str(tmp_path / "parts"))
    with connected(None, parts, 1):
        sample = draw_sample(parts, 0)
        spread_out = analyze_parts(parts, sample, Settings(k=3, scale=scale), tmp_path)
    whole = covey.analyze(table, k=3, scale=scale)
    assert len(spread_out.table) < len(table) / 3
    for ours, theirs in zip(spread_out.model.encoder.parts, whole.model.encoder.parts, strict=True):
        assert_allclose([ours.center, ours.spread], [theirs.center, theirs.spread], rtol=1e-9)
    pd.testing.assert_frame_equal(spread_out.centers, whole.centers, rtol=1e-9)
    exact = ["count", "mean", "sd"]
    numbers = spread_out.profile.numbers.loc[whole.profile.numbers.index]
    assert_allclose(numbers[exact], whole.profile.numbers[exact], rtol=1e-9)
    assert_allclose(spread_out.profile.levels, whole.profile.levels, rtol=1e-9)
