"""One table, saved in the many ways that people save tables."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from covey.errors import CoveyError
from covey.table.read import read_table
from covey.table.roles import assign_roles
from tests.reference import shared_path

CITIES = ["Zürich", "São Paulo", "Málaga", "Besançon", "Portland, OR"]
TRANSLATED = {
    "korean_cp949.csv": ["서울", "부산", "대구", "인천", "광주"],
    "vietnamese_cp1258.csv": ["Hà Nội", "Đà Nẵng", "Huế", "Cần Thơ", "Hải Phòng"],
}
REPORTED = {
    "bom_empty_edges.csv": "3 blank rows",
    "clean.csv": "",
    "cp1252_space_thousands.csv": "decimal commas",
    "korean_cp949.csv": "as cp949",
    "missing_markers.tsv": "5 cells",
    "old_excel.xls": "",
    "opendocument.ods": "",
    "padded_case_variants.csv": "'PLUS' as 'Plus'",
    "second_sheet_text_numbers.xlsx": "sheet 'Customers'",
    "semicolon_decimal_comma.csv": "decimal commas",
    "spss_value_labels.sav": "",
    "stata_value_labels.dta": "",
    "thousands_commas.csv": "",
    "title_blank_rows_footnote.csv": "Source: sales office",
    "title_totals.xlsx": "1 row of totals",
    "typed.parquet": "",
    "utf16_tabs.txt": "",
    "vietnamese_cp1258.csv": "",
}


@pytest.fixture
def clean():
    path = shared_path("messy/clean.csv")
    return pd.read_csv(path, dtype={"customer_id": str}, parse_dates=["joined"])


@pytest.mark.parametrize("name", REPORTED)
def test_a_messy_file_reads_as_the_clean_one(name, clean):
    table = read_table(shared_path(f"messy/{name}"))
    clean["city"] = clean["city"].map(dict(zip(CITIES, TRANSLATED.get(name, CITIES), strict=True)))
    assert_frame_equal(table, clean)
    assert REPORTED[name] in " ".join(table.attrs["notes"])
    kinds = "identifier category category number number number number category date"
    assert " ".join(role.kind for role in assign_roles(table).values()) == kinds


def test_a_header_alone_is_refused():
    with pytest.raises(CoveyError, match="column names but no rows"):
        read_table(shared_path("messy/header_only.csv"))


def test_a_word_among_numbers_is_named_and_blanked(clean):
    table = read_table(shared_path("messy/word_in_number.csv"))
    clean.loc[6, "annual_spend"] = np.nan
    assert_frame_equal(table, clean)
    [note] = table.attrs["notes"]
    assert "'annual_spend'" in note
    assert "'about 1000' in line 8 (customer_id 00085)" in note
