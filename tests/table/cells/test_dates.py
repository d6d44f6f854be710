import pandas as pd
import pytest

from covey.table.roles import assign_roles


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        *[
            (spelling, "2024-01-31")
            for spelling in (
                *("2024-01-31", "2024/1/31", "31.01.2024", "1/31/24", "31-Jan-24", "31JAN2024"),
                *("January 31st, 2024", "Wed, 31 Jan 2024", "2024년 1월 31일", "2024. 1. 31."),
            )
        ],
        ("2024-01-31T13:05:09", "2024-01-31 13:05:09"),
        ("1/31/2024 1:05 PM", "2024-01-31 13:05"),
        ("2024-01-31T13:05:00+02:00", "2024-01-31 11:05"),
        ("31.12.99", "1999-12-31"),
    ],
)
def test_the_usual_spellings_are_dates(cell, expected, read_cells):
    assert read_cells([cell, "", cell])[0][0] == pd.Timestamp(expected)


def test_one_cell_proves_the_order_for_its_column(read_cells):
    assert read_cells(["01/02/2024", "13/02/2024"])[0][0].month == 2
    assert read_cells(["01/02/2024", "02/13/2024"])[0][0].month == 1


@pytest.mark.parametrize("cells", [["01/02/2024", "03/04/2024"], ["13/02/2024", "02/13/2024"]])
def test_day_and_month_are_never_guessed(cells, read_cells):
    values, notes = read_cells(cells)
    assert values.tolist() == cells
    assert "dayfirst" in notes
    assert assign_roles(values.to_frame())["x"].kind == "date"


@pytest.mark.parametrize(("dayfirst", "month"), [(True, 2), (False, 1)])
def test_the_option_settles_the_order(dayfirst, month, read_cells):
    assert read_cells(["01/02/2024", "03/04/2024"], dayfirst=dayfirst)[0][0].month == month


def test_an_impossible_date_is_named(read_cells):
    values, notes = read_cells(["2024-01-31", "2024-02-30", "2024-03-01"])
    assert values.isna().tolist() == [False, True, False]
    assert "'2024-02-30' in line 3" in notes


def test_a_year_in_four_digits_gets_no_century(read_cells):
    dates, notes = read_cells(["1/31/2024", "2/13/2024", "3/14/2024", "1/1/0001"])
    assert dates.dt.year.fillna(0).tolist() == [2024, 2024, 2024, 0]
    assert "'1/1/0001' in line 5" in notes
