import csv
import datetime
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from covey.errors import CoveyError
from covey.table.read import as_source, read_table
from covey.table.write import write_labeled
from tests.reference import shared_path

GIVEN = [
    ["id", "long", "city", "amount", "share"],
    ["007", "12345678901234567890", " Zürich, CH", "-3.50", "12%"],
    ["008", "12345678901234567891", 'say "hi"\nthere', "NA", "5%"],
    ["009", "", "<r>x</r>", "1,200.25", ""],
]
FORMULAS = ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "\t=1", " =1", "-1e3+A1", "+4479460000", "{=1}"]


def results(source):
    n = len(source.table)
    return pd.DataFrame({"cluster": pd.array([None, *[1] * (n - 1)], "Int64"), "outlier": False})


def write(source, path):
    write_labeled(source, results(source), path)
    return path


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.fixture
def source(file_of):
    text = io.StringIO()
    csv.writer(text, delimiter=";").writerows(GIVEN)
    return as_source(file_of(text.getvalue()))


def test_csv_holds_every_cell_as_given_and_excel_sees_its_accents(source, tmp_path):
    path = write(source, tmp_path / "out.csv")
    assert [row[:5] for row in csv_rows(path)] == GIVEN
    assert [row[5] for row in csv_rows(path)] == ["cluster", "", "1", "1"]
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")


def test_a_workbook_keeps_codes_as_text_and_numbers_as_numbers(source, tmp_path):
    rows = list(openpyxl.load_workbook(write(source, tmp_path / "out.xlsx")).active.values)
    assert rows[1] == ("007", GIVEN[1][1], " Zürich, CH", -3.5, "12%", None, False)
    assert (rows[2][3], rows[3][3], rows[3][2]) == ("NA", 1200.25, "<r>x</r>")


def test_parquet_loses_nothing_to_a_type(source, tmp_path):
    written = pd.read_parquet(write(source, tmp_path / "out.parquet"))
    assert written.iloc[:, :5].fillna("").to_numpy().tolist() == GIVEN[1:]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".parquet"])
@pytest.mark.parametrize(
    "name",
    ["semicolon_decimal_comma.csv", "second_sheet_text_numbers.xlsx", "spss_value_labels.sav"],
)
def test_the_output_reads_back_as_the_input(name, suffix, tmp_path):
    source = as_source(shared_path(f"messy/{name}"))
    back = read_table(write(source, tmp_path / f"out{suffix}"))
    assert_frame_equal(back.iloc[:, :-2], source.table, check_dtype=False)


def test_formulas_stay_text_and_negative_numbers_stay_numbers(tmp_path):
    harmless = ["-5", "-1.234,5", "-", "-1e-3", "a=b"]
    source = as_source(pd.DataFrame({"=name": FORMULAS + harmless}))
    written = [row[0] for row in csv_rows(write(source, tmp_path / "out.csv"))]
    assert written == ["'=name", *(f"'{cell}" for cell in FORMULAS[:-1]), "{=1}", *harmless]
    cells = openpyxl.load_workbook(write(source, tmp_path / "out.xlsx")).active["A"]
    assert [cell.value for cell in cells] == ["=name", *FORMULAS, *harmless]
    assert {cell.data_type for cell in cells} == {"s"}


def test_results_that_quote_the_users_text_are_disarmed_too(source):
    stream = io.BytesIO()
    write_labeled(
        source, pd.DataFrame({"cluster_name": pd.Categorical(["=a", None, "=a"])}), stream
    )
    assert stream.getvalue().startswith(b"id,")
    assert stream.getvalue().endswith(b",'=a\n")


def test_a_users_column_is_not_overwritten(tmp_path):
    source = as_source(pd.DataFrame({"Cluster": ["north", "south"]}))
    [note] = write_labeled(source, results(source), tmp_path / "out.csv")
    assert csv_rows(tmp_path / "out.csv")[::2] == [
        ["Cluster", "cluster_2", "outlier"],
        ["south", "1", "false"],
    ]
    assert "'cluster_2'" in note


def test_a_frame_keeps_its_index_long_integers_and_dates(tmp_path):
    columns = {"n": [2**60 + 1, 5], "day": pd.to_datetime(["2024-01-31", None])}
    source = as_source(pd.DataFrame(columns, pd.Index(["a", "b"], name="who")))
    assert csv_rows(write(source, tmp_path / "out.csv"))[1][:3] == [
        "a",
        str(2**60 + 1),
        "2024-01-31",
    ]
    rows = list(openpyxl.load_workbook(write(source, tmp_path / "out.xlsx")).active.values)
    assert rows[1][:3] == ("a", str(2**60 + 1), datetime.datetime(2024, 1, 31))


def test_many_blocks_are_written_in_order(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(12_000, 60))).add_prefix("x")
    back = read_table(write(as_source(table), tmp_path / "out.csv"))
    assert_frame_equal(back.iloc[:, :-2], table, check_exact=True)


def test_the_input_is_never_overwritten(source, tmp_path):
    before = source.path.read_bytes()
    (tmp_path / "link.csv").hardlink_to(source.path)
    for path in (source.path, tmp_path / "link.csv"):
        with pytest.raises(CoveyError, match="never overwritten"):
            write(source, path)
    assert source.path.read_bytes() == before


def test_what_a_format_cannot_hold_is_refused(tmp_path):
    source = as_source(pd.DataFrame({"x": ["a", "b" * 40_000]}))
    with pytest.raises(CoveyError, match="32,767 characters"):
        write(source, tmp_path / "out.xlsx")
    with pytest.raises(CoveyError, match=r"End it with \.csv"):
        write(source, tmp_path / "out.doc")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_a_full_disk_leaves_the_earlier_table(suffix, tmp_path):
    resource = pytest.importorskip("resource")
    path = tmp_path / f"out{suffix}"
    path.write_text("earlier")
    source = as_source(np.random.default_rng(0).normal(size=(2000, 3)))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(CoveyError, match="Cannot write"):  # noqa: PT012
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, limits[1]))
        try:
            write(source, path)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "earlier")


def test_parquet_keeps_whole_numbers_beyond_64_bits_as_text(tmp_path):
    source = as_source(pd.DataFrame({"n": [10**30 + 1, 5]}))
    assert pd.read_parquet(write(source, tmp_path / "out.parquet"))["n"].tolist() == [
        str(10**30 + 1),
        "5",
    ]
