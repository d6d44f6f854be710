"""Durations such as ``1:30:00``, which only their size or their name tells from times of day."""

import numpy as np
import pyarrow.compute as pc

from covey.arrays import Floats
from covey.table.cells.text import Text, matches

DURATION = (
    r"^(?:(?P<days>-?\d{1,9}) days?,? \+?|-)?"
    r"(?:(?P<hours>\d{1,9}):)?(?P<minutes>\d{1,9}):(?P<seconds>[0-5]\d(?:\.\d+)?)$"
)
LONGER_THAN_A_DAY = r"^(?:-|\d+ day|0*(?:2[5-9]|[3-9]\d|[1-9]\d\d+):)"
_PART = r"\d+(?:[.,]\d+)? ?"
_HOURS_OR_MINUTES = "h|hrs?|hours?|m|mins?|minutes?"
DURATION_IN_WORDS = (
    rf"(?i)^(?:{_PART}(?:d|days?|{_HOURS_OR_MINUTES}),? ?)+"
    rf"{_PART}(?:{_HOURS_OR_MINUTES}|s|secs?|seconds?)$|^\d+h\d\d$|^P(?:\d+D)?T(?:[\d.]+[HMS])+$"
)
"""Matches ``1h 30m`` or ``PT90M``, but not ``90 min``, which is a number with a unit."""

_SECONDS_IN = {"days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}


def read_durations(text: Text) -> Floats:
    """Count each spelling in units of its last field, with NaN for those that are no duration."""
    found = matches(text, DURATION)
    parts = pc.extract_regex(text.filter(found), DURATION)
    values = np.where(found, 0.0, np.nan)
    for part, seconds in _SECONDS_IN.items():
        values[found] += seconds * pc.utf8_lpad(parts.field(part), 1, "0").cast("double").to_numpy()
    values[matches(text, r"^-\d+:")] *= -1  # In "-1 day, 23:00:00" only the day is negative.
    return values
