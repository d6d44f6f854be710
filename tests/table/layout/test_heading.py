from itertools import product

import pandas as pd
import pytest

from covey.table.read import read_table

ROWS = "Ann,31,5.5,7,1.5\nBob,45,6.5,9,2.5\nCy,28,7.5,4,0.5\nDee,39,8.5,6,3.5\n"


@pytest.mark.parametrize(
    ("top", "names"),
    [
        ("who,2023,,2024,\n,n,pay,n,pay\n", "who,2023 n,2023 pay,2024 n,2024 pay"),
        ("who,in,,out,\n,2023,2024,2023,2024\n", "who,in 2023,in 2024,out 2023,out 2024"),
        ("who,a,b,c,d\n1,2,3,4,5\n", "who,a,b,c,d"),
        ("who,a,b,c,d\n(1),(2),(3),(4),(5)\n", "who,a,b,c,d"),
        (
            "Id,Q1,Q2,Q3,Q4\nYour name,How old?,How tall?,How many?,How far?\n"
            + ",".join(f'"{{""ImportId"":""QID{n}""}}"' for n in range(5))
            + "\n",
            "Id,Q1,Q2,Q3,Q4",
        ),
    ],
)
def test_a_heading_of_several_rows_gives_names_and_no_record(top, names, read_text):
    table = read_text(top + ROWS)
    assert list(table) == names.split(",")
    assert table.iloc[:, 1].tolist() == [31, 45, 28, 39]


def test_a_questions_options_are_named_beneath_it(read_text):
    rows = "".join(f"{n},{30 + n},{'Mail' * (n % 2)},{'Web' * (n > 2)}\n" for n in range(1, 7))
    table = read_text(f"id,Age,Uses,\n,Open answer,Mail,Web\n{rows}")
    assert (list(table), len(table)) == (["id", "Age", "Uses Mail", "Uses Web"], 6)


def test_a_record_of_one_two_three_stays(read_text):
    assert read_text("a,b,c\n1,2,3\n4,5,6\n7,8,9\n")["a"].tolist() == [1, 4, 7]


@pytest.mark.parametrize("statistics", [["mean", "max"], ["sum", "min"]])
def test_a_workbook_of_pandas_aggregates_is_read_back(statistics, tmp_path):
    orders = pd.DataFrame({"id": list("aabbccdd"), "age": range(8), "spend": range(20, 28)})
    summary = orders.groupby("id").agg({"age": ["mean", "max"], "spend": statistics})
    summary.to_excel(tmp_path / "summary.xlsx")
    table = read_table(tmp_path / "summary.xlsx")
    assert list(table) == ["id", *map(" ".join, summary.columns)]
    assert table["id"].tolist() == list("abcd")


@pytest.mark.parametrize(("suffix", "write"), [(".csv", "to_csv"), (".xlsx", "to_excel")])
@pytest.mark.parametrize("index", [["shop"], ["shop", "till"]])
def test_a_pandas_pivot_table_is_read_back(suffix, write, index, tmp_path):
    rows = product("abcd", "xy", [2020, 2021], [5.5], [2.5])
    sales = pd.DataFrame(rows, columns=["shop", "till", "year", "in", "out"])
    pivot, path = sales.pivot_table(["in", "out"], index, "year"), tmp_path / f"pivot{suffix}"
    getattr(pivot, write)(path)
    table = read_table(path)
    assert list(table) == [*index, "in 2020", "in 2021", "out 2020", "out 2021"]
    assert len(table) == len(pivot)


@pytest.mark.parametrize(
    ("top", "row"),
    [
        ("site,lead,zinc\nA1,1.2*,3.4*\n", "B{0},{0}.5,2.{0}\n"),
        ("id,rooms,flat\n1,2,3\n", "{0},4,{0}B\n"),
        ("name,city,,age\n,Paris,F,\n", "p{0},Oslo,M,2{0}\n"),
        ("Date:,2024-01-31\n,age,pay\nAustria,,\n", "p{0},2{0},3{0}\n"),
    ],
)
def test_an_odd_first_record_is_no_heading(top, row, read_text):
    table = read_text(top + "".join(map(row.format, range(2, 9))))
    assert len(table) == 8
    assert "Date:" not in table


@pytest.mark.parametrize("index", [range(6), list("uvwxyz")])
@pytest.mark.parametrize("blank", [1, 2])
def test_an_early_blank_record_under_plain_names_is_no_index_name(index, blank, read_text):
    table = pd.DataFrame({"age": range(20, 26), "pay": [5.5, 6, 7, 8, 9, 4]}, index, dtype=float)
    table.iloc[blank] = None
    found = read_text(table.to_csv())
    assert (list(found), len(found)) == (["row_id", "age", "pay"], 6)
