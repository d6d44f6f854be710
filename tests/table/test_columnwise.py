import numpy as np
import pandas as pd

import covey
from covey.compute import threads


def test_one_job_shares_no_work_among_threads(tmp_path, monkeypatch):
    values = np.random.default_rng(0).normal(size=(20_000, 2))
    values[::2] += 10
    pd.DataFrame(values, columns=["x", "y"]).to_csv(tmp_path / "table.csv", index=False)
    monkeypatch.delattr(threads, "_share_out")
    analysis = covey.analyze(tmp_path / "table.csv", k=2, n_jobs=1)
    assert analysis.labels.value_counts().tolist() == [10_000, 10_000]
