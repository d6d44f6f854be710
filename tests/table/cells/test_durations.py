import datetime

import pandas as pd
import pytest

from covey.table.features import prepare
from covey.table.read import as_source
from covey.table.roles import assign_roles


def typed(name, cells):
    return as_source(pd.DataFrame({name: cells})).table


@pytest.mark.parametrize(
    ("name", "cells", "seconds"),
    [
        ("call duration", ["1:30:00", "0:05:30", "12:30"], [5400, 330, 750]),
        ("x", ["1:30:00", "125:00:00", "-0:30:00"], [5400, 450_000, -1800]),
        ("x", ["0 days 01:30:00", "-1 days +23:00:00"], [5400, -3600]),
        ("x", ["00:10:05", "00:00:12", "00:59:00"], [605, 12, 3540]),
        ("x", ["10min", "15min"], [10, 15]),
        ("lap", ["1:32.5", "1:29.25"], [92.5, 89.25]),
        ("x", pd.to_timedelta([90, 5], "min"), [5400, 300]),
        ("x", [datetime.timedelta(days=1), datetime.time(1, 30)], [86_400, 5400]),
    ],
)
def test_durations_are_numbers(name, cells, seconds):
    assert typed(name, cells)[name].tolist() == seconds


@pytest.mark.parametrize(
    "cells",
    [
        ["08:30", "17:45"],
        ["1h 30m", "45m"],
        ["45 min", "20 min", "1 h 5 min"],
        ["PT5M", "PT1H"],
        ["2h", "30m", "45m"],
    ],
)
def test_times_of_day_and_durations_in_words_are_no_categories(cells):
    assert assign_roles(typed("x", cells * 10))["x"].kind == "date"


def test_times_of_day_are_numbers_on_request_and_in_new_rows():
    encoder = prepare(typed("x", ["08:30", "17:45"]), roles={"x": "number"}, scale="none").encoder
    new = as_source(pd.DataFrame({"x": ["09:00"]}), encoder.expected).table
    assert encoder.encode(new).matrix.values.tolist() == [[540]]


def clock(seconds):
    return [f"{s // 3600}:{s // 60 % 60:02}:{s % 60:02}" for s in seconds]


MARATHON = [8000 + 37 * i * i for i in range(20)]


def test_a_races_results_are_durations():
    assert typed("finish time", clock(MARATHON))["finish time"].tolist() == MARATHON


@pytest.mark.parametrize(
    ("name", "seconds"),
    [
        ("start time", MARATHON),
        ("finish time", [s + 8 * 3600 for s in MARATHON]),
        ("finish time", [s // 60 * 60 for s in MARATHON]),
        ("time", range(7201, 7800, 10)),
    ],
)
def test_a_clocks_times_are_no_results(name, seconds):
    assert assign_roles(typed(name, clock(seconds)))[name].kind == "date"
