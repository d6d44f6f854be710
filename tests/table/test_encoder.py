import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from covey.errors import CoveyError
from covey.table.encoder import Encoder
from covey.table.features import prepare
from covey.table.matrix import UNSEEN
from covey.table.read import as_source
from covey.table.saved import Saved
from covey.table.wording import Alert
from covey.table.write import write_labeled
from tests.saving import reloaded

HEADER = "id;branch;land;flag;member;risk;spend;rate"
ROWS = [
    "1;007;NA;0;yes;low;1.234;0,5",
    "2;120;DE;1;no;high;2.345,5;1,250",
    "3;007;FR;1;YES;medium;980;2",
    "4;120;NA;0;no;low;1.500;NA",
    "5;007;DE;;yes;high;999999999;1",
    "6;120;FR;0;no;low;;",
    "7;120;FR;0;no;low;700;3",
]


@pytest.fixture
def prepared(file_of):
    return prepare(as_source(file_of("\n".join([HEADER, *ROWS]))).table, log="spend")


@pytest.fixture
def state(prepared):
    return json.loads(json.dumps(prepared.encoder.export_state(), allow_nan=False))


def encode(encoder, data):
    return encoder.encode(as_source(data, encoder.expected).table)


@pytest.mark.parametrize("row", range(len(ROWS)))
def test_a_file_of_one_row_is_read_as_at_training(row, prepared, state, file_of):
    encoded = encode(Encoder.import_state(Saved(state)), file_of(f"{HEADER}\n{ROWS[row]}\n"))
    assert_array_equal(encoded.matrix.values[0], prepared.matrix.values[row])
    assert encoded.outliers[0] == prepared.outliers[row] == (row == 4)


def test_columns_and_levels_are_matched_however_another_reader_typed_them(prepared):
    row = {
        "rate": 0.5,
        "Spend ": 1234,
        "RISK": "Low",
        "member": " Yes",
        "flag": False,
        "land": "NA",
    }
    encoded = encode(prepared.encoder, pd.DataFrame([{**row, "branch": 7}]))
    assert_array_equal(encoded.matrix.values[0], prepared.matrix.values[0])
    assert encoded.notes == []


def test_a_new_file_may_prove_another_decimal_mark(prepared, file_of):
    path = file_of(f'{HEADER.replace(";", ",")}\n1,007,NA,0,yes,low,"1,234",0.5\n')
    assert_array_equal(encode(prepared.encoder, path).matrix.values[0], prepared.matrix.values[0])


def test_unseen_levels_and_stray_words_are_noted(prepared, file_of):
    source = as_source(
        file_of(f"{HEADER}\n1;007;IT;0;yes;dire;lots;1\n"), prepared.encoder.expected
    )
    matrix, _, notes = prepared.encoder.encode(source.table)
    assert_array_equal(matrix.values[0, [1, 4, 5]], [UNSEEN, np.nan, np.nan])
    alerts = " ".join(note for note in source.notes + notes if isinstance(note, Alert))
    assert "Found" not in alerts
    assert all(word in alerts for word in ("'IT'", "'dire'", "'lots'"))


@pytest.mark.parametrize("absent", [["land"], ["land", "rate"]])
def test_an_absent_column_is_named(prepared, absent):
    with pytest.raises(CoveyError, match=", ".join(map(repr, absent))):
        prepared.encoder.encode(prepared.table.drop(columns=absent))


def test_a_selection_encodes_its_own_columns(prepared):
    matrix = prepared.encoder.select(["land", "rate"]).encode(prepared.table).matrix
    assert_array_equal(matrix.values, prepared.matrix.values[:, [1, 6]])


@pytest.mark.parametrize(
    ("column", "key", "value"),
    [
        (0, "center", 5),
        (0, "transform", "log"),
        (5, "spread", 0),
        (5, "bounds", None),
        (5, "center", "x"),
    ],
)
def test_a_damaged_state_is_refused(state, column, key, value):
    state["scalings"][column][key] = value
    with pytest.raises(CoveyError, match="damaged"):
        Encoder.import_state(Saved(state))


@pytest.mark.parametrize(
    ("cells", "role"),
    [
        (["1 234", "5%", "5%", "soon", "1 234"], "category"),
        (["31.01.2024", "0001-01-01", "2024-03-05"], "number"),
        (["31.01.2024", "15.03.2024", "31.01.2024"], "category"),
        (["Jan 31, 2024 9:30", "Mar 15, 2024", "Jan 31, 2024 9:30"], "ordered"),
        (["1e-320", "1.5", "2.5"], "number"),
    ],
)
def test_cells_read_again_for_a_saved_model_give_the_same_matrix(cells, role):
    frame = pd.DataFrame({"x": cells})
    prepared = prepare(
        as_source(frame).table, roles={"x": role}, log="x" if "1.5" in cells else None
    )
    encoder = reloaded(prepared.encoder)
    assert_array_equal(encode(encoder, frame).matrix.values, prepared.matrix.values)


@pytest.mark.parametrize("name", ["Annual Spend", "annual.spend", "AnnualSpend"])
def test_a_name_is_matched_however_its_words_are_joined(name):
    prepared = prepare(pd.DataFrame({"annual_spend": [1.5, 2.5, 4]}))
    encoded = encode(prepared.encoder, pd.DataFrame({name: [2.5]}))
    assert encoded.matrix.values[0] == prepared.matrix.values[1]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_new_rows_may_be_none_at_all(suffix, prepared, file_of, tmp_path):
    for data in (file_of(f"{HEADER}\n"), prepared.table.head(0)):
        source = as_source(data, prepared.encoder.expected)
        assert prepared.encoder.encode(source.table).matrix.values.shape == (0, 7)
        write_labeled(source, pd.DataFrame({"cluster": []}), tmp_path / f"out.{suffix}")
        written = as_source(tmp_path / f"out.{suffix}", prepared.encoder.expected).table
        assert list(written) == [*HEADER.split(";"), "cluster"]


@pytest.mark.parametrize("answers", [[True, False], ["Y", "N"], [1, 0]])
def test_yes_and_no_may_be_spelled_another_way(answers):
    prepared = prepare(pd.DataFrame({"member": ["Yes", "No"] * 3}))
    encoded = encode(prepared.encoder, pd.DataFrame({"member": answers}))
    assert_array_equal(encoded.matrix.values, prepared.matrix.values[:2])


def test_a_renamed_column_is_offered_first(prepared):
    with pytest.raises(CoveyError, match=r"lacks 'spend'.* are 'spend \(EUR\)', 'id'.*blanks"):
        prepared.encoder.encode(prepared.table.rename(columns={"spend": "spend (EUR)"}))


@pytest.mark.parametrize(("rate", "words"), [(np.nan, "Every cell is blank"), (1e4, "units")])
def test_a_whole_column_that_is_amiss_raises_an_alert(rate, words, prepared):
    notes = prepared.encoder.encode(pd.concat([prepared.table] * 3).assign(rate=rate)).notes
    assert any(isinstance(note, Alert) and "'rate'" in note and words in note for note in notes)


def test_complex_numbers_are_named_and_not_cut_to_their_real_part():
    encoder = prepare(pd.DataFrame({"x": [1.5, 2.5, 4.0]})).encoder
    encoded = encode(encoder, pd.DataFrame({"x": [2 + 1j]}))
    assert np.isnan(encoded.matrix.values).all()
    assert "(2+1j)" in " ".join(encoded.notes)


def test_a_column_in_a_smaller_unit_is_named_though_no_value_is_absurd():
    margins = pd.DataFrame({"margin": np.linspace(20, 70, 40)})
    encoder = prepare(margins).encoder
    [note] = encoder.encode(margins / 100).notes
    assert isinstance(note, Alert)
    assert "'margin' lie outside the range that the model was fitted on, 20 to 70" in note
    assert encoder.encode(margins + 5).notes == []
