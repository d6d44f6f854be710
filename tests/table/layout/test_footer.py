import pytest

from covey.errors import CoveyError

TABLE = "name,age,score\nAnn,31,5.5\nBob,45,6.5\nCy,28,7.5\nDee,40,8.5\n"


@pytest.mark.parametrize(
    "end",
    [
        "Total,144,28\n",
        "TOTAL,,28.0\n",
        "Gesamt,144,28\n",
        ",144,28\n",
        ",,28\n",
        "Total,144,28\nAverage,36,7\nMax,45,8.5\n",
        "\nGrand total,144,28\n\nSource: a survey\n",
        "Source: sales office, 2025\n",
        "\nFigures are provisional\nAsk Ann\n",
        "All figures were checked by the office,,\n",
        "(4 rows)\n",
        "Provisional\n",
        "\nProvisional,,\n",
        "Total,950,170\n",
        "* estimated\n",
        "World,144,28\n",
        "Gesamtergebnis,144,28\n",
        ",Total,28\n",
        "Mean,36,7\nStd. Dev.,7.9,1.3\n",
    ],
)
def test_totals_and_footnotes_are_left_out_and_reported(end, read_text):
    table = read_text(TABLE + end)
    assert table["age"].tolist() == [31, 45, 28, 40]
    assert "line " in table.attrs["notes"][-1]


@pytest.mark.parametrize(
    "end", ["Total,50,6\n", "Max,45,8.5\n", "Eve,,\n", "Eve Ann Lee,,\n", ",50,6\n", "\nE5,,\n"]
)
def test_a_last_record_is_kept(end, read_text):
    assert len(read_text(TABLE + end)) == 5


def test_a_row_of_means_is_left_out(read_text):
    assert len(read_text(TABLE + "Mean,36,7\n")) == 4


def test_a_small_table_beneath_the_records_is_left_out(read_text):
    records = "".join(f"{i}.5,{i % 3}\n" for i in range(9))
    assert len(read_text(f"x,y\n{records}\nSummary\nstatistic,value\nskew,0.1\n")) == 9


def test_a_footnote_is_no_row(read_text):
    with pytest.raises(CoveyError, match="no rows"):
        read_text("name,age,score\n\nSource: a survey\n", sep=",")


def people(ending="\n"):
    rows = (
        f"Al{'abcdefghijkl'[i]} Day,{'ab'[i % 2]},{20 + i},{i % 7}.5,{i % 3},ok" for i in range(12)
    )
    return ending.join(["name,team,age,score,visits,comment", *rows, ""])


@pytest.mark.parametrize(
    "text",
    [
        people() + "Maria del Carmen de la Cruz,,,,,",
        people() + "Eve Lee",
        people() + "\nEve Lee,,,,,",
        people() + "\nEve,b,,,,",
        people() + "\nEve,,31,,,",
        people() + ",,,,,would rather not take part at all",
        people() + ",,prefer not to say,,,",
        people("\n\n") + "Eve,,,,,",
        "id,x,y\n" + "".join(f"{i},{i % 5},{i % 3}\n" for i in range(12)) + "12b,,",
        "id,x,y\n" + "".join(f"{i},{i % 5},{i % 3}\n" for i in range(12)) + "\n12b,3,1",
    ],
)
def test_a_sparse_last_record_is_no_footnote(text, read_text):
    assert len(read_text(text)) == 13


@pytest.mark.parametrize(
    "end",
    ["\nFigures are provisional", "All figures were checked by the office,,,,,", "\nN,,12,,,"],
)
def test_a_footnote_under_full_names_is_no_name(end, read_text):
    assert len(read_text(people() + end)) == 12


@pytest.mark.parametrize(
    "end", [",36,7\n,7.9,1.3\n", "Mittelwert,36,7\nStabw,7.9,1.3\n"], ids=["bare", "German"]
)
def test_closing_statistics_are_left_out_together(end, read_text):
    assert read_text(TABLE + end)["age"].tolist() == [31, 45, 28, 40]


def test_a_last_record_without_a_name_stays_though_one_number_is_the_mean(read_text):
    assert len(read_text(TABLE + ",36,9.5\n")) == 5
