import warnings

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import covey
from covey.methods.registry import METHODS
from tests.workflow.tables import mixed, numbers


@pytest.fixture(scope="module", params=METHODS)
def fitted(request, tmp_path_factory):
    """An analysis with blanks, ties and more clusters than groups, and its model as loaded."""
    table, _ = mixed()
    table = table.round().mask(np.random.default_rng(1).random(table.shape) < 0.03)
    analysis = covey.analyze(table, k=5, method=request.param)
    path = tmp_path_factory.mktemp("model") / "model.json"
    analysis.model.save(path)
    return table, analysis, covey.load(path)


def test_training_rows_get_their_fitted_labels_reversed_and_one_at_a_time(fitted):
    table, analysis, loaded = fitted
    for model in analysis.model, loaded:
        assert model.predict(table[::-1]).equals(analysis.labels[::-1])
    singly = pd.concat(loaded.predict(table.iloc[[row]]) for row in range(20))
    assert singly.equals(analysis.labels[:20])


def test_a_loaded_model_gives_the_same_results(fitted):
    table, analysis, loaded = fitted
    results = loaded.assign(table)
    assert_frame_equal(results, analysis.model.assign(table))
    assert list(results)[:4] == ["cluster", "name", "confidence", "outlier"]
    assert results["name"].tolist() == analysis.names[analysis.labels].tolist()
    assert_allclose(results["confidence"], analysis.confidence)
    assert not results["outlier"].any()
    assert_frame_equal(loaded.centers, analysis.centers)
    assert loaded.roles["id"] == "identifier"


def test_columns_are_matched_by_name_and_others_are_not_needed(fitted):
    table, analysis, loaded = fitted
    shuffled = table[["plan", "z", "x", "city", "y"]].assign(extra=1)
    assert loaded.predict(shuffled).equals(analysis.labels)


def test_an_absent_column_is_named(fitted):
    table, _, loaded = fitted
    with pytest.raises(covey.CoveyError, match="'city'"):
        loaded.predict(table.drop(columns="city"))


def test_an_unseen_level_is_noted_and_the_row_is_placed_by_the_rest(fitted):
    _, analysis, loaded = fitted
    row = {"city": ["Atlantis"], "x": [0], "y": [0], "z": [10], "plan": ["Plus"]}
    with pytest.warns(UserWarning, match="Atlantis"):
        results = loaded.assign(row)
    assert "Atlantis" in results.attrs["notes"][0]
    assert analysis.centers.loc[results["cluster"][0], "plan"] == "Plus"


@pytest.mark.parametrize("x", [45, 1e15])
def test_a_row_far_from_every_cluster_is_flagged_and_still_labelled(fitted, x):
    table, _, loaded = fitted
    with pytest.warns(UserWarning, match="far from"):
        results = loaded.assign(table.dropna()[:2].assign(x=lambda rows: [x, rows["x"].iloc[1]]))
    assert results["outlier"].tolist() == [True, False]
    assert results["cluster"].notna().all()


def test_a_row_with_nothing_to_go_on_gets_no_label(fitted):
    table, _, loaded = fitted
    with pytest.warns(UserWarning, match="no cluster"):
        results = loaded.assign(dict.fromkeys(table, (None,)))
    assert results.drop(columns="outlier").isna().all(axis=None)


def test_new_rows_are_read_from_a_messy_file(fitted, tmp_path):
    table, analysis, loaded = fitted
    table.to_csv(tmp_path / "new.csv", sep=";", decimal=",", index=False, encoding="utf-16")
    assert loaded.predict(tmp_path / "new.csv").equals(analysis.labels)


def test_ordinary_blanks_are_noted_without_a_warning(fitted):
    table, _, loaded = fitted
    with warnings.catch_warnings(action="error"):
        labels = loaded.predict(table)
    assert "blank cells" in " ".join(labels.attrs["notes"])


@pytest.mark.parametrize(("cell", "message"), [(None, "Every cell is blank"), ("ten", "'ten'")])
def test_a_column_that_has_lost_its_numbers_raises_a_warning(fitted, cell, message):
    table, _, loaded = fitted
    with pytest.warns(UserWarning, match=message):
        loaded.predict(table.assign(x=cell))


def test_no_rows_give_no_results_in_the_usual_form(fitted):
    table, _, loaded = fitted
    assert_frame_equal(loaded.assign(table[:0]), loaded.assign(table)[:0])


def test_one_record_is_one_row(fitted):
    table, analysis, loaded = fitted
    assert loaded.predict(table.loc[7]).equals(analysis.labels[[7]])
    assert loaded.predict(table.loc[7].to_dict()).item() == analysis.labels[7]


def test_a_dask_table_is_labelled_lazily_as_it_is_in_memory(fitted):
    table, _, loaded = fitted
    lazy = dd.from_pandas(table, chunksize=40).query("index < 40 or index >= 80")
    assert_frame_equal(loaded.assign(lazy).compute(), loaded.assign(lazy.compute()))
    assert loaded.predict(lazy).npartitions == 3
    with pytest.raises(covey.CoveyError, match="'city'"):
        loaded.predict(lazy.drop(columns="city"))


def test_columns_without_names_survive_saving(tmp_path):
    values = numbers()[0].to_numpy()
    analysis = covey.analyze(values, k=3)
    analysis.model.save(tmp_path / "model.json")
    assert covey.load(tmp_path / "model.json").predict(values).equals(analysis.labels)


def test_columns_named_by_decimals_are_found_in_the_file_that_pandas_writes(tmp_path):
    table = numbers()[0]
    table.columns = [400 + j / 2 for j in range(table.shape[1])]
    table.to_csv(tmp_path / "spectra.csv", index=False)
    analysis = covey.analyze(table, k=3)
    assert analysis.model.predict(tmp_path / "spectra.csv").equals(analysis.labels)


def test_clusters_can_be_renamed_before_saving(tmp_path):
    table, _ = numbers()
    analysis = covey.analyze(table, k=3)
    analysis.model.names[0] = "Families"
    analysis.model.save(tmp_path / "model.json")
    assert (covey.load(tmp_path / "model.json").assign(table)["name"] == "Families").sum() == 50
