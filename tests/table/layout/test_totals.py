import numpy as np
import pandas as pd
import pytest


def test_subtotals_are_left_out(read_text):
    text = "shop,sales\na,1\nb,2\nNorth total,3\nc,4\nd,6\nSouth total,10\nTotal,13\n"
    assert read_text(text)["shop"].tolist() == ["a", "b", "c", "d"]


@pytest.mark.parametrize(
    "labels", [("", "", ""), ("", "", "Total"), ("Nord Ergebnis", "Süd Ergebnis", "Gesamtergebnis")]
)
def test_subtotals_are_left_out_with_any_label_or_none(labels, read_text):
    north, south = ("".join(f"{side}{n},{n},{10 * n}\n" for n in range(1, 6)) for side in "NS")
    text = "name,a,b\n{}{},15,150\n{}{},15,150\n{},30,300\n"
    table = read_text(text.format(north, labels[0], south, *labels[1:]))
    assert table["a"].tolist() == [1, 2, 3, 4, 5] * 2


def test_a_label_among_numbers_is_a_total_whatever_it_adds(read_text):
    assert read_text("id,x\n1,5\n2,6\n3,9\nTotal,7\n")["id"].tolist() == [1, 2, 3]


def test_a_brand_called_total_and_a_rating_called_average_are_records(read_text):
    rows = ["Esso,1", "Aral,1", "Total,2", "Esso,2", "Total,1", "Average,2", "Total,3", "Average,2"]
    assert len(read_text("\n".join(["brand,pumps", *rows]))) == len(rows)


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


@pytest.mark.parametrize("n_nameless", [1, 30])
def test_last_records_without_a_name_stay_though_all_lie_near_the_mean(n_nameless, read_text):
    points = np.random.default_rng(0).normal([51.5, -73.9], 0.05, (200, 2)).round(4)
    places = pd.DataFrame(points, columns=["lat", "lon"])
    places.insert(0, "shop", ["a"] * (200 - n_nameless) + [None] * n_nameless)
    assert len(read_text(places.to_csv(index=False))) == 200
