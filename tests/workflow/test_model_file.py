import copy
import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import covey
from covey.methods.registry import METHODS
from tests.workflow.tables import mixed

# Written by the first release, and never to be regenerated: every later one must open them.
SAVED = Path(__file__).with_name("saved_models") / "version_1"
NEW_ROWS = pd.DataFrame(
    {
        "plan": ["Basic", "Plus", "Basic"],
        "city": ["Huế", "Zürich", "서울"],
        "x": [0.5, 0.5, 9.5],
        "y": [9.5, 0.5, 0.5],
        "z": [0.5, 9.5, 0.5],
    }
)
NONSENSE = [None, "text", -1, 0, 3, 10**30, 1e308, float("nan"), [], [[]], {}, True]


def document(method="kprototypes"):
    return json.loads((SAVED / f"{method}.json").read_text(encoding="utf-8"))


def load(content, folder):
    (folder / "model.json").write_text(json.dumps(content))
    return covey.load(folder / "model.json")


@pytest.mark.parametrize("method", METHODS)
def test_a_file_of_the_first_release_still_opens_and_predicts(method):
    assert covey.load(SAVED / f"{method}.json").predict(NEW_ROWS).tolist() == [2, 0, 1]


def test_a_model_predicts_in_a_new_process(tmp_path):
    covey.analyze(mixed()[0], k=3).model.save(tmp_path / "model.json")
    code = f"import covey; print(covey.load('model.json').predict({NEW_ROWS.to_dict()!a}).tolist())"
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert printed.strip() == "[2, 0, 1]"


@pytest.mark.parametrize("method", METHODS)
def test_saving_a_loaded_model_loses_nothing(method, tmp_path):
    covey.load(SAVED / f"{method}.json").save(tmp_path / "again.json")
    again = covey.load(tmp_path / "again.json")
    assert again.assign(NEW_ROWS).equals(covey.load(SAVED / f"{method}.json").assign(NEW_ROWS))
    recorded = document(method)["method"]["parameters"]
    assert again.estimator.get_params().get("random_state") == recorded.get("random_state")


def test_the_file_has_the_seed_and_versions_but_no_training_row(tmp_path):
    table, _ = mixed((2000, 1500, 1000))
    covey.analyze(table, k=3, random_state=7).model.save(tmp_path / "model.json")
    text = (tmp_path / "model.json").read_text(encoding="utf-8")
    saved = json.loads(text)
    assert (saved["version"], saved["random_state"]) == (1, 7)
    assert saved["covey_version"] == covey.__version__
    assert len(text) < 5000
    assert '"00077"' not in text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2, "names": None}, "newer Covey"),
        ({"version": "1"}, "model.version"),
        ({"format": "other"}, "not a Covey model"),
        ({"names": ["a", "b"]}, "model.centers"),
        ({"names": ["a", "b", "\ud800"]}, "damaged"),
        ({"caveat": float("nan")}, "JSON has no NaN"),
        ({"names": ["a", "a", "b"]}, "model.names"),
        ({"names": ["a", "b"], "centers": [[0] * 5] * 2}, "2 clusters, one for each name"),
        ({"centers": [[7] * 5] * 3}, "levels of 'city'"),
        ({"method": {"name": "os.system"}}, "model.method.name"),
        ({"preprocessing": document("kprototypes")["method"]["state"]}, "model.preprocessing"),
    ],
)
def test_a_newer_or_damaged_file_is_refused_with_the_place(change, message, tmp_path):
    with pytest.raises(covey.CoveyError, match=message):
        load(document() | change, tmp_path)


@pytest.mark.parametrize(
    "content",
    [b"", b'{"format": "covey-mo', b"\x80\x04\x95", b"[" * 100_000, b"[1]", b"9" * 5000],
    ids=["empty", "cut short", "pickle", "deep", "list", "long number"],
)
def test_a_file_of_another_kind_is_refused(content, tmp_path):
    (tmp_path / "model.json").write_bytes(content)
    with pytest.raises(covey.CoveyError, match="not a Covey model"):
        covey.load(tmp_path / "model.json")


@pytest.mark.parametrize("name", ["absent.json", "."])
def test_a_path_that_is_no_file_is_refused(name, tmp_path):
    with pytest.raises(covey.CoveyError, match="Cannot read the model"):
        covey.load(tmp_path / name)


def places(node, path=()):
    """Yield the path to every value, taking only the first item of each list."""
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node[:1])):
            yield (*path, key)
            yield from places(node[key], (*path, key))


@pytest.mark.kernels
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("method", METHODS)
def test_nonsense_anywhere_is_refused_or_harmless(method, tmp_path):
    sound, n_refused = document(method), 0
    for turn, (*parents, key) in enumerate(places(sound)):
        for value in NONSENSE[turn % 4 :: 4]:
            damaged = node = copy.deepcopy(sound)
            for parent in parents:
                node = node[parent]
            node[key] = value
            try:
                model = load(damaged, tmp_path)
                assert model.predict(NEW_ROWS).dropna().between(0, 2).all()
            except covey.CoveyError:
                n_refused += 1
    assert n_refused > 100


def test_clusters_renamed_alike_are_not_saved(tmp_path):
    model = covey.load(SAVED / "kmeans.json")
    model.names[0] = model.names[1]
    with pytest.raises(covey.CoveyError, match="same name"):
        model.save(tmp_path / "model.json")
    assert not list(tmp_path.iterdir())
