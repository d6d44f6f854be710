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


def test_subtotals_are_left_out(read_text):
    text = "shop,sales\na,1\nb,2\nNorth total,3\nc,4\nd,6\nSouth total,10\nTotal,13\n"
    assert read_text(text)["shop"].tolist() == ["a", "b", "c", "d"]


def test_a_label_among_numbers_is_a_total_whatever_it_adds(read_text):
    assert read_text("id,x\n1,5\n2,6\n3,9\nTotal,7\n")["id"].tolist() == [1, 2, 3]


def test_a_brand_called_total_and_a_rating_called_average_are_records(read_text):
    rows = ["Esso,1", "Aral,1", "Total,2", "Esso,2", "Total,1", "Average,2", "Total,3", "Average,2"]
    assert len(read_text("\n".join(["brand,pumps", *rows]))) == len(rows)


def test_a_row_of_means_is_left_out(read_text):
    assert len(read_text(TABLE + "Mean,36,7\n")) == 4


def test_a_small_table_beneath_the_records_is_left_out(read_text):
    records = "".join(f"{i}.5,{i % 3}\n" for i in range(9))
    assert len(read_text(f"x,y\n{records}\nSummary\nstatistic,value\nskew,0.1\n")) == 9


def test_a_footnote_is_no_row(read_text):
    with pytest.raises(CoveyError, match="no rows"):
        read_text("name,age,score\n\nSource: a survey\n", sep=",")


STAFF = "".join(f"P{i} Day,{'ab'[i % 2]},{20 + i},{i % 7}.5\n" for i in range(20))


@pytest.mark.parametrize(
    ("before", "after", "n_kept"),
    [
        ("Everyone,,590,67\n", "", 20),
        ("", ",Total,,67\n", 20),
        ("", "\nNumber of staff,,20,\n", 20),
        ("", "\n" + "".join(f"Note: see {i}\n" for i in range(90)), 20),
        ("Sum Lee,,33,2.5\n", "", 21),
        ("", "Total Quality Ltd,,33,2.5\n", 21),
    ],
)
def test_numbers_rather_than_labels_tell_totals_from_records(before, after, n_kept, read_text):
    assert len(read_text(f"name,team,age,score\n{before}{STAFF}{after}")) == n_kept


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


@pytest.mark.parametrize(
    "labels", [("", "", ""), ("", "", "Total"), ("Nord Ergebnis", "Süd Ergebnis", "Gesamtergebnis")]
)
def test_subtotals_are_left_out_with_any_label_or_none(labels, read_text):
    north, south = ("".join(f"{side}{n},{n},{10 * n}\n" for n in range(1, 6)) for side in "NS")
    text = "name,a,b\n{}{},15,150\n{}{},15,150\n{},30,300\n"
    table = read_text(text.format(north, labels[0], south, *labels[1:]))
    assert table["a"].tolist() == [1, 2, 3, 4, 5] * 2


def test_a_last_record_without_a_name_stays_though_one_number_is_the_mean(read_text):
    assert len(read_text(TABLE + ",36,9.5\n")) == 5
